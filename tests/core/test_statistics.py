import math
import statistics

import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError
from bigram_gui.core.measures.results import Field
from bigram_gui.core.measures.statistics import (
    by_condition,
    correlations,
    read_conditions,
    read_ratings,
)
from bigram_gui.core.text.sheet import sheet_of_rows, sheet_of_words


def ratings(*cells):
    return read_ratings(sheet_of_words("s", cells), 0)


def nll(*values):
    return [Field("nll", "", "", np.array(values, dtype=float))]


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
    assert not ratings(*cells).note


@pytest.mark.parametrize("cells", [["1,250", "987"], ["1,5", "2.5"]])
def test_an_ambiguous_comma_is_refused(cells):
    with pytest.raises(BigramError, match="decimals or thousands"):
        ratings(*cells)


def test_text_among_ratings_is_reported():
    assert "2 rows with no number in “word”, such as “skip”" in ratings("1", "skip", "skip").note
    with pytest.raises(BigramError, match="holds no numbers"):
        ratings("high", "low")


def test_correlations_use_complete_pairs_and_share_tied_ranks():
    given = ratings("1", "2", "2", "10", "", "7", "8")
    (row,) = correlations(nll(4, 3, 1, 1, 9, math.inf, math.nan), given).records()
    assert row == {
        "measure": "nll",
        "n": 4,
        "pearson": approx(statistics.correlation([4, 3, 1, 1], [1, 2, 2, 10])),
        "spearman": approx(statistics.correlation([4, 3, 1.5, 1.5], [1, 2.5, 2.5, 4])),
    }


def test_a_constant_has_no_correlation():
    (row,) = correlations(nll(0.1, 0.1, 0.1), ratings("1", "2", "3")).rows()
    assert row == ("nll", 3, None, None)


def test_doubtful_conditions_are_pointed_out():
    rows = [["ab", "legal"], ["ba", "Legal"], ["bb", " "], ["", ""], ["aa", "odd"]]
    conditions = read_conditions(sheet_of_rows("s", ["item", "onset"], rows), 1)
    assert by_condition(nll(1, 2, 3, math.nan, 4), conditions).notes == (
        "“legal” and “Legal” count as different conditions.",
        "Left out: 1 item with nothing in “onset”.",
    )


def test_means_and_spreads_by_condition():
    conditions = read_conditions(sheet_of_words("s", ["b", "a", "b ", "", "b", "c"]), 0)
    assert list(by_condition(nll(1, 5, 3, 9, math.inf, math.nan), conditions).rows()) == [
        ("nll", "b", 2, 2, approx(math.sqrt(2)), 1, 3),
        ("nll", "a", 1, 5, None, 5, 5),
        ("nll", "c", 0, None, None, None, None),
    ]
    with pytest.raises(BigramError, match="limit is 200 conditions"):
        read_conditions(sheet_of_words("s", map(str, range(201))), 0)
