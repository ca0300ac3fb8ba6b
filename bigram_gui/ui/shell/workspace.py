"""The dataset, the models and the selection: all that the tabs share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.model import Model, Transition
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import DEFAULT_SEED, Dataset
from bigram_gui.core.text.reading import ReadOptions, Source
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.files.lists.loading import load
from bigram_gui.files.saved.project_file import Work
from bigram_gui.recipes.fitted import Fitted
from bigram_gui.recipes.settings import Counts, KneserNey
from bigram_gui.recipes.sweep import Trial, best, sweep_counts
from bigram_gui.ui.shell import edits
from bigram_gui.ui.shell.jobs import Jobs, Lane


@dataclass(frozen=True)
class Origin:
    """What a list was read from, kept so that it can be read again in another way."""

    source: Source
    options: ReadOptions
    held_out: tuple[Source, ...] = ()
    typed: bool = False  # it exists nowhere else

    def read(self) -> Task[Work]:
        dataset, reading = yield from load(self.source, self.options, *self.held_out)
        return (yield from edits.with_counts(Work(dataset, reading, ())))


class Workspace(QObject):
    changed = Signal()  # `work` or the selection
    replaced = Signal()  # other words are in: drop all that refers to the old ones
    told = Signal(str)
    went_to = Signal(str)  # a tab's name
    training_wanted = Signal(str)  # a kind of network, to set the Train tab up for

    def __init__(self, work: Work, origin: Origin | None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.editing, self.searching = Lane(self.jobs), Lane(self.jobs)
        self.editing.abandoned.connect(self.changed)  # controls go back to what is true
        self.install(work, origin)

    def install(self, work: Work, origin: Origin | None, path: Path | None = None) -> None:
        self.editing.cancel()
        self.searching.cancel()
        self.work, self.origin, self.path = work, origin, path
        self.saved = work if path or (origin and not origin.typed) else None
        self._swept: tuple[Dataset, list[Trial]] | None = None
        self.word = work.dataset.train.words[0]
        first = work.dataset.vocabulary.encode(self.word)
        self.cell: Transition = ((first[0],), [*first, BOUNDARY][1])
        self.replaced.emit()
        self.changed.emit()

    @property
    def dataset(self) -> Dataset:
        return self.work.dataset

    @property
    def current(self) -> Fitted:
        return self.work.models[self.work.current]

    @property
    def smoothing(self) -> float:
        recipe = edits.counts_of(self.work).recipe
        assert isinstance(recipe, Counts)
        return recipe.smoothing

    @property
    def trials(self) -> list[Trial] | None:
        """The sweep of the count models, if it has been done on the present split."""
        return self._swept[1] if self._swept and self._swept[0] is self.dataset else None

    @property
    def settled(self) -> bool:
        """False while edits are on their way. Controls are then ahead of `work`, and stay so."""
        return not self.editing.busy

    def unsaved(self) -> list[str]:
        """What a user would miss: counts come back in an instant, but these do not."""
        work, saved = self.work, self.saved
        safe = {(fitted.model, fitted.name) for fitted in saved.models} if saved else set()
        lost = [f.name for f in work.models if f.trained and (f.model, f.name) not in safe]
        if set(work.shortlist) - set(saved.shortlist if saved else ()):
            lost.append("the shortlist")
        return lost if saved else ["the word list", *lost]

    def update(self, **fields: Any) -> None:
        self.work = replace(self.work, **fields)
        self.changed.emit()

    def apply(self, change: edits.Change) -> None:
        self.work = change.applied_to(self.work)
        self.changed.emit()

    def select(self, model: Model) -> None:
        self.apply(edits.Change(selected=model))

    def rename(self, model: Model, name: str) -> None:
        name = " ".join(name.split())
        models = (replace(f, custom_name=name) if f.model is model else f for f in self.work.models)
        self.update(models=tuple(models))

    def delete(self, model: Model) -> None:
        kept, current = [f for f in self.work.models if f.model is not model], self.current
        if any(isinstance(fitted.recipe, Counts) for fitted in kept):
            self.update(models=tuple(kept), current=kept.index(current) if current in kept else 0)
        else:
            self.told.emit("The last count model stays: the Table tab compares the others with it.")

    def star(self, words: list[str], starred: bool) -> None:
        old, chosen = self.work.shortlist, set(words)
        new = dict.fromkeys([*old, *words]) if starred else [w for w in old if w not in chosen]
        self.update(shortlist=tuple(new))

    def select_cell(self, history: tuple[int, ...], target: int) -> None:
        self.cell = (history, target)
        self.changed.emit()

    def show_cell(self, history: tuple[int, ...], target: int) -> None:
        self.select_cell(history, target)
        self.went_to.emit("Table")

    def show_score(self, word: str) -> None:
        self.word = word
        self.changed.emit()
        self.went_to.emit("Score")

    def set_smoothing(self, smoothing: float) -> None:
        self._edit("smoothing", partial(edits.smooth, smoothing=smoothing))

    def set_context(self, context: int) -> None:
        self._edit("context", partial(edits.set_context, context=context))

    def set_holdout(self, seed: int | None) -> None:
        self._edit("split", partial(edits.split, seed=seed))

    def choose(self, recipe: Counts | KneserNey, then: Callable[[], object] | None = None) -> None:
        self._edit(recipe, partial(edits.choose, recipe=recipe), then)

    def use_counts(self, recipe: Counts, then: Callable[[], object]) -> None:
        """As `choose`, but a count model with the same context is smoothed again, not doubled."""
        self._edit("counts", partial(edits.use_counts, recipe=recipe), then)

    def with_validation(self, reason: str, then: Callable[[], object]) -> None:
        """Hold words out if none are, and say so."""

        def proceed() -> None:
            self.told.emit(f"{reason} needs validation words, so words are now held out 80/10/10.")
            then()

        if self.dataset.validation:
            then()
        else:
            self._edit("split", partial(edits.split, seed=DEFAULT_SEED), proceed)

    def find_best(self) -> None:
        was_split = self.dataset.validation is not None

        def announce() -> None:
            fair = [f for f in self.work.models if f.comparable_on(self.dataset)]
            winner = min(fair, key=lambda fitted: fitted.validation_nll or 0, default=None)
            if winner and winner.validation_nll is not None:
                self.select(winner.model)
                self.told.emit(
                    f"The best model is {winner.name}, with validation NLL "
                    f"{winner.validation_nll:.4f}. It is now the current model."
                    + " To judge that, words are now held out 80/10/10."
                    * (not was_split)
                )

        def choose_best(trials: list[Trial]) -> None:
            recipe = best(trials).recipe
            assert isinstance(recipe, Counts | KneserNey)
            self.choose(recipe, announce)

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
        else:
            self.searching.start(sweep_counts(dataset), keep)

    def _edit(
        self, key: object, edit: edits.Edit, then: Callable[[], object] | None = None
    ) -> None:
        def task() -> Task[edits.Change]:  # reads `work` when its turn comes, and not before
            return (yield from edit(self.work))

        def done(change: edits.Change) -> None:
            self.apply(change)
            if then:
                then()

        def refused(error: BigramError) -> None:
            self.jobs.failed.emit(str(error))
            self.changed.emit()

        self.editing.queue(key, task(), done, refused)
