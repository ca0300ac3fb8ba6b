import numpy as np
import pytest
import torch
from pytest import approx
from torch.nn import functional

from bigram_gui import BigramError
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.mixture import mix
from bigram_gui.core.models.mlp import MLPNetwork, mlp_shapes
from bigram_gui.core.models.networks import TableNetwork
from bigram_gui.core.models.rnn import RecurrentNetwork, rnn_shapes
from bigram_gui.core.models.transformer import TransformerNetwork, transformer_shapes
from bigram_gui.core.views.insides import mixed_in, walk_through
from bigram_gui.core.views.insides_networks import (
    mlp_insides,
    recurrent_insides,
    table_insides,
    transformer_insides,
)
from tests.helpers import dataset_of

SMALL = dataset_of(["abcd"])
LARGE = dataset_of(["abcd", "".join(chr(0x4E00 + index) for index in range(60))])


def build(name, dataset):
    size = len(dataset.vocabulary)
    network, shapes, look, *more = {
        "bigram": (TableNetwork, {"W": (size, size)}, table_insides),
        "trigram": (TableNetwork, {"W": (size**2, size)}, table_insides),
        "mlp": (MLPNetwork, mlp_shapes(size, 3, 4, 300, 2), mlp_insides),
        "lstm": (RecurrentNetwork, rnn_shapes(size, "lstm", 3, 8), recurrent_insides),
        "gru": (RecurrentNetwork, rnn_shapes(size, "gru", 3, 8), recurrent_insides),
        "transformer": (
            TransformerNetwork,
            transformer_shapes(size, 5, 8, 2),
            transformer_insides,
            2,
        ),
    }[name]
    random = np.random.default_rng(0)
    weights = {n: random.normal(0, 0.3, shape).astype(np.float32) for n, shape in shapes.items()}
    return network(dataset.vocabulary, weights, *more), look


def columns(stage):
    return {grid.name: grid.values[:, 0] for grid in stage.grids}


@pytest.mark.parametrize("dataset", [SMALL, LARGE], ids=["small alphabet", "large alphabet"])
@pytest.mark.parametrize("name", ["bigram", "trigram", "mlp", "lstm", "gru", "transformer"])
def test_the_probability_shown_is_the_one_that_scores_the_word(name, dataset):
    network, look = build(name, dataset)
    blend = mix(network, AddK(dataset.vocabulary, dataset.pairs, 1.0), 0.7)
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
        if look is not table_insides:
            walk = walk_through(blend, word, position)
            blended = columns(mixed_in(insides, blend, "Counts", walk).output)["p"]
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
    attention = [stage for stage in stages if "attention" in stage.title]
    assert [len(stage.grids) for stage in attention] == [2, 2]
    for grid in attention[1].grids:
        assert np.array_equal(np.isnan(grid.values), np.triu(np.ones((4, 4), bool), 1))
        assert np.nansum(grid.values, axis=1) == approx(1)
    assert attention[0].describe(1, 0, 0) == "Head 2, . → .: 1"
    assert attention[0].describe(0, 1, 3) == "Head 1, c → b: not read yet"


def test_a_word_that_the_network_cannot_read_is_refused_by_its_token():
    with pytest.raises(BigramError, match=r"z.* is not among"):
        walk_through(build("lstm", SMALL)[0], "abz", 0)
