"""The one interface that scoring, sampling and the heatmap use."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, distinct_rows, row_blocks
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

Transition = tuple[tuple[int, ...], int]  # the tokens so far, and the next one
# What a model remembers of a batch of unfinished words. Only the model looks inside it. Others
# may take its len(), and pick words from it with state[rows], where rows is an array of indices.
State: TypeAlias = Any


class Model(ABC):
    """An immutable distribution over the next token.

    By default it remembers a window of the last `context` tokens, and `log_probs` is all that a
    subclass defines. One that remembers more is a `WholeWordModel`.
    """

    vocabulary: Vocabulary

    @property
    def reads_whole_words(self) -> bool:
        return False

    @property
    def learns_logits(self) -> bool:
        """Whether `logits` are the output of its weights, and so worth a look."""
        return False

    @property
    def why_unusable(self) -> str:
        """Why it can only be listed, such as code that may not run yet; "" if it can be used."""
        return ""

    def warm_up(self) -> Task[None]:
        """Load whatever its first use would wait for."""
        yield from ()

    @property
    @abstractmethod
    def context(self) -> int: ...

    @property
    @abstractmethod
    def parameters(self) -> int:
        """How many numbers the model stores."""

    @abstractmethod
    def log_probs(self, contexts: Ints) -> Floats:
        """[B, context] -> [B, V]. A word's start is padded with boundaries on the left."""

    def logits(self, contexts: Ints) -> Floats:
        """[B, context] -> [B, V]: scores whose softmax is the probabilities."""
        return self.log_probs(contexts)

    def log_probs_of(self, contexts: Ints, targets: Ints) -> Floats:
        """[B, context], [B] -> [B]. A sparse model may override this to skip building rows."""
        distinct, places = distinct_rows(contexts, len(self.vocabulary))
        result = np.empty(len(targets))
        for block in row_blocks(len(distinct), len(self.vocabulary)):
            inside = np.flatnonzero((places >= block.start) & (places < block.stop))
            rows = self.log_probs(distinct[block])
            result[inside] = rows[places[inside] - block.start, targets[inside]]
        return result

    def leaves(self) -> list["Model"]:
        """The models that it is mixed or translated from, or else itself."""
        return [self]

    def count_tables(self) -> list[tuple[NGrams, Ints]]:
        """The counts that its odds follow from, each with the ids [V] that it has for the tokens.

        Empty if anything else, such as a network, has a say.
        """
        return []

    def start(self, count: int) -> State:
        """So many words, with no token yet."""
        return np.zeros((count, self.context), dtype=np.uint16)

    def advance(self, state: State, tokens: Ints) -> State:
        """The words with one more token each. `state` itself stays as it is."""
        window = np.empty_like(state, order="F")
        window[:, :-1] = state[:, 1:]
        window[:, -1:] = tokens[:, None]
        return window

    def distinct_log_probs(self, state: State) -> tuple[Floats, Ints]:
        """What comes next, as rows [D, V] that words share, and each word's row [B]."""
        size = len(self.vocabulary)
        contexts, rows = distinct_rows(state, size)
        blocks = [self.log_probs(contexts[block]) for block in row_blocks(len(contexts), size)]
        return np.concatenate(blocks), rows

    def next_log_probs(self, state: State) -> Floats:
        """[B, V]: what comes next in each word."""
        log_probs, rows = self.distinct_log_probs(state)
        return log_probs[rows]

    def after(self, ids: Sequence[int]) -> State:
        """One word that starts with these tokens."""
        state = self.start(1)
        for token in ids:
            state = self.advance(state, np.array([token]))
        return state

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        """[transitions]: the log-probability of each step of some whole words."""
        return self.log_probs_of(corpus.contexts(self.context), corpus.targets)


def padded(ids: Sequence[int], context: int) -> tuple[int, ...]:
    """The last `context` ids of a word's start, with boundaries on the left to fill the length."""
    return ((BOUNDARY,) * context + tuple(ids))[len(ids) :]


def unpadded(context: Sequence[int]) -> tuple[int, ...]:
    """A context as a reader writes it, with one boundary at most."""
    return tuple(context[max(0, context.count(BOUNDARY) - 1) :])


def as_contexts(*contexts: Sequence[int]) -> Ints:
    """[contexts, length]: some runs of token ids, as the array that a model takes."""
    return np.array(contexts, dtype=np.int64)
