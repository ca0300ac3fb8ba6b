import csv
import json
import math

import arpa
import numpy as np
import openpyxl
import pytest
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey, Neural
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.views.tables import VIEWS
from bigram_gui.files.exports.arpa import arpa_lines
from bigram_gui.files.exports.table_files import OutputTable, write_tables
from bigram_gui.files.exports.tables import whole_table, write_npy
from tests.helpers import dataset_in, dataset_of, fit

LOOK_LIKE_CODE = ["=1+1", "-ia", "@x", "+y", "'=z", "<b>x</b>"]


def rows_in(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("view", VIEWS)
def test_csv_and_npy_hold_the_same_table(few_names, tmp_path, view):
    tables = finish(fit(Neural(steps=3), few_names).tables())
    finish(write_tables(tmp_path / "t.csv", whole_table(tables, view)[0]))
    finish(write_npy(tmp_path / "t.npy", tables, view))
    header, *rows = rows_in(tmp_path / "t.csv")
    assert header[1:] == [row[0] for row in rows] == few_names.vocabulary.labels
    assert np.array_equal(np.array(rows)[:, 1:].astype(float), np.load(tmp_path / "t.npy"))


def test_each_view_is_what_it_says(few_names):
    counts = fit(Counts(), few_names).model
    tables = finish(fit(Neural(steps=3), few_names).tables())
    seen, p, surprise, w, scaled, difference = (
        tables.values(view, tables.all_contexts()) for view in VIEWS
    )
    assert p == approx(np.exp(w) / np.exp(w).sum(axis=1, keepdims=True))
    assert surprise == approx(-np.log(p))
    assert scaled == approx(p * seen.sum(axis=1, keepdims=True))
    assert difference == approx(p - np.exp(counts.log_probs(tables.all_contexts())))


def test_words_stay_text_in_a_spreadsheet_and_read_back(tmp_path):
    rows = [["word", "score"], *([word, -1.5] for word in LOOK_LIKE_CODE)]
    for name in ("w.csv", "w.txt"):
        finish(write_tables(tmp_path / name, OutputTable("words", lambda: rows, shape="list")))
        assert dataset_in(tmp_path / name).listed.words == LOOK_LIKE_CODE
    words, scores = zip(*rows_in(tmp_path / "w.csv")[1:], strict=True)
    assert words == ("'=1+1", "'-ia", "'@x", "'+y", "''=z", "<b>x</b>")
    assert set(scores) == {"-1.5"}


def test_a_workbook_and_json_keep_each_cell_and_its_type(tmp_path):
    texts = [*LOOK_LIKE_CODE, "{=1+1}", "<r><t>x</t></r>", "007", "mailto:x", " a\nb", "ʃ雪"]
    cells = [*texts, 7, -1.5, True, None, math.nan, math.inf]
    table = OutputTable("Odd cells", lambda: [["n", "n"], *enumerate(cells)])
    for name in ("t.xlsx", "t.json"):
        finish(write_tables(tmp_path / name, table))
    expected = [*texts, 7, -1.5, True, None, None, "inf"]
    column = openpyxl.load_workbook(tmp_path / "t.xlsx")["odd_cells"]["B"][1:]
    assert [cell.value for cell in column] == expected
    assert "".join(cell.data_type for cell in column) == "s" * len(texts) + "nnbnns"
    records = json.loads((tmp_path / "t.json").read_text("utf-8"))["odd_cells"]
    assert records == [{"n": place, "n_2": cell} for place, cell in enumerate(expected)]


@pytest.mark.parametrize(
    ("row", "length"), [(["a"], 1_048_576), (["a"] * 16_385, 0), (["a" * 32_768], 0)]
)
def test_what_a_workbook_would_cut_short_is_refused(tmp_path, row, length):
    with pytest.raises(BigramError, match="Use CSV"):
        finish(write_tables(tmp_path / "t.xlsx", OutputTable("t", lambda: [row], length)))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("context", [0, 1, 3, 5])
def test_an_independent_arpa_reader_scores_the_same(few_names, context):
    model = fit(KneserNey(context=context), dataset_of([*few_names.whole.words, "a b."])).model
    (theirs,) = arpa.loads("".join(arpa_lines(model)))
    for word in ["emma", "a", "zzxq", "marianabelle", "b. a"]:
        tokens = [token.replace(" ", "<space>") for token in word]
        total = -theirs.log_s(tokens) * math.log(10)
        assert total == approx(score_word(model, word).total, abs=1e-5)


def test_only_kneser_ney_exports_as_arpa(few_names):
    with pytest.raises(BigramError, match="Only a Kneser-Ney model"):
        arpa_lines(fit(Counts(), few_names).model)
