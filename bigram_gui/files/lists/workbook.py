"""The rows of a workbook: xlsx and ods through calamine, and xls through xlrd."""

import io
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.numbers import format_like
from bigram_gui.core.text.reading import ReadOptions, Skipped, Source, require_size
from bigram_gui.files.lists.table import AT_ONCE, Place, RawTable, lists_named, row_of

STARTS = _ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_CELLS = 25_000_000
_LAST_DAY = 2_957_000  # in the year 9999, as spreadsheets count days
_DECIMALS_OR_THOUSANDS = re.compile(r"\s*\d{1,3}[.,]\d{3}\s*")
_STOCK_FORMATS = {"9": "0%", "10": "0.00%"} | dict.fromkeys(["2", "4", "39", "40", "43"], "0.00")
_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table", "text")
)

Choose = Callable[[list[str], list[str]], list[str]]  # among all sheets, and those that show cells


@dataclass
class _Sheet:
    """With what calamine does not tell: its reach, hidden rows, errors and formatted numbers."""

    height: int = 0
    width: int = 0
    stored: int = 0
    cells: list[list[Any]] = field(default_factory=list)
    faults: dict[Place, tuple[str, str]] = field(default_factory=dict)  # the text and the reason
    formats: dict[Place, str] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)

    def reach(self, row: int, width: int) -> None:
        if row < 1 or width < 1:
            raise ValueError("a cell lies outside its sheet")
        self.height, self.width = max(self.height, row), max(self.width, width)
        self.stored += 1

    def require_compact(self, file: str) -> None:
        """calamine makes every cell of the rectangle, so one stray cell can cost gigabytes."""
        limit = min(MOST_CELLS, 2_000_000 + 50 * self.stored)
        if self.height * max(self.width, 10) > limit:  # a row costs as much as ten cells
            from xlsxwriter.utility import xl_col_to_name  # noqa: PLC0415 - not needed to start

            past = f"past the limit of {MOST_CELLS:,} cells"
            raise BigramError(
                f"A sheet of {file} reaches to {xl_col_to_name(self.width - 1)}{self.height}, "
                f"{past if limit == MOST_CELLS else 'far beyond the rest of its cells'}. "
                "Delete the stray cells, or save the words as CSV."
            )


