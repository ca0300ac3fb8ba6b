from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from torch import nn

from bigram_gui import MLP, RNN, Neural, Own, Transformer, WaveNet
from bigram_gui.core.progress import finish
from bigram_gui.core.views.health import MOST_STUCK
from bigram_gui.core.views.numbers import time_left
from bigram_gui.kinds.examples import EXAMPLES, example
from bigram_gui.neural.own_code import Code
from bigram_gui.project.health import Examiner
from bigram_gui.project.watching import seconds_left

PLAIN = MLP(steps=40, activation="tanh", norm="none", optimiser="sgd", l2=0, depth=3, dropout=0)
START, UPDATES = "The start", "Updates against weights"


@pytest.fixture(autouse=True)
def own_code_runs_here(monkeypatch):
    monkeypatch.setattr("bigram_gui.kinds.own.is_child", lambda: True)


@cache
def run_of(recipe, dataset, at_most=None):
    """With the defaults of a real run. It scores no validation words, which health never reads."""
    dataset = finish(dataset.with_validation())
    recipe = finish(recipe.resolved(dataset))
    return recipe, finish(recipe.run(replace(dataset, validation=None), at_most=at_most))


def examined(recipe, dataset):
    """The resolved recipe, its health at the end, and its loss by then."""
    recipe, state = run_of(recipe, dataset, None)
    examiner = Examiner(recipe, finish(dataset.with_validation()))
    health = finish(examiner.examine(state.frames[-1], state))
    return recipe, health, state.history.nll[-10:].mean()


def faults_in(health):
    return {sign.title: sign.fault for sign in health.signs.values() if sign.fault}


CORRECT = {
    "table": Neural(),
    "mlp": MLP(),
    "lecture's mlp": PLAIN,
    "output at zero": PLAIN.changed(output_scale=0),
    "wavenet": WaveNet(),
    "lstm": RNN(),
    "plain rnn": RNN(cell="plain"),
    "transformer": Transformer(),
    "gentle transformer": Transformer(learning_rate=0.002),
    **{name: example(name).changed(batch_size=32) for name in EXAMPLES},
}


IN_THE_WARM_UP = [(name, 20_000, 31) for name in ("transformer", "gentle transformer", "gru")]
AT_THE_PEAK = [(name, 600, 35) for name in CORRECT]
AT_THE_END = [(name, 40, None) for name in CORRECT]


@pytest.mark.parametrize(("name", "steps", "stop"), IN_THE_WARM_UP + AT_THE_PEAK + AT_THE_END)
def test_a_correct_network_gets_no_warning_early_or_late(few_names, name, steps, stop):
    recipe, state = run_of(CORRECT[name].changed(steps=steps), few_names, stop)
    examiner = Examiner(recipe, finish(few_names.with_validation()))
    for frame in (state.frames[0], state.frames[-1]):
        health = finish(examiner.examine(frame, state))
        assert (faults_in(health), health.advice) == ({}, None)
        assert health.summary.endswith("look healthy so far.")


def test_a_run_that_has_caught_up_with_the_bigram_is_left_in_peace(few_names):
    _, health, loss = examined(PLAIN.changed(init_scale=6, output_scale=1, steps=600), few_names)
    assert max(health.signs["stuck"].shares.values()) > MOST_STUCK
    assert (loss < 2.45, faults_in(health), health.advice) == (True, {}, None)


def test_a_loop_over_time_has_one_layer_for_each_name_and_a_crash_is_no_divergence(few_names):
    recipe, state = run_of(example("gru").changed(steps=2), few_names)
    examiner = Examiner(recipe, finish(few_names.with_validation()))
    health = finish(examiner.examine(state.frames[-1], state.failed("The code crashed.")))
    assert [line.name for line in health.signs["gradients"].lines] == ["reset", "update", "new"]
    assert ([*health.signs["stuck"].shares], faults_in(health)) == (["new"], {})


