"""How surprised a model is by words. Losses are in nats, the end of each word included."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.models.model import Model, unpadded
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

UNITS = {"nats": 1.0, "bits": math.log(2), "log10": math.log(10)}  # nats in one of each
_WORDS_AT_ONCE = 10_000
_PRODUCTS_AT_ONCE = 1 << 30  # reading one token takes about one for each parameter


def surprises(model: Model, corpus: Corpus) -> Task[Floats]:
    """[transitions]: -log p of each."""
    at_once = min(1 << 15, (1 << 24) // len(model.vocabulary))
    if model.reads_whole_words or model.learns_logits:
        at_once = min(at_once, max(256, _PRODUCTS_AT_ONCE // max(1, model.parameters)))
    result, done = np.empty(len(corpus.targets)), 0
    for chunk in corpus.chunks(at_once):
        yield Progress("Scoring", done, len(result))
        log_probs = model.transition_log_probs(chunk)
        result[done : done + len(log_probs)] = 0.0 - log_probs  # a certain step gives 0, not -0
        done += len(log_probs)
    return result


def word_totals(model: Model, corpus: Corpus) -> Task[Floats]:
    """[words]: each word's summed NLL."""
    return np.add.reduceat((yield from surprises(model, corpus)), corpus.starts[:-1])


def mean_nll(model: Model, corpus: Corpus) -> Task[float]:
    """A model's loss on some words: the weighted mean NLL of all their transitions."""
    totals = yield from word_totals(model, corpus)
    counts = corpus.weights > 0  # 0 * inf has no value
    return float(corpus.weights[counts] @ totals[counts] / (corpus.weights @ corpus.steps))


def perplexity(nll: Floats | float) -> Floats:
    """exp(NLL): the number of equally likely tokens that would surprise a model as much."""
    with np.errstate(over="ignore"):
        return np.exp(np.asarray(nll, dtype=np.float64))


@dataclass(frozen=True)
class Step:
    """One transition of a scored word, with its surprise, -log p."""

    context: tuple[int, ...]
    target: int
    surprise: float

    @property
    def run(self) -> tuple[int, ...]:
        """The context, without its extra padding, and then the target."""
        return (*unpadded(self.context), self.target)


@dataclass(frozen=True)
class WordScore:
    """One word's score, transition by transition."""

    word: str
    steps: tuple[Step, ...]

    @property
    def total(self) -> float:
        return sum(step.surprise for step in self.steps)

    @property
    def nll(self) -> float:
        return self.total / len(self.steps)

    def why_infinite(self, vocabulary: Vocabulary) -> str:
        """Such as "gq and qc never occur"; empty if the score is finite."""
        never = [vocabulary.label(step.run) for step in self.steps if math.isinf(step.surprise)]
        never = list(dict.fromkeys(never))
        if not never:
            return ""
        return f"{listed(never, 6)} never {'occurs' if len(never) == 1 else 'occur'}"


def score_word(model: Model, typed: str) -> WordScore:
    """Score one word as it was typed. One that cannot be scored raises BigramError."""
    word = model.vocabulary.spelling.clean(typed)
    if problem := _why_no_score(model.vocabulary, word):
        raise BigramError(problem)
    stream = np.array([BOUNDARY, *model.vocabulary.encode(word), BOUNDARY])
    corpus = Corpus([word], stream, np.ones(1))
    contexts, losses = corpus.contexts(model.context), 0.0 - model.transition_log_probs(corpus)
    steps = map(Step, map(tuple, contexts.tolist()), stream[1:].tolist(), losses.tolist())
    return WordScore(word, tuple(steps))


def _why_no_score(vocabulary: Vocabulary, word: str) -> str:
    tokens = vocabulary.spelling.split(word)
    if len(tokens) > MAX_WORD_TOKENS:
        return f"It has {len(tokens):,} tokens. The limit is {MAX_WORD_TOKENS} tokens a word."
    return vocabulary.unknown_in(tokens) if tokens else "There is no word to score."


@dataclass(frozen=True, eq=False)
class Scores:
    """The scores of many words, in order. A word with no score has NaN, and a reason."""

    vocabulary: Vocabulary
    words: Sequence[str]
    lengths: Ints  # in tokens
    totals: Floats
    worst: Ints  # [words, 2]: the two tokens of the least likely transition
    problems: dict[int, str]

    @cached_property
    def nll(self) -> Floats:
        return self.totals / (self.lengths + 1)

    def worst_label(self, row: int) -> str:
        if row in self.problems:
            return ""
        return " → ".join(self.vocabulary.labels[token] for token in self.worst[row])