def chosen_sheets(
    source: Source, options: ReadOptions, table: RawTable
) -> Iterator[tuple[str, _Sheet]]:
    """The sheet that the options choose, with its name. `--column all` takes all that show."""

    def choose(every: list[str], shown: list[str]) -> list[str]:
        """A hidden sheet is read only by its name."""
        paths = lists_named(options.sheet or "", [*zip(every)]) or [*zip(shown)]
        if not paths:
            raise BigramError(f"{source.name} has no words in it.")
        names = [name for (name,) in table.choose_lists([*paths], options, noun="sheet")]
        table.lists, table.joins_sheets = shown, len(names) > 1
        table.form = f"spreadsheet, sheet{'s' * table.joins_sheets} {listed([*map(quoted, names)])}"
        return names

    try:
        read = _read_xls if source.data.startswith(_OLD_OFFICE) else _read_zipped
        yield from read(source, choose)
    except (BigramError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is no Exception
        raise BigramError(
            f"{source.name} cannot be read as a spreadsheet ({error}). "
            "If it is damaged, locked or another kind of document, save the words as CSV."
        ) from None


def read_sheet(sheet: _Sheet, options: ReadOptions, table: RawTable) -> Task[None]:
    """Gives the table a row of text for each of the sheet's rows."""

    def text_of(cell: object) -> str:
        if isinstance(cell, str):  # a number is never in doubt, though the text 1.500 is
            table.decimal_point &= not _DECIMALS_OR_THOUSANDS.fullmatch(cell)
            return cell
        if isinstance(cell, float):
            return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"  # as spreadsheets round
        return str(cell).upper()

    def sift(line: int, row: str) -> list[str]:
        asked = line <= (options.skip_lines or 0)
        if asked or (line in sheet.hidden and not options.keep_all_lines):
            return table.drop(line, row, Skipped.ASKED if asked else Skipped.HIDDEN) if row else []
        return [row]

    cells = sheet.cells
    for (line, column), (text, reason) in sheet.faults.items():  # calamine leaves these blank
        cells += [[] for _ in range(line - len(cells))]
        cells[line - 1] += [""] * (column + 1 - len(cells[line - 1]))
        cells[line - 1][column], table.faults[line, column] = text, reason
    table.unit, table.formats = "row", sheet.formats
    table.tabular = table.decimal_point = True
    for start in range(0, len(cells), AT_ONCE):
        yield Progress(f"Reading {table.name}", start, len(cells))
        block = cells[start : start + AT_ONCE]
        rows = ["" if row.count("") == len(row) else row_of([*map(text_of, row)]) for row in block]
        table.add(start + 1, rows)
    if options.skip_lines or sheet.hidden:
        yield from table.rewrite(sift)


def _read_xls(source: Source, choose: Choose) -> Iterator[tuple[str, _Sheet]]:
    import xlrd  # noqa: PLC0415 - not needed to start

    book = xlrd.open_workbook(None, io.StringIO(), file_contents=source.data, formatting_info=True)
    shown = [each.name for each in book.sheets() if each.nrows and not each.visibility]
    for name in choose(book.sheet_names(), shown):
        own, sheet = book.sheet_by_name(name), _Sheet()
        sheet.hidden = {row + 1 for row, about in own.rowinfo_map.items() if about.hidden}
        sheet.cells = [own.row_values(row) for row in range(own.nrows)]
        for row, values in enumerate(sheet.cells):
            for column, (kind, value) in enumerate(zip(own.row_types(row), values, strict=True)):
                place = row + 1, column
                if kind == xlrd.XL_CELL_ERROR:
                    sheet.faults[place] = xlrd.error_text_from_code[value], Skipped.SHEET_ERROR
                elif kind == xlrd.XL_CELL_BOOLEAN:
                    values[column] = bool(value)
                elif kind == xlrd.XL_CELL_DATE and 0 <= value < _LAST_DAY:  # or it stays a number
                    moment = str(xlrd.xldate_as_datetime(value, book.datemode))
                    values[column] = moment[11:] if value < 1 else moment.removesuffix(" 00:00:00")
                elif kind == xlrd.XL_CELL_NUMBER:
                    style = book.format_map[book.xf_list[own.cell_xf_index(row, column)].format_key]
                    sheet.formats[place] = style.format_str or ""
        yield name, sheet


def _read_zipped(source: Source, choose: Choose) -> Iterator[tuple[str, _Sheet]]:
    import python_calamine as calamine  # noqa: PLC0415 - not needed to start

    with ZipFile(io.BytesIO(source.data)) as archive:
        require_size(source.name, sum(part.file_size for part in archive.infolist()), ", unpacked")
        is_ods = "content.xml" in archive.namelist()
        sheets = dict(_survey_ods(archive, source.name) if is_ods else _survey_xlsx(archive))
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    every = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    shown = [s.name for s in every if s.visible == calamine.SheetVisibleEnum.Visible]
    filled = [name for name in shown if not sheets or sheets[name].stored]
    for name in choose([s.name for s in every], filled):
        sheet = sheets.pop(name, _Sheet())
        sheet.require_compact(source.name)
        own = book.get_sheet_by_name(name)
        binary = _Sheet(own.total_height, own.total_width, len(source.data))  # xlsb has no survey
        binary.require_compact(source.name)
        sheet.cells = own.to_python(skip_empty_area=False)
        yield name, sheet


def _elements(archive: ZipFile, part: str, *tags: str) -> Iterator[Element]:
    with archive.open(part) as file:
        for _, element in iterparse(file):
            if element.tag.endswith(tags):
                yield element
                element.clear()


def _survey_xlsx(archive: ZipFile) -> Iterator[tuple[str, _Sheet]]:
    def find(part: str, path: str) -> list[Element]:
        is_there = f"xl/{part}" in archive.namelist()
        return fromstring(archive.read(f"xl/{part}")).findall(path) if is_there else []

    own = find("styles.xml", "{*}numFmts/{*}numFmt")
    formats = _STOCK_FORMATS | {x.get("numFmtId", ""): x.get("formatCode", "") for x in own}
    styles = enumerate(find("styles.xml", "{*}cellXfs/{*}xf"))
    codes = {str(number): formats.get(style.get("numFmtId", "")) for number, style in styles}
    targets = {x.get("Id"): x.attrib["Target"] for x in find("_rels/workbook.xml.rels", "*")}
    for entry in find("workbook.xml", "*/{*}sheet"):
        link = next(value for key, value in entry.attrib.items() if key.endswith("}id"))
        sheet, line = _Sheet(), 0
        for row in _elements(archive, posixpath.join("/xl", targets[link])[1:], "}row"):
            line, width, space = int(row.get("r", line + 1)), 0, row.tag.removesuffix("row")
            if row.get("hidden") in ("1", "true"):
                sheet.hidden.add(line)
            for cell in row:
                letters = (name := cell.get("r", "")).rstrip("0123456789")
                line, width = int(name[len(letters) :] or line), _column(letters) or width + 1
                kind, place = cell.get("t", "n"), (line, width - 1)
                value, formula = cell.findtext(space + "v"), cell.findtext(space + "f")
                if value or formula is not None or kind in ("e", "str", "inlineStr"):
                    sheet.reach(line, width)
                if kind == "e":
                    sheet.faults[place] = value or "#N/A", Skipped.SHEET_ERROR
                elif formula is not None and not value and kind != "str":
                    sheet.faults[place] = f"={formula}", Skipped.FORMULA
                elif kind == "n" and value and (code := codes.get(cell.get("s", "0"))):
                    sheet.formats[place] = code
        yield entry.attrib["name"], sheet


@cache
def _column(letters: str) -> int:
    """A -> 1, AA -> 27"""
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters[:8].upper(), 0)


