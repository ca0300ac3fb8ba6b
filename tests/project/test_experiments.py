from itertools import pairwise

import numpy as np
import pytest

from bigram_gui import MLP
from bigram_gui.core.progress import finish
from bigram_gui.core.views.embeddings import token_places, viewing_plane
from bigram_gui.project.watching import Watcher
from tests.neural.helpers import run_of


def test_the_view_holds_still_where_the_principal_axes_swap():
    axes = np.vstack([np.eye(3), -np.eye(3)])
    before, after = axes * [3, 2.01, 2], axes * [2, 3, 2.01]
    assert viewing_plane(after) == pytest.approx(viewing_plane(before))
    assert "77\u00a0% of their variance" in token_places([], before, before).caption


def test_no_step_mirrors_the_one_before():
    random = np.random.default_rng(0)
    steps = random.normal(size=(27, 10)) + random.normal(0, 0.02, (200, 27, 10)).cumsum(axis=0)
    for before, after in pairwise(map(viewing_plane, steps)):
        assert (before * after).sum(axis=0).min() > 0.9  # each axis points nearly as it did


def test_scrubbing_shows_each_step_from_the_same_side(few_names):
    recipe, state = run_of(MLP(steps=50), split := finish(few_names.with_validation()))
    watcher, newest = Watcher(recipe, split), state.frames[-1].network
    first, _, again = (
        finish(watcher.glimpse(state.frames[index].network, newest, 0)).embedding.points
        for index in (3, 20, 3)
    )
    assert np.array_equal(first, again)
