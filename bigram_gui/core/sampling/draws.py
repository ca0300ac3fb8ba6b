"""An endless supply of unfiltered words from any model."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import TypeAlias

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints, rank
from bigram_gui.core.models.model import Model, as_contexts, padded
from bigram_gui.core.sampling.draw_rules import (
    TORCH_RULES,
    TorchRule,
    pick_tokens,
    stream_uniforms,
    torch_stream,
    word_streams,
)
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.vocabulary import BOUNDARY

_CELLS_AT_ONCE = 1 << 21
_SMALL_ALPHABET = 128


@dataclass(frozen=True, eq=False)
class Draws:
    """A batch of drawn words, before any filter."""

    ids: Ints  # [words, longest + 1], padded with boundaries
    totals: Floats  # the summed NLL of the tokens drawn, under the model as it is
    cut: Bools  # had not ended at the length cap
    work: int  # how many tokens were drawn to get them

    @cached_property
    def lengths(self) -> Ints:
        return np.asarray(np.count_nonzero(self.ids, axis=1))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Ints) -> "Draws":
        return Draws(self.ids[rows], self.totals[rows], self.cut[rows], self.work)


Batches: TypeAlias = Iterator[Draws | None]  # None is a pause in which a caller may stop
# (the length so far, the unfinished words [B], odds [D, V], each one's row of them) -> tokens [B]
Pick: TypeAlias = Callable[[int, Ints, Floats, Ints], Ints]


def reshape_odds(log_probs: Floats, settings: SampleSettings) -> Floats:
    """[B, V] probabilities after temperature, then top-k, then top-p. Rows need not sum to 1."""
    shifted = log_probs - log_probs.max(axis=1, keepdims=True)
    probs: Floats = np.exp(shifted / max(settings.temperature, 1e-9))
    if settings.top_k or settings.top_p < 1:
        order = np.argsort(-probs, axis=1, kind="stable")
        ranked = np.take_along_axis(probs, order, axis=1)
        if settings.top_k:
            ranked[:, settings.top_k :] = 0
        cumulative = np.cumsum(ranked, axis=1)
        if settings.top_p < 1:
            ranked[:, 1:][cumulative[:, :-1] >= settings.top_p * cumulative[:, -1:]] = 0
        np.put_along_axis(probs, order, ranked, axis=1)
    return probs


def next_odds(log_probs: Floats, settings: SampleSettings) -> Floats:
    """[B, V]: the reshaped odds, with rows that sum to 1."""
    probs = reshape_odds(log_probs, settings)
    return np.asarray(probs / probs.sum(axis=1, keepdims=True))


def grow_words(
    model: Model, settings: SampleSettings, prefix: list[int], count: int, pick: Pick
) -> Generator[None, None, Draws]:
    """So many words that go on from `prefix`, all a token at a time."""
    size, cap = len(model.vocabulary), settings.longest
    ids = np.zeros((cap + 1, count), dtype=np.uint16)
    ids[: len(prefix)] = np.array(prefix, dtype=np.uint16)[:, None]
    totals, live, work = np.zeros(count), np.arange(count), 0
    # Words that are alike so far share one state, which spares a network most of its early steps.
    state = model.after(prefix)
    shared: Ints = np.zeros(count, dtype=np.intp)
    for length in range(len(prefix), cap + 1):
        log_probs, rows = model.distinct_log_probs(state)
        rows = rows[shared]
        tokens = pick(length, live, reshape_odds(log_probs, settings), rows)
        work += len(live)
        if length < cap:
            ids[length, live] = tokens
        totals[live] -= log_probs[rows, ids[length, live]]
        going = np.flatnonzero(tokens != BOUNDARY)
        live, parents, tokens = live[going], shared[going], tokens[going]
        if not live.size:
            break
        if model.reads_whole_words:
            steps, shared = rank(parents * size + tokens, len(state) * size)
            parents, tokens = np.divmod(steps, size)
        else:
            shared = np.arange(len(live))
        state = model.advance(state[parents], tokens)
        yield None
    cut = np.zeros(count, dtype=bool)
    cut[live] = True
    return Draws(ids[: length + 1].T, totals, cut, work)


def most_at_once(model: Model) -> int:
    """How many words make a step of a few tens of milliseconds at most."""
    return min(
        1 << 10 if model.reads_whole_words else 1 << 14, _CELLS_AT_ONCE // len(model.vocabulary)
    )


def batch_sizes(model: Model) -> Iterator[tuple[int, int]]:
    """Each batch's first word and size.

    They never depend on the count asked for, so even rounding cannot change a word.
    """
    first, size = 0, 64
    while True:
        yield first, size
        first, size = first + size, min(4 * size, most_at_once(model))


def draw_words(model: Model, settings: SampleSettings, prefix: list[int], rule: str) -> Batches:
    if rule not in TORCH_RULES:
        return _from_own_streams(model, settings, prefix)
    if len(model.vocabulary) > _SMALL_ALPHABET and not model.reads_whole_words:
        return _one_by_one(model, settings, prefix, TORCH_RULES[rule])
    return _from_one_stream(model, settings, prefix, TORCH_RULES[rule])


def _from_own_streams(model: Model, settings: SampleSettings, prefix: list[int]) -> Batches:
    def pick(length: int, live: Ints, odds: Floats, rows: Ints) -> Ints:
        return pick_tokens(odds, rows, stream_uniforms(streams[live], length))

    for first, size in batch_sizes(model):
        streams = word_streams(settings.seed, first, size)
        yield (yield from grow_words(model, settings, prefix, size, pick))


def _one_by_one(
    model: Model, settings: SampleSettings, prefix: list[int], rule: TorchRule
) -> Batches:
    """The notebook's loop. In a large alphabet a token costs too much to draw any in vain."""
    stream, size, cap = torch_stream(settings.seed), len(model.vocabulary), settings.longest
    numbers = chain.from_iterable(rule.numbers(stream, 32, size) for _ in repeat(None))

    @lru_cache(maxsize=2 * _CELLS_AT_ONCE // size)
    def after(*context: int) -> tuple[Floats, Floats]:
        log_probs = model.log_probs(as_contexts(context))
        return log_probs[0], reshape_odds(log_probs, settings)

    drawn = 0
    while True:
        count = min(4 + drawn // 8, 256)
        if drawn < settings.count:  # no more than are wanted
            count = min(count, settings.count - drawn)
        ids = np.zeros((count, cap + 1), dtype=np.uint16)
        totals, cut, work = np.zeros(count), np.zeros(count, dtype=bool), 0
        for index in range(count):
            word, total = list(prefix), 0.0
            while True:
                log_probs, odds = after(*padded(word, model.context))
                token = int(rule.pick(odds, next(numbers)[None])[0])
                if token == BOUNDARY or len(word) == cap:
                    break
                total -= log_probs[token]
                word.append(token)
            ids[index, : len(word)] = word
            totals[index], cut[index] = total - log_probs[BOUNDARY], token != BOUNDARY
            work += len(word) - len(prefix) + 1
            yield None
        yield Draws(ids, totals, cut, work)
        drawn += count


def _from_one_stream(
    model: Model, settings: SampleSettings, prefix: list[int], rule: TorchRule
) -> Batches:
    """The words of `_one_by_one`, many at once. Each starts in the stream where the last ended."""
    stream, size = torch_stream(settings.seed), len(model.vocabulary)
    numbers = rule.numbers(stream, settings.longest + 1, size)  # one word may run past a block
    largest = min(16 * most_at_once(model), _CELLS_AT_ONCE // numbers.shape[1])
    # Until the usual length is known, try every place if that is cheap, or else only the first.
    block = 256
    spacing = 1 if size <= _SMALL_ALPHABET else block
    while True:
        numbers = np.concatenate([numbers, rule.numbers(stream, block, size)])
        block = len(numbers) - settings.longest - 1
        starts = np.arange(0, block, spacing)
        draws, used = yield from _words_in_block(model, settings, prefix, rule, numbers, starts)
        yield draws
        numbers = numbers[used:]
        block, spacing = min(4 * block, largest), 3 * round(used / len(draws))


def _words_in_block(
    model: Model,
    settings: SampleSettings,
    prefix: list[int],
    rule: TorchRule,
    numbers: Floats,
    starts: Ints,
) -> Generator[None, None, tuple[Draws, int]]:
    """The words that follow one another from the first of `numbers`, and how many they use.

    A word depends only on the place where it starts, but that is known only once the word before
    it has ended. So start words at many places at once, and then wherever one of those ended. A
    run of words soon ends just where another began, and from then on the two are one.
    """
    block = len(numbers) - settings.longest - 1
    ends = np.zeros(block, dtype=np.int64)  # by the place where a word starts; 0 if none does
    found = np.zeros(block, dtype=np.int64)  # that word's row, counting through all rounds
    rounds: list[Draws] = []

    def pick(length: int, live: Ints, odds: Floats, rows: Ints) -> Ints:
        return rule.pick(odds[rows], numbers[starts[live] + length - len(prefix)])

    while starts.size:
        draws = yield from grow_words(model, settings, prefix, len(starts), pick)
        found[starts] = sum(map(len, rounds)) + np.arange(len(starts))
        ends[starts] = starts + draws.lengths - len(prefix) + 1
        rounds.append(draws)
        following = np.unique(ends[starts])
        following = following[following < block]
        starts = following[ends[following] == 0]
    places, place, end_of = [], 0, ends.tolist()
    while place < block:
        places.append(place)
        place = end_of[place]
    return replace(_joined(rounds)[found[places]], work=place), place


def _joined(batches: list[Draws]) -> Draws:
    width = max(batch.ids.shape[1] for batch in batches)
    return Draws(
        np.concatenate([np.pad(b.ids, [(0, 0), (0, width - b.ids.shape[1])]) for b in batches]),
        np.concatenate([batch.totals for batch in batches]),
        np.concatenate([batch.cut for batch in batches]),
        sum(batch.work for batch in batches),
    )
