"""The first chapter: the bigram, counted and then learned. Its prose is in lesson-1.md."""

import math
from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import counted, listed
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.models.model import Transition, as_contexts
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.course.lesson import commonest_pair, impossible_word, typical_word
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.neural import Neural
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.lesson.steps import Chapter, Plan, RightAnswer, Scene, band, known, shortened
from bigram_gui.ui.widgets.formats import arrow, loss, number, percent

BIGRAM, PLAIN = Counts(), Counts(smoothing=0)


def _table(model: Counts, view: str, cell: Transition | None = None) -> Scene:
    return Scene(lambda views: views.table(view, cell), (model,))


def _score(model: Counts, word: str) -> Scene:
    return Scene(lambda views: views.score(word), (model,))


def _in_prose(vocabulary: Vocabulary, token: int) -> str:
    return "the dot" if token == BOUNDARY else vocabulary.labels[token]


def _some(labels: list[str]) -> str:
    return listed(labels if len(labels) <= 6 else [*labels[:5], f"{len(labels) - 5} more"])


def _tokens(dataset: Dataset) -> Task[Plan]:
    yield Progress("Reading")
    vocabulary, word = dataset.vocabulary, dataset.whole.words[0]
    ids = vocabulary.encode(word)
    values = {
        "word": shortened(word),
        "length": counted(len(ids), "token"),
        "guesses": str(len(ids) + 1),
        "spelled": " ".join(vocabulary.labels[token] for token in (BOUNDARY, *ids, BOUNDARY)),
    }
    choices = [str(len(ids) + more) for more in range(3)]
    scene = Scene(lambda views: views.first_word())
    return Plan(values, choices, scene, scene, known(1))


def _pairs(dataset: Dataset) -> Task[Plan]:
    yield Progress("Counting")
    labels, everything = dataset.vocabulary.labels, np.arange(len(dataset.vocabulary))
    starts = dataset.pairs.table(as_contexts([BOUNDARY]))[0]
    ends = dataset.pairs.lookup(everything[:, None], np.full_like(everything, BOUNDARY))[0]
    first = int(starts.argmax())
    firsts, lasts = ([labels[t] for t in np.flatnonzero(c == c.max())] for c in (starts, ends))
    commonest = "ending is" if len(lasts) == 1 else "endings are"
    ending = number(ends.max()) + " each" * (len(lasts) > 1)
    rivals = [int(t) for t in dataset.commonest[1:] if starts[t] < starts[first]]
    choices = sorted([first, *rivals[:2]])
    values = {
        "transitions": number(float(dataset.pairs.top.counts.sum())),
        "first": labels[first],
        "first_count": number(starts[first]),
        "first_tie": f" It ties with {_some(firsts[1:])}." if firsts[1:] else "",
        "endings": f"The commonest {commonest} {_some(lasts)}, with a count of {ending}.",
    }
    return Plan(
        values,
        [labels[token] for token in choices],
        _table(BIGRAM, "counts"),
        _table(BIGRAM, "counts", ((BOUNDARY,), first)),
        known(choices.index(first)),
    )


def _probabilities(dataset: Dataset) -> Task[Plan]:
    yield Progress("Counting")
    vocabulary, (row, column) = dataset.vocabulary, commonest_pair(dataset)
    counts = dataset.pairs.table(as_contexts([row]))[0]
    share = counts[column] / counts.sum()
    values = {
        "top_pair": arrow(vocabulary.labels[row], vocabulary.labels[column]),
        "top_row": _in_prose(vocabulary, row),
        "top_column": _in_prose(vocabulary, column),
        "top_count": number(counts[column]),
        "top_total": number(counts.sum()),
        "top_share": percent(share),
    }
    return Plan(
        values,
        ["Under 25 %", "From 25 % to 50 %", "50 % or more"],
        _table(PLAIN, "counts"),
        _table(PLAIN, "probabilities", ((row,), column)),
        known(band(share, 0.25, 0.5)),
    )


def _sampling(dataset: Dataset) -> Task[Plan]:
    settings = SampleSettings()
    model = yield from PLAIN.count(dataset)
    words = (yield from sample_words(model, dataset, settings)).words
    real = sum(word in dataset.part_of for word in words)
    values = {
        "drawn": str(len(words)),
        "real": str(real),
        "samples": listed([shortened(word) for word in words[:4]]),
        "longest": shortened(max(words, key=len, default="")),
    }
    return Plan(
        values,
        ["Under a quarter", "About half", "Three quarters or more"],
        _table(PLAIN, "probabilities"),
        Scene(lambda views: views.tab("Sample"), (PLAIN,), sampler=settings),
        known(band(real, len(words) / 4, 3 * len(words) / 4)),
    )


