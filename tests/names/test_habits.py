import pytest

from bigram_gui.names.habits import Habits
from scripts.benchmark.well_formed import WELL_FORMED
from tests.names.helpers import TYPED, made, no_torch, style

pytestmark = pytest.mark.usefixtures("small_rounds")


@pytest.mark.parametrize(
    ("script", "good", "bad"),
    [
        ("greek", "μελάντη", ["μελαντη", "μέλάντη", "μέλαντινος", "μεςάντη", "μελάντησ"]),
        ("kana", "マリット", ["ーマリ", "マリッット", "マリッ", "マャリ", "ンマリ", "マンー"]),
        ("vietnamese", "thùng", ["thườńg", "thùngà", "thùg"]),
        ("hebrew", "שמון", ["שםון", "שמונ", "ןמרה"]),
    ],
)
def test_a_list_teaches_how_its_script_is_used(script, good, bad):
    examples = style(TYPED / f"{script}.txt", no_torch)
    habits = Habits(examples.dataset.whole.words)
    assert [word for word in [good, *bad] if not habits.breaches(word)] == [good]
    names = made(examples, count=40, boldness=0.8).names
    assert len(names) == 40
    assert [name for name in names if not WELL_FORMED[script](name)] == []
    assert not WELL_FORMED[script](bad[0])


def test_a_filter_overrules_a_habit():
    names = made(style(TYPED / "hebrew.txt", no_torch), filters={"ends_with": "מ"}, count=5).names
    assert [name[-1] for name in names] == ["מ"] * 5


def test_an_ending_that_every_word_has_is_a_habit():
    habits = Habits([f"{letter}sdóttir" for letter in "abcdefghijklmnopqrstu"])
    assert (habits.breaches("jónsdóttir") - habits.breaches("jónsgróttir")) == -1


def test_a_name_keeps_to_one_script():
    assert Habits(["anna", "анна"]).breaches("anна")
