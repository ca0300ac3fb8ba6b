"""Opening and saving projects, and the questions that keep work from being lost."""

# The first paint does not wait for the file format or the download: jobs import them.
# ruff: noqa: PLC0415

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.progress import T, Task
from bigram_gui.files.saved import SUFFIX
from bigram_gui.files.saved.stamps import FileChanged, Original, Stamp, require_unchanged, stamp_of
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.consent import all_models, ready_for_use
from bigram_gui.project.edits import with_counts
from bigram_gui.project.project import Project
from bigram_gui.ui.jobs import Lane, task_of
from bigram_gui.ui.shell.lists import Lists, first_project
from bigram_gui.ui.shell.recovery import Recovery
from bigram_gui.ui.shell.workspace import Then, Workspace
from bigram_gui.ui.widgets.dialogs import (
    WORD_FILES,
    Answers,
    ask,
    pick_file,
    pick_target,
    start_dialogs_in,
)

_MOST_RECENT, _MOST_NAMED = 8, 6
_OPENABLE = WORD_FILES.replace("lists (", f"lists and saved work (*{SUFFIX} ")


class _Opened(NamedTuple):
    project: Project
    stamp: Stamp | None
    was_current: dict[str, str]  # by list: the model that the file had chosen


def _opened(path: Path) -> Task[_Opened]:
    from bigram_gui.files.saved.project_file import open_project

    stamp = stamp_of(path)  # before the read, so that a write in between is noticed later
    project = yield from open_project(path)
    was_current = {words.id: words.current_id for words in project.lists}
    project = yield from ready_for_use((yield from with_counts(project)))
    return _Opened(project, stamp, was_current)


def _original_of(copy: Path) -> Original | None:
    from bigram_gui.files.saved.project_file import original_of

    return original_of(copy)


def _downloaded() -> Task[Path]:
    from bigram_gui.files.download import get_lecture_names

    return (yield from get_lecture_names())


def _identity(path: Path, stamp: Stamp | None) -> str:
    return f"{path.absolute()} {stamp}"


def _save_question(unsaved: list[str]) -> str:
    """One a line, since the names of models hold commas."""
    lines = [f"• {each}" for each in unsaved[:_MOST_NAMED]]
    if len(unsaved) > _MOST_NAMED:
        lines.append(f"• and {len(unsaved) - _MOST_NAMED} more")
    return "\n".join(["Save your work first? Not saved yet:", "", *lines])


