"""An endless supply of unfiltered words from any model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints
from bigram_gui.core.models.model import Model, State, as_contexts, padded
from bigram_gui.core.sampling.draw_rules import (
    pick_tokens,
    stream_uniforms,
    torch_rule,
    word_streams,
)
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY


@dataclass(frozen=True, eq=False)
class Draws:
    ids: Ints  # [words, longest + 1], padded with boundaries
    totals: Floats  # the summed NLL of the tokens drawn, under the model as it is
    cut: Bools  # had not ended at the length cap

    @property
    def lengths(self) -> Ints:
        return np.asarray(np.count_nonzero(self.ids, axis=1))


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


def draw_words(model: Model, settings: SampleSettings, prefix: list[int]) -> Iterator[Draws | None]:
    """Batches of words that go on from `prefix`. None is a pause in which a caller may stop."""
    cap = settings.max_length or MAX_WORD_TOKENS
    rule = settings.rule_for(model.context)
    if rule == "fast":
        return _in_parallel(model, settings, prefix, cap)
    return _one_by_one(model, settings, prefix, cap, rule)


def _one_by_one(
    model: Model, settings: SampleSettings, prefix: list[int], cap: int, rule: str
) -> Iterator[Draws | None]:
    draw = torch_rule(rule, settings.seed)

    @lru_cache(maxsize=4 * MAX_WORD_TOKENS)
    def state_after(*word: int) -> State:
        return (
            model.advance(state_after(*word[:-1]), np.array(word[-1:])) if word else model.start(1)
        )

    @lru_cache(maxsize=(1 << 22) // len(model.vocabulary))
    def row(*remembered: int) -> tuple[Floats, Floats]:
        if model.reads_whole_words:
            log_probs = model.next_log_probs(state_after(*remembered))
        else:
            log_probs = model.log_probs(as_contexts(remembered))
        return log_probs[0], reshape_odds(log_probs, settings)[0]

    size = 4
    while True:
        ids = np.zeros((size, cap + 1), dtype=np.uint16)
        totals, cut = np.zeros(size), np.zeros(size, dtype=bool)
        for index in range(size):
            word = list(prefix)
            while True:
                remembered = word if model.reads_whole_words else padded(word, model.context)
                log_probs, probs = row(*remembered)
                token = draw(probs)
                cut[index] = token != BOUNDARY and len(word) == cap
                totals[index] -= log_probs[BOUNDARY if cut[index] else token]
                if token == BOUNDARY or cut[index]:
                    break
                word.append(token)
            ids[index, : len(word)] = word
            yield None
        yield Draws(ids, totals, cut)
        size = min(256, 2 * size, max(4, settings.count // 4))


def _in_parallel(
    model: Model, settings: SampleSettings, prefix: list[int], cap: int
) -> Iterator[Draws | None]:
    # Batch sizes never depend on the count asked for, so even rounding cannot change a word.
    vocabulary_size = len(model.vocabulary)
    first, size, largest = 0, 64, min(1 << 14, (1 << 21) // vocabulary_size)
    while True:
        streams = word_streams(settings.seed, first, size)
        word = np.zeros((cap + 1, size), dtype=np.uint16)
        word[: len(prefix)] = np.array(prefix, dtype=np.uint16)[:, None]
        totals, live = np.zeros(size), np.arange(size)
        state = model.after(prefix)[np.zeros(size, dtype=np.intp)]
        for step in range(len(prefix), cap + 1):
            log_probs, rows = model.distinct_log_probs(state)
            uniforms = stream_uniforms(streams[live], step)
            tokens = pick_tokens(reshape_odds(log_probs, settings), rows, uniforms)
            if step < cap:
                word[step, live] = tokens
            totals[live] -= log_probs[rows, word[step, live]]
            going = np.flatnonzero(tokens != BOUNDARY)
            live = live[going]
            if not live.size:
                break
            state = model.advance(state[going], tokens[going])
            yield None
        cut = np.zeros(size, dtype=bool)
        cut[live] = True
        yield Draws(word[: step + 1].T, totals, cut)
        first, size = first + size, min(4 * size, largest)
