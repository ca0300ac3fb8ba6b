"""Add-k smoothed counts."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.kneser_ney import KneserNeyModel, Order
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.setting import setting
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula
from bigram_gui.core.views.numbers import number
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.recipe import CountedRecipe, Fitted, evaluate, register

MAX_CONTEXT = 9
MAX_SMOOTHING = 100_000
ABOUT_CONTEXT = "How many tokens the model looks back: 1 is a bigram, 2 a trigram."
_ABOUT_SMOOTHING = (
    "The number k that is added to every count. It is 1, or less for a large alphabet."
)
# Where smoothing takes over, a word ends once in V draws. Up to this V, that is soon enough.
_SMALL_ALPHABET = 64


def _smoothing_for(ngrams: NGrams, size: int) -> float:
    """The largest of 1, 0.1, 0.01, … that leaves nearly all of the probability to the counts."""
    # With a longer context, one odd token leads to rows that were never seen, and on from there.
    most = 0.1 if ngrams.context <= 1 else 0.005
    totals = ngrams.top.totals
    for k in (10.0**-power for power in range(10)):
        if np.average(k * size / (totals + k * size), weights=totals) <= most:
            break
    return k


def contexts_from(first: int) -> list[int]:
    """Every context: upward from this one, and then downward."""
    return [*range(first, MAX_CONTEXT + 1), *reversed(range(first))]


class SharedCounts:
    """What all the count models of one split have in common, worked out once for a sweep."""

    def __init__(self, dataset: Dataset, ngrams: NGrams) -> None:
        assert dataset.validation
        words = dataset.validation.subset(np.flatnonzero(dataset.validation.weights))
        self.dataset, self.weights = dataset, words.transition_weights
        self.places = ngrams.locate(words.contexts(ngrams.context), words.targets)
        self.ngrams = lru_cache(1)(ngrams.shortened)  # by context
        self.looked_up = lru_cache(1)(lambda n: self.ngrams(n).top.lookup(self.places[n]))
        self.lower_orders: list[Order] = []  # Kneser-Ney's, which every longer context shares


class SweptRecipe(CountedRecipe):
    """A kind that a sweep can make and judge from shared counts."""

    @abstractmethod
    def judged(self, shared: SharedCounts) -> tuple[AddK | KneserNeyModel, Floats]:
        """The model, and its log-probability for each transition of the validation words."""


@register
@dataclass(frozen=True, kw_only=True)
class Counts(SweptRecipe):
    """Add-k smoothed counts."""

    kind: ClassVar[str] = "counts"
    title: ClassVar[str] = "Counts"
    is_a_plain_table: ClassVar[bool] = True
    order: ClassVar[int] = 10
    first_view: ClassVar[str] = "counts"

    context: int = setting(1, "Context", ABOUT_CONTEXT, 0, MAX_CONTEXT)
    smoothing: float | None = setting(None, "Smoothing", _ABOUT_SMOOTHING, 0, MAX_SMOOTHING)

    def __str__(self) -> str:
        context = "" if self.context == 1 else f", context {self.context}"
        return f"Counts{context}" + ("" if self.smoothing is None else f", k = {self.smoothing:g}")

    @classmethod
    def suggestions(cls) -> list[Self]:
        return [cls(context=context) for context in contexts_from(2)]

    @property
    def left_open(self) -> Self:
        return replace(self, smoothing=None)

    def resmoothed(self, counted: Fitted) -> Task[Fitted]:
        """The counts of a model with the same context, under this smoothing. Nothing is counted."""
        assert isinstance(counted.model, AddK)
        recipe = yield from self.resolved(counted.dataset)
        model = replace(counted.model, smoothing=recipe.values()["smoothing"])
        return (yield from evaluate(recipe, model, counted.dataset, counted.seconds))

    def count(self, dataset: Dataset) -> Task[Model]:
        smoothing = (yield from self.resolved(dataset)).smoothing
        assert smoothing is not None
        return AddK(dataset.vocabulary, (yield from dataset.ngrams(self.context)), smoothing)

    def resolved(self, dataset: Dataset) -> Task[Self]:
        """With its smoothing chosen, if that was left open."""
        if self.smoothing is not None:
            return self
        vocabulary = dataset.vocabulary  # a few merges should not change k under a student's hands
        if max(len(vocabulary.unmerged), len(vocabulary.merges)) <= _SMALL_ALPHABET:
            return replace(self, smoothing=1.0)
        ngrams = yield from dataset.ngrams(self.context)
        return replace(self, smoothing=_smoothing_for(ngrams, len(dataset.vocabulary)))

    def fit(self, dataset: Dataset) -> Task[Fitted]:
        return (yield from CountedRecipe.fit((yield from self.resolved(dataset)), dataset))

    def judged(self, shared: SharedCounts) -> tuple[AddK, Floats]:
        ngrams = shared.ngrams(self.context)
        model = AddK(shared.dataset.vocabulary, ngrams, self.values()["smoothing"])
        return model, model.smoothed(*shared.looked_up(self.context))

    def training_nll(self, model: Model, dataset: Dataset) -> Task[float]:
        assert isinstance(model, AddK)
        yield Progress("Scoring")
        return model.training_nll()

    def tables(self, model: Model, dataset: Dataset, smoothing: float) -> Task[Tables]:
        """It is its own table of counts, with its own smoothing."""
        assert isinstance(model, AddK)
        yield Progress("Counting")
        return Tables(model, model)

    def explain(self, model: Model, cell: Cell) -> Formula:
        size, k = len(model.vocabulary), f"{self.smoothing:,.10g}"
        if not cell.row_total:
            reason = "This row was never seen, so every token is equally likely."
            return Formula(f"1 / {size:,}", reason)
        return Formula(
            f"({number(cell.count)} + {k}) / ({number(cell.row_total)} + {k} × {size:,})",
            "(count + k) / (row total + k × tokens)",
        )
