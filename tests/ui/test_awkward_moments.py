"""Work that is cancelled, left, saved or recovered while something else is under way."""

import shutil
import threading

import pytest

from bigram_gui.core.progress import Progress, finish
from bigram_gui.files.saved import project_file
from bigram_gui.files.saved.project_file import open_project, save_project
from bigram_gui.paths import user_folder
from bigram_gui.project import edits
from bigram_gui.project.picks import Pick
from bigram_gui.ui.shell import lists
from scripts.driving import settle
from tests.helpers import INPUTS
from tests.ui.user import (
    answer,
    choose_file,
    click,
    dialog_of,
    go_to,
    type_into,
    until,
    use_menu,
)


class Gate:
    """Holds tasks back, as a large list or a long refit would."""

    def __init__(self):
        self.opened = threading.Event()

    def before(self, work):
        def held(*arguments, **keywords):
            while not self.opened.wait(0.005):
                yield Progress("Held")
            return (yield from work(*arguments, **keywords))

        return held

    def hold_an_edit(self, window):
        window.workspace.edit_slowly("Smooth", self.before(lambda words: edits.smooth(words, 7.0)))

    def open(self, window):
        self.opened.set()
        settle(window)


@pytest.fixture
def gate(new_window):
    gate = Gate()
    yield gate
    gate.opened.set()


@pytest.fixture
def window(new_window, version_1):
    return new_window(version_1)


def answer_at_once(window, text):
    """Without waiting for the work that the answer starts."""
    dialog = dialog_of(window)
    buttons = dialog.findChildren(type(window.find_best))
    click(next(each for each in buttons if each.text() == text), wait=False)


def cancel_slow_work(window):
    def cancelled():
        window.workspace.jobs.cancel_slow()
        return window.workspace.jobs.idle or dialog_of(window)

    until(cancelled)


def add_a_second_list(window):
    window.documents.open(INPUTS / "array.json")
    settle(window)
    return window.workspace.project.lists


def test_quitting_asks_about_a_change_that_is_under_way(window, gate, version_1):
    gate.hold_an_edit(window)
    window.close()
    assert "the change that is under way" in dialog_of(window).text()
    answer_at_once(window, "Save…")
    until(lambda: "Waiting for" in window.notice.text())
    gate.open(window)
    assert not window.isVisible()
    assert finish(open_project(version_1)).chosen.smoothing == 7


def test_a_save_that_waited_notices_what_was_saved_meanwhile(window, gate, version_1):
    gate.hold_an_edit(window)
    window.documents.save()
    until(lambda: "Waiting for" in window.notice.text())
    finish(
        save_project(
            window.workspace.own.marking("names", [Pick("theirs", state="kept")]), version_1
        )
    )
    gate.open(window)
    answer(window, "Cancel")
    assert "theirs" in finish(open_project(version_1)).shortlist


def test_a_cancelled_save_says_so(window, gate, monkeypatch):
    monkeypatch.setattr(project_file, "save_project", gate.before(save_project))
    window.documents.save()
    cancel_slow_work(window)
    assert "The save was cancelled" in window.notice.text()


def test_an_edit_goes_to_the_list_that_it_was_made_for(window, gate):
    first, _ = add_a_second_list(window)
    gate.hold_an_edit(window)
    bar = window.data.lists.tabs
    click(bar, bar.tabRect(0).center(), wait=False)
    assert bar.currentIndex() == 1  # the switch has to wait
    window.documents.lists.edit()
    until(lambda: dialog_of(window))
    gate.open(window)
    type_into(dialog_of(window).editor, "rue\nsage")
    answer(window, "Use these words")
    after = [each.dataset.listed.words for each in window.workspace.project.lists]
    assert after == [first.dataset.listed.words, ["rue", "sage"]]
    assert window.workspace.chosen.id == first.id


def test_an_undo_that_waited_takes_back_the_whole_step(new_window, gate, monkeypatch):
    window = new_window()
    workspace, before = window.workspace, window.workspace.own
    monkeypatch.setattr(edits, "split", gate.before(edits.split))
    workspace.changed.connect(lambda: workspace.editing.when_idle(list))  # as the lesson does
    workspace.experimenting.ready_made["The best smoothing"]()
    workspace.undo()
    gate.open(window)
    assert workspace.own == before
    workspace.redo()
    assert workspace.dataset.validation
    assert workspace.chosen.experiments


def test_a_save_that_resumes_a_run_keeps_nothing_else_waiting(window, version_1):
    first, _ = add_a_second_list(window)
    tab = go_to(window, "Train")
    type_into(tab.settings.steps, "100000")
    click(tab.full_speed)
    click(tab.start, wait=False)
    until(lambda: tab.run.step)
    window.documents.save()
    window.workspace.switch_list(first.id)
    settle(window)
    assert window.workspace.chosen.id == first.id
    saved = finish(open_project(version_1)).chosen.current.history
    assert 0 < len(saved) <= len(window.workspace.project.lists[1].current.history) < 100_000


