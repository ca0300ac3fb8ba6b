import re

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.rude import is_rude
from bigram_gui.kinds.counts import Counts
from bigram_gui.names import style as styles
from bigram_gui.names.blending import blend_styles
from bigram_gui.names.choosing import Chooser, Name
from bigram_gui.names.everyday import Everyday
from bigram_gui.names.flaws import Flaws
from bigram_gui.names.pool import Voice, pool
from bigram_gui.paths import DATA
from bigram_gui.project.name_settings import Past
from tests.helpers import FIXTURES, dataset_in, dataset_of, fit
from tests.names.helpers import TYPED, by_counts, made, no_torch, style

ELVES, MINERALS = FIXTURES / "elves.txt", FIXTURES / "minerals.txt"
RUSSIAN = DATA / "styles" / "russian-men.txt"


@pytest.mark.parametrize("path", [ELVES, TYPED / "cyrillic.txt"], ids=["latin", "cyrillic"])
def test_names_are_new_distinct_no_near_copies_and_like_the_list_in_length_and_case(path):
    real = path.read_text("utf-8").splitlines()
    names = made(style(path), count=50).names
    assert len(set(names)) == 50
    for name in names:
        assert name == name.capitalize()
        assert min(map(len, real)) <= len(name) <= max(map(len, real))
        assert min(Levenshtein.distance(name.lower(), word.lower()) for word in real) >= 2


def test_a_seed_gives_the_same_names_and_a_larger_count_only_adds_to_them():
    elves = style(ELVES)
    assert made(elves, count=40).names[:20] == made(elves).names != made(elves, seed=1).names


def test_shown_names_do_not_come_again():
    first = made(style(ELVES)).names
    assert not set(first) & set(made(style(ELVES), past=Past(shown=first)).names)


def test_bold_names_are_less_like_the_list():
    counts = fit(Counts(), dataset_in(RUSSIAN)).model

    def loss(boldness):
        words = [
            name.lower()
            for name in made(style(RUSSIAN, no_torch), boldness=boldness, count=80).names
        ]
        corpus = dataset_of(words).in_vocabulary(counts.vocabulary).whole
        return -counts.transition_log_probs(corpus).mean()

    assert loss(1) > loss(0) + 0.05


def test_the_weights_of_a_mix_move_the_names_from_one_style_to_the_other():
    def minerals_among(*weights):
        names = made(style(ELVES), style(MINERALS), weights=weights).names
        assert all(name[0].isupper() for name in names)
        return sum(name.endswith("ite") for name in names)

    assert minerals_among(9, 1) + 8 < minerals_among(1, 9)
    mixed = finish(blend_styles([(by_counts(["emma"]), 3), (by_counts(["amy"]), 1)]))
    assert [voice.weight for voice in mixed.model.voices] == [0.75, 0.25]


def test_a_pool_is_the_weighted_geometric_mean():
    words = [["ab", "aa"], ["ba", "bb", "b"]]
    first, second = (fit(Counts(), dataset_of(each)).model for each in words)
    pooled = pool([Voice(first, 0.25), Voice(second, 0.75)])
    p, q, both = (np.exp(m.next_log_probs(m.after([1])))[0] for m in (first, second, pooled))
    expected = p**0.25 * q**0.75
    assert both == pytest.approx(expected / expected.sum())


def test_lists_in_two_scripts_cannot_be_blended():
    with pytest.raises(BigramError, match="too few letters in common"):
        made(style(ELVES), style(RUSSIAN, no_torch))


def test_names_like_one_are_nearer_to_it_and_are_not_it():
    def distances(**settings):
        names = made(style(ELVES), **settings).names
        return [Levenshtein.distance(name, "Morwenna") for name in names]

    like = distances(like=("Morwenna",))
    assert min(like) >= 2
    assert np.mean(like) < np.mean(distances()) - 2
    with pytest.raises(BigramError, match="No name can be like “Иван”"):
        made(style(ELVES), like=("Иван",))
    assert made(style(ELVES), like=("Éo wyn",), count=3) == made(
        style(ELVES), like=("eowyn",), count=3
    )


