import pytest
from rapidfuzz.distance import Levenshtein

from bigram_gui.names.compounds import split_compounds, split_full_names
from bigram_gui.paths import DATA
from tests.names.helpers import by_counts, made, no_torch, style

pytestmark = pytest.mark.usefixtures("small_rounds")
TOWNS = DATA / "invented" / "fantasy-towns.txt"
_CHINESE = "王建国 李秀英 张伟 刘志强 陈美玲 杨丽华 黄文杰 赵雅琴 周俊杰 吴晓燕 徐海涛 欧阳慧敏"
CHINESE = _CHINESE.split()


def test_only_lists_of_whole_parts_are_split_and_at_their_seams():
    fairies = split_compounds((DATA / "invented" / "fairies.txt").read_text().split())
    assert {("Clover", "wink"), ("Star", "thistle"), ("Pin", "glimmer")} <= set(fairies)
    assert ("Meadow", "ink") not in fairies
    assert ("Wester", "holt") in split_compounds(TOWNS.read_text().split())
    for key in ("english-surnames", "english-women", "chinese-women", "korean-men"):
        words = (DATA / "styles" / f"{key}.txt").read_text("utf-8").split()
        assert split_compounds(words) == split_full_names(words) == []


def test_compounds_are_new_pairs_of_whole_parts():
    real = TOWNS.read_text().split()
    firsts, seconds = zip(*split_compounds(real), strict=True)
    pairs = {first + second for first in firsts for second in seconds} - set(real)
    towns = style(TOWNS, no_torch)
    assert len(pairs.intersection(made(towns, count=100).names)) == 100
    assert not pairs.issuperset(made(towns, phrases=False).names)
    assert {name[:3] for name in made(towns, filters={"starts_with": "zar"}).names} == {"Zar"}
    assert {name[:4] for name in made(towns, keywords=("tarn",), count=9).names} == {"Tarn"}


def test_a_chinese_surname_gets_a_new_given_name():
    surnames, given = zip(*split_full_names(CHINESE), strict=True)
    names = made(by_counts(CHINESE)).names
    assert len(names) == 20
    for name in names:
        assert (name[:-2] in surnames, name[-2:] in given) == (True, False)
        assert min(Levenshtein.distance(name, real) for real in CHINESE) >= 2
