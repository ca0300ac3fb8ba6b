"""Pronouncing dictionaries: CMUdict's ARPAbet, or IPA between slashes. A variant is a row."""

import re
from dataclasses import replace

from bigram_gui.core.text.reading import Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.cells import is_comment, split_comment
from bigram_gui.files.lists.formats import table
from bigram_gui.files.lists.grid import Grid, Row, Rows
from bigram_gui.files.lists.text import Text

_HEADINGS = ("spelling", "pronunciation")
_ARPABET = re.compile(
    r"(A[AEHOWXY]|AXR|E[HRY]|I[HXY]|O[WY]|U[HWX])[012]?|[CDHJSTZ]H|NG|[BDFGKLMNPRSTVWYZ]"
)
_VARIANT_NUMBER = re.compile(r"(?<=.)\(\d+\)$")
_BETWEEN_SLASHES = re.compile(r"/([^/]+)/")
_VARIANTS = re.compile(r"/[^/]+/([,;~ ]+/[^/]+/)*")
_FIRST_SLASH = re.compile(r"(?:^|\s)/")


def fits(text: Text) -> bool:
    return not text.only_letters and (_is_arpabet(text) or _has_slashes(text))


def read(text: Text) -> Grid:
    if not _has_slashes(text):
        return _arpabet_grid(text)
    lines = _entries(text)
    by_spaces = sum(bool(_split_at_slash(line)) and "\t" not in line for line in lines)
    if 2 * by_spaces > len(lines) or text.separator == "none":
        grid = _spaced_grid(text)
    else:
        grid = table.read(text)

    def rows() -> Rows:
        for row in grid.rows():
            if isinstance(row, Dropped):
                yield row
            else:
                yield from _variants(row)

    return replace(grid, form="pronouncing dictionary, IPA between slashes", rows=rows)


def _entries(text: Text) -> list[str]:
    return [line for line in text.head if not line.startswith(";;;")]


def _is_arpabet(text: Text) -> bool:
    lines = _entries(text)
    if lines and "\t" in lines[0] and not _is_entry(lines[0]):
        return False  # a table with a header
    return bool(lines) and sum(map(_is_entry, lines)) >= 0.8 * len(lines)


def _is_entry(line: str) -> bool:
    """A spelling and its sounds. `B L IH K` is sounds alone, and `John F` is a name."""
    spelling, *sounds = split_comment(line)[0].split() or [""]
    if not sounds or _ARPABET.fullmatch(spelling) or not all(map(_ARPABET.fullmatch, sounds)):
        return False
    return any(sound[0] in "AEIOU" for sound in sounds)


def _arpabet_grid(text: Text) -> Grid:
    def rows() -> Rows:
        for number, line in text.lines():
            if text.options.keep_all_lines:
                spelling, *sounds = line.split() or [""]
                yield Row(number, [spelling, " ".join(sounds)])
                continue
            if line.startswith(";;;"):
                yield Dropped(number, line, ledger.COMMENT)
                continue
            # `#SHARP-SIGN  SH AA1 R P` is an entry, so the comment is looked for after the word.
            entry, _, comment = line.partition(" #")
            spelling, *sounds = entry.split() or [""]
            if not line.strip():
                yield Row(number, [])
            elif is_comment(line) and (spelling == "#" or not _is_entry(entry.strip("#"))):
                yield Dropped(number, line, ledger.COMMENT)
            elif not sounds:
                yield Dropped(number, line, ledger.NO_SOUNDS)
            else:
                yield Row(number, [_VARIANT_NUMBER.sub("", spelling), " ".join(sounds)])
                if comment:
                    yield Dropped(number, f"#{comment}", ledger.COMMENT)

    return Grid("pronouncing dictionary", rows, text.size, bare=True, headings=_HEADINGS)


def _has_slashes(text: Text) -> bool:
    lines = _entries(text)
    if not any("/" in line for line in lines):
        return False
    slashed = sum(bool(_split_at_slash(line)) for line in lines)
    if text.separator != "none":
        marks = re.compile(r'[\t,;|"]')
        cells = ((cell.strip() for cell in marks.split(line)) for line in lines)
        slashed = max(slashed, sum(any(map(_VARIANTS.fullmatch, row)) for row in cells))
    return slashed >= max(1, 0.8 * (len(lines) - 1))


def _split_at_slash(line: str) -> list[str]:
    """`kerik /a/, /b/` -> `kerik`, `/a/, /b/`; nothing if the line is not like that."""
    slash = _FIRST_SLASH.search(line)
    if not slash:
        return []
    spelling, sounds = line[: slash.start()].strip(), line[slash.start() :].strip()
    if spelling.endswith((",", ";", "/")) or not _VARIANTS.fullmatch(sounds):
        return []
    return [spelling, sounds] if spelling else [sounds]


def _spaced_grid(text: Text) -> Grid:
    width = max((len(_split_at_slash(line)) for line in _entries(text)), default=1)

    def rows() -> Rows:
        for number, line in text.lines():
            entry, comment = ("", line) if line.startswith(";;;") else split_comment(line)
            if comment:
                yield Dropped(number, comment, ledger.COMMENT)
            if cells := _split_at_slash(entry):
                yield Row(number, [""] * (width - len(cells)) + cells)
            elif entry.strip():
                yield Dropped(number, entry, ledger.NO_SOUNDS)
            elif not comment:
                yield Row(number, [])

    return Grid("", rows, text.size, bare=True, headings=_HEADINGS[-width:])


def _variants(row: Row) -> Rows:
    for column, cell in enumerate(row.cells):
        if _VARIANTS.fullmatch(cell.strip()):
            for sounds in _BETWEEN_SLASHES.findall(cell):
                yield Row(row.line, [*row.cells[:column], sounds, *row.cells[column + 1 :]])
            return
    yield row
