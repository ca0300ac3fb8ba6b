import statistics
from collections import Counter
from itertools import combinations

import networkx
import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.rude import is_rude
from bigram_gui.core.text.sheet import sheet_of_rows
from bigram_gui.project.picks import Pick
from bigram_gui.study.sheets import given_items
from bigram_gui.study.stimuli import matched_words, with_chosen
from tests.study.helpers import built_in, changed, on

HEADER = ["word", "set", "x", "y", "pos"]
LEXICON = on(["ab", "ba"])


def pool(shifts, size=300):
    random = np.random.RandomState(0)
    return [
        [f"{name}{at}", name, *(f"{v:.3f}" for v in random.normal(shift, 1 + shift / 4, 2)), pos]
        for name, shift in shifts.items()
        for at, pos in enumerate(random.choice(["n", "v", "n" if shift else "v"], size).tolist())
    ]


def request(rows, **settings):
    project, source = given_items(LEXICON, sheet_of_rows("pool", HEADER, rows))
    design = {"conditions": "set", "on": ["x", "y", "pos"], "count": 40} | settings
    return changed(project.with_study(pool=source), **design)


def match(rows, **settings):
    return finish(matched_words(request(rows, **settings)))


def words_of(made):
    return [pick.text for pick in made.offer]


def after(project, state, word):
    """The project with what it shows stored, and then one word marked."""
    project = with_chosen(project, finish(matched_words(project)))
    return project.marking("matched", [Pick(word, "", state)])


def test_three_unlike_conditions_are_matched_on_numbers_and_categories():
    lists = match(pool({"a": 0, "b": 1, "c": 0.5}))
    items, balance = lists.items.records(), lists.balance.records()
    assert (lists.notes, len({row["word"] for row in items})) == ((), 120)
    x = {name: [float(row["x"]) for row in items if row["set"] == name] for name in "abc"}
    for name, values in x.items():
        assert len(values) == 40
        assert balance[0][f"mean_{name}"] == approx(statistics.mean(values))
        assert balance[0][f"sd_{name}"] == approx(statistics.stdev(values))
        assert statistics.mean(values) == approx(statistics.mean(x["a"]), abs=0.03)
        assert statistics.stdev(values) == approx(statistics.stdev(x["a"]), rel=0.1)
    assert len({sum(r["pos"] == "n" for r in items if r["set"] == name) for name in "abc"}) == 1


def test_the_seed_decides_the_lists():
    first, again, other = (words_of(match(pool({"a": 0, "b": 1}), seed=s)) for s in (1, 1, 2))
    assert first == again != other


def test_it_says_when_there_is_no_good_match():
    rows = [[f"w{x}", "ab"[x > 3], str(x), "1", "n"] for x in (1, 2, 3, 5, 7, 9)]
    lists = match(rows, count=3)
    assert lists.balance["standardised_difference"].numbers == approx([5 / 2.5**0.5, 0, 0])
    assert "still differ in x (by 3.16 SD)." in lists.notes[0]
    rows = [[f"w{x}", "ab"[abs(x) > 1], str(x), "1", "n"] for x in (-1, 1, -9, 9)]
    assert "the spread of x" in match(rows, count=2).items.notes[0]


def test_items_with_no_value_and_repeats_are_left_out():
    rows = pool({"a": 0, "b": 0}, 5)
    rows[0][2], rows[2][0] = "NA", rows[1][0]
    assert match(rows, on="x", count=2).items.notes[:2] == (
        "Left out: 1 item with no value for “x”, such as “a0”.",
        "Left out: 1 repeat of an item within its condition.",
    )
    with pytest.raises(BigramError, match="“a” has 3 usable items, fewer than 4"):
        match(rows, on="x", count=4)


def test_a_word_that_is_in_two_conditions_is_in_neither():
    rows = pool({"a": 0, "b": 0}, 3)
    rows[3][0] = "A0"
    made = match(rows, on="x", count=2)
    assert sorted(words_of(made)) == ["a1", "a2", "b1", "b2"]
    assert "1 word that the pool has in more than one condition" in made.notes[0]


def test_splits_and_conditions_are_crossed_and_each_range_is_matched_across_them():
    made = match(pool({"a": 0, "b": 0.5}), split="x=:0, 0.5:", on="y", count=15)
    rows = made.items.records()
    assert Counter(row["condition"] for row in rows) == {
        f"{name}, x {level}": 15 for name in "ab" for level in ("up to 0", "from 0.5")
    }
    assert all((float(r["x"]) <= 0) == (r["x_range"] == "up to 0") for r in rows)
    assert all(r["condition"].startswith(r["set"]) and not 0 < float(r["x"]) < 0.5 for r in rows)
    assert abs(made.balance["standardised_difference"].numbers).max() < 0.1


