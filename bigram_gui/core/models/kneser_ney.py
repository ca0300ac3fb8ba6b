"""Interpolated modified Kneser-Ney (Chen and Goodman, 1998), with KenLM's conventions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints, log, rank
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams, Place, pick
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True, eq=False)
class Order:
    """The model's numbers for one context length.

    p(token | context) = share[cell] + backoff[row] * p(token | shorter context)
    """

    share: Floats  # [cells]
    backoff: Floats  # [rows]
    real: Bools  # [rows]: False for a context that only pads a shorter one with boundaries
    discounts: tuple[float, ...]  # from counts of 1, 2, and 3 or more


@dataclass(frozen=True, eq=False)
class KneserNeyModel(Model):
    """A count model that mixes each context's discounted counts with a shorter context's."""

    vocabulary: Vocabulary
    ngrams: NGrams
    orders: tuple[Order, ...]  # by context length, from 0

    @property
    def context(self) -> int:
        return self.ngrams.context

    @property
    def parameters(self) -> int:
        return sum(int(np.count_nonzero(order.share) + order.real.sum()) for order in self.orders)

    def count_tables(self) -> list[tuple[NGrams, Ints]]:
        return [(self.ngrams, np.arange(len(self.vocabulary)))]

    def log_probs(self, contexts: Ints) -> Floats:
        size = len(self.vocabulary)
        # Contexts that end alike share their lower orders, so each distinct row is built once.
        table: Floats = np.full((1, size), 1 / size)
        result = np.empty((len(contexts), size))
        live: Ints = np.arange(len(contexts))  # the contexts seen at every length so far
        places: Ints = np.zeros(len(contexts), dtype=np.intp)  # their rows in `table`
        walk = zip(self.ngrams.levels, self.orders, self.ngrams.rows(contexts), strict=True)
        for level, order, rows in walk:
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
        return self.log_probs_at(self.ngrams.locate(contexts, targets))

    def log_probs_at(self, places: list[Place]) -> Floats:
        """[B]: for transitions that have been located already."""
        return log(self._contributions_at(places).sum(axis=0))

    def contributions(self, contexts: Ints, targets: Ints) -> Floats:
        """[context + 2, B]: the parts of each probability: the even guess, then context 0, 1, …"""
        return self._contributions_at(self.ngrams.locate(contexts, targets))

    def seen_probs(self) -> Iterator[Floats]:
        """For each level, the probability [cells] of every n-gram that was counted."""
        probs = self.orders[0].share + self.orders[0].backoff / len(self.vocabulary)
        yield probs
        for level, order in zip(self.ngrams.levels[1:], self.orders[1:], strict=True):
            probs = order.share + order.backoff[level.cell_rows] * probs[level.shorter_cells]
            yield probs

    def training_nll(self) -> float:
        """Straight from the counts, with no pass over the words."""
        *_, probs = self.seen_probs()
        return float(0.0 - np.average(log(probs), weights=self.ngrams.top.counts))

    def _contributions_at(self, places: list[Place]) -> Floats:
        parts, left = [], np.ones(len(places[0].rows))
        for order, place in zip(reversed(self.orders), reversed(places), strict=True):
            parts.append(left * pick(order.share, place.cells))
            left = left * pick(order.backoff, place.rows, missing=1.0)
        return np.array([left / len(self.vocabulary), *reversed(parts)])


def estimate_kneser_ney(vocabulary: Vocabulary, ngrams: NGrams) -> Task[KneserNeyModel]:
    """Estimate the model from its counts, one context length at a time."""
    orders = []
    for length in range(ngrams.context + 1):
        yield Progress("Smoothing", length, ngrams.context + 1)
        orders.append(estimate_order(ngrams, length))
    return KneserNeyModel(vocabulary, ngrams, tuple(orders))


def estimate_order(ngrams: NGrams, length: int) -> Order:
    """Work out the discounted shares and the backoff weights of one context length.

    The longest context uses its counts. A shorter one counts the tokens that can precede.
    """
    level = ngrams.levels[length]
    real = np.ones(level.rows_seen, dtype=bool)
    if length >= 2:
        real = ~_at_word_start(ngrams, length - 1)[level.row_keys // level.size]
    counts = level.counts
    if length < ngrams.context:
        # Nothing can precede a word's start, so those n-grams keep their raw counts.
        continuations = np.bincount(ngrams.levels[length + 1].shorter_cells)
        counts = np.where(_at_word_start(ngrams, length)[level.cell_rows], counts, continuations)
    real_cells = real[level.cell_rows]
    discounts = _discounts(counts[real_cells])
    # Interpolating gives fractional counts a discount that is always below the count.
    discount = np.interp(counts, [0, 1, 2, 3], [0, *discounts])
    totals = level.row_sums(counts)
    share = np.where(real_cells, (counts - discount) / totals[level.cell_rows], 0.0)
    backoff = np.where(real, level.row_sums(discount) / totals, 1.0)
    return Order(share, backoff, real, discounts)


def _at_word_start(ngrams: NGrams, length: int) -> Bools:
    """[rows]: whether the oldest token of each context of this length is a boundary."""
    if length == 0:
        return np.zeros(1, dtype=bool)
    level = ngrams.levels[length]
    return np.equal(level.row_keys % level.size, BOUNDARY)


def _discounts(counts: Floats) -> tuple[float, ...]:
    """What to take from counts of 1, 2, and 3 or more."""
    n = np.bincount(np.rint(np.minimum(counts, 5)).astype(np.intp), minlength=6).tolist()
    if not all(n[1:4]):
        return _FALLBACK_DISCOUNTS
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))
    return discounts if min(discounts) > 0 else _FALLBACK_DISCOUNTS
