"""How a seed becomes tokens: as three generations of torch.multinomial do it, and `fast`."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Floats, Ints, log

_MODULUS, _MULTIPLIER = 2**31 - 1, 1132489760  # MKL's generator MCG31m1


def torch_rule(name: str, seed: int) -> Callable[[Floats], int]:
    """A function that draws one token from probabilities [V]. All its draws share one stream."""
    stream = np.random.RandomState(seed % 2**32)

    def words(count: int) -> NDArray[np.uint64]:
        return stream.randint(0, 2**32, count, dtype=np.uint32).astype(np.uint64)

    def uniforms(count: int) -> Floats:
        both = words(2 * count)
        return ((both[::2] << 32 | both[1::2]) % 2**53) / 2**53

    def by_cumulative_sum(probs: Floats) -> int:
        cumulative = np.cumsum(probs)
        return int(np.searchsorted(cumulative, uniforms(1)[0] * cumulative[-1]))

    def by_mkl_race(probs: Floats) -> int:
        first = int(words(1)[0]) % _MODULUS or 1
        noise = first * _multiplier_powers(len(probs)) % _MODULUS / _MODULUS
        return int(np.argmax(probs / -np.log(noise)))

    def by_uniform_race(probs: Floats) -> int:
        return int(np.argmax(probs / -log(1 - uniforms(len(probs)))))

    return {
        "torch-1.13": by_cumulative_sum,
        "torch-2.6": by_mkl_race,
        "torch-2.7": by_uniform_race,
    }[name]


@cache
def _multiplier_powers(count: int) -> Ints:
    return np.array([pow(_MULTIPLIER, power, _MODULUS) for power in range(count)], dtype=np.int64)


def word_streams(seed: int, first: int, count: int) -> NDArray[np.uint64]:
    """The start of a random stream for each of the words numbered first, first + 1, …"""
    numbers = np.arange(first, first + count, dtype=np.uint64)
    return _splitmix(
        _splitmix(np.array([seed % 2**64], dtype=np.uint64), 0) ^ _splitmix(numbers, 0), 0
    )


def stream_uniforms(streams: NDArray[np.uint64], step: int) -> Floats:
    """Each stream's uniform number for one step, in [0, 1)."""
    return (_splitmix(streams, step) >> 11).view(np.int64) * 2.0**-53


def _splitmix(states: NDArray[np.uint64], step: int) -> NDArray[np.uint64]:
    """Output number `step` of SplitMix64 (Steele, Lea and Flood, 2014) from each state."""
    z = states + np.uint64((step + 1) * 0x9E3779B97F4A7C15 % 2**64)
    z = (z ^ z >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(z ^ z >> 31, dtype=np.uint64)


def pick_tokens(probs: Floats, rows: Ints, uniforms: Floats) -> Ints:
    """For each draw, the first token of its row whose cumulative probability passes its uniform."""
    width = 1 << (probs.shape[1] - 1).bit_length()
    cumulative = np.ones((len(probs), width))
    sums = np.cumsum(probs, axis=1)
    cumulative[:, : probs.shape[1]] = sums / sums[:, -1:]
    flat, starts = cumulative.ravel(), rows.astype(np.intp) * width
    places: Ints = starts.copy()
    while width := width // 2:  # a binary search in every row at once
        places += (flat[places + (width - 1)] <= uniforms) * width
    return np.asarray(places - starts)