@pytest.mark.parametrize("action", ["New list", "Edit the words"])
def test_typed_words_come_back_when_their_reading_is_cancelled(window, gate, monkeypatch, action):
    add_a_second_list(window)
    use_menu(window, "Edit", action)
    type_into(dialog_of(window).editor, "rue\nsage")
    monkeypatch.setattr(lists, "load", gate.before(lists.load))
    answer_at_once(window, "Use these words")
    until(lambda: not dialog_of(window))
    cancel_slow_work(window)
    gate.open(window)
    answer(window, "Use these words")
    assert window.workspace.dataset.listed.words == ["rue", "sage"]


def test_quitting_waits_for_typed_words_and_asks(window, gate, monkeypatch):
    use_menu(window, "Edit", "New list")
    type_into(dialog_of(window).editor, "rue\nsage")
    monkeypatch.setattr(lists, "load", gate.before(lists.load))
    answer_at_once(window, "Use these words")
    until(lambda: not dialog_of(window))
    window.close()
    gate.open(window)
    assert "the list “Like rue”" in dialog_of(window).text()


def test_what_ends_a_run_says_so(window):
    first, _ = add_a_second_list(window)
    tab = go_to(window, "Train")
    type_into(tab.settings.steps, "100000")

    def start():
        step = tab.run.step
        click(tab.start, wait=False)
        until(lambda: tab.run.step > step)

    start()
    use_menu(window, "Edit", "Undo: Train a network")
    assert window.notice.text() == "Undone: Train a network."
    start()
    use_menu(window, "View", "Word list", first.name)
    assert window.notice.text() == "The run was stopped. Its network stays with array.json."
    assert window.workspace.project.lists[1].current.trained


def test_a_change_of_the_held_out_words_is_told(window, tmp_path):
    def edit(change):
        window.documents.lists.edit()
        settle(window)
        editor = dialog_of(window).editor
        type_into(editor, "\n".join(change(editor.toPlainText().splitlines())))
        answer(window, "Use these words")
        return window.notice.text()

    held_out = window.workspace.dataset.test.words
    assert "split" not in edit(lambda lines: ["aaron,1", *lines])
    assert set(held_out) <= set(window.workspace.dataset.test.words)
    held_out = window.workspace.dataset.test.words
    assert "left empty" in edit(
        lambda lines: [x for x in lines if x.split(",")[0].lower() not in held_out]
    )
    add_a_second_list(window)
    window.documents.lists.choose_held_out_files()
    (validation := tmp_path / "validation.txt").write_text("Askel\nUlvik")
    choose_file(window, validation)
    answer(window, "No test file")
    click(window.data.holdout.switch)
    assert "held-out files were taken out" in window.notice.text()
    click(window.notice.action)
    assert window.workspace.dataset.given_parts


@pytest.mark.parametrize("changed_since", [False, True])
def test_recovered_work_knows_its_file(window, new_window, version_1, changed_since):
    window.workspace.mark("names", [Pick("mine", state="kept")], "Keep")
    copy = window.documents.recovery.path
    until(copy.exists)
    shutil.copyfile(copy, copy.with_stem("crashed"))
    copy.with_stem("newer").write_bytes(b"cut short")
    if changed_since:
        finish(save_project(finish(open_project(version_1)), version_1))
    window.close_without_asking()

    window = new_window()
    answer(window, "Later")
    assert "“version-1.bigram”" in dialog_of(window).text()
    answer(window, "Recover")
    use_menu(window, "File", "Save")
    assert bool(dialog_of(window)) == changed_since
    assert ("mine" in finish(open_project(version_1)).shortlist) != changed_since


@pytest.mark.parametrize("way", ["Recover", "open"])
def test_nothing_typed_vanishes_while_other_work_opens(
    new_window, version_1, gate, monkeypatch, way
):
    monkeypatch.setattr(project_file, "open_project", gate.before(open_project))
    if way == "Recover":
        (user_folder() / "recovery").mkdir(parents=True)
        shutil.copy(version_1, user_folder() / "recovery")
        window = new_window()
        answer_at_once(window, way)
    else:
        window = new_window()
        window.documents.open(version_1)
    assert (window.data.isEnabled(), window.menuBar().isEnabled()) == (False, False)

    window.documents.lists.paste()  # as if its dialog had been open already
    dialog_of(window).editor.setPlainText("rue\nsage")
    until(dialog_of(window).use.isEnabled)
    answer_at_once(window, "Use these words")
    until(lambda: len(window.workspace.project.lists) == 2)
    gate.open(window)
    assert "the list “Like rue”" in dialog_of(window).text()
    answer(window, "Cancel")
    assert window.data.isEnabled()
    assert window.workspace.dataset.listed.words == ["rue", "sage"]
