"""The slice of a table that is on show, and the words around it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.models.model import Transition
from bigram_gui.core.progress import Task
from bigram_gui.core.views.slices import (
    TableSlice,
    cut_slice,
    shown_tokens,
    slice_contexts,
)
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.charts.shading import LOOKS
from bigram_gui.ui.widgets.formats import isolated

_RANKED = 200
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Shown:
    """The part of a model's table that the heatmap shows."""

    fitted: Fitted
    tables: Tables
    table: TableSlice
    commonest: dict[Transition, float]  # the cells with the highest counts, in order

    @property
    def added(self) -> float:
        """Counts are labelled as they were seen, but coloured with the smoothing."""
        if self.tables.model_is_counts and self.table.view == "counts":
            return self.tables.counts.smoothing
        return 0

    @property
    def title(self) -> str:
        look = LOOKS[self.table.view]
        unit = "coloured by count + k" if self.added else look.unit
        if self.table.view == "difference":
            unit += f"; counts with k = {self.tables.counts.smoothing:g}"
        return f"{look.name} ({unit}) · {isolated(self.fitted.name)}"


def emptiness(tables: Tables) -> str:
    top, size = tables.counts.ngrams.top, len(tables.model.vocabulary)

    def count(power: int) -> str:
        whole: int = size**power
        return f"{whole:,}" if whole < 10**12 else f"{size:,}{str(power).translate(_RAISED)}"

    if tables.model.reads_whole_words:
        return f"{top.rows_seen:,} starts of words seen"
    rows = f"{top.rows_seen:,} of {count(tables.model.context)} rows and "
    cells = f"{top.cells_seen:,} of {count(tables.model.context + 1)} cells seen"
    return rows + cells if tables.model.context > 1 else cells


def cut_table(
    fitted: Fitted,
    smoothing: float,
    view: str,
    earlier: tuple[int, ...],
    wanted: Iterable[int],
    last: Shown | None,
) -> Task[Shown]:
    """Work out a slice. `last` is what is shown now, whose counts are used again if they can be."""
    if last and last.fitted.model is fitted.model and not last.tables.model_is_counts:
        tables = replace(last.tables, counts=replace(last.tables.counts, smoothing=smoothing))
    else:
        tables = yield from fitted.tables(smoothing)
    tokens = shown_tokens(fitted.dataset, wanted, 1)
    contexts = slice_contexts(earlier, tokens, fitted.model.context)
    return Shown(fitted, tables, cut_slice(tables, view, contexts, tokens), _commonest(tables))


def _commonest(tables: Tables) -> dict[Transition, float]:
    ngrams, top = tables.counts.ngrams, tables.counts.ngrams.top
    cells = np.argsort(-top.counts, kind="stable")[:_RANKED]
    contexts = map(tuple, ngrams.contexts_of(top.cell_rows[cells]).tolist())
    transitions = zip(contexts, top.cell_tokens[cells].tolist(), strict=True)
    return dict(zip(transitions, top.counts[cells].tolist(), strict=True))
