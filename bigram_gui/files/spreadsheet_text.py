"""Rows as text that a spreadsheet will show, and never run."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@")
_SIGNED_NUMBER = re.compile(r"[-+][.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)? ?%?")


def _needs_guard(text: str) -> bool:
    return text.lstrip("'").lstrip().startswith(_FORMULA_STARTS)


def guard(cell: object) -> object:
    """An apostrophe in front keeps `=1+1` and `-ia` text. Numbers stay numbers."""
    return f"'{cell}" if isinstance(cell, str) and _needs_guard(cell) else cell


def unguard(text: str) -> str:
    """A cell's text without the apostrophe that `guard` put in front."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def guard_formula(cell: object) -> object:
    """Keep a user's cell from running as a formula. `-0.5` and a lone `-` stay as they are."""
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    if not text.startswith(_FORMULA_STARTS) or text in ("+", "-") or _SIGNED_NUMBER.fullmatch(text):
        return cell
    return f"'{cell}"


def csv_lines(
    rows: Iterable[Sequence[object]],
    separator: str = ",",
    guarded: Callable[[object], object] = guard,
) -> Iterator[str]:
    """The rows as lines of CSV."""
    buffer = io.StringIO()
    # A cell is quoted if it holds a character of the line's ending, so that ending has both.
    writer = csv.writer(buffer, delimiter=separator, lineterminator="\r\n")
    for row in rows:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(map(guarded, row))
        yield buffer.getvalue()[:-2] + "\n"
