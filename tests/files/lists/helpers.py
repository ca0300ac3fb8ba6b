import io

import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions, Source
from bigram_gui.files.lists import reader


def read(content, name="list.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return finish(reader.read_words(Source(name, data), ReadOptions(**options)))


def xlsx(**sheets):
    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def ods(rows):
    document, table, buffer = OpenDocumentSpreadsheet(), Table(name="Names"), io.BytesIO()
    for row in rows:
        table.addElement(line := TableRow())
        for value in row:
            kind = {"valuetype": "float", "value": value}
            line.addElement(
                cell := TableCell(**{"valuetype": "string"} if str(value) == value else kind)
            )
            cell.addElement(P(text=str(value)))
    document.spreadsheet.addElement(table)
    document.write(buffer)
    return buffer.getvalue()


def words_in(content, name="list.txt", **options):
    return read(content, name, **options)[0].words


def dropped_by(reading):
    return [(item.line, item.text, item.reason) for item in reading.dropped]