class Documents(QObject):
    """Opens and saves the window's project, and asks before any work would be lost."""

    replacing = Signal(bool)  # whether other work is being read, to take the place of this

    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._workspace, self._settings = window, workspace, settings
        self._loading, self._replacing = Lane(workspace.jobs), Lane(workspace.jobs)
        self._replacing.busy_changed.connect(self.replacing)
        self.saving = Lane(workspace.jobs, finishes=True)
        cancelled = "The save was cancelled, so your work still counts as unsaved."
        self.saving.abandoned.connect(partial(workspace.jobs.failed.emit, cancelled))
        workspace.leave_wanted.connect(lambda fitted, then: self._ask_leave([fitted], then))
        self.recovery = Recovery(workspace)
        self.lists = Lists(window, workspace, self.recovery)

    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def choose_file(self) -> None:
        pick_file(self._window, "Open", [_OPENABLE], self.open)

    def open(self, path: Path) -> None:
        """A word list joins the project. Saved work takes its place."""
        if path.suffix.lower() == SUFFIX:
            self._replace_with(partial(_opened, path), partial(self._install, path))
        else:
            self.lists.add_file(path, partial(self._remember, path))

    def built_in_actions(self) -> dict[str, Then]:
        """For a menu."""
        return {
            **self.lists.built_in_actions(),
            "Download the makemore lecture's names.txt": self.download_lecture_names,
        }

    def download_lecture_names(self) -> None:
        self._loading.start(_downloaded(), self.open)

    def new_project(self) -> None:
        self._replace_with(first_project, lambda project: self._workspace.install(project, None))

    def save(self, then: Then | None = None) -> None:
        if path := self._workspace.path:
            self.save_to(path, then, unless_changed=True)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        workspace = self._workspace
        name, kinds = (
            Path(workspace.path or workspace.chosen.name).stem,
            {SUFFIX: "Bigram Lab work"},
        )
        if workspace.path:
            start_dialogs_in(self._window, workspace.path.absolute().parent)
        pick_target(self._window, "Save", name, kinds, lambda path: self.save_to(path, then))

    def save_to(
        self, path: Path, then: Then | None = None, *, unless_changed: bool = False
    ) -> None:
        """A run halts so that the file holds it, and goes on unless something is to follow."""
        workspace = self._workspace
        resume = workspace.training and then is None

        def written(project: Project) -> Task[Stamp | None]:
            from bigram_gui.files.saved.project_file import save_project

            if unless_changed:  # now and not earlier, since the save may have waited for minutes
                require_unchanged(path, workspace.stamp)
            yield from save_project(project, path)
            return stamp_of(path)

        def write(caveat: str) -> None:
            project, timeline = workspace.with_view(workspace.as_it_stands()), workspace.timeline
            timeline.end_gesture()  # so that undo can come back to what was saved

            def saved(stamp: Stamp | None) -> None:
                self._remember(path)
                if workspace.timeline is timeline:  # no other project has been opened meanwhile
                    workspace.path, workspace.saved, workspace.stamp = path, project, stamp
                    workspace.changed.emit()
                workspace.told.emit(f"Saved {path}.{caveat}")
                if then:
                    self.guard(then)

            self.saving.queue(path, written(project), saved, partial(self._not_saved, path, then))
            if resume and workspace.run:
                workspace.run.resume()

        workspace.before_saving(write)

    def _not_saved(self, path: Path, then: Then | None, error: BigramError) -> None:
        if not isinstance(error, FileChanged):
            self._workspace.jobs.failed.emit(str(error))
            return
        answers: Answers = {
            "Save as…": partial(self.save_as, then),
            "Replace it": partial(self.save_to, path, then),
            "Cancel": None,
        }
        ask(self._window, f"{error} Replacing it would erase those changes.", answers)

    @property
    def at_risk(self) -> bool:
        """Whether something is unsaved, or is not yet known to be safe."""
        return bool(self._at_stake() or self.lists.typed_on_its_way or self.saving.busy)

    def _at_stake(self) -> list[str]:
        unsaved = self._workspace.unsaved()
        return unsaved if self._workspace.settled else ["the change that is under way", *unsaved]

    def guard(self, then: Then) -> None:
        """Go on at once if nothing would be lost, and otherwise ask."""
        if self.saving.busy:
            self.saving.when_idle(partial(self.guard, then))
        elif self.lists.typed_on_its_way:
            self.lists.when_loaded(partial(self.guard, then))
        elif unsaved := self._at_stake():
            answers: Answers = {"Save…": partial(self.save, then), "Discard": then, "Cancel": None}
            ask(self._window, _save_question(unsaved), answers)
        else:
            then()

    def offer_last_work(self) -> None:
        path = next((each for each in self.recent() if each.suffix.lower() == SUFFIX), None)
        if path and stamp_of(path):
            text = f"You last worked on {quoted(path.name)}."
            self._workspace.offered.emit(text, "Open it", partial(self.open, path))

    def note_where_it_was_left(self) -> None:
        """For a quit with nothing to save, so that the work opens again as it was left."""
        workspace = self._workspace
        if workspace.path and not workspace.unsaved():
            left = [_identity(workspace.path, workspace.stamp), workspace.view()]
            self._settings.setValue("left", json.dumps(left))

    def offer_recovery(self, otherwise: Then) -> None:
        self._offer(self.recovery.abandoned(), otherwise)

    def _offer(self, copies: list[tuple[float, Path]], otherwise: Then) -> None:
        """Each crash copy in turn, until one is recovered."""
        if not copies:
            otherwise()
            return
        (written, copy), go_on = copies[0], partial(self._offer, copies[1:], otherwise)

        def discard() -> None:
            self.recovery.discard(copy)
            go_on()

        def offer(original: Original | None) -> None:
            answers: Answers = {
                "Recover": partial(self._recover, copy, original),
                "Discard": discard,
                "Later": go_on,
            }
            work = f"unsaved work on {quoted(original.name)}" if original else "unsaved work"
            when = datetime.fromtimestamp(written).strftime("%d %B at %H:%M")
            text = f"Bigram Lab closed unexpectedly, with {work} from {when}. Recover it?"
            ask(self._window, text, answers)

        self._loading.start(task_of(partial(_original_of, copy)), offer)

    def _recover(self, copy: Path, original: Original | None) -> None:
        """Save then goes to the work's own file, and asks if that has changed since."""
        path, stamp = None, None
        if original and original.path:
            path, stamp = Path(original.path), original.stamp

        def install(opened: _Opened) -> None:
            self.recovery.adopt(copy)
            self._workspace.install(opened.project, path, stamp, saved=False)
            if original and original.typed:
                self.lists.reopen_editor(original.typed)
            self._ask_about_code(opened)

        self._replace_with(partial(_opened, copy), install)

    def _install(self, path: Path, opened: _Opened) -> None:
        project, stamp, _ = opened
        file, view = json.loads(str(self._settings.value("left", '["", {}]')))
        if file == _identity(path, stamp):
            run = project.view.get("train.run", "")  # it goes with the form that the file holds
            project = replace(project, view=view | {"train.run": run})
        self._workspace.install(project, path, stamp)
        self._remember(path)
        self._ask_about_code(opened)

    def _ask_about_code(self, opened: _Opened) -> None:
        workspace = self._workspace
        waiting = [fitted for fitted in all_models(opened.project) if fitted.model.why_unusable]

        def as_it_was_saved(project: Project) -> Project:
            lists = (each.selecting(opened.was_current.get(each.id, "")) for each in project.lists)
            return replace(project, lists=tuple(lists))

        def choose_again() -> None:
            was_saved, form = workspace.own == workspace.saved, workspace.project.followed
            workspace.apply("Choose a model", as_it_was_saved)
            # The Train tab follows a new current model, but this one is not new.
            workspace.apply("", partial(replace, followed=form))
            workspace.restore("train.run")
            if was_saved:
                workspace.saved = workspace.own
                workspace.changed.emit()

        if waiting:
            self._ask_leave(waiting, choose_again)

    def _ask_leave(self, models: list[Fitted], then: Then) -> None:
        from bigram_gui.ui.shell.consent import with_leave

        with_leave(self._window, self._workspace, models, then)

    def _replace_with(self, read: Callable[[], Task[T]], install: Callable[[T], object]) -> None:
        """Read only after the save question, since its answer may write this very file."""
        workspace = self._workspace

        def begin() -> None:
            agreed_to_drop = workspace.own, workspace.training_own

            def done(result: T) -> None:
                # The window takes no input meanwhile, but a dialog that was open does.
                if (workspace.own, workspace.training_own) == agreed_to_drop:
                    install(result)
                else:
                    self._replace_with(read, install)

            self._replacing.start(read(), done)

        self.guard(begin)

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        self._settings.setValue("recent", [str(each) for each in paths][:_MOST_RECENT])
