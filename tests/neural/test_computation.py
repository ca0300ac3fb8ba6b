"""The backward pass, attention and the tree, in our networks and in a student's."""

import numpy as np
import pytest
import torch
from pytest import approx
from torch import nn
from torch.nn import functional as F

from bigram_gui import MLP, Own, WaveNet
from bigram_gui.core.views.attention import PARTS
from bigram_gui.core.views.insides import walk_through
from bigram_gui.kinds.examples import example
from bigram_gui.kinds.training import insides_of
from bigram_gui.neural import formulas
from bigram_gui.neural.adapter import build, weights_of
from bigram_gui.neural.attention import heads_of
from bigram_gui.neural.backward import passes_through
from bigram_gui.neural.insides import network_insides
from bigram_gui.neural.network import network_of
from bigram_gui.neural.tree import tree_of
from tests.helpers import dataset_of
from tests.neural.helpers import RECIPES, random_network

WORDS = dataset_of(["abcd"])


class AsInTheLecture(nn.Module):
    """Bare parameters, and work in place."""

    def __init__(self, size):
        super().__init__()
        self.C, self.W1 = nn.Parameter(torch.randn(size, 3)), nn.Parameter(torch.randn(3, 6))
        self.norm, self.output = nn.BatchNorm1d(6), nn.Linear(6, size, bias=False)

    def forward(self, ids):
        x = self.C[ids] @ self.W1
        x += 1
        return self.output(self.norm(x.mT).mT.tanh_())


class Attends(nn.Module):
    way = ""

    def __init__(self, size):
        super().__init__()
        self.embedding, self.output = nn.Embedding(size, 8, padding_idx=0), nn.Linear(8, size)
        self.three, self.heads = nn.Linear(8, 24), nn.MultiheadAttention(8, 2, batch_first=True)

    def forward(self, ids):
        x, later = self.embedding(ids), torch.ones(ids.shape[1], ids.shape[1]).triu(1).bool()
        q, k, v = self.three(x).unflatten(2, (3, 2, 4)).permute(2, 0, 3, 1, 4)
        if self.way == "layer":
            return self.output(self.heads(x, x, x, attn_mask=later)[0])
        if self.way == "fused":
            gathered = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        else:
            scores = torch.einsum("bhqd,bhkd->bhqk", q, k) / 2
            if self.way == "biased":
                scores = scores + torch.arange(ids.shape[1])
            gathered = scores.masked_fill(later, -1e9).softmax(-1) @ v
        return self.output(gathered.transpose(1, 2).flatten(2))


def own(module):
    recipe = Own(type("Net", (module,), {}) if isinstance(module, type) else attending(module))
    blueprint = recipe.blueprint(len(WORDS.vocabulary))
    return network_of(WORDS.vocabulary, blueprint, weights_of(build(blueprint)), 0, 1)


def attending(way):
    return type("Net", (Attends,), {"way": way})


OWN = {"lecture": AsInTheLecture, "fused": "fused", "layer": "layer"}


def network_called(name):
    if name.startswith("example"):
        return random_network(example(name.split()[1]), WORDS)
    return own(OWN[name]) if name in OWN else random_network(RECIPES[name], WORDS)


def every_step(network, word):
    walk = walk_through(network, word, 1)
    return [passes_through(network, walk, key) for key in passes_through(network, walk, "").steps]


def card(passes, symbol):
    return next(stage for stage in passes.stages if stage.title.split()[0] == symbol)


