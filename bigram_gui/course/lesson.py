"""What the lesson finds in a dataset."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, log
from bigram_gui.core.measures.scoring import WordScore, score_word
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.model import Model, as_contexts
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.slices import TableSlice, opening_slice
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.neural import Neural

_LECTURE_WORD = "jagqcob"
_FEWEST_TOKENS, _MOST_TOKENS = 4, 10


def commonest_pair(dataset: Dataset) -> tuple[int, int]:
    """The ids of the two tokens that most often follow each other."""
    top = dataset.pairs.top
    cell = int(top.counts.argmax())
    return int(top.row_keys[top.cell_rows[cell]]), int(top.cell_tokens[cell])


def typical_word(dataset: Dataset) -> str:
    """The first training word that counts, and of a handy length if there is one."""
    train = dataset.train
    counts = train.weights > 0
    handy = counts & (train.steps > _FEWEST_TOKENS) & (train.steps <= _MOST_TOKENS)
    return train.words[int((handy if handy.any() else counts).argmax())]


def impossible_word(raw: Model, dataset: Dataset) -> WordScore | None:
    """The lecture's example if it works for this list, or else the shortest one that does."""
    vocabulary = dataset.vocabulary
    common = [vocabulary.tokens[token] for token in dataset.commonest[1:40]]
    pairs = (vocabulary.spelling.separator.join([a, b]) for a in common for b in common)
    for word in map(vocabulary.spelling.clean, (_LECTURE_WORD, *pairs)):
        if word and not vocabulary.unknown_in(vocabulary.spelling.split(word)):
            score = score_word(raw, word)
            if np.isinf(score.total):
                return score
    return None


def log_counts(dataset: Dataset, token: int) -> Floats:
    """[V]: the row of W with which a network would equal the counts at k = 1."""
    return log(dataset.pairs.table(as_contexts([token]))[0] + 1)


@dataclass(frozen=True, eq=False)
class Flattened:
    """The table that a smoothing or a penalty of some strength gives, with its loss."""

    strength: float
    table: TableSlice
    nll: float


def flatten_both(dataset: Dataset, smoothing: float) -> Task[list[Flattened]]:
    """Flatten the table in two ways: counts with this k, and a network with the matching L2.

    Near W = 0, adding k to each count costs k W² / 2 for each weight, out of N transitions, and
    the penalty costs L2 W² / V². They are equal for L2 = k V² / 2N.
    """
    counts = AddK(dataset.vocabulary, dataset.pairs, smoothing)
    l2 = smoothing * len(dataset.vocabulary) ** 2 / (2 * float(dataset.pairs.top.counts.sum()))
    network = yield from Neural(l2=min(l2, 1e6)).fit(dataset)
    both = ((smoothing, counts, counts.training_nll()), (l2, network.model, network.train_nll))
    return [
        Flattened(strength, opening_slice(Tables(model, counts), "probabilities", dataset), nll)
        for strength, model, nll in both
    ]
