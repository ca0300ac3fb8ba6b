import math
import statistics

import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError
from bigram_gui.core.measures.results import Column
from bigram_gui.core.text.sheet import sheet_of_rows, sheet_of_words
from bigram_gui.study.scored_sheet import ScoredSheet
from bigram_gui.study.statistics import read_conditions, read_ratings, summaries_of


def ratings(*cells):
    return read_ratings(sheet_of_words("s", cells), 0)


def summed(rows, ratings=None, conditions=None):
    """Each row is an item, its NLL, and the sheet's other cells."""
    header = ["item", "a", "b"][: len(rows[0]) - 1]
    sheet = sheet_of_rows("s", header, [[row[0], *row[2:]] for row in rows])
    own = [Column.named(name, name, "", sheet.cells(at), "text") for at, name in enumerate(header)]
    nll = Column.named("nll", "", "", np.array([row[1] for row in rows], dtype=float))
    scored = ScoredSheet((*own, nll), own=len(own), items=sheet.words)
    return summaries_of(sheet, scored, ratings, conditions)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", " −2 ", "1e2"], [1.5, -2, 100]),
        (["1,5", "2,250", "3"], [1.5, 2.25, 3]),
        (["1,234.5", "2,250"], [1234.5, 2250]),
        (["85%", "1 200", "$2.50"], [0.85, 1200, 2.5]),
        (["1.250", "2.125"], [1.25, 2.125]),
        (["0,125", "NA", ""], [0.125, math.nan, math.nan]),
    ],
)
def test_ratings_as_people_write_them(cells, values):
    assert ratings(*cells).values == approx(values, nan_ok=True)
    assert not ratings(*cells).notes


@pytest.mark.parametrize("cells", [["1,250", "987"], ["1,5", "2.5"]])
def test_an_ambiguous_comma_is_refused(cells):
    with pytest.raises(BigramError, match="decimals or thousands"):
        ratings(*cells)


def test_text_among_ratings_is_reported():
    (note,) = ratings("1", "skip", "skip").notes
    assert "2 rows with no number in “word”, such as “skip”" in note
    with pytest.raises(BigramError, match="holds no numbers"):
        ratings("high", "low")


def test_correlations_use_complete_pairs_and_share_tied_ranks():
    nll, given = [4, 3, 1, 1, 9, math.inf, math.nan], ["1", "2", "2", "10", "", "7", "8"]
    (row,) = summed(list(zip("abcdefg", nll, given, strict=True)), 1)["correlations"].records()
    assert (row["measure"], row["n"]) == ("nll", 4)
    assert row["pearson"] == approx(statistics.correlation([4, 3, 1, 1], [1, 2, 2, 10]))
    assert row["spearman"] == approx(statistics.correlation([4, 3, 1.5, 1.5], [1, 2.5, 2.5, 4]))


def test_the_intervals_are_fishers():
    """With x and y in a perfect order but for swaps, r = ρ = 29/33 over ten items."""
    rows = [(str(x), x, str(y)) for x, y in enumerate([1, 0, 4, 3, 2, 6, 5, 9, 8, 7])]
    (row,) = summed(rows, 1)["correlations"].records()
    assert (row["pearson"], row["spearman"]) == approx((29 / 33, 29 / 33))
    assert (row["pearson_low"], row["pearson_high"]) == approx((0.5578, 0.9711), abs=2e-4)
    assert (row["spearman_low"], row["spearman_high"]) == approx((0.461, 0.978), abs=1e-3)


def test_a_constant_has_no_correlation():
    (row,) = summed([("a", 0.1, "1"), ("b", 0.1, "2"), ("c", 0.1, "3")], 1)["correlations"].rows()
    assert row == ("nll", 3, *[None] * 6)


def test_trials_are_averaged_by_item_and_within_conditions():
    trials = [
        ("a", 0.1, "1", "x"),
        ("a", 0.1, "9", "x"),
        ("a", 0.1, "2", "x"),
        ("b", 0.1, "4", "x"),
    ]
    trials += [("c", 3, "5", "x"), ("d", 4, "9", "y"), ("e", 5, "8", "y"), ("f", 6, "7", "y")]
    tables = summed(trials, 1, 2)
    (overall,) = tables["correlations"].records()
    assert overall["n"] == 6
    assert overall["pearson"] == approx(
        statistics.correlation([0.1, 0.1, 3, 4, 5, 6], [4, 4, 5, 9, 8, 7])
    )
    assert tables["correlations"].notes == ("8 rows were first averaged into 6 items.",)
    within = [
        (r["condition"], r["n"], r["spearman"]) for r in tables["within_conditions"].records()
    ]
    assert within == [("x", 3, approx(1)), ("y", 3, approx(-1))]
    own = [row[1:4] for row in tables["conditions"].rows() if row[0] == "a"]
    assert own == [("x", 3, approx(13 / 3)), ("y", 3, 8)]


def test_doubtful_conditions_are_pointed_out():
    labels = ["legal", "Legal", " ", "bad", "bad.", "+voice", "-voice", "1.5", "15"]
    rows = [(f"w{at}", at, label) for at, label in enumerate(labels)] + [("", math.nan, "")]
    assert summed(rows, conditions=1)["conditions"].notes == (
        "“legal” and “Legal” count as different conditions.",
        "“bad” and “bad.” count as different conditions.",
        "Left out: 1 item with nothing in “a”.",
    )


def test_means_and_spreads_by_condition():
    nll, labels = [1, 5, 3, 9, math.inf, math.nan], ["b", "a", "b ", "", "b", "c"]
    rows = list(zip("uvwxyz", nll, labels, strict=True))
    assert list(summed(rows, conditions=1)["conditions"].rows()) == [
        ("nll", "b", 2, 2, approx(math.sqrt(2)), 1, 3),
        ("nll", "a", 1, 5, None, 5, 5),
        ("nll", "c", 0, None, None, None, None),
    ]
    with pytest.raises(BigramError, match="limit is 200 conditions"):
        read_conditions(sheet_of_words("s", map(str, range(201))), 0)
