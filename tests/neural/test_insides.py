import numpy as np
import pytest
import torch
from pytest import approx
from torch.nn import functional

from bigram_gui import BigramError
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.mixture import mix
from bigram_gui.core.views.insides import mixed_in, walk_through
from bigram_gui.neural.insides import network_insides
from tests.helpers import dataset_of
from tests.neural.helpers import RECIPES, random_network

SMALL = dataset_of(["abcd"])
LARGE = dataset_of(["abcd", "".join(chr(0x4E00 + index) for index in range(60))])


def build(name, dataset):
    recipe = RECIPES[name].changed(width=300) if name == "mlp" else RECIPES[name]
    return random_network(recipe, dataset), recipe.insides


def columns(stage):
    return {grid.name: grid.values[:, 0] for grid in stage.grids}


@pytest.mark.parametrize("dataset", [SMALL, LARGE], ids=["small alphabet", "large alphabet"])
@pytest.mark.parametrize(
    "name", ["bigram", "trigram", "mlp", "wavenet", "lstm", "gru", "transformer"]
)
def test_the_probability_shown_is_the_one_that_scores_the_word(name, dataset):
    network, look = build(name, dataset)
    blend = mix([network, AddK(dataset.vocabulary, dataset.pairs, 1.0)], [0.7, 0.3])
    for word, position in [("a", 0), ("dcba", 2), ("dcba", 99), ("abcd" * 10, 37)]:
        walk = walk_through(network, word, position)
        insides = look(network, walk)
        output = insides.output
        assert output.rows[output.marked] == f"{word}."[walk.position]
        assert -np.log(columns(output)["p"][output.marked]) == approx(
            walk.losses[walk.position], abs=1e-4
        )
        for stage in (*insides.stages, output):
            assert all(len(grid.values) == len(stage.rows) <= 32 for grid in stage.grids)
            if stage.positions:
                assert stage.positions[stage.marked] == walk.position
                assert stage.rows[stage.marked] == f".{word}"[walk.position]
        if "gram" not in name:
            walk = walk_through(blend, word, position)
            blended = columns(mixed_in(insides, blend, ["Network", "Counts"], walk).output)["p"]
            assert -np.log(blended[output.marked]) == approx(walk.losses[walk.position], abs=1e-4)


@pytest.mark.parametrize("name", ["bigram", "trigram"])
def test_the_one_hot_vector_picks_the_logits_and_the_gradient_is_torchs(name):
    network, look = build(name, SMALL)
    insides = look(network, walk_through(network, "cab", 2))
    (x, weights), shown = insides.stages[0].grids, columns(insides.output)
    assert x.values[:, 0] @ weights.values == approx(shown["Logit"])

    row = torch.tensor(shown["Logit"], requires_grad=True)
    functional.cross_entropy(row, torch.tensor(2)).backward()
    assert shown["p − y"] == approx(row.grad.numpy())
    new_loss = functional.cross_entropy(row - row.grad, torch.tensor(2)).item()
    assert shown["New p"][2] == approx(np.exp(-new_loss))
    assert f"{new_loss:.3f}" in insides.remark


def test_each_head_shares_its_attention_among_the_tokens_so_far():
    network, look = build("transformer", SMALL)
    stages = look(network, walk_through(network, "cab", 1)).stages
    attention = [stage for stage in stages if "softmax" in stage.title]
    assert [len(stage.grids) for stage in attention] == [3, 3]
    for grid in attention[1].grids:
        assert np.array_equal(np.isnan(grid.values), np.triu(np.ones((4, 4), bool), 1))
        assert np.nansum(grid.values, axis=1) == approx(1)
    assert attention[0].describe(1, 0, 0) == "Head 2, . → .: 1"
    assert attention[0].describe(0, 1, 3) == "Head 1, c → b: not read yet"


def test_a_word_that_the_network_cannot_read_is_refused_by_its_token():
    with pytest.raises(BigramError, match=r"z.* is not among"):
        walk_through(build("lstm", SMALL)[0], "abz", 0)


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("mlp-batch-norm", "embedding, hidden.0.activation"),
        ("wavenet", "embedding, levels.0.activation, levels.1.activation"),
        ("lstm", "embedding, state, cell, forget gate, input gate, output gate"),
        ("gru", "embedding, state, update gate, reset gate"),
        (
            "transformer",
            "embedding, position, block.0.softmax, block.0.activation, "
            "block.1.softmax, block.1.activation",
        ),
    ],
)
def test_each_network_shows_its_stages_for_a_word_of_any_length(name, titles):
    network, look = build(name, SMALL)
    for word in ("a", "ab", "abc", "abcd" * 3):
        stages = look(network, walk_through(network, word, 1)).stages
        assert ", ".join(stage.title for stage in stages).replace("recurrent: ", "") == titles


def shown_by_title(network):
    stages = network_insides(network, walk_through(network, "cabd", 4)).stages
    return {stage.title.removeprefix("recurrent: "): stage.grids[0].values for stage in stages}


def test_the_lstms_gates_are_those_that_torch_used():
    shown = shown_by_title(build("lstm", SMALL)[0])
    assert shown["output gate"] * np.tanh(shown["cell"]) == approx(shown["state"], abs=1e-5)


@pytest.mark.parametrize(
    ("name", "quarter", "title"),
    [("lstm", 0, "input"), ("lstm", 1, "forget"), ("gru", 0, "reset"), ("gru", 1, "update")],
)
def test_a_gate_that_its_bias_shuts_is_the_one_shown_shut(name, quarter, title):
    """torch's documentation gives the order of the gates' rows."""
    network, _ = build(name, SMALL)
    network.weights["recurrent.bias_ih_l0"][12 * quarter : 12 * (quarter + 1)] = -30
    gates = {name: values for name, values in shown_by_title(network).items() if "gate" in name}
    assert [name for name, values in gates.items() if values.max() < 1e-6] == [f"{title} gate"]
