"""The random parts of training. None draws from torch's global generator, which threads share."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from bigram_gui.core.arrays import Floats, Ints


def shuffled_batches(weights: Floats, size: int, random: np.random.Generator) -> Iterator[Ints]:
    """Pass after pass, in which each example comes up in proportion to its weight."""
    cumulative = np.cumsum(weights)
    count = -(-len(cumulative) // size) * size
    while True:
        marks = (np.arange(count) + random.random()) * (cumulative[-1] / count)
        picks = random.permutation(np.searchsorted(cumulative[:-1], marks, "right"))
        yield from picks.reshape(-1, size)


class Dropout:
    """Drawing a mask costs a fifth of a step; a window into one long mask is free."""

    def __init__(self, share: float, length: int, random: np.random.Generator) -> None:
        self._share, self._random = share, random
        self._mask = self._long_mask(length)

    def __call__(self, x: Tensor) -> Tensor:
        if len(self._mask) < 2 * x.numel():
            self._mask = self._long_mask(4 * x.numel())
        start = int(self._random.integers(len(self._mask) - x.numel()))
        if not self._share:
            return x
        return x * self._mask[start : start + x.numel()].view_as(x)

    def _long_mask(self, length: int) -> Tensor:
        kept = self._random.random(length, dtype=np.float32) >= self._share
        return torch.from_numpy(kept / np.float32(1 - self._share))


def as_ids(values: Ints) -> Tensor:
    return torch.from_numpy(values.astype(np.int64))
