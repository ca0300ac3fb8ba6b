"""Tables as CSV and .npy."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from bigram_gui.core.arrays import Ints, row_blocks
from bigram_gui.core.progress import Task
from bigram_gui.core.views.tables import Tables
from bigram_gui.files.atomic import write_bytes, write_text
from bigram_gui.files.spreadsheet_text import csv_lines


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> Task[None]:
    # Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
    return write_text(path, chain(["\ufeff"], csv_lines(rows)))


def write_words(path: Path, rows: Iterable[Sequence[object]]) -> Task[None]:
    """`rows` has a header. A .txt file gets the first column alone, one word a line."""
    if path.suffix.lower() == ".txt":
        return write_text(path, (f"{row[0]}\n" for row in islice(rows, 1, None)))
    return write_csv(path, rows)


def table_rows(tables: Tables, view: str, contexts: Ints) -> Iterator[list[object]]:
    """A header of next tokens, then one labelled row for each context."""
    vocabulary = tables.model.vocabulary
    yield ["", *vocabulary.labels]
    for block in row_blocks(len(contexts), len(vocabulary)):
        values = tables.values(view, contexts[block])
        whole = view == "counts" and not (values % 1).any()
        for context, row in zip(contexts[block].tolist(), values, strict=True):
            yield [vocabulary.label(context), *(row.astype(np.int64) if whole else row).tolist()]


def write_npy(path: Path, tables: Tables, view: str, contexts: Ints) -> Task[None]:
    """[contexts, V] in float64, written block by block, since it can be hundreds of megabytes."""
    shape = (len(contexts), len(tables.model.vocabulary))
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    blocks = (tables.values(view, contexts[b]).astype("<f8").tobytes() for b in row_blocks(*shape))
    return write_bytes(path, chain([header.getvalue()], blocks))