def test_the_pool_can_be_the_lexicon():
    design = {"split": ["zipf=2:3,4.5:7", "length=4:5,7:8"], "on": "nll", "count": 25}
    made = finish(matched_words(changed(built_in("english"), **design)))
    rows = made.items.records()
    assert (len({row["word"] for row in rows}), made.notes) == (100, ())
    for row in rows:
        low, high = map(float, row["zipf_range"].split(" to "))
        assert low <= row["zipf"] <= high
        assert str(len(row["word"])) in row["length_range"]
    assert not any(map(is_rude, made.pool.sheet.words))


@pytest.mark.parametrize("count", [20, 0])
def test_one_pool_is_split_into_matched_lists(count):
    made = match(pool({"a": 0}, 90), conditions="", matched_lists=3, count=count, on=["x", "y"])
    assert (len(set(words_of(made))), made.notes) == (3 * (count or 30), ())


def test_item_by_item_every_two_words_of_a_set_are_within_the_distances():
    made = match(pool({"a": 0, "b": 1, "c": 0.5}), within=["x=0.1", "y=0.3", "pos=0"], count=15)
    rows = made.items.records()
    assert len({row["word"] for row in rows}) == 45
    for start in range(0, 45, 3):
        assert [row["set"] for row in rows[start : start + 3]] == [*"abc"]
        for one, other in combinations(rows[start : start + 3], 2):
            assert (one["pos"], one["match_set"]) == (other["pos"], other["match_set"])
            assert abs(float(one["x"]) - float(other["x"])) <= 0.1 + 1e-9
            assert abs(float(one["y"]) - float(other["y"])) <= 0.3 + 1e-9


def test_all_is_as_many_as_can_be_matched():
    rows = pool({"a": 0, "b": 0.5}, 80)
    graph = networkx.Graph(
        (a[0], b[0])
        for a in rows[:80]
        for b in rows[80:]
        if all(abs(float(a[at]) - float(b[at])) <= 0.4 for at in (2, 3))
    )
    most = len(networkx.max_weight_matching(graph))
    assert len(match(rows, within=["x=0.4", "y=0.4"], count=0).offer) == 2 * most
    with pytest.raises(BigramError, match=f"Only {most} sets"):
        match(rows, within=["x=0.4", "y=0.4"], count=most + 1)
    on_means = match(rows, on="x", count=0)
    assert (on_means.notes, 40 < len(on_means.lists[0]) < 80) == ((), True)


@pytest.mark.parametrize("within", [[], ["x=0.2"]])
def test_a_rejected_word_gets_the_best_replacement_and_a_kept_one_stays(within):
    rows = pool({"a": 0, "b": 0.5})
    project = request(rows, on="x", within=within, count=10)
    first = words_of(finish(matched_words(project)))
    project = after(after(project, "kept", first[0]), "rejected", first[3])
    made = finish(matched_words(project))
    assert [at for at, word in enumerate(words_of(made)) if word != first[at]] == [3]
    x = {row[0]: float(row[2]) for row in rows}
    assert x[words_of(made)[3]] == approx(x[first[3]], abs=0.1)
    other = words_of(finish(matched_words(changed(project, seed=5))))
    assert (first[0] in other, first[3] in other, first[4] in other) == (True, False, False)


def test_with_no_replacement_left_every_condition_gets_shorter():
    project = request(pool({"a": 0, "b": 0}, 3), on="x", count=3)
    made = finish(matched_words(after(project, "rejected", "a0")))
    assert ([*map(len, made.lists)], "each condition has 2" in made.notes[0]) == ([2, 2], True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"conditions": "", "split": "x=0:1"}, "one condition"),
        ({"on": "set"}, "their own column"),
        ({"on": "word"}, "up to 30 categories"),
        ({"on": ()}, "at least one"),
        ({"split": "x=0:2,1:3"}, "overlap"),
        ({"split": "x=2:1,3:4"}, "higher end first"),
        ({"split": "x=0,5:1,5"}, "give ranges"),
        ({"split": "x=8:9,0:1"}, "“a, x 8 to 9” has 0 usable items"),
        ({"within": "x=-1"}, "0 or more"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(BigramError, match=message):
        match(pool({"a": 0, "b": 0}), **settings)
