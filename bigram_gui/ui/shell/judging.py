"""Judging models in the window: holding words out, finding the best, and refitting it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from bigram_gui.core.text.dataset import DEFAULT_SEED, Dataset
from bigram_gui.project import choosing, edits
from bigram_gui.project.sweep import Trial, sweep_counts
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.open_project import TRAINING, OpenProject, Then

_FINDING = "Find the best model"


class Judging(QObject):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened)
        self._opened = opened
        self.searching = Lane(opened.jobs)
        self._swept: Dataset | None = None
        self._trials: list[Trial] = []
        opened.replaced.connect(self.searching.cancel)

    @property
    def trials(self) -> list[Trial] | None:
        """The sweep of the count models, if it has been done on the present split."""
        return self._trials if self._swept is self._opened.dataset else None

    def set_holdout(self, seed: int | None, then: Then | None = None) -> None:
        label = "Use every word" if seed is None else "Hold out words"
        had_files = bool(self._opened.dataset.given_parts)

        def done() -> None:
            if had_files:  # ticking the box again would draw words by a seed instead
                text = "The words from the held-out files were taken out of the project."
                self._opened.offered.emit(text, "Undo", self._opened.undo)
            if then:
                then()

        self._opened.edit_slowly(label, partial(edits.split, seed=seed), done, gesture=label)

    def refit(self, model_id: str) -> None:
        def announce() -> None:
            self._opened.told.emit(f"The current model is now {self._opened.current.name}.")

        self._opened.edit_slowly(
            "Refit on every word", partial(edits.refit, model_id=model_id), announce
        )

    def with_validation(self, reason: str, then: Then, label: str = TRAINING) -> None:
        """Hold words out if none are, and say so. That undoes with the step that has `label`."""
        before = self._opened.own

        def proceed() -> None:
            if self._opened.own != before:
                self._opened.timeline.lead_to(label)
            self._opened.told.emit(
                f"{reason} needs validation words, so words are now held out 80/10/10."
            )
            then()

        if self._opened.dataset.validation:
            then()
        else:
            self.set_holdout(DEFAULT_SEED, proceed)

    def find_best(self) -> None:
        was_split = self._opened.dataset.validation is not None

        def announce() -> None:
            winner = self._opened.current
            if winner.validation_nll is None:  # the split was undone meanwhile
                return
            text = (
                f"The best model is {winner.name}, with validation NLL {winner.validation_nll:.4f}."
            )
            text += " It is now the current model."
            if not was_split:
                text += " To judge that, words are now held out 80/10/10."
            if choosing.can_refit(winner, self._opened.chosen):
                self._opened.offered.emit(
                    text, "Refit on every word", partial(self.refit, winner.id)
                )
            else:
                self._opened.told.emit(text)

        def choose_best(trials: list[Trial]) -> None:
            edit = partial(choosing.find_best, trials=trials)
            self._opened.edit_slowly(_FINDING, edit, announce)

        self.with_validation("Finding the best model", lambda: self.sweep(choose_best), _FINDING)

    def sweep(self, then: Callable[[list[Trial]], object] | None = None) -> None:
        """Try every count model on the present validation words, unless that is done."""
        dataset = self._opened.dataset

        def keep(trials: list[Trial]) -> None:
            if dataset is self._opened.dataset:
                self._swept, self._trials = dataset, trials
                self._opened.changed.emit()
                if then:
                    then(trials)

        if self.trials:
            keep(self.trials)
        elif dataset.validation:
            self.searching.start(sweep_counts(dataset), keep)
