"""Which of a grid's columns hold the words, and which their frequencies."""

import re

from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.text.reading import ALL_COLUMNS, AmbiguousFile
from bigram_gui.files.lists.cells import are_numbers, is_word_heading, is_year
from bigram_gui.files.lists.layout import Layout

_FLAGS = {"male", "female", "boy", "girl", "yes", "no", "true", "false"}
_FREQUENCY = re.compile(r"freq|\bcount|count\b|weight|occurr|births|babies|^(n|number|total)$")


def takes_every_column(layout: Layout, wanted: str | None) -> bool:
    return wanted == ALL_COLUMNS and ALL_COLUMNS not in map(layout.heading, layout.columns)


def number_columns(layout: Layout) -> list[int]:
    """Empty if there is nothing else, for then the numbers are the words."""
    numbers = [column for column, cells in layout.columns.items() if are_numbers(cells)]
    return [] if len(numbers) == len(layout.columns) else numbers


def word_columns(name: str, layout: Layout, wanted: str | None) -> list[int]:
    if layout.width == 1 and not wanted:
        return [0]
    numbers = set(number_columns(layout))
    texts = [column for column in layout.columns if column not in numbers]
    if takes_every_column(layout, wanted):
        return texts
    if wanted:
        return [find_column(name, layout, wanted, "column")]
    texts = [column for column in texts if column < layout.width] or texts
    headed = [column for column in texts if is_word_heading(layout.heading(column))]
    plain = [c for c in headed if layout.heading(c).casefold().rstrip("s") in ("name", "word")]
    varied = [column for column in texts if _could_be_words(layout.columns[column])]
    only_numbers = len(texts) == 1 and are_numbers(layout.columns[texts[0]])
    only_codes = len(texts) == 1 and _are_codes(layout.columns[texts[0]])
    if (only_numbers or only_codes) and not plain:
        kind = "numbers" if only_numbers else "codes"
        raise AmbiguousFile(
            f"{name} has only {kind}, and no words, in {layout.describe(texts[0])}.",
            "column",
            "To use them anyway, name the column with --column.",
            [layout.describe(texts[0])],
        )
    for candidates in (texts, plain if len(headed) == 1 else [], varied):
        if len(candidates) == 1:
            return candidates
    choices = [layout.describe(column) for column in (varied or texts)]
    raise AmbiguousFile(
        f"{name} has words in several columns: {listed(choices, 12)}.",
        "column",
        "Choose with --column NAME, --column NUMBER or --column all. "
        "If each line is one word, use --separator none.",
        choices,
    )


def _could_be_words(cells: list[str]) -> bool:
    """False for codes, and for a label that repeats down the column."""
    distinct = len({cell.casefold() for cell in cells})
    is_label = distinct <= 3 and len(cells) >= 3 * distinct
    return not (is_label or _are_codes(cells))


def _are_codes(cells: list[str]) -> bool:
    """Such as F and M."""
    distinct = {cell.casefold() for cell in cells}
    return distinct <= _FLAGS or all(len(cell) == 1 and cell.isascii() for cell in distinct)


def find_column(name: str, layout: Layout, wanted: str, option: str) -> int:
    columns = range(layout.width)
    if wanted.isdecimal() and len(wanted) < 10 and int(wanted) - 1 in columns:
        return int(wanted) - 1
    matches = [c for c in columns if layout.heading(c).casefold() == wanted.strip().casefold()]
    if len(matches) == 1:
        return matches[0]
    choices = [layout.describe(column) for column in columns]
    raise AmbiguousFile(
        f"{name} has {'more than one' if matches else 'no'} column {quoted(wanted)}. "
        f"It has {listed(choices, 12)}.",
        option,
        f"Give --{option} one of those numbers.",
        choices,
    )


def frequency_column(layout: Layout, words: int) -> int | None:
    """A column headed as counts or, with no heading, numbers that are neither ranks nor years."""
    for column in number_columns(layout):
        cells, heading = layout.columns[column], layout.heading(column).casefold()
        if _FREQUENCY.search(heading.replace("_", " ")):
            return column
        are_ranks = cells == [str(rank + 1) for rank in range(len(cells))]
        if not heading and column > words and not (are_ranks or all(map(is_year, cells))):
            return column
    return None
