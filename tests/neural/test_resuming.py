"""A run keeps its plan: stopped, saved and resumed, it ends where an unbroken run ends."""

import json
import os
import signal

import numpy as np
import pytest

from bigram_gui import MLP, RNN, Neural, WaveNet
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.neural.learner import Learner
from bigram_gui.neural.run_state import LiveSettings
from bigram_gui.study.methods import _model
from tests.helpers import assert_equal_values, fit, project_of, round_trip
from tests.neural.helpers import run_of

OVERFITS = MLP(steps=300, dropout=0, width=128, context=8)


@pytest.fixture(scope="module")
def split(few_names):
    return finish(few_names.with_validation())


def stopped_at(step, recipe, dataset):
    recipe, state = run_of(recipe, dataset, step)
    return recipe.unmeasured(state, dataset)


def assert_same_run(one, other):
    assert_equal_values(one.model.weights, other.model.weights)
    for curve in ("loss", "rates", "validation"):
        assert np.array_equal(getattr(one.history, curve), getattr(other.history, curve))
    assert (one.recipe, one.validation_nll) == (other.recipe, other.validation_nll)


@pytest.mark.parametrize(
    ("recipe", "step"),
    [
        (Neural(steps=60), 23),
        (WaveNet(steps=60), 23),
        (RNN(steps=60), 23),
        (MLP(steps=60, optimiser="sgd"), 0),
        (OVERFITS, 251),  # its best weights are long past
    ],
    ids=str,
)
def test_a_saved_run_ends_where_an_unbroken_one_does(split, recipe, step, tmp_path):
    reopened = round_trip(project_of(stopped_at(step, recipe, split)), tmp_path / "a.bigram")
    stopped = reopened.chosen.current
    assert (stopped.steps_done, stopped.steps_planned) == (step, recipe.steps)
    assert stopped.recipe.steps == recipe.steps
    assert_same_run(finish(stopped.recipe.resume(stopped)), fit(recipe, split))


def test_a_copy_made_before_the_first_check_holds_the_latest_weights(split, tmp_path):
    copied = stopped_at(46, MLP(steps=6500), split)
    opened = round_trip(project_of(copied), tmp_path / "a.bigram").chosen.current
    assert opened.history.kept_step == 46
    assert opened.validation_nll < split.uniform_nll - 0.02


def test_the_record_tells_of_a_stop_and_of_a_change_of_rate(split):
    recipe, state = run_of(MLP(steps=60, learning_rate=0.01), split, 10)
    state = finish(recipe.run(split, state, 5, LiveSettings(0.002)))
    told = _model(recipe.unmeasured(state, split), "nll", split)
    assert (told["settings"]["steps"], told["training"]["steps"]) == (60, 15)
    assert [(leg["start"], leg["rate"]) for leg in told["training"]["legs"]] == [
        (0, 0.01),
        (10, 0.002),
    ]


@pytest.mark.skipif(os.name == "nt", reason="there, this signal ends the process")
@pytest.mark.parametrize("model", ["mlp", "blend --network mlp --network wavenet"])
def test_ctrl_c_saves_the_run_and_resume_ends_it(split, model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("\n".join(split.whole.words))
    command = f"fit --data words.txt --model {model} --steps 40 --json -o".split()
    losses = Learner.losses

    def interrupted(learner, step):
        if step == 17:
            signal.raise_signal(signal.SIGINT)
        return losses(learner, step)

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "losses", interrupted)
        assert main([*command, "a.bigram"]) == 130
    assert "--resume" in capsys.readouterr().err
    assert main(["fit", "--open", "a.bigram", "--json"]) == 0
    told = json.loads(capsys.readouterr().out)
    assert (told["steps_done"], told["steps_planned"]) == (18, 40 * (1 + ("wavenet" in model)))

    assert main(["fit", "--open", "a.bigram", "--resume", "-o", "a.bigram"]) == 0
    assert main([*command, "b.bigram"]) == 0
    resumed, unbroken = (finish(open_project(tmp_path / f"{n}.bigram")).chosen for n in "ab")
    assert len(resumed.models) == 1
    assert resumed.current.validation_nll == unbroken.current.validation_nll
    assert resumed.current.steps_done == unbroken.current.steps_planned


def test_a_model_names_the_rate_that_made_its_weights_and_not_one_tried_later(few_names):
    recipe = Neural(steps=20, learning_rate=50)
    good = finish(recipe.run(few_names))
    wild = finish(recipe.run(few_names, good.extended(20, 5000), live=LiveSettings(5000)))
    fitted = finish(recipe.scored(wild, few_names))
    assert (fitted.history.kept_step, fitted.recipe.learning_rate) == (20, 50)
