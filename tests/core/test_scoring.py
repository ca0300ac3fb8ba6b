import math

import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError, Counts
from bigram_gui.core.measures.scoring import rank_words, score_word, score_words
from bigram_gui.core.measures.suggestions import best_edits, likeliest_next
from bigram_gui.core.models.model import as_contexts
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.spelling import Spelling
from tests.helpers import dataset_of, fit


@pytest.fixture(scope="module")
def model(names):
    return fit(Counts(), names).model


def test_a_word_is_cleaned_as_the_list_was(model):
    assert score_word(model, "  EMMA ") == score_word(model, "emma")


def test_an_unknown_token_is_named(model):
    with pytest.raises(BigramError, match="“ë” and “1” are not among"):
        score_word(model, "Zoë1")


def test_a_phoneme_model_says_what_it_expects():
    model = fit(Counts(), dataset_of(["B L IH K"], tokens="spaces", keep_case=True)).model
    assert score_word(model, "B  L IH K").nll == approx(math.log(3))
    with pytest.raises(BigramError, match="expects symbols with spaces between them"):
        score_word(model, "blick")


def test_a_list_keeps_its_rows_and_gives_reasons(model):
    scores = finish(score_words(model, ["Ava", "zoë", "", "jagqcob", "a" * 201, "ava"]))
    assert scores.words[:2] == ["ava", "zoë"]
    assert np.isnan(scores.nll).tolist() == [False, True, True, False, True, False]
    assert scores.nll[3] == approx(score_word(model, "jagqcob").nll)
    assert scores.worst_label(3) == "g → q"
    assert "“ë”" in scores.problems[1]
    assert "limit is 200" in scores.problems[4]


def test_a_row_with_no_counts_and_no_smoothing_gives_no_nan():
    dataset = finish(build_dataset(WordList(["a"]), Spelling(), (WordList(["b"]),)))
    fitted = fit(Counts(smoothing=0), dataset)
    assert np.exp(fitted.model.log_probs(as_contexts([2]))[0]) == approx([1 / 3] * 3)
    assert fitted.validation_nll == score_word(fitted.model, "ba").nll == math.inf


def test_the_percentile_is_the_share_of_less_likely_words():
    dataset = dataset_of("abcd", [4, 3, 2, 1])
    model = fit(Counts(), dataset).model
    ranking = finish(rank_words(model, dataset.whole))
    nll = finish(score_words(model, ["a", "c", "d", "dd"])).nll
    assert ranking.percentile(nll).tolist() == [75, 25, 0, 0]


def test_suggestions(model, names):
    assert names.vocabulary.tokens[likeliest_next(model, "q")[0][0]] == "u"
    edits = finish(best_edits(model, "jaqna", names.commonest))
    assert edits[0] == ("jana", approx(score_word(model, "jana").nll))
    assert [nll for _, nll in edits] == sorted(nll for _, nll in edits)
