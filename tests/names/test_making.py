import re
from functools import partial

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import Filters
from bigram_gui.core.text.rude import is_rude
from bigram_gui.kinds.counts import Counts
from bigram_gui.names import style as styles
from bigram_gui.names.blending import blend_styles
from bigram_gui.names.choosing import Candidate, Chooser
from bigram_gui.names.everyday import Everyday
from bigram_gui.names.flaws import Flaws
from bigram_gui.names.pool import Expert, pool
from bigram_gui.paths import DATA
from bigram_gui.project.name_settings import Feedback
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


@pytest.mark.usefixtures("small_rounds")
def test_a_seed_gives_the_same_names_and_a_larger_count_only_adds_to_them():
    elves = style(ELVES)
    assert made(elves, count=40).names[:20] == made(elves).names != made(elves, seed=1).names


@pytest.mark.usefixtures("small_rounds")
def test_shown_names_do_not_come_again():
    first = made(style(ELVES, no_torch)).names
    assert not set(first) & set(made(style(ELVES, no_torch), feedback=Feedback(shown=first)).names)


@pytest.mark.usefixtures("small_rounds")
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


@pytest.mark.usefixtures("small_rounds")
def test_the_weights_of_a_mix_move_the_names_from_one_style_to_the_other():
    def minerals_among(*weights):
        names = made(style(ELVES, no_torch), style(MINERALS, no_torch), weights=weights).names
        assert all(name[0].isupper() for name in names)
        return sum(name.endswith("ite") for name in names)

    assert minerals_among(9, 1) + 8 < minerals_among(1, 9)
    mixed = finish(blend_styles([(by_counts(["emma"]), 3), (by_counts(["amy"]), 1)]))
    assert [expert.weight for expert in mixed.model.experts] == [0.75, 0.25]


def test_a_pool_is_the_weighted_geometric_mean():
    words = [["ab", "aa"], ["ba", "bb", "b"]]
    first, second = (fit(Counts(), dataset_of(each)).model for each in words)
    pooled = pool([Expert(first, 0.25), Expert(second, 0.75)])
    p, q, both = (np.exp(m.next_log_probs(m.after([1])))[0] for m in (first, second, pooled))
    expected = p**0.25 * q**0.75
    assert both == pytest.approx(expected / expected.sum())


def test_lists_in_two_scripts_cannot_be_blended():
    with pytest.raises(BigramError, match="too few letters in common"):
        made(style(ELVES), style(RUSSIAN, no_torch))


@pytest.mark.usefixtures("small_rounds")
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
@pytest.mark.usefixtures("small_rounds")
def test_filters_hold(filters, pattern):
    # A network's draws are steered by a slow guide, so it meets only the two hardest requests.
    elves = style(ELVES) if pattern[0] in "ZØ" else style(ELVES, no_torch)
    names = made(elves, filters=filters, count=5).names
    assert len(names) == 5
    assert all(re.fullmatch(pattern, name) for name in names)


@pytest.mark.usefixtures("small_rounds")
def test_a_filter_may_ask_for_any_letter_of_the_lists_script_but_no_other():
    for path, ending in [(DATA / "names.txt", "ë"), (RUSSIAN, "ѝн"), (TYPED / "cyrillic.txt", "ф")]:
        names = made(style(path, no_torch), filters={"ends_with": ending}, count=5).names
        assert [name[-len(ending) :] for name in names] == [ending] * 5
    with pytest.raises(BigramError, match="“é” is not among"):
        made(style(RUSSIAN, no_torch), filters={"ends_with": "é"})


@pytest.mark.usefixtures("small_rounds")
def test_punctuation_stands_where_the_list_has_it_unless_a_filter_moves_it():
    aliens = by_counts(["K'tharr", "Zo'Rak", "T'Vel", "Xal-Tor", "Sha'Kri", "Dra-Zhul", "Ka'Lesh"])
    names = made(aliens, count=50, boldness=1).names
    assert len(names) == 50
    assert all(re.fullmatch(r"(\w+'|\w\w+-)\w\w+", name) for name in names)
    names = made(aliens, filters={"template": "CV'CV'CV"}, count=5).names
    assert [name.count("'") for name in names] == [2] * 5


