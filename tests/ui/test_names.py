import json
import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QPlainTextEdit, QToolButton

from bigram_gui import load_words, make_names
from bigram_gui.names import style
from scripts.driving import settle
from tests.helpers import FIXTURES
from tests.ui.user import (
    answer,
    choose_file,
    click,
    dialog_of,
    go_to,
    pick,
    plain,
    press,
    shown,
    type_into,
    until,
    use_menu,
)


@pytest.fixture
def page(window, quick_names, monkeypatch):
    monkeypatch.setattr(style, "MOST_LEARNED", 1000)  # of the start-up list's 30,000 names
    return go_to(window, "Names")


def cast_in(cast):
    return [item.text(0) for item in cast.tree.names()]


def click_item(tree, item):
    tree.scrollToItem(item)
    click(tree.viewport(), tree.visualItemRect(item).center())


def add_style(window, search):
    click(window.names.lists.styles)
    type_into(dialog_of(window).search, search)
    press(dialog_of(window).search, "Return")


def change(page, entry):
    next(a for a in page.lists.change.menu().actions() if a.text().startswith(entry)).trigger()
    settle(page.window())


def from_the_menu(page, entry):
    page.grid.customContextMenuRequested.emit(QPoint())
    menu = page.grid.findChildren(QMenu)[-1]
    next(each for each in menu.actions() if entry in each.text()).trigger()
    menu.close()
    settle(page.window())


def add_pattern(window, text, name=""):
    click(window.names.lists.new_pattern)
    dialog_of(window).field.setText(text)
    dialog_of(window).name.setText(name)
    answer(window, "Use this pattern")


def rename(window, name):
    change(window.names, "Rename")
    dialog_of(window).setTextValue(name)
    answer(window, "OK")


def test_pasted_words_give_names_to_star_copy_and_export(window, small_rounds, tmp_path):
    page = go_to(window, "Names")
    assert "count model" in plain(page.summary)
    click(page.lists.paste)
    type_into(dialog_of(window).findChild(QPlainTextEdit), (FIXTURES / "elves.txt").read_text())
    fields = dialog_of(window).findChildren(QLineEdit)
    type_into(next(each for each in fields if each.accessibleName() == "Name"), "Elves")
    answer(window, "Use these words")
    assert [each.name for each in window.workspace.project.lists] == ["Elves"]
    first = page.grid.names
    assert first == make_names(load_words(FIXTURES / "elves.txt"), 50)
    assert "starter" in plain(page.summary)

    click(page.grid.viewport(), page.grid.star_of(2).center())
    press(page.grid, "Right")
    press(page.grid, "Space")
    assert cast_in(page.cast) == first[2:4]
    press(page.grid, "Ctrl+C")
    assert QApplication.clipboard().text() == first[3]

    click(page.more)
    assert (page.grid.names[:50], len(set(page.grid.names))) == (first, 100)
    hundred = page.grid.names
    click(page.export)
    choose_file(window, tmp_path / "elves.txt")
    assert (tmp_path / "elves.txt").read_text().splitlines() == page.grid.names

    page.cast.tree.selectAll()
    click(page.like)
    assert page.form.field("like").text() == ", ".join(first[2:4])
    assert page.grid.names[:50] != first
    assert f"50 names like “{first[2]}” and “{first[3]}”" in plain(page.summary)
    use_menu(window, "Edit", "Undo")
    assert (page.form.field("like").text(), page.grid.names) == ("", hundred)


def test_styles_are_searched_blended_joined_and_filtered(window, page):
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

    window.workspace.remove_list(window.workspace.project.lists[0].id)
    click(page.lists.mixing)
    assert page.grid.names == alone

    # Filtered names are shown from the first.
    add_style(window, "russian surnames")
    click(page.more)
    click(page.more)
    assert page.grid.verticalScrollBar().value() > 0
    type_into(page.form.field("min_length"), "11")
    press(page.form.field("min_length"), "Tab")
    assert page.grid.verticalScrollBar().value() == 0

    # A filter that nothing passes says why and recovers.
    add_style(window, "russian men")
    type_into(page.form.field("ends_with"), "q")
    assert (page.grid.names, page.more.isEnabled()) == ([], False)
    assert "“q”" in page.notice.text()
    type_into(page.form.field("ends_with"), "слав")
    assert {name[-4:].lower() for name in page.grid.names} == {"слав"}
    assert "“q”" not in page.notice.text()


