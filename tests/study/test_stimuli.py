import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.text.languages import LANGUAGES, common_words
from bigram_gui.paths import DATA
from bigram_gui.project.picks import Pick
from bigram_gui.study import dictionaries
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.methods import pseudowords_record
from bigram_gui.study.pseudowords.avoided import AvoidedWords, NeedsDictionary, read_avoided
from bigram_gui.study.pseudowords.density import Density
from bigram_gui.study.stimuli import with_chosen
from bigram_gui.study.trials import trials_of
from tests.helpers import dataset_of, word_lists
from tests.study.helpers import built_in, make, maker_of, on

WORDS = ["milk", "blanket", "garden", "orchestra", "running", "cats", "table", "window", "halted"]
WORDS += ["happy", "bridge", "cat"]


@pytest.fixture(scope="module")
def english():
    return built_in("english")


def marked(project, state, *texts, word=""):
    return project.marking("pseudowords", [Pick(text, word, state) for text in texts])


def redrawn(project, made, *texts):
    picks = tuple(map(Pick, texts))
    return with_chosen(project, made).with_study(redrawn=picks, redrawn_for=made.request)


def pairs(made):
    return [(row["word"], row["pseudoword"]) for row in made.pairs.records()]


def pattern(word):
    return [letter in "aeiouy" for letter in word]


def test_with_no_option_they_are_sayable_new_and_like_their_words(english):
    made = make(english, WORDS)
    lexicon = made.lexicon.dataset.whole.words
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


def real_among(project, words):
    return [word for word in words if maker_of(project).real.include(word)]


def test_what_counts_as_a_real_word(english):
    real = ["splay", "adder", "bream", "orchest", "lephant", "milkered", "gardenned", "sunhouse"]
    assert real_among(english, [*real, "mulk", "tranket"]) == real


def test_spanish_has_its_rare_forms_and_keeps_its_stress_marks_in_place():
    spanish = on([*common_words(LANGUAGES["es"])][:12_000])
    real = ["zarandear", "cantabas", "murciélag", "murcielago", "mésa"]
    assert real_among(spanish, [*real, "dordo"]) == real
    real = maker_of(spanish).real
    assert "zarandearíais" not in real.outside.zipf
    assert (real.have_as_a_form("zarandearíais"), real.have_as_a_form("fuidra")) == (True, False)
    for word, text in pairs(make(spanish, ["canción", "árbol", "ventana"], per_word=2)):
        assert [c in "áéíóú" for c in text] == [c in "áéíóú" for c in word]


def test_it_says_what_they_were_checked_against(english):
    own = on(["caminar", "hablar", "libro", "ventana"])
    assert "(4 words), wordfreq's Spanish" in make(own, ["libro"], per_word=1).checked_against
    assert "an English dictionary" in make(english, ["milk"]).checked_against
    assert "no dictionary for this" in make(on(["zqa", "qza"]), ["zqa"]).checked_against
    assert "do not seem to be English" in make(english, ["caminar", "hablar", "libro"]).notes[-1]


def test_swear_words_are_words_and_do_not_show_through(english):
    made = make(english, ["duck", "fuck", "black"], per_word=30)
    assert made.of_words["is_word"].cells() == [True] * 3
    assert not [text for text in made.made if re.fullmatch("f[aeiouy]ck|fluck", text)]
    assert not [text for text in make(english, ["repulsed"], per_word=30).made if "turded" in text]


def test_a_hunspell_dictionary_counts_with_its_affixes(english, tmp_path, monkeypatch):
    before = make(english, ["blanket"], per_word=2)
    first, second = before.made
    (tmp_path / "xx.aff").write_text(f"SET UTF-8\nSFX A Y 1\nSFX A 0 {first[-2:]} .\n")
    (tmp_path / "xx.dic").write_text(f"1\n{first[:-2]}/A\n")
    dictionary = finish(read_avoided(tmp_path / "xx.dic", before.lexicon.spelling))
    monkeypatch.setattr(dictionaries, "_NEED_HUNSPELL", {"en"})
    assert make(english, ["blanket"], [dictionary], per_word=1).made == [second]
    with pytest.raises(NeedsDictionary, match="--not-in"):
        make(english, ["blanket"])
    saved = make(with_chosen(english, before), ["blanket"], per_word=2)
    assert (saved.made, "Hunspell" in saved.notes[0]) == ([first, second], True)


def test_a_pseudoword_is_never_one_of_the_given_items():
    small = on(["bab", "kab", "kak"])
    assert make(small, ["bab"]).made == ["bak"]
    assert "bak" not in make(small, ["bab", "Bak"]).made


