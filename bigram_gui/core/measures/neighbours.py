"""The real words that are fewest edits away. An edit changes, adds or drops one token."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset

OLD_WORDS = 20  # the 20 of OLD20
_COMPARISONS_AT_ONCE = 1 << 23
_UNKNOWN = 0xFFFF
_FAR = 255  # more edits than the longest word has tokens


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """The neighbours of each word that was asked about. A word is never its own neighbour."""

    words: list[tuple[str, ...]]  # the real words one edit away, sorted
    old20: Floats  # the mean edits to the 20 nearest; NaN if the list has fewer
    substitutions: Ints  # how many of the neighbours are as long as the word: Coltheart's N

    @property
    def counts(self) -> Ints:
        return np.array([len(words) for words in self.words], dtype=np.int64)


def _coded(stream: Ints) -> list[str]:
    """One character a token, so that an edit is a token's edit, whatever its spelling."""
    return stream.astype("<u2").tobytes().decode("utf-16-le").split("\0")[:-1]


def _edits(words: Sequence[str], real: Sequence[str]) -> Iterator[tuple[slice, Ints]]:
    """Blocks of the table [words, real] of edit distances, between coded words."""
    from rapidfuzz import distance, process  # noqa: PLC0415 - not needed to start

    step = max(1, _COMPARISONS_AT_ONCE // max(1, len(real)))
    for start in range(0, len(words), step):
        block = slice(start, start + step)
        scorer = distance.Levenshtein.distance
        yield block, process.cdist(words[block], real, scorer=scorer, dtype=np.uint8)


def _mean_of_nearest(edits: Ints) -> float:
    """A row holds few distinct values, so counting up from the least beats sorting it."""
    total, found = 0, 0
    distance = int(edits.min())
    while found < OLD_WORDS:
        if distance == _FAR:
            return np.nan
        taken = min(int(np.count_nonzero(edits == distance)), OLD_WORDS - found)
        total += taken * distance
        found += taken
        distance += 1
    return total / OLD_WORDS


class Neighbours:
    """Finds a word's nearest among all of a list's distinct words, the held-out ones too."""

    def __init__(self, dataset: Dataset) -> None:
        dataset = dataset.unmerged
        self._vocabulary = dataset.vocabulary
        parts = [dataset.whole, *([dataset.validation, dataset.test] * bool(dataset.given_parts))]
        codes: dict[str, str] = {}
        for part in filter(None, parts):
            codes.update(zip(part.words, _coded(part.targets), strict=True))
        self.words, self._coded = list(codes), list(codes.values())

    def nearest(self, words: Sequence[str]) -> Task[tuple[list[str], Ints]]:
        """For each word, the nearest real word and the number of edits between them."""
        nearest: list[str] = []
        distances = np.zeros(len(words), dtype=np.int64)
        label = "Finding the nearest real words"
        coded = yield from self._code(words, label)
        for block, edits in _edits(coded, self._coded):
            yield Progress(label, block.start, len(words))
            nearest += [self.words[index] for index in edits.argmin(axis=1)]
            distances[block] = edits.min(axis=1)
        return nearest, distances

    def around(self, words: Sequence[str]) -> Task[Neighbourhoods]:
        """Find each word's neighbours and its OLD20."""
        neighbours: list[tuple[str, ...]] = []
        old20: list[float] = []
        substitutions: list[int] = []
        label = "Finding neighbours"
        coded = yield from self._code(words, label)
        for block, edits in _edits(coded, self._coded):
            yield Progress(label, block.start, len(words))
            for word, row in zip(coded[block], edits, strict=True):
                if row[closest := row.argmin()] == 0:  # the word itself
                    row[closest] = _FAR
                found = np.flatnonzero(row == 1).tolist()
                neighbours.append(tuple(sorted(self.words[index] for index in found)))
                old20.append(_mean_of_nearest(row))
                substitutions.append(sum(len(self._coded[index]) == len(word) for index in found))
        return Neighbourhoods(neighbours, np.array(old20), np.array(substitutions))

    def _code(self, words: Sequence[str], label: str) -> Task[list[str]]:
        ids, split = self._vocabulary.ids, self._vocabulary.spelling.split
        coded = []
        for done, word in enumerate(words):
            if done % 2000 == 0:
                yield Progress(label, 0, len(words))
            coded.append("".join([chr(ids.get(token, _UNKNOWN)) for token in split(word)]))
        return coded
