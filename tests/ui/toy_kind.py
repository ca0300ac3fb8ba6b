"""A whole kind of model in one module. A token is likelier the nearer it is to the last one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bigram_gui.core.arrays import log_softmax
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress
from bigram_gui.core.setting import setting
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.core.views.cells import Formula
from bigram_gui.kinds.recipe import CountedRecipe, register


@dataclass(frozen=True, eq=False)
class Nearness(Model):
    vocabulary: Vocabulary
    reach: float
    context = parameters = 1

    def log_probs(self, contexts):
        distances = np.abs(contexts.astype(int) - np.arange(len(self.vocabulary)))
        return log_softmax(-distances / self.reach)


@register
@dataclass(frozen=True, kw_only=True)
class Toy(CountedRecipe):
    kind: ClassVar[str] = "toy"
    title: ClassVar[str] = "Toy"
    reach: float = setting(2.0, "Reach", "How far the next token may be.", 0.1, 99)

    def count(self, dataset):
        yield Progress("Counting")
        return Nearness(dataset.vocabulary, self.reach)

    def explain(self, model, cell):
        return Formula(f"exp(−distance / {self.reach:g}) / the row's sum", "Nearer is likelier.")
