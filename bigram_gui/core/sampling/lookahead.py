"""From any point in a word, the chance of finishing it so that it passes the filters."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints, row_blocks
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.automata import MAX_CELLS, Automaton, TooLarge, follow, pair_up
from bigram_gui.core.text.vocabulary import BOUNDARY

_MOST_CHANCES = 16_000_000  # nodes × lengths
_BEYOND_REAL_WORDS = 100  # longer lengths share their chances, if memory is short


class OutOfReach(BigramError):
    """Raised where each filter is sound, but no word can pass them all."""


@dataclass(frozen=True, eq=False)
class Goal:
    """The words that can pass."""

    automaton: Automaton
    prefix: list[int]
    shortest: int
    longest: int
    loose: bool  # some filter is not in the automaton, so it lets more through


@dataclass(frozen=True, eq=False)
class Paths:
    """The graph of all ways to write a word. A node pairs a model's and a filter's state."""

    goal: Goal
    table: Ints  # [nodes, V]
    memories: Ints  # [nodes]
    accepts: Bools  # [nodes]

    @property
    def start(self) -> int:
        return follow(self.table, self.goal.prefix)

    def after_each_token(self, nodes: Ints | slice, length: int, later: Floats) -> Floats:
        """[B, V]: the chance after each next token, given `later`, the chances one token on."""
        chances = later.take(self.table[nodes])
        if length >= self.goal.shortest:
            chances[:, BOUNDARY] = self.accepts[nodes]
        return chances


def find_paths(memory: Ints, goal: Goal, most_cells: int = MAX_CELLS) -> Task[Paths]:
    table, memories, states = yield from pair_up(memory, goal.automaton.table, most_cells)
    return Paths(goal, table, memories, goal.automaton.accepts[states])


def chances_by_length(paths: Paths, odds: Floats, tolerance: float) -> Task[dict[int, Floats]]:
    """For each length so far, the chance [nodes] of passing. `odds` is [memories, V].

    Works back from the length limit. Far from it the chances stop changing, and are shared.
    """
    goal, nodes = paths.goal, len(paths.table)
    odds = odds[paths.memories]
    chances: dict[int, Floats] = {goal.longest + 1: np.zeros(nodes)}
    settled, stored = False, 0
    for length in range(goal.longest, len(goal.prefix) - 1, -1):
        later = chances[length + 1]
        if settled and length >= goal.shortest:
            chances[length] = later
            continue
        yield Progress("Working out the odds of passing")
        if (stored := stored + nodes) > _MOST_CHANCES:
            if length < max(_BEYOND_REAL_WORDS, goal.shortest):
                raise TooLarge
            chances |= dict.fromkeys(range(length + 1, goal.longest + 1), later)
            stored = 2 * nodes
        now = np.empty(nodes)
        for block in row_blocks(*odds.shape):
            after = paths.after_each_token(block, length, later)
            now[block] = np.einsum("nv,nv->n", odds[block], after)
        chances[length] = now
        settled = bool(np.all(now - later <= tolerance * now))
    return chances
