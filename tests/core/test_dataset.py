from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigram_gui import BigramError
from bigram_gui.core.measures.oddities import rare_tokens
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.spelling import TOKEN_KINDS, Spelling
from tests.helpers import dataset_of, word_lists


def ideographs(count):
    return [chr(0x4E00 + index) for index in range(count)]


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("  Zoe\u0308 ", ["z", "o", "ë"]),
        ("İpek", ["i", "p", "e", "k"]),
        ("O’Neil", [*"o'neil"]),
        ("a\u00a0 \tb\u200b", ["a", " ", "b"]),
        ("किरण", ["कि", "र", "ण"]),
        ("a👩‍🔬", ["a", "👩‍🔬"]),
    ],
)
def test_a_token_is_a_character_as_a_reader_sees_it(typed, tokens):
    assert Spelling().split(Spelling().clean(typed)) == tokens


@pytest.mark.parametrize(
    ("spelling", "word", "tokens"),
    [
        (Spelling(), "t͡ʃa", ["t͡", "ʃ", "a"]),  # as version-1 files have it
        (Spelling(join_ties=True), "t̪͡s̪ak͜p t͡ ", ["t̪͡s̪", "a", "k͜p", " ", "t͡", " "]),
        (Spelling("letters"), "किé", ["क", "ि", "é"]),
        (Spelling("letters"), "민수", ["\u1106", "\u1175", "\u11ab", "\u1109", "\u116e"]),
        (Spelling("letters", join_ties=True), "t͡ʃa", ["t͡ʃ", "a"]),
    ],
)
def test_tie_bars_and_the_letters_of_syllables(spelling, word, tokens):
    assert (spelling.split(word), spelling.join(tokens)) == (tokens, word)


def test_hangul_letters_are_decoded_into_syllables():
    dataset = dataset_of(["민수", "지은"], tokens="letters")
    assert dataset.vocabulary.decode_all(dataset.whole.targets) == ["민수", "지은"]


@pytest.mark.parametrize(
    ("words", "tokens", "unknown", "advice"),
    [
        (["कमा", "निल"], "characters", "किमा", "(--tokens letters)."),
        (["민수", "지은"], "characters", "진수", "(--tokens letters)."),
        (["कमा"], "characters", "किमा", "is not among the list's tokens."),
        (["ɡ l æ d", "k æ t"], "spaces", "g l æ d", "The nearest to “g” is “ɡ”."),
        (["B AE L", "K AH T"], "spaces", "B AX L", "The nearest to “AX” are “AE” and “AH”."),
        (["B AE L", "K AH T"], "spaces", "B ʒ", "Its symbols include AE AH B K."),
        (["B AE L", "K AH T"], "spaces", "blick", "spaces between them, such as AE AH B K."),
    ],
)
def test_an_unknown_token_gets_fitting_advice(words, tokens, unknown, advice):
    vocabulary = dataset_of(words, tokens=tokens).vocabulary
    assert vocabulary.unknown_in(vocabulary.spelling.split(unknown)).endswith(advice)


SPELLINGS = st.builds(Spelling, st.sampled_from(TOKEN_KINDS), *[st.booleans()] * 4)


@given(st.lists(st.text() | st.text("tIİ\u0361 민.ʰ"), min_size=1), SPELLINGS)
def test_cleaning_and_splitting_in_bulk_equal_doing_so_one_by_one(typed, spelling):
    words = spelling.clean_all(typed)
    assert words == [spelling.clean(word) for word in typed]
    tokens, indices = spelling.split_all(words)
    assert [tokens[i] for i in indices] == [t for w in words for t in [*spelling.split(w), "\n"]]


def test_a_full_stop_and_a_space_are_visible_and_not_the_boundary():
    assert dataset_of(["a. b"]).vocabulary.labels == [".", "␣", "‘.’", "a", "b"]


@given(word_lists, st.integers(0, 9))
def test_counts_equal_a_plain_loop(words, context):
    dataset = dataset_of(words)
    expected = Counter()
    for word in words:
        ids = [0] * context + dataset.vocabulary.encode(word) + [0]
        expected.update(tuple(ids[i : i + context + 1]) for i in range(len(word) + 1))
    ngrams = finish(dataset.ngrams(context))
    contexts = ngrams.seen_contexts()
    table = ngrams.table(contexts)
    assert {(*contexts[r].tolist(), t): table[r, t] for r, t in np.argwhere(table)} == expected


def test_keys_do_not_overflow_with_5000_tokens_and_context_9():
    # Words that differ only in their oldest token would collide in an overflowing key.
    tokens = ideographs(5000)
    dataset = dataset_of(first + "".join(tokens[-8:]) + first for first in tokens)
    contexts = np.array([dataset.vocabulary.encode(word)[:9] for word in dataset.whole.words])
    counts, totals = finish(dataset.ngrams(9)).lookup(contexts, contexts[:, 0])
    assert (counts == 1).all()
    assert (totals == 1).all()


def test_a_weight_counts_as_repeats_do():
    everything = np.arange(3)[:, None]
    weighed = dataset_of(["ab", "b", "a"], [1.5, 0.5, 0]).pairs.table(everything)
    assert np.array_equal(2 * weighed, dataset_of(["ab"] * 3 + ["b"]).pairs.table(everything))


def test_the_split_is_by_distinct_word_and_follows_its_seed(names):
    split = finish(names.with_holdout(1))
    parts = [set(part.words) for part in (split.train, split.validation, split.test)]
    assert [len(part) for part in parts] == [23695, 2962, 2962]
    assert set.union(*parts) == set(names.whole.words)
    assert finish(names.with_holdout(1)).test.words == split.test.words
    assert finish(names.with_holdout(2)).test.words != split.test.words
    assert finish(split.with_holdout(None)).train is names.whole


def test_the_vocabulary_covers_given_parts():
    dataset = finish(build_dataset(WordList(["a"]), Spelling(), (WordList(["b"]), WordList(["c"]))))
    assert dataset.vocabulary.tokens == ("", "a", "b", "c")
    assert dataset.part_of == {"a": "training", "b": "held-out", "c": "held-out"}


def test_a_small_list_cannot_be_split():
    with pytest.raises(BigramError, match=r"too small to split.*it has 3"):
        finish(dataset_of(["anna", "ava", "emma"] * 9).with_holdout(1))


def test_the_token_limits_name_the_place():
    assert len(dataset_of(["a" * 200, *ideographs(9999)]).vocabulary) == 10_001
    with pytest.raises(BigramError, match=r"\(word 2\) has 201 tokens.*200 tokens a word"):
        dataset_of(["a", "a" * 201])
    with pytest.raises(BigramError, match=r"\(word 10001\).*10,000 distinct tokens"):
        dataset_of(ideographs(10_005))


def test_a_rare_character_is_pointed_out_with_its_word(names):
    assert rare_tokens(names) == []
    (rare,) = rare_tokens(dataset_of([*names.whole.words, "em4a"]))
    assert (rare.label, rare.words) == ("4", ["em4a"])
