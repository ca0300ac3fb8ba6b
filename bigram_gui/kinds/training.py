"""What the kinds that learn by descent share: one run, from its recipe to a fitted model."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.errors import BigramError, require
from bigram_gui.core.models.model import Model, as_contexts
from bigram_gui.core.progress import Progress, Task, finish
from bigram_gui.core.setting import Setting, setting
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula
from bigram_gui.core.views.graph import Graph
from bigram_gui.core.views.insides import Insides, Walk
from bigram_gui.kinds.recipe import Fitted, Recipe, all_kinds, evaluate
from bigram_gui.neural.blueprint import Blueprint
from bigram_gui.neural.network import Network, unpacked
from bigram_gui.neural.run_state import Frame, LiveSettings, RunState
from bigram_gui.neural.torch_loading import load_torch

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner

MAX_STEPS = 200_000
MAX_RATE = 1_000_000
MAX_PENALTY = 1_000_000
# These settings are the learner's. Every other one is an argument of the module.
TRAINING_SETTINGS = ("batch_size", "steps", "learning_rate", "l2", "seed", "optimiser")


def steps_setting(default: int | None) -> Any:
    return setting(default, "Steps", "How many times the weights are updated.", 0, MAX_STEPS)


def rate_setting(about: str) -> Any:
    return setting(None, "Learning rate", about, 0, MAX_RATE)


@dataclass(frozen=True)
class Offer:
    """An entry in the Train tab's list of networks."""

    key: str  # in saved work
    title: str
    about: str
    recipe: "WatchedRecipe"
    fixed: tuple[str, ...] = ()  # settings that the title decides, so the form leaves them out

    @property
    def settings(self) -> list[Setting]:
        return [each for each in self.recipe.settings() if each.name not in self.fixed]


def all_offers() -> dict[str, Offer]:
    """Every entry of that list, by its key."""
    kinds = [kind for kind in all_kinds() if issubclass(kind, WatchedRecipe)]
    return {offer.key: offer for kind in kinds for offer in _offers_of(kind)}


@cache  # a live run asks many times in each frame, and every recipe checks its settings
def _offers_of(kind: "type[WatchedRecipe]") -> list[Offer]:
    return kind.offers()


class WatchedRecipe(Recipe):
    """A kind that the Train tab offers: a network, or a model that is built on one."""

    trained: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def offers(cls) -> list[Offer]: ...

    @property
    @abstractmethod
    def network_recipe(self) -> "NetworkRecipe":
        """The part whose steps are watched."""

    def models_of(
        self, state: RunState, dataset: Dataset, others: tuple[Fitted, ...] = ()
    ) -> Task[list[Fitted]]:
        """What a run leaves: its network, and then any model that is built on that."""
        network = yield from self.network_recipe.scored(state, dataset)
        if state.has_failed or math.isnan(network.train_nll):
            return [network]
        whole = yield from self.built_on(network, others)
        return [network] if whole is network else [network, whole]

    def checkpoint_of(self, partial: Any, dataset: Dataset) -> Task[Fitted] | None:
        def model() -> Task[Fitted]:
            whole = yield from self.resolved(dataset)
            return (yield from whole.built_on(whole.network_recipe.unmeasured(partial, dataset)))

        return model() if isinstance(partial, RunState) and partial.history else None

    def built_on(self, network: Fitted, others: tuple[Fitted, ...] = ()) -> Task[Fitted]:
        """The finished model, once its network is trained. `others` are its further parts."""
        yield Progress("Training")
        return network


