import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey, load_words
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.text.sheet import sheet_of_rows, sheet_of_words
from bigram_gui.paths import DATA
from bigram_gui.project.picks import Pick
from bigram_gui.project.study_settings import PseudowordSettings
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.pseudowords.density import Density
from bigram_gui.study.stimuli import (
    Basis,
    Choices,
    advice_on,
    checked_against,
    offer_of,
    pseudowords_for,
)
from tests.helpers import dataset_of, fit, word_lists

WORDS = ["milk", "blanket", "garden", "orchestra", "running", "cats", "table", "window", "halted"]
WORDS += ["happy", "bridge", "cat"]


@cache
def built_in(name):
    return Basis(Lexicon(load_words(built_in=name)._dataset))


@pytest.fixture(scope="module")
def english():
    return built_in("english")


def on(words, recipe=None, **spelling):
    dataset = dataset_of(words, **spelling)
    return Basis(Lexicon(dataset), recipe and fit(recipe, dataset))


def make(basis, words=WORDS, also_real=(), choices=None, **settings):
    sheet, chosen = sheet_of_words("", words), PseudowordSettings(**settings)
    return finish(pseudowords_for(basis, sheet, chosen, also_real, choices))


def pairs(made):
    return [(row["word"], row["pseudoword"]) for row in made.pairs.records()]


def pattern(word):
    return [letter in "aeiouy" for letter in word]


def test_with_no_option_they_are_sayable_new_and_like_their_words(english):
    made, lexicon = make(english), english.lexicon.dataset.whole.words
    all_runs = [re.split("[aeiouy]+", word) for word in lexicon if re.search("[aeiouy]", word)]
    firsts, lasts = {runs[0] for runs in all_runs}, {runs[-1] for runs in all_runs}
    assert len(set(made.made) - set(lexicon) - {""}) == 5 * len(WORDS)
    for word, text in pairs(made):
        runs = re.split("[aeiouy]+", text)
        assert (runs[0] in firsts, runs[-1] in lasts, pattern(text)) == (True, True, pattern(word))
        assert re.findall("(?:s|ed|ing)$", text) == re.findall("(?:s|ed|ing)$", word)
    kept = np.mean([np.mean(list(map(str.__eq__, *pair))) for pair in pairs(made)])
    assert 0.55 < kept < 0.75
    balance = {row["variable"]: row for row in made.balance.records()}
    assert balance["neighbours"]["mean_pseudowords"] == approx(
        balance["neighbours"]["mean_words"], rel=0.25
    )
    assert abs(balance["nll"]["standardised_difference"]) < 0.25


@pytest.mark.parametrize(
    ("name", "real", "made_up"),
    [
        (
            "english",
            "splay adder bream orchest lephant milkered gardenned sunhouse",
            "mulk tranket",
        ),
        ("words-es", "zarandear cantabas murciélag", "dordo"),
        ("phonemes", "B_R_IY_M M_IH_L_K_ER_Z", "B_R_IH_P"),
    ],
)
def test_what_counts_as_a_real_word(name, real, made_up):
    include = finish(built_in(name).maker()).real.include
    words = [word.replace("_", " ") for word in f"{real} {made_up}".split()]
    assert [word.replace(" ", "_") for word in words if include(word)] == real.split()


def test_it_says_what_they_were_checked_against(english):
    own = on(["haus", "katze", "schnell", "straße"])
    assert "(4 words) and wordfreq's German" in checked_against(finish(own.maker()))
    assert "an English dictionary" in checked_against(finish(english.maker()))
    assert "no dictionary for this" in checked_against(finish(on(["zqa", "qza"]).maker()))
    assert (
        "do not seem to be English"
        in advice_on(make(english, ["caminar", "hablar", "libro"]), [])[-1]
    )


def test_a_rare_run_may_stay_but_is_never_brought_in(english):
    sayable = finish(english.maker()).sayable

    def allows(made, word):
        return sayable.allows(*map(sayable.vocabulary.encode, (made, word)))

    assert (allows("tranket", "blanket"), allows("kholk", "khalk")) == (True, True)
    assert not any(allows(made, "blanket") for made in ("ngunket", "blanktl", "khanket", "blankst"))
    assert not allows("bnock", "bnick")


