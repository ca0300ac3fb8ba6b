"""A file of stimuli, whole: for results that go beside the user's own columns."""

from array import array
from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import Reading, ReadOptions, Source
from bigram_gui.core.text.sheet import Sheet, sheet_of_rows
from bigram_gui.files.lists.body import Body, open_body
from bigram_gui.files.lists.grid import ROWS_AT_ONCE
from bigram_gui.files.lists.reader import require_short, require_text
from bigram_gui.files.spreadsheet_text import unguard

_MOST_CELLS = 25_000_000


def read_table(source: Source, options: ReadOptions) -> Task[tuple[Sheet, Reading]]:
    """Every row in order, with each cell as it was written. Blank rows inside the table stay."""
    label = f"Reading {source.name}"
    yield Progress(label)
    body = _open_as_written(source, replace(options, weights=None))
    column, *others = body.columns
    if others:
        raise BigramError("Results go beside one column of words, so choose one, not all.")
    rows, lines = [], array("q")  # NumPy takes this as it is, where a list would stall the window
    # Under a header, the first row may be blank. With none, the table starts at its first text.
    has_header = body.layout.header is not None and body.layout.header.line > 0
    for row in body.rows():
        if has_header or row.line >= body.layout.body[0].line:
            rows.append(list(map(unguard, row.cells)) if "'" in row.text else row.cells)
            lines.append(row.line)
            if len(rows) % ROWS_AT_ONCE == 0:
                yield Progress(label, row.line, body.grid.size)
    while rows and len(rows[-1]) <= 1 and not "".join(rows[-1]).strip():  # but not a row of ,,
        del rows[-1], lines[-1]
    if not rows:
        raise BigramError(f"{source.name} has no words in it.")
    if len(rows) * max(map(len, rows)) > _MOST_CELLS:
        raise BigramError(f"{source.name} is past the limit of {_MOST_CELLS:,} cells.")

    header = body.layout.header.cells if body.layout.header else []
    sheet = sheet_of_rows(source.name, header, rows, column)
    words, line_numbers = sheet.words, np.asarray(lines)
    require_short(words, line_numbers, body.where)
    require_text(words, line_numbers, body.where)
    return sheet, body.reading(options)


def _open_as_written(source: Source, options: ReadOptions) -> Body:
    """IPA between slashes is taken apart only if it is the words, and not a column beside them."""
    body = open_body(source, options)
    if body.grid.list_format != "pronouncing" or body.grid.bare or options.list_format:
        return body
    as_table = open_body(source, replace(options, list_format="table"))
    first_word = as_table.layout.columns.get(as_table.columns[0], [""])[0]
    return body if first_word.startswith("/") else as_table
