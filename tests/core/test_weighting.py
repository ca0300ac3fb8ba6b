import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx

from bigram_gui import BigramError
from bigram_gui.core.measures.weighting import Weighting, unseen_words, weighed
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.spelling import Spelling
from tests.helpers import dataset_of

COUNTED = WordList(["a", "b", "a", "c"], counts=np.array([10.0, 1, 5, 0]))
REPEATED = WordList(["a", "b", "a", "a"])


def dataset(listed, *choice):
    return finish(build_dataset(weighed(listed, Weighting(*choice)), Spelling()))


@pytest.mark.parametrize(
    ("listed", "scheme", "expected"),
    [
        (COUNTED, "token", [15, 1, 0]),
        (COUNTED, "type", [1, 1, 1]),
        (COUNTED, "log1p", [math.log(11 * 6), math.log(2), 0]),
        (COUNTED, "log", [math.log(10 * 5), 0, 0]),
        (REPEATED, "token", [3, 1]),
        (REPEATED, "type", [1, 1]),
        (REPEATED, "log1p", [math.log(4), math.log(2)]),
        (REPEATED, "log", [math.log(3), 0]),
    ],
)
def test_each_scheme(listed, scheme, expected):
    assert dataset(listed, scheme).whole.weights == approx(expected)
    assert dataset(listed, scheme, True).whole.weights == approx(expected / np.mean(expected))


def test_switching_back_restores_the_list():
    for listed in (COUNTED, REPEATED):
        there = weighed(listed, Weighting("log", rescale=True))
        assert weighed(there, Weighting()).weights is listed.counts


def test_a_logarithm_that_cannot_weigh_is_refused():
    with pytest.raises(BigramError, match="nothing would count"):
        weighed(WordList(["a", "b"]), Weighting("log"))


@given(st.lists(st.integers(1, 999), min_size=2, max_size=9), st.sampled_from(["token", "log1p"]))
@example([50, 30, 19], "token")
def test_shares_and_per_cents_weigh_the_same(counts, scheme):
    counts = np.array([1.0, *counts])
    words = ["a" * length for length in range(1, len(counts) + 1)]

    def weights(numbers):
        return dataset(WordList(words, counts=numbers), scheme).whole.weights.tolist()

    shares, per_cents = counts / counts.sum(), 100 * counts / counts.sum()
    assert weights(shares) == weights(per_cents)
    if (per_cents % 1).any():
        assert weights(shares) == weights(counts)


def test_numbers_that_are_no_counts_make_the_rarest_word_count_once():
    listed = WordList(["a", "b", "c"], counts=np.array([0.0006, 0.0002, 0]))
    assert dataset(listed).whole.weights.tolist() == [3, 1, 0]
    assert dataset(listed, "log").whole.weights == approx([math.log(3), 0, 0])


def test_counts_that_were_shared_out_stay_as_they_are():
    listed = WordList(list("abcde"), counts=np.array([59, 8, 1010, 5.5, 0.5]))
    assert dataset(listed, "log").whole.weights == approx([*np.log([59, 8, 1010, 5.5]), 0])


def test_words_of_no_weight_are_not_called_held_out():
    dataset = dataset_of(["a" * length for length in range(1, 24)], [0] * 3 + [2] * 20)
    assert unseen_words(dataset) == "The model saw 20 words, and not the 3 of weight 0."
    assert unseen_words(finish(dataset.with_holdout(1))) == (
        "The model saw 16 words, and not the 4 held out or the 3 of weight 0."
    )
    assert unseen_words(dataset_of(["a"])) == ""
