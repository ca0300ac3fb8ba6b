"""What every learner promises, and that its NumPy snapshot is the network that torch trained."""

import numpy as np
import pytest
import torch
from pytest import approx

from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models.mlp import mlp_shapes
from bigram_gui.core.models.rnn import rnn_shapes
from bigram_gui.core.models.transformer import transformer_shapes
from bigram_gui.core.progress import finish
from bigram_gui.neural.mlp import MLPLearner
from bigram_gui.neural.rnn import RecurrentLearner
from bigram_gui.neural.table import TableLearner
from bigram_gui.neural.transformer import TransformerLearner
from tests.helpers import dataset_of


@pytest.fixture(scope="module")
def words(names):
    """Enough for a batch to be cut into groups by length."""
    torch.set_num_threads(1)
    return dataset_of(names.whole.words[:70])


def table(words, dropout):
    return TableLearner(words.vocabulary, words.pairs, 0.01, 1)


def mlp(norm, **choices):
    def make(words, dropout):
        shapes = mlp_shapes(len(words.vocabulary), 3, 4, 12, 2, norm)
        common = whole_batches(len(words.train.targets), dropout)
        return MLPLearner(words.vocabulary, words.train, shapes, **common, **choices)

    return make


def rnn(cell):
    def make(words, dropout):
        shapes = rnn_shapes(len(words.vocabulary), cell, embedding=5, width=12)
        return RecurrentLearner(cell=cell, shapes=shapes, **whole_words(words, dropout))

    return make


def transformer(words, dropout):
    shapes = transformer_shapes(len(words.vocabulary), positions=6, width=12, depth=2)
    return TransformerLearner(depth=2, heads=3, shapes=shapes, **whole_words(words, dropout))


def whole_words(words, dropout):
    batches = whole_batches(len(words.train), dropout)
    return {"vocabulary": words.vocabulary, "corpus": words.train, **batches}


def whole_batches(examples, dropout):
    return {"batch_size": examples, "dropout": dropout, "weight_decay": 0.1, "seed": 1}


LEARNERS = {
    "table": table,
    "mlp": mlp("layer"),
    "mlp-tanh-sgd": mlp("none", activation="tanh", optimiser="sgd", init_scale=3),
    "mlp-batch-norm": mlp("batch", activation="tanh"),
    "lstm": rnn("lstm"),
    "gru": rnn("gru"),
    "plain": rnn("plain"),
    "transformer": transformer,
}
every_learner = pytest.mark.parametrize("make", LEARNERS.values(), ids=LEARNERS)


def train(learner, steps, rate=0.03):
    nlls = []
    for _ in range(steps):
        nll, loss = learner.losses()
        loss.backward()
        learner.update(rate)
        nlls.append(nll.item())
    return nlls


def same_weights(first, second):
    first, second = first.snapshot().weights, second.snapshot().weights
    return all(np.array_equal(first[name], second[name]) for name in first | second)


@every_learner
def test_the_snapshot_gives_the_loss_that_torch_gives(words, make):
    learner = make(words, dropout=0)
    first, *_, last = train(learner, 25)
    assert last < first
    tolerance = 1e-5
    if make is LEARNERS["mlp-batch-norm"]:
        train(learner, 200, rate=0)  # its running statistics catch up
        tolerance = 1e-3  # torch keeps the variance over n − 1, and trains with that over n
    nll = finish(mean_nll(learner.snapshot(), words.train))
    assert learner.losses()[0].item() == approx(nll, abs=tolerance)


@every_learner
def test_a_probe_sees_every_layer_and_disturbs_nothing(words, make):
    global_stream = torch.get_rng_state()
    probed, left_alone = make(words, dropout=0.2), make(words, dropout=0.2)
    for _ in range(3):
        probe = probed.probe()
        assert train(probed, 1) == train(left_alone, 1)
    assert same_weights(probed, left_alone)
    assert torch.equal(torch.get_rng_state(), global_stream)

    assert bool(probe.activations) == bool(probe.nonlinearity) == (make is not table)
    for name, values in probe.activations.items():
        assert values.ndim == 2
        assert probe.gradients[name].shape == values.shape
        assert probe.gradients[name].any()
        assert values.all()  # no dropout, and no padding
    for name, weight in probed.weights.items():
        assert probe.weight_gradients[name].shape == weight.shape


@every_learner
def test_loading_a_snapshot_recovers_from_an_overflow(words, make):
    ruined, fresh = make(words, dropout=0), make(words, dropout=0)
    train(ruined, 3)
    good = ruined.snapshot()
    untouched = {name: weight.copy() for name, weight in good.weights.items()}
    train(ruined, 3, rate=1e30)
    ruined.load(good)
    fresh.load(good)
    assert same_weights(ruined, fresh)
    assert train(ruined, 4) == approx(train(fresh, 4), abs=1e-4)
    assert all(np.array_equal(good.weights[name], untouched[name]) for name in untouched)


def test_large_first_weights_saturate_tanh_and_start_confidently_wrong(words):
    healthy, bad = (mlp("none", activation="tanh", init_scale=s)(words, 0) for s in (1, 100))
    assert train(healthy, 1)[0] == approx(words.uniform_nll, abs=0.02)
    assert train(bad, 1)[0] > words.uniform_nll + 2
    assert np.mean(np.abs(healthy.probe().activations["Layer 1"]) > 0.97) < 0.01
    assert np.mean(np.abs(bad.probe().activations["Layer 1"]) > 0.97) > 0.9


def test_plain_descent_steps_by_the_rate_times_the_gradient(words):
    learner = LEARNERS["mlp-tanh-sgd"](words, dropout=0)
    weight = learner.weights["output.weight"]
    learner.losses()[1].backward()
    expected = weight.detach() - 0.1 * weight.grad
    learner.update(0.1)
    assert torch.allclose(weight, expected)


@pytest.mark.parametrize("name", ["lstm", "transformer"])
def test_words_come_up_by_their_weights(name):
    words = dataset_of(["ab", "ac", "ad", "ae"], weights=[3, 1, 0, 0])
    learner = LEARNERS[name](words, dropout=0)
    train(learner, 80)
    network = learner.snapshot()
    probs = np.exp(network.next_log_probs(network.after([1])))[0]
    assert probs[2:] == approx([0.75, 0.25, 0, 0], abs=0.03)


def test_dropout_cuts_that_share_of_the_recurrent_connections(words):
    learner = LEARNERS["lstm"](words, dropout=0.3)
    learner.losses()[1].backward()
    cut = learner.weights["state.weight"].grad == 0
    assert cut.float().mean().item() == approx(0.3, abs=0.06)