def test_of_two_words_that_want_one_pseudoword_the_same_gets_it_in_any_order():
    small = on(["bab", "kab", "kak"])
    assert make(small, ["kak", "bab"]).made == make(small, ["bab", "kak"]).made[::-1] == ["", "bak"]


def test_spanish_keeps_its_stress_marks_in_place():
    for word, text in pairs(make(built_in("words-es"), ["canción", "árbol", "ventana"])):
        assert [c in "áéíóú" for c in text] == [c in "áéíóú" for c in word]


def test_vowels_keep_their_harmony():
    pick = np.random.RandomState(0).choice
    words = [
        "".join(pick(list(each)) for each in ("ktmbd", vowels, "ln", "sg", vowels, "ktmbd"))
        for vowels in ["ao", "ei"] * 150
    ]
    made = make(on(words), words[:4], share=0.2).made
    assert len(set(made)) > 10
    assert [text for text in made if (text[1] in "ao") != (text[4] in "ao")] == []


def test_a_words_pseudowords_follow_from_it_and_the_seed_alone(english):
    whole = pairs(make(english))
    assert pairs(make(english, WORDS[1:])) == whole[5:]
    assert sorted(pairs(make(english, WORDS[::-1]))) == sorted(whole)
    assert pairs(make(english, per_word=2))[:2] == whole[:2]
    assert pairs(make(english, seed=1)) != whole


def test_a_word_given_twice_gets_other_ones_and_barred_words_are_never_made(english):
    twice = make(english, ["milk", "", "Milk"]).made
    assert len(set(twice)) == 10
    assert make(english, ["milk"], [text.upper() for text in twice[:5]]).made == twice[5:]


def test_kept_ones_stay_rejected_ones_go_and_the_others_keep_their_places(english):
    first = make(english, WORDS[:2], per_word=3)
    a, b, c, d, e, f = first.made
    choices = Choices(offer_of(first, english), [Pick(c, "milk", "kept")], [b], [c, e])
    after = make(english, WORDS[:2], choices=choices, per_word=3).made
    assert [new for old, new in zip(first.made, after, strict=True) if old == new] == [a, c, d, f]
    choices = Choices((), choices.kept, [a])
    assert make(english, ["Milk"], choices=choices, per_word=1, seed=9).made == [c]
    assert a not in make(english, ["milk"], choices=choices, per_word=30).made


def test_a_redrawn_one_returns_only_when_nothing_else_is_left():
    small = on(["bab", "kab", "kak"])
    assert make(small, ["bab"], per_word=1, choices=Choices(redrawn=["bak"])).made == ["bak"]
    rejected = make(small, ["bab", "é"], per_word=1, choices=Choices(rejected=["bak"])).pairs
    assert rejected["note"].values[0] == "No pseudoword was found for this word."
    assert "“é”" in rejected["note"].values[1]
    assert rejected.notes == ("No good match for 2 words; the notes say why.",)


def test_trials_hold_each_stimulus_once_in_its_words_capitals(english):
    rows = [["Milk", "1", "x"], ["", "2", "x"], ["BLANKET", "3", "y"], ["garden", "4", "y"]]
    sheet = sheet_of_rows("", ["item", "Item no.", "length"], rows)

    def trials(seed):
        settings = PseudowordSettings(per_word=1, seed=seed)
        return finish(pseudowords_for(english, sheet, settings)).trials

    found = trials(1).records()
    assert [row["order"] for row in found] == [1, 2, 3, 4, 5, 6]
    assert sorted(
        (r["item_no"], r["lexicality"], r["stimulus"] == r["base_word"]) for r in found
    ) == [(number, kind, kind == "word") for number in "134" for kind in ("pseudoword", "word")]
    for row in found:
        assert [*map(str.isupper, row["stimulus"])] == [*map(str.isupper, row["base_word"])]
    assert all(name.isidentifier() for name in found[0])
    assert trials(1).records() == found
    assert trials(2)["base_word"].values != trials(1)["base_word"].values


def test_spellings_are_matched_by_their_sounds():
    made = make(built_in("phonemes"), ["bridge"], per_word=1)
    assert made.pairs["pronunciation"].values == ["B R IH JH"]
    assert sorted(made.trials["stimulus"].values) == sorted(["B R IH JH", *made.made])


