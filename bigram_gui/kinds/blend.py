"""A network and Kneser-Ney, mixed."""

import time
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from bigram_gui.core.errors import BigramError, listed, require
from bigram_gui.core.models.mixture import Mixture, fit_mixture, mix
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula, mixture_formula
from bigram_gui.core.views.insides import Insides, Walk, mixed_in
from bigram_gui.kinds.fitted import Fitted, evaluate
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.recipe import Recipe, Tensors, register
from bigram_gui.kinds.rnn import RNN
from bigram_gui.kinds.setting import Setting
from bigram_gui.kinds.training import NetworkRecipe, Offer, WatchedRecipe
from bigram_gui.kinds.transformer import Transformer

_SHARE = "share"  # the network's, stored beside its weights
_NETWORKS: dict[str, type[NetworkRecipe]] = {kind.kind: kind for kind in (MLP, RNN, Transformer)}
_NETWORK = Setting(
    "Network",
    "The network to mix with Kneser-Ney.",
    choices=tuple(_NETWORKS),
    flag="network",
    name="network",
)


@register
@dataclass(frozen=True, kw_only=True)
class Blend(WatchedRecipe):
    """A network and Kneser-Ney, mixed in the proportion that suits the validation words.

    Give one of `mlp`, `rnn` and `transformer`. With none, it is the default MLP.
    """

    kind: ClassVar[str] = "blend"
    title: ClassVar[str] = "Blend"
    order: ClassVar[int] = 70
    needs_validation: ClassVar[bool] = True

    mlp: MLP | None = None
    rnn: RNN | None = None
    transformer: Transformer | None = None
    kneser_ney: KneserNey = field(default_factory=KneserNey)

    def __post_init__(self) -> None:
        given = [kind for kind in _NETWORKS if getattr(self, kind) is not None]
        if not given:
            object.__setattr__(self, "mlp", MLP())
        fitting = all(isinstance(getattr(self, kind), _NETWORKS[kind]) for kind in given)
        if len(given) > 1 or not fitting or not isinstance(self.kneser_ney, KneserNey):
            raise BigramError(
                "A blend takes kneser_ney=KneserNey(…) and one of mlp=MLP(…), rnn=RNN(…) and "
                "transformer=Transformer(…)."
            )

    def __str__(self) -> str:
        return self.title if self.mlp else f"{self.title} with {self.network_recipe}"

    @classmethod
    def every_setting(cls) -> list[Setting]:
        return [_NETWORK, *(each for kind in _NETWORKS.values() for each in kind.every_setting())]

    def settings(self) -> list[Setting]:
        return [_NETWORK, *self.network_recipe.settings()]

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> Self:
        values = dict(values)
        kind = _NETWORKS[_NETWORK.checked(values.pop(_NETWORK.name, MLP.kind))]
        takes = {each.name for each in kind.every_setting()}
        if unused := [name.replace("_", " ") for name in values if name not in takes]:
            raise BigramError(f"A blend’s {kind.kind} network has no use for {listed(unused)}.")
        network: dict[str, Any] = {kind.kind: kind.from_values(values)}
        return cls(**network)

    def values(self) -> dict[str, Any]:
        return {_NETWORK.name: self.network_recipe.kind} | self.network_recipe.values()

    @classmethod
    def offers(cls) -> list[Offer]:
        blends = {
            "The MLP mixed with Kneser-Ney, which is better than either.": cls(),
            "The recurrent network mixed with Kneser-Ney: the best model here.": cls(rnn=RNN()),
            "The transformer mixed with Kneser-Ney.": cls(transformer=Transformer()),
        }
        fixed = (_NETWORK.name,)
        return [Offer(str(blend), about, blend, fixed) for about, blend in blends.items()]

    @property
    def network_recipe(self) -> NetworkRecipe:
        network = self.mlp or self.rnn or self.transformer
        assert network
        return network

    def with_network(self, network: Recipe) -> Self:
        """With other settings for its network, which stays of the same kind."""
        changes: dict[str, Any] = {network.kind: network}
        return replace(self, **changes)

    def changed(self, **values: Any) -> Self:
        return replace(super().changed(**values), kneser_ney=self.kneser_ney)

    def resolved(self, dataset: Dataset) -> Task[Self]:
        return self.with_network((yield from self.network_recipe.resolved(dataset)))

    def built_on(self, network: Fitted) -> Task[Fitted]:
        return self._blend(network, share=None)

    def refit(self, chosen: Fitted, dataset: Dataset) -> Task[Fitted]:
        assert isinstance(chosen.model, Mixture)
        network = yield from self.network_recipe.refit(chosen, dataset)
        return (yield from self._blend(network, chosen.model.weight))

    def pack(self, model: Model) -> Tensors:
        assert isinstance(model, Mixture)
        return self.network_recipe.pack(model.first) | {_SHARE: np.array([model.weight])}

    def unpack(self, tensors: Tensors, dataset: Dataset) -> Task[Model]:
        weights = dict(tensors)
        share = float(weights.pop(_SHARE).item())
        require(0 < share < 1, "a blend's weight is out of range")
        network = yield from self.network_recipe.unpack(weights, dataset)
        return mix(network, (yield from self.kneser_ney.count(dataset)), share)

    def explain(self, model: Model, cell: Cell) -> Formula:
        assert isinstance(model, Mixture)
        return mixture_formula(model, cell, "the network", KneserNey.title)

    def insides(self, model: Model, walk: Walk) -> Insides | None:
        assert isinstance(model, Mixture)
        network = self.network_recipe.insides(model.first, walk)
        return network and mixed_in(network, model, KneserNey.title, walk)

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
        recipe = self.with_network(network.recipe)
        fitted = yield from evaluate(recipe, model, dataset, seconds, network.history)
        return replace(fitted, warning=network.warning)