@pytest.mark.usefixtures("small_rounds")
def test_first_names_in_lower_case_get_a_capital_and_other_words_do_not():
    assert all(name.istitle() for name in made(style(DATA / "names.txt")).names)
    assert all(name.islower() for name in made(by_counts(ELVES.read_text().lower().split())).names)


@pytest.mark.usefixtures("small_rounds")
def test_too_few_names_come_with_a_reason():
    found = made(style(RUSSIAN, no_torch), filters={"template": "аV"}, count=100)
    assert 0 < len(found.names) < 12
    assert found.shortfall.startswith(f"Found {len(found.names)} of 100 names. Few new names pass")
    assert "Add more examples" in made(by_counts(["aa"])).shortfall


@pytest.mark.usefixtures("small_rounds")
def test_rude_names_are_left_out_unless_allowed():
    filters = {"starts_with": "shi", "contains": "t"}
    assert not any(map(is_rude, made(style(MINERALS, no_torch), filters=filters).names))
    assert any(
        map(is_rude, made(style(MINERALS, no_torch), filters=filters, allow_rude=True).names)
    )


def test_the_style_says_why_it_uses_counts():
    def source(examples):
        return finish(examples.style()).method.description

    assert source(style(ELVES)) == source(style(TYPED / "cyrillic.txt"))
    assert "judging their sound" in source(style(TYPED / "kana.txt"))
    assert "long enough" in source(style(DATA / "names.txt"))
    assert "symbols" in source(by_counts(["K AE T"], tokens="spaces", keep_case=True))
    assert "PyTorch" in source(by_counts(["emma"]))


def test_stars_draw_the_next_names_towards_them_and_rejections_push_them_away():
    def ending_in_a(**feedback):
        return sum(
            name[-1] == "a"
            for name in made(style(ELVES), feedback=Feedback(**feedback), count=50).names
        )

    judged = ["Ilandra", "Valenna", "Thiria", "Merona"]
    usual = ending_in_a()
    assert ending_in_a(rejected=judged) + 5 < usual < ending_in_a(kept=judged) - 5
    unlike = made(style(ELVES), unlike=tuple(judged), count=50).names
    assert sum(name[-1] == "a" for name in unlike) + 5 < usual


def test_every_liked_name_counts():
    names = made(style(ELVES), like=("Morwenna", "Thorgil")).names
    assert min(sum(run in name.lower() for name in names) for run in ("wen", "thor")) >= 2


@pytest.mark.usefixtures("small_rounds")
def test_names_stay_clear_of_those_in_use_and_of_their_parts():
    first = made(style(ELVES, no_torch)).names
    taken = [*(f"{name}é" for name in first[:10]), *(f"Lord {name}" for name in first[10:])]
    for name in made(style(ELVES, no_torch), feedback=Feedback(taken=taken), count=50).names:
        assert min(Levenshtein.distance(name, old) for old in first) >= 2


@pytest.mark.usefixtures("small_rounds")
def test_a_huge_list_is_learned_in_part_but_none_of_it_is_copied(monkeypatch):
    monkeypatch.setattr(styles, "MOST_LEARNED", 200)
    words = (DATA / "names.txt").read_text().split()[::8]
    examples = by_counts(words)
    assert len(examples.dataset.whole) == 200
    for name in made(examples).names:
        assert min(Levenshtein.distance(name.lower(), word) for word in words) >= 2


@pytest.mark.usefixtures("small_rounds")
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
    assert "Gilbert" not in made(style(ELVES, no_torch), filters=filters, count=9).names


@pytest.mark.usefixtures("small_rounds")
def test_marks_of_style_keep_their_share():
    assert 8 <= sum("'" in name for name in made(style(TYPED / "orcs.txt"), count=100).names) <= 16


@pytest.mark.usefixtures("small_rounds")
def test_each_of_several_starts_is_used():
    names = made(style(ELVES, no_torch), filters={"starts_with": "b, z, th"}, count=30).names
    assert {re.match("B|Z|Th", name)[0] for name in names} == {"B", "Z", "Th"}


