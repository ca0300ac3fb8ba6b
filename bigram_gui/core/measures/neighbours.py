"""The real word that is fewest edits away from a made-up one."""

from collections.abc import Sequence

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset

_COMPARISONS_AT_ONCE = 1 << 23


def _coded(stream: Ints) -> list[str]:
    """One character a token, so that an edit is a token's edit, whatever its spelling."""
    return stream.astype("<u2").tobytes().decode("utf-16-le").split("\0")[:-1]


class Neighbours:
    def __init__(self, dataset: Dataset) -> None:
        parts: list[Corpus | None] = [dataset.whole]
        if dataset.given_parts:
            parts += [dataset.validation, dataset.test]
        self._vocabulary = dataset.vocabulary
        self._words = [word for part in parts if part for word in part.words]
        self._coded = [word for part in parts if part for word in _coded(part.targets)]

    def nearest(self, words: Sequence[str]) -> Task[tuple[list[str], Ints]]:
        """For each word, the nearest real word and the number of edits between them."""
        from rapidfuzz import distance, process  # noqa: PLC0415 - not needed to start

        ids, split = self._vocabulary.ids, self._vocabulary.spelling.split
        nearest: list[str] = []
        distances = np.zeros(len(words), dtype=np.int64)
        step = max(1, _COMPARISONS_AT_ONCE // len(self._coded))
        for start in range(0, len(words), step):
            yield Progress("Finding the nearest real words", start, len(words))
            block = slice(start, start + step)
            coded = ["".join(chr(ids.get(t, 0xFFFF)) for t in split(w)) for w in words[block]]
            edits = process.cdist(
                coded, self._coded, scorer=distance.Levenshtein.distance, dtype=np.uint8
            )
            nearest += [self._words[index] for index in edits.argmin(axis=1)]
            distances[block] = edits.min(axis=1)
        return nearest, distances
