"""Each format of word list at two sizes, and how soon a hopeless file is refused."""

import gzip
import io
import json
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions, Source
from bigram_gui.files.lists.reader import read_words
from bigram_gui.paths import DATA
from scripts.benchmark.measure import Row

_MOST_GROWTH = 13  # for ten times the words
_MOST_FOR_A_REFUSAL = 20  # times as long as reading the names, one to a line
_OFFICE = "http://schemas.openxmlformats.org"
_OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"


def _lines(line: str, top: str = "") -> Callable[[list[str]], bytes]:
    return lambda words: (top + "".join(map(line.format, words))).encode()


def _zipped(parts: dict[str, str]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _xlsx(words: list[str], stray: bool = False) -> bytes:
    cells = [("A", row, word) for row, word in enumerate(words, start=1)]
    if stray:
        cells.append(("X", 1_000_000, "stray"))
    cell = '<row r="{1}"><c r="{0}{1}" t="inlineStr"><is><t>{2}</t></is></c></row>'
    sheet = "".join(cell.format(*each) for each in cells)
    main = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
    kinds = f"{_OFFICE}/officeDocument/2006/relationships"
    link = (
        f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="a" Type="{kinds}/{{}}" Target="{{}}"/></Relationships>'
    )
    return _zipped(
        {
            "_rels/.rels": link.format("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": link.format("worksheet", "worksheets/a.xml"),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{kinds}">'
            '<sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>',
            "xl/worksheets/a.xml": f"<worksheet {main}><sheetData>{sheet}</sheetData></worksheet>",
        }
    )


def _ods(words: list[str], stray: bool = False) -> bytes:
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{cell.format(word)}</table:table-row>" for word in words)
    if stray:
        table += (
            '<table:table-row table:number-rows-repeated="999990"><table:table-cell/>'
            "</table:table-row><table:table-row>"
            '<table:table-cell table:number-columns-repeated="23"/>'
            f"{cell.format('stray')}</table:table-row>"
        )
    spaces = " ".join(f'xmlns:{x}="{_OPEN_DOCUMENT}:{x}:1.0"' for x in ("office", "table", "text"))
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


_FORMATS: dict[str, Callable[[list[str]], bytes]] = {
    "one word a line": _lines("{}\n"),
    "one line with commas": lambda words: ", ".join(words).encode(),
    "CSV": _lines('"{}",7\n', "name,count\n"),
    "JSON records": lambda words: json.dumps([{"name": word} for word in words]).encode(),
    "YAML": _lines("- {}\n", "names:\n"),
    "gzip": lambda words: gzip.compress("\n".join(words).encode(), 1),
    "a Markdown list": _lines("- {}\n", "# Names\n"),
    "a Markdown table": _lines("| {} | 7 |\n", "| Name | Count |\n|---|---|\n"),
    "CMUdict": _lines("{}  N EY1 M\n"),
    "IPA between slashes": _lines("{}\t/neɪm/\n"),
    "Hunspell": _lines("{}/MS\n", "1\n"),
    "xlsx": _xlsx,
    "ods": _ods,
}
_OPTIONS = {
    "CMUdict": {"column": "1"},
    "IPA between slashes": {"column": "1"},
    "YAML": {"list_format": "yaml"},
}


def _seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def _read(data: bytes, expected: int, **options: Any) -> None:
    listed, _ = finish(read_words(Source("names", data), ReadOptions(**options)))
    if len(listed.words) != expected:
        raise AssertionError(f"read {len(listed.words)} words of {expected}")


def _refuse(data: bytes) -> None:
    with suppress(BigramError):
        _read(data, 0)


def rows() -> Iterator[Row]:
    names = (DATA / "names.txt").read_text("utf-8").split()
    seconds = {}
    for title, write in _FORMATS.items():
        options = _OPTIONS.get(title, {})
        short, long = (
            _seconds(partial(_read, write(names * copies), len(names) * copies, **options))
            for copies in (1, 10)
        )
        seconds[title] = short
        measured = f"{long / short:.1f} × ({long:.2f} s against {short:.3f} s)"
        work = f"Read ten copies of the names, against one: {title}"
        yield Row(work, measured, f"{_MOST_GROWTH} ×", long / short <= _MOST_GROWTH)

    plain = seconds["one word a line"]
    ratio = seconds["one line with commas"] / plain
    yield Row("The names on one line, against one to a line", f"{ratio:.1f} ×", "3 ×", ratio <= 3)
    hopeless = {
        "one line of a million letters": b"a" * 1_000_000,
        "an xlsx with a cell at X1000000": _xlsx(names[:9], stray=True),
        "an ods with a cell at X1000000": _ods(names[:9], stray=True),
    }
    for title, data in hopeless.items():
        taken = _seconds(partial(_refuse, data))
        measured, met = (
            f"{taken / plain:.2g} × ({taken:.3f} s)",
            taken / plain <= _MOST_FOR_A_REFUSAL,
        )
        yield Row(f"Refuse {title}, against reading the names", measured, "20 ×", met)
