import numpy as np
import pytest

from bigram_gui import MLP, Neural
from bigram_gui.core.progress import finish
from bigram_gui.core.views.embeddings import token_places, viewing_plane
from bigram_gui.project.health import Examiner
from bigram_gui.project.watching import Watcher


def run_of(recipe, dataset):
    training = finish(recipe.prepare(finish(dataset.with_validation())))
    finish(training.trainer.run())
    return training, training.trainer.state()


PLAIN = {"activation": "tanh", "norm": "none", "optimiser": "sgd", "l2": 0, "depth": 3}


@pytest.mark.parametrize(
    ("recipe", "faults"),
    [
        (Neural(), {}),
        (Neural(steps=32), {}),
        (MLP(steps=100), {}),
        (MLP(steps=100, **PLAIN), {}),
        (Neural(learning_rate=0.05), {"Updates against weights": "raise the rate"}),
        (Neural(learning_rate=5000), {"Updates against weights": "lower the rate"}),
        (MLP(steps=100, learning_rate=1e-5), {"Updates against weights": "raise the rate"}),
        (MLP(steps=100, learning_rate=0.5), {"Updates against weights": "lower the rate"}),
        (
            MLP(steps=1, init_scale=30, **PLAIN),
            {"The start": "confidently wrong", "Saturated units": "% saturated"},
        ),
        (
            MLP(steps=1, init_scale=0.05, **PLAIN),
            {"Activations": "almost silent", "Gradients": "reaches Layer 1"},
        ),
    ],
)
def test_health_names_what_is_wrong_and_passes_what_is_not(few_names, recipe, faults):
    training, state = run_of(recipe, few_names)
    examiner = Examiner(training.recipe, training.dataset)
    found = finish(examiner.examine(state.frames[-1], state)).faults
    assert bool(found) == bool(faults), found
    for title, words in faults.items():
        assert words in found[title]


def test_an_update_is_measured_against_the_weights_that_it_moves(few_names):
    _, state = run_of(Neural(steps=1), few_names)
    before, after = (frame.network.weights["W"] for frame in state.frames)
    expected = np.linalg.norm(after - before) / np.linalg.norm(before)
    assert state.history.updates["W"].tolist() == [[1, pytest.approx(expected, rel=1e-4)]]


def test_the_view_holds_still_where_the_principal_axes_swap():
    axes = np.vstack([np.eye(3), -np.eye(3)])
    before, after = axes * [3, 2.01, 2], axes * [2, 3, 2.01]
    plane = viewing_plane(before)
    assert np.abs(viewing_plane(after) - plane).max() == pytest.approx(1)
    assert viewing_plane(after, plane) == pytest.approx(plane)
    assert "77\u00a0% of their spread" in token_places([], before, plane, before).caption


def test_scrubbing_shows_each_step_from_the_same_side(few_names):
    training, state = run_of(MLP(steps=50), few_names)
    watcher, newest = Watcher(training.recipe, training.dataset), state.frames[-1].network
    first, _, again = (
        finish(watcher.glimpse(state.frames[index].network, newest, 0)).embedding.points
        for index in (3, 20, 3)
    )
    assert np.array_equal(first, again)
