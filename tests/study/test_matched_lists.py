import statistics

import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError
from bigram_gui.core.measures.results import Field
from bigram_gui.core.progress import finish
from bigram_gui.core.text.sheet import sheet_of_rows
from bigram_gui.study.matched_lists import MatchSettings, match_lists
from bigram_gui.study.scored_sheet import ScoredSheet

HEADER = ["word", "set", "x", "y", "pos"]


def pool(shifts, size=300):
    random = np.random.RandomState(0)
    return [
        [f"{name}{at}", name, *(f"{v:.3f}" for v in random.normal(shift, 1 + shift / 4, 2)), pos]
        for name, shift in shifts.items()
        for at, pos in enumerate(random.choice(["n", "v", "n" if shift else "v"], size).tolist())
    ]


def match(rows, on=(2, 3, 4), count=40, **settings):
    sheet = sheet_of_rows("pool", HEADER, rows)
    own = tuple(Field(name, name, "", sheet.cells(at), "text") for at, name in enumerate(HEADER))
    chosen = MatchSettings(conditions=1, on=on, count=count, **settings)
    return finish(match_lists(sheet, ScoredSheet(own, own=len(own)), chosen))


def test_three_unlike_conditions_are_matched_on_numbers_and_categories():
    lists = match(pool({"a": 0, "b": 1, "c": 0.5}))
    items, balance = lists.items.records(), lists.balance.records()
    assert (lists.is_good, lists.items.notes, len({row["word"] for row in items})) == (
        True,
        (),
        120,
    )
    x = {name: [float(row["x"]) for row in items if row["set"] == name] for name in "abc"}
    for name, values in x.items():
        assert len(values) == 40
        assert balance[0][f"mean_{name}"] == approx(statistics.mean(values))
        assert balance[0][f"sd_{name}"] == approx(statistics.stdev(values))
        assert statistics.mean(values) == approx(statistics.mean(x["a"]), abs=0.03)
        assert statistics.stdev(values) == approx(statistics.stdev(x["a"]), rel=0.1)
    assert len({sum(r["pos"] == "n" for r in items if r["set"] == name) for name in "abc"}) == 1


def test_the_seed_decides_the_lists():
    first, again, other = (match(pool({"a": 0, "b": 1}), seed=s).rows.tolist() for s in (1, 1, 2))
    assert first == again != other


def test_it_says_when_there_is_no_good_match():
    rows = [[f"w{x}", "ab"[x > 3], str(x), "1", "n"] for x in (1, 2, 3, 5, 7, 9)]
    lists = match(rows, count=3)
    assert lists.balance["standardised_difference"].numbers == approx([5 / 2.5**0.5, 0, 0])
    assert (lists.is_good, "still differ in x (by 3.16 SD)." in lists.items.notes[0]) == (
        False,
        True,
    )
    rows = [[f"w{x}", "ab"[abs(x) > 1], str(x), "1", "n"] for x in (-1, 1, -9, 9)]
    assert "the spread of x" in match(rows, count=2).items.notes[0]


def test_items_with_no_value_and_repeats_are_left_out():
    rows = pool({"a": 0, "b": 0}, 5)
    rows[0][2], rows[2][0] = "NA", rows[1][0]
    assert match(rows, (2,), 2).items.notes[:2] == (
        "Left out: 1 item with no value for “x”, such as “a0”.",
        "Left out: 1 repeat of an item within its condition.",
    )
    with pytest.raises(BigramError, match="“a” has 3 usable items, fewer than 4"):
        match(rows, (2,), 4)


@pytest.mark.parametrize(
    ("shifts", "on", "message"),
    [
        ({"a": 0}, (2,), "one condition"),
        ({"a": 0, "b": 0}, (1,), "their own column"),
        ({"a": 0, "b": 0}, (0,), "up to 30 categories"),
        ({"a": 0, "b": 0}, (), "at least one"),
    ],
)
def test_refusals(shifts, on, message):
    with pytest.raises(BigramError, match=message):
        match(pool(shifts), on)
