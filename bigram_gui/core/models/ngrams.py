"""Sparse counts of what follows each context, for every context length up to a limit."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, find, ranges, rank
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus


class Place(NamedTuple):
    """Where some transitions stand in one level. -1 is for what was never seen."""

    rows: Ints
    cells: Ints


@dataclass(frozen=True, eq=False)
class CountTable:
    """The table for one context length. Only the rows and cells that were seen exist.

    A row's key is (the row of its context without the oldest token) * V + the oldest token. So
    keys grow with the data and not with V ** length, and cannot overflow.
    """

    size: int  # V
    row_keys: Ints  # sorted
    cell_keys: Ints  # sorted; row * V + next token
    counts: Floats  # [cells]

    @property
    def rows_seen(self) -> int:
        return len(self.row_keys)

    @property
    def cells_seen(self) -> int:
        return len(self.cell_keys)

    @cached_property
    def cell_rows(self) -> Ints:
        return self.cell_keys // self.size

    @cached_property
    def cell_tokens(self) -> Ints:
        return self.cell_keys % self.size

    @cached_property
    def totals(self) -> Floats:
        return self.row_sums(self.counts)

    @cached_property
    def without_oldest(self) -> tuple[Ints, Ints]:
        """The cell keys of the level below, and `shorter_cells`."""
        shorter_rows = self.row_keys // self.size
        keys = shorter_rows[self.cell_rows] * self.size + self.cell_tokens
        return rank(keys, (int(shorter_rows[-1]) + 1) * self.size)

    @property
    def shorter_cells(self) -> Ints:
        """[cells]: where each n-gram stands in the level below, without its oldest token."""
        return self.without_oldest[1]

    @cached_property
    def _row_starts(self) -> Ints:
        return np.append(0, np.cumsum(np.bincount(self.cell_rows)))

    def row_sums(self, values: Floats) -> Floats:
        return np.bincount(self.cell_rows, values).astype(np.float64, copy=False)

    def dense(self, rows: Ints, values: Floats) -> Floats:
        """[B, V]: the rows of `values` [cells], with 0 for what was never seen (row -1)."""
        table = np.zeros((len(rows), self.size))
        seen = np.flatnonzero(rows >= 0)
        starts = self._row_starts[rows[seen]]
        lengths = self._row_starts[rows[seen] + 1] - starts
        cells = ranges(starts, lengths)
        table[np.repeat(seen, lengths), self.cell_tokens[cells]] = values[cells]
        return table

    def cells(self, rows: Ints, tokens: Ints) -> Ints:
        """[B]: the index of each (row, next token), or -1."""
        return find(self.cell_keys, rows * self.size + tokens)

    def lookup(self, place: Place) -> tuple[Floats, Floats]:
        """[B] twice: each cell's count, and its row's total."""
        return pick(self.counts, place.cells), pick(self.totals, place.rows)


def pick(values: Floats, indices: Ints, missing: float = 0.0) -> Floats:
    """values[indices], with `missing` for -1."""
    return np.where(indices >= 0, values[indices], missing)


@dataclass(frozen=True, eq=False)
class NGrams:
    """The counts of what follows each context, for every context length up to a limit."""

    levels: tuple[CountTable, ...]  # by context length, from 0

    @property
    def context(self) -> int:
        return len(self.levels) - 1

    @property
    def top(self) -> CountTable:
        return self.levels[-1]

    def shortened(self, context: int) -> "NGrams":
        return NGrams(self.levels[: context + 1])

    def rows(self, contexts: Ints) -> list[Ints]:
        """For each level, the row [B] of each context's last tokens, or -1 if never seen."""
        rows: list[Ints] = [np.zeros(len(contexts), dtype=np.int64)]
        for length, level in enumerate(self.levels[1:], start=1):
            rows.append(find(level.row_keys, rows[-1] * level.size + contexts[:, -length]))
        return rows

    def locate(self, contexts: Ints, targets: Ints) -> list[Place]:
        """For each level, where each transition stands in it."""
        return [
            Place(rows, level.cells(rows, targets))
            for level, rows in zip(self.levels, self.rows(contexts), strict=True)
        ]

    def table(self, contexts: Ints) -> Floats:
        """[B, V]: how often each token followed each context."""
        return self.top.dense(self.rows(contexts)[-1], self.top.counts)

    def lookup(self, contexts: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """[B] twice: each transition's count, and its row's total."""
        rows = self.rows(contexts)[-1]
        return self.top.lookup(Place(rows, self.top.cells(rows, targets)))

    def seen_contexts(self) -> Ints:
        """[rows, context]: the tokens of each row of the top level."""
        return self.contexts_of(np.arange(self.top.rows_seen))

    def contexts_of(self, rows: Ints) -> Ints:
        """[B, context]: the tokens of some rows of the top level."""
        contexts = np.empty((len(rows), self.context), dtype=np.int64)
        for column, level in enumerate(reversed(self.levels[1:])):
            rows, contexts[:, column] = np.divmod(level.row_keys[rows], level.size)
        return contexts


def count_ngrams(corpus: Corpus, size: int, context: int) -> Task[NGrams]:
    """Count what follows each context in some words. `size` is the number of tokens."""
    if not corpus.weights.all():
        corpus = corpus.subset(np.flatnonzero(corpus.weights))
    contexts, weights = corpus.contexts(context), corpus.transition_weights
    row_keys: Ints = np.zeros(1, dtype=np.int64)
    rows: Ints = np.zeros(len(weights), dtype=np.int32)  # [transitions]
    keys = np.empty(len(weights), dtype=np.int64)  # used over and over: fresh memory is slow

    def extended(rows: Ints, tokens: Ints) -> Ints:
        np.multiply(rows, size, out=keys, dtype=np.int64)
        return np.add(keys, tokens, out=keys)

    keys_of_rows = [row_keys]
    for length in range(1, context + 1):
        yield Progress("Counting", length - 1, context + 1)
        row_keys, rows = rank(extended(rows, contexts[:, -length]), len(row_keys) * size)
        keys_of_rows.append(row_keys)
    yield Progress("Counting", context, context + 1)
    extended(rows, corpus.targets)
    del rows  # a huge list's memory is at its peak here
    cell_keys, keys[:] = rank(keys, len(row_keys) * size)  # bincount would widen a copy
    levels = [CountTable(size, row_keys, cell_keys, np.bincount(keys, weights).astype(np.float64))]
    # Only the longest context takes a pass over the words. Each shorter one sums the one above.
    for row_keys in reversed(keys_of_rows[:-1]):
        yield Progress("Counting", context, context + 1)
        cell_keys, places = levels[-1].without_oldest
        counts = np.bincount(places, levels[-1].counts).astype(np.float64, copy=False)
        levels.append(CountTable(size, row_keys, cell_keys, counts))
    return NGrams(tuple(reversed(levels)))
