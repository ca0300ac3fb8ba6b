import pytest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from bigram_gui import load_words, make_names
from tests.helpers import FIXTURES
from tests.ui.user import (
    answer,
    choose_file,
    click,
    click_row,
    dialog_of,
    go_to,
    pick,
    plain,
    press,
    shown,
    type_into,
    use_menu,
)


@pytest.fixture
def page(window):
    go_to(window, "Sample")
    bar = window.sample.pages.tabBar()
    click(bar, bar.tabRect(1).center())
    return window.sample.names


def add_style(window, search):
    click(window.sample.names.lists.styles)
    type_into(dialog_of(window).search, search)
    press(dialog_of(window).search, "Return")


def test_pasted_words_give_names_to_star_copy_and_export(window, page, tmp_path):
    assert "count model" in plain(page.summary)
    click(page.lists.paste)
    type_into(dialog_of(window).findChild(QPlainTextEdit), (FIXTURES / "elves.txt").read_text())
    answer(window, "Use these words")
    first = page.grid.names
    assert first == make_names(load_words(FIXTURES / "elves.txt"), 50)
    assert "starter" in plain(page.summary)

    click(page.grid.viewport(), page.grid.star_of(2).center())
    press(page.grid, "Right")
    press(page.grid, "Space")
    assert shown(page.shortlist.table, "Word") == first[2:4]
    press(page.grid, "Ctrl+C")
    assert QApplication.clipboard().text() == first[3]

    click(page.more)
    assert (page.grid.names[:50], len(set(page.grid.names))) == (first, 100)
    hundred = page.grid.names
    click(page.export)
    choose_file(window, tmp_path / "elves.txt")
    assert (tmp_path / "elves.txt").read_text().splitlines() == page.grid.names

    click_row(page.shortlist.table, 0)
    click(page.like)
    assert page.form.like.text() == first[2]
    assert page.grid.names[:50] != first
    assert f"50 names like “{first[2]}”" in plain(page.summary)
    use_menu(window, "Edit", "Undo")
    assert (page.form.like.text(), page.grid.names) == ("", hundred)


def test_styles_are_searched_blended_and_joined(window, page):
    click(page.lists.styles)
    picker = dialog_of(window)
    type_into(picker.search, "klingon")
    assert not picker.add.isEnabled()
    type_into(picker.search, "russian")
    press(picker.search, "Down")
    press(picker.search, "Down")
    press(picker.search, "Return")
    assert window.workspace.chosen.name == "Russian surnames"
    add_style(window, "russ men")
    alone = page.grid.names

    click(page.lists.mixing)
    assert not set(page.grid.names) >= set(alone)
    pick(page.lists.way, "space")
    assert all(name.count(" ") == 1 for name in page.grid.names)
    click(page.lists.reverse)
    assert [name.split()[0] for name in page.grid.names] == alone

    window.workspace.remove_list(window.workspace.project.lists[1].id)
    click(page.lists.mixing)
    assert page.grid.names == alone


def test_a_filter_that_nothing_passes_says_why_and_recovers(window, page):
    add_style(window, "russian men")
    type_into(page.form.filters.texts["ends_with"], "q")
    assert (page.grid.names, page.more.isEnabled()) == ([], False)
    assert "“q”" in page.notice.text()
    type_into(page.form.filters.texts["ends_with"], "слав")
    assert {name[-4:].lower() for name in page.grid.names} == {"слав"}
    assert "“q”" not in page.notice.text()


def test_other_names_are_shown_from_the_first(window, page):
    add_style(window, "russian surnames")
    click(page.more)
    click(page.more)
    assert page.grid.verticalScrollBar().value() > 0
    type_into(page.form.filters.numbers["min_length"], "11")
    press(page.form.filters.numbers["min_length"], "Tab")
    assert page.grid.verticalScrollBar().value() == 0
