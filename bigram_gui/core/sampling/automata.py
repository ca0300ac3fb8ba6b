"""Deterministic automata over token ids, as tables: table[state, token] is the next state.

In every table, state 0 is dead, state 1 is the start, and the boundary leads to the dead state.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bigram_gui.core.arrays import Bools, Ints
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.vocabulary import BOUNDARY

DEAD, START = 0, 1
MAX_STATES = 2_000
MAX_CELLS = 20_000_000  # states × tokens, in any one table
_MAX_PAIRS = 1 << 25
_CELLS_AT_ONCE = 1 << 18
_BUILDING = Progress("Working out which words can pass")

S = TypeVar("S", bound=Hashable)
K = TypeVar("K", bound=Hashable)


class TooLarge(Exception):
    """A table would not fit its budget. The search goes on without it."""


@dataclass(frozen=True, eq=False)
class Automaton:
    """A filter as a deterministic automaton, which reads a word token by token."""

    table: Ints  # [states, V]
    accepts: Bools  # [states]: whether a word may end here

    def passes(self, ids: Ints) -> Bools:
        """[words]: for rows of ids that are padded with boundaries."""
        states = np.full(len(ids), START)
        for tokens in ids.T:
            states = np.where(tokens == BOUNDARY, states, self.table[states, tokens])
        return np.asarray(self.accepts[states])

    def over_runs(self, runs: Sequence[Sequence[int]]) -> "Automaton":
        """The same rule for other tokens, each of which stands for a run of these."""
        table = np.empty((len(self.table), len(runs)), dtype=self.table.dtype)
        for token, run in enumerate(runs):
            states = np.arange(len(table))
            for each in run:
                states = self.table[states, each]
            table[:, token] = states
        return Automaton(table, self.accepts)

    def allows_length(self, prefix: Sequence[int], shortest: int, longest: int) -> bool:
        """Whether any word with this start, and a length in this range, passes."""
        reached = np.array([follow(self.table, prefix)])
        for length in range(len(prefix), longest + 1):
            if length >= shortest and self.accepts[reached].any():
                return True
            reached = np.flatnonzero(np.bincount(self.table[reached].ravel()))
        return False


def follow(table: Ints, tokens: Sequence[int]) -> int:
    """The state that some tokens lead to from the start."""
    state = START
    for token in tokens:
        state = int(table[state, token])
    return state


def anything(size: int) -> Automaton:
    """The automaton that every word passes."""
    table = np.zeros((2, size), dtype=np.int32)
    table[START, 1:] = START
    return Automaton(table, np.array([False, True]))


def explore(
    start: S, kinds: Sequence[K], step: Callable[[S, K], S | None], accepts: Callable[[S], bool]
) -> Task[Automaton]:
    """Tabulate a rule. `kinds` holds all that matters of each token; a step to None is dead."""
    columns = {kind: column for column, kind in enumerate(dict.fromkeys(kinds))}
    numbers: dict[S | None, int] = {None: DEAD, start: START}
    states, rows = [start], [[DEAD] * len(columns)]
    for state in states:  # which grows as new ones are met
        yield _BUILDING
        row = []
        for kind in columns:
            following = step(state, kind)
            if following is not None and following not in numbers:
                numbers[following] = len(numbers)
                states.append(following)
            row.append(numbers[following])
        rows.append(row)
        if len(numbers) > MAX_STATES or len(numbers) * len(kinds) > MAX_CELLS:
            raise TooLarge
    table = np.array(rows, dtype=np.int32)[:, [columns[kind] for kind in kinds]]
    table[:, BOUNDARY] = DEAD
    return Automaton(table, np.array([False, *map(accepts, states)]))


def pair_up(
    first: Ints, second: Ints, most_cells: int = MAX_CELLS
) -> Task[tuple[Ints, Ints, Ints]]:
    """Run two tables side by side: the table of reachable pairs, and each pair's two states."""
    size, width = first.shape[1], len(second)
    if len(first) * width > _MAX_PAIRS:
        raise TooLarge
    # A pair's key is its first state * width + its second. Every dead pair has the key 0.
    numbers = np.zeros(len(first) * width, dtype=np.int32)
    keys = np.array([0, START * width + START])
    numbers[keys] = [DEAD, START]
    blocks, done = [], 0
    while done < len(keys):
        yield _BUILDING
        firsts, seconds = np.divmod(keys[done : done + _CELLS_AT_ONCE // size], width)
        left, right = first[firsts], second[seconds]
        following = np.where((left == DEAD) | (right == DEAD), 0, left * width + right)
        new = np.unique(following[(numbers[following] == DEAD) & (following != 0)])
        numbers[new] = len(keys) + np.arange(len(new))
        keys = np.append(keys, new)
        if len(keys) * size > most_cells:
            raise TooLarge
        blocks.append(numbers[following])
        done += len(firsts)
    return np.concatenate(blocks), keys // width, keys % width


def intersect(first: Automaton, second: Automaton) -> Task[Automaton]:
    """The smallest automaton for the words that pass both."""
    most_cells = min(MAX_CELLS, MAX_STATES * first.table.shape[1])
    table, firsts, seconds = yield from pair_up(first.table, second.table, most_cells)
    return (yield from minimised(Automaton(table, first.accepts[firsts] & second.accepts[seconds])))


def minimised(automaton: Automaton) -> Task[Automaton]:
    """Moore's method: split groups of states until the members of each behave alike."""
    table, accepts = automaton.table, automaton.accepts
    groups = accepts.astype(np.int32)
    groups[START] = 2  # on its own, so that it keeps its number
    while True:
        yield _BUILDING
        numbers: dict[bytes, int] = {}
        behaviours = np.column_stack([groups, groups[table]])
        finer = [numbers.setdefault(row.tobytes(), len(numbers)) for row in behaviours]
        settled = len(numbers) == len(np.unique(groups))
        groups = np.array(finer, dtype=np.int32)
        if settled:
            members = np.unique(groups, return_index=True)[1]
            return Automaton(groups[table[members]], accepts[members])
