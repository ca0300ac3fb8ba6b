"""The one writer of tables and lists: CSV, a workbook, JSON or text, as the file's name ends."""

import io
import json
import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, TypeAlias

from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.results import Results, snake_case, unused
from bigram_gui.core.progress import Progress, Task
from bigram_gui.files.atomic import write_bytes, write_text
from bigram_gui.files.spreadsheet_text import csv_lines, guard, guard_formula

FORMATS = {".csv": "CSV table", ".xlsx": "Excel workbook", ".json": "JSON", ".txt": "Text"}
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_WORKBOOK_CELLS = 5_000_000  # a workbook is built in memory

Row: TypeAlias = Sequence[object]
# As text, a list is its first column alone, and facts are names and values with no header.
Shape: TypeAlias = Literal["table", "list", "facts"]
# What stands in JSON in place of the tables' records. An iterator in it is written as it comes.
Document: TypeAlias = Callable[[], Mapping[str, object]]


@dataclass(frozen=True)
class OutputTable:
    """Rows to write to a file or to print, in any format."""

    name: str  # its key in JSON, and its worksheet's name
    rows: Callable[[], Iterable[Row]]  # the header first. It may be called again
    length: int = 0  # for the progress bar
    shape: Shape = "table"
    guarded: Callable[[object], object] = guard  # a cell, as CSV holds it

    def records(self) -> Iterator[dict[str, object]]:
        rows = iter(self.rows())
        keys: list[str] = []
        for heading in next(rows):
            keys.append(unused(str(heading), keys))
        return (dict(zip(keys, row, strict=True)) for row in rows)


def list_table(name: str, heading: str, words: Sequence[str]) -> OutputTable:
    """A table of one column of words."""
    return OutputTable(name, lambda: chain([[heading]], zip(words)), len(words), "list")


def records_table(name: str, records: Sequence[Mapping[str, object]]) -> OutputTable:
    """A table with a row for each record. There is at least one, and all have the same keys."""
    return OutputTable(name, lambda: [[*records[0]], *([*each.values()] for each in records)])


def facts_table(name: str, facts: Mapping[str, object]) -> OutputTable:
    """A table with a row for each named fact."""
    return OutputTable(name, lambda: [("fact", "value"), *facts.items()], shape="facts")


def results_table(name: str, results: Results) -> OutputTable:
    """A table of results, whose CSV R, pandas and a spreadsheet all read alike."""

    def guarded(cell: object) -> object:
        return str(cell).upper() if isinstance(cell, bool) else guard_formula(cell)

    return OutputTable(
        name, lambda: chain([results.header], results.rows()), len(results), "table", guarded
    )


def write_tables(
    path: Path, *tables: OutputTable, document: Document | None = None, suffix: str = ""
) -> Task[None]:
    """Write tables in the format that the path's suffix names, unless `suffix` overrules it."""
    suffix = suffix or path.suffix.lower()
    if suffix == ".xlsx":
        return _write_workbook(path, tables)
    # Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
    mark = ["\ufeff"] if suffix == ".csv" else []
    pieces = chain(mark, as_text(suffix, tables, document))
    return write_text(path, pieces, sum(table.length for table in tables))


def as_text(suffix: str, tables: Sequence[OutputTable], document: Document | None) -> Iterator[str]:
    """Some tables as pieces of text, in any format but the workbook."""
    if suffix == ".json":
        records = {snake_case(table.name): table.records() for table in tables if not document}
        return _json_pieces(document() if document else records)
    if suffix == ".csv":
        (table,) = tables
        return csv_lines(table.rows(), guarded=table.guarded)
    parts = (chain(["\n"] * bool(place), _lines(table)) for place, table in enumerate(tables))
    return chain.from_iterable(parts)


def _json_pieces(document: Mapping[str, object]) -> Iterator[str]:
    yield "{"
    for place, (key, value) in enumerate(document.items()):
        yield f"{', ' * bool(place)}{_as_json(key)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from (", " * bool(done) + _as_json(item) for done, item in enumerate(value))
            yield "]"
        else:
            yield _as_json(value)
    yield "}\n"


def _as_json(value: object) -> str:
    return json.dumps(_finite(value), ensure_ascii=False, allow_nan=False)


def _finite(value: object) -> object:
    """Neither JSON nor a workbook has infinity or NaN, so they become "inf" and None."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def _lines(table: OutputTable) -> Iterator[str]:
    first = 0 if table.shape == "table" else 1
    if table.shape == "list":
        yield from (f"{row[0]}\n" for row in islice(table.rows(), first, None))
        return
    widths: dict[int, int] = {}
    for row in islice(table.rows(), first, None):
        yield ""  # a long table can be cancelled while it is measured
        for column, cell in enumerate(row):
            widths[column] = max(widths.get(column, 0), _width(_shown(cell)))
    for row in islice(table.rows(), first, None):
        texts = enumerate(map(_shown, row))
        yield (
            "".join(t + " " * (widths[column] + 2 - _width(t)) for column, t in texts).rstrip()
            + "\n"
        )


def _shown(cell: object) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return "-"
    return f"{cell:.6f}" if isinstance(cell, float) else " ".join(str(cell).splitlines())


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c)
    )


def _write_workbook(path: Path, tables: Sequence[OutputTable]) -> Task[None]:
    import xlsxwriter  # noqa: PLC0415 - every other format starts sooner without it

    data = io.BytesIO()
    book = xlsxwriter.Workbook(data, {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # so that one table gives one file
    bold = book.add_format({"bold": True})
    for table in tables:
        sheet = book.add_worksheet(snake_case(table.name)[:31])
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(table.rows()):
            yield Progress(f"Writing {path.name}", number, table.length)
            _require_room(path, max(number, table.length) + 1, row)
            for column, cell in enumerate(row):
                _put(sheet, number, column, _finite(cell), None if number else bold)
        if number <= 10_000:  # it measures every cell, and cannot be cancelled
            sheet.autofit()
    book.close()
    yield from write_bytes(path, [data.getvalue()])


def _require_room(path: Path, rows: int, row: Row) -> None:
    if rows > _EXCEL_ROWS or len(row) > _EXCEL_COLUMNS or rows * len(row) > _WORKBOOK_CELLS:
        limit = f"{_EXCEL_ROWS:,} rows, {_EXCEL_COLUMNS:,} columns and {_WORKBOOK_CELLS:,} cells"
    elif any(isinstance(cell, str) and len(cell) > _EXCEL_CHARACTERS for cell in row):
        limit = f"{_EXCEL_CHARACTERS:,} characters in a cell"
    else:
        return
    raise BigramError(f"{path.name} was not written: a workbook takes up to {limit}. Use CSV.")


def _put(sheet: Any, row: int, column: int, cell: object, style: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell, style)
    elif isinstance(cell, int | float):
        sheet.write_number(row, column, cell, style)
    elif cell:
        sheet.write_string(row, column, str(cell), style)  # never a formula, a link or a number
