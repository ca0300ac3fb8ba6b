"""What every kind of model must do."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bigram_gui import MLP, RNN, Blend, Counts, KneserNey, Neural, Own, Transformer, WaveNet
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.models.model import padded
from bigram_gui.core.progress import finish
from bigram_gui.core.views.cells import describe_cell, probability
from bigram_gui.core.views.insides import walk_through
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.recipe import KINDS
from bigram_gui.kinds.starter import Starter
from bigram_gui.project.consent import all_models, allow
from tests.helpers import (
    assert_equal_values,
    dataset_of,
    draw,
    fit,
    project_of,
    round_trip,
    word_lists,
)

RECIPES = [
    *(Counts(context=context) for context in (0, 1, 9)),
    Counts(context=2, smoothing=0),
    *(KneserNey(context=context) for context in (0, 5)),
    *(Neural(context=context, steps=20) for context in (1, 2)),
    MLP(steps=20),
    MLP(steps=20, activation="tanh", norm="batch", optimiser="sgd"),
    *(RNN(cell=cell, steps=20) for cell in ("lstm", "gru", "plain")),
    Transformer(steps=20),
    Starter(steps=2),
    WaveNet(steps=20),
    Own(FIRST_CODE, steps=20),
    Blend(network=MLP(steps=20)),
    Blend(network=[Starter(steps=2), Neural(steps=20), RNN(steps=20)]),
]


@pytest.fixture(scope="module", params=RECIPES, ids=str)
def recipe(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(recipe, few_names):
    words = few_names.whole.words
    return fit(recipe, dataset_of(words, np.arange(len(words)) % 7 / 2))


def assert_rows_sum_to_one(fitted):
    model, random = fitted.model, np.random.default_rng(0)
    unseen = random.integers(len(model.vocabulary), size=(50, model.context))
    contexts = np.concatenate([fitted.dataset.whole.contexts(model.context), unseen])
    rows = model.log_probs(contexts)
    assert np.exp(rows).sum(axis=1) == approx(1, abs=1e-9)
    targets = random.integers(len(model.vocabulary), size=len(contexts))
    picked = rows[np.arange(len(rows)), targets]
    assert model.log_probs_of(contexts, targets) == approx(picked, abs=1e-5)


def test_every_kind_is_covered():
    assert {recipe.kind for recipe in RECIPES} == set(KINDS)


def test_rows_sum_to_one(fitted):
    assert_rows_sum_to_one(fitted)


@given(word_lists, st.integers(0, 9), st.none() | st.floats(0, 1e5), st.data())
def test_rows_sum_to_one_on_any_tiny_weighted_list(words, context, smoothing, data):
    weight = st.sampled_from([1e-6, 0.3, 1, 2, 2.5, 1e9])
    weights = data.draw(st.lists(weight, min_size=len(words), max_size=len(words)))
    if smoothing is None:
        recipe = KneserNey(context=context)
    else:
        recipe = Counts(context=context, smoothing=smoothing)
    assert_rows_sum_to_one(fit(recipe, dataset_of(words, weights)))


def test_the_same_seed_gives_the_same_result(recipe, fitted):
    again = fit(recipe, fitted.dataset)
    assert again.train_nll == fitted.train_nll
    assert draw(again).words == draw(fitted).words


def test_the_training_loss_agrees_with_the_scorer(fitted):
    train = fitted.dataset.train
    weighed = zip(train.words, train.weights, strict=True)
    total = sum(weight * score_word(fitted.model, word).total for word, weight in weighed if weight)
    assert fitted.train_nll == approx(total / (train.weights @ train.steps), abs=1e-6)


def test_it_survives_saving(fitted, tmp_path):
    project = project_of(fitted)
    reopened = round_trip(project, tmp_path / "x.bigram")
    finish(allow(all_models(reopened)))
    assert_equal_values(reopened, project)
    opened = reopened.chosen.current
    assert draw(opened).words == draw(fitted).words
    assert score_word(opened.model, "emma") == score_word(fitted.model, "emma")


def test_it_explains_a_cell(fitted):
    tables = finish(fitted.tables())
    cell = describe_cell(tables, fitted.dataset.train, fitted.train_nll, (1,), 2)
    formula = fitted.recipe.explain(fitted.model, cell)
    assert formula.numbers
    assert formula.in_words


def test_its_insides_end_in_the_probability_that_it_scores_with(fitted):
    walk = walk_through(fitted.model, "emma", 3)
    insides = fitted.recipe.insides(fitted.model, walk)
    assert (insides is not None) == fitted.trained
    if insides:
        p = next(grid for grid in insides.output.grids if grid.name == "p")
        assert -np.log(p.values[insides.output.marked, 0]) == approx(walk.losses[3], abs=1e-4)


def test_its_settings_rebuild_it(fitted):
    recipe = fitted.recipe
    assert [each.name for each in recipe.settings()] == list(recipe.values())
    assert recipe.changed(**recipe.values()) == recipe


def test_it_can_be_refitted_on_every_word(recipe, few_names):
    chosen = fit(recipe, finish(few_names.with_validation()))
    again = finish(chosen.recipe.refit(chosen, few_names))
    assert (len(again.dataset.train), again.validation_nll) == (300, None)
    assert again.train_nll == approx(chosen.train_nll, abs=0.15)


@pytest.mark.parametrize("mixed", [Blend(network=MLP(steps=20)), Starter(steps=2)], ids=str)
def test_a_mixtures_formula_adds_up_to_its_cell(mixed, few_names):
    model = fit(mixed, few_names).model
    context, target = padded((model.vocabulary.ids["a"],), model.context), model.vocabulary.ids["n"]
    formula = mixed.explain(model, SimpleNamespace(context=context, target=target))
    terms = re.findall(r"([\d.]+) × ([\d.]+)\s%", formula.numbers)
    assert [float(share) for share, _ in terms] == approx(model.shares, abs=0.006)
    total = sum(float(share) * float(percent) for share, percent in terms)
    assert total == approx(100 * probability(model, context, target), rel=0.03)
