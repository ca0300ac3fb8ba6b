"""Everything there is to say about one cell of a table."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.mixture import Mixture
from bigram_gui.core.models.model import Model, as_contexts, padded, unpadded
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.views.numbers import percent
from bigram_gui.core.views.tables import Tables

_EXAMPLES = 10


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell of a table, with the figures that the inspector shows."""

    context: tuple[int, ...]
    target: int
    count: float
    row_total: float
    row: Floats  # [V]: the model's probabilities
    rank_in_row: int
    rank_by_count: int  # among all the cells that were seen
    loss_share: float
    examples: list[tuple[str, str, str]]  # real words: before, the cell's tokens, after

    @property
    def probability(self) -> float:
        return float(self.row[self.target])


@dataclass(frozen=True)
class Formula:
    """How a model arrives at a cell's probability."""

    numbers: str
    in_words: str


def probability(model: Model, history: tuple[int, ...], target: int) -> float:
    """The probability that a model gives a token after these ones."""
    contexts = as_contexts(padded(history, model.context))
    return float(np.exp(model.log_probs_of(contexts, np.array([target]))[0]))


def mixture_formula(model: Mixture, cell: Cell, names: list[str]) -> Formula:
    """How a mixture arrives at a cell's probability. `names` are those of its parts."""
    terms = [
        f"{share:.2f} × {percent(probability(part, cell.context, cell.target))}"
        for share, part in zip(model.shares, model.parts, strict=True)
    ]
    return Formula(" + ".join(terms), " + ".join(f"share × {name}" for name in names))


def describe_cell(
    tables: Tables, corpus: Corpus, train_nll: float, history: tuple[int, ...], target: int
) -> Cell:
    """Work out the figures of one cell of a model's table."""
    model, seen = tables.model, tables.counts.ngrams.top.counts
    context = padded(history, model.context)
    counts = tables.values("counts", as_contexts(context))[0]
    log_probs = model.log_probs(as_contexts(context))[0]
    count, whole_loss = float(counts[target]), train_nll * float(seen.sum())
    return Cell(
        context,
        target,
        count,
        float(counts.sum()),
        np.exp(log_probs),
        1 + int(np.count_nonzero(log_probs > log_probs[target])),
        1 + int(np.count_nonzero(seen > count)),
        count * abs(float(log_probs[target])) / whole_loss if count and whole_loss else 0.0,
        _examples(model, corpus, (*unpadded(context), target)) if count else [],
    )


def _examples(model: Model, corpus: Corpus, run: tuple[int, ...]) -> list[tuple[str, str, str]]:
    spelling, examples = model.vocabulary.spelling, []
    for word, position in corpus.words_with(run, _EXAMPLES):
        tokens = ["", *model.vocabulary.split(corpus.words[word]), ""]
        position = position or (len(tokens) - 1 if run == (0,) else 0)
        cuts = (tokens[:position], tokens[position:][: len(run)], tokens[position + len(run) :])
        before, marked, after = (spelling.separator.join(filter(None, cut)) for cut in cuts)
        examples.append((before, marked, after))
    return examples
