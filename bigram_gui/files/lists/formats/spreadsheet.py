"""Spreadsheets: xlsx, ods and xls."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import Dropped, ReadOptions, Source
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.grid import Grid, Row, Rows, choose_part, named_part

if TYPE_CHECKING:
    from bigram_gui.files.lists.formats.sheet_survey import Survey

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DECIMALS_OR_THOUSANDS = re.compile(r"\s*\d{1,3}[.,]\d{3}\s*")
_BYTES_OF_A_CELL = 10  # at least, in an xls file


def fits(source: Source) -> bool:
    return source.data.startswith((_ZIP, _OLD_OFFICE))


def read(source: Source, options: ReadOptions) -> Grid:
    try:
        name, cells, survey = _read_sheet(source, options.sheet)
    except (BigramError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is no Exception
        raise BigramError(
            f"{source.name} cannot be read as a spreadsheet ({error}). "
            "If it is damaged, locked or another kind of document, save the words as CSV."
        ) from None
    for (line, column), text in survey.padded.items():
        if line <= len(cells) and column < len(cells[line - 1]):
            cells[line - 1][column] = text
    faults = {}
    for (line, column), (text, reason) in survey.faults.items():  # calamine leaves these blank
        cells += [[] for _ in range(line - len(cells))]
        row = cells[line - 1]
        row += [""] * (column + 1 - len(row))
        row[column], faults[line, column] = text, reason

    def rows() -> Rows:
        for number, values in enumerate(cells, start=1):
            blank = values.count("") == len(values)
            row = Row(number, [] if blank else list(map(_as_text, values)))
            if number > (options.skip_lines or 0):
                yield row
            elif not blank:
                yield Dropped(number, row.text, ledger.ASKED)

    # A number is never in doubt, though the text 1.500 is.
    in_doubt = any(map(_DECIMALS_OR_THOUSANDS.fullmatch, _texts(cells)))
    form = f"spreadsheet, sheet {quoted(name)}"
    grid = Grid(form, rows, len(cells), unit="row", decimal_point=not in_doubt, faults=faults)
    return replace(grid, hides_errors=source.data.startswith(_OLD_OFFICE))


def _read_sheet(source: Source, wanted: str | None) -> tuple[str, list[list[Any]], "Survey"]:
    import python_calamine as calamine  # noqa: PLC0415 - not needed to start

    from bigram_gui.files.lists.formats.sheet_survey import Survey, survey_sheets  # noqa: PLC0415

    surveys = survey_sheets(source) if source.data.startswith(_ZIP) else {}
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.data))

    def has_cells(name: str) -> bool:
        return bool(surveys[name].stored if surveys else book.get_sheet_by_name(name).height)

    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = calamine.SheetVisibleEnum.Visible
    shown = [sheet.name for sheet in sheets if sheet.visible == visible and has_cells(sheet.name)]
    name = None if wanted is None else named_part([sheet.name for sheet in sheets], wanted)
    if name is None and not shown:
        raise BigramError(f"{source.name} has no words in it.")
    name = name or choose_part(source.name, "sheet", shown, wanted)
    if surveys:
        surveys[name].require_compact(source.name)  # before calamine fills the whole rectangle
    sheet = book.get_sheet_by_name(name)
    last_row, last_column = sheet.end or (0, 0)
    guessed = Survey(last_row + 1, last_column + 1, len(source.data) // _BYTES_OF_A_CELL)
    survey = surveys.get(name, guessed)
    survey.require_compact(source.name)
    return name, sheet.to_python(skip_empty_area=False), survey


def _texts(cells: list[list[Any]]) -> Iterator[str]:
    return (cell for cell in filter(None, chain.from_iterable(cells)) if isinstance(cell, str))


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"  # as spreadsheets round
    return str(cell)