def test_a_chosen_model_gives_the_likelihood_and_a_closer_match(names):
    fitted = fit(KneserNey(context=2), names)
    for row in make(Basis(Lexicon(names), fitted), ["Marina", "kaden"]).pairs.records():
        real, made = (score_word(fitted.model, row[key]).nll for key in ("word", "pseudoword"))
        assert (row["word_nll"], row["pseudoword_nll"]) == approx((real, made))
        assert row["nll_gap"] == approx(made - real)
        assert row["good_match"] == (abs(made - real) <= 0.05) == (not row["note"])


@pytest.mark.parametrize(("share", "kept"), [(0, 0), (0.5, 3), (2 / 3, 4), (1, 5)])
def test_a_share_of_the_tokens_stays(english, share, kept):
    found = pairs(make(english, ["garden"], share=share))
    assert [sum(map(str.__eq__, word, made)) for word, made in found] == [kept] * 5


def test_the_neighbours_and_the_pattern_can_be_insisted_on(english):
    for row in make(english, ["milk", "garden"], match_neighbours=True).pairs.records():
        assert row["good_match"]
        assert abs(row["word_neighbours"] - row["pseudoword_neighbours"]) <= 1

    def patterns(**settings):
        return {tuple(pattern(t)) for t in make(english, ["ox"], per_word=60, **settings).made}

    assert patterns(match_pattern=True) == {(True, False)} < patterns()


@given(word_lists, st.text("abcde", min_size=1, max_size=6))
def test_the_quick_count_of_neighbours_is_the_true_one(words, word):
    dataset = dataset_of([*words, "abcde"])
    (true,) = finish(Lexicon(dataset).neighbours.around([word])).counts
    assert Density(dataset.whole).of(np.array([dataset.vocabulary.encode(word)])) == [true]


def test_with_no_smoothing_a_dead_end_is_no_match(few_names):
    basis = on(few_names.whole.words, Counts(context=2, smoothing=0))
    results = make(basis, ["emma", "qqq"], share=0.5).pairs
    made = np.array(results["pseudoword"].values) != ""
    assert made.any()
    assert np.isfinite(results["pseudoword_nll"].numbers[made]).all()
    assert "never occur" in results["note"].values[-1]


def test_names_with_spaces_keep_their_length():
    towns = on((DATA / "towns.txt").read_text("utf-8").lower().splitlines())
    for word, made in pairs(make(towns, ["st ives"], per_word=20)):
        assert len(" ".join(made.split())) == len(word)


@pytest.mark.parametrize(
    ("words", "syllables"),
    [
        ("민준 서연 지훈 하은 도윤 서준 예린 지우 현우 수빈 은서 준혁 나연 태양", "[가-힣]+"),
        ("किरण अमित सुनील प्रिया राहुल नेहा विजय पूजा अनिल रीता", "([अ-औ]|[क-ह][\u093e-\u094d]?)+"),
    ],
)
def test_letters_always_form_whole_syllables(words, syllables):
    made = [*filter(None, make(on(words.split(), tokens="letters"), words.split()[:5]).made)]
    assert len(made) > 5
    assert [word for word in made if not re.fullmatch(syllables, word)] == []


def test_too_many_are_refused(english):
    with pytest.raises(BigramError, match="limit is 100,000"):
        make(english, ["ava"] * 1001, per_word=100)


def test_a_repeated_or_misspelt_word_is_pointed_out(english):
    made = make(english, ["river", "gardden", "milk", "River"], per_word=1)
    assert advice_on(made, [])[-2:] == [
        "Given more than once: “river”.",
        "Not known as English, so check the spelling: “gardden”.",
    ]


def test_trials_keep_a_heading_that_is_no_variable(english):
    sheet = sheet_of_rows("", ["word", "Häufigkeit", "2_phon", "class"], [["milk", *"abc"]], 0)
    made = finish(pseudowords_for(english, sheet, PseudowordSettings(per_word=1)))
    assert [*made.trials.header[-3:]] == ["haufigkeit", "sheet_2_phon", "sheet_class"]