@pytest.mark.parametrize(
    ("name", "formulas_for"),
    [
        ("bigram", "Cross-entropy embedding"),
        ("example gru", "Cross-entropy Linear add mul rsub tanh sigmoid Embedding"),
        ("example microgpt", "Cross-entropy Linear add relu matmul softmax div Embedding"),
        ("mlp-batch-norm", "Cross-entropy Linear Tanh BatchNorm1d Embedding"),
        ("wavenet", "Cross-entropy Linear Tanh BatchNorm1d Embedding"),
        ("lstm", "Cross-entropy Linear Embedding"),
        ("transformer", "Cross-entropy Linear add matmul Softmax div Embedding"),
        ("lecture", "Cross-entropy Linear tanh BatchNorm1d add matmul getitem"),
        ("layer", "Cross-entropy Linear Embedding"),
    ],
)
def test_each_formula_gives_autograds_gradient(name, formulas_for):
    compared = {}
    for passes in every_step(network_called(name), "ca" if "gru" in name else "cabba"):
        for stage in passes.stages:
            assert all(len(grid.values) == len(stage.rows) for grid in stage.grids)
            if stage.grids[0].name == "By the formula":
                by_formula, by_autograd = (grid.values for grid in stage.grids)
                assert by_formula == approx(by_autograd, abs=1e-12)
                kind = passes.shown.split()[1]
                compared[kind] = compared.get(kind) or by_autograd.any()
    assert [kind for kind in compared if compared[kind]] == formulas_for.split()


def test_the_formula_shown_is_the_formula_and_not_autograd(monkeypatch):
    monkeypatch.setattr(formulas, "tanh_backward", lambda y, dy: 2 * (1 - y**2) * dy)
    network = network_called("wavenet")
    shown = card(passes_through(network, walk_through(network, "ab", 0), "back Tanh 1"), "dx")
    assert shown.grids[0].values == approx(2 * shown.grids[1].values)
    assert f"at most {np.abs(shown.grids[1].values).max():.1g}" in shown.about


@pytest.mark.parametrize(
    ("name", "step", "symbol", "weight"),
    [
        ("mlp-batch-norm", "back Embedding 1", "dC", "embedding.weight"),
        ("lecture", "back matmul 1", "dW", "W1"),
        ("lstm", "back LSTM 1", "dweight_hh_l0", "recurrent.weight_hh_l0"),
    ],
)
def test_a_weights_gradient_is_the_one_that_training_would_use(name, step, symbol, weight):
    network = network_called(name)
    passes = passes_through(network, walk_through(network, "cab", 0), step)
    module = network.adapter.module.train()
    F.cross_entropy(module(torch.tensor([[0, 3, 1, 2]]))[0], torch.tensor([3, 1, 2, 0])).backward()
    shown, real = card(passes, symbol).grids[-1].values, module.get_parameter(weight).grad.numpy()
    assert shown == approx(real[: len(shown)], abs=1e-5)


def test_the_steps_go_forward_to_the_words_loss_and_then_back():
    network = network_called("mlp-tanh-sgd")
    steps = every_step(network, "cab")
    kinds = [passes.shown.split()[1] for passes in steps]
    assert kinds[1:6] == kinds[:5:-1] == ["Embedding", "Linear", "Tanh", "Linear", "Cross-entropy"]
    assert steps.pop(0).stages[0].grids[0].values.ravel().tolist() == [0, 3, 1, 2]
    titles = [stage.title for stage in steps[3].stages]
    assert titles == ["y  [4, 5]", "x  [4, 12]", "W  [5, 12]", "b  [5]"]
    y, x, W, b = (stage.grids[0].values for stage in steps[3].stages)
    assert x @ W.T + b == approx(y, abs=1e-5)
    assert card(steps[4], "logits").rows == (". → c", "c → a", "a → b", "b → .")
    loss = np.mean(walk_through(network, "cab", 0).losses)
    assert card(steps[4], "loss").grids[0].values.item() == approx(loss, abs=1e-5)


def test_a_step_back_shows_each_term_of_its_formula():
    network = network_called("example gru")
    walk = walk_through(network, "cab", 0)

    def shown(step):
        stages = passes_through(network, walk, step).stages
        return {stage.title.split("  ")[0]: stage.grids[0].values for stage in stages}

    back = shown("back mul 2 @3")
    assert (back["da"], back["db"]) == (
        approx(back["b"] * back["dy"]),
        approx(back["a"] * back["dy"]),
    )
    back = shown("back tanh 1 @3")
    assert back["dx"] == approx((1 - back["y"] ** 2) * back["dy"])
    back = shown("back Cross-entropy 1")
    assert back["dlogits"] == approx((back["softmax(logits)"] - back["one_hot(targets)"]) / 4)
    dy = card(passes_through(network, walk, "back sigmoid 2 @3"), "dy")
    assert dy.about == "This is the sum of the gradients from mul (2) and rsub."


