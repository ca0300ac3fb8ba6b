"""Several models, mixed in fixed proportions at every step."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log
from bigram_gui.core.measures.scoring import surprises
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.models.translated import in_one_vocabulary
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary

_MOST_ROUNDS, _SETTLED = 300, 1e-5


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
    """A weighted mean of several models' probabilities. Make one with `mix`."""

    vocabulary: Vocabulary
    parts: tuple[Model, ...]
    shares: tuple[float, ...]  # they sum to 1

    @property
    def reads_whole_words(self) -> bool:
        return any(part.reads_whole_words for part in self.parts)

    @property
    def why_unusable(self) -> str:
        return next(filter(None, (part.why_unusable for part in self.parts)), "")

    def warm_up(self) -> Task[None]:
        for part in self.parts:
            yield from part.warm_up()

    @property
    def context(self) -> int:
        return max(part.context for part in self.parts)

    @property
    def parameters(self) -> int:
        return sum(part.parameters + 1 for part in self.parts) - 1

    def leaves(self) -> list[Model]:
        return [leaf for part in self.parts for leaf in part.leaves()]

    def count_tables(self) -> list[tuple[NGrams, Ints]]:
        tables = [part.count_tables() for part in self.parts]
        return [table for each in tables for table in each] if all(tables) else []

    def log_probs(self, contexts: Ints) -> Floats:
        return self._mix(part.log_probs(self._window(part, contexts)) for part in self.parts)

    def log_probs_of(self, contexts: Ints, targets: Ints) -> Floats:
        return self._mix(
            part.log_probs_of(self._window(part, contexts), targets) for part in self.parts
        )

    def start(self, count: int) -> State:
        return States(tuple(part.start(count) for part in self.parts))

    def advance(self, state: State, tokens: Ints) -> State:
        pairs = zip(self.parts, state.parts, strict=True)
        return States(tuple(part.advance(own, tokens) for part, own in pairs))

    def distinct_log_probs(self, state: State) -> tuple[Floats, Ints]:
        pairs = zip(self.parts, state.parts, strict=True)
        return self._mix(part.next_log_probs(own) for part, own in pairs), np.arange(len(state))

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        return self._mix(part.transition_log_probs(corpus) for part in self.parts)

    def _window(self, part: Model, contexts: Ints) -> Ints:
        return contexts[:, self.context - part.context :]

    def _mix(self, log_probs: Iterable[Floats]) -> Floats:
        terms = [share * np.exp(each) for share, each in zip(self.shares, log_probs, strict=True)]
        return log(sum(terms[1:], terms[0]))


def mix(parts: Sequence[Model], shares: Sequence[float]) -> Mixture:
    """Mix models in these shares, over the union of their tokens."""
    parts = in_one_vocabulary(*parts)
    return Mixture(parts[0].vocabulary, tuple(parts), tuple(shares))


def fit_mixture(parts: Sequence[Model], dataset: Dataset) -> Task[Mixture]:
    """Mix models in the shares that give the validation words the lowest loss."""
    parts = in_one_vocabulary(*parts)
    validation = dataset.in_vocabulary(parts[0].vocabulary).validation
    assert validation
    losses = []
    for part in parts:
        losses.append((yield from surprises(part, validation)))
    probs = np.exp(-np.array(losses)) + 1e-300  # [parts, transitions]
    importance = validation.transition_weights / validation.transition_weights.sum()
    shares = np.full(len(parts), 1 / len(parts))
    for _ in range(_MOST_ROUNDS):
        yield Progress("Blending")
        # Expectation-maximisation: a part's next share is how much of the data it explains now.
        before, shares = shares, shares * (probs @ (importance / (shares @ probs)))
        if np.abs(shares - before).max() < _SETTLED:
            break
    return mix(parts, (shares / shares.sum()).tolist())
