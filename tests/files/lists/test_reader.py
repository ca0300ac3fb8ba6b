import io
import json
import math
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from bigram_gui import BigramError, fit, load_words
from bigram_gui.core.measures.oddities import rare_tokens
from bigram_gui.core.progress import finish
from bigram_gui.core.text import reading
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, Source
from bigram_gui.files.lists import reader
from bigram_gui.files.lists.loading import as_text, load
from tests.files.lists.helpers import ods, read, xlsx
from tests.helpers import INPUTS, dataset_in, outside

WORDS = ["nora", "elias", "maya", "theo"]
ROWS = [["Name", "Count"], ["Nora", 900], ["Elias", 1.5], ["Maya", 40], ["Theo", 7]]


@pytest.mark.parametrize(
    "text",
    [
        "Name\nnora\nelias\nmaya\ntheo",
        "My favourite names, 2024\n\nnora\nelias\nmaya\ntheo",
        "# from the register\nnora\nelias\nmaya\ntheo",
        "```text\nnora\nelias\nmaya\ntheo\n```",
        "1. Nora\n2. Elias\n3. Maya\n4. Theo",
        "- nora\n- elias\n- maya\n- theo",
        '"nora",\n"elias",\n"maya",\n"theo"',
        "nora; elias; maya; theo",
        "nora 9\nelias 8\nmaya 7\ntheo 6",
        "1\tNora\n2\tElias\n3\tMaya\n4\tTheo",
        "NAME|COUNT\nnora|1\nelias|2\n|\nmaya|3\ntheo|4",
        "sep=;\nname;count\nnora;1\nelias;2\nmaya;3\ntheo;4",
        "name,count\nnora,1\nelias,2\nname,count\nmaya,3\ntheo,4\nTotal,10",
        "name,count\nnora,1\nelias,2\nmaya,3\ntheo,4\n,\nSource: the register,",
        "Person,Births\nname,count\nnora,1\nelias,2\nmaya,3\ntheo,4",
        'id,name,note\n1,nora,"calm, kind"\n2,elias,"two\nlines"\n3,maya,x y\n4,theo,z',
    ],
)
def test_files_as_people_save_them(text):
    assert read(text)[0].words == WORDS


@pytest.mark.parametrize(
    "words",
    [
        ["mary ann", "jean-luc", "o'neil", "st. john"],
        ["town", "city", "village"],
        ["r2d2", "c3po", "bb8"],
        ["שרה", "נועה", "محمد"],
    ],
)
def test_a_plain_list_loses_nothing(words):
    listed, how = read("\n".join(words))
    assert (listed.words, how.notes) == (words, ())


@pytest.mark.parametrize("make", [lambda rows: xlsx(Names=rows), ods], ids=["xlsx", "ods"])
def test_spreadsheets(make):
    listed, how = read(make([["Births in 2024"], [], *ROWS]), "list.dat", weights="count")
    assert (listed.words, listed.counts.tolist()) == (WORDS, [900, 1.5, 40, 7])
    assert how.header_line == 3


def test_several_sheets_are_asked_about():
    book = xlsx(Boys=[["theo"]], Empty=[], Girls=[["nora"]])
    with pytest.raises(AmbiguousFile, match="“Boys” and “Girls”"):
        read(book)
    assert read(book, sheet="girls")[0].words == ["nora"]


def test_the_reading_is_reported():
    how = read((INPUTS / "title-above-header.csv").read_bytes(), "x.csv")[1]
    assert (how.form, how.header_line, how.skipped_lines) == ("semicolon-separated", 3, 1)
    assert "column" in how.column
    assert read("a\n\n \nb\n")[1].blank_rows == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"column": "GIRL"}, ["nora", "maya"]),
        ({"column": "1", "keep_case": True}, ["Theo", "Hugo"]),
        ({"column": "all"}, ["theo", "nora", "hugo", "maya"]),
        ({"column": "1", "header": False}, ["boy", "theo", "hugo"]),
        ({"separator": "none", "skip_lines": 2}, ["hugo,maya"]),
    ],
)
def test_the_user_can_overrule_each_guess(options, words):
    assert read("Boy,Girl\nTheo,Nora\nHugo,Maya\n", **options)[0].words == words


def test_a_named_encoding_is_used():
    assert read("Łucja".encode("cp1250"), encoding="cp1250")[0].words == ["łucja"]


@pytest.mark.parametrize(
    ("cells", "weights"),
    [
        (["1,5", "2"], [1.5, 2]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["18 688", "1e3"], [18688, 1000]),
        (["12 %", "0"], [0.12, 0]),
    ],
)
def test_weights_however_they_are_written(cells, weights):
    text = "name;n\nnora;{}\ntheo;{}".format(*cells)
    assert read(text)[0].weights is None
    assert read(text, weights="n")[0].counts == approx(weights)


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("-2", "is negative"),
        ("many", "is not a number"),
        ("", "is missing"),
        ("nan", "is not a number"),
        ("1e400", "is outside"),
        ("18.688", "could have decimals or thousands"),
    ],
)
def test_a_bad_weight_is_refused_with_its_row(cell, problem):
    with pytest.raises(BigramError, match=rf"\(list.txt, line 4\) {problem}"):
        read(f"name;n\nnora;1\n\ntheo;{cell}\nmaya;3", weights="n")


