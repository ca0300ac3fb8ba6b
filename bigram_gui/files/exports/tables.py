"""A model's table: all of it or the cells that were seen, as rows or as .npy."""

import heapq
import io
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from pathlib import Path

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, ranges, row_blocks
from bigram_gui.core.errors import BigramError, require_range
from bigram_gui.core.progress import Task
from bigram_gui.core.text.vocabulary import MAX_TOKENS
from bigram_gui.core.views.tables import NETWORK_VIEWS, Tables
from bigram_gui.files.atomic import write_bytes
from bigram_gui.files.exports.table_files import Document, OutputTable

MAX_CELLS = (MAX_TOKENS + 1) ** 2  # so that every bigram table fits
LARGE_CELLS = 10_000_000
_CSV_BYTES_A_COUNT, _CSV_BYTES_A_FRACTION = 2, 22


def row_count(tables: Tables) -> int:
    """len(tables.all_contexts()), without listing them."""
    if tables.model.context == 1:
        return len(tables.model.vocabulary)
    return tables.counts.ngrams.top.rows_seen


def is_too_large(tables: Tables) -> bool:
    """Whether a model's whole table has more cells than can be exported."""
    return row_count(tables) * len(tables.model.vocabulary) > MAX_CELLS


def size_warning(tables: Tables, view: str) -> str:
    """What to know before the whole table is written, or "" if it is small."""
    cells = row_count(tables) * len(tables.model.vocabulary)
    if cells <= LARGE_CELLS:
        return ""
    size = cells * (_CSV_BYTES_A_COUNT if view == "counts" else _CSV_BYTES_A_FRACTION)
    about = f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
    warning = f"The whole table has {cells:,} cells, about {about} as CSV."
    if is_too_large(tables):
        warning += f" The limit is {MAX_CELLS // 10**6} million cells."
    return f"{warning} Only {tables.counts.ngrams.top.cells_seen:,} were seen in training."


def whole_table(tables: Tables, view: str) -> tuple[OutputTable, Document]:
    """One whole view of a model's table, and its form in JSON. One too large is refused."""
    _require_within_limit(tables, view)

    def rows() -> Iterator[list[object]]:
        return _table_rows(tables, view, tables.all_contexts())

    def document() -> dict[str, object]:
        lines = rows()
        tokens = next(lines)[1:]
        return {"tokens": tokens, "rows": ({"context": r[0], "values": r[1:]} for r in lines)}

    return OutputTable(view, rows, row_count(tables)), document


def seen_cells(tables: Tables, view: str) -> OutputTable:
    """A table with a row for each cell that training saw."""
    return OutputTable(
        "cells", lambda: _seen_rows(tables, view), tables.counts.ngrams.top.cells_seen
    )


def top_cells(tables: Tables, view: str, count: int, only_seen: bool = False) -> OutputTable:
    """The largest cells of a view, ranked. Equal ones keep the table's order."""
    require_range("The number of cells", count, 1, LARGE_CELLS, whole=True)
    if not (only_seen := only_seen or view == "counts"):
        _require_within_limit(tables, view)

    def rows() -> Iterator[list[object]]:
        cells = _seen_rows(tables, view) if only_seen else _largest_of_blocks(tables, view, count)
        yield ["rank", *next(cells)]
        largest = heapq.nlargest(count, cells, key=itemgetter(-1))
        yield from ([rank, *cell] for rank, cell in enumerate(largest, start=1))

    return OutputTable("cells", rows, count)


def _largest_of_blocks(tables: Tables, view: str, count: int) -> Iterator[list[object]]:
    """As `_seen_rows`, but with the largest cells of each block of rows, seen or not."""
    vocabulary, contexts = tables.model.vocabulary, tables.all_contexts()
    yield ["context", "next", "count", view]
    for block in row_blocks(len(contexts), len(vocabulary)):
        values, counts = (tables.values(each, contexts[block]) for each in (view, "counts"))
        for cell in np.argsort(-values, axis=None, kind="stable")[:count].tolist():
            row, token = divmod(cell, len(vocabulary))
            seen, context = float(counts[row, token]), vocabulary.label(contexts[block][row])
            seen = int(seen) if seen.is_integer() else seen
            yield [context, vocabulary.labels[token], seen, float(values[row, token])]


def _require_within_limit(tables: Tables, view: str) -> None:
    if is_too_large(tables):
        raise BigramError(
            f"{size_warning(tables, view)} Export only those, as CSV or JSON (--seen), "
            "or use a shorter context."
        )


def _table_rows(tables: Tables, view: str, contexts: Ints) -> Iterator[list[object]]:
    vocabulary = tables.model.vocabulary
    yield ["", *vocabulary.labels]
    for block in row_blocks(len(contexts), len(vocabulary)):
        values = tables.values(view, contexts[block])
        whole = view == "counts" and not (values % 1).any()
        for context, row in zip(contexts[block].tolist(), values, strict=True):
            yield [vocabulary.label(context), *(row.astype(np.int64) if whole else row).tolist()]


def _seen_rows(tables: Tables, view: str) -> Iterator[list[object]]:
    """A header, then one row for each cell that training saw, in the table's order."""
    vocabulary, top = tables.model.vocabulary, tables.counts.ngrams.top
    yield ["context", "next", "count"] if view == "counts" else ["context", "next", "count", view]
    contexts = tables.counts.ngrams.seen_contexts()
    order = np.lexsort(contexts.T[::-1]) if contexts.shape[1] else np.arange(1)
    lengths = np.bincount(top.cell_rows)
    in_order = ranges((np.cumsum(lengths) - lengths)[order], lengths[order])
    counts = top.counts if (top.counts % 1).any() else top.counts.astype(np.int64)
    for block in row_blocks(len(in_order), len(vocabulary)):
        cells = in_order[block]
        before, targets = contexts[top.cell_rows[cells]], top.cell_tokens[cells]
        columns = [
            [vocabulary.label(context) for context in before.tolist()],
            [vocabulary.labels[target] for target in targets.tolist()],
            counts[cells].tolist(),
        ]
        if view != "counts":
            columns.append(_cell_values(tables, view, before, targets).tolist())
        yield from map(list, zip(*columns, strict=True))


def _cell_values(tables: Tables, view: str, contexts: Ints, targets: Ints) -> Floats:
    if view in NETWORK_VIEWS:
        return tables.values(view, contexts)[np.arange(len(targets)), targets]
    log_probs = tables.model.log_probs_of(contexts, targets)  # with no row built
    return 0.0 - log_probs if view == "surprise" else np.exp(log_probs)


def write_npy(path: Path, tables: Tables, view: str) -> Task[None]:
    """Write a view as [contexts, V] in float64, block by block, since it can be very large."""
    _require_within_limit(tables, view)
    contexts = tables.all_contexts()
    shape = (len(contexts), len(tables.model.vocabulary))
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    blocks = list(row_blocks(*shape))
    pieces = (tables.values(view, contexts[block]).astype("<f8").tobytes() for block in blocks)
    return write_bytes(path, chain([header.getvalue()], pieces), len(blocks))
