"""The project that a window has open: its undo, and the jobs that change it."""

from collections.abc import Callable
from dataclasses import is_dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.course.loan import Loan
from bigram_gui.files.saved.stamps import Stamp
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project import edits
from bigram_gui.project.differences import differences
from bigram_gui.project.project import Edit, ListEdit, Project, ProjectList
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.project.undo import Timeline, UndoStep
from bigram_gui.ui.jobs import Jobs, Lane

Then = Callable[[], object]
SlowEdit = Callable[[ProjectList], Task[ListEdit]]

_NOTICEABLE_WAIT_MS, _SAVING_WAIT_MS = 500, 10_000
_SAVED_MEANWHILE = " Some work is still under way. Save again once it has ended."


def _changed(old: Any, new: Any) -> list[str]:
    """The names of the settings that differ, at any depth."""
    names: list[str] = []
    for name, value in vars(new).items():
        if value != getattr(old, name):
            names += _changed(getattr(old, name), value) if is_dataclass(value) else [name]
    return names


class OpenProject(QObject):
    """The project in a window. Every change goes through `apply`, and can be undone."""

    changed = Signal()  # the project or the selection
    replaced = Signal()  # other words are in view: drop all that refers to the old ones
    installed = Signal()  # another project was opened. It comes between `replaced` and `changed`
    live_changed = Signal()  # the run has taken more steps, or is in another phase
    leave_wanted = Signal(object, object)  # a model that cannot be used yet, and what to do then
    told = Signal(str)
    offered = Signal(str, str, object)  # a message, a button's text, and what the button does
    went_to = Signal(str)  # a tab's name
    training_wanted = Signal(str)  # the key of a network, to set the Train tab up for

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.editing = Lane(self.jobs)
        self.editing.abandoned.connect(self.changed)  # controls go back to what is true
        self.run: TrainingRun | None = None
        self._waiting = QTimer(self, singleShot=True, interval=_NOTICEABLE_WAIT_MS)
        self._waiting.timeout.connect(self._explain_the_wait)
        self.install(project, None)

    def install(
        self, project: Project, path: Path | None, stamp: Stamp | None = None, *, saved: bool = True
    ) -> None:
        """Start over with another project."""
        self.editing.cancel()
        self.timeline, self.path = Timeline(project), path
        self.stamp = stamp  # of that file, as this window last read or wrote it
        self.saved = project if saved else None
        self.loan: Loan | None = None
        self._with_loan = project
        self._start_over(self.replaced, self.installed)
        self.changed.emit()

    def _start_over(self, *signals: SignalInstance) -> None:
        """No page refreshes meanwhile: a later listener would cancel the work that it began."""
        self.starting_over = True
        for signal in signals:
            signal.emit()
        self.starting_over = False

    @property
    def project(self) -> Project:
        """What is in view: the user's own project, and anything that the lesson has lent."""
        return self._with_loan if self.loan else self.own

    @property
    def own(self) -> Project:
        """What is saved and undone."""
        return self.timeline.project

    @property
    def chosen(self) -> ProjectList:
        return self.project.chosen

    @property
    def dataset(self) -> Dataset:
        """The chosen list as it is now. A model's own `dataset` may be older, or wider."""
        return self.chosen.dataset

    @property
    def current(self) -> Fitted:
        return self.chosen.current

    @property
    def smoothing(self) -> float:
        return self.chosen.smoothing

    @property
    def settled(self) -> bool:
        """False while edits are on their way. Controls are then ahead of the project."""
        return not self.editing.busy

    @property
    def training(self) -> bool:
        return self.run is not None and self.run.moving

    @property
    def live(self) -> Fitted | None:
        """The network that is training at this moment."""
        return self.run.latest() if self.run and self.run.moving else None

    @property
    def training_own(self) -> bool:
        """Whether a run is going that is the user's, and not the lesson's."""
        if self.loan and self.loan.run and (not self.live or self.loan.owns(self.live)):
            return False
        return self.training

    def unsaved(self) -> list[str]:
        found = differences(self.saved, self.own)
        return ["the run that is going", *found] if self.training_own else found

    def lend(self, loan: Loan | None) -> None:
        """Put a lesson's loan in view, in place of any other."""
        if loan or self.loan:
            self.loan = loan
            self._with_loan = loan.laid_over(self.own) if loan else self.own
            self.changed.emit()

    def without_loan(self, shown: Project) -> Project:
        return self.loan.taken_from(shown, self.own) if self.loan else shown

    def apply(self, label: str, edit: Edit, *, gesture: object = None, costly: bool = True) -> None:
        """The one way to change the project. Edits in a row with one `gesture` undo as one.

        An edit that is not `costly` to do again leaves an untouched, untitled project untouched.
        """

        def move() -> None:
            shown = edit(self.project)
            own = self.without_loan(shown)
            self._with_loan = shown
            self.timeline.apply(label, lambda _: own, gesture)

        untouched = self.path is None and self.own == self.saved
        try:
            self._move(move, untouched and not costly)
        except BigramError as error:
            self._refuse(error)

    def amend(self, edit: Edit) -> None:
        """For results of a step that was made earlier. They are undone with that step."""
        self.timeline.amend(edit)
        self._with_loan = edit(self._with_loan) if self.loan else self.own
        self.changed.emit()

    def change_list(self, label: str, edit: ListEdit) -> None:
        self.apply(label, lambda project: project.changing(project.chosen_id, edit))

    def update(self, label: str, **parts: Any) -> None:
        """Set the project's settings from a form. A burst of typing in one field undoes as one."""
        fields = [_changed(getattr(self.project, name), new) for name, new in parts.items()]
        self.apply(label, lambda project: replace(project, **parts), gesture=(label, fields))

    def edit_slowly(
        self,
        label: str,
        edit: SlowEdit,
        then: Then | None = None,
        *,
        list_id: str | None = None,
        gesture: object = None,
        on_error: Callable[[BigramError], object] | None = None,
    ) -> None:
        """Work a change to a list, by default the chosen one, out in a job. Jobs take turns."""
        list_id = list_id or self.chosen.id

        def task() -> Task[ListEdit]:  # reads the list when its turn comes, and not before
            words = self.project.find(list_id)
            return (yield from edit(words)) if words else edits.unchanged

        def done(change: ListEdit) -> None:
            self.apply(label, lambda project: project.changing(list_id, change), gesture=gesture)
            if then and self.chosen.id == list_id:
                then()

        self.editing.queue(gesture or object(), task(), done, on_error or self._refuse)

    def when_at_rest(self, then: Then) -> None:
        """Halt any run, and wait for edits on their way, so that the project holds everything."""
        if self.run and self.run.moving:
            self._waiting.start()
            self.run.halt(partial(self.when_at_rest, then))
        elif self.editing.busy:
            self._waiting.start()
            self.editing.when_idle(partial(self.when_at_rest, then))
        else:
            self._waiting.stop()
            then()

    def before_saving(self, write: Callable[[str], object]) -> None:
        """As `when_at_rest`, but with a deadline. After that, `write` gets a caveat to show."""
        due = [write]

        def go(caveat: str) -> None:
            if due:
                due.pop()(caveat)

        QTimer.singleShot(_SAVING_WAIT_MS, self, partial(go, _SAVED_MEANWHILE))
        self.when_at_rest(partial(go, ""))

    def as_it_stands(self) -> Project:
        """The user's own project, with a run that is going as far as that has come."""
        if self.run and self.run.moving:
            return self.without_loan(self.run.with_progress(self.project))
        return self.own

    def leave_list(self, then: Then) -> None:
        """As `when_at_rest`, for a change that shows other words, which ends a run for good."""
        had_run, words = self.training_own and self.live is not None, self.chosen

        def leave() -> None:
            then()
            if had_run:
                self.told.emit(f"The run was stopped. Its network stays with {words.name}.")

        self.when_at_rest(leave)

    def undo(self) -> None:
        self.when_at_rest(lambda: self._travel("Undone", self.timeline.past, self.timeline.undo))

    def redo(self) -> None:
        self.when_at_rest(lambda: self._travel("Redone", self.timeline.future, self.timeline.redo))

    def _travel(self, done: str, steps: list[UndoStep], move: Then) -> None:
        """It says what it did, since the change may be on a tab that is not in view."""
        if steps:
            label = steps[-1].label
            self.lend(None)
            self._move(move)
            self.told.emit(f"{done}: {label}.")

    def _explain_the_wait(self) -> None:
        way_out = "" if self.training else " Esc cancels that work."
        self.told.emit(f"Waiting for the work that is under way to end first.{way_out}")

    def _move(self, move: Then, counts_as_saved: bool = False) -> None:
        before = self.dataset
        move()
        if counts_as_saved:
            self.saved = self.own
        if before.listed is not self.dataset.listed or before.vocabulary != self.dataset.vocabulary:
            self.loan = None
            self._start_over(self.replaced)
        self.changed.emit()

    def _refuse(self, error: BigramError) -> None:
        self.jobs.failed.emit(str(error))
        self.changed.emit()
