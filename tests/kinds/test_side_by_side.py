import numpy as np
import pytest

from bigram_gui import MLP, RNN, BigramError, Blend, Neural, Own, Starter
from bigram_gui.core.progress import finish, reported
from bigram_gui.kinds import side_by_side
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.side_by_side import fit_side_by_side
from bigram_gui.neural.own_code import Code
from tests.helpers import draw, fit

# As in the lecture, its first weights come from a generator that stands beside the class.
WITH_A_GENERATOR = FIRST_CODE.replace(
    "class Net", "g = torch.Generator().manual_seed(1)\n\n\nclass Net"
).replace(
    "\n\n    def forward", "\n        self.hidden.bias.data.normal_(generator=g)\n\n    def forward"
)


@pytest.fixture(autouse=True)
def always_in_children(monkeypatch):
    monkeypatch.setattr(side_by_side, "cores", lambda: 2)
    monkeypatch.setattr(side_by_side, "_is_worth_children", lambda _: True)


def test_each_run_gives_what_it_would_alone(few_names, monkeypatch):
    dataset = finish(few_names.with_validation())
    own = [Own(WITH_A_GENERATOR, steps=3, seed=seed) for seed in range(3)]
    recipes = [MLP(steps=3), RNN(steps=3), Blend(network=[Starter(steps=2), Neural(steps=3)]), *own]
    models = finish(fit_side_by_side(recipes, dataset))
    monkeypatch.undo()
    for recipe, there in zip(recipes, models, strict=True):
        here = fit(recipe, dataset)
        assert (there.train_nll, there.validation_nll) == (here.train_nll, here.validation_nll)
        assert np.array_equal(there.history.loss, here.history.loss)
        assert there.recipe == here.recipe
        assert all(each.comparable_on(dataset) for each in (there, *there.parts))
        assert draw(there, count=3).words == draw(here, count=3).words


def test_stopping_keeps_each_run_as_far_as_it_came(few_names, monkeypatch):
    monkeypatch.setattr(side_by_side, "cores", lambda: 1)  # so that two have yet to begin

    def stop_once_begun(progress):
        if progress.stop and progress.done:
            progress.stop()
        return progress

    task = fit_side_by_side([MLP(steps=200_000, seed=seed) for seed in range(3)], few_names)
    runs = finish(reported(task, stop_once_begun))
    assert 0 < max(run.steps_done for run in runs) < 200_000
    assert {run.steps_planned for run in runs} == {200_000}


def test_code_with_no_leave_reaches_no_child(few_names):
    with pytest.raises(BigramError, match="not been allowed"):
        finish(fit_side_by_side([Own(Code(FIRST_CODE))] * 2, few_names))
