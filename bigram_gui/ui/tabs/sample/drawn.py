"""The words that the Sample tab shows, and their table's columns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.measures.results import Column
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.search import Samples, sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.columns import Computed

MOST_NEIGHBOURS = 5000


@dataclass(frozen=True, eq=False)
class Drawn:
    """The sampled words in view, with their nearest real words or a second model's samples."""

    samples: Samples = field(default_factory=Samples)
    beside: Samples | None = None
    nearest: list[str] = field(default_factory=list)
    edits: Floats = field(default_factory=lambda: np.zeros(0))


def draw_beside(
    model: Model, other: Model | None, dataset: Dataset, settings: SampleSettings
) -> Task[Drawn]:
    """Draw a model's words and, by the same rule and seed, those of a second model."""
    _ = dataset.part_of  # built here, so that painting the table need not
    samples = yield from sample_words(model, dataset, settings)
    if other is None:
        return Drawn(samples)
    rule = settings.rule_for(model.context) if samples.method == "rejection" else "exact"
    same_rule = replace(settings, draw=rule)
    return Drawn(samples, (yield from sample_words(other, dataset, same_rule)))


def with_neighbours(drawn: Drawn, dataset: Dataset) -> Task[Drawn]:
    nearest, edits = yield from Neighbours(dataset).nearest(drawn.samples.words[:MOST_NEIGHBOURS])
    return replace(drawn, nearest=nearest, edits=edits.astype(np.float64))


def _padded(values: Floats, count: int) -> Floats:
    return np.append(values[:count], np.full(max(0, count - len(values)), np.nan))


def columns_of(drawn: Drawn, dataset: Dataset, styled: Callable[[str], str]) -> list[Column]:
    samples = drawn.samples
    words, count = samples.words, len(samples.words)
    nll_text = partial(formats.loss, digits=3)

    def status(row: int) -> str:
        return "cut short" if samples.cut[row] else dataset.part_of.get(words[row], "new")

    tones = {"new": "green", "cut short": "orange"}
    columns = [
        Column("Word", "Double-click a word to see its score.", words, styled),
        Column(
            "NLL",
            "The mean negative log-likelihood. A typical word has a low one.",
            samples.nll,
            nll_text,
        ),
        Column("Length", "The number of tokens in the word.", samples.lengths),
        Column(
            "Status",
            "Whether the word is new, is in the list, or was cut short for being too long.",
            Computed(count, status),
            ink=lambda row: tones.get(status(row), "grey"),
        ),
    ]
    if beside := drawn.beside:
        theirs = Computed(count, lambda row: "".join(beside.words[row : row + 1]))
        same = Computed(count, lambda row: "=" if words[row] == theirs[row] else "≠")
        return [
            *columns[:2],
            columns[3],
            Column("=", "Whether both models drew the same word.", same, exported=False),
            Column(
                "Other model",
                "The word that the second model drew.",
                theirs,
                styled,
                lambda row: "orange" if same[row] == "≠" else None,
            ),
            Column(
                "Its NLL",
                "The NLL of the other model's word.",
                _padded(beside.nll, count),
                nll_text,
            ),
        ]
    nearest = Computed(count, lambda row: "".join(drawn.nearest[row : row + 1]))
    edits, whole = _padded(drawn.edits, count), partial(formats.loss, digits=0)
    tip = f"This is worked out for the first {MOST_NEIGHBOURS:,} words."
    return [
        *columns,
        Column("Edits", f"How many edits lead to the nearest real word. {tip}", edits, whole),
        Column("Nearest real", f"The most similar word in the list. {tip}", nearest, styled),
    ]
