import re

import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey
from bigram_gui.core.measures.lexicon import Lexicon
from bigram_gui.core.measures.pseudowords.settings import PseudowordSettings
from bigram_gui.core.measures.pseudowords.table import make_pseudowords, measure_pseudowords
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.paths import DATA
from tests.helpers import dataset_of, fit

WORDS = ["Marina", "kaden", "kaden", "ava", "christopher"]


@pytest.fixture(scope="module")
def fitted(names):
    return fit(KneserNey(context=2), names)


def make(fitted, words=WORDS, barred=lambda word: False, **settings):
    lexicon, chosen = Lexicon(fitted.dataset), PseudowordSettings(**settings)
    sheet = sheet_of_words("", words)
    made = finish(make_pseudowords(fitted.model, lexicon, sheet, chosen, set("aeiouy"), barred))
    return finish(measure_pseudowords(fitted.model, lexicon, sheet, chosen, made))


def pairs(results):
    return [(row["word"].lower(), row["pseudoword"]) for row in results.records()]


def test_each_word_gets_new_nonwords_of_its_length_and_nll(fitted):
    results = make(fitted)
    assert results["word"].values == [word for word in WORDS for _ in range(5)]
    assert len(set(results["pseudoword"].values) - set(fitted.dataset.whole.words)) == 25
    for row in results.records():
        real, made = (score_word(fitted.model, row[key]).nll for key in ("word", "pseudoword"))
        assert len(row["pseudoword"]) == len(row["word"]) == row["length"]
        assert (row["word_nll"], row["pseudoword_nll"]) == approx((real, made))
        assert row["nll_gap"] == approx(made - real)
        assert row["good_match"] == (abs(made - real) <= 0.05) == (not row["note"])
    assert np.median(np.abs(results["nll_gap"].numbers)) < 0.01


def test_the_seed_decides_the_set(fitted):
    first, again, other = (pairs(make(fitted, ["marina"], seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_barred_word_is_never_made(fitted):
    results = make(fitted, ["marina"], barred=lambda word: "a" in word)
    assert ["a" in made for _, made in pairs(results)] == [False] * 5


def test_the_pattern_is_matched(fitted):
    for word, made in pairs(make(fitted, match_pattern=True)):
        assert [c in "aeiouy" for c in made] == [c in "aeiouy" for c in word]


@pytest.mark.parametrize(("share", "kept"), [(0, 0), (0.5, 3), (2 / 3, 4), (1, 5)])
def test_a_share_of_the_tokens_stays(fitted, share, kept):
    found = pairs(make(fitted, ["marina"], share=share))
    assert [sum(map(str.__eq__, word, made)) for word, made in found] == [kept] * 5


def test_the_neighbours_are_matched(fitted):
    def gaps(**settings):
        results = make(fitted, ["roselyn", "delaney"], **settings)
        return np.abs(results["word_neighbours"].numbers - results["pseudoword_neighbours"].numbers)

    assert gaps(match_neighbours=True).mean() < gaps().mean() / 2


def test_a_word_with_no_good_match_says_so():
    small = fit(Counts(smoothing=0.01), dataset_of(["ab"] * 9 + ["a", "b"]))
    results = make(small, ["ab", "", "a", "é"])
    rows = results.records()
    assert sorted(row["pseudoword"] for row in rows) == ["", "", "aa", "ba", "bb"]
    assert re.fullmatch(r"A poor match: .* Only 3 of 5 could be found\.", rows[0]["note"])
    assert rows[3]["note"] == "No pseudoword was found for this word."
    assert "“é”" in rows[4]["note"]
    assert results.notes == ("No good match for 3 words; the notes say why.",)


def test_with_no_smoothing_a_dead_end_is_no_match(few_names):
    results = make(fit(Counts(context=2, smoothing=0), few_names), ["emma", "qqq"], share=0.5)
    made = np.array(results["pseudoword"].values) != ""
    assert made.any()
    assert np.isfinite(results["pseudoword_nll"].numbers[made]).all()
    assert "never occur" in results["note"].values[-1]


def test_names_with_spaces_keep_their_length():
    towns = fit(Counts(), dataset_of((DATA / "towns.txt").read_text("utf-8").lower().splitlines()))
    for word, made in pairs(make(towns, ["st ives", "x y z"], per_word=20)):
        assert len(" ".join(made.split())) == len(word)


@pytest.mark.parametrize(
    ("words", "syllables"),
    [
        ("민준 서연 지훈 하은 도윤 서준 예린 지우 현우 수빈 은서 준혁 나연 태양", "[가-힣]+"),
        ("किरण अमित सुनील प्रिया राहुल नेहा विजय पूजा अनिल रीता", "([अ-औ]|[क-ह][\u093e-\u094d]?)+"),
    ],
)
def test_letters_always_form_whole_syllables(words, syllables):
    by_letter = fit(Counts(), dataset_of(words.split(), tokens="letters"))
    made = make(by_letter, words.split()[:5], per_word=10)["pseudoword"].values
    assert [word for word in made if not re.fullmatch(syllables, word)] == []


def test_too_many_are_refused(fitted):
    with pytest.raises(BigramError, match="limit is 100,000"):
        make(fitted, ["ava"] * 1001, per_word=100)
