"""A model together with how it was made and how well it does."""

from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.history import History
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.recipes.settings import Counts, Recipe


@dataclass(frozen=True, eq=False)
class Fitted:
    recipe: Recipe  # with no setting left open
    model: Model
    dataset: Dataset  # with the split that it was fitted on
    train_nll: float
    validation_nll: float | None
    seconds: float
    history: History | None = None
    warning: str = ""
    custom_name: str = ""

    @property
    def name(self) -> str:
        return self.custom_name or str(self.recipe)

    @property
    def trained(self) -> bool:
        """Whether it took training, and so is work that a user would not want to lose."""
        return self.history is not None

    @property
    def loss(self) -> float | None:
        """The last step's loss with its penalty, where the whole list makes up each batch."""
        if self.recipe.kind == "neural" and self.history:
            return float(self.history.loss[-1])
        return None

    def is_same_run(self, other: "Fitted") -> bool:
        """Whether two trainings took the very same course."""
        if not (self.history and other.history and self.comparable_on(other.dataset)):
            return False
        return self.recipe == other.recipe and np.array_equal(self.history.loss, other.history.loss)

    def comparable_on(self, dataset: Dataset) -> bool:
        """False if it was fitted on another split, and so may have seen the held-out words."""
        return self.dataset.holdout_seed == dataset.holdout_seed

    def test_nll(self) -> Task[float | None]:
        return (yield from mean_nll(self.model, self.dataset.test)) if self.dataset.test else None


def evaluate(
    recipe: Recipe, model: Model, dataset: Dataset, seconds: float, history: History | None = None
) -> Task[Fitted]:
    if isinstance(model, AddK):
        train_nll = model.training_nll()
    else:
        train_nll = yield from mean_nll(model, dataset.train)
    validation_nll = None
    if dataset.validation:
        validation_nll = yield from mean_nll(model, dataset.validation)
    return Fitted(recipe, model, dataset, train_nll, validation_nll, seconds, history)


def resmoothed(counts: Fitted, smoothing: float) -> Task[Fitted]:
    """The same counts with another k. Nothing is counted again."""
    assert isinstance(counts.model, AddK)
    recipe = Counts(context=counts.model.context, smoothing=smoothing)
    model = replace(counts.model, smoothing=smoothing)
    fitted = yield from evaluate(recipe, model, counts.dataset, counts.seconds)
    return replace(fitted, custom_name=counts.custom_name)
