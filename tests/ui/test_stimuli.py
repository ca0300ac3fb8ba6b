import csv
import json

import pytest

from bigram_gui.cli.main import main
from bigram_gui.study.pseudowords.matching import Maker
from scripts.driving import settle
from tests.ui.user import (
    choose_file,
    click,
    click_row,
    drop,
    go_to,
    pick,
    press,
    shown,
    type_into,
    use_menu,
)

WORDS = ["milk", "blanket", "garden", "window"]


@pytest.fixture
def page(window):
    return go_to(window, "Study")


def made(page):
    return shown(page.pseudowords.table, "Pseudoword")


def exported(window, button, path):
    click(button)
    choose_file(window, path)
    return path.read_text("utf-8-sig")


def test_words_in_and_the_command_lines_trials_out(window, page, tmp_path, capsys):
    view = page.pseudowords
    assert page.lexicon.currentText() == "English words"
    assert "an English dictionary" in view.about.text()
    type_into(page.stimuli.editor, "\n".join(WORDS))
    assert shown(view.balance, "Words")[0] == "5.75 (1.26)"
    trials = exported(window, view.export_buttons[0], tmp_path / "trials.csv")
    main(["pseudowords", *WORDS, "--trials"])
    assert trials == capsys.readouterr().out
    click(page.more.toggle)
    type_into(page.seed.field, "x")
    assert "whole number" in view.notice.text()
    assert not view.export_buttons[0].isEnabled()


def test_keeping_rejecting_and_redrawing_are_undone_and_saved(
    window, page, new_window, tmp_path, monkeypatch
):
    view, table = page.pseudowords, page.pseudowords.table
    type_into(page.stimuli.editor, "\n".join(WORDS))
    first, balance = made(page), shown(view.balance, "Pseudo-\nwords")
    click_row(table, 0)
    click(view.keep)
    press(table, "R")
    click_row(table, 1)
    press(table, "Delete")
    click_row(table, 2)
    press(table, "R")
    chosen = made(page)
    assert list(map(str.__eq__, first, chosen)) == [True, False, False, True]
    assert shown(view.balance, "Pseudo-\nwords") != balance
    assert view.summary.text() == "4 words, 4 pseudowords. 1 kept, 1 rejected."
    use_menu(window, "Edit", "Undo: Redraw")
    assert made(page) == [*chosen[:2], *first[2:]]
    click(view.redraw)
    assert made(page) == chosen

    window.documents.save_to(tmp_path / "study.bigram")
    settle(window)
    with monkeypatch.context() as patch:
        patch.delattr(Maker, "make")  # what was offered is not drawn again
        again = new_window(tmp_path / "study.bigram")
    assert (made(again.study), again.isWindowModified()) == (chosen, False)

    type_into(view.per_word, "9")
    page.seed.setValue(5)
    settle(window)
    assert (made(page)[0], first[1] in made(page)) == (first[0], False)
    click(view.with_record)
    rows = list(
        csv.DictReader(exported(window, view.export_buttons[1], tmp_path / "p.csv").splitlines())
    )
    assert [row["pseudoword"] for row in rows if row["kept"] == "TRUE"] == first[:1]
    record = json.loads((tmp_path / "p.methods.json").read_text("utf-8"))["pseudowords"]
    assert (record["kept"], record["rejected"]) == (first[:1], first[1:2])


def test_a_set_stays_with_its_lexicon_and_a_new_one_takes_the_chosen_list(window, page):
    type_into(page.stimuli.editor, "garden")
    first = made(page)
    window.documents.lists.add_built_in("dinosaurs")
    settle(window)
    assert (page.lexicon.currentText(), made(page)) == ("English words", first)
    type_into(page.stimuli.editor, "")
    assert page.lexicon.currentText() == "Dinosaurs (in this project)"
    assert "no dictionary for this list" in page.pseudowords.about.text()


def test_matched_lists_are_the_command_lines(window, page, tmp_path, capsys):
    words = page.lexicon.ready.words.dataset.whole.words[::200]
    rows = [f"{word},{'ab'[at % 3 > 0]},{at % 11}" for at, word in enumerate(words)]
    (pool := tmp_path / "pool.csv").write_text("\n".join(["word,set,valence", *rows]))
    page.views.setCurrentWidget(view := page.matched)
    drop(window, pool)
    pick(view.conditions, "set")
    view.menu.aboutToShow.emit()
    next(tick for tick in view.menu.actions() if tick.text() == "valence").trigger()
    settle(window)
    assert view.summary.text() == "40 items, matched on valence and Length."
    assert shown(view.balance, "Balance") == ["valence", "Length"]
    items = exported(window, view.export_buttons[0], tmp_path / "items.csv")
    main(
        ["match", "--file", str(pool), "--conditions", "set", "--on", "valence,length", "-n", "20"]
    )
    assert items == capsys.readouterr().out
    type_into(view.count, "99")
    assert "fewer than 99" in view.notice.text()