def test_repeats_are_merged_before_the_logarithm():
    listed, _ = read("a,1\nbo,2\nA,3", weights="2", merge_repeats=True, weighting="log1p")
    assert listed.words == ["a", "bo"]
    assert listed.weights == approx([math.log(5), math.log(3)])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "no words"),
        (bytes(range(256)) * 8, {}, "not text"),
        ("name,count\n", {}, "a header.*and no words"),
        ("name,n\n,900\n,40", {}, "only numbers, and no words, in column 2"),
        ("n\n900\n40", {"weights": "n"}, "no words apart from the weights"),
        ("F,1\nM,2\nF,3\nM,4", {}, "only codes"),
        ('name,n\n"nora,1\ntheo,2\nmaya,3\n', {}, "line 2.*never closed"),
        ("n,name\n1,nora\n2,smith, jo\n3,maya\n4,theo", {}, "line 3, has more cells"),
        ("name,n\nnora,1", {"column": "nme"}, "no column “nme”.*“name”"),
        ('["nora", 3]', {}, "Item 2 is not a string"),
        ('{"names": []}', {}, "its lists are empty"),
        ("{\\rtf1 nora}", {}, "formatted document"),
        (b"PK\x03\x04 cut short", {}, "cannot be read as a spreadsheet"),
        (b"\xe5sa", {"encoding": "utf-8"}, "not valid utf-8"),
        ("nora", {"encoding": "klingon"}, "not a known text encoding"),
        ("a" * 1_000_000, {}, "line 1, is far past the limit"),
        ("- a" + "\u0301\u0323" * 200_000 + "\n- b", {}, "line 1, is far past the limit"),
        ("[" * 100_000 + '"a"', {"list_format": "json"}, "not valid JSON"),
        ("nora\n" + "x" * 10_000, {}, "line 2, is far past the limit of 200 tokens"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(content, options, message):
    with pytest.raises(BigramError, match=message):
        read(content, **options)


def test_the_word_limit_names_the_line(monkeypatch):
    monkeypatch.setattr(reader, "MAX_WORDS", 3)
    assert len(read("a\n\nb\nc")[0].words) == 3
    with pytest.raises(BigramError, match="line 5, is past the limit of 3 words"):
        read("a\n\nb\nc\nd")


def test_the_size_limit_holds_for_text_and_for_unpacked_spreadsheets():
    too_much, packed = b"a\n" * (reading.MAX_FILE_BYTES // 2 + 1), io.BytesIO()
    with pytest.raises(BigramError, match="limit of 100 MB"):
        read(too_much)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("content.xml", too_much)
    with pytest.raises(BigramError, match="100 MB a file, unpacked"):
        read(packed.getvalue())


def test_a_stray_cell_far_away_is_refused():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "nora"
    book.save(buffer)
    with pytest.raises(BigramError, match="reaches to XFD1048576"):
        read(buffer.getvalue())


PIECES = [*',;\t|"\n\r #[]1-.', "name", "nora", "é", "\ufeff", "\0", "\n\n", "total", "\u2028"]


@settings(max_examples=400)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda x: "".join(x).encode()),
    st.sampled_from(["x.txt", "x.csv", "x.json"]),
    st.sampled_from([{}, {"weights": "2"}, {"column": "all"}, {"header": True, "skip_lines": 1}]),
)
def test_any_bytes_give_words_or_a_clear_error(data, name, options):
    try:
        outcome = finish(load(Source(name, data), ReadOptions(**options)))[0].listed.words
    except BigramError as error:
        outcome = [str(error)]
    assert outcome
    assert all(text and text == text.strip() for text in outcome)


@pytest.mark.parametrize("weights", [None, "2"])
def test_the_editors_text_reads_back_as_it_was(weights):
    listed, _ = read('"a, b",2\nname,0.5\n=1+1,1234.5', weights=weights, header=False)
    text, options = as_text(listed, ReadOptions())
    again, _ = read(text, **vars(options))
    assert again.words == listed.words == ["a, b", "name", "=1+1"]
    assert str(again.weights) == str(listed.weights)


@pytest.mark.parametrize(
    ("name", "encoding"), [("spanish_latin1.txt", "cp1252"), ("first_names_bom.txt", "utf-8-sig")]
)
def test_real_plain_lists(name, encoding):
    path = outside(f"lists/{name}")
    lines = path.read_text(encoding).lower().splitlines()
    assert dataset_in(path).listed.words == [" ".join(x.split()) for x in lines if x.strip()]


def test_a_real_table_with_two_name_columns():
    path = outside("lists/turkish_popular.csv")
    with pytest.raises(AmbiguousFile, match=r"column 3.*column 4"):
        dataset_in(path)
    dataset = dataset_in(path, column="all")
    assert dataset.listed.weights is None
    assert all(
        token.isalpha() and len(token) == 1
        for token in dataset.vocabulary.tokens[1:]
        if token != " "
    )


def test_a_real_list_with_credit_lines():
    dataset = dataset_in(outside("lists/chinese_idioms.txt"))
    assert 4900 < len(dataset.vocabulary) < 5000
    assert not any(token.isascii() and token.isalnum() for token in dataset.vocabulary.tokens)
    assert all(rare.words for rare in rare_tokens(dataset))


def test_json_is_words_and_nothing_else():
    assert read(json.dumps(["name", "a, b", "1. x"]))[0].words == ["name", "a, b", "1. x"]


def test_pythons_log_weights_is_a_weighting(tmp_path):
    (path := tmp_path / "a.csv").write_text("ab,1\nba,9")
    ways = [{"log_weights": True}, {"weighting": "log1p"}, {}]
    short, named, plain = (fit(load_words(path, weights=2, **way)).score("ab").nll for way in ways)
    assert short == named != plain
