import numpy as np
import pytest
import torch
from pytest import approx

from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.progress import finish
from bigram_gui.neural.optimisers import AdamW
from bigram_gui.neural.probing import probe
from tests.helpers import dataset_of
from tests.neural.helpers import RECIPES, learner_of

every_recipe = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)


@pytest.fixture(scope="module")
def words(names):
    """Enough for a batch to be cut into groups by length."""
    return dataset_of(names.whole.words[:70])


def whole_batches(recipe, words, **changes):
    if recipe.full_batch:
        return learner_of(recipe, words)
    examples = len(words.train.targets) if "context" in recipe.values() else len(words.train)
    return learner_of(recipe.changed(batch_size=examples, **changes), words)


def train(learner, steps, rate=0.03):
    return [learner.step(step, rate)[0] for step in range(steps)]


@every_recipe
def test_the_snapshot_gives_the_loss_that_it_trains_on(words, recipe):
    learner = whole_batches(recipe, words)
    first, *_, last = train(learner, 25)
    assert last < first
    tolerance = 1e-5
    if any("running_mean" in name for name in learner.snapshot().weights):
        train(learner, 100, rate=0)  # its running statistics catch up
        tolerance = 1e-3  # torch keeps the variance over n − 1, and trains with that over n
    nll = finish(mean_nll(learner.snapshot(), words.train))
    assert learner.losses(0)[0].item() == approx(nll, abs=tolerance)


@every_recipe
def test_training_and_probing_leave_torchs_generator_alone(words, recipe):
    global_stream = torch.get_rng_state()
    learner = whole_batches(recipe, words, dropout=0.2)
    train(learner, 2)
    found = probe(whole_batches(recipe, words, dropout=0.2), learner.snapshot())
    assert torch.equal(torch.get_rng_state(), global_stream)

    assert bool(found.activations) != recipe.full_batch
    for name, values in found.activations.items():
        assert values.ndim == 2
        assert found.gradients[name].shape == values.shape
        assert found.gradients[name].any(axis=1).mean() > 0.4  # a word's padding would have none
        assert values.all()  # no dropout
    for name, weight in learner.weights.items():
        assert found.weight_gradients[name].shape == weight.shape


@every_recipe
def test_loading_a_snapshot_recovers_from_an_overflow(words, recipe):
    ruined, fresh = whole_batches(recipe, words), whole_batches(recipe, words)
    train(ruined, 3)
    good = ruined.snapshot()
    untouched = {name: weight.copy() for name, weight in good.weights.items()}
    train(ruined, 3, rate=1e30)
    ruined.load(good, {})
    fresh.load(good, {})
    assert train(ruined, 4) == train(fresh, 4)
    assert all(np.array_equal(good.weights[name], untouched[name]) for name in untouched)


def test_large_first_weights_saturate_tanh_and_start_confidently_wrong(words):
    recipe = RECIPES["mlp-tanh-sgd"]
    healthy, bad = (whole_batches(recipe, words, init_scale=scale) for scale in (1, 100))
    assert train(healthy, 1)[0] == approx(words.uniform_nll, abs=0.02)
    assert train(bad, 1)[0] > words.uniform_nll + 2
    calm, wild = (
        probe(each, each.snapshot()).activations["hidden.0.activation"] for each in (healthy, bad)
    )
    assert np.mean(np.abs(calm) > 0.97) < 0.01
    assert np.mean(np.abs(wild) > 0.97) > 0.9


def test_the_output_layer_starts_at_the_others_scale_unless_it_has_its_own(words):
    def spreads(**scales):
        weights = learner_of(RECIPES["mlp"].changed(**scales), words).weights
        return np.array(
            [weights[f"{n}.weight"].std().item() for n in ("hidden.0.linear", "output")]
        )

    assert spreads(init_scale=30) / spreads() == approx([30, 30])
    assert spreads(init_scale=30, output_scale=2) / spreads() == approx([30, 2])


def test_plain_descent_steps_by_the_rate_times_the_gradient(words):
    learner = whole_batches(RECIPES["mlp-tanh-sgd"], words)
    weight = learner.weights["output.weight"]
    expected = weight.detach() - 0.1 * torch.autograd.grad(learner.losses(0)[1], weight)[0]
    learner.step(0, 0.1)
    assert torch.allclose(weight, expected)


def test_adamw_shrinks_matrices_by_the_rate_times_the_decay_and_leaves_biases():
    weights = {"matrix": torch.full((2, 2), 2.0), "bias": torch.full((2,), 2.0)}
    for weight in weights.values():
        weight.grad = torch.ones_like(weight)
    AdamW(weights, decay=0.5).step(0.1)
    assert weights["matrix"].numpy() == approx(np.full((2, 2), 2 * (1 - 0.1 * 0.5) - 0.1))
    assert weights["bias"].numpy() == approx(np.full(2, 2 - 0.1))


@pytest.mark.parametrize("name", ["mlp", "wavenet", "lstm", "transformer"])
def test_a_recipes_weight_decay_reaches_its_weights(words, name):
    sizes = []
    for decay in (0, 10):
        train(learner := whole_batches(RECIPES[name], words, l2=decay), 5)
        sizes.append(learner.weights["embedding.weight"].norm().item())
    assert sizes[1] < 0.3 * sizes[0]


@pytest.mark.parametrize("name", ["lstm", "transformer"])
def test_words_come_up_by_their_weights(name):
    words = dataset_of(["ab", "ac", "ad", "ae"], weights=[3, 1, 0, 0])
    learner = whole_batches(RECIPES[name], words)
    train(learner, 80)
    train(learner, 40, rate=0.003)
    network = learner.snapshot()
    probs = np.exp(network.next_log_probs(network.after([1])))[0]
    assert probs[2:] == approx([0.75, 0.25, 0, 0], abs=0.03)


def test_dropout_cuts_that_share_of_the_recurrent_connections():
    learner = whole_batches(RECIPES["lstm"], dataset_of(["abc", "cab"]), dropout=0.3, width=40)
    learner.losses(0)[1].backward()
    cut = learner.weights["recurrent.weight_hh_l0"].grad == 0
    assert cut.float().mean().item() == approx(0.3, abs=0.06)
