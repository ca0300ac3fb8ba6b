import pytest

from bigram_gui.core.errors import BigramError
from bigram_gui.project.name_settings import Feedback
from tests.names.helpers import TYPED, by_counts, made, no_torch, style

_APPS = "calm headspace hatch loona slumber endel oura balance somnox dreem sleepio rise"
APPS = _APPS.split()
KEYS = ("drift, moon hush",)


def test_names_are_built_on_the_key_words_and_hold_no_name_of_the_list():
    names = made(by_counts(APPS), keywords=KEYS, count=50).names
    assert len(set(names)) == 50
    assert all(name.startswith(("drift", "moon", "hush")) for name in names)
    assert {"drifta", "moonel", "hushmoon"} <= set(names)
    assert [name for name in names for app in APPS if app[1:] in name[3:] and app[4:]] == []
    more = made(by_counts(APPS), keywords=KEYS, feedback=Feedback(shown=names)).names
    assert (len(more), set(more) & set(names)) == (20, set())


def test_filters_hold_and_a_key_word_must_be_in_the_lists_script():
    names = made(by_counts(APPS), keywords=KEYS, filters={"ends_with": "a"}, count=9).names
    assert [name[-1] for name in names] == ["a"] * 9
    with pytest.raises(BigramError, match="No name can be built on “луна”"):
        made(by_counts(APPS), keywords=("луна",))


def test_a_key_word_takes_a_words_place_in_a_phrase():
    names = made(style(TYPED / "taverns.txt", no_torch), keywords=("comet",)).names
    assert [name.count("Comet") for name in names] == [1] * 20


def test_a_key_character_stands_anywhere_in_a_name_of_syllables():
    names = made(
        by_counts(["明月", "秀英", "美玲", "月华", "丽娜"]), keywords=("月",), count=3
    ).names
    assert ["月" in name for name in names] == [True] * 3
