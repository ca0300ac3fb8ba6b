"""A model together with how it was made and how well it does."""

import secrets
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from bigram_gui.core.history import History
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.tables import Tables
from bigram_gui.neural.run_state import Checkpoint

if TYPE_CHECKING:
    from bigram_gui.kinds.recipe import Recipe


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Fitted:
    """Counting the same words again gives an equal one, so that is no change to a project."""

    recipe: "Recipe"  # with no setting left open
    model: Model = field(compare=False)
    dataset: Dataset  # the words and the split that it was fitted on, in the model's vocabulary
    train_nll: float
    validation_nll: float | None
    seconds: float = field(compare=False)
    history: History | None = None
    warning: str = ""
    loss: float | None = None  # with the penalty, where the whole list makes up each batch
    custom_name: str = ""
    on_every_word: bool = False  # chosen on a split, then fitted with no word held out
    lost_words: bool = False  # some that it learned were taken out of the list, and of `dataset`
    checkpoint: Checkpoint | None = field(default=None, compare=False)  # for its run to go on
    parts: tuple["Fitted", ...] = field(default=(), compare=False)  # a blend's networks
    id: str = field(default_factory=new_id)

    @property
    def name(self) -> str:
        if self.custom_name:
            return self.custom_name
        return f"{self.recipe}, on every word" if self.on_every_word else str(self.recipe)

    @property
    def trained(self) -> bool:
        return self.recipe.trained

    @property
    def runs(self) -> list[History]:
        """Its own, or those of its parts."""
        return [each.history for each in self.parts or [self] if each.history is not None]

    @property
    def steps_done(self) -> int:
        return sum(len(run) for run in self.runs)

    @property
    def steps_planned(self) -> int:
        return sum(run.steps_planned for run in self.runs)

    def in_place_of(self, old: "Fitted") -> "Fitted":
        return replace(
            self, id=old.id, custom_name=old.custom_name, on_every_word=old.on_every_word
        )

    def is_same_run(self, other: "Fitted") -> bool:
        """Whether two trainings took the very same course."""
        if not (self.history and other.history and self.comparable_on(other.dataset)):
            return False
        same_end = self.history.kept_step == other.history.kept_step
        return self.recipe == other.recipe and same_end and self.history.leads_to(other.history)

    def comparable_on(self, dataset: Dataset) -> bool:
        """False if it was fitted on other words or another split: it may have seen the held-out."""
        return self.dataset.is_split_like(dataset)

    def standing(self, dataset: Dataset) -> str:
        """Why it is not comparable on a list as that is now, or "" if it is."""
        if self.dataset.listed is not dataset.listed:
            return "trained on the earlier words"
        if self.comparable_on(dataset):
            return ""
        return "fitted on every word" if self.on_every_word else "trained on another split"

    def test_nll(self) -> Task[float | None]:
        if not self.dataset.test or self.model.why_unusable:
            return None
        return (yield from mean_nll(self.model, self.dataset.test))

    def tables(self, smoothing: float = 1.0) -> Task[Tables]:
        return self.recipe.tables(self.model, self.dataset, smoothing)


def evaluate(
    recipe: "Recipe", model: Model, dataset: Dataset, seconds: float, history: History | None = None
) -> Task[Fitted]:
    dataset = dataset.in_vocabulary(model.vocabulary)
    train_nll = yield from recipe.training_nll(model, dataset)
    validation_nll = None
    if dataset.validation:
        validation_nll = yield from mean_nll(model, dataset.validation)
    return Fitted(recipe, model, dataset, train_nll, validation_nll, seconds, history)
