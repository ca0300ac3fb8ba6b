"""Telling whether two datasets are the same, without keeping their words.

Saved work and methods records hold these values, so how they are worked out must not change.
"""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from bigram_gui.core.progress import Progress, Task, finish
from bigram_gui.core.text.dataset import Dataset

_LINES_AT_ONCE = 20_000
SHORT = 16  # hexadecimal digits of a hash that only the app reads


@dataclass(frozen=True)
class Fingerprint:
    """Hashes that stand for a dataset."""

    words: str  # its words with their capitals, weights and tokens, whichever are held out
    split: int  # the tokens and weights of its training and validation words


_known = WeakKeyDictionary[Dataset, Fingerprint]()


def fingerprint(dataset: Dataset) -> Task[Fingerprint]:
    """Work out a dataset's fingerprint. It is kept for as long as the dataset is."""
    if dataset not in _known:
        texts = []
        for words in (dataset.listed, *dataset.given_parts):
            texts.append((yield from hash_lines(words.as_spelt))[:SHORT])
        for numbers in (dataset.whole.weights, dataset.whole.steps):
            texts.append(hashlib.sha256(numbers.astype("<f8").data).hexdigest())
        tokens = dataset.vocabulary.tokens
        split = zlib.crc32("\n".join(tokens).encode())
        for part in filter(None, (dataset.train, dataset.validation)):
            split = zlib.crc32(part.stream.astype("<u2").data, split)
            split = zlib.crc32(part.weights.astype("<f8").data, split)
        _known[dataset] = Fingerprint(sha256_of([*texts, *tokens])[:SHORT], split)
    return _known[dataset]


def hash_lines(lines: Sequence[str]) -> Task[str]:
    """The SHA-256 of a file with these lines, in UTF-8."""
    total = hashlib.sha256()
    for start in range(0, len(lines), _LINES_AT_ONCE):
        yield Progress("Working")
        text = "\n".join([*lines[start : start + _LINES_AT_ONCE], ""])
        total.update(text.encode(errors="replace"))
    return total.hexdigest()


def sha256_of(lines: Iterable[str]) -> str:
    """As `hash_lines`, at once. A line break within a line counts the same from every system."""
    return finish(hash_lines([line.replace("\r\n", "\n").replace("\r", "\n") for line in lines]))
