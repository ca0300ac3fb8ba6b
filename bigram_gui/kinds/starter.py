"""The pretrained network, adapted to a list and mixed with the list's own counts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.mixture import Mixture, mix
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import default_steps, unsuited_to_starter, with_a_to_z
from bigram_gui.core.progress import Task
from bigram_gui.core.setting import seed_setting, setting
from bigram_gui.core.text.dataset import DEFAULT_SEED, Dataset
from bigram_gui.core.views.cells import Cell, Formula, mixture_formula
from bigram_gui.core.views.insides import Insides, Walk, mixed_in
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.recipe import Fitted, Recipe, evaluate, register
from bigram_gui.kinds.training import insides_of
from bigram_gui.neural.blueprint import Blueprint
from bigram_gui.neural.network import Network, unpacked
from bigram_gui.neural.torch_loading import load_torch
from bigram_gui.paths import DATA

# Saved work is rebuilt with these two, so they cannot change.
NETWORK_SHARE = 0.85
_COUNTS = KneserNey(context=3)

_NAMES = ["Network", KneserNey.title]
_WORDS_CHECKED = 200
_FLATTERING_SHARE = 0.3


def adapt(
    dataset: Dataset, steps: int | None = None, seed: int = DEFAULT_SEED, pace: float = 1.0
) -> Task[Model]:
    """Adapt the starter's network to a list, with no counts. `pace` multiplies its rates."""
    yield from load_torch()
    from bigram_gui.neural.starter import adapt_starter  # noqa: PLC0415 - loads torch

    steps = default_steps(dataset) if steps is None else steps
    return (yield from adapt_starter(dataset, steps, seed, pace))


@register
@dataclass(frozen=True, kw_only=True)
class Starter(Recipe):
    """A small network that already knows what can be pronounced, adapted to the list."""

    kind: ClassVar[str] = "starter"
    title: ClassVar[str] = "Starter"
    order: ClassVar[int] = 80
    trained: ClassVar[bool] = True

    steps: int | None = setting(None, "Steps", "How many times the weights are updated.", 0, 10_000)
    seed: int = seed_setting()

    def fit(self, dataset: Dataset) -> Task[Fitted]:
        if reason := unsuited_to_starter(dataset):
            raise BigramError(
                f"The starter cannot read this list, because {reason}. Use Kneser-Ney instead."
            )
        yield from load_torch()  # which is no part of the time that it takes
        started = time.perf_counter()
        recipe = replace(self, steps=default_steps(dataset)) if self.steps is None else self
        model = yield from with_counts(
            (yield from adapt(dataset, recipe.steps, self.seed)), dataset
        )
        return (yield from evaluate(recipe, model, dataset, time.perf_counter() - started))

    def pack(self, model: Model) -> Tensors:
        return _network(model).packed()

    def unpack(self, tensors: Tensors, dataset: Dataset) -> Task[Model]:
        vocabulary = dataset.vocabulary
        if len(tensors["module.embedding.weight"]) != len(vocabulary):  # a list in Latin letters
            vocabulary = with_a_to_z(vocabulary)
        sizes = {
            "embedding": tensors["module.embedding.weight"].shape[-1],
            "width": tensors["module.lstm.weight_hh_l0"].shape[-1],
            "style": tensors["module.style"].shape[-1],
        }
        blueprint = Blueprint("starter.Starter", len(vocabulary), 0, sizes)
        return (yield from with_counts(unpacked(vocabulary, blueprint, tensors), dataset))

    def recounted(self, model: Model, dataset: Dataset, parts: Sequence[Fitted]) -> Task[Model]:
        return with_counts(_network(model), dataset)

    def pretraining_words(self) -> frozenset[str]:
        return built_in_words()

    def explain(self, model: Model, cell: Cell) -> Formula:
        assert isinstance(model, Mixture)
        return mixture_formula(model, cell, _NAMES)

    def insides(self, model: Model, walk: Walk) -> Insides:
        assert isinstance(model, Mixture)
        return mixed_in(insides_of(_network(model), walk), model, _NAMES, walk)

    def why_flattered(self, dataset: Dataset) -> str:
        words = (dataset.validation or dataset.whole).words
        sample = words[:: max(1, len(words) // _WORDS_CHECKED)]
        read = sum(word.lower() in built_in_words() for word in sample)
        if read < _FLATTERING_SHARE * len(sample):
            return ""
        return "it has read the built-in lists, which hold many of these words"


def _network(model: Model) -> Network:
    assert isinstance(model, Mixture)
    assert isinstance(model.parts[0], Network)
    return model.parts[0]


def with_counts(network: Model, dataset: Dataset) -> Task[Model]:
    """Mix the adapted network with a Kneser-Ney model of the list."""
    counts = yield from _COUNTS.count(dataset.in_vocabulary(network.vocabulary))
    return mix([network, counts], [NETWORK_SHARE, 1 - NETWORK_SHARE])


@cache
def built_in_words() -> frozenset[str]:
    """The words of the built-in lists, which the starter has read."""
    files = [DATA / f"{name}.txt" for name in ("names", "towns", "english")]
    files += DATA.glob("styles/*.txt")
    return frozenset("".join(file.read_text("utf-8") for file in files).lower().splitlines())
