"""Counts of every context length, blended by Kneser and Ney's method."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.kneser_ney import KneserNeyModel, estimate_kneser_ney, estimate_order
from bigram_gui.core.models.model import Model, as_contexts
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.setting import setting
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula
from bigram_gui.core.views.numbers import percent
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.counts import (
    ABOUT_CONTEXT,
    MAX_CONTEXT,
    SharedCounts,
    SweptRecipe,
    contexts_from,
)
from bigram_gui.kinds.recipe import register


@register
@dataclass(frozen=True, kw_only=True)
class KneserNey(SweptRecipe):
    """Interpolated modified Kneser-Ney."""

    kind: ClassVar[str] = "kneser-ney"
    title: ClassVar[str] = "Kneser-Ney"
    order: ClassVar[int] = 20

    context: int = setting(5, "Context", ABOUT_CONTEXT, 0, MAX_CONTEXT)

    def __str__(self) -> str:
        return f"Kneser-Ney, context {self.context}"

    @classmethod
    def suggestions(cls) -> list[Self]:
        return [cls(context=context) for context in contexts_from(cls().context)]

    def count(self, dataset: Dataset) -> Task[Model]:
        ngrams = yield from dataset.ngrams(self.context)
        return (yield from estimate_kneser_ney(dataset.vocabulary, ngrams))

    def judged(self, shared: SharedCounts) -> tuple[KneserNeyModel, Floats]:
        ngrams, lower = shared.ngrams(self.context), shared.lower_orders
        lower += [estimate_order(ngrams, n) for n in range(len(lower), self.context)]
        orders = (*lower[: self.context], estimate_order(ngrams, self.context))
        model = KneserNeyModel(shared.dataset.vocabulary, ngrams, orders)
        return model, model.log_probs_at(shared.places[: self.context + 1])

    def training_nll(self, model: Model, dataset: Dataset) -> Task[float]:
        assert isinstance(model, KneserNeyModel)
        yield Progress("Scoring")
        return model.training_nll()

    def tables(self, model: Model, dataset: Dataset, smoothing: float) -> Task[Tables]:
        """It holds the counts already."""
        assert isinstance(model, KneserNeyModel)
        yield Progress("Counting")
        return Tables(model, AddK(model.vocabulary, model.ngrams, smoothing))

    def explain(self, model: Model, cell: Cell) -> Formula:
        assert isinstance(model, KneserNeyModel)
        shares = model.contributions(as_contexts(cell.context), np.array([cell.target]))[:, 0]
        names = ["even guess", *(f"context {length}" for length in range(self.context + 1))]
        parts = [f"{name}: {percent(s)}" for name, s in zip(names, shares, strict=True) if s]
        unbroken = [part.replace(" ", "\u00a0") for part in reversed(parts)]
        return Formula("all contexts together", " + ".join(unbroken))
