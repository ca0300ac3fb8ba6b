"""Where the words are in a grid: what is title, what is header, and which column holds them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.text.reading import ALL_COLUMNS, AmbiguousFile, ReadOptions
from bigram_gui.files.lists.grid import Grid, Row

_MOST_TITLE_ROWS = 12
_WORD_HEADING = re.compile(
    r"((\w+[ _-])|first|last|given|full|sur|fore|nick)?(name|word)s?( ?\W.*)?"
)
# These head a column in a table, but might be words in a plain list.
_OTHER_HEADING = re.compile(
    r"(boy|girl|male|female|town|city|cities|place|village|country|title|term|item|entry|value"
    r"|text|label|character|species|token|form|lemma|pronunciation|transcription|phoneme|sex"
    r"|gender|year|rank|count|frequency|weight|id|note|column ?\d|namn|navn|nimi|naam|nom|prénom"
    r"|nome|nombre|vorname|wort|isim|imię|имя|姓名|名字|名前|이름)s?"
)
_NUMERIC = re.compile(r"[-+−($€£<>~ ]*[.,]?\d[\d.,:/'’ T-]*([eE][-+]?\d+)?[ %)$€£Z]*")
_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "?"}
_TITLE_SIGN = re.compile(r"[\d:@#©]|^//|^sep=|^\W+$|\S+ \S+ \S+")


def is_heading(cell: str, tabular: bool = True) -> bool:
    text = cell.casefold().strip(" :#*")
    if not tabular:
        return bool(_WORD_HEADING.fullmatch(text))
    return bool(_WORD_HEADING.fullmatch(text) or _OTHER_HEADING.fullmatch(text))


def _is_numeric(cell: str) -> bool:
    return len(cell) < 60 and bool(_NUMERIC.fullmatch(cell))


@dataclass(frozen=True)
class Layout:
    titles: list[Row]
    header: Row | None
    body: list[Row]  # its first rows
    skipped: int  # lines, at the user's word

    @property
    def first_line(self) -> int:
        above = self.header or (self.titles[-1] if self.titles else None)
        return 1 + (above.line if above else self.skipped)

    @cached_property
    def width(self) -> int:
        rows = [self.header] if self.header else self.body
        ends = Counter(max(i + 1 for i, cell in enumerate(row.cells) if cell) for row in rows)
        lengths = Counter(len(row.cells) for row in self.body)
        return max(count.most_common(1)[0][0] for count in (ends, lengths) if count)

    def heading(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""

    def describe(self, column: int) -> str:
        example = next((cell for row in self.body if (cell := row.cell(column))), "")
        name = quoted(self.heading(column)) if self.heading(column) else f"({example[:20]}, …)"
        return f"column {column + 1} {name}"


def find_layout(name: str, grid: Grid, options: ReadOptions) -> Layout:
    skip = options.skip_lines or 0
    head = grid.head(skip)
    if not head:
        raise BigramError(f"{name} has no words in it.")
    if grid.bare:
        return Layout([], None, head, skip)
    titles = _count_titles(head) if options.skip_lines is None else 0
    if options.header is None:
        header = _find_header(name, head, titles, grid, options)
    else:
        header = titles if options.header else None
    if header is None:
        return Layout(head[:titles], None, head[titles:], skip)
    if header + 1 == len(head):
        raise BigramError(f"{name} has a header, {quoted(head[header].text)}, and no words.")
    return Layout(head[:header], head[header], head[header + 1 :], skip)


def _count_titles(head: list[Row]) -> int:
    """How many leading rows are plainly unlike the rest."""
    lower_half = head[len(head) // 2 :]
    usual = Counter(row.filled for row in lower_half).most_common(1)[0][0]
    signs_are_usual = 5 * sum(bool(_TITLE_SIGN.search(r.text)) for r in lower_half) > len(
        lower_half
    )
    titles = 0
    for index, row in enumerate(head[: min(_MOST_TITLE_ROWS, len(head) - 1)]):
        gap_follows = head[index + 1].line > row.line + 1
        comment = row.text.startswith(("# ", "//", "sep=")) or row.text.endswith(":")
        if usual > 1:
            if not comment and 2 * row.filled > usual:
                break
            if comment or gap_follows or " " in row.text:
                titles = index + 1
        elif (comment or not signs_are_usual) and _TITLE_SIGN.search(row.text):
            if comment or gap_follows:
                titles = index + 1
        else:
            break
    return titles


def _find_header(
    name: str, head: list[Row], titles: int, grid: Grid, options: ReadOptions
) -> int | None:
    top = head[: max(titles + 1, _MOST_TITLE_ROWS)]
    named = {x.casefold() for x in (options.column, options.weights) if x and not x.isdecimal()}
    for index, row in enumerate(top):
        if (named - {ALL_COLUMNS}) & {cell.casefold() for cell in row.cells}:
            return index
    sample = head[max(titles + 1, len(head) // 2) :]
    numeric = [c for c in range(max(len(row.cells) for row in top)) if _is_number_column(sample, c)]

    def labels_numbers(row: Row) -> bool:
        cells = [row.cell(column).casefold() for column in numeric]
        return any(cell and cell not in _MISSING and not _is_numeric(cell) for cell in cells)

    several_columns = any(row.filled > 1 for row in head[titles:])
    for index, row in enumerate(top[titles:], start=titles):
        if not any(is_heading(cell, grid.tabular) for cell in row.cells):
            continue
        if several_columns and row.filled == 1 and head[min(index + 1, len(head) - 1)].filled > 1:
            continue  # a title such as "Names"
        below = head[min(index + 1, len(head) - 1)]
        if below is not row and labels_numbers(below) and any(map(is_heading, below.cells)):
            continue  # the upper row of a header in two rows
        above = top[titles:index]
        set_apart = bool(above) and row.line > above[-1].line + 1 and index <= titles + 3
        if labels_numbers(row) or set_apart or all(_could_be_title(r, row) for r in above):
            return index
    first = head[titles]
    if several_columns:
        return titles if labels_numbers(first) else None
    stem, text = Path(name).stem.casefold().removesuffix("s"), first.text
    capital_alone = text != text.lower() and all(row.text.islower() for row in head[titles + 1 :])
    names_the_file = text.casefold().removesuffix("s") == stem
    return titles if grid.tabular and len(head) > 3 and (capital_alone or names_the_file) else None


def _could_be_title(row: Row, header: Row) -> bool:
    return row.filled < header.filled or (header.filled == 1 and " " in row.text)


def _is_number_column(rows: list[Row], column: int) -> bool:
    cells = [cell for row in rows if (cell := row.cell(column)) and cell.casefold() not in _MISSING]
    return 2 * sum(map(_is_numeric, cells)) > len(cells)


def word_columns(name: str, layout: Layout, wanted: str | None) -> list[int]:
    if layout.width == 1 and not wanted:
        return [0]
    columns = [c for c in range(layout.width) if any(row.cell(c) for row in layout.body)]
    texts = [c for c in columns if not _is_number_column(layout.body, c)] or columns
    if wanted == ALL_COLUMNS and ALL_COLUMNS not in map(layout.heading, columns):
        return texts
    if wanted:
        return [find_column(name, layout, wanted, "column")]
    headed = [c for c in texts if _WORD_HEADING.fullmatch(layout.heading(c).casefold())]
    plain = [c for c in headed if layout.heading(c).casefold().rstrip("s") in ("name", "word")]
    varied = [c for c in texts if _could_hold_words(layout.body, c)]
    if len(texts) == 1 and _holds_codes(layout.body, texts[0]):
        raise AmbiguousFile(
            f"{name} has only codes, and no words, in {layout.describe(texts[0])}.",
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


def _could_hold_words(rows: list[Row], column: int) -> bool:
    """False for codes, and for a label that repeats down the column."""
    cells = [cell for row in rows if (cell := row.cell(column))]
    distinct = len({cell.casefold() for cell in cells})
    return not (_holds_codes(rows, column) or (distinct <= 3 and len(cells) >= 3 * distinct))


def _holds_codes(rows: list[Row], column: int) -> bool:
    """Such as F and M."""
    distinct = {cell.casefold() for row in rows if (cell := row.cell(column))}
    flags = distinct <= {"male", "female", "boy", "girl", "yes", "no", "true", "false"}
    return flags or all(len(cell) == 1 and cell.isascii() for cell in distinct)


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
