"""Words as one stream of token ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, ranges
from bigram_gui.core.text.vocabulary import BOUNDARY


@dataclass(frozen=True, eq=False)
class Corpus:
    """Some words with their weights, as one stream of token ids.

    `emma, ava` is the stream `. e m m a . a v a .`; transition t leads from t to t + 1.
    """

    words: Sequence[str]
    stream: Ints  # [transitions + 1]
    weights: Floats  # [words]: how much each word counts

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def starts(self) -> Ints:
        """[words + 1]: where each boundary stands in the stream."""
        return np.flatnonzero(self.stream == BOUNDARY)

    @cached_property
    def steps(self) -> Ints:
        """[words]: each word's transitions, one more than its tokens."""
        return np.diff(self.starts)

    @property
    def targets(self) -> Ints:
        return self.stream[1:]

    @property
    def transition_weights(self) -> Floats:
        return np.repeat(self.weights, self.steps)

    def contexts(self, length: int) -> Ints:
        """[transitions, length]: what precedes each target, padded with boundaries."""
        columns = np.zeros((length, len(self.targets)), dtype=self.stream.dtype)
        if length:
            columns[-1] = self.stream[:-1]
        for column in range(length - 2, -1, -1):
            later = columns[column + 1]
            columns[column, 1:] = later[:-1] * (later[1:] != BOUNDARY)
        return columns.T

    def subset(self, indices: Ints) -> "Corpus":
        positions = ranges(self.starts[indices] + 1, self.steps[indices])
        stream = np.concatenate([self.stream[:1], self.stream[positions]])
        return Corpus([self.words[i] for i in indices.tolist()], stream, self.weights[indices])

    def chunks(self, transitions: int) -> Iterator["Corpus"]:
        """Runs of whole words, of about so many transitions each."""
        cuts = np.searchsorted(self.starts, np.arange(0, len(self.targets), transitions))
        for first, last in pairwise(np.unique(np.append(cuts, len(self))).tolist()):
            stream = self.stream[self.starts[first] : self.starts[last] + 1]
            yield Corpus(self.words[first:last], stream, self.weights[first:last])

    def words_with(self, run: Sequence[int], most: int) -> list[tuple[int, int]]:
        """(word, position) for the first words that hold a run of ids. Position 0 is the `.`."""
        hits = np.flatnonzero(self.stream[: max(0, len(self.stream) - len(run) + 1)] == run[0])
        for offset, token in enumerate(run[1:], start=1):
            hits = hits[self.stream[hits + offset] == token]
        hits = hits[hits < len(self.targets)][: most * 8]
        words, first = np.unique(np.searchsorted(self.starts, hits, "right") - 1, return_index=True)
        positions = hits[first] - self.starts[words]
        return list(zip(words.tolist(), positions.tolist(), strict=True))[:most]