@pytest.mark.usefixtures("small_rounds")
def test_held_out_words_are_learned_and_weightless_ones_are_only_avoided():
    words = ELVES.read_text().lower().split()
    split = finish(dataset_of(words).with_validation())
    assert made(finish(styles.examples_of(split, no_torch))) == made(by_counts(words))
    favourite = made(by_counts(words)).names[0]
    assert favourite not in made(by_counts([*words, favourite], [1] * 40 + [0])).names


@pytest.mark.usefixtures("small_rounds")
def test_capitals_kept_as_tokens_give_the_same_names():
    assert made(style(ELVES, no_torch, keep_case=True)) == made(style(ELVES, no_torch))


def test_flaws_are_what_a_reader_would_mind():
    flaws = Flaws(["great yarmouth", "chipping norton", "lipitor", "kidwelly"], dense=False)
    cost = partial(flaws.cost, asked=Filters())
    assert cost("great norton") < 0.05
    assert min(map(cost, ["great chipping", "chipp norton", "lipitorelly"])) > 0.5
    assert cost("kirtelly") + 0.3 < cost("kirbelly")  # no word has rb
    assert [flaws.breaches(word) for word in ("kirtelly", "kinanananor", "kir")] == [0, 1, 1]
    assert flaws.is_a_piece("yarmouth")


def test_the_chooser_prefers_variety_to_a_slightly_lower_cost():
    def names(costs):
        return [Candidate(word, tuple(map(ord, word)), cost) for word, cost in costs.items()]

    chooser = Chooser(names({"zzzzzz": 0}), {})
    offered = names({"thalin": 1.0, "thalir": 1.01, "thorek": 1.02, "orvesh": 1.1})
    assert [name.word for name in chooser.choose(offered, 2)] == ["thalin", "orvesh"]


@pytest.mark.usefixtures("small_rounds")
def test_names_may_be_as_close_to_the_list_as_its_own_are_to_each_other():
    def nearest(path):
        real = path.read_text().lower().split()
        names = made(style(path, no_torch)).names
        return min(Levenshtein.distance(name.lower(), word) for name in names for word in real)

    assert (nearest(DATA / "names.txt"), nearest(ELVES)) == (1, 2)


@pytest.mark.usefixtures("small_rounds")
def test_taste_takes_in_hyphens_and_length():
    words = ELVES.read_text().lower().split()
    examples = by_counts([*words[:28], *(f"{word[:3]}-{word[3:]}" for word in words[28:])])
    first = made(examples, count=50).names

    def after_rejecting(rejected):
        return made(examples, count=50, feedback=Feedback(first, rejected=rejected)).names

    hyphenated = [name for name in first if "-" in name]
    assert len(hyphenated) >= 10
    assert sum("-" in name for name in after_rejecting(hyphenated)) <= 2
    by_length = sorted(first, key=len)
    shorter, longer = (after_rejecting(each) for each in (by_length[-10:], by_length[:10]))
    assert np.mean([*map(len, shorter)]) + 1 < np.mean([*map(len, longer)])


def test_plain_english_counts_against_a_token():
    weights = {type(e.model).__name__: e.weight for e in finish(style(ELVES).style()).experts}
    assert (weights["PlainEnglish"] < 0, sum(weights.values())) == (True, pytest.approx(1))
    english = finish(style(ELVES).style()).experts[-1].model
    after_q = english.next_log_probs(english.after(english.vocabulary.encode("q")))[0]
    assert english.vocabulary.tokens[after_q.argmax()] == "u"


def test_built_in_names_teach_a_script_that_the_starter_cannot_read():
    women, men = (
        (DATA / "styles" / f"hindi-{sex}.txt").read_text("utf-8").split()
        for sex in ("women", "men")
    )
    names = set(made(by_counts(women[::7]), count=30).names)
    assert len(names & set(women)) > 10 > 2 > len(names & set(men))
    assert names.isdisjoint(women[::7])
