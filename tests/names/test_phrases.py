import re

import pytest

from bigram_gui.core.errors import BigramError
from bigram_gui.project.name_settings import Feedback
from tests.helpers import FIXTURES
from tests.names.helpers import TYPED, by_counts, made, no_torch, style


def lines(name):
    return (TYPED / f"{name}.txt").read_text("utf-8").splitlines()


def phrases(name, **settings):
    return made(style(TYPED / f"{name}.txt", no_torch), **settings).names


@pytest.mark.parametrize("name", ["taverns", "ships", "french-taverns"])
def test_phrases_are_new_and_made_of_the_lists_own_words(name):
    names = phrases(name)
    assert len(set(names) - set(lines(name))) == 20
    assert set(" ".join(names).split()) <= set(" ".join(lines(name)).split())
    assert phrases(name, count=40)[:20] == names != phrases(name, seed=1)


def test_words_keep_their_place_and_agree():
    names = phrases("taverns", count=300)
    assert all(name.startswith("The ") for name in names)
    assert {name.split()[-1] for name in names}.isdisjoint({"Golden", "Drunken", "King's"})
    assert {name.split()[2] for name in names if " Three " in name} == {"Hounds"}
    assert all("'s " in name for name in names if name.endswith("Rest"))
    feminine = {
        word for line in lines("french-taverns") if line[:2] == "La" for word in line.split()
    }
    for name in phrases("french-taverns", count=50):
        assert len({word in feminine for word in name.split()}) == 1


@pytest.mark.usefixtures("small_rounds")
def test_full_names_are_invented_part_by_part_and_agree():
    real = set(" ".join(lines("russian-full-names")).split())
    names = [name.split() for name in phrases("russian-full-names")]
    assert real.isdisjoint(word for name in names for word in name)
    assert {(first[-1] in "ая", last[-1]) for first, last in names} == {(True, "а"), (False, "в")}


@pytest.mark.usefixtures("small_rounds")
def test_each_of_two_invented_parts_is_as_careful_as_a_familiar_name():
    full = lines("full-names")
    firsts = by_counts([name.split()[0].lower() for name in full])
    careful = {word.capitalize() for word in made(firsts, boldness=0.4**2, count=150).names}
    assert {name.split()[0] for name in phrases("full-names")} <= careful


@pytest.mark.usefixtures("small_rounds")
def test_a_name_is_invented_and_its_epithet_is_not():
    elves = (FIXTURES / "elves.txt").read_text().lower().split()[:12]
    epithets = ["bold", "wise", "red", "fair", "grim", "pale"] * 2
    names = made(by_counts([f"{a} the {b}" for a, b in zip(elves, epithets, strict=True)])).names
    assert {name.split()[0] for name in names}.isdisjoint(elves)
    assert {name.split(" the ")[1] for name in names} == set(epithets)


@pytest.mark.usefixtures("small_rounds")
def test_the_guess_can_be_overruled():
    def own_share(name, **settings):
        words = " ".join(phrases(name, **settings)).replace("The ", "").split()
        return sum(word in " ".join(lines(name)).split() for word in words) / len(words)

    assert (own_share("full-names"), own_share("full-names", phrases=True)) == (0, 1)
    assert own_share("taverns", phrases=False) < 0.5
    with pytest.raises(BigramError, match="list of phrases"):
        phrases("orcs", phrases=True)


@pytest.mark.parametrize(
    ("name", "filters", "pattern"),
    [
        ("taverns", {"ends_with": "wolf, fox", "excludes": "and"}, r"The \S+ (Wolf|Fox)"),
        ("taverns", {"starts_with": "the red"}, r"The Red \w+"),
        ("taverns", {"max_length": 13}, ".{,13}"),
        ("taverns", {"starts_with": "the dre"}, "The Dre.*"),  # which none of its words gives
        ("full-names", {"starts_with": "m", "ends_with": "ton"}, r"M\w+ \w+ton"),
    ],
)
def test_filters_hold_for_the_whole_phrase(name, filters, pattern):
    names = phrases(name, filters=filters, count=5)
    assert [bool(re.fullmatch(pattern, each)) for each in names] == [True] * 5


def test_phrases_follow_stars_and_leave_out_the_rude_and_the_used():
    def lions(**feedback):
        return sum("Lion" in name for name in phrases("taverns", feedback=Feedback(**feedback)))

    assert lions(kept=["The Green Lion", "The Blind Lion"]) > lions() + 1
    first = phrases("taverns")
    assert set(first).isdisjoint(
        phrases("taverns", feedback=Feedback(taken=first[:10], refused=first[10:]))
    )
    rude = by_counts([*map(str.lower, lines("taverns")), "the jolly wanker"], tokens="spaces")
    assert "wanker" not in " ".join(made(rude, count=200).names)
    assert "wanker" in " ".join(made(rude, count=200, allow_rude=True).names)