def test_hangul_letters_make_whole_syllables():
    words = ["윤솔", "희신", "아인", "효정", "여진", "하은", "영미", "현채", "비율", "우윤", "혜린"]
    names = made(by_counts(words, tokens="letters"), count=100, boldness=1).names
    assert len(names) > 30
    assert all(re.fullmatch("[가-힣]+", name) for name in names)


@pytest.mark.parametrize(
    ("filters", "pattern"),
    [
        ({"starts_with": "zy", "ends_with": "ora"}, "Zy.*ora"),  # the list has no z
        ({"starts_with": "Ø", "contains": "ñ"}, "Ø.*ñ.*"),  # nor these
        ({"template": "CöCV"}, ".ö.."),
        ({"starts_with": "El-"}, r"El-[A-Z]\w+"),
        ({"contains": "'"}, r"\w\w+'\w\w+"),
        ({"template": "CVCVn"}, "[^AEIOU][aeiouy][^aeiou][aeiouy]n"),
        ({"starts_with": "Galadhrimmeth"}, "Galadhrimmeth.*"),  # longer than any in the list
    ],
)
def test_filters_hold(filters, pattern):
    names = made(style(ELVES), filters=filters, count=5).names
    assert len(names) == 5
    assert all(re.fullmatch(pattern, name) for name in names)


def test_a_filter_may_ask_for_any_letter_of_the_lists_script_but_no_other():
    for path, ending in [(DATA / "names.txt", "ë"), (RUSSIAN, "ѝн"), (TYPED / "cyrillic.txt", "ф")]:
        names = made(style(path, no_torch), filters={"ends_with": ending}, count=5).names
        assert [name[-len(ending) :] for name in names] == [ending] * 5
    with pytest.raises(BigramError, match="“é” is not among"):
        made(style(RUSSIAN, no_torch), filters={"ends_with": "é"})


def test_punctuation_stands_where_the_list_has_it_unless_a_filter_moves_it():
    aliens = by_counts(["K'tharr", "Zo'Rak", "T'Vel", "Xal-Tor", "Sha'Kri", "Dra-Zhul", "Ka'Lesh"])
    names = made(aliens, count=50, boldness=1).names
    assert len(names) == 50
    assert all(re.fullmatch(r"(\w+'|\w\w+-)\w\w+", name) for name in names)
    names = made(aliens, filters={"template": "CV'CV'CV"}, count=5).names
    assert [name.count("'") for name in names] == [2] * 5


def test_first_names_in_lower_case_get_a_capital_and_other_words_do_not():
    assert all(name.istitle() for name in made(style(DATA / "names.txt")).names)
    assert all(name.islower() for name in made(by_counts(ELVES.read_text().lower().split())).names)


def test_too_few_names_come_with_a_reason():
    found = made(style(RUSSIAN, no_torch), filters={"template": "аV"}, count=100)
    assert 0 < len(found.names) < 12
    assert found.shortfall.startswith(f"Found {len(found.names)} of 100 names. Few new names pass")
    assert "Add more examples" in made(by_counts(["aa"])).shortfall


def test_rude_names_are_left_out_unless_allowed():
    filters = {"starts_with": "shi", "contains": "t"}
    assert not any(map(is_rude, made(style(MINERALS), filters=filters).names))
    assert any(map(is_rude, made(style(MINERALS), filters=filters, allow_rude=True).names))


def test_the_style_says_why_it_uses_counts():
    def source(examples):
        return finish(examples.style()).source

    assert source(style(ELVES)) == source(style(TYPED / "cyrillic.txt"))
    assert "judging their sound" in source(style(TYPED / "kana.txt"))
    assert "long enough" in source(style(DATA / "names.txt"))
    assert "symbols" in source(by_counts(["K AE T"], tokens="spaces", keep_case=True))
    assert "PyTorch" in source(by_counts(["emma"]))