class Rotary(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.embedding, self.output = nn.Embedding(size, 4), nn.Linear(4, size)

    def forward(self, ids):
        x = torch.view_as_complex(self.embedding(ids).unflatten(2, (2, 2)))
        turned = x * (1j * torch.arange(ids.shape[1])).exp()[:, None]
        return self.output(torch.view_as_real(turned).flatten(2))


def test_complex_numbers_go_back_too():
    network = own(Rotary)
    back = passes_through(network, walk_through(network, "cab", 0), "back mul 1")
    dx, dy = (card(back, symbol).grids[0].values for symbol in ("dx", "dy"))
    assert np.linalg.norm(dx, axis=1) == approx(np.linalg.norm(dy, axis=1))  # a turn keeps lengths


def test_a_hand_written_gru_shows_its_gates_and_its_state_over_time():
    network = network_called("example gru")
    walk = walk_through(network, "cab", 3)
    layers = {stage.title: stage.grids[0].values for stage in insides_of(network, walk).stages}
    assert [*layers] == ["embedding", "reset", "update", "new", "state"]
    kept, new, state = layers["update"], layers["new"], layers["state"]
    assert state[1:] == approx(kept[1:] * state[:-1] + (1 - kept[1:]) * new[1:], abs=1e-5)
    values, gradients = card(passes_through(network, walk, "forward loop 1"), "update").grids
    at_step_3 = card(passes_through(network, walk, "back sigmoid 2 @3"), "dy").grids[0]
    assert (values.values, gradients.values[2]) == (approx(kept), approx(at_step_3.values[0]))


@pytest.mark.parametrize("word", ["a", "cab", "abcd" * 6])
@pytest.mark.parametrize("way", ["transformer", "fused", "layer", "einsum"])
def test_each_part_of_a_head_leads_to_the_next_and_the_last_is_what_the_network_used(way, word):
    network = network_called(way) if way == "transformer" else own(way)
    walk, module, used = walk_through(network, word, 99), network.adapter.module, []
    heads = heads_of(network, walk)
    for head in heads:
        q, k, scores, masked, shares, v, gathered = (head.parts[name] for name in PARTS)
        assert scores == approx(q @ k.T / 2, abs=1e-4)
        assert masked == approx(np.where(np.tri(len(q)), scores, -np.inf), abs=1e-4)
        assert shares == approx(np.exp(masked) / np.exp(masked).sum(1)[:, None], abs=1e-5)
        assert gathered == approx(shares @ v, abs=1e-5)

    reader = module.block[1].merge if way == "transformer" else module.output
    reader.register_forward_pre_hook(lambda _, inputs: used.append(inputs[0][0].detach().numpy()))
    module(torch.tensor([[0, *walk.ids]]))
    last = np.hstack([h.parts["Weighted values"] for h in heads if h.block == heads[-1].block])
    if way == "layer":
        last = module.heads.out_proj(torch.tensor(last).float()).detach().numpy()
    assert last == approx(used[0], abs=1e-4)


def test_scores_that_are_more_than_a_product_are_not_passed_off_as_one():
    network = own("biased")
    head = heads_of(network, walk_through(network, "cab", 3))[0]
    assert set(head.parts) == {"Mask", "Softmax", "Values", "Weighted values"}


@pytest.mark.parametrize(
    ("recipe", "levels"),
    [
        (WaveNet(context=8, width=6), [".. .. .d ca", ".... .dca", ".....dca"]),
        (WaveNet(context=2, width=6), ["ca"]),
        (MLP(context=4, depth=2, width=6), [".dca", ".dca"]),
    ],
)
def test_the_tree_says_which_tokens_each_level_has_merged(recipe, levels):
    network = random_network(recipe, WORDS)
    walk = walk_through(network, "dcab", 3)
    tree = tree_of(network, walk)
    merged = [["".join(tree.tokens[p] for p in node.places) for node in row] for row in tree.levels]
    assert [" ".join(row) for row in merged] == levels
    top = network_insides(network, walk).stages[-1].grids[0].values[3]
    assert tree.levels[-1][0].values == approx(top, abs=1e-5)
