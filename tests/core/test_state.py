"""Models that carry state, and models with vocabularies of their own."""

from dataclasses import dataclass

import numpy as np
import pytest
from pytest import approx

from bigram_gui import Counts, KneserNey
from bigram_gui.core.measures.scoring import score_word, surprises
from bigram_gui.core.models.mixture import mix
from bigram_gui.core.models.whole_word import WholeWordModel, step_by_step
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.vocabulary import Vocabulary
from tests.helpers import dataset_of, fit

WORDS = dataset_of(["ab", "ba", "abba"])


@dataclass(frozen=True, eq=False)
class FortyLetters(WholeWordModel):
    """Remembers a word's length, and ends it at 40: further back than any table's row looks."""

    vocabulary: Vocabulary
    parameters = 0

    def start(self, count):
        return np.zeros(count, dtype=int)

    def advance(self, state, tokens):
        return state + 1

    def next_log_probs(self, state):
        end = np.where(state == 40, 1 - 2e-9, 2e-9)
        return np.log(np.column_stack([end, (1 - end) / 2, (1 - end) / 2]))


@pytest.mark.parametrize("rule", ["fast", "torch-2.6"])
def test_sampling_and_scoring_use_the_state(rule):
    model = FortyLetters(WORDS.vocabulary)
    settings = SampleSettings(draw=rule, starts_with="ab")
    samples = finish(sample_words(model, WORDS, settings))
    assert set(samples.lengths) == {40}
    assert samples.nll == approx(40 * np.log(2) / 41)
    assert score_word(model, "ab" * 20).total == approx(40 * np.log(2))


def test_a_large_model_scores_few_words_at_once_so_that_it_can_be_cancelled():
    class Large(FortyLetters):
        parameters = 1 << 25

    corpus = dataset_of(["a" * length + "b" * (40 - length) for length in range(33)]).whole
    model = Large(WORDS.vocabulary)
    done = [progress.done for progress in surprises(model, corpus)]
    assert np.diff([*done, len(corpus.targets)]).max() < 300
    assert finish(surprises(model, corpus)) == approx(-model.transition_log_probs(corpus))


def test_table_state_and_scores_agree():
    counts = fit(KneserNey(context=2), WORDS).model
    whole = FortyLetters(WORDS.vocabulary)
    for model in (counts, whole, mix([whole, counts], [0.3, 0.7])):
        corpus = WORDS.whole
        by_table = model.log_probs_of(corpus.contexts(model.context), corpus.targets)
        assert model.transition_log_probs(corpus) == approx(by_table)
        assert step_by_step(model, corpus) == approx(by_table)


def test_a_mixture_matches_tokens_by_their_text():
    # "b" has the id 2 in the first model, and 1 in the second.
    first, second = (fit(Counts(smoothing=0), dataset_of([w])).model for w in ("ab", "bc"))
    model = mix([first, second], [0.25, 0.75])
    assert model.vocabulary.tokens == ("", "a", "b", "c")
    assert np.exp(model.next_log_probs(model.after([]))[0]) == approx([0, 0.25, 0.75, 0])
    assert np.exp(model.next_log_probs(model.after([2]))[0]) == approx([0.25, 0, 0, 0.75])
    # The first model does not know "c", so there it starts afresh, and would not end the word.
    assert np.exp(-score_word(model, "bc").total) == approx(0.75**3)
