"""Judging models in the window: holding words out, finding the best, and refitting it."""

from functools import partial

from PySide6.QtCore import QObject

from bigram_gui.core.errors import counted
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.project import choosing, edits
from bigram_gui.project.sweep import SweepRun, sweep_counts
from bigram_gui.project.training_run import TRAINING
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.open_project import OpenProject, SlowEdit, Then

_FINDING = "Find the best model"
_MERGED_AGAIN = "The merged pairs were chosen again, on the training words."


class Judging(QObject):
    """The window's actions that judge models: holding out, finding the best, and refitting."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened)
        self._opened = opened
        self.searching = Lane(opened.jobs)
        opened.replaced.connect(self.searching.cancel)

    def set_holdout(self, seed: int | None, then: Then | None = None) -> None:
        label = "Use every word" if seed is None else "Hold out words"
        before = self._opened.dataset
        if None not in (seed, before.holdout_seed):
            label = "Change the split's seed"

        def done() -> None:
            if before.vocabulary.merges != self._opened.dataset.vocabulary.merges:
                self._opened.told.emit(_MERGED_AGAIN)
            if before.given_parts:  # ticking the box again would draw words by a seed instead
                text = "The words from the held-out files were taken out of the project."
                self._opened.offered.emit(text, "Undo", self._opened.undo)
            if then:
                then()

        edit = partial(edits.split, seed=seed)
        split = partial(self._opened.edit_slowly, label, edit, done, gesture=label)
        if before.merge_steps:  # the tokens may change, and a run cannot outlast that
            self._opened.leave_list(split)
        else:
            split()

    def refit(self, model_id: str) -> None:
        def announce() -> None:
            self._opened.told.emit(f"The current model is now {self._opened.current.name}.")

        edit = partial(edits.refit, model_id=model_id)
        self._train_again([model_id], "Refit on every word", edit, announce)

    def train_on_the_split(self, model_ids: list[str]) -> None:
        def announce() -> None:
            text = f"Trained {counted(len(model_ids), 'model')} again, on the training words alone."
            self._opened.offered.emit(text, "Undo", self._opened.undo)

        edit = partial(choosing.train_on_the_split, model_ids=model_ids)
        self._train_again(model_ids, "Train again on the split", edit, announce)

    def _train_again(self, model_ids: list[str], label: str, edit: SlowEdit, then: Then) -> None:
        """Code that came with a saved file needs the user's leave first."""
        for fitted in self._opened.chosen.models:
            if fitted.id in model_ids and fitted.model.why_unusable:
                again = partial(self._train_again, model_ids, label, edit, then)
                self._opened.leave_wanted.emit(fitted, again)
                return
        self._opened.edit_slowly(label, edit, then)

    def with_validation(self, reason: str, then: Then, label: str = TRAINING) -> None:
        """Hold words out if none are, and say so. That undoes with the step that has `label`."""
        before = self._opened.own

        def proceed() -> None:
            if self._opened.own != before:
                self._opened.timeline.lead_to(label)
            text = f"{reason} needs validation words, so words are now held out 80/10/10."
            if self._opened.dataset.vocabulary.merges != before.chosen.dataset.vocabulary.merges:
                text += f" {_MERGED_AGAIN}"
            self._opened.told.emit(text)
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

        def search() -> None:
            dataset = self._opened.dataset

            def choose_best(trials: list[SweepRun]) -> None:
                if dataset is self._opened.dataset:
                    edit = partial(choosing.find_best, trials=trials)
                    self._opened.edit_slowly(_FINDING, edit, announce)

            if dataset.validation:
                self.searching.start(sweep_counts(dataset), choose_best)

        self.with_validation("Finding the best model", search, _FINDING)
