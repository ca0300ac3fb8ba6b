"""The part of a table that fits on a screen."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints
from bigram_gui.core.models.model import Transition, padded, unpadded
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.tables import Tables

_WHOLE_ALPHABET, _COMMONEST = 64, 26


@dataclass(frozen=True, eq=False)
class TableSlice:
    """Some rows and columns of one view of a model's table."""

    view: str
    contexts: Ints  # [rows, context]
    tokens: Ints  # [columns]
    values: Floats  # [rows, columns]
    never_seen: Bools  # [rows, columns]
    row_labels: list[str]
    column_labels: list[str]
    separator: str

    def place(self, context: tuple[int, ...], target: int) -> tuple[int, int] | None:
        """The row and column of a transition, if the slice holds it."""
        wanted = padded(context, self.contexts.shape[1])
        rows = np.flatnonzero((self.contexts == wanted).all(axis=1))
        columns = np.flatnonzero(self.tokens == target)
        return (int(rows[0]), int(columns[0])) if rows.size and columns.size else None

    def transition(self, row: int, column: int) -> Transition:
        return tuple(self.contexts[row].tolist()), int(self.tokens[column])


def default_token_count(dataset: Dataset) -> int:
    """How many tokens a table shows at first. Merges never make it shrink."""
    if len(dataset.vocabulary.unmerged) > _WHOLE_ALPHABET:
        return _COMMONEST
    return min(len(dataset.vocabulary), _WHOLE_ALPHABET)


def shown_tokens(dataset: Dataset, wanted: Iterable[int] = (), count: int | None = None) -> Ints:
    """The commonest tokens and the wanted ones, in the vocabulary's order."""
    commonest = dataset.commonest[: count or default_token_count(dataset)]
    return np.union1d(commonest, np.array([*wanted], dtype=np.int64))


def slice_contexts(earlier: tuple[int, ...], last_tokens: Ints, context: int) -> Ints:
    """[rows, context]: one slice of a table, where only the context's last token varies."""
    if context == 0:
        return np.zeros((1, 0), dtype=np.int64)
    contexts = np.zeros((len(last_tokens), context), dtype=np.int64)
    contexts[:, :-1] = padded(earlier, context - 1)
    contexts[:, -1] = last_tokens
    contexts[last_tokens == BOUNDARY] = BOUNDARY  # nothing comes before the start of a word
    return contexts


def cut_slice(tables: Tables, view: str, contexts: Ints, tokens: Ints) -> TableSlice:
    """Work out one view of a table for these contexts and tokens."""
    vocabulary = tables.model.vocabulary
    return TableSlice(
        view,
        contexts,
        tokens,
        tables.values(view, contexts)[:, tokens],
        tables.values("counts", contexts)[:, tokens] == 0,
        [vocabulary.label(unpadded(context)) for context in contexts.tolist()],
        [vocabulary.labels[token] for token in tokens],
        vocabulary.spelling.gap,
    )


def opening_slice(
    tables: Tables, view: str, dataset: Dataset, wanted: Iterable[int] = ()
) -> TableSlice:
    """A bigram's table; for a longer context, the rows that open a word."""
    tokens = shown_tokens(dataset, wanted)
    return cut_slice(tables, view, slice_contexts((), tokens, tables.model.context), tokens)
