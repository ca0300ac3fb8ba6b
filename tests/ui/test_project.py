"""Several lists, undo, and the ways that work must not be lost."""

import os

from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.project.picks import Pick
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


def list_names(window):
    tabs = window.data.lists.tabs
    return [tabs.tabText(index) for index in range(tabs.count())]


def models_in(path):
    return [fitted.name for fitted in finish(open_project(path)).chosen.models]


def paste(window, words):
    use_menu(window, "Edit", "New list")
    type_into(dialog_of(window).editor, "\n".join(words))
    answer(window, "Use these words")


def save_as(window, path):
    use_menu(window, "File", "Save as")
    choose_file(window, path)


def test_lists_are_added_renamed_switched_and_removed(window):
    drop(window, INPUTS / "array.json")
    assert not window.isWindowModified()  # opening a file is nothing to ask about
    bar = window.data.lists
    click(bar.rename)
    dialog_of(window).setTextValue("Six & <b>")
    answer(window, "OK")
    assert list_names(window) == ["US names 2018", "Six & <b>"]
    click(bar.tabs, bar.tabs.tabRect(0).center())
    assert window.data.figures["words"].value.text() == "32,178"
    click(bar.remove)
    assert (list_names(window), bar.remove.isEnabled()) == (["Six & <b>"], False)
    click(window.notice.action)
    assert len(list_names(window)) == 2
    use_menu(window, "Edit", "Undo: Switch lists")
    use_menu(window, "Edit", "Undo: Rename the list")
    assert list_names(window) == ["US names 2018", "array.json"]
    use_menu(window, "Edit", "Redo: Rename the list")
    assert list_names(window)[1] == "Six & <b>"


def test_editing_a_list_keeps_the_project(window, few_names):
    paste(window, few_names.whole.words[:40])
    click(window.data.holdout.switch)
    train(window)
    sample = go_to(window, "Sample")
    type_into(sample.form.field("starts_with"), "a")
    window.workspace.mark("names", [Pick("amela", state="kept")], "Keep")
    before = shown(sample.results, "Word")
    use_menu(window, "Edit", "Edit the words")
    editor = dialog_of(window).editor
    type_into(editor, editor.toPlainText() + "\n1zoë")
    answer(window, "Use these words")
    assert window.model.currentText() == "Neural bigram (earlier words)"
    assert (shown(sample.results, "Word"), cast_in(sample.cast)) == (before, ["amela"])
    assert window.workspace.dataset.validation

    table = go_to(window, "Table")
    window.workspace.select_cell((1,), 2)
    pick(window.model, "Counts")
    assert "ë" in table.heatmap.table.row_labels
    assert table.inspector.title.text().endswith("a → b")  # though "1" has moved every id
    assert "trained on the earlier words" in go_to(window, "Compare").models.notice.text()


def test_the_best_model_is_refitted_in_one_click(window, few_names):
    paste(window, few_names.whole.words[:40])
    click(window.find_best)
    assert len(window.workspace.current.dataset.train) == 32
    click(window.notice.action)
    assert len(window.workspace.current.dataset.train) == 40


def test_opening_the_open_file_after_saving_it_shows_what_was_saved(window, tmp_path):
    save_as(window, path := tmp_path / "work.bigram")
    train(window)
    drop(window, path)
    answer(window, "Save…")
    assert (window.model.count(), window.isWindowModified()) == (2, False)
    use_menu(window, "File", "Save")
    assert models_in(path) == ["Counts, k = 1", "Neural bigram"]


def test_a_run_that_is_going_is_copied_and_saved(window, tmp_path):
    save_as(window, path := tmp_path / "work.bigram")
    tab = go_to(window, "Train")
    type_into(tab.settings.steps, "100000")
    click(tab.full_speed)
    click(tab.start, wait=False)
    until(lambda: tab.run.step > 50)
    copy = window.documents.recovery.path
    until(lambda: copy.exists() and "Neural bigram" in models_in(copy))
    assert finish(open_project(copy)).chosen.current.train_nll < 3
    window.documents.save()
    until(lambda: "Neural bigram" in models_in(path) and not window.documents.saving.busy)
    assert tab.run.moving
    steps = tab.run.step
    window.close()
    answer(window, "Save…")
    assert not window.isVisible()
    assert len(finish(open_project(path)).chosen.current.history) >= steps


def test_a_file_that_another_window_saved_is_not_replaced_unasked(new_window, version_1):
    os.utime(version_1, (0, 0))
    first, second = new_window(version_1), new_window(version_1)
    first.workspace.mark("names", [Pick("first", state="kept")], "Keep")
    use_menu(first, "File", "Save")
    use_menu(first, "File", "Save")
    assert dialog_of(first) is None
    use_menu(second, "File", "Save")
    answer(second, "Cancel")
    assert "first" in finish(open_project(version_1)).shortlist
    use_menu(second, "File", "Save")
    answer(second, "Replace it")
    assert "first" not in finish(open_project(version_1)).shortlist


def test_a_name_that_exists_once_its_suffix_is_added_is_asked_about(window, version_1):
    before = version_1.read_bytes()
    save_as(window, version_1.with_suffix(""))
    answer(window, "Cancel")
    assert version_1.read_bytes() == before


def test_undoing_back_to_the_saved_state_is_saved(new_window, version_1):
    window = new_window(version_1)
    pick(window.model, "Kneser-Ney")
    assert window.isWindowModified()
    while window.workspace.timeline.past:
        use_menu(window, "Edit", "Undo: Choose a model")
    assert (window.isWindowModified(), window.model.currentText()) == (False, "Blend")


def test_the_sizes_of_the_split_take_a_row_of_their_own_when_narrow(window):
    holdout = window.data.holdout
    click(holdout.switch)
    holdout.setFixedWidth(800)
    until(lambda: holdout.sizes.x() > holdout.seed.width())
    holdout.setFixedWidth(350)
    until(lambda: holdout.sizes.x() == 0)
    assert holdout.sizes.y() > holdout.switch.geometry().bottom()


def test_the_boundary_has_no_bar_where_it_would_flatten_the_others(window):
    assert window.data.tokens.labels[0] == "."
    paste(window, ["ab", "cd", "ef", "gh"])
    assert window.data.tokens.labels == list("abcdefgh")
