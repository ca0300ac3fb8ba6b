"""Telling whether two datasets are the same, without keeping their words.

Saved work and methods records hold these values, so how they are worked out must not change.
"""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from bigram_gui.core.progress import Progress, Task, finish
from bigram_gui.core.text.dataset import Dataset

_LINES_AT_ONCE = 20_000
SHORT = 16  # hexadecimal digits of a hash that only the app reads


_of_words = WeakKeyDictionary[Dataset, str]()
_of_splits = WeakKeyDictionary[Dataset, int]()


def words_fingerprint(dataset: Dataset) -> Task[str]:
    """A hash of a dataset's words with their capitals, weights and tokens, however it is split."""
    if dataset not in _of_words:
        texts = []
        for words in (dataset.listed, *dataset.given_parts):
            texts.append((yield from hash_lines(words.as_spelt))[:SHORT])
        for numbers in (dataset.whole.weights, dataset.whole.steps):
            texts.append(hashlib.sha256(numbers.astype("<f8").data).hexdigest())
        _of_words[dataset] = sha256_of([*texts, *dataset.vocabulary.tokens])[:SHORT]
    return _of_words[dataset]


def split_fingerprint(dataset: Dataset) -> int:
    """A checksum of the training and validation words. It is quick, for the window's thread."""
    if dataset not in _of_splits:
        checksum = zlib.crc32("\n".join(dataset.vocabulary.tokens).encode())
        for part in filter(None, (dataset.train, dataset.validation)):
            checksum = zlib.crc32(part.stream.astype("<u2").data, checksum)
            checksum = zlib.crc32(part.weights.astype("<f8").data, checksum)
        _of_splits[dataset] = checksum
    return _of_splits[dataset]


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
