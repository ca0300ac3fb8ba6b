import pytest

import bigram_gui as lab
from bigram_gui.names.everyday import us_ranks
from tests.helpers import FIXTURES


@pytest.fixture(scope="module")
def us():
    return lab.load_words(built_in="names")


def ranks(names, sex):
    return [us_ranks()[sex][name.lower()] for name in names]


def test_real_names_are_chosen_by_sex_popularity_and_filters(us):
    girls = lab.make_names(us, 50, real=True, sex="girls", popularity="common")
    assert max(ranks(girls, "girls")) <= 1000
    assert {"James", "Liam", "Noah"}.isdisjoint(lab.make_names(us, 3000, real=True, sex="girls"))
    boys = lab.make_names(us, 9, real=True, sex="boys", popularity="rare", ends_with="wick, ford")
    assert min(ranks(boys, "boys")) > 1000
    assert all(name.istitle() and name.endswith(("wick", "ford")) for name in boys)


def test_likeness_leads_and_a_mere_respelling_is_left_out():
    words = [name for names in us_ranks().values() for name in names if name[0] in "et"]
    us = lab.load_words(words)
    names = lab.make_names(us, real=True, like=["Eleanor", "Theodore"])
    assert lab.make_names(us, real=True, like="Eleanor, Theodore") == names
    assert sum("or" in name for name in names) >= 5
    assert {"Eleanor", "Elleanor", "Theodor"}.isdisjoint(names)


def test_a_users_list_is_ranked_by_its_counts_and_has_no_sexes(tmp_path):
    elves = (FIXTURES / "elves.txt").read_text().split()
    rows = [f"{name},{100 - at}" for at, name in enumerate(elves)]
    (path := tmp_path / "elves.csv").write_text("\n".join(["name,count", *rows]))
    assert {
        *lab.make_names(lab.load_words(path, weights="count"), 8, real=True, popularity="common")
    } == {*elves[:8]}
    for asked, message in [({"sex": "boys"}, "US first names"), ({"popularity": "rare"}, "counts")]:
        with pytest.raises(lab.BigramError, match=message):
            lab.make_names(lab.load_words(FIXTURES / "elves.txt"), real=True, **asked)