def _measuring(dataset: Dataset) -> Task[Plan]:
    bigram = yield from BIGRAM.fit(dataset)
    score = score_word(bigram.model, typical_word(dataset))
    likelihood, held_out = math.exp(-score.total), bigram.validation_nll is not None
    values = {
        "likelihood": f"1 in {1 / likelihood:,.0f}" if likelihood > 1e-12 else f"{likelihood:.2g}",
        "word_nll": loss(score.nll),
        "judged_words": "the words that you have set aside" if held_out else "the whole list",
        "nll": loss(bigram.validation_nll if held_out else bigram.train_nll),
    }
    return Plan(
        values,
        ["Under 1 in 10,000", "In between", "1 in 100 or more"],
        _table(BIGRAM, "probabilities"),
        _score(BIGRAM, score.word),
        known(band(likelihood, 1e-4, 1e-2)),
    )


def _zero(dataset: Dataset) -> Task[Plan]:
    plain, smoothed = (yield from PLAIN.fit(dataset)), (yield from Counts(smoothing=1).fit(dataset))
    odd = impossible_word(plain.model, dataset) or score_word(plain.model, typical_word(dataset))
    if why := odd.why_infinite(dataset.vocabulary):
        verdict = f"It is infinite: {why}. The surprise of a probability of 0 is infinite."
    else:
        verdict = (
            f"It is {loss(odd.nll)}, since all its pairs occur in the list. A single pair that "
            "never occurs would make a word's NLL infinite."
        )
    cells = len(dataset.vocabulary) ** 2
    values = {
        "unseen": f"{cells - dataset.pairs.top.cells_seen:,}",
        "cells": f"{cells:,}",
        "odd": shortened(odd.word),
        "verdict": verdict,
        "odd_nll": loss(score_word(smoothed.model, odd.word).nll),
        "best": loss(plain.train_nll),
        "nll": loss(smoothed.train_nll),
    }
    return Plan(
        values,
        ["Better than guessing", "Worse, but finite", "Infinite"],
        _table(PLAIN, "counts"),
        _score(PLAIN, odd.word),
        known(band(odd.nll, dataset.uniform_nll, math.inf)),
    )


def as_a_network(dataset: Dataset) -> Task[Plan]:
    yield Progress("Counting")
    row, column = commonest_pair(dataset)
    scene = _table(BIGRAM, "probabilities", ((row,), column))
    return Plan({}, ["The sum of all rows", "One row of W", "One weight"], scene, scene, known(1))


def _descent(dataset: Dataset) -> Task[Plan]:
    network, best = (yield from Neural().resolved(dataset)), (yield from PLAIN.fit(dataset))

    def answer(models: list[Fitted]) -> RightAnswer:
        nll = models[-1].train_nll
        return RightAnswer(band(nll - best.train_nll, 0, 0.1), {"trained_nll": loss(nll)})

    values = {"best": loss(best.train_nll), "steps": str(network.steps)}
    choices = ["Below that", "Within 0.1 above it", "Further above it"]
    scene = Scene(lambda views: views.train(), (BIGRAM,), network=network)
    return Plan(values, choices, scene, replace(scene, trains=True), answer)


def flattened_by(smoothing: float) -> Scene:
    return replace(_table(Counts(smoothing=smoothing), "probabilities"), copies=True)


def flattening(dataset: Dataset) -> Task[Plan]:
    yield Progress("Counting")
    choices = ["They all near 0", "The largest takes all", "They become equal"]
    return Plan({}, choices, flattened_by(1), flattened_by(1), known(2))


def _contexts(dataset: Dataset) -> Task[Plan]:
    size, levels = len(dataset.vocabulary), (yield from dataset.ngrams(3)).levels
    share, (row, column) = levels[2].cells_seen / size**3, commonest_pair(dataset)
    values = {
        "cells": f"{size**3:,}",
        "cells_seen": f"{levels[2].cells_seen:,}",
        "share": percent(share),
        "longer_share": percent(levels[3].cells_seen / size**4),
    }
    after = int(dataset.pairs.table(as_contexts([column]))[0].argmax())
    cell = ((row, column), after) if column != BOUNDARY else ((BOUNDARY, row), column)
    return Plan(
        values,
        ["Under 10 %", "From 10 % to 50 %", "50 % or more"],
        _table(BIGRAM, "counts"),
        _table(Counts(context=2), "counts", cell),
        known(band(share, 0.1, 0.5)),
    )


BIGRAMS = Chapter(
    "Bigrams",
    (
        _tokens,
        _pairs,
        _probabilities,
        _sampling,
        _measuring,
        _zero,
        as_a_network,
        _descent,
        flattening,
        _contexts,
    ),
)
