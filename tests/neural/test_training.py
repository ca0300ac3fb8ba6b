import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from torch.nn import functional

from bigram_gui import MLP, BigramError, Counts, Neural
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project, save_project
from tests.helpers import dataset_of, draw, fit, project_of, word_lists
from tests.neural.helpers import run_of


@given(word_lists, st.integers(1, 2), st.floats(0, 1), st.integers(0, 2**32))
def test_loss_and_gradient_from_counts_equal_the_one_hot_forms(words, context, l2, seed):
    dataset = dataset_of(words)
    size = len(dataset.vocabulary)
    learner = finish(Neural(context=context, l2=l2, seed=seed).learner(dataset))
    _, loss = learner.losses(0)
    loss.backward()

    lines = dataset.whole.subset(np.repeat(np.arange(len(dataset.whole)), dataset.repeats))
    xs = torch.tensor(lines.contexts(context) @ size ** np.arange(context)[::-1])
    weights = learner.module.W.detach().clone().requires_grad_()
    logits = functional.one_hot(xs, size**context).float() @ weights
    expected = functional.cross_entropy(logits, torch.tensor(lines.targets.astype(np.int64)))
    expected = expected + l2 * (weights**2).mean()
    expected.backward()
    assert loss.item() == approx(expected.item(), abs=1e-5)
    assert torch.allclose(learner.module.W.grad, weights.grad, atol=1e-6)


@pytest.mark.parametrize("recipe", [Neural(steps=30), MLP(steps=30)], ids=str)
def test_a_run_in_pieces_equals_a_run_in_one_go(few_names, recipe):
    few_names = finish(few_names.with_validation())
    recipe, state = run_of(recipe, few_names, at_most=1)
    for steps in (9, None):
        state = finish(recipe.run(few_names, state, steps))
    assert np.array_equal(state.history.loss, fit(recipe, few_names).history.loss)


def test_the_default_rate_suits_a_tiny_list():
    tiny = dataset_of(["anna", "ava", "emma"])
    fitted = fit(Neural(), tiny)
    assert not fitted.warning
    assert fitted.train_nll < fit(Counts(smoothing=0), tiny).train_nll + 0.05


def test_a_swinging_run_is_flagged_and_keeps_its_best_weights():
    fitted = fit(Neural(learning_rate=50, l2=0), dataset_of(["anna", "ava", "emma"]))
    assert "swings" in fitted.warning
    assert fitted.train_nll == approx(fitted.history.loss.min(), abs=1e-5)


@pytest.mark.parametrize("recipe", [Neural(learning_rate=1e6, l2=10), MLP(learning_rate=1e6)])
def test_an_overflowing_run_stops_with_a_usable_model(few_names, recipe):
    fitted = fit(recipe, few_names)
    assert "overflowed, because the learning rate is too high" in fitted.warning
    assert np.isfinite(fitted.train_nll)
    assert len(draw(fitted).words) == 20


def test_the_mlp_keeps_its_best_checkpoint(few_names):
    fitted = fit(MLP(steps=500, dropout=0, width=128, context=8), few_names)
    checks = fitted.history.validation[:, 1]
    assert fitted.validation_nll == approx(checks.min())
    assert checks[-1] > checks.min() + 0.1


def test_the_default_mlp_does_not_memorise_300_names(few_names):
    fitted = fit(MLP(), few_names)
    assert fitted.validation_nll < fit(Counts(), fitted.dataset).validation_nll
    assert sum(word not in few_names.part_of for word in draw(fitted, count=500).words) > 400


def test_a_table_that_would_not_fit_is_refused():
    with pytest.raises(BigramError, match=r"The limit is 30,000,000\. Use the MLP"):
        fit(Neural(context=2), dataset_of(chr(0x4E00 + index) for index in range(400)))


@pytest.mark.parametrize("steps", [1, 2, 3, 40])
@pytest.mark.parametrize("kind", [Neural, MLP])
def test_a_run_that_ends_worse_than_it_began_is_flagged(few_names, kind, steps):
    fitted = fit(kind(steps=steps, learning_rate=2000), few_names)
    assert "learning rate is too high" in fitted.warning
    assert f"from step {fitted.history.kept_step}," in fitted.warning
    assert fitted.train_nll < 4


def test_the_loss_belongs_to_the_kept_weights(few_names):
    fitted = fit(Neural(steps=2, learning_rate=500), few_names)
    assert fitted.history.kept_step < 2
    penalty = 0.01 * (fitted.model.weights["W"] ** 2).mean()
    assert fitted.loss == approx(fitted.train_nll + penalty, abs=1e-5)


def test_overfitting_is_named_only_where_it_happens(few_names):
    overfitted = fit(MLP(steps=300, dropout=0, width=128, context=8), few_names).history
    assert f"The weights from step {overfitted.kept_step} are kept" in overfitted.overfitting()
    assert not overfitted.until(overfitted.kept_step).overfitting()


def test_a_saved_run_keeps_its_kept_step_and_its_updates(few_names, tmp_path):
    fitted = fit(Neural(steps=9, learning_rate=500), few_names)
    finish(save_project(project_of(fitted), path := tmp_path / "run.bigram"))
    history = finish(open_project(path)).chosen.current.history
    assert history.kept_step == fitted.history.kept_step < 9
    assert np.array_equal(history.updates["W"], fitted.history.updates["W"])


@pytest.mark.parametrize("recipe", [MLP.lecture(), MLP(steps=200_000)], ids=["sgd", "adamw"])
def test_a_long_run_is_checked_before_it_memorises_a_short_list(few_names, recipe):
    _, state = run_of(recipe, finish(few_names.with_validation()), at_most=600)
    assert state.history.validation[:, 0].tolist() == [125, 250, 500]
