"""A network and Kneser-Ney, mixed."""

import time
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from bigram_gui.core.errors import BigramError, require
from bigram_gui.core.models.mixture import Mixture, fit_mixture, mix
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula, probability
from bigram_gui.core.views.numbers import percent
from bigram_gui.kinds.fitted import Fitted, evaluate
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.recipe import Tensors, register
from bigram_gui.kinds.setting import Setting
from bigram_gui.kinds.training import NetworkRecipe, Offer, WatchedRecipe

_SHARE = "share"  # the network's, stored beside its weights


@register
@dataclass(frozen=True, kw_only=True)
class Blend(WatchedRecipe):
    """An MLP and Kneser-Ney, mixed in the proportion that suits the validation words."""

    kind: ClassVar[str] = "blend"
    title: ClassVar[str] = "Blend"
    order: ClassVar[int] = 70
    needs_validation: ClassVar[bool] = True

    mlp: MLP = field(default_factory=MLP)
    kneser_ney: KneserNey = field(default_factory=KneserNey)

    def __post_init__(self) -> None:
        if not (isinstance(self.mlp, MLP) and isinstance(self.kneser_ney, KneserNey)):
            raise BigramError("A blend takes mlp=MLP(…) and kneser_ney=KneserNey(…).")

    @classmethod
    def settings(cls) -> list[Setting]:
        return MLP.settings()

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> Self:
        return cls(mlp=MLP.from_values(values))

    def values(self) -> dict[str, Any]:
        return self.mlp.values()

    @classmethod
    def offers(cls) -> list[Offer]:
        about = "The MLP mixed with Kneser-Ney, which is better than either."
        return [Offer(cls.title, about, cls())]

    @property
    def network_recipe(self) -> NetworkRecipe:
        return self.mlp

    def resolved(self, dataset: Dataset) -> Task[Self]:
        return replace(self, mlp=(yield from self.mlp.resolved(dataset)))

    def built_on(self, network: Fitted) -> Task[Fitted]:
        return self._blend(network, share=None)

    def refit(self, chosen: Fitted, dataset: Dataset) -> Task[Fitted]:
        assert isinstance(chosen.model, Mixture)
        network = yield from self.mlp.refit(chosen, dataset)
        return (yield from self._blend(network, chosen.model.weight))

    def pack(self, model: Model) -> Tensors:
        assert isinstance(model, Mixture)
        return self.mlp.pack(model.first) | {_SHARE: np.array([model.weight])}

    def unpack(self, tensors: Tensors, dataset: Dataset) -> Task[Model]:
        weights = dict(tensors)
        share = float(weights.pop(_SHARE).item())
        require(0 < share < 1, "a blend's weight is out of range")
        network = yield from self.mlp.unpack(weights, dataset)
        return mix(network, (yield from self.kneser_ney.count(dataset)), share)

    def explain(self, model: Model, cell: Cell) -> Formula:
        assert isinstance(model, Mixture)
        terms = [
            f"{share:.2f} × {percent(probability(part, cell.context, cell.target))}"
            for share, part in ((model.weight, model.first), (1 - model.weight, model.second))
        ]
        return Formula(" + ".join(terms), "share × the network + share × Kneser-Ney")

    def _blend(self, network: Fitted, share: float | None) -> Task[Fitted]:
        """With no `share`, the validation words choose it."""
        dataset, started = network.dataset, time.perf_counter()
        counted = yield from self.kneser_ney.count(dataset)
        if share is None:
            assert dataset.validation
            model = yield from fit_mixture(network.model, counted, dataset.validation)
        else:
            model = mix(network.model, counted, share)
        seconds = network.seconds + time.perf_counter() - started
        assert isinstance(network.recipe, MLP)
        recipe = replace(self, mlp=network.recipe)
        fitted = yield from evaluate(recipe, model, dataset, seconds, network.history)
        return replace(fitted, warning=network.warning)
