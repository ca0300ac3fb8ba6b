"""Spreadsheets: xlsx, ods and xls."""

import io
import re
import zipfile
from collections.abc import Iterator

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, Source, require_size
from bigram_gui.files.lists.grid import Grid, Row

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_SHEET_CELLS = 25_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


def is_spreadsheet(source: Source) -> bool:
    return source.data.startswith((_ZIP, _OLD_OFFICE))


def sheet_grid(source: Source, options: ReadOptions) -> Grid:
    import python_calamine as calamine  # noqa: PLC0415 - not needed to start

    try:
        if source.data.startswith(_ZIP):
            _check_unpacked_size(source)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        shown = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == shown]
        sheets = {name: sheet for name in names if (sheet := book.get_sheet_by_name(name)).height}
        name = _choose_sheet(source.name, list(sheets), options.sheet)
        cells = sheets[name].to_python(skip_empty_area=False)
    except (BigramError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is no Exception
        raise BigramError(
            f"{source.name} cannot be read as a spreadsheet ({error}). "
            "If it is damaged, locked or another kind of document, save the words as CSV."
        ) from None

    def rows() -> Iterator[Row]:
        return (Row(n, [_as_text(cell) for cell in row]) for n, row in enumerate(cells, start=1))

    return Grid(f"spreadsheet, sheet {quoted(name)}", rows, len(cells), unit="row")


def _check_unpacked_size(source: Source) -> None:
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        require_size(source.name, sum(part.file_size for part in archive.infolist()), ", unpacked")
        for part in archive.namelist():
            if part.startswith("xl/worksheets/"):
                _check_extent(source.name, archive.read(part))


def _check_extent(name: str, sheet_xml: bytes) -> None:
    """calamine allocates the whole rectangle, so one stray cell far away would end the process."""
    columns, last_row = {b"A"}, 1
    for cell in _FILLED_CELL.finditer(sheet_xml):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    last_column = max(columns, key=lambda letters: (len(letters), letters))
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last_column)))
    if width * last_row > _MAX_SHEET_CELLS:
        raise BigramError(
            f"A sheet of {name} reaches to {last_column.decode()}{last_row}, past the limit of "
            f"{_MAX_SHEET_CELLS:,} cells. Delete the stray cells, or save the words as CSV."
        )


def _choose_sheet(file: str, names: list[str], wanted: str | None) -> str:
    if not names:
        raise BigramError(f"{file} has no words in it.")
    if wanted is None and len(names) == 1:
        return names[0]
    for number, name in enumerate(names, start=1):
        if wanted is not None and wanted.casefold() in (name.casefold(), str(number)):
            return name
    problem = "has several sheets" if wanted is None else f"has no sheet {quoted(wanted)}"
    question = f"{file} {problem}: there is {listed([quoted(name) for name in names])}."
    raise AmbiguousFile(question, "sheet", "Choose one with --sheet.", names)


def _as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # A number is never in doubt, though the text 1.500 is: a fourth decimal tells them apart.
    return str(int(cell)) if cell.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", str(cell))
