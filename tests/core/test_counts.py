"""The short cuts of the count models give what the long way gives, and their limit holds."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bigram_gui import BigramError, KneserNey
from bigram_gui.core.arrays import find
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models import room
from bigram_gui.core.progress import finish
from bigram_gui.project.sweep import sweep_counts
from tests.helpers import dataset_of, fit, word_lists


@given(word_lists, st.integers(0, 9), st.sampled_from([0, 0.3, 7]))
def test_the_loss_from_the_counts_is_the_loss_over_the_words(words, context, weight):
    dataset = dataset_of([*words, "abf"], [*[1.5] * len(words), weight])
    fitted = fit(KneserNey(context=context), dataset)
    assert fitted.train_nll == approx(finish(mean_nll(fitted.model, dataset.train)), abs=1e-12)


def test_every_trial_of_the_sweep_is_what_fitting_it_gives(few_names):
    dataset = finish(few_names.with_validation())
    for trial in finish(sweep_counts(dataset)):
        model = fit(trial.recipe, dataset).model
        losses = [finish(mean_nll(model, part)) for part in (dataset.train, dataset.validation)]
        assert [trial.train_nll, trial.validation_nll] == approx(losses, abs=1e-12)


def test_keys_are_found_in_a_large_table():
    keys = np.array([99_998, 3, -4, 0, 200_000, 10, 10])
    assert find(np.arange(0, 100_000, 2), keys).tolist() == [49_999, -1, -1, 0, -1, 5, 5]


def test_the_estimate_is_above_the_memory_that_fitting_takes(names, monkeypatch):
    monkeypatch.setattr(room, "_SAMPLED_TRANSITIONS", 40_000)
    cells = finish(room.estimate_cells(names.train, len(names.vocabulary), 7))
    tracemalloc.start()
    fit(KneserNey(context=7), names)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < room.counting_bytes(len(names.train.targets), cells) < 2 * peak


def test_too_much_counting_is_refused_with_a_context_that_fits(names, monkeypatch):
    monkeypatch.setattr(room, "MAX_COUNTING_BYTES", 17 * 10**6)
    for context in (5, 9):
        with pytest.raises(BigramError, match=f"context {context} would take.*context of 4 or"):
            fit(KneserNey(context=context), names)
    assert fit(KneserNey(context=4), names).model.context == 4
