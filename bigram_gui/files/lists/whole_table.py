"""A file of stimuli, whole: for results that go beside the user's own columns."""

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import Reading, ReadOptions, Source
from bigram_gui.core.text.sheet import Sheet, sheet_of_rows
from bigram_gui.files.lists.layout import find_layout, word_columns
from bigram_gui.files.lists.reader import open_grid
from bigram_gui.files.spreadsheet_text import unguard


def read_table(source: Source, options: ReadOptions) -> Task[tuple[Sheet, Reading]]:
    label = f"Reading {source.name}"
    yield Progress(label)
    grid = open_grid(source, options)
    layout = find_layout(source.name, grid, options)
    column, *others = word_columns(source.name, layout, options.column)
    if others:
        raise BigramError("Results go beside one column of words, so choose one, not all.")
    rows = []
    for row in grid.rows():
        if row.line % 10_000 == 0:
            yield Progress(label, row.line, grid.size)
        if row.line >= layout.body[0].line:
            rows.append(list(map(unguard, row.cells)))
    while not any(map(str.strip, rows[-1])):
        rows.pop()
    header = layout.header.cells if layout.header else []
    reading = Reading(name=source.name, options=options, form=grid.form, notes=tuple(grid.notes))
    return sheet_of_rows(source.name, header, rows, column), reading
