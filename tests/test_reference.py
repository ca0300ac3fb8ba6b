"""Values that were computed independently of the product."""

import math

import numpy as np
import pytest
from pytest import approx

from bigram_gui import Counts, KneserNey, Neural
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.models.model import as_contexts
from bigram_gui.core.progress import finish
from tests.helpers import draw, fit

NAMES_BY_RULE = {
    "torch-1.13": "mor axx minaymoryles kondlaisah anchshizarie",
    "torch-2.6": "junide janasah p cony a nn kohin tolian juee ksahnaauranilevias",
    "torch-2.7": "cexze momasurailezitynn konimittain llayn ka",
}


@pytest.fixture(params=["lecture", "names"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("which", "facts", "nll", "loss", "rows", "cells"),
    [
        ("lecture", [32033, 29494, 27, 228146, 102], 2.454577, 2.4830, [602, 5686], 6063),
        ("names", [32178, 29619, 27, 229201, 102], 2.454854, 2.4832, [602, 5696], 6073),
    ],
)
def test_each_list(request, which, facts, nll, loss, rows, cells):
    dataset = request.getfixturevalue(which)
    assert list(dataset.facts().values()) == facts
    assert dataset.uniform_nll == approx(3.295837, abs=1e-6)
    assert fit(Counts(), dataset).train_nll == approx(nll, abs=1e-6)
    neural = fit(Neural(), dataset)
    assert (neural.loss, neural.recipe.learning_rate) == (approx(loss, abs=1e-4), 50)
    levels = finish(dataset.ngrams(3)).levels
    assert [level.rows_seen for level in levels[2:]] == rows
    assert levels[2].cells_seen == cells


def test_the_best_bigram(lecture):
    assert fit(Counts(smoothing=0), lecture).train_nll == approx(2.454014, abs=1e-6)


def test_first_and_last_letters(lecture):
    table = lecture.pairs.table(as_contexts(*([token] for token in range(27))))

    def commonest(counts, most):
        return [(lecture.vocabulary.tokens[t], counts[t]) for t in np.argsort(-counts)[:most]]

    assert commonest(table[0], 3) == [("a", 4410), ("k", 2963), ("m", 2538)]
    assert commonest(table[:, 0], 2) == [("n", 6763), ("a", 6640)]


@pytest.mark.parametrize(
    ("word", "nll"), [("emma", 2.514328), ("andrejq", 3.483402), ("jagqcob", 3.907742)]
)
def test_single_words(lecture, word, nll):
    assert score_word(fit(Counts(), lecture).model, word).nll == approx(nll, abs=1e-6)


def test_an_unseen_pair_makes_the_loss_infinite(either):
    score = score_word(fit(Counts(smoothing=0), either).model, "jagqcob")
    assert score.nll == math.inf
    assert score.why_infinite(either.vocabulary) == "gq and qc never occur"


def test_the_neural_bigram(lecture):
    fitted = fit(Neural(), lecture)
    assert fitted.history.loss[0] == approx(3.7686, abs=1e-4)
    assert fitted.train_nll == approx(2.4653, abs=1e-4)
    assert draw(fitted, count=3).words == ["junide", "janasah", "prelay"]


def test_a_long_run_without_penalty_finds_the_counts(lecture):
    fitted = fit(Neural(steps=5000, l2=0), lecture)
    assert fitted.train_nll == approx(2.4543, abs=1e-4)
    assert draw(fitted, count=4).words == ["junide", "janasah", "p", "cony"]


@pytest.mark.parametrize("rule", NAMES_BY_RULE)
def test_draw_rules(either, rule):
    expected = NAMES_BY_RULE[rule].split()
    assert draw(fit(Counts(), either), count=len(expected), draw=rule).words == expected


@pytest.mark.parametrize(
    ("recipe", "nll", "margin"),
    [
        (Counts(), 2.456275, 1e-6),
        (Counts(context=2, smoothing=0.1), 2.219930, 1e-6),
        (Counts(context=3, smoothing=0.1), 2.079378, 1e-6),
        (KneserNey(context=3), 2.04256, 1e-4),
        (KneserNey(context=5), 1.94056, 1e-4),
    ],
    ids=str,
)
def test_longer_contexts(public_split, recipe, nll, margin):
    assert finish(fit(recipe, public_split).test_nll()) == approx(nll, abs=margin)
