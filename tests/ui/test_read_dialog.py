import shutil

import pytest
from PySide6.QtWidgets import QLabel, QPushButton

from bigram_gui.core.text.reading import ReadOptions, Source
from bigram_gui.files.saved.project_file import original_of
from bigram_gui.ui.shell import recovery
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.widgets.dialogs import present
from scripts.driving import settle
from tests.ui.user import (
    answer,
    click,
    dialog_of,
    drop,
    go_to,
    pick,
    press,
    shown,
    type_into,
    until,
)


def click_button(page, text):
    click(next(each for each in page.findChildren(QPushButton) if each.text() == text))


@pytest.fixture
def open_dialog(window):
    def open_one(text, **kind):
        source = Source("list.txt", text.encode())
        jobs, used = window.workspace.jobs, []
        dialog = ReadDialog(window, jobs, source, ReadOptions(), lambda *x: used.append(x), **kind)
        present(dialog)
        settle(window)
        return dialog, used

    return open_one


def test_the_dialog_previews_each_reading_asks_about_doubts_and_loses_no_typing(
    window, open_dialog
):
    dialog, used = open_dialog("# Old\n- İLK (x)\n- IŞIK")
    assert shown(dialog.words, "Word") == ["ilk (x)", "ışık"]
    assert shown(dialog.dropped.table, "Text") == ["# Old"]
    assert "Turkish" in dialog.notice.text()
    assert "(see Capitals)" in dialog.notice.text()
    assert "--" not in dialog.notice.text()
    pick(dialog.fields["capitals"], "Make them small")
    click(dialog.switches["drop_brackets"])
    assert shown(dialog.words, "Word") == ["ilk", "işik"]
    pick(dialog.fields["list_format"], "One word a line")
    click(dialog.switches["keep_all_lines"])
    assert shown(dialog.words, "Word") == ["# old", "- ilk", "- işik"]
    click(dialog.use)
    assert (used[0][1].list_format, used[0][1].turkish) == ("plain", False)

    # Typed text shows few controls until a note names one.
    dialog, _ = open_dialog("Askel\nUlvik", editable=True)
    assert dialog.windowTitle() == "Edit this list"
    assert not dialog.fields["capitals"].isVisible()
    dialog.reject()
    dialog, _ = open_dialog("Isla\nİpek", editable=True)
    assert dialog.fields["capitals"].isVisible()
    dialog.reject()

    # The dialog asks which json list.
    dialog, _ = open_dialog('{"valley": ["Askel"], "coast": ["Ulvik"]}')
    assert "Choose under “Sheet or list”" in dialog.notice.text()
    pick(dialog.fields["sheet"], "coast")
    assert shown(dialog.words, "Word") == ["ulvik"]
    dialog.reject()

    # A doubt is asked with each reading previewed.
    dialog, used = open_dialog("Ada Bo Cy\nDi Eve Flo")
    assert previews(dialog) == {
        "Words between spaces": "ada\nbo\ncy",
        "Each line is one word": "ada bo cy\ndi eve flo",
    }
    assert shown(dialog.cells, "Column 1") == ["Ada Bo Cy", "Di Eve Flo"]
    assert not dialog.use.isEnabled()
    click(dialog.question.buttons["Words between spaces"])
    assert (dialog.question.isVisible(), len(shown(dialog.words, "Word"))) == (False, 6)
    assert dialog.fields["list_format"].currentText() == "Run-on words"
    click(dialog.use)
    assert used[0][1].separator == "spaces"

    # Previews start where the readings part.
    dialog, _ = open_dialog("Ada\nBo\nCy\nDi\nIrene\nİpek\nŞule")
    assert previews(dialog)["It is Turkish"] == "…\nırene\nipek\nşule"
    click(dialog.question.buttons["It is not"])
    assert shown(dialog.words, "Word")[4] == "irene"
    dialog.reject()

    # A long tables columns are previewed from its top.
    rows = ["ortho,phon", *["a,a"] * 3, *["chat,ʃa", "bon,bɔ", "eau,o", "nez,ne"] * 1500]
    dialog, _ = open_dialog("\n".join(rows), for_scoring=True)
    assert [*previews(dialog).values()] == ["…\nchat\nbon\neau", "…\nʃa\nbɔ\no"]
    assert "6,003 rows" in [label.text() for label in dialog.question.findChildren(QLabel)]
    dialog.reject()

    # Typed words are not discarded unasked.
    dialog, used = open_dialog("", editable=True)
    type_into(dialog.editor, "Askel")
    for key in ("Escape", "Return"):
        press(dialog, "Escape")
        press(dialog_of(dialog).defaultButton(), key)
        assert (dialog_of(window), dialog_of(dialog)) == (dialog, None)
    dialog.close()
    answer(dialog, "Discard")
    assert (dialog_of(window), used) == (None, [])

    press(open_dialog("Askel", editable=True)[0], "Escape")
    assert dialog_of(window) is None


