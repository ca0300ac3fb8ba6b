"""A file of stimuli, whole: for results that go beside the user's own columns."""

from dataclasses import replace

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import Reading, ReadOptions, Source
from bigram_gui.core.text.sheet import Sheet, sheet_of_rows
from bigram_gui.files.lists.column import choose_columns
from bigram_gui.files.lists.frame import take_off_frame
from bigram_gui.files.lists.reader import read_rows, report
from bigram_gui.files.lists.table import CELL, RawTable
from bigram_gui.files.lists.words import require_short, require_text
from bigram_gui.files.lists.workbook import MOST_CELLS
from bigram_gui.files.spreadsheet_text import unguard


def read_table(source: Source, options: ReadOptions) -> Task[tuple[Sheet, Reading]]:
    """Read a file into a sheet, with each cell as it was written. Inner blank rows stay."""
    options = replace(options, weights=None)
    table = yield from read_rows(source, options, RawTable(source.name))
    if table.list_format == "pronouncing" and table.headings is None and not options.list_format:
        # IPA between slashes is taken apart only if it is the words, and not a column beside them.
        whole = yield from read_table(source, replace(options, list_format="table"))
        if not next(filter(None, whole[0].words), "").lstrip().startswith("/"):
            return whole[0], replace(whole[1], options=options)
    frame = yield from take_off_frame(table, options)
    columns = yield from choose_columns(table, frame, options, joinable=False)
    if len(columns.words) > 1:
        raise BigramError("Results go beside one column of words, so choose one, not all.")
    rows: list[list[str]] = []
    for progress, lines, block in table.blocks():
        yield progress
        for line, row in zip(lines, block, strict=True):
            cells = [*map(unguard, row.split(CELL))] if "'" in row else row.split(CELL)
            if table.formats:
                cells = [table.as_shown(line, c, cell) for c, cell in enumerate(cells)]
            rows.append(cells)
    while rows and len(rows[-1]) == 1 and not rows[-1][0].strip():  # but not a row of ,,
        rows.pop()
    # Under a header, the first row may be blank. With none, the table starts at its first text.
    start = 0 if frame.header_line else next((i for i, r in enumerate(table.rows) if r.strip()), 0)
    if not rows:
        raise BigramError(f"{source.name} has no words in it.")
    if len(rows) * max(map(len, rows)) > MOST_CELLS:
        raise BigramError(f"{source.name} is past the limit of {MOST_CELLS:,} cells.")
    sheet = sheet_of_rows(source.name, frame.header, rows[start:], columns.words[0])
    words, lines = sheet.words, table.lines[start : len(rows)]
    require_short(table, lines, words)
    require_text(table, lines, words)
    return sheet, report(table, frame, columns, options)
