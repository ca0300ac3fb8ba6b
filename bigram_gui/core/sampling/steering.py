"""Draws in which every word passes: each token's odds are scaled by the chance that it leaves.

With the model's own chances, the words have exactly the model's odds among those that pass. A
network's chances cannot be tabulated, so a small count model of the network stands in for it. Each
word then has a weight, which says how far that guide misjudged it, and is kept by that weight.
"""

from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.automata import START, TooLarge
from bigram_gui.core.sampling.draw_rules import pick_tokens, stream_uniforms, word_streams
from bigram_gui.core.sampling.draws import Batches, Draws, batch_sizes, grow_words, most_at_once
from bigram_gui.core.sampling.lookahead import (
    Goal,
    Paths,
    chances_by_length,
    find_paths,
    memory_table,
    odds_by_state,
    window_table,
)
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY

_EXACT_TOLERANCE, _GUIDE_TOLERANCE = 1e-7, 1e-2
_GUIDE_CONTEXT, _MOST_GUIDE_CELLS = 2, 2_000_000
_TRIAL_ROUNDS, _TRIAL_WORDS, _WORDS_TO_WEIGH = 2, 256, 1024
_MOST_WEIGHT_LOST, _FEWEST_KEPT = 0.005, 1 / 32  # shares; where they clash, the second holds
_WEIGHTS_REMEMBERED = 1 << 15
_HOPELESS = 0.1  # of the mean weight: below it, a word plays roulette
# Steered words have random streams of their own, apart from the free draws that came before them.
_FIRST_WORD, _FIRST_TRIAL_WORD = 1 << 60, 1 << 61
_STEPS = MAX_WORD_TOKENS + 1  # a stream's numbers: so many for tokens, for roulette, then one more


@dataclass(eq=False)
class _Walk:
    """Picks the tokens of one batch of words."""

    paths: Paths
    chances: dict[int, Floats]
    streams: NDArray[np.uint64]
    guided: bool
    counts: Floats | None = None  # [memories, V]: a trial adds the model's odds here
    nodes: Ints = field(init=False)
    weights: Floats = field(init=False)  # each estimates the chance that a free draw passes

    def __post_init__(self) -> None:
        start = self.paths.start
        self.nodes = np.full(len(self.streams), start)
        self.weights = np.full(len(self.streams), self.chances[len(self.paths.goal.prefix)][start])

    def pick(self, length: int, live: Ints, odds: Floats, rows: Ints) -> Ints:
        nodes, streams = self.nodes[live], self.streams[live]
        odds = (odds / odds.sum(axis=1, keepdims=True))[rows]
        if self.counts is not None:
            np.add.at(self.counts, self.paths.memories[nodes], odds)
        steered = odds * self.paths.after_each_token(nodes, length, self.chances[length + 1])
        self.weights[live] *= steered.sum(axis=1) / self.chances[length][nodes]
        if self.guided:
            self._play_roulette(live, stream_uniforms(streams, _STEPS + length))
        lost = self.weights[live] == 0
        steered[lost] = 0
        steered[lost, BOUNDARY] = 1
        tokens = pick_tokens(steered, np.arange(len(live)), stream_uniforms(streams, length))
        self.nodes[live] = self.paths.table[nodes, tokens]
        return tokens

    def _play_roulette(self, live: Ints, uniforms: Floats) -> None:
        """Drop most words of little weight, and give their weight to those that are left."""
        floor, weights = _HOPELESS * self.weights.mean(), self.weights[live]
        self.weights[live] = np.where(weights > uniforms * floor, np.maximum(weights, floor), 0)