def test_one_sets_rejections_are_not_in_anothers_record(english):
    project = marked(marked(english, "rejected", "wilk", word="milk"), "rejected", "x", word="cat")
    assert pseudowords_record(make(project, ["Cat"]))["pseudowords"]["rejected"] == ["x"]


def test_a_rare_run_may_stay_but_is_never_brought_in(english):
    sayable = maker_of(english).sayable

    def allows(made, word):
        return sayable.allows(*map(sayable.vocabulary.encode, (made, word)))

    assert (allows("tranket", "blanket"), allows("kholk", "khalk")) == (True, True)
    assert not any(allows(made, "blanket") for made in ("ngunket", "blanktl", "khanket", "blankst"))
    assert not allows("bnock", "bnick")


def test_of_two_words_that_want_one_pseudoword_the_same_gets_it_in_any_order():
    small = on(["bab", "kab", "kak"])
    assert make(small, ["kak", "bab"]).made == make(small, ["bab", "kak"]).made[::-1] == ["", "bak"]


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
    words = WORDS[:4]
    whole = pairs(make(english, words))
    assert pairs(make(english, words[1:])) == whole[5:]
    assert sorted(pairs(make(english, words[::-1]))) == sorted(whole)
    assert pairs(make(english, words, per_word=2))[:2] == whole[:2]
    assert pairs(make(english, words, seed=1)) != whole


def test_a_word_given_twice_gets_other_ones_and_barred_words_are_never_made(english):
    twice = make(english, ["milk", "", "Milk"]).made
    assert len(set(twice)) == 10
    assert (
        make(english, ["milk"], [AvoidedWords("", [*map(str.upper, twice[:5])])]).made == twice[5:]
    )


def test_kept_ones_stay_rejected_ones_go_and_the_others_keep_their_places(english):
    first = make(english, WORDS[:2], per_word=3)
    a, b, c, d, e, f = first.made
    project = marked(marked(redrawn(english, first, c, e), "kept", c, word="milk"), "rejected", b)
    after = make(project, WORDS[:2], per_word=3).made
    assert [new for old, new in zip(first.made, after, strict=True) if old == new] == [a, c, d, f]
    assert make(project, ["Milk"], per_word=1, seed=9).made == [c]
    assert b not in make(project, ["milk"], per_word=30).made


def test_a_redrawn_one_returns_only_when_nothing_else_is_left():
    small = on(["bab", "kab", "kak"])
    project = redrawn(small, make(small, ["bab"], per_word=1), "bak")
    assert make(project, ["bab"], per_word=1).made == ["bak"]
    rejected = make(marked(small, "rejected", "bak"), ["bab", "é"], per_word=1).pairs
    assert rejected["note"].values[0] == "No pseudoword was found for this word."
    assert "“é”" in rejected["note"].values[1]
    assert rejected.notes == ("No good match was found for 2 words. See the notes.",)


def test_a_chosen_model_gives_the_likelihood_and_a_closer_match(names):
    project = on(names.whole.words[:3000], KneserNey(context=2))
    fitted = project.chosen.current
    for row in make(project, ["Marina", "kaden"]).pairs.records():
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
    towns = on((DATA / "towns.txt").read_text("utf-8").lower().splitlines()[::5])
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
    project, dictionary = on(words.split(), tokens="letters"), AvoidedWords("", accepts=str.isascii)
    made = [*filter(None, make(project, words.split()[:5], [dictionary]).made)]
    assert len(made) > 5
    assert [word for word in made if not re.fullmatch(syllables, word)] == []


def test_too_many_are_refused(english):
    with pytest.raises(BigramError, match="limit is 100,000"):
        make(english, ["ava"] * 1001, per_word=100)


def test_a_repeated_or_misspelt_word_is_pointed_out(english):
    made = make(english, ["river", "gardden", "milk", "River"], per_word=1)
    assert made.notes[-2:] == [
        "These words were given more than once: “river”.",
        "Check the spelling of “gardden”, which the app does not know as English.",
    ]


def test_spellings_are_matched_by_their_sounds():
    """It comes last, since another built-in lexicon takes the place of English in memory."""
    phonemes, real = built_in("phonemes"), ["B R IY M", "M IH L K ER Z", "HH EH D IY N AH S"]
    assert real_among(phonemes, [*real, "B R IH P"]) == real
    made = make(phonemes, ["bridge"], per_word=1)
    assert made.pairs["pronunciation"].values == ["B R IH JH"]
    assert sorted(finish(trials_of(made)).table["stimulus"].values) == sorted(
        ["B R IH JH", *made.made]
    )
