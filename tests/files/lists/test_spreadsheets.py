import io
import zipfile

import openpyxl
import pytest
import xlwt

from bigram_gui import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions, Source
from bigram_gui.files.lists.whole_table import read_table
from tests.files.lists.helpers import dropped_by, ods, read, words_in, xlsx
from tests.helpers import INPUTS


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods_ending_in(rows_xml):
    source, target = zipfile.ZipFile(io.BytesIO(ods([["nora"], ["theo"]]))), io.BytesIO()
    with zipfile.ZipFile(target, "w") as archive:
        for part in source.namelist():
            end = b"</table:table>"
            archive.writestr(part, source.read(part).replace(end, rows_xml.encode() + end))
    return target.getvalue()


def table_of(content, name="a.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return finish(read_table(Source(name, data), ReadOptions(**options)))[0]


def test_errors_and_formulas_with_no_value_are_reported_and_are_not_blank():
    listed, reading = read(xlsx(A=[["nora"], ["#N/A"], ["theo"], ["=UPPER(A1)"]]))
    assert (listed.words, reading.blank_rows) == (["nora", "theo"], 0)
    assert dropped_by(reading) == [
        (2, "#N/A", "a spreadsheet error"),
        (4, "=UPPER(A1)", "a formula with no saved value"),
    ]
    with pytest.raises(BigramError, match=r"“#N/A” \(list.txt, row 3\) is not a number"):
        read(xlsx(A=[["name", "n"], ["nora", 1], ["theo", "#N/A"]]), weights="n")


def test_the_same_in_an_ods_file():
    error = (
        '<table:table-cell xmlns:calcext="urn:x" table:formula="of:=NA()" office:string-value="" '
        'office:value-type="string" calcext:value-type="error">'
        "<text:p>#N/A</text:p></table:table-cell>"
    )
    formula = '<table:table-cell table:formula="of:=[.A1]"/>'
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in (error, formula))
    assert dropped_by(read(ods_ending_in(rows))[1]) == [
        (3, "#N/A", "a spreadsheet error"),
        (4, "=[.A1]", "a formula with no saved value"),
    ]


def test_a_hidden_sheet_is_read_only_if_it_is_named():
    book = openpyxl.Workbook()
    book.active["A1"] = "nora"
    hidden = book.create_sheet("Old")
    hidden["A1"], hidden.sheet_state = "theo", "hidden"
    assert (words_in(saved(book)), words_in(saved(book), sheet="old")) == (["nora"], ["theo"])


def test_a_sheets_name_comes_before_its_number():
    book = xlsx(**{"2": [["nora"]], "1": [["theo"]], "c": [["maya"]]})
    assert [words_in(book, sheet=wanted) for wanted in "123"] == [["theo"], ["nora"], ["maya"]]


def test_a_stray_cell_is_refused_before_the_sheet_is_unpacked_and_spares_other_sheets():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["X1000000"] = "nora"
    book.create_sheet("Good")["A1"] = "theo"
    with pytest.raises(BigramError, match="reaches to X1000000, far beyond"):
        read(saved(book), sheet="1")
    assert words_in(saved(book), sheet="Good") == ["theo"]


def test_a_stray_cell_in_an_ods_file():
    gap = (
        '<table:table-row table:number-rows-repeated="999997"><table:table-cell/></table:table-row>'
    )
    stray = (
        '<table:table-row><table:table-cell table:number-columns-repeated="23"/><table:table-cell '
        'office:value-type="string"><text:p>x</text:p></table:table-cell></table:table-row>'
    )
    assert words_in(ods_ending_in(gap)) == ["nora", "theo"]
    with pytest.raises(BigramError, match="reaches to X1000000"):
        read(ods_ending_in(gap + stray))


def test_a_number_is_never_in_doubt_though_its_text_is():
    assert read(xlsx(A=[["nora", 1.125], ["theo", 2]]), weights="2")[0].counts[0] == 1.125
    with pytest.raises(BigramError, match="decimals or thousands"):
        read(xlsx(A=[["nora", "1.125"], ["theo", 2]]), weights="2")


def test_a_whole_table_keeps_each_cell_as_written():
    sheet = table_of('Study 2\n\nid,word,note\n0042,Blick, a \n,,\n7,,"x, y"\n8,\'-ia\n\n')
    assert (sheet.header, sheet.word_column) == (("id", "word", "note"), 1)
    assert sheet.rows == (
        ("0042", "Blick", " a "),
        ("", "", ""),
        ("7", "", "x, y"),
        ("8", "-ia", ""),
    )


def test_a_whole_table_of_one_column_or_from_a_spreadsheet():
    assert table_of("item\n\nblick\n\nbnick\n\n").words == ["", "blick", "", "bnick"]
    assert table_of("id,item\n,\n1,blick\n,\n\n").words == ["", "blick", ""]
    assert table_of("\nBlick\n\nBnick\n", "a.txt").words == ["Blick", "", "Bnick"]
    sheet = table_of(xlsx(A=[["id", "word", "rating"], [42.0, "blick", 1.125]]))
    assert sheet.rows == (("42", "blick", "1.125"),)


def test_a_whole_table_keeps_the_slashes_of_a_column_beside_the_words():
    text = "word\tipa\nblick\t/blɪk/, /blik/\nbnick\t/bnɪk/"
    assert table_of(text).cells(1) == ["/blɪk/, /blik/", "/bnɪk/"]
    assert table_of(text, column="ipa").words == ["blɪk", "blik", "bnɪk"]