@dataclass(eq=False)
class Steering:
    """Draws words that pass the filters, by scaling each token's odds by the chance it leaves."""

    model: Model
    settings: SampleSettings
    paths: Paths
    chances: dict[int, Floats]
    guided: bool
    _mean_weights: list[float] = field(default_factory=list)

    @property
    def chance(self) -> float:
        """That a free draw which starts with the prefix passes."""
        if self._mean_weights:
            return float(np.mean(self._mean_weights))
        return float(self.chances[len(self.paths.goal.prefix)][self.paths.start])

    def batches(self) -> Batches:
        if not self.guided:
            for first, size in batch_sizes(self.model):
                walk = self.walk(_FIRST_WORD + first, size)
                draws = yield from self.grow(walk)
                yield draws[np.flatnonzero(walk.weights)]
        size = min(_WORDS_TO_WEIGH, most_at_once(self.model))
        weights: Floats = np.zeros(0)
        while True:
            walk = self.walk(_FIRST_WORD + size * len(self._mean_weights), size)
            draws = yield from self.grow(walk)
            self._mean_weights.append(float(walk.weights.mean()))
            weights = np.append(weights, walk.weights)[-_WEIGHTS_REMEMBERED:]
            uniforms = stream_uniforms(walk.streams, 2 * _STEPS)
            yield draws[np.flatnonzero(walk.weights > uniforms * _sure_weight(weights))]

    def walk(self, first: int, size: int) -> _Walk:
        streams = word_streams(self.settings.seed, first, size)
        return _Walk(self.paths, self.chances, streams, self.guided)

    def grow(self, walk: _Walk) -> Generator[None, None, Draws]:
        prefix = self.paths.goal.prefix
        return grow_words(self.model, self.settings, prefix, len(walk.streams), walk.pick)


def _sure_weight(weights: Floats) -> float:
    """A word is kept with the probability weight / this, so a heavier one counts for too little.

    The greatest weight would be fairest, but it may leave one word of a thousand.
    """
    ranked = np.sort(weights[weights > 0])[::-1]
    if not ranked.size:
        return 0.0
    # For each weight, were it the one: how many words would be kept, and how much weight lost.
    heavier = np.arange(len(ranked))
    kept = heavier + np.cumsum(ranked[::-1])[::-1] / ranked
    lost = ranked.sum() - kept * ranked
    too_careful = (lost <= _MOST_WEIGHT_LOST * ranked.sum()) | (kept <= _FEWEST_KEPT * len(weights))
    return float(ranked[max(0, int(too_careful.sum()) - 1)])


def steer_exactly(model: Model, settings: SampleSettings, goal: Goal) -> Task[Steering]:
    """Raises TooLarge for a model that remembers too much."""
    memory = yield from memory_table(model)
    paths = yield from find_paths(memory, goal)
    odds = yield from odds_by_state(model, memory, settings)
    chances = yield from chances_by_length(paths, odds, _EXACT_TOLERANCE)
    return Steering(model, settings, paths, chances, guided=False)


def steer_by_guide(model: Model, settings: SampleSettings, goal: Goal) -> Task[Steering]:
    """The guide counts the model's own odds along trial words.

    So it needs no list, follows the temperature, and knows best the very letters that the filters
    ask for, however rare they are.
    """
    size = len(model.vocabulary)
    context, paths = yield from _guide_paths(size, goal)
    counts = np.zeros((START + size**context, size))
    for trial in range(_TRIAL_ROUNDS + 1):
        chances = yield from chances_by_length(paths, _smoothed(counts), _GUIDE_TOLERANCE)
        steering = Steering(model, settings, paths, chances, guided=True)
        if trial < _TRIAL_ROUNDS and steering.chance:
            walk = steering.walk(_FIRST_TRIAL_WORD + trial * _TRIAL_WORDS, _TRIAL_WORDS)
            walk.counts = counts
            for _ in steering.grow(walk):
                yield Progress("Fitting a guide")
    return steering


def _guide_paths(size: int, goal: Goal) -> Task[tuple[int, Paths]]:
    """With the longest context that is quick to work through."""
    for context in range(_GUIDE_CONTEXT, 0, -1):
        try:
            paths = yield from find_paths(window_table(size, context), goal, _MOST_GUIDE_CELLS)
        except TooLarge:
            continue
        return context, paths
    return 0, (yield from find_paths(window_table(size, 0), goal))


def _smoothed(counts: Floats) -> Floats:
    """[memories, V]: odds that lean on the last token alone, and those on no context. None is 0."""
    size = counts.shape[1]
    odds = np.full((1, size), 0.8 / (size - 1))
    odds[:, BOUNDARY] = 0.2
    while True:
        seen = counts[START:].reshape(-1, len(odds), size).sum(axis=0)
        odds = (seen + 0.1 * odds) / (seen.sum(axis=1, keepdims=True) + 0.1)
        if START + len(odds) == len(counts):
            return np.vstack([counts[:START], odds])
        odds = np.tile(odds, (size, 1))
