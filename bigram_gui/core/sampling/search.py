"""A bounded search for words that pass the filters."""

import math
import time
from dataclasses import dataclass, field, replace

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints
from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.draws import draw_words
from bigram_gui.core.sampling.filters import Sieve
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY

PATIENCE_DRAWS = 500_000  # in a row, with no word found
PATIENCE_SECONDS = 8
MAX_SECONDS = 120


@dataclass(frozen=True, eq=False)
class Samples:
    words: list[str] = field(default_factory=list)
    lengths: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    nll: Floats = field(default_factory=lambda: np.zeros(0))  # mean, as the scorer gives it
    cut: Bools = field(default_factory=lambda: np.zeros(0, dtype=bool))
    draws: int = 0
    shortfall: str = ""  # why there are fewer words than were asked for


def sample_words(model: Model, dataset: Dataset, settings: SampleSettings) -> Task[Samples]:
    """`dataset` says which words are real. Its progress carries the Samples found so far."""
    sieve = Sieve(settings, model.vocabulary, dataset)
    prefix_nll = _prefix_nll(model, sieve.prefix)
    found, fruitless = Samples(), 0
    started = last_find = time.monotonic()

    def report() -> Progress:
        return Progress("Drawing words", len(found.words), settings.count, found)

    def out_of_time() -> bool:
        now = time.monotonic()
        return now - last_find > PATIENCE_SECONDS or now - started > MAX_SECONDS

    # Starting every word with the prefix is exact: it scales all their odds by one factor.
    for draws in draw_words(model, settings, sieve.prefix):
        yield report()
        if fruitless >= PATIENCE_DRAWS or out_of_time():
            break
        if draws is None:
            continue
        sifting = sieve.sift(draws)
        try:
            while time.monotonic() - started < MAX_SECONDS:
                next(sifting)
                yield report()
            break
        except StopIteration as end:
            rows, words = (part[: settings.count - len(found.words)] for part in end.value)
        lengths = draws.lengths[rows]
        found = Samples(
            found.words + words,
            np.append(found.lengths, lengths),
            np.append(found.nll, (prefix_nll + draws.totals[rows]) / (lengths + 1)),
            np.append(found.cut, draws.cut[rows]),
            found.draws + len(draws.ids),
        )
        if len(found.words) == settings.count:
            return found
        fruitless += len(draws.ids)
        if words:
            fruitless, last_find = 0, time.monotonic()
    return replace(found, shortfall=_explain_shortfall(found, settings, sieve))


def _prefix_nll(model: Model, prefix: list[int]) -> float:
    if not prefix:
        return 0.0
    word = Corpus([""], np.array([BOUNDARY, *prefix, BOUNDARY]), np.ones(1))
    total = float(-model.transition_log_probs(word)[:-1].sum())
    if math.isinf(total):
        raise BigramError(
            f"No word can pass “Starts with”: this model never starts a word with "
            f"{quoted(model.vocabulary.label(prefix))}. Turn smoothing on, or try another start."
        )
    return total


def _explain_shortfall(found: Samples, settings: SampleSettings, sieve: Sieve) -> str:
    message = (
        f"Found {len(found.words):,} of {counted(settings.count, 'word')} "
        f"in {counted(found.draws, 'draw')}."
    )
    for strictest, rejected in (+sieve.rejected).most_common(1):
        return (
            f"{message} Most were rejected by {strictest.name} ({rejected:,}). {strictest.advice}"
        )
    return f"{message} Time ran out. Ask for fewer, or use the draw rule “fast”."
