"""How a seed becomes tokens: as three generations of torch.multinomial do it, and `fast`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from bigram_gui.core.arrays import Floats, Ints, log

_MODULUS, _MULTIPLIER = 2**31 - 1, 1132489760  # MKL's generator MCG31m1


@dataclass(frozen=True)
class TorchRule:
    """A way in which torch.multinomial has turned a seed into tokens.

    A draw's random numbers do not depend on the odds, so they can be made in blocks.
    """

    numbers: Callable[[RandomState, int, int], Floats]  # (stream, draws, V) -> [draws, some]
    pick: Callable[[Floats, Floats], Ints]  # odds [B, V] and numbers [B, some] -> tokens [B]


def torch_stream(seed: int) -> RandomState:
    """One stream serves all the draws, one after another."""
    return RandomState(seed % 2**32)


def _words(stream: RandomState, count: int) -> NDArray[np.uint64]:
    return stream.randint(0, 2**32, count, dtype=np.uint32).astype(np.uint64)


def _uniforms(stream: RandomState, draws: int, each: int) -> Floats:
    both = _words(stream, 2 * draws * each)
    return (((both[::2] << 32 | both[1::2]) % 2**53) / 2**53).reshape(draws, each)


def _one_uniform(stream: RandomState, draws: int, _size: int) -> Floats:
    return _uniforms(stream, draws, 1)


def _by_cumulative_sum(odds: Floats, uniforms: Floats) -> Ints:
    cumulative = odds.cumsum(axis=1)
    return np.asarray((cumulative >= uniforms * cumulative[:, -1:]).argmax(axis=1))


def _one_mkl_seed(stream: RandomState, draws: int, _size: int) -> Floats:
    return np.maximum(_words(stream, draws) % _MODULUS, 1).astype(np.float64)[:, None]


def _by_mkl_race(odds: Floats, seeds: Floats) -> Ints:
    products = seeds.astype(np.int64) * _multiplier_powers(odds.shape[1])
    products -= products // _MODULUS * _MODULUS  # NumPy divides far faster than it takes %
    return _by_race(odds, -np.log(products / _MODULUS))


def _waiting_times(stream: RandomState, draws: int, size: int) -> Floats:
    return -log(1 - _uniforms(stream, draws, size))


def _by_race(odds: Floats, waiting_times: Floats) -> Ints:
    return np.asarray((odds / waiting_times).argmax(axis=1))


TORCH_RULES = {
    "torch-1.13": TorchRule(_one_uniform, _by_cumulative_sum),
    "torch-2.6": TorchRule(_one_mkl_seed, _by_mkl_race),
    "torch-2.7": TorchRule(_waiting_times, _by_race),
}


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
