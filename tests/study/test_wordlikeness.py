"""Wordlikeness, and the other measures that look beyond a word's tokens."""

import math
import statistics

import numpy as np
import pytest
import wordfreq
from pytest import approx

import bigram_gui as bg
from bigram_gui.core.progress import finish
from bigram_gui.study.lexicon import Lexicon
from tests.helpers import dataset_of, outside


def measured(dataset, words, name):
    (field,) = finish(Lexicon(dataset).measure(words, [name]))
    return field.numbers.tolist()


@pytest.fixture(scope="module")
def phonemes():
    return bg.fit(bg.load_words(built_in="phonemes"))


def test_it_is_the_documented_formula(few_names):
    words = list(few_names.whole.words)
    model = bg.fit(bg.load_words(words), bg.KneserNey(context=2))
    items = ["blick", "ka", "marianthelle"]
    rows = bg.measure(model, [*sorted(words), *items], "neighbours,old20,wordlikeness")
    terms = np.array([[-r["nll"], -r["old20"], math.log1p(r["neighbours"])] for r in rows])
    own, lengths = terms[:-3], np.array([len(word) for word in sorted(words)])
    for item, row, values in zip(items, rows[-3:], terms[-3:], strict=True):
        reaches = (own[abs(lengths - len(item)) <= reach] for reach in range(20))
        peers = next(each for each in reaches if len(each) >= 100)
        count = min(200, len(peers))
        peers = peers[[at * len(peers) // count for at in range(count)]]
        means = [own[:, 0].mean(), *peers[:, 1:].mean(axis=0)]
        assert row["wordlikeness"] == approx(((values - means) / peers.std(axis=0)).mean())


def test_it_does_not_measure_length():
    model = bg.fit(bg.load_words(built_in="english"))
    ptak, strawberry = bg.measure(model, ["ptak", "strawberry"], "wordlikeness")
    assert strawberry["wordlikeness"] > ptak["wordlikeness"]
    times = bg.measure(model, outside("ratings/elp_times.csv"), "wordlikeness", ratings="time")
    assert times[-1]["spearman"] >= 0.15


def test_it_depends_on_no_other_item_split_or_weight(few_names):
    (alone,) = measured(few_names, ["marla"], "wordlikeness")
    weighted = dataset_of(few_names.whole.words, range(300))
    for dataset in (few_names, finish(few_names.with_holdout(1)), weighted):
        assert measured(dataset, ["xqz", "marla", "anna"], "wordlikeness")[1] == alone


def test_an_unknown_segment_gives_no_score_but_a_tiny_list_gives_one(few_names):
    good, bad, unknown, blank = measured(few_names, ["marla", "mrxla", "maʔla", ""], "wordlikeness")
    assert (good > bad, math.isnan(unknown), math.isnan(blank)) == (True, True, True)
    like, unlike = measured(dataset_of(["ab", "abb"]), ["aab", "bbba"], "wordlikeness")
    assert like > unlike


def test_it_goes_with_peoples_ratings(phonemes):
    turkish = bg.fit(bg.load_words(outside("ratings/turkish_lexicon.csv")))
    found = []
    for name, model in (("albright_hayes", phonemes), ("daland", phonemes), ("turkish", turkish)):
        path = outside(f"ratings/{name}.csv")
        found.append(bg.measure(model, path, "wordlikeness", ratings="rating")[-1]["spearman"])
    assert statistics.mean(found) >= 0.49


def test_frequencies_come_from_the_lists_counts(tmp_path):
    (tmp_path / "list.csv").write_text("word,count\nzaq,900\nzeq,90\nzaqq,10\n")
    model = bg.fit(bg.load_words(tmp_path / "list.csv", weights="count", weighting="log"))
    rows = bg.measure(model, ["zaq", "zqq"], "zipf,neighbour_zipf,coltheart_n,neighbours")
    high, middle, low = (math.log10(share * 1e9) for share in (0.9, 0.09, 0.01))
    assert [list(row.values())[-4:] for row in rows] == [
        [2, approx(high), approx((middle + low) / 2), 1],
        [3, None, approx((high + middle + low) / 3), 2],
    ]


def test_a_lexicon_has_wordfreqs_values_for_rarer_words_too():
    words = ["haus", "Straße", "igelchen"]
    rows = bg.measure(bg.fit(bg.load_words(built_in="words-de")), words, "zipf,is_word")
    assert [row["zipf"] for row in rows] == approx(
        [wordfreq.zipf_frequency(w, "de") for w in words]
    )
    assert [row["is_word"] for row in rows] == [True, True, False]
    assert rows[1]["note"] == "Scored as “strasse”, as the list spells it."


def test_items_are_spelt_as_wordfreq_spells_them():
    lexicon = Lexicon(dataset_of(["שלום", "ילדים", "עברית", "ספר"]))
    assert lexicon.key_of("שָׁלוֹם") == "שלום"
    assert Lexicon(dataset_of(["și", "țară", "pentru", "mulțumesc"])).key_of("ţară") == "țară"


def test_english_spellings_are_scored_by_their_pronunciation(phonemes):
    cat, sounds, live, unknown = bg.measure(phonemes, ["Cat", "K AE T", "live", "blick"], "old20")
    assert cat | {"word": "K AE T", "pronunciation": ""} == sounds
    assert (cat["pronunciation"], live["note"]) == ("K AE T", "It can also be said L IH V.")
    assert (unknown["nll"], "not an English word" in unknown["note"]) == (None, True)
    stressed = bg.fit(bg.load_words(["K AE1 T", "T AE1 K", "T AH0 K"], tokens="spaces"))
    assert bg.measure(stressed, ["cat"], "is_word")[0]["is_word"]


def test_a_spelling_with_no_known_sounds_has_no_length(phonemes):
    rows = bg.measure(phonemes, ["naïve", "ice cream", "B L Q K"], "old20")
    assert [row["length"] for row in rows] == [None, None, 4]
