"""A word keeps its part, whatever is done to its list."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigram_gui import Neural
from bigram_gui.core.measures.weighting import Weighting, weighed
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.reading import Reading
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.project import edits
from bigram_gui.project.project import Project
from bigram_gui.project.reweighing import reweigh
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.methods import methods_record
from bigram_gui.study.methods_text import record_text
from tests.helpers import dataset_of, fit, round_trip


def edited(words, edit, *arguments):
    return finish(edit(words, *arguments))(words)


def split_list(dataset):
    return edited(finish(edits.new_list(dataset, Reading(name="x"))), edits.split, 3)


def rewritten(words, texts, **spelling):
    return edited(words, edits.rewrite, dataset_of(texts, **spelling), words.reading, None)


def parts(words):
    corpora = (words.dataset.train, words.dataset.validation, words.dataset.test)
    return {word.lower(): part for part, corpus in enumerate(corpora) for word in corpus.words}


@pytest.fixture
def hundred(few_names):
    return split_list(dataset_of(few_names.whole.words[:100]))


@given(st.sets(st.integers(0, 99), max_size=9), st.integers(0, 200))
def test_only_new_words_are_dealt(hundred, few_names, removed, added):
    kept = [word for place, word in enumerate(few_names.whole.words[:100]) if place not in removed]
    after = parts(rewritten(hundred, [*few_names.whole.words[100:][:added], *reversed(kept)]))
    assert {word: after[word] for word in kept} == {word: parts(hundred)[word] for word in kept}
    if added > 50:
        assert np.bincount([*after.values()])[1:].tolist() == [round(len(after) / 10)] * 2


def test_keeping_capitals_moves_no_word(hundred):
    capitals = [word.title() for word in hundred.dataset.listed.words]
    assert (
        parts(rewritten(hundred, ["Zz", *capitals], keep_case=True)).items()
        > parts(hundred).items()
    )


def test_a_part_that_is_emptied_takes_some_words(hundred):
    after = rewritten(hundred, hundred.dataset.train.words)
    assert np.bincount([*parts(after).values()]).tolist() == [64, 8, 8]


def test_a_word_of_weight_0_comes_back_to_its_part_even_after_saving(few_names, tmp_path):
    listed = WordList(few_names.whole.words[:100], counts=np.arange(100.0) % 3 + 1)

    def read(scheme):
        return split_list(finish(build_dataset(weighed(listed, Weighting(scheme)), Spelling())))

    before = read("token")
    logs = edited(before, reweigh, Weighting("log"))
    assert parts(read("log")) == parts(logs)
    assert parts(logs).items() < parts(before).items()
    reopened = round_trip(Project.of(logs), tmp_path / "w.bigram").chosen
    assert parts(edited(reopened, reweigh, Weighting())) == parts(before)


def test_a_kept_split_is_not_the_seeds_own_and_comes_back_for_its_network(hundred):
    words = rewritten(hundred, ["aa", *hundred.dataset.listed.words])
    whole = edited(words, edits.split, None)
    assert not words.current.comparable_on(finish(whole.dataset.with_holdout(3)))
    for each, kept in ((hundred, False), (words, True)):
        record = methods_record(
            each, Lexicon(each.dataset), each.models, sheet_of_words("x", []), []
        )
        assert ("kept through its changes" in record_text(record)) is kept

    network = fit(Neural(steps=0), words.dataset)
    again = edited(edited(words.adding(network), edits.split, None), edits.split, 3)
    assert network.comparable_on(again.dataset)
