"""What calamine does not tell of a sheet: its reach, its cells with no value, leading zeros."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.reading import Source, require_size
from bigram_gui.files.lists import ledger

_MOST_CELLS = 25_000_000
_BLANKS_ALLOWED = 2_000_000  # and so many more for each cell that the file stores:
_BLANKS_A_CELL = 50
_COST_OF_A_ROW = 10  # in cells
_ZEROS, _PADDED = re.compile(r"0{2,30}"), re.compile(r"0\d{1,29}")


@dataclass
class Survey:
    height: int = 0
    width: int = 0
    stored: int = 0
    # (text, reason), by row from 1 and column from 0
    faults: dict[tuple[int, int], tuple[str, str]] = field(default_factory=dict)

    # Numbers as the sheet shows them, where that is with leading zeros; by place, as above
    padded: dict[tuple[int, int], str] = field(default_factory=dict)

    def add(self, row: int, width: int) -> None:
        if row < 1 or width < 1:
            raise ValueError("a cell lies outside its sheet")
        self.height, self.width = max(self.height, row), max(self.width, width)
        self.stored += 1

    def require_compact(self, file: str) -> None:
        """calamine makes every cell of the rectangle, so one stray cell can cost gigabytes."""
        limit = min(_MOST_CELLS, _BLANKS_ALLOWED + _BLANKS_A_CELL * self.stored)
        if self.height * max(self.width, _COST_OF_A_ROW) <= limit:
            return
        if limit == _MOST_CELLS:
            problem = f"past the limit of {_MOST_CELLS:,} cells"
        else:
            problem = "far beyond the rest of its cells"
        raise BigramError(
            f"A sheet of {file} reaches to {_letters(self.width)}{self.height}, {problem}. "
            "Delete the stray cells, or save the words as CSV."
        )


def survey_sheets(source: Source) -> dict[str, Survey]:
    """By the sheets' names. Empty for a kind of workbook that is not XML."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        require_size(source.name, sum(part.file_size for part in archive.infolist()), ", unpacked")
        if "content.xml" in archive.namelist():
            ods = _OdsScanner(source.name)
            ods.scan(archive.open("content.xml"))
            return ods.surveys
        surveys, digits = {}, _xlsx_digits(archive)
        for name, part in _xlsx_parts(archive).items():
            xlsx = _XlsxScanner(digits)
            xlsx.scan(archive.open(part))
            surveys[name] = xlsx.survey
        return surveys


def _xlsx_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("*/{*}sheet"):
        link = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
        parts[sheet.attrib["name"]] = posixpath.join("/xl", targets[link]).lstrip("/")
    return parts


def _xlsx_digits(archive: zipfile.ZipFile) -> dict[str, int]:
    """For each style that pads a whole number, as the format `0000` does, its length."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {
        each.get("numFmtId"): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    digits = {}
    for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId"), "")
        if _ZEROS.fullmatch(code):
            digits[str(index)] = len(code)
    return digits


class _Scanner:
    """Walks a sheet's XML. `text` gathers what stands inside the tags."""

    def __init__(self) -> None:
        self.survey = Survey()
        self.row = self.column = 0
        self.cell: dict[str, str] = {}  # the attributes of the cell that is open
        self.text: list[str] = []

    def scan(self, file: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text.append
        with file:
            parser.ParseFile(file)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        raise NotImplementedError


class _XlsxScanner(_Scanner):
    def __init__(self, digits: dict[str, int]) -> None:
        super().__init__()
        self.digits = digits
        self.formula: str | None = None
        self.value = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = _local(tag)
        self.text.clear()
        if tag == "c":
            self.cell, self.formula, self.value = attributes, None, ""
            self.column += 1
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self.row, self.column = int(place[len(letters) :]), _column_number(letters)
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0

    def end(self, tag: str) -> None:
        tag = _local(tag)
        if tag in ("v", "t"):
            self.value += "".join(self.text)
        elif tag == "f":
            self.formula = "".join(self.text)
        elif tag == "c":
            kind, place = self.cell.get("t"), (self.row, self.column - 1)
            style = self.cell.get("s", "0")
            if self.value or self.formula is not None or kind in ("e", "str", "inlineStr"):
                self.survey.add(self.row, self.column)
            if kind == "e":
                self.survey.faults[place] = self.value or "#N/A", ledger.SHEET_ERROR
            elif self.formula is not None and not self.value and kind != "str":
                self.survey.faults[place] = f"={self.formula}", ledger.FORMULA
            elif kind in (None, "n") and style in self.digits and self.value.isdecimal():
                self.survey.padded[place] = self.value.zfill(self.digits[style])


class _OdsScanner(_Scanner):
    """A row, a cell or a space is stored once, with the number of times that it repeats."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self.file = file
        self.surveys: dict[str, Survey] = {}
        self.rows_repeated = self.columns_repeated = 1
        self.spaces = 0  # in the cell that is open
        self.characters = 0  # in the file, with every repeat written out

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.survey = self.surveys[attributes.get("table:name", "")] = Survey()
            self.row = 0
        elif tag == "table:table-row":
            self.rows_repeated = _repeats(attributes, "table:number-rows-repeated")
            self.row, self.column = self.row + self.rows_repeated, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell, self.spaces = attributes, 0
            self.columns_repeated = _repeats(attributes, "table:number-columns-repeated")
            self.column += self.columns_repeated
            self.text.clear()
        elif tag == "text:s":
            self.spaces += _repeats(attributes, "text:c")

    def end(self, tag: str) -> None:
        if tag not in ("table:table-cell", "table:covered-table-cell"):
            return
        has_value = any(key.startswith("office:") for key in self.cell)
        formula = self.cell.get("table:formula", "")
        is_error = self.cell.get("calcext:value-type") == "error"
        if not (has_value or formula or is_error):
            return
        self.survey.add(self.row, self.column)
        self.survey.require_compact(self.file)  # calamine reads every sheet as it opens the file
        text = self.cell.get("office:string-value") or "".join(self.text)
        self.characters += (len(text) + self.spaces) * self.rows_repeated * self.columns_repeated
        require_size(self.file, self.characters, ", unpacked")
        if is_error:
            self._mark(text.strip() or "#N/A", ledger.SHEET_ERROR)
        elif formula and not has_value and not self.text:
            self._mark(formula.removeprefix("of:"), ledger.FORMULA)
        elif self.cell.get("office:value-type") == "float" and _PADDED.fullmatch(text.strip()):
            self.survey.padded.update(dict.fromkeys(self._places(), text.strip()))

    def _mark(self, text: str, reason: str) -> None:
        self.survey.faults.update(dict.fromkeys(self._places(), (text, reason)))

    def _places(self) -> Iterator[tuple[int, int]]:
        rows = range(self.row - self.rows_repeated + 1, self.row + 1)
        columns = range(self.column - self.columns_repeated, self.column)
        return product(rows, columns)


def _repeats(attributes: dict[str, str], key: str) -> int:
    count = int(attributes.get(key, 1))
    if count < 0:
        raise ValueError("a cell lies outside its sheet")
    return count


def _local(tag: str) -> str:
    return tag.rpartition(":")[2] if ":" in tag else tag


@cache
def _column_number(letters: str) -> int:
    """A -> 1, AA -> 27"""
    number = 0
    for letter in letters[:8].upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _letters(number: int) -> str:
    letters = ""
    while number > 0:
        number, last = divmod(number - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters
