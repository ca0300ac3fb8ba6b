"""Rows as text that a spreadsheet will show, and never run."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@")


def _needs_guard(text: str) -> bool:
    return text.lstrip("'").lstrip().startswith(_FORMULA_STARTS)


def guard(cell: object) -> object:
    """An apostrophe in front keeps `=1+1` and `-ia` text. Numbers stay numbers."""
    return f"'{cell}" if isinstance(cell, str) and _needs_guard(cell) else cell


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def csv_lines(rows: Iterable[Sequence[object]], separator: str = ",") -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, lineterminator="\n")
    for row in rows:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(map(guard, row))
        yield buffer.getvalue()
