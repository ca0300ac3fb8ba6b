import math

import pytest
from pytest import approx

from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions, Source
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.loading import as_text, load
from bigram_gui.files.lists.reader import read_words
from tests.files.lists.helpers import read


@pytest.mark.parametrize(
    ("text", "options", "spelling"),
    [
        ("k a l e m\ne v", {}, Spelling("spaces")),
        ("K AE1 T\nAH0\nSH IY1 P", {}, Spelling("spaces")),
        ("k a l e m\ne v", {"tokens": "characters"}, Spelling()),
        ("mary ann\nli wei\nle van an", {}, Spelling()),
        ("li wei\nle van an\nng bo", {}, Spelling()),
        ("林 太郎\n王 小明", {}, Spelling()),
        ("S I p\ns i p", {}, Spelling("spaces", keep_case=True)),
        ("S I p\ns i p", {"keep_case": False}, Spelling("spaces")),
        ("Sam\nsam", {}, Spelling()),
        ("İpek\nIşık", {}, Spelling(turkish=True)),
        ("İpek\nIşık", {"turkish": False}, Spelling()),
        ("IŞIK", {"turkish": True}, Spelling(turkish=True)),
        ("t͡ʃa\nta", {}, Spelling(join_ties=True)),
        ("t͡ʃa\nta", {"join_ties": False}, Spelling()),
    ],
)
def test_the_spelling_is_worked_out_unless_it_is_given(text, options, spelling):
    assert read(text, **options)[1].options.spelling == spelling


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("k a t\nd o g", "--tokens characters"),
        ("S a\ns a", "--no-keep-case"),
        ("İ", "--no-turkish"),
    ],
)
def test_a_guess_says_how_to_overrule_it(text, advice):
    assert advice in read(text)[1].notes[-1]


def test_a_given_spelling_is_not_second_guessed():
    source = Source("a.txt", "İ S a\nI s a".encode())
    listed, reading = finish(read_words(source, ReadOptions(), Spelling()))
    assert (listed.words, reading.notes) == (["i s a", "i s a"], ())


def test_held_out_and_scored_words_are_lower_cased_as_the_list_was():
    train, validation = Source("a", "İpek\nIşık".encode()), Source("b", b"IRMAK")
    dataset, _ = finish(load(train, ReadOptions(), validation))
    assert dataset.validation.words == ["ırmak"]
    assert dataset.vocabulary.spelling.clean("ILIK") == "ılık"


def test_words_keep_their_own_capitals_beside_the_small_ones():
    assert read("nora\ntheo")[0].spelt is None
    assert read(" McKay \nmckay\nO’Neil")[0].spelt == ["McKay", "mckay", "O'Neil"]
    merged, _ = read("McKay\nmckay\ntheo", merge_repeats=True)
    assert (merged.words, merged.spelt) == (["mckay", "theo"], ["McKay", "theo"])
    assert merged.place(2) == "list.txt, line 3"


@pytest.mark.parametrize(
    "options",
    [{}, {"weights": "2", "weighting": "log1p"}, {"weighting": "type"}, {"join_ties": False}],
)
def test_a_list_comes_back_from_the_editor_as_it_was(options):
    text = "İt͡ʃ,3\n# no comment,1.125\nMcKay (x),2\nMcKay (x),2"
    listed, reading = read(text, keep_all_lines=True, **options)
    edited, editors = as_text(listed, reading.options)
    again, reread = read(edited, **vars(editors))
    assert (again.words, again.spelt) == (listed.words, listed.spelt)
    assert (str(again.weights), str(again.counts)) == (str(listed.weights), str(listed.counts))
    assert reread.options.spelling == reading.options.spelling


def test_the_raw_counts_stay_beside_the_weights():
    listed, reading = read("a,1\nbo,2\nA,3", weights="2", merge_repeats=True, weighting="log")
    assert (listed.counts.tolist(), listed.weights) == ([4, 2], approx([math.log(4), math.log(2)]))
    assert "counted by log(count)" in reading.summary()
