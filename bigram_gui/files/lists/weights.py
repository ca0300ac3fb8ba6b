"""A column of frequencies, however its numbers are written."""

import re
from collections.abc import Callable

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.progress import Progress, Task

_SMALLEST, _LARGEST = 1e-30, 1e15
_LONGEST = 400
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"([1-9]\d{{0,2}}([{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}|\d+)"
    return re.compile(rf"[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?")


_WITH_POINT, _WITH_COMMA = _pattern(".", ","), _pattern(",", ".")


def parse_weights(
    cells: list[str], decimal_point: bool, place: Callable[[int], str]
) -> Task[Floats]:
    """The whole column settles whether a comma marks decimals or thousands."""
    texts = {}
    only_point = only_comma = False  # whether some cell can be read in just that way
    either = ""  # a cell that can be read in both
    for done, cell in enumerate(dict.fromkeys(cells)):
        if done % 10_000 == 0:
            yield Progress("Reading weights")
        if len(cell.strip()) > _LONGEST:
            raise _refuse(cells, cell, place, "is not a number")
        texts[cell] = text = _GROUPING.sub("", cell).strip().replace("−", "-")
        point, comma = (bool(p.fullmatch(text.rstrip(" %"))) for p in (_WITH_POINT, _WITH_COMMA))
        if not (point or comma):
            raise _refuse(cells, cell, place, "is not a number" if text else "is missing")
        only_point |= not comma
        only_comma |= not point
        if point and comma and not either and ("." in text or "," in text):
            either = cell
    conflicting = only_point and only_comma
    no_evidence = not (only_point or only_comma or decimal_point)
    if either and (conflicting or no_evidence):
        problem = "could have decimals or thousands. Save the column without thousands separators"
        raise _refuse(cells, either, place, f"{problem}, or with another number of decimals")

    values = {}
    for cell, text in texts.items():
        number = text.rstrip(" %")
        if _WITH_COMMA.fullmatch(number) and (only_comma or not _WITH_POINT.fullmatch(number)):
            number = number.replace(".", "").replace(",", ".")
        values[cell] = value = float(number.replace(",", "")) / (100 if "%" in text else 1)
        if value < 0:
            raise _refuse(cells, cell, place, "is negative")
        if value and not _SMALLEST <= value <= _LARGEST:
            raise _refuse(cells, cell, place, f"is outside {_SMALLEST:g} to {_LARGEST:g}")
    return np.array([values[cell] for cell in cells])


def _refuse(cells: list[str], cell: str, place: Callable[[int], str], problem: str) -> BigramError:
    shown = f" {quoted(cell.strip())}" if cell.strip() else ""
    return BigramError(f"The weight{shown} ({place(cells.index(cell) + 1)}) {problem}.")