def encode_words(vocabulary: Vocabulary, words: Sequence[str]) -> tuple[Corpus, Ints]:
    """Clean words as a corpus, with -1 for an unknown token, and the rows that can be scored."""
    tokens, indices = vocabulary.spelling.split_all(words)
    ids = np.array([BOUNDARY if t == "\n" else vocabulary.ids.get(t, -1) for t in tokens])
    corpus = Corpus(words, np.append(BOUNDARY, ids[indices]), np.ones(len(words)))
    known, lengths = np.minimum.reduceat(corpus.targets, corpus.starts[:-1]) >= 0, corpus.steps - 1
    return corpus, np.flatnonzero(known & (lengths > 0) & (lengths <= MAX_WORD_TOKENS))


def score_words(model: Model, typed: Sequence[str]) -> Task[Scores]:
    """Score many words as they were typed, and say why any of them has no score."""
    vocabulary, count = model.vocabulary, len(typed)
    words: list[str] = []
    lengths, totals = np.zeros(count, dtype=np.int64), np.zeros(count)
    worst, problems = np.zeros((count, 2), dtype=np.int64), {}
    for start in range(0, count, _WORDS_AT_ONCE):
        yield (progress := Progress("Scoring", start, count))
        block = slice(start, start + _WORDS_AT_ONCE)
        clean = vocabulary.spelling.clean_all(typed[block])
        words += clean
        corpus, rows = encode_words(vocabulary, clean)
        lengths[block] = corpus.steps - 1
        for row in np.delete(start + np.arange(len(clean)), rows).tolist():
            totals[row], problems[row] = np.nan, _why_no_score(vocabulary, words[row])
        if len(rows):
            corpus = corpus if len(rows) == len(clean) else corpus.subset(rows)
            corpus = replace(corpus, stream=vocabulary.merged(corpus.stream))
            lengths[start + rows] = corpus.steps - 1
            losses = yield from as_stage(surprises(model, corpus), progress)
            totals[start + rows] = np.add.reduceat(losses, corpus.starts[:-1])
            worst[start + rows] = _worst_pairs(corpus, losses)
    return Scores(vocabulary, words, lengths, totals, worst, problems)


def _worst_pairs(corpus: Corpus, losses: Floats) -> Ints:
    highest = np.repeat(np.maximum.reduceat(losses, corpus.starts[:-1]), corpus.steps)
    peaks = np.flatnonzero(losses == highest)
    first = peaks[np.searchsorted(peaks, corpus.starts[:-1])]
    return np.column_stack([corpus.stream[first], corpus.stream[first + 1]])


@dataclass(frozen=True, eq=False)
class Ranking:
    """A list's own distinct words under one model, most typical first."""

    order: Ints
    nll: Floats  # sorted

    def percentile(self, nll: Floats | float) -> Floats:
        """The share of the list, 0 to 100, that is less likely. High means typical."""
        # The margin absorbs float32 rounding, so that a real word never outranks itself.
        beaten = len(self.nll) - np.searchsorted(self.nll, np.add(nll, 1e-5), "right")
        return np.where(np.isnan(nll), np.nan, 100 * beaten / len(self.nll))

    def histogram(self, nll: float, bins: int) -> tuple[Ints, Floats, int]:
        """The list's words in each bin, the bins' edges, and the bin that `nll` falls in."""
        finite = self.nll[np.isfinite(self.nll)]
        ends = [*finite[:1], *finite[-1:]]
        if math.isfinite(nll):
            ends.append(nll)
        ends = ends or [0.0]
        counts, edges = np.histogram(finite, bins, (min(ends), max(*ends, min(ends) + 0.1)))
        return counts, edges, int(np.searchsorted(edges[1:-1], nll, "right"))


def rank_words(model: Model, corpus: Corpus) -> Task[Ranking]:
    """Sort a list's words by their mean NLL under a model."""
    nll = (yield from word_totals(model, corpus)) / corpus.steps
    order = np.argsort(nll, kind="stable")
    return Ranking(order, nll[order])
