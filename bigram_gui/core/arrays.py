"""Array types, and the few NumPy idioms that the models share."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Tensors: TypeAlias = dict[str, NDArray[Any]]  # by name

_CELLS_AT_ONCE = 1 << 18
_KEYS_IN_CACHE = 1 << 14


def random_state(seed: int, *more: int) -> "np.random.RandomState":  # it is slow to import
    """A generator for any 64-bit seed. NumPy promises never to change RandomState's streams."""
    return np.random.RandomState([seed % 2**32, (seed >> 32) % 2**32, *more])


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices over `rows`, so that a [block, width] array stays at a few megabytes."""
    step = max(1, min(4096, _CELLS_AT_ONCE // width))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def rank(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them. All keys are below `bound`."""
    if bound > 16 * len(keys):
        return np.unique(keys, return_inverse=True)
    keys = keys.astype(np.intp, copy=False)  # or NumPy would convert them for each use
    present = np.zeros(bound, dtype=bool)  # a small range needs no sort
    present[keys] = True
    distinct = np.flatnonzero(present)
    places = np.empty(bound, dtype=np.int32)
    places[distinct] = np.arange(len(distinct))
    return distinct, places.take(keys)


def distinct_rows(rows: Ints, base: int) -> tuple[Ints, Ints]:
    """The distinct rows of a [B, k] array of digits below `base`, and each row's place in them."""
    keys: Ints = np.zeros(len(rows), dtype=np.int64)
    bound = 1
    for column in rows.T:
        if bound * base >= 2**63:
            distinct, keys = rank(keys, bound)
            bound = len(distinct)
        keys = keys.astype(np.int64, copy=False) * base + column
        bound *= base
    distinct, places = rank(keys, bound)
    example = np.empty(len(distinct), dtype=np.intp)
    example[places] = np.arange(len(rows))
    return rows[example], places


def find(sorted_keys: Ints, keys: Ints) -> Ints:
    """Each key's index in `sorted_keys`, or -1."""
    if len(sorted_keys) > _KEYS_IN_CACHE:
        # Searches in rising order meet the same memory again, which more than pays for a sort.
        order = np.argsort(keys)
        places = np.empty(len(keys), dtype=np.intp)
        places[order] = np.searchsorted(sorted_keys, keys[order])
    else:
        places = np.searchsorted(sorted_keys, keys)
    places = np.minimum(places, len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """arange(start, start + length) for each pair, joined."""
    offsets = np.cumsum(lengths) - lengths
    joined: Ints = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return joined


def log(values: Floats) -> Floats:
    """The logarithm, where log 0 = -inf is an answer and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_softmax(logits: Floats) -> Floats:
    """Turn each row of logits into log-probabilities, in float64."""
    shifted: Floats = logits.astype(np.float64) - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted
