"""Two models, mixed in a fixed proportion."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.measures.scoring import surprises
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Mixture(Model):
    vocabulary: Vocabulary
    first: Model
    second: Model
    weight: float  # of the first, strictly between 0 and 1

    @property
    def context(self) -> int:
        return max(self.first.context, self.second.context)

    @property
    def parameters(self) -> int:
        return self.first.parameters + self.second.parameters + 1

    def log_probs(self, contexts: Ints) -> Floats:
        return self._mix(*(model.log_probs(own) for model, own in self._parts(contexts)))

    def log_probs_of(self, contexts: Ints, targets: Ints) -> Floats:
        return self._mix(*(m.log_probs_of(own, targets) for m, own in self._parts(contexts)))

    def _parts(self, contexts: Ints) -> list[tuple[Model, Ints]]:
        return [(m, contexts[:, self.context - m.context :]) for m in (self.first, self.second)]

    def _mix(self, first: Floats, second: Floats) -> Floats:
        mixed: Floats = np.log(self.weight * np.exp(first) + (1 - self.weight) * np.exp(second))
        return mixed


def fit_mixture(first: Model, second: Model, validation: Corpus) -> Task[Mixture]:
    """Choose the weight, to the nearest 1 %, that gives the validation words the lowest loss."""
    p = np.exp(-(yield from surprises(first, validation)))
    q = np.exp(-(yield from surprises(second, validation)))
    importance = validation.transition_weights
    weights = [percent / 100 for percent in range(1, 100)]
    best = max(weights, key=lambda weight: importance @ np.log(weight * p + (1 - weight) * q))
    return Mixture(first.vocabulary, first, second, best)
