"""Several models with one say: a token is likely only if all of them find it so."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.mixture import States
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.models.translated import in_one_vocabulary
from bigram_gui.core.models.whole_word import WholeWordModel
from bigram_gui.core.text.vocabulary import Vocabulary

# One model's "never" is only a strong "no", or a mix would lose every letter that one list lacks.
_NEVER = -12.0


@dataclass(frozen=True)
class Expert:
    """A model with its weight in a pool. A negative weight counts against what it likes."""

    model: Model
    weight: float


@dataclass(frozen=True, eq=False)
class ProductOfExperts(WholeWordModel):
    """Several models multiplied into one. Make it with `pool`.

    log p = Σ weight × log p(model), less whatever makes p sum to 1.
    A `Mixture` would give each word the style of one list or the other. This gives one half-way.
    """

    vocabulary: Vocabulary
    experts: tuple[Expert, ...]

    @property
    def parameters(self) -> int:
        return sum(expert.model.parameters for expert in self.experts)

    def start(self, count: int) -> States:
        return States(tuple(expert.model.start(count) for expert in self.experts))

    def advance(self, state: State, tokens: Ints) -> States:
        pairs = zip(self.experts, state.parts, strict=True)
        return States(tuple(expert.model.advance(part, tokens) for expert, part in pairs))

    def next_log_probs(self, state: State) -> Floats:
        total = np.zeros((len(state), len(self.vocabulary)))
        for expert, part in zip(self.experts, state.parts, strict=True):
            total += expert.weight * np.maximum(expert.model.next_log_probs(part), _NEVER)
        return log_softmax(total)


def pool(experts: Sequence[Expert]) -> Model:
    """Multiply some models. One alone stays as it is, so that a count model keeps exact filters."""
    if len(experts) == 1:
        return experts[0].model
    models = in_one_vocabulary(*(expert.model for expert in experts))
    pairs = zip(models, experts, strict=True)
    return ProductOfExperts(
        models[0].vocabulary, tuple(Expert(model, expert.weight) for model, expert in pairs)
    )


@dataclass(frozen=True, eq=False)
class Leaning(Model):
    """Leans towards some runs of up to three ids, and away from others."""

    vocabulary: Vocabulary
    logits_after: dict[tuple[int, ...], dict[int, float]]  # a run's start -> its last id -> logit

    @property
    def context(self) -> int:
        return max(1, *map(len, self.logits_after))

    @property
    def parameters(self) -> int:
        return sum(map(len, self.logits_after.values()))

    def log_probs(self, contexts: Ints) -> Floats:
        logits = np.zeros((len(contexts), len(self.vocabulary)))
        for start, following in self.logits_after.items():
            rows = (contexts[:, self.context - len(start) :] == start).all(axis=1)
            logits[np.ix_(rows, list(following))] += list(following.values())
        return log_softmax(logits)
