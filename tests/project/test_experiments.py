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


def test_no_step_mirrors_the_one_before_whoever_looks_at_it(few_names):
    recipe, state = run_of(MLP(steps=50), split := finish(few_names.with_validation()))
    pictures = [
        finish(Watcher(recipe, split).glimpse(frame.network, frame.network, 0)).embedding.points
        for frame in state.frames[::3]
    ]
    for before, after in pairwise(pictures):
        assert all(np.corrcoef(before[:, axis], after[:, axis])[0, 1] > 0.9 for axis in (0, 1))


def test_scrubbing_shows_each_step_from_the_same_side(few_names):
    recipe, state = run_of(MLP(steps=50), split := finish(few_names.with_validation()))
    watcher, newest = Watcher(recipe, split), state.frames[-1].network
    first, _, again = (
        finish(watcher.glimpse(state.frames[index].network, newest, 0)).embedding.points
        for index in (3, 20, 3)
    )
    assert np.array_equal(first, again)
