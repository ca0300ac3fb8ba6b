"""Opening and saving projects, and the questions that keep work from being lost."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import listed
from bigram_gui.core.progress import Task
from bigram_gui.files.download import get_lecture_names
from bigram_gui.files.saved.project_file import SUFFIX, Stamp, open_project, save_project, stamp_of
from bigram_gui.project.edits import with_counts
from bigram_gui.project.project import Project
from bigram_gui.ui.shell.jobs import Lane, task_of
from bigram_gui.ui.shell.lists import Lists, first_project
from bigram_gui.ui.shell.recovery import Recovery
from bigram_gui.ui.shell.workspace import Then, Workspace
from bigram_gui.ui.widgets.dialogs import WORD_FILES, Answers, ask, pick_file, pick_target

_MOST_RECENT = 8
_OPENABLE = WORD_FILES.replace("lists (", f"lists and saved work (*{SUFFIX} ")


def _opened(path: Path) -> Task[tuple[Project, Stamp | None]]:
    stamp = stamp_of(path)  # before the read, so that a write in between is noticed later
    project = yield from open_project(path)
    return (yield from with_counts(project)), stamp


def _written(project: Project, path: Path) -> Task[Stamp | None]:
    yield from save_project(project, path)
    return stamp_of(path)


class Documents(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._workspace, self._settings = window, workspace, settings
        self._loading = Lane(workspace.jobs)
        self._stamp: Stamp | None = None  # of the project's file, as we last read or wrote it
        self.saving = Lane(workspace.jobs, finishes=True)
        self.lists = Lists(window, workspace)
        self.recovery = Recovery(workspace)

    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def choose_file(self) -> None:
        pick_file(self._window, "Open", [_OPENABLE], self.open)

    def open(self, path: Path) -> None:
        """A word list joins the project. Saved work takes its place."""
        if path.suffix.lower() == SUFFIX:
            self.guard(partial(self._open_project, path))
        else:
            self.lists.add_file(path, partial(self._remember, path))

    def download_lecture_names(self) -> None:
        self._loading.start(get_lecture_names(), self.open)

    def new_project(self) -> None:
        def install(project: Project) -> None:
            self.guard(partial(self._workspace.install, project, None))

        self._loading.start(first_project(), install)

    def save(self, then: Then | None = None) -> None:
        if not (path := self._workspace.path):
            self.save_as(then)
            return

        def checked(stamp: Stamp | None) -> None:
            if stamp in (None, self._stamp):
                self.save_to(path, then)
                return
            answers: Answers = {
                "Save as…": partial(self.save_as, then),
                "Replace it": partial(self.save_to, path, then),
                "Cancel": None,
            }
            text = f"{path.name} has changed since you opened it, perhaps in another window."
            ask(self._window, f"{text} Replacing it would erase those changes.", answers)

        self.saving.queue("check", task_of(partial(stamp_of, path)), checked)

    def save_as(self, then: Then | None = None) -> None:
        workspace = self._workspace
        name, kinds = (
            Path(workspace.path or workspace.chosen.name).stem,
            {SUFFIX: "Bigram Lab work"},
        )
        pick_target(self._window, "Save", name, kinds, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Then | None = None) -> None:
        """A run halts so that the file holds it, and goes on unless something is to follow."""
        workspace = self._workspace
        resume = workspace.training and then is None

        def write() -> None:
            project, timeline = workspace.own, workspace.timeline
            timeline.end_gesture()  # so that undo can come back to what was saved

            def saved(stamp: Stamp | None) -> None:
                self._remember(path)
                if workspace.timeline is timeline:  # no other project has been opened meanwhile
                    workspace.path, workspace.saved, self._stamp = path, project, stamp
                    workspace.changed.emit()
                workspace.told.emit(f"Saved {path}.")
                if then:
                    self.guard(then)

            self.saving.queue(path, _written(project, path), saved)
            if resume and workspace.run:
                workspace.run.resume()

        workspace.when_at_rest(write)

    @property
    def at_risk(self) -> bool:
        """Whether something is unsaved, or is not yet known to be safe."""
        return bool(self._workspace.unsaved()) or self.saving.busy

    def guard(self, then: Then) -> None:
        """Go on at once if nothing would be lost, and otherwise ask."""
        if self.saving.busy:
            self.saving.when_idle(partial(self.guard, then))
        elif unsaved := self._workspace.unsaved():
            answers: Answers = {"Save…": partial(self.save, then), "Discard": then, "Cancel": None}
            question = f"Not saved yet: {listed(unsaved, 4)}. Save your work first?"
            ask(self._window, question, answers)
        else:
            then()

    def offer_recovery(self, otherwise: Then) -> None:
        path = self.recovery.abandoned()
        if path is None:
            otherwise()
            return

        def install(opened: tuple[Project, Stamp | None]) -> None:
            self.recovery.adopt(path)
            self._workspace.install(opened[0], None, saved=False)

        def discard() -> None:
            self.recovery.discard(path)
            otherwise()

        answers: Answers = {
            "Recover": lambda: self._loading.start(_opened(path), install),
            "Discard": discard,
            "Later": otherwise,
        }
        ask(self._window, "Bigram Lab closed unexpectedly, with unsaved work. Recover it?", answers)

    def _open_project(self, path: Path) -> None:
        """Read only after the save question, since its answer may write this very file."""
        workspace, agreed_to_drop = self._workspace, self._workspace.project

        def install(opened: tuple[Project, Stamp | None]) -> None:
            if workspace.project is not agreed_to_drop:  # it changed during the read
                self.open(path)
                return
            project, self._stamp = opened
            workspace.install(project, path)
            self._remember(path)

        self._loading.start(_opened(path), install)

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        self._settings.setValue("recent", [str(each) for each in paths][:_MOST_RECENT])
