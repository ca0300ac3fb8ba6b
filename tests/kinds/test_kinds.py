"""What is particular to each kind."""

import math

import numpy as np
import pytest
from pytest import approx

from bigram_gui import MLP, Blend, Counts, KneserNey, Neural
from bigram_gui.core.measures.scoring import mean_nll, score_word
from bigram_gui.core.models.mixture import mix
from bigram_gui.core.models.model import as_contexts
from bigram_gui.core.progress import finish
from bigram_gui.core.views.cells import describe_cell
from tests.helpers import dataset_of, fit


def cell_of(fitted, context, target):
    *history, token = fitted.model.vocabulary.encode(context + target)
    tables = finish(fitted.tables())
    return describe_cell(tables, fitted.dataset.train, fitted.train_nll, tuple(history), token)


def test_a_cell_is_explained(lecture):
    cell = cell_of(fit(Counts(), lecture), "e", "m")
    assert (cell.count, cell.row_total) == (769, 20423)
    assert cell.probability == approx(770 / 20450)
    assert cell.loss_share == approx(769 * math.log(20450 / 770) / 228146 / 2.454577)
    assert cell.examples[0] == ("", "em", "ma")


def test_kneser_ney_worked_by_hand():
    """The pairs are .a ×3, aa ×1, ab ×2, a. ×1 and b. ×2.

    Context 0 counts the tokens that precede each: 2 for the boundary, 2 for a, 1 for b. No count is
    3, so the discounts are 0.5, 1 and 1.5. They free 2.5 of 5 for the even guess, 1/6 a token.

    Context 1 has two counts of 1, two of 2 and one of 3. So Y = 2 / (2 + 2 × 2) = 1/3, and the
    discounts are 1 - 2Y × 2/2 = 1/3, 2 - 3Y × 1/2 = 3/2 and 3 - 4Y × 0/1 = 3.
    """
    fitted = fit(KneserNey(context=1), dataset_of(["ab", "ab", "aa"]))
    lower = np.array([1 / 5, 1 / 5, 0.5 / 5]) + 1 / 6
    after_a = np.array([2 / 3, 2 / 3, 1 / 2]) / 4 + (1 / 3 + 1 / 3 + 3 / 2) / 4 * lower
    after_b = np.array([1 / 2, 0, 0]) / 2 + (3 / 2) / 2 * lower
    rows = np.exp(fitted.model.log_probs(as_contexts([0], [1], [2])))
    assert rows == approx(np.array([lower, after_a, after_b]))
    explained = fitted.recipe.explain(fitted.model, cell_of(fitted, "a", "b")).in_words
    assert (
        explained.replace("\u00a0", " ")
        == "context 1: 12.5 % + context 0: 5.42 % + even guess: 9.03 %"
    )


def test_the_mlp_learns_words_by_their_weights():
    words = [first + last for first in "ab" for last in "cdefghijkl"]
    weights = [9 if word[0] == "a" else 1 for word in words]
    fitted = finish(MLP(steps=150, dropout=0).train(dataset_of(words, weights)))
    assert math.exp(-score_word(fitted.model, "ac").steps[0].surprise) == approx(0.9, abs=0.03)


def test_dropout_hinders_memorising(few_names):
    free, hindered = (finish(MLP(steps=200, dropout=p).train(few_names)) for p in (0, 0.8))
    assert hindered.train_nll > free.train_nll + 0.2


def test_a_blends_shares_are_the_best_on_the_validation_words(few_names):
    fitted = fit(Blend(network=[MLP(steps=0), MLP(steps=100)]), few_names)
    model = fitted.model
    assert model.shares[0] < 0.1 < model.shares[1]  # the first network has learned nothing
    for part in range(3):
        shifted = 0.95 * np.array(model.shares) + 0.05 * np.eye(3)[part]
        worse = mix(model.parts, shifted)
        assert finish(mean_nll(worse, fitted.dataset.validation)) > fitted.validation_nll


@pytest.mark.parametrize("context", [1, 2])
def test_a_neural_tables_shortcuts_agree_with_the_long_way(few_names, context):
    recipe = Neural(context=context, steps=5)
    fitted = fit(recipe, few_names)
    assert finish(recipe.count_parameters(few_names)) == fitted.model.weights["W"].size
    assert fitted.train_nll == approx(finish(mean_nll(fitted.model, few_names.train)))
