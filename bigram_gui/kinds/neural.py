"""The lesson's network: one row of logits for each context."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.progress import Task
from bigram_gui.core.setting import seed_setting, setting
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.insides import Insides, Walk, table_insides
from bigram_gui.kinds.counts import ABOUT_CONTEXT
from bigram_gui.kinds.recipe import register
from bigram_gui.kinds.training import (
    MAX_PENALTY,
    MAX_RATE,
    NetworkRecipe,
    Offer,
    rate_setting,
    steps_setting,
)
from bigram_gui.neural.blueprint import MAX_WEIGHTS


def table_learning_rate(ngrams: NGrams, l2: float) -> float:
    """A round rate at which gradient descent is quick and steady: 50 on the lesson's lists.

    Descent swings above 2 / curvature. Near the optimum, a row's curvature is at most its share
    of the data times its largest probability, or times 1/2 if that is less.
    """
    top = ngrams.top
    steepest = np.minimum(top.counts, top.totals[top.cell_rows] / 2).max() / top.counts.sum()
    curvature = steepest + 2 * l2 / top.size ** (ngrams.context + 1)
    return min(float(f"{1.5 / curvature:.1g}"), MAX_RATE)


@register
@dataclass(frozen=True, kw_only=True)
class Neural(NetworkRecipe):
    """The lesson's network: one row of logits for each context."""

    kind: ClassVar[str] = "neural"
    title: ClassVar[str] = "Neural table"
    is_a_plain_table: ClassVar[bool] = True
    module: ClassVar[str] = "table.Table"
    order: ClassVar[int] = 30
    full_batch: ClassVar[bool] = True

    context: int = setting(1, "Context", ABOUT_CONTEXT, 1, 2)
    steps: int = steps_setting(200)
    learning_rate: float | None = rate_setting(
        "How far each step goes. You can change it during a run."
    )
    l2: float = setting(
        0.01, "L2", "A penalty on large weights. It acts as smoothing does.", 0, MAX_PENALTY
    )
    seed: int = seed_setting()

    def __str__(self) -> str:
        return "Neural bigram" if self.context == 1 else "Neural trigram"

    @classmethod
    def offers(cls) -> list[Offer]:
        bigram = (
            "One table of weights, W. The last token picks a row, and softmax turns the row into "
            "probabilities."
        )
        trigram = "One table of weights, W, with a row for every two tokens."
        return [
            Offer("neural", str(cls()), bigram, cls(), ("context",)),
            Offer("neural-trigram", str(cls(context=2)), trigram, cls(context=2), ("context",)),
        ]

    def resolved(self, dataset: Dataset) -> Task[Self]:
        size = len(dataset.vocabulary)
        if (cells := size ** (self.context + 1)) > MAX_WEIGHTS:
            raise BigramError(
                f"With {size:,} tokens and context {self.context}, the neural table has "
                f"{cells:,} weights. The limit is {MAX_WEIGHTS:,}. Use the MLP."
            )
        if self.learning_rate is not None:
            return self
        ngrams = yield from dataset.ngrams(self.context)
        return replace(self, learning_rate=table_learning_rate(ngrams, self.l2))

    def training_nll(self, model: Model, dataset: Dataset) -> Task[float]:
        """From the counts, since equal transitions have equal losses."""
        return (yield from self.tables(model, dataset, smoothing=0)).training_nll()

    def count_parameters(self, dataset: Dataset) -> Task[int]:
        """Without building the table, which takes 100 MB for 5,000 tokens."""
        yield from self.resolved(dataset)  # which refuses a table that is too large
        return int(len(dataset.vocabulary) ** (self.context + 1))

    def insides(self, model: Model, walk: Walk) -> Insides:
        return table_insides(model, walk)