def _survey_ods(archive: ZipFile, file: str) -> Iterator[tuple[str, _Sheet]]:
    """A row, a cell or a space is stored once, with the number of times that it repeats."""

    def repeats(element: Element, key: str) -> int:
        if (count := int(element.get(key, 1))) < 0:
            raise ValueError("a cell lies outside its sheet")
        return count

    sheet, lines, characters = _Sheet(), range(1), 0
    for row in _elements(archive, "content.xml", "}table-row", "}table"):
        if row.tag.endswith("}table"):
            yield row.get(f"{_TABLE}name", ""), sheet
            sheet, lines = _Sheet(), range(1)
            continue
        lines = range(lines.stop, lines.stop + repeats(row, f"{_TABLE}number-rows-repeated"))
        columns = range(0)
        for cell in row:
            end = columns.stop + repeats(cell, f"{_TABLE}number-columns-repeated")
            columns, formula = range(columns.stop, end), cell.get(f"{_TABLE}formula")
            kinds = [value for key, value in cell.items() if key.endswith("value-type")]
            if not (kinds or formula):
                continue
            sheet.reach(lines.stop - 1, end)
            sheet.require_compact(file)  # calamine reads every sheet as it opens the file
            text = cell.get(f"{_OFFICE}string-value") or "".join(cell.itertext()).strip()
            spaces = sum(repeats(space, f"{_TEXT}c") for space in cell.iter(f"{_TEXT}s"))
            characters += (len(text) + spaces) * len(lines) * len(columns)
            require_size(file, characters, ", unpacked")
            if row.get(f"{_TABLE}visibility") in ("collapse", "filter"):
                sheet.hidden.update(lines)
            if "error" in kinds:
                fault = text or "#N/A", Skipped.SHEET_ERROR
                sheet.faults.update(dict.fromkeys(product(lines, columns), fault))
            elif formula and not (kinds or text):
                fault = formula.removeprefix("of:"), Skipped.FORMULA
                sheet.faults.update(dict.fromkeys(product(lines, columns), fault))
            elif (value := cell.get(f"{_OFFICE}value", text)) != text:
                code = format_like(text[:200], value)
                sheet.formats.update(dict.fromkeys(product(lines, columns), code))
