"""From any point in a word, the chance of finishing it so that it passes the filters.

All that a model can remember is put into a table like an automaton's. That table is paired with
the filters' automaton, and the chances are worked out backwards from the length limit.
"""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints, find, row_blocks
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.automata import (
    DEAD,
    MAX_CELLS,
    START,
    Automaton,
    TooLarge,
    follow,
    pair_up,
)
from bigram_gui.core.sampling.draws import next_odds
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.vocabulary import BOUNDARY

_MOST_WINDOW_CELLS = 1 << 20
_READING = Progress("Reading the model's odds")
_MOST_CHANCES = 16_000_000  # nodes × lengths
_BEYOND_REAL_WORDS = 100  # longer lengths share their chances, if memory is short


def memory_table(model: Model) -> Task[Ints]:
    """[states, V]. Words that reach one state have the same odds from there on."""
    if model.reads_whole_words:
        raise TooLarge
    if not (parts := model.count_tables()):
        return window_table(len(model.vocabulary), model.context)
    table = yield from _seen_contexts(*parts[0])
    for part in parts[1:]:
        other = yield from _seen_contexts(*part)
        table, _, _ = yield from pair_up(table, other)
    return table


def window_table(size: int, context: int) -> Ints:
    """A state for each run of `context` tokens: START plus the run, read as a number."""
    windows = size**context
    if windows * size > _MOST_WINDOW_CELLS:
        raise TooLarge
    following = np.arange(windows * size, dtype=np.int32).reshape(windows, size) % windows
    return _without_boundary(np.vstack([np.zeros_like(following[:1]), START + following]))


def _without_boundary(table: Ints) -> Ints:
    table[:, BOUNDARY] = DEAD
    return table


def _seen_contexts(ngrams: NGrams, ids: Ints) -> Task[Ints]:
    """A count model's state is the longest end of the word that it has seen as a context."""
    counts = [level.rows_seen for level in ngrams.levels]
    size = ngrams.top.size
    if sum(counts) * len(ids) > MAX_CELLS:
        raise TooLarge
    # Each level's rows are numbered on from the last level's. The empty context is state 1.
    firsts = np.cumsum([1, *counts])
    table = np.zeros((firsts[-1], size), dtype=np.int32)
    table[1] = 1
    # For each row of a level: its newest token, and the row of its context without that token.
    newest: Ints = np.zeros(0, dtype=np.int64)
    before = newest
    for length, level in enumerate(ngrams.levels[1:], start=1):
        yield _READING
        shorter, oldest = np.divmod(level.row_keys, size)
        if length == 1:
            newest, before = oldest, shorter
        else:
            newest = newest[shorter]
            before = find(ngrams.levels[length - 1].row_keys, before[shorter] * size + oldest)
        states = firsts[length] + np.arange(level.rows_seen)
        table[firsts[length - 1] + before, newest] = states
        # Where the next level has no longer context, tokens lead on as from the shorter one.
        table[states] = table[firsts[length - 1] + shorter]
    # Boundaries sort first, so a word starts in the top level's first row. Give that the number 1.
    numbers = np.arange(len(table), dtype=np.int32)
    numbers[[START, firsts[-2]]] = firsts[-2], START
    table = numbers[table[numbers]]
    table[START:, BOUNDARY] = START  # a token that the counts lack may be read as a fresh start
    return _without_boundary(table.take(ids, axis=1))


def odds_by_state(model: Model, table: Ints, settings: SampleSettings) -> Task[Floats]:
    """[states, V], found by leading the model to each state by one word that reaches it."""
    odds = np.zeros(table.shape)
    seen = np.zeros(len(table), dtype=bool)
    seen[[DEAD, START]] = True
    waiting = [(np.array([START]), model.start(1))]
    for states, remembered in waiting:  # which grows as new ones are met
        yield _READING
        odds[states] = next_odds(model.next_log_probs(remembered), settings)
        following = table[states].ravel()
        cells = np.flatnonzero(~seen[following])
        new, places = np.unique(following[cells], return_index=True)
        seen[new] = True
        rows, tokens = np.divmod(cells[places], table.shape[1])
        for block in row_blocks(len(new), table.shape[1]):
            waiting.append((new[block], model.advance(remembered[rows[block]], tokens[block])))
    return odds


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
