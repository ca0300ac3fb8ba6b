"""The project in a window: its undo, the jobs that change it, and what the tabs point at."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.model import Transition
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import DEFAULT_SEED, Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project import choosing, edits
from bigram_gui.project.differences import differences
from bigram_gui.project.loan import Loan
from bigram_gui.project.project import Edit, ListEdit, Project, ProjectList
from bigram_gui.project.sweep import Trial, sweep_counts
from bigram_gui.project.undo import Timeline
from bigram_gui.ui.shell.jobs import Jobs, Lane

Then = Callable[[], object]
SlowEdit = Callable[[ProjectList], Task[ListEdit]]


class Run(Protocol):
    """Training that is under way. It is not in the project until it halts."""

    @property
    def moving(self) -> bool: ...

    def halt(self, then: Then) -> None:
        """Pause, put the model into the project, and then call back."""

    def resume(self) -> None: ...

    def latest(self) -> Fitted | None:
        """The network with its newest weights, and no losses measured."""

    def with_progress(self, project: Project) -> Project:
        """The project as it would be if the run halted now. Quick."""


class Workspace(QObject):
    changed = Signal()  # the project or the selection
    replaced = Signal()  # other words are in view: drop all that refers to the old ones
    live_changed = Signal()  # a run has taken more steps
    told = Signal(str)
    offered = Signal(str, str, object)  # a message, a button's text, and what the button does
    went_to = Signal(str)  # a tab's name
    training_wanted = Signal(str)  # the title of a network, to set the Train tab up for

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.editing, self.searching = Lane(self.jobs), Lane(self.jobs)
        self.editing.abandoned.connect(self.changed)  # controls go back to what is true
        self.run: Run | None = None
        self.install(project, None)

    def install(self, project: Project, path: Path | None, *, saved: bool = True) -> None:
        """Start over with another project."""
        self.editing.cancel()
        self.timeline, self.path = Timeline(project), path
        self.saved = project if saved else None
        self.loan: Loan | None = None
        self._with_loan = project
        self._swept: tuple[Dataset, list[Trial]] | None = None
        self._show_other_words()
        self.changed.emit()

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
    def trials(self) -> list[Trial] | None:
        """The sweep of the count models, if it has been done on the present split."""
        return self._swept[1] if self._swept and self._swept[0] is self.dataset else None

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

    def unsaved(self) -> list[str]:
        found = differences(self.saved, self.own)
        if self.loan and self.loan.run and (not self.live or self.loan.owns(self.live)):
            return found  # a run that is going is the lesson's
        return ["the run that is going", *found] if self.training else found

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

    def change_list(self, label: str, edit: ListEdit) -> None:
        self.apply(label, lambda project: project.changing(project.chosen_id, edit))

    def update(self, label: str, **parts: Any) -> None:
        """Set fields of the project from controls. A burst of typing undoes as one."""
        self.apply(label, lambda project: replace(project, **parts), gesture=label)

    def edit_slowly(
        self,
        label: str,
        edit: SlowEdit,
        then: Then | None = None,
        *,
        gesture: object = None,
        on_error: Callable[[BigramError], object] | None = None,
    ) -> None:
        """Work a change to the chosen list out in a job, after those that were asked for before."""
        list_id = self.chosen.id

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
            self.run.halt(partial(self.when_at_rest, then))
        elif self.editing.busy:
            self.editing.when_idle(partial(self.when_at_rest, then))
        else:
            then()

    def undo(self) -> None:
        self.when_at_rest(partial(self._travel, self.timeline.undo))

    def redo(self) -> None:
        self.when_at_rest(partial(self._travel, self.timeline.redo))

    def switch_list(self, list_id: str) -> None:
        switch = partial(Project.choosing, list_id=list_id)
        self.when_at_rest(lambda: self.apply("Switch lists", switch, costly=False))

    def rename_list(self, list_id: str, name: str) -> None:
        self.apply("Rename the list", lambda project: project.renaming(list_id, name))

    def remove_list(self, list_id: str) -> None:
        def remove() -> None:
            words = self.project.find(list_id)
            self.apply("Remove the list", lambda project: project.removing(list_id))
            if words and not self.project.find(list_id):
                self.offered.emit(f"Removed {words.name}, with its models.", "Undo", self.undo)

        self.when_at_rest(remove)

    def select(self, model_id: str) -> None:
        self.change_list("Choose a model", lambda words: words.selecting(model_id))

    def rename(self, model_id: str, name: str) -> None:
        self.change_list("Rename the model", lambda words: words.renaming(model_id, name))

    def delete(self, model_id: str) -> None:
        self.change_list("Delete the model", lambda words: words.deleting(model_id))

    def star(self, words: list[str], starred: bool) -> None:
        label = "Add to the shortlist" if starred else "Remove from the shortlist"
        self.apply(label, lambda project: project.starring(words, starred))

    def set_smoothing(self, smoothing: float) -> None:
        edit = partial(edits.smooth, smoothing=smoothing)
        self.edit_slowly("Change the smoothing", edit, gesture="smoothing")

    def set_context(self, context: int) -> None:
        edit = partial(edits.set_context, context=context)
        self.edit_slowly("Change the context", edit, gesture="context")

    def set_holdout(self, seed: int | None, then: Then | None = None) -> None:
        label = "Use every word" if seed is None else "Hold out words"
        self.edit_slowly(label, partial(edits.split, seed=seed), then, gesture=label)

    def choose(self, recipe: Recipe, then: Then | None = None) -> None:
        choose = partial(
            self.edit_slowly, "Add a model", partial(edits.choose, recipe=recipe), then
        )
        if recipe.needs_validation:
            self.with_validation(recipe.title, choose)
        else:
            choose()

    def use_counts(self, recipe: Counts, then: Then) -> None:
        """As `choose`, but a count model with the same context is smoothed again, not doubled."""
        self.edit_slowly("Use a count model", partial(edits.use_counts, recipe=recipe), then)

    def refit(self, model_id: str) -> None:
        def announce() -> None:
            self.told.emit(f"The current model is now {self.current.name}.")

        self.edit_slowly("Refit on every word", partial(edits.refit, model_id=model_id), announce)

    def with_validation(self, reason: str, then: Then) -> None:
        """Hold words out if none are, and say so."""

        def proceed() -> None:
            self.told.emit(f"{reason} needs validation words, so words are now held out 80/10/10.")
            then()

        if self.dataset.validation:
            then()
        else:
            self.set_holdout(DEFAULT_SEED, proceed)

    def find_best(self) -> None:
        was_split = self.dataset.validation is not None

        def announce() -> None:
            winner = self.current
            if winner.validation_nll is None:  # the split was undone meanwhile
                return
            text = (
                f"The best model is {winner.name}, with validation NLL {winner.validation_nll:.4f}."
            )
            text += " It is now the current model."
            if not was_split:
                text += " To judge that, words are now held out 80/10/10."
            if choosing.can_refit(winner, self.chosen):
                self.offered.emit(text, "Refit on every word", partial(self.refit, winner.id))
            else:
                self.told.emit(text)

        def choose_best(trials: list[Trial]) -> None:
            edit = partial(choosing.find_best, trials=trials)
            self.edit_slowly("Find the best model", edit, announce)

        self.with_validation("Finding the best model", lambda: self.sweep(choose_best))

    def sweep(self, then: Callable[[list[Trial]], object] | None = None) -> None:
        """Try every count model on the present validation words, unless that is done."""
        dataset = self.dataset

        def keep(trials: list[Trial]) -> None:
            if dataset is self.dataset:
                self._swept = (dataset, trials)
                self.changed.emit()
                if then:
                    then(trials)

        if self.trials:
            keep(self.trials)
        elif dataset.validation:
            self.searching.start(sweep_counts(dataset), keep)

    @property
    def cell(self) -> Transition:
        """The selected transition, in the current model's ids."""
        return self.cell_in(self.current.model.vocabulary)

    def cell_in(self, vocabulary: Vocabulary) -> Transition:
        """It is kept as text, since models differ in their ids. A token they lack is a boundary."""
        *history, target = (vocabulary.ids.get(token, BOUNDARY) for token in self._cell)
        while BOUNDARY in history[1:] and history[0] != BOUNDARY:  # nothing precedes a start
            history = history[1:]
        return tuple(history), target

    def select_cell(
        self, history: tuple[int, ...], target: int, vocabulary: Vocabulary | None = None
    ) -> None:
        """The ids are those of `vocabulary`, or by default of the current model."""
        tokens = (vocabulary or self.current.model.vocabulary).tokens
        self._cell = [tokens[index] for index in (*history, target) if index < len(tokens)] or [""]
        self.changed.emit()

    def show_cell(
        self, history: tuple[int, ...], target: int, vocabulary: Vocabulary | None = None
    ) -> None:
        self.select_cell(history, target, vocabulary)
        self.went_to.emit("Table")

    def show_score(self, word: str) -> None:
        self.word = word
        self.changed.emit()
        self.went_to.emit("Score")

    def _travel(self, move: Then) -> None:
        self.lend(None)
        self._move(move)

    def _move(self, move: Then, counts_as_saved: bool = False) -> None:
        before = self.dataset
        move()
        if counts_as_saved:
            self.saved = self.own
        if before.listed is not self.dataset.listed or before.vocabulary != self.dataset.vocabulary:
            self.loan = None
            self._show_other_words()
        self.changed.emit()

    def _show_other_words(self) -> None:
        self.searching.cancel()
        self.word = self.dataset.train.words[0]
        self._cell = [*self.dataset.vocabulary.spelling.split(self.word), ""][:2]
        self.replaced.emit()

    def _refuse(self, error: BigramError) -> None:
        self.jobs.failed.emit(str(error))
        self.changed.emit()