def test_each_list_keeps_its_settings_and_its_names(window, page):
    add_style(window, "elf")
    type_into(page.form.field("like"), "Amrodel")
    click(page.grid.viewport(), page.grid.cross_of(0).center())
    click(page.more)
    elves = page.grid.names
    assert [pick.text for pick in window.workspace.project.names.having("rejected")] == elves[:1]
    add_style(window, "orcs")
    assert page.form.field("like").text() == ""
    assert not page.form.field("like").findChild(QToolButton).isVisible()  # the ✕ that clears it
    pick(page.lists.chosen, "Elves")
    assert (page.form.field("like").text(), page.grid.names) == ("Amrodel", elves)

    click(page.form.more.toggle)
    page.avoid.click()
    type_into(dialog_of(window).editor, "\n".join(elves))
    answer(window, "Avoid these")
    assert (len(page.grid.names), set(elves) & set(page.grid.names)) == (50, set())


def test_a_pattern_is_built_by_clicking_and_its_names_join_the_cast(window, page, tmp_path):
    add_style(window, "dwarf")
    click(page.grid.viewport(), page.grid.star_of(0).center())
    click(page.lists.new_pattern)
    dialog = dialog_of(window)
    assert not dialog.use.isEnabled()
    click_item(dialog.browser.lists, dialog.browser.lists.topLevelItem(0).child(0))
    QTest.keyClicks(dialog.field, " the ")
    type_into(dialog.browser.search, "epithets")
    press(dialog.browser.search, "Return")
    previewed = dialog.preview.text().splitlines()
    answer(window, "Use this pattern")
    assert page.lists.chosen.currentText() == "{dwarves} the {=epithets}"
    assert page.grid.names[:12] == previewed
    click(page.grid.viewport(), page.grid.star_of(1).center())
    tree = page.cast.tree
    assert [tree.topLevelItem(n).text(0) for n in (0, 1)] == [
        "Dwarves",
        "{dwarves} the {=epithets}",
    ]

    assert tree.columnWidth(1) > tree.viewport().width() / 3  # a long title leaves notes their room
    assert not tree.horizontalScrollBar().maximum()

    for column, text in enumerate(["Bo the Brief", "<b>king"]):
        tree.setFocus()
        tree.editItem(tree.names()[1], column)
        type_into(editor := tree.findChildren(QLineEdit)[-1], text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        until(lambda text=text: text in str(window.workspace.project.names.marked))
        settle(window)
    assert page.grid.names[1] == cast_in(page.cast)[1] == "Bo the Brief"
    for action, file in zip(page.cast.export.menu().actions(), ("cast", "world"), strict=True):
        action.trigger()
        choose_file(window, tmp_path / f"{file}.json")
    last = json.loads((tmp_path / "cast.json").read_bytes())["cast"][-1]
    assert last == {
        "name": "Bo the Brief",
        "list": "{dwarves} the {=epithets}",
        "note": "<b>king",
        "dwarves": "Bo",
        "epithets": "Brief",
    }
    rules = json.loads((tmp_path / "world.json").read_bytes())
    assert rules["pattern_1"] == ["#dwarves# the #epithets_words#"]

    change(page, "Remove")
    assert (page.lists.chosen.currentText(), len(cast_in(page.cast))) == ("Dwarves", 2)


def test_released_work_reopens_with_the_very_names_of_each_list(new_window, tmp_path):
    """Never save the fixture again. Its JSON holds what the released window showed."""
    told = json.loads((FIXTURES / "version-3-names.json").read_bytes())
    window = new_window(shutil.copyfile(FIXTURES / "version-3-names.bigram", tmp_path / "x.bigram"))
    assert window.page is window.names
    assert shown(go_to(window, "Sample").results, "Word") == told["samples"]
    page = go_to(window, "Names")
    marked = window.workspace.project.names.marked
    assert [[pick.text, pick.state, pick.note] for pick in marked] == told["marked"]
    for title, names in reversed(told["offered"].items()):
        page.lists.chosen.setCurrentText(title)
        settle(window)
        assert ", ".join(page.grid.names) == names
    rename(window, "High elves")
    page.lists.chosen.setCurrentText("{high-elves} the {=epithets}")
    settle(window)
    assert ", ".join(page.grid.names) == told["offered"]["{wood-elves} the {=epithets}"]


def test_people_come_from_my_towns_and_a_part_can_be_held(window, page, tmp_path):
    add_style(window, "fantasy towns")
    rename(window, "towns.v2")
    click(page.cast.add)
    type_into(dialog_of(window).editor, "Caer Wen\nAberlyn")
    answer(window, "Add these")
    add_pattern(window, "{elves} {ap|ferch} {*towns.v2}", "Folk")
    assert page.lists.chosen.currentText() == page.exports()[0].subject == "Folk"
    ends = {name.split(" ", 1)[1] for name in page.grid.names}
    assert ends == {"ap Caer Wen", "ap Aberlyn", "ferch Caer Wen", "ferch Aberlyn"}

    first = page.grid.names
    click(page.grid.viewport(), page.grid.star_of(3).center() + QPoint(40, 0))
    from_the_menu(page, "Hold “Caer Wen”" if "Caer" in first[3] else "Hold “Aberlyn”")
    assert (len(page.grid.names), {name[-7:] for name in page.grid.names}) == (50, {first[3][-7:]})
    click(page.let_go)
    assert page.grid.names == first
    click(page.export)
    choose_file(window, tmp_path / "folk.csv")
    header, row, *_ = (tmp_path / "folk.csv").read_text("utf-8-sig").splitlines()
    assert header == "Name,elves,ap-ferch,towns.v2"
    assert row == ",".join([first[0], *first[0].split(" ", 2)])
    click(page.grid.viewport(), page.grid.star_of(0).center())
    assert page.cast.tree.columnWidth(0) > 0.6 * page.cast.tree.width()  # as there are no notes


def test_a_double_click_respells_a_name_and_keeps_it(window, page):
    first = page.grid.names
    at = page.grid.star_of(1).center() + QPoint(40, 0)
    click(page.grid.viewport(), at)
    QTest.mouseDClick(page.grid.viewport(), Qt.MouseButton.LeftButton, pos=at)
    type_into(editor := page.grid.findChild(QLineEdit), "Mary Lou")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    until(lambda: cast_in(page.cast))
    settle(window)
    assert (window.page, cast_in(page.cast)) == (page, ["Mary Lou"])
    assert page.grid.names == [first[0], "Mary Lou", *first[2:]]
    use_menu(window, "Edit", "Undo")
    assert (page.grid.names, cast_in(page.cast)) == (first, [])

    # The start up list stays once it has been used.
    click(page.grid.viewport(), page.grid.star_of(0).center())
    add_style(window, "orcs")
    assert [each.name for each in window.workspace.project.lists] == ["US names 2018", "Orcs"]
    assert [each.subject for each in page.exports()] == ["Orcs", "", ""]
    change(page, "Remove")
    assert [each.name for each in window.workspace.project.lists] == ["US names 2018"]


def test_typed_names_split_at_commas_and_a_pattern_names_what_it_inherits(window, page):
    add_style(window, "fantasy towns")
    rename(window, "Elves")
    click(page.cast.add)
    type_into(dialog_of(window).editor, "Anna, Berrin\nCorl")
    answer(window, "Add these")
    assert window.workspace.project.shortlist == ("Anna", "Berrin", "Corl")
    type_into(page.form.field("ends_with"), "l")
    add_pattern(window, "{elves} the Bold", "Folk")
    assert "brings its own setting of “Ends with”." in page.summary.text()