@pytest.mark.parametrize(
    ("recipe", "sign", "fault", "changed"),
    [
        (Neural(learning_rate=0.05), UPDATES, "hardly moves", "learning_rate"),
        (Neural(learning_rate=5000), UPDATES, "overshoot", "learning_rate"),
        (Neural(learning_rate=5000), "Weights", "has reached", "learning_rate"),
        (MLP(steps=40, learning_rate=1e-5), UPDATES, "hardly moves", "learning_rate"),
        (Transformer(steps=40, learning_rate=1e-5), UPDATES, "hardly moves", "learning_rate"),
        (Transformer(steps=40, learning_rate=1), UPDATES, "changes the weights", "learning_rate"),
        (example("gru").changed(steps=40, learning_rate=1), "Activations", "new", "learning_rate"),
        (MLP(steps=40, learning_rate=3), "Dead units", "% dead", "learning_rate"),
        (PLAIN.changed(learning_rate=8), "Saturated units", "% saturated", "learning_rate"),
        (PLAIN.changed(init_scale=30), START, "confidently wrong", "output_scale"),
        (PLAIN.changed(init_scale=9, activation="silu"), START, "wrong", "init_scale output_scale"),
        (
            PLAIN.changed(init_scale=30, output_scale=1, steps=150),
            "Activations",
            "piled up",
            "init_scale",
        ),
        (PLAIN.changed(init_scale=0.05), "Activations", "almost all near 0", "init_scale"),
        (PLAIN.changed(init_scale=0.05), "Gradients", "reaches hidden.0", "init_scale"),
        (PLAIN.changed(activation="silu", depth=6), "Activations", "almost all near 0", "norm"),
        (
            PLAIN.changed(init_scale=30, output_scale=1, norm="batch"),
            UPDATES,
            "hardly",
            "init_scale",
        ),
        (MLP(steps=40, init_scale=0), "Gradients", "No gradient", "init_scale output_scale"),
    ],
)
def test_following_the_advice_mends_the_fault_and_lowers_the_loss(
    few_names, recipe, sign, fault, changed
):
    recipe, ill, loss = examined(recipe, few_names)
    assert fault in faults_in(ill)[sign]
    assert " ".join(ill.advice.changes) == changed
    assert ill.summary.endswith(ill.advice.text)
    _, mended, lower_loss = examined(recipe.changed(**ill.advice.changes), few_names)
    assert sign not in faults_in(mended)
    assert lower_loss < loss - 0.02


@pytest.mark.parametrize("norm", ["none", "layer", "batch"])
def test_from_zeros_only_the_outputs_bias_learns_whatever_the_rate_or_the_norm(few_names, norm):
    recipe = PLAIN.changed(init_scale=0, norm=norm, learning_rate=1)
    first, *_, last = (frame.network.weights for frame in run_of(recipe, few_names, None)[1].frames)
    moved = [name for name in first if not np.array_equal(first[name], last[name])]
    assert [name for name in moved if "running" not in name and "num" not in name] == [
        "output.bias"
    ]
    _, health, _ = examined(recipe, few_names)
    assert health.summary.startswith("Only the last layer’s bias learns")
    biases = health.signs["biases"].numbers
    assert [name for name, numbers in biases.items() if numbers["std"]] == ["output"]
    assert biases["output"]["std"] == pytest.approx(last["output.bias"].std())


def started_at(hidden, output):
    class Net(nn.Sequential):
        def __init__(self, size):
            super().__init__(
                nn.Embedding(size, 16), nn.Linear(16, 64), nn.Tanh(), nn.Linear(64, size)
            )
            for layer, spread in ((self[1], hidden), (self[3], output)):
                nn.init.normal_(layer.weight, std=spread)
                nn.init.zeros_(layer.bias)

    return Own(Code(Net, allowed=True), steps=40)


@pytest.mark.parametrize(
    ("spreads", "advice"),
    [
        ((0, 0), "Start them at random"),
        ((0.25, 1), "last layer smaller starting"),
        ((5, 0.01), "1 / √inputs"),
    ],
)
def test_advice_on_a_students_own_code_holds_too(few_names, spreads, advice):
    _, ill, loss = examined(started_at(*spreads), few_names)
    assert (advice in ill.advice.text, ill.advice.changes) == (True, {})
    _, mended, lower_loss = examined(started_at(16**-0.5, 0.01), few_names)
    assert (mended.advice, lower_loss < loss - 0.02) == (None, True)


def test_an_update_is_measured_against_the_weights_that_it_moves(few_names):
    _, state = run_of(Neural(steps=1), few_names)
    before, after = (frame.network.weights["W"] for frame in state.frames)
    expected = np.linalg.norm(after - before) / np.linalg.norm(before)
    assert state.history.updates["W"].tolist() == [[1, pytest.approx(expected, rel=1e-4)]]


def test_the_time_left_follows_the_recent_pace_and_not_a_slow_start(few_names):
    history = run_of(Neural(steps=20), few_names)[1].history
    history.seconds[:] = 100 + 0.5 * np.arange(20)
    told = [time_left(seconds_left(history, end)) for end in (25, 62, 620)]
    assert told == ["about 3 s left", "about 25 s left", "about 5 min left"]