def test_stars_draw_the_next_names_towards_them_and_rejections_push_them_away():
    def ending_in_a(**past):
        return sum(
            name[-1] == "a" for name in made(style(ELVES), past=Past(**past), count=50).names
        )

    judged = ["Ilandra", "Valenna", "Thiria", "Merona"]
    assert ending_in_a(rejected=judged) + 5 < ending_in_a() < ending_in_a(kept=judged) - 5
    unlike = made(style(ELVES), unlike=tuple(judged), count=50).names
    assert sum(name[-1] == "a" for name in unlike) + 5 < ending_in_a()


def test_every_liked_name_counts():
    names = made(style(ELVES), like=("Morwenna", "Thorgil")).names
    assert min(sum(run in name.lower() for name in names) for run in ("wen", "thor")) >= 2


def test_names_stay_clear_of_those_in_use_and_of_their_parts():
    first = made(style(ELVES)).names
    taken = [*(f"{name}é" for name in first[:10]), *(f"Lord {name}" for name in first[10:])]
    for name in made(style(ELVES), past=Past(taken=taken), count=50).names:
        assert min(Levenshtein.distance(name, old) for old in first) >= 2


def test_a_huge_list_is_learned_in_part_but_none_of_it_is_copied(monkeypatch):
    monkeypatch.setattr(styles, "MOST_LEARNED", 200)
    words = (DATA / "names.txt").read_text().split()[::8]
    examples = by_counts(words)
    assert len(examples.dataset.whole) == 200
    for name in made(examples).names:
        assert min(Levenshtein.distance(name.lower(), word) for word in words) >= 2


def test_everyday_words_and_first_names_stay_out_unless_the_list_is_of_their_sort():
    def out_of_place(path):
        everyday = Everyday(path.read_text("utf-8").lower().split())
        return [w for w in ("gilbert", "typo", "brenda", "zorvia") if everyday.is_out_of_place(w)]

    assert (
        out_of_place(ELVES) == out_of_place(TYPED / "products.txt") == ["gilbert", "typo", "brenda"]
    )
    assert out_of_place(DATA / "styles" / "english-women.txt") == ["gilbert", "typo"]
    assert out_of_place(DATA / "pools" / "landforms.txt") == ["gilbert", "brenda"]
    filters = {"starts_with": "gilber", "max_length": 7}
    assert "Gilbert" not in made(style(ELVES), filters=filters, count=9).names


def test_marks_of_style_keep_their_share():
    assert 8 <= sum("'" in name for name in made(style(TYPED / "orcs.txt"), count=100).names) <= 16


def test_each_of_several_starts_is_used():
    names = made(style(ELVES), filters={"starts_with": "b, z, th"}, count=30).names
    assert {re.match("B|Z|Th", name)[0] for name in names} == {"B", "Z", "Th"}


def test_held_out_words_are_learned_and_weightless_ones_are_only_avoided():
    words = ELVES.read_text().lower().split()
    split = finish(dataset_of(words).with_validation())
    assert made(finish(styles.examples_of(split, no_torch))) == made(by_counts(words))
    favourite = made(by_counts(words)).names[0]
    assert favourite not in made(by_counts([*words, favourite], [1] * 40 + [0])).names


def test_capitals_kept_as_tokens_give_the_same_names():
    assert made(style(ELVES, keep_case=True)) == made(style(ELVES))


def test_flaws_cost_what_a_reader_would_mind():
    flaws = Flaws(["great yarmouth", "chipping norton", "lipitor"], [12], latin=True, dense=False)

    def cost(word):
        return flaws.cost(word, tuple(range(12)))

    assert cost("great norton") == cost("great wexley") == 0
    assert min(cost("norton great"), cost("chipp norton"), cost("lipitra")) > 0.2
    assert flaws.cost("x", (1, 2) * 6) > 1
    assert flaws.is_a_piece("yarmouth")


def test_the_chooser_prefers_variety_and_invented_names_to_a_slightly_lower_cost():
    def names(costs):
        return [Name(word, tuple(map(ord, word)), cost) for word, cost in costs.items()]

    chooser = Chooser(names({"zzzzzz": 0}))
    offered = names({"zendaya": 0.9, "thalin": 1.0, "thalir": 1.01, "orvesh": 1.1})
    assert [name.word for name in chooser.choose(offered, 2)] == ["thalin", "orvesh"]
