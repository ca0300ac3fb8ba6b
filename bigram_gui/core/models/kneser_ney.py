"""Interpolated modified Kneser-Ney (Chen and Goodman, 1998), with KenLM's conventions."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints, log, rank
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import Level, NGrams, pick
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True, eq=False)
class Order:
    """p(token | context) = share[cell] + backoff[row] * p(token | shorter context)"""

    share: Floats  # [cells]
    backoff: Floats  # [rows]
    real: Bools  # [rows]: False for a context that only pads a shorter one with boundaries


@dataclass(frozen=True, eq=False)
class KneserNeyModel(Model):
    vocabulary: Vocabulary
    ngrams: NGrams
    orders: tuple[Order, ...]  # by context length, from 0

    @property
    def context(self) -> int:
        return self.ngrams.context

    @property
    def parameters(self) -> int:
        return sum(int(np.count_nonzero(order.share) + order.real.sum()) for order in self.orders)

    def log_probs(self, contexts: Ints) -> Floats:
        size = len(self.vocabulary)
        # Contexts that end alike share their lower orders, so each distinct row is built once.
        table: Floats = np.full((1, size), 1 / size)
        result = np.empty((len(contexts), size))
        live: Ints = np.arange(len(contexts))  # the contexts seen at every length so far
        places: Ints = np.zeros(len(contexts), dtype=np.intp)  # their rows in `table`
        for level, order, rows in self._walk(contexts):
            seen = rows[live] >= 0
            result[live[~seen]] = table[places[~seen]]
            live, shorter = live[seen], places[seen]
            distinct, places = rank(rows[live], level.rows_seen)
            parent = np.empty(len(distinct), dtype=np.intp)
            parent[places] = shorter
            table = table[parent] * order.backoff[distinct, None]
            table += level.dense(distinct, order.share)
        result[live] = table[places]
        return log(result)

    def log_probs_of(self, contexts: Ints, targets: Ints) -> Floats:
        return log(self.contributions(contexts, targets).sum(axis=0))

    def contributions(self, contexts: Ints, targets: Ints) -> Floats:
        """[context + 2, B]: the parts of each probability: the even guess, then context 0, 1, …"""
        parts, left = [], np.ones(len(targets))
        for level, order, rows in reversed(self._walk(contexts)):
            parts.append(left * pick(order.share, level.cells(rows, targets)))
            left = left * pick(order.backoff, rows, missing=1.0)
        return np.array([left / len(self.vocabulary), *reversed(parts)])

    def _walk(self, contexts: Ints) -> list[tuple[Level, Order, Ints]]:
        return list(zip(self.ngrams.levels, self.orders, self.ngrams.rows(contexts), strict=True))


def estimate_kneser_ney(vocabulary: Vocabulary, ngrams: NGrams) -> KneserNeyModel:
    orders = []
    real = at_word_start = np.zeros(1, dtype=bool)
    for length, level in enumerate(ngrams.levels):
        shorter, oldest = np.divmod(level.row_keys, level.size)
        real = ~at_word_start[shorter]
        at_word_start = (oldest == BOUNDARY) & (length > 0)
        counts = level.counts
        if length < ngrams.context:
            # Nothing can precede a word's start, so those n-grams keep their raw counts.
            continuations = _continuations(level, ngrams.levels[length + 1])
            counts = np.where(at_word_start[level.cell_rows], counts, continuations)
        real_cells = real[level.cell_rows]
        # Interpolating gives fractional counts a discount that is always below the count.
        discount = np.interp(counts, [0, 1, 2, 3], [0, *_discounts(counts[real_cells])])
        totals = level.row_sums(counts)
        share = np.where(real_cells, (counts - discount) / totals[level.cell_rows], 0.0)
        backoff = np.where(real, level.row_sums(discount) / totals, 1.0)
        orders.append(Order(share, backoff, real))
    return KneserNeyModel(vocabulary, ngrams, tuple(orders))


def _continuations(level: Level, longer: Level) -> Ints:
    """[cells]: how many different tokens precede each n-gram."""
    rows = (longer.row_keys // longer.size)[longer.cell_rows]
    keys = rows * level.size + longer.cell_tokens
    return np.bincount(rank(keys, level.rows_seen * level.size)[1])


def _discounts(counts: Floats) -> tuple[float, ...]:
    """What to take from counts of 1, 2, and 3 or more."""
    n = np.bincount(np.rint(np.minimum(counts, 5)).astype(np.intp), minlength=6).tolist()
    if not all(n[1:4]):
        return _FALLBACK_DISCOUNTS
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))
    return discounts if min(discounts) > 0 else _FALLBACK_DISCOUNTS