@pytest.mark.parametrize(("rows", "message"), [(10**9, "reaches to"), (-9, "outside its sheet")])
def test_an_error_cell_out_of_bounds_is_refused(rows, message):
    cell = '<table:table-cell xmlns:calcext="urn:x" calcext:value-type="error"/>'
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    with pytest.raises(BigramError, match=message):
        read(ods_ending_in(row))


def repeated(times, attributes, text):
    cell = f'<table:table-cell xmlns:calcext="urn:x" {attributes}><text:p>{text}</text:p>'
    row = f'<table:table-row table:number-rows-repeated="{times}">'
    return ods_ending_in(f"{row}{cell}</table:table-cell></table:table-row>")


def test_each_repeat_of_an_error_cell_is_listed():
    reading = read(repeated(3, 'calcext:value-type="error"', "#N/A"))[1]
    assert ([item.line for item in reading.dropped], reading.blank_rows) == ([3, 4, 5], 0)


@pytest.mark.parametrize(
    ("times", "text"), [(4000, "x" * 30_000), (1, '<text:s text:c="999999999"/>')], ids=["x", " "]
)
def test_repeats_count_towards_the_size_of_an_ods_file(times, text):
    with pytest.raises(BigramError, match="100 MB a file, unpacked"):
        read(repeated(times, 'office:value-type="string"', text))


def test_a_number_keeps_the_leading_zeros_that_its_sheet_shows():
    book = openpyxl.Workbook()
    for row in (["id", "word", "n"], [7, "blick", 7], [12345, "bnick", 8]):
        book.active.append(row)
    book.active["A2"].number_format = book.active["A3"].number_format = "0000"
    assert table_of(saved(book)).rows == (("0007", "blick", "7"), ("12345", "bnick", "8"))
    padded = repeated(2, 'office:value-type="float" office:value="7"', "007")
    assert words_in(padded, column="1") == ["nora", "theo", "007", "007"]


def test_an_xls_files_errors_are_not_blanks():
    listed, reading = read((INPUTS / "error-cell.xls").read_bytes())
    assert listed.words == ["nora", "theo"]
    assert (dropped_by(reading), reading.blank_rows) == ([(2, "#N/A", "a spreadsheet error")], 0)


SHOWN = [
    (0.85, "0%", "85%"),
    (7, '"S"000', "S007"),
    (7, r"\S000", "S007"),
    (2.5, "0.00", "2.50"),
    (-1200.5, "#,##0.00_);[Red](#,##0.00)", "-1200.50"),
    (5551234, "000-0000", "555-1234"),
    (2.4987, "0.00", "2.4987"),  # what the sheet rounds comes back whole
    (2.5, "General", "2.5"),
    (45000, "yyyy-mm-dd", "2023-03-15"),
]


def workbook(kind, rows, hidden=()):
    """Each row is a word, a number and its format."""
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for line, (word, value, code) in enumerate(rows, start=1):
            book.active.append([word, value])
            book.active.cell(line, 2).number_format = code
            book.active.row_dimensions[line].hidden = line in hidden
        return saved(book)
    sheet = (book := xlwt.Workbook()).add_sheet("A")
    for row, (word, value, code) in enumerate(rows):
        sheet.write(row, 0, word)
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str=code))
        sheet.row(row).hidden = row + 1 in hidden
    return saved(book)


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_numbers_come_back_as_written_and_weigh_what_they_are_worth(kind):
    rows = [("blick", value, code) for value, code, _ in SHOWN]
    assert table_of(workbook(kind, rows), column="1").cells(1) == [text for *_, text in SHOWN]
    assert read(workbook(kind, rows[:4]), weights="2")[0].counts.tolist() == [0.85, 7, 7, 2.5]


@pytest.mark.parametrize(
    ("value", "shown", "text"),
    [
        ("0.85", "85%", "85%"),
        ("7", "S007", "S007"),
        ("-2.5", "-2,50", "-2.50"),
        ("1200", "1,200", "1200"),
    ],
)
def test_numbers_come_back_as_an_ods_file_shows_them(value, shown, text):
    content = repeated(1, f'office:value-type="float" office:value="{value}"', shown)
    assert table_of(content).words[-1] == text


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_hidden_rows_are_left_out_and_can_be_kept(kind):
    cell = '<table:table-cell office:value-type="string"><text:p>ada</text:p></table:table-cell>'
    content = ods_ending_in(f'<table:table-row table:visibility="filter">{cell}</table:table-row>')
    if kind != "ods":
        content = workbook(kind, [(word, 7, "0") for word in ("nora", "theo", "ada")], hidden=[3])
    listed, reading = read(content)
    assert (listed.words, reading.dropped[0].reason) == (["nora", "theo"], "a hidden row")
    assert words_in(content, keep_all_lines=True) == ["nora", "theo", "ada"]


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_a_bad_date_in_another_column_does_no_harm(kind):
    rows = [("nora", 45000, "yyyy-mm-dd"), ("theo", 20310315, "yyyy-mm-dd"), ("ada", -1e9, "d-m-y")]
    assert words_in(workbook(kind, rows), column="1") == ["nora", "theo", "ada"]


def test_the_header_is_named_by_its_row_where_the_words_have_no_heading():
    rows = [["Valley", None, "count"], [1, "nora", 60], [2, "theo", 53]]
    assert read(xlsx(A=rows), column="2")[1].notes[0] == "Row 1 was read as the header."
