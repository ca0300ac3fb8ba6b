import csv
import math

import arpa
import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey, Neural
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.views.tables import VIEWS
from bigram_gui.files.exports.arpa import arpa_lines
from bigram_gui.files.exports.tables import table_rows, write_csv, write_npy, write_words
from tests.helpers import dataset_in, dataset_of, fit

LOOK_LIKE_CODE = ["=1+1", "-ia", "@x", "+y", "'=z", "<b>x</b>"]


def rows_in(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("view", VIEWS)
def test_csv_and_npy_hold_the_same_table(few_names, tmp_path, view):
    tables = finish(fit(Neural(steps=3), few_names).tables())
    contexts = tables.all_contexts()
    finish(write_csv(tmp_path / "t.csv", table_rows(tables, view, contexts)))
    finish(write_npy(tmp_path / "t.npy", tables, view, contexts))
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
        finish(write_words(tmp_path / name, rows))
        assert dataset_in(tmp_path / name).listed.words == LOOK_LIKE_CODE
    words, scores = zip(*rows_in(tmp_path / "w.csv")[1:], strict=True)
    assert words == ("'=1+1", "'-ia", "'@x", "'+y", "''=z", "<b>x</b>")
    assert set(scores) == {"-1.5"}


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
