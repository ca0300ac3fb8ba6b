"""Networks and Kneser-Ney, mixed."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.errors import BigramError, listed, require
from bigram_gui.core.models.mixture import Mixture, fit_mixture, mix
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.translated import Translated, in_one_vocabulary
from bigram_gui.core.progress import Progress, Task, reported
from bigram_gui.core.setting import Setting
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.cells import Cell, Formula, mixture_formula
from bigram_gui.core.views.insides import Insides, Walk, mixed_in, walk_through
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.recipe import KINDS, Fitted, Recipe, all_kinds, evaluate, register
from bigram_gui.kinds.side_by_side import fit_side_by_side
from bigram_gui.kinds.training import NetworkRecipe, Offer, WatchedRecipe
from bigram_gui.neural.own_code import Code
from bigram_gui.neural.run_state import RunState

MAX_NETWORKS = 8


def network_kinds() -> list[type[Recipe]]:
    """The kinds of model that can be a network of a blend."""
    return [kind for kind in all_kinds() if kind.trained and kind is not Blend]


@register
@dataclass(frozen=True, kw_only=True)
class Blend(WatchedRecipe):
    """Networks and Kneser-Ney, mixed in the proportions that suit the validation words.

    `network` is one recipe, or several. The last is the one whose run and settings are shown.
    """

    kind: ClassVar[str] = "blend"
    title: ClassVar[str] = "Blend"
    order: ClassVar[int] = 70
    needs_validation: ClassVar[bool] = True

    network: Recipe | Sequence[Recipe] = field(default_factory=MLP)
    kneser_ney: KneserNey = field(default_factory=KneserNey)

    def __post_init__(self) -> None:
        networks = self.networks
        fitting = all(type(each) in network_kinds() for each in networks)
        if not (fitting and networks and isinstance(self.kneser_ney, KneserNey)):
            raise BigramError(
                "A blend takes network=RNN(…), or a list of networks, and kneser_ney=KneserNey(…)."
            )
        if len(networks) > MAX_NETWORKS:
            raise BigramError(f"A blend takes {MAX_NETWORKS} networks at most.")
        # The starter has no run to show, so it is never last beside one that has.
        networks = tuple(sorted(networks, key=lambda each: isinstance(each, NetworkRecipe)))
        object.__setattr__(self, "network", networks if len(networks) > 1 else networks[0])

    def __str__(self) -> str:
        if isinstance(self.network, MLP):
            return self.title
        names = [str(each).split(",")[0] for each in self.networks]
        return f"{self.title} with {listed(names)}"

    @property
    def networks(self) -> tuple[Recipe, ...]:
        return tuple(self.network) if isinstance(self.network, Sequence) else (self.network,)

    @property
    def network_recipe(self) -> NetworkRecipe:
        last = self.networks[-1]
        assert isinstance(last, NetworkRecipe)
        return last

    @property
    def components(self) -> tuple[Recipe, ...]:
        return (*self.networks, self.kneser_ney)

    @property
    def codes(self) -> list[Code]:
        return [code for each in self.networks for code in each.codes]

    @classmethod
    def offers(cls) -> list[Offer]:
        about = "Averages a network with Kneser-Ney counts, which usually beats either alone."
        return [Offer(cls.kind, cls.title, about, cls())]

    def settings(self) -> list[Setting]:
        return self.networks[-1].settings()

    def values(self) -> dict[str, Any]:
        return self.networks[-1].values()

    def changed(self, **values: Any) -> Self:
        *others, last = self.networks
        return replace(self, network=[*others, last.changed(**values)])

    def saved(self) -> dict[str, Any]:
        networks = {
            f"network {number}": {"kind": each.kind} | each.saved()
            for number, each in enumerate(self.networks, start=1)
        }
        return networks | {"kneser_ney": self.kneser_ney.saved()}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        networks = [dict(each) for name, each in saved.items() if name != "kneser_ney"]
        return cls(
            network=[KINDS[each.pop("kind")].restored(each) for each in networks],
            kneser_ney=KneserNey.restored(saved["kneser_ney"]),
        )

    def resolved(self, dataset: Dataset) -> Task[Self]:
        networks = []
        for each in self.networks:
            networks.append((yield from each.resolved(dataset)))
        return replace(self, network=networks)

    def fit(self, dataset: Dataset) -> Task[Fitted]:
        dataset = yield from dataset.with_validation()
        if isinstance(self.network, NetworkRecipe):  # so that the progress carries its state
            return (yield from self.blend([(yield from self.network.fit(dataset))]))
        parts = yield from fit_side_by_side(self.networks, dataset, with_states=True)
        for part in parts:
            if isinstance(part, BigramError):
                raise part
        return (yield from self.blend(parts))

    def built_on(self, network: Fitted, others: tuple[Fitted, ...] = ()) -> Task[Fitted]:
        return self.blend([*others, network])

    def resume(self, fitted: Fitted) -> Task[Fitted]:
        if fitted.steps_done >= fitted.steps_planned:
            return fitted
        parts = list(fitted.parts)

        def with_the_others(progress: Progress) -> Progress:
            if len(parts) == 1 or not isinstance(progress.partial, RunState):
                return progress
            return replace(progress, partial=dict(enumerate(parts)) | {index: progress.partial})

        for index, part in enumerate(fitted.parts):
            parts[index] = yield from reported(part.recipe.resume(part), with_the_others)
        shares = None if fitted.dataset.validation else _mixture(fitted.model).shares
        return (yield from self.blend(parts, shares)).in_place_of(fitted)

    def refit(self, chosen: Fitted, dataset: Dataset) -> Task[Fitted]:
        parts = []
        for part in chosen.parts:
            parts.append((yield from part.recipe.refit(part, dataset)))
        return (yield from self.blend(parts, _mixture(chosen.model).shares))

    def blend(self, parts: Sequence[Fitted], shares: Sequence[float] | None = None) -> Task[Fitted]:
        """From its trained networks. With no `shares`, the validation words choose them."""
        started, dataset = time.perf_counter(), parts[-1].dataset
        models = yield from self._with_counts(parts, dataset)
        model = mix(models, shares) if shares else (yield from fit_mixture(models, dataset))
        seconds = sum(part.seconds for part in parts) + time.perf_counter() - started
        recipe = replace(self, network=[part.recipe for part in parts])
        fitted = yield from evaluate(recipe, model, dataset, seconds, parts[-1].history)
        warning = next(filter(None, (part.warning for part in parts)), "")
        return replace(fitted, warning=warning, parts=tuple(parts))

    def _with_counts(self, parts: Sequence[Fitted], dataset: Dataset) -> Task[list[Model]]:
        models = in_one_vocabulary(*(part.model for part in parts))
        counts = yield from self.kneser_ney.count(dataset.in_vocabulary(models[0].vocabulary))
        return [*models, counts]

    def pack(self, model: Model) -> Tensors:
        """Its networks are saved as its parts."""
        return {"shares": np.array(_mixture(model).shares)}

    def unpack(
        self, tensors: Tensors, dataset: Dataset, parts: Sequence[Fitted] = ()
    ) -> Task[Model]:
        shares = tensors["shares"]
        sound = shares.shape == (len(parts) + 1,) and shares.min() >= 0
        require(sound and abs(shares.sum() - 1) < 1e-6, "a blend's weight is out of range")
        return mix((yield from self._with_counts(parts, dataset)), shares.tolist())

    @classmethod
    def reopened(
        cls, saved: dict[str, Any], tensors: Tensors, dataset: Dataset, parts: Sequence[Fitted]
    ) -> Task[tuple[Self, Model]]:
        counts = KneserNey.restored(saved["kneser_ney"])
        recipe = cls(network=[part.recipe for part in parts], kneser_ney=counts)
        return recipe, (yield from recipe.unpack(tensors, dataset, parts))

    def recounted(self, model: Model, dataset: Dataset, parts: Sequence[Fitted]) -> Task[Model]:
        return self.unpack(self.pack(model), dataset, parts)

    def shares(self, model: Model) -> list[float]:
        return list(_mixture(model).shares)

    def checkpoint_of(self, partial: Any, dataset: Dataset) -> Task[Fitted] | None:
        """With several networks, `partial` has the state or the model of each that has begun."""
        if not dataset.validation:  # which choose the shares
            return None
        if len(self.networks) == 1:
            return super().checkpoint_of(partial, dataset)
        if not (isinstance(partial, dict) and partial):
            return None
        known = [(each, partial.get(index)) for index, each in enumerate(self.networks)]
        can_be_saved = all(isinstance(s, Fitted) or isinstance(n, NetworkRecipe) for n, s in known)
        return self._so_far(known, dataset) if can_be_saved else None

    def _so_far(self, known: list[tuple[Any, Any]], dataset: Dataset) -> Task[Fitted]:
        parts = []
        for network, part in known:
            if not isinstance(part, Fitted):
                whole = yield from network.resolved(dataset)
                if not isinstance(part, RunState):  # it is waiting for a core
                    part = yield from whole.run(dataset, at_most=1)
                part = whole.unmeasured(part, dataset)
            parts.append(part)
        return (yield from self.blend(parts))

    def explain(self, model: Model, cell: Cell) -> Formula:
        return mixture_formula(_mixture(model), cell, self._names)

    def insides(self, model: Model, walk: Walk) -> Insides | None:
        """Of its last network, and how the other parts are mixed in."""
        network, own_walk = _mixture(model).parts[-2], walk
        if isinstance(network, Translated):  # the starter knows letters that this one lacks
            word = walk.vocabulary.decode_all(np.array([*walk.ids, BOUNDARY]))[0]
            network = network.inner
            own_walk = walk_through(network, word, walk.position)
        insides = self.networks[-1].insides(network, own_walk)
        return insides and mixed_in(insides, _mixture(model), self._names, walk)

    def why_flattered(self, dataset: Dataset) -> str:
        return next(filter(None, (each.why_flattered(dataset) for each in self.networks)), "")

    @property
    def _names(self) -> list[str]:
        return [*(each.title for each in self.networks), KneserNey.title]


def _mixture(model: Model) -> Mixture:
    assert isinstance(model, Mixture)
    return model