def previews(dialog):
    cards = {label: button.parentWidget() for label, button in dialog.question.buttons.items()}
    return {label: card.findChildren(QLabel)[-1].text() for label, card in cards.items()}


def test_the_data_tab_tells_how_a_list_was_read_and_lets_that_be_changed(window, tmp_path):
    tab = go_to(window, "Data")
    assert not tab.left_out.isVisible()
    (path := tmp_path / "folk.csv").write_text("name,n\nAskel,1\n# <b>Pellam</b>\nUlvik,2")
    drop(window, path)
    assert tab.left_out.text() == "2 left out"
    assert tab.notes.text().startswith("Skipped: the header and a comment. Each line counts")
    click(tab.left_out)
    assert shown(tab.dropped.table, "Text") == ["name n", "# <b>Pellam</b>"]
    assert shown(tab.dropped.table, "Skipped as") == ["the header", "a comment"]
    click(tab.left_out)
    assert (tab.dropped.isVisible(), tab.tokens.isVisible()) == (False, True)

    # Segments are typed in the dialog.
    (path := tmp_path / "a.txt").write_text("whanga\nngaio")
    drop(window, path)
    click_button(tab, "Change…")
    type_into(dialog_of(window).form.segments, "ng, wh")
    click(dialog_of(window).use)
    assert window.workspace.dataset.vocabulary.tokens == ("", "a", "i", "ng", "o", "wh")

    # A list with frequencies can be weighed anew and edited.
    (path := tmp_path / "counts.csv").write_text("name,n\nAskel,9\nUlvik,2")
    drop(window, path)
    assert not tab.weighting.isVisible()
    click_button(tab, "Change…")
    pick(dialog_of(window).fields["weights"], "“n”")
    click(dialog_of(window).use)
    assert (tab.weighting.isVisible(), shown(tab.words, "Weight")) == (True, ["9", "2"])
    pick(tab.weighting.scheme, "log(1")
    weights = shown(tab.words, "Weight")
    click_button(tab, "Edit…")
    assert dialog_of(window).editor.toPlainText() == "Askel,9.0\nUlvik,2.0\n"
    click(dialog_of(window).use)
    assert shown(tab.words, "Weight") == weights != ["9", "2"]


@pytest.mark.parametrize(("start", "lists"), [("Paste…", 3), ("Edit…", 2)])
def test_what_is_typed_in_the_editor_comes_back_after_a_crash(
    window, new_window, monkeypatch, start, lists
):
    monkeypatch.setattr(recovery, "_DELAY_MS", 10)
    window.documents.lists.add_built_in("elves")
    settle(window)
    click_button(go_to(window, "Data"), start)
    type_into(dialog_of(window).editor, "Askel")
    copy = window.documents.recovery.path
    until(lambda: (original := original_of(copy)) and original.typed)
    crashed = shutil.copyfile(copy, copy.with_stem("crashed"))
    dialog_of(window).done(0)
    until(lambda: not copy.exists())
    window.close_without_asking()

    window = new_window()
    answer(window, "Recover")
    assert not crashed.exists()
    click(dialog_of(window).use)
    assert (window.workspace.dataset.listed.words, len(window.workspace.project.lists)) == (
        ["askel"],
        lists,
    )
