"""Add-k smoothed counts."""

from dataclasses import dataclass
from typing import ClassVar, Self

from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula
from bigram_gui.core.views.numbers import number
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.recipe import CountedRecipe, register
from bigram_gui.kinds.setting import setting

MAX_CONTEXT = 9
MAX_SMOOTHING = 100_000
ABOUT_CONTEXT = "How many tokens the model looks back: 1 is a bigram, 2 a trigram."


def contexts_from(first: int) -> list[int]:
    """Every context: upward from this one, and then downward."""
    return [*range(first, MAX_CONTEXT + 1), *reversed(range(first))]


@register
@dataclass(frozen=True, kw_only=True)
class Counts(CountedRecipe):
    """Add-k smoothed counts."""

    kind: ClassVar[str] = "counts"
    title: ClassVar[str] = "Counts"
    order: ClassVar[int] = 10
    first_view: ClassVar[str] = "counts"

    context: int = setting(1, "Context", ABOUT_CONTEXT, 0, MAX_CONTEXT, whole=True)
    smoothing: float = setting(1.0, "Smoothing", "Added to every count.", 0, MAX_SMOOTHING)

    def __str__(self) -> str:
        if self.context == 1:
            return f"Counts, k = {self.smoothing:g}"
        return f"Counts, context {self.context}, k = {self.smoothing:g}"

    @classmethod
    def suggestions(cls) -> list[Self]:
        return [cls(context=context) for context in contexts_from(2)]

    def count(self, dataset: Dataset) -> Task[Model]:
        ngrams = yield from dataset.ngrams(self.context)
        return AddK(dataset.vocabulary, ngrams, self.smoothing)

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
