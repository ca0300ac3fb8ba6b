import numpy as np
import pytest
from torch import nn

from bigram_gui import MLP, Neural, Own
from bigram_gui.core.progress import finish
from bigram_gui.core.views.numbers import time_left
from bigram_gui.neural.own_code import Code
from bigram_gui.project.health import Examiner
from bigram_gui.project.watching import seconds_left

PLAIN = MLP(steps=40, activation="tanh", norm="none", optimiser="sgd", l2=0, depth=3, dropout=0)
START, UPDATES = "The start", "Updates against weights"


def run_of(recipe, dataset):
    dataset = finish(dataset.with_validation())
    recipe = finish(recipe.resolved(dataset))
    return recipe, finish(recipe.run(dataset))


def examined(recipe, dataset, frame=-1):
    recipe, state = run_of(recipe, dataset)
    return recipe, finish(
        Examiner(recipe, finish(dataset.with_validation())).examine(state.frames[frame], state)
    )


@pytest.mark.parametrize(
    "recipe", [Neural(), Neural(steps=32), MLP(steps=100), PLAIN, PLAIN.changed(output_scale=0)]
)
def test_a_healthy_run_has_no_fault_and_gets_no_advice(few_names, recipe):
    for frame in (0, -1):
        _, health = examined(recipe, few_names, frame)
        assert (health.faults, health.layers.weight_gradients.fault, health.advice) == (
            {},
            "",
            None,
        )


@pytest.mark.parametrize(
    ("recipe", "sign", "fault", "changed"),
    [
        (Neural(learning_rate=0.05), UPDATES, "hardly moved", "learning_rate"),
        (Neural(learning_rate=5000), UPDATES, "overshoot", "learning_rate"),
        (Neural(learning_rate=5000), "Weights", "has reached", "learning_rate"),
        (MLP(steps=40, learning_rate=1e-5), UPDATES, "hardly moved", "learning_rate"),
        (MLP(steps=100, learning_rate=0.5), UPDATES, "changes the weights by", "learning_rate"),
        (PLAIN.changed(learning_rate=8), "Saturated units", "% saturated", "learning_rate"),
        (PLAIN.changed(init_scale=30), START, "confidently wrong", "output_scale"),
        (PLAIN.changed(init_scale=9, activation="silu"), START, "wrong", "init_scale output_scale"),
        (PLAIN.changed(init_scale=30, output_scale=1), "Activations", "piled up", "init_scale"),
        (PLAIN.changed(init_scale=0.05), "Activations", "almost silent", "init_scale"),
        (PLAIN.changed(init_scale=0.05), "Gradients", "reaches hidden.0", "init_scale"),
        (PLAIN.changed(activation="silu", depth=6), "Activations", "almost silent", "norm"),
        (
            PLAIN.changed(init_scale=30, output_scale=1, norm="batch"),
            UPDATES,
            "hardly",
            "init_scale",
        ),
        (MLP(steps=40, init_scale=0), "Gradients", "No gradient", "init_scale output_scale"),
    ],
)
def test_following_the_advice_mends_the_fault(few_names, recipe, sign, fault, changed):
    recipe, ill = examined(recipe, few_names)
    assert fault in ill.faults[sign]
    assert " ".join(ill.advice.changes) == changed
    assert sign not in examined(recipe.changed(**ill.advice.changes), few_names)[1].faults


@pytest.mark.parametrize("norm", ["none", "layer", "batch"])
def test_from_zeros_only_the_outputs_bias_learns_whatever_the_rate_or_the_norm(few_names, norm):
    recipe = PLAIN.changed(init_scale=0, norm=norm, learning_rate=1)
    first, *_, last = (frame.network.weights for frame in run_of(recipe, few_names)[1].frames)
    moved = [name for name in first if not np.array_equal(first[name], last[name])]
    assert [name for name in moved if "running" not in name and "num" not in name] == [
        "output.bias"
    ]
    _, health = examined(recipe, few_names)
    assert health.advice.text.startswith("Only the output’s bias learns")
    biases = health.layers.biases.numbers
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

    return Own(Code(Net, allowed=True), steps=2)  # as a class, it is tried in this process


@pytest.mark.parametrize(
    ("spreads", "advice"),
    [
        ((0, 0), "Start them at random"),
        ((0.25, 1), "last layer’s first"),
        ((5, 0.01), "1 / √inputs"),
    ],
)
def test_advice_on_a_students_own_code_holds_too(few_names, spreads, advice):
    _, ill = examined(started_at(*spreads), few_names)
    assert (advice in ill.advice.text, ill.advice.changes) == (True, {})
    assert examined(started_at(16**-0.5, 0.01), few_names)[1].advice is None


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
