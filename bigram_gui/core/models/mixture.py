"""Two models, mixed in a fixed proportion at every step."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log
from bigram_gui.core.measures.scoring import surprises
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.models.translated import in_one_vocabulary
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class States:
    """The states of several models, for the same words."""

    parts: tuple[State, ...]

    def __len__(self) -> int:
        return len(self.parts[0])

    def __getitem__(self, rows: Ints) -> "States":
        return States(tuple(part[rows] for part in self.parts))


@dataclass(frozen=True, eq=False)
class Mixture(Model):
    """Make one with `mix`, which gives both parts one vocabulary."""

    vocabulary: Vocabulary
    first: Model
    second: Model
    weight: float  # of the first, strictly between 0 and 1

    def __post_init__(self) -> None:
        assert self.first.vocabulary == self.second.vocabulary == self.vocabulary

    @property
    def reads_whole_words(self) -> bool:
        return self.first.reads_whole_words or self.second.reads_whole_words

    @property
    def context(self) -> int:
        return max(self.first.context, self.second.context)

    @property
    def parameters(self) -> int:
        return self.first.parameters + self.second.parameters + 1

    def count_tables(self) -> list[tuple[NGrams, Ints]]:
        first, second = self.first.count_tables(), self.second.count_tables()
        return first + second if first and second else []

    def log_probs(self, contexts: Ints) -> Floats:
        first, second = self._windows(contexts)
        return self._mix(self.first.log_probs(first), self.second.log_probs(second))

    def log_probs_of(self, contexts: Ints, targets: Ints) -> Floats:
        first, second = self._windows(contexts)
        return self._mix(
            self.first.log_probs_of(first, targets), self.second.log_probs_of(second, targets)
        )

    def start(self, count: int) -> State:
        return States((self.first.start(count), self.second.start(count)))

    def advance(self, state: State, tokens: Ints) -> State:
        first, second = state.parts
        return States((self.first.advance(first, tokens), self.second.advance(second, tokens)))

    def distinct_log_probs(self, state: State) -> tuple[Floats, Ints]:
        first, second = state.parts
        mixed = self._mix(self.first.next_log_probs(first), self.second.next_log_probs(second))
        return mixed, np.arange(len(state))

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        return self._mix(
            self.first.transition_log_probs(corpus), self.second.transition_log_probs(corpus)
        )

    def _windows(self, contexts: Ints) -> list[Ints]:
        return [contexts[:, self.context - part.context :] for part in (self.first, self.second)]

    def _mix(self, first: Floats, second: Floats) -> Floats:
        return log(self.weight * np.exp(first) + (1 - self.weight) * np.exp(second))


def mix(first: Model, second: Model, weight: float) -> Mixture:
    first, second = in_one_vocabulary(first, second)
    return Mixture(first.vocabulary, first, second, weight)


def fit_mixture(first: Model, second: Model, validation: Corpus) -> Task[Mixture]:
    """Choose the weight, to the nearest 1 %, that gives the validation words the lowest loss.

    Both models use the vocabulary that `validation` is written in.
    """
    p = np.exp(-(yield from surprises(first, validation)))
    q = np.exp(-(yield from surprises(second, validation)))
    importance = validation.transition_weights
    weights = [percent / 100 for percent in range(1, 100)]
    best = max(weights, key=lambda weight: importance @ np.log(weight * p + (1 - weight) * q))
    return mix(first, second, best)
