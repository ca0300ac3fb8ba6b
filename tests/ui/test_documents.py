from pathlib import Path

import pytest

from bigram_gui.files.saved import SUFFIX
from tests.helpers import INPUTS
from tests.ui.test_names import cast_in
from tests.ui.user import (
    answer,
    choose_file,
    click,
    dialog_of,
    drop,
    go_to,
    pick,
    shown,
    train,
    type_into,
    until,
    use_menu,
)

SIX = ["nora", "elias", "maya", "theo", "iris", "hugo"]


def words_in(window):
    return window.workspace.dataset.listed.words


def test_a_clean_file_loads_with_no_dialog_and_becomes_recent(new_window):
    window = new_window(INPUTS / "title-above-header.csv")
    assert (shown(window.data.words, "Word"), dialog_of(window)) == (SIX, None)
    assert "header on line 3; 1 line skipped" in window.data.read_as.text()
    window.close()
    window = new_window()
    use_menu(window, "File", "recent", "title-above-header.csv")
    assert words_in(window) == SIX


def test_an_ambiguous_file_is_asked_about_with_a_preview(window):
    use_menu(window, "File", "Open…")
    choose_file(window, INPUTS / "two-name-columns.csv")
    dialog = dialog_of(window)
    assert "several columns" in dialog.notice.text()
    assert not dialog.use.isEnabled()
    pick(dialog.fields["column"], "irl")
    preview = shown(dialog.words, "Word")
    click(dialog.use)
    assert words_in(window) == preview
    assert "nora" in preview


@pytest.mark.parametrize("name", ["only-blank.txt", "missing.txt", "missing.bigram"])
def test_after_a_refusal_the_old_words_are_still_there(window, name):
    drop(window, INPUTS / name)
    assert name in window.notice.text()
    assert len(words_in(window)) == 32178


def test_a_pasted_list_can_be_edited_and_is_not_dropped_silently(window):
    use_menu(window, "Edit", "New list")
    type_into(dialog_of(window).editor, "Anna, Ava, Emma")
    answer(window, "Use these words")
    use_menu(window, "Edit", "Edit the words")
    assert dialog_of(window).editor.toPlainText().lower() == "anna\nava\nemma"
    answer(window, "Cancel")
    click(window.data.holdout.switch)
    assert "too small to split" in window.notice.text()
    assert not window.data.holdout.switch.isChecked()
    window.close()
    assert "the list “Like anna”" in dialog_of(window).text()


def test_a_trained_model_is_saved_before_other_work_opens(window, tmp_path, version_1):
    train(window)
    sample = go_to(window, "Sample")
    type_into(sample.form.field("starts_with"), "em")
    before = shown(sample.results, "Word")
    drop(window, version_1)
    answer(window, "Cancel")
    assert window.model.count() == 2
    drop(window, version_1)
    answer(window, "Save…")
    choose_file(window, tmp_path / "mine")
    assert window.model.count() == 5
    drop(window, tmp_path / "mine.bigram")
    assert (window.model.currentText(), window.isWindowModified()) == ("Neural bigram", False)
    assert (sample.form.field("starts_with").text(), shown(sample.results, "Word")) == (
        "em",
        before,
    )


def test_a_failed_save_does_not_let_the_window_close(window, tmp_path):
    train(window)
    window.workspace.path = tmp_path / "gone" / "work.bigram"
    window.close()
    answer(window, "Save…")
    assert window.isVisible()
    assert "Cannot write" in window.notice.text()


def test_a_version_1_file_shows_in_every_tab(new_window, version_1):
    window = new_window(version_1)
    for name in window.pages:
        go_to(window, name)
    assert len(shown(window.compare.table, "Model")) == 5
    assert cast_in(window.sample.cast) == ["emilia", "zoë"]


def test_work_is_offered_back_after_a_crash(new_window, home):
    window = new_window()
    train(window)
    copy = window.documents.recovery.path
    until(copy.exists)
    assert dialog_of(new_window()) is None  # the first window is alive, so its copy is its own
    left_behind = copy.read_bytes()
    window.close_without_asking()
    assert not copy.exists()

    copy.write_bytes(left_behind)
    window = new_window()
    answer(window, "Recover")
    assert (window.model.currentText(), window.isWindowModified()) == ("Neural bigram", True)
    assert len(list(home.rglob(f"*{SUFFIX}"))) == 1


def test_held_out_words_come_from_files(window):
    window.documents.lists.choose_held_out_files()
    choose_file(window, INPUTS / "windows-1252.txt")
    answer(window, "No test file")
    assert window.data.holdout.sizes.text() == "29,619 training · 8 validation, from files"


def test_the_lectures_names_download_on_the_click_alone(server, window):
    assert server.requests == 0
    use_menu(window, "File", "Built-in lists", "Download")
    assert (words_in(window), server.requests) == (["emma", "olivia", "ava"], 1)


def test_save_as_starts_beside_the_open_file(new_window, version_1):
    window = new_window(version_1)
    use_menu(window, "File", "Save as")
    assert Path(dialog_of(window).selectedFiles()[0]).parent == version_1.parent
