"""What the kinds that learn by descent share: one run, from its recipe to a fitted model."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import require
from bigram_gui.core.history import Frame, RunState
from bigram_gui.core.models.model import Model, as_contexts
from bigram_gui.core.models.networks import Network
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.core.views.cells import Cell, Formula
from bigram_gui.kinds.fitted import Fitted, evaluate
from bigram_gui.kinds.recipe import Recipe, Tensors
from bigram_gui.kinds.setting import setting
from bigram_gui.kinds.torch_loading import load_torch

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner
    from bigram_gui.neural.trainer import Trainer

MAX_STEPS = 200_000
MAX_RATE = 1_000_000
MAX_PENALTY = 1_000_000


def steps_setting(default: int | None) -> Any:
    return setting(default, "Steps", "How many times the weights move.", 0, MAX_STEPS, whole=True)


def rate_setting(about: str) -> Any:
    return setting(None, "Learning rate", about, 0, MAX_RATE)


@dataclass(frozen=True)
class Offer:
    """An entry in the Train tab's list of networks."""

    title: str
    about: str
    recipe: "WatchedRecipe"
    fixed: tuple[str, ...] = ()  # settings that the title decides, so the form leaves them out


class WatchedRecipe(Recipe):
    """A kind that the Train tab offers: a network, or a model that is built on one."""

    trained: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def offers(cls) -> list[Offer]: ...

    @property
    @abstractmethod
    def network_recipe(self) -> "NetworkRecipe":
        """The part that takes steps."""

    @abstractmethod
    def resolved(self, dataset: Dataset) -> Task[Self]:
        """With every open setting chosen from the data."""

    def built_on(self, network: Fitted) -> Task[Fitted]:
        """The finished model, once its network is trained."""
        yield Progress("Training")
        return network

    def changed(self, **values: Any) -> Self:
        return self.from_values(self.values() | values)

    def saved_run(self, fitted: Fitted) -> RunState:
        """What a model of this kind still has of its run: the curves, and the kept weights."""
        assert fitted.history is not None
        recipe, vocabulary = self.network_recipe, fitted.model.vocabulary
        packed = self.pack(fitted.model)
        weights = {name: packed[name] for name in recipe.shapes(len(vocabulary))}
        kept = Frame(fitted.history.kept_step, recipe.with_weights(vocabulary, weights))
        return RunState(fitted.history, (kept,), kept, fitted.warning)

    def fit(self, dataset: Dataset) -> Task[Fitted]:
        if self.needs_validation:
            dataset = yield from dataset.with_validation()
        network = yield from self.network_recipe.train(dataset)
        return (yield from self.built_on(network))


class NetworkRecipe(WatchedRecipe):
    """A network. Its settings include `steps`, `learning_rate` and `seed`."""

    full_batch: ClassVar[bool] = False  # each step sees the whole list, so its loss is exact

    @abstractmethod
    def learner(self, dataset: Dataset) -> Task["Learner"]:
        """At its starting weights. The recipe is resolved, and torch is loaded."""

    @abstractmethod
    def shapes(self, size: int) -> dict[str, tuple[int, ...]]:
        """Of the weights, for so many tokens. The recipe is resolved."""

    @abstractmethod
    def with_weights(self, vocabulary: Vocabulary, weights: Tensors) -> Network: ...

    @property
    def network_recipe(self) -> "NetworkRecipe":
        return self

    def prepare(self, dataset: Dataset) -> Task["Training"]:
        """A run at step 0, with its steps planned."""
        recipe = yield from self.resolved(dataset)
        yield from load_torch()
        from bigram_gui.neural.trainer import Trainer  # noqa: PLC0415 - torch takes seconds

        learner, values = (yield from recipe.learner(dataset)), recipe.values()
        trainer = Trainer(learner, values["learning_rate"], dataset.validation)
        trainer.plan(values["steps"])
        return Training(recipe, dataset, trainer)

    def prepare_from(self, earlier: RunState, dataset: Dataset) -> Task["Training"]:
        """A run that stands at an earlier one's kept weights, with its further steps planned."""
        training = yield from self.prepare(dataset)
        steps = training.trainer.steps_planned
        training.trainer.take_over(earlier)
        training.trainer.plan(steps)
        return training

    def unmeasured(self, state: RunState, dataset: Dataset, seconds: float) -> Fitted:
        """A run's kept weights as a model, at once. Its NLL stands as NaN."""
        history = state.history
        recipe = self.changed(steps=min(len(history), MAX_STEPS))
        loss = history.kept_loss if self.full_batch and history else None
        network = state.kept.network
        return Fitted(
            recipe, network, dataset, math.nan, None, seconds, history, state.warning, loss
        )

    def penalty(self, network: Network) -> float:
        """What the loss that descends adds to the NLL."""
        return 0.0

    def embeddings(self, network: Network) -> Floats | None:
        """[V, size]: the vector that it has learned for each token, if it has such."""
        return network.weights.get("embedding.weight")

    def train(self, dataset: Dataset) -> Task[Fitted]:
        training = yield from self.prepare(dataset)
        yield from training.trainer.run()
        return (yield from training.result())

    def refit(self, chosen: Fitted, dataset: Dataset) -> Task[Fitted]:
        """No validation words can stop this run in time, so it stops where that one was best."""
        values = self.values()
        if not self.full_batch and chosen.history and len(chosen.history.validation):
            values["steps"] = min(chosen.history.kept_step, MAX_STEPS)
        return self.from_values(values).train(dataset)

    def pack(self, model: Model) -> Tensors:
        assert isinstance(model, Network)
        return dict(model.weights)

    def unpack(self, tensors: Tensors, dataset: Dataset) -> Task[Model]:
        yield Progress("Checking the weights")
        require(None not in self.values().values(), "a network's settings are incomplete")
        found = {name: tensor.shape for name, tensor in tensors.items()}
        fits = found == self.shapes(len(dataset.vocabulary))
        require(fits, "a network's weights do not fit its settings")
        sound = all(w.dtype == np.float32 and np.isfinite(w).all() for w in tensors.values())
        require(sound, "a network's weights are not numbers")
        return self.with_weights(dataset.vocabulary, tensors)

    def explain(self, model: Model, cell: Cell) -> Formula:
        assert isinstance(model, Network)
        logits = model.logits(as_contexts(cell.context))[0].astype(np.float64)
        with np.errstate(over="ignore"):
            row_sum = np.exp(logits).sum()
        return Formula(
            f"exp({logits[cell.target]:.3f}) / {row_sum:.4g}",
            "exp(logit) / the row's sum of exp(logit)",
        )


@dataclass(frozen=True, eq=False)
class Training:
    recipe: NetworkRecipe
    dataset: Dataset
    trainer: "Trainer"

    def result(self) -> Task[Fitted]:
        """Call it while the trainer is at rest."""
        return measured(self.checkpoint(self.trainer.state()))

    def checkpoint(self, state: RunState) -> Fitted:
        """The run so far, at once. Its NLL is not measured yet, and stands as NaN."""
        recipe = self.recipe.changed(learning_rate=self.trainer.learning_rate)
        return recipe.unmeasured(state, self.dataset, self.trainer.seconds)


def measured(fitted: Fitted) -> Task[Fitted]:
    """With its training and validation NLL."""
    found = yield from evaluate(fitted.recipe, fitted.model, fitted.dataset, fitted.seconds)
    return replace(fitted, train_nll=found.train_nll, validation_nll=found.validation_nll)