class NetworkRecipe(WatchedRecipe):
    """A kind that trains one module. Its settings include steps, learning_rate, l2 and seed."""

    module: ClassVar[str]  # its file and its class, such as "mlp.MLP"
    full_batch: ClassVar[bool] = False  # each step sees the whole list, so its loss is exact
    shared_notebook: ClassVar[str] = "network"
    warm_up: ClassVar[float] = 0.02  # the share of a run in which AdamW's rate rises

    @property
    def network_recipe(self) -> "NetworkRecipe":
        return self

    @property
    def descends_plainly(self) -> bool:
        """By the rate times the gradient, with `l2` as a penalty. Otherwise it uses AdamW."""
        return self.full_batch or self.values().get("optimiser") == "sgd"

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: v for name, v in self.values().items() if name not in TRAINING_SETTINGS}

    def source(self) -> tuple[str, str]:
        """The text of its module's file, and the name of its class."""
        file, name = self.module.split(".")
        return files("bigram_gui.networks").joinpath(f"{file}.py").read_text("utf-8"), name

    def blueprint(self, size: int) -> Blueprint:
        """For so many tokens. The recipe is resolved."""
        return Blueprint(self.module, size, self.values()["seed"], self.arguments)

    def layers(self, dataset: Dataset) -> Task[Graph]:
        blueprint = (yield from self.resolved(dataset)).blueprint(len(dataset.vocabulary))
        yield from load_torch()
        from bigram_gui.neural.graph import graph_of  # noqa: PLC0415 - loads torch

        return graph_of(blueprint)

    def count_parameters(self, dataset: Dataset) -> Task[int]:
        return (yield from self.layers(dataset)).parameters

    def examples_in_a_batch(self, blueprint: Blueprint, dataset: Dataset) -> int:
        return int(self.values().get("batch_size", 0))

    def learner(self, dataset: Dataset) -> Task["Learner"]:
        """At its starting weights. The recipe is resolved."""
        yield from load_torch()
        from bigram_gui.neural.learner import Learner  # noqa: PLC0415 - loads torch

        values, blueprint = self.values(), self.blueprint(len(dataset.vocabulary))
        return Learner(
            dataset.vocabulary,
            blueprint,
            (yield from dataset.ngrams(values["context"])) if self.full_batch else dataset.train,
            plain_descent=self.descends_plainly,
            l2=values["l2"],
            batch_size=self.examples_in_a_batch(blueprint, dataset),
            warm_up=self.warm_up,
        )

    def run(
        self,
        dataset: Dataset,
        earlier: RunState | None = None,
        at_most: int | None = None,
        live: LiveSettings | None = None,
    ) -> Task[RunState]:
        """Train from step 0, or on from an earlier state, to the plan's end or for `at_most` steps.

        The recipe is resolved. The progress carries the state so far, and can stop the run there.
        """
        learner, values = (yield from self.learner(dataset)), self.values()
        from bigram_gui.neural.trainer import Trainer  # noqa: PLC0415 - loads torch

        live = live or LiveSettings(values["learning_rate"])
        trainer = Trainer(learner, dataset.validation, live)
        if earlier:
            trainer.resume(earlier)
        else:
            trainer.plan(values["steps"])
        return (yield from trainer.run(at_most))

    def fit(self, dataset: Dataset) -> Task[Fitted]:
        if self.needs_validation:
            dataset = yield from dataset.with_validation()
        return (yield from self.train(dataset))

    def train(self, dataset: Dataset) -> Task[Fitted]:
        recipe = yield from self.resolved(dataset)
        return (yield from recipe.scored((yield from recipe.run(dataset)), dataset))

    def resume(self, fitted: Fitted) -> Task[Fitted]:
        if fitted.steps_done >= fitted.steps_planned:
            return fitted
        earlier = saved_run(fitted)
        live = LiveSettings(earlier.history.last_rate)
        state = yield from self.run(fitted.dataset, earlier, live=live)
        return (yield from self.scored(state, fitted.dataset)).in_place_of(fitted)

    def refit(self, chosen: Fitted, dataset: Dataset) -> Task[Fitted]:
        """No validation words can stop this run in time, so it stops where that one was best."""
        if not self.full_batch and chosen.history and len(chosen.history.validation):
            return self.changed(steps=min(chosen.history.kept_step, MAX_STEPS)).train(dataset)
        return self.train(dataset)

    def scored(self, state: RunState, dataset: Dataset) -> Task[Fitted]:
        """A run's kept weights as a model, with its NLL unless the user's code fails at that."""
        fitted = self.unmeasured(state, dataset)
        try:
            return (yield from measured(fitted))
        except BigramError as error:
            return replace(fitted, warning=fitted.warning or f"{error} It could not be scored.")

    def unmeasured(self, state: RunState, dataset: Dataset) -> Fitted:
        """A run's kept weights as a model, at once. Its NLL stands as NaN."""
        history = state.history
        # A rate that was tried only after the kept step had no part in these weights.
        went_on = history.kept_step < len(history)
        rate = (history.until(history.kept_step) if went_on else history).last_rate
        return Fitted(
            self.changed(steps=min(history.steps_planned, MAX_STEPS), learning_rate=rate),
            state.kept.network,
            dataset,
            train_nll=math.nan,
            validation_nll=None,
            seconds=float(history.seconds[-1]) if history else 0.0,
            history=history,
            warning=state.warning,
            loss=history.kept_loss if self.full_batch and history else None,
            checkpoint=state.checkpoint,
        )

    def penalty(self, network: Network) -> float:
        """What the loss that descends adds to the NLL."""
        matrices = [weight for weight in network.weights.values() if weight.ndim == 2]
        squares = sum(float((matrix**2).mean()) for matrix in matrices)
        return float(self.values()["l2"]) * squares if self.descends_plainly else 0.0

    def pack(self, model: Model) -> Tensors:
        assert isinstance(model, Network)
        return model.packed()

    def unpack(self, tensors: Tensors, dataset: Dataset) -> Task[Model]:
        yield Progress("Checking the weights")
        require(None not in self.values().values(), "a network's settings are incomplete")
        return unpacked(dataset.vocabulary, self.blueprint(len(dataset.vocabulary)), tensors)

    def explain(self, model: Model, cell: Cell) -> Formula:
        logits = model.logits(as_contexts(cell.context))[0].astype(np.float64)
        with np.errstate(over="ignore"):
            row_sum = np.exp(logits).sum()
        return Formula(
            f"exp({logits[cell.target]:.3f}) / {row_sum:.4g}",
            "exp(logit) / the row's sum of exp(logit)",
        )

    def insides(self, model: Model, walk: Walk) -> Insides:
        return insides_of(model, walk)


def insides_of(network: Model, walk: Walk) -> Insides:
    """What a word meets on its way through a network."""
    assert isinstance(network, Network)
    finish(load_torch())
    from bigram_gui.neural.insides import network_insides  # noqa: PLC0415 - loads torch

    return network_insides(network, walk)


def measured(fitted: Fitted) -> Task[Fitted]:
    """The model with its training and validation NLL filled in."""
    found = yield from evaluate(fitted.recipe, fitted.model, fitted.dataset, fitted.seconds)
    return replace(fitted, train_nll=found.train_nll, validation_nll=found.validation_nll)


def saved_run(fitted: Fitted) -> RunState:
    """What a model still has of its run: the curves, and the kept, best and latest weights."""
    if fitted.parts:
        return saved_run(fitted.parts[-1])
    assert fitted.history is not None
    assert isinstance(fitted.model, Network)
    kept, point = Frame(fitted.history.kept_step, fitted.model), fitted.checkpoint
    by_step = {frame.step: frame for frame in ((point.best, point.latest) if point else ())}
    by_step[kept.step] = kept
    frames = tuple(by_step[step] for step in sorted(by_step))
    return RunState(fitted.history, frames, kept, fitted.warning, point)
