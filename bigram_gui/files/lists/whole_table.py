"""A file of stimuli, whole: for results that go beside the user's own columns."""

from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import Reading, ReadOptions, Source
from bigram_gui.core.text.sheet import Sheet, sheet_of_rows
from bigram_gui.files.lists.body import open_body
from bigram_gui.files.lists.grid import ROWS_AT_ONCE
from bigram_gui.files.lists.reader import require_short, require_text
from bigram_gui.files.spreadsheet_text import unguard

_MOST_CELLS = 25_000_000


def read_table(source: Source, options: ReadOptions) -> Task[tuple[Sheet, Reading]]:
    """Every row in order, with each cell as it was written. Blank rows inside the table stay."""
    label = f"Reading {source.name}"
    yield Progress(label)
    body = open_body(source, replace(options, weights=None))
    column, *others = body.columns
    if others:
        raise BigramError("Results go beside one column of words, so choose one, not all.")
    rows, lines = [], []
    for row in body.rows():
        if row.line >= body.layout.body[0].line:
            rows.append(list(map(unguard, row.cells)) if "'" in row.text else row.cells)
            lines.append(row.line)
            if len(rows) % ROWS_AT_ONCE == 0:
                yield Progress(label, row.line, body.grid.size)
    while rows and not "".join(rows[-1]).strip():
        del rows[-1], lines[-1]
    if not rows:
        raise BigramError(f"{source.name} has no words in it.")
    if len(rows) * max(map(len, rows)) > _MOST_CELLS:
        raise BigramError(f"{source.name} is past the limit of {_MOST_CELLS:,} cells.")

    header = body.layout.header.cells if body.layout.header else []
    sheet = sheet_of_rows(source.name, header, rows, column)
    words = sheet.words
    require_short(words, np.array(lines), body.where)
    require_text(words, np.array(lines), body.where)
    return sheet, body.reading(options)
