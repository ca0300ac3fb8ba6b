"""A table of results as CSV that R, pandas and a spreadsheet all read alike."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from bigram_gui.core.measures.results import Results
from bigram_gui.core.progress import Task
from bigram_gui.files.atomic import write_text
from bigram_gui.files.spreadsheet_text import csv_lines, guard_formula


def _written(cell: object) -> object:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return guard_formula(cell)


def result_lines(results: Results) -> Iterator[str]:
    """A missing value is an empty cell."""
    return csv_lines(chain([results.header], results.rows()), guarded=_written)


def write_results(path: Path, results: Results) -> Task[None]:
    # Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
    return write_text(path, chain(["\ufeff"], result_lines(results)))
