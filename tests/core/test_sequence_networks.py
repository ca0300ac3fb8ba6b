import numpy as np
import pytest
from pytest import approx

from bigram_gui.core.arrays import log_softmax
from bigram_gui.core.models.model import as_contexts, padded
from bigram_gui.core.models.rnn import RecurrentNetwork, rnn_shapes
from bigram_gui.core.models.transformer import TransformerNetwork, transformer_shapes
from tests.helpers import dataset_of

VOCABULARY = dataset_of(["abcd"]).vocabulary


def random_weights(shapes):
    random = np.random.default_rng(0)
    return {name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}


@pytest.fixture(params=["lstm", "gru", "plain", "transformer"])
def network(request):
    if request.param == "transformer":
        return TransformerNetwork(VOCABULARY, random_weights(transformer_shapes(5, 4, 8, 2)), 2)
    return RecurrentNetwork(VOCABULARY, random_weights(rnn_shapes(5, request.param, 3, 8)))


def alone(network, ids):
    return log_softmax(network.traces(ids)[-1]["logits"])[0]


def test_words_in_a_batch_do_not_affect_each_other(network):
    """The batch has shared prefixes, spans several blocks, and outgrows the position table."""
    random = np.random.default_rng(1)
    words = random.integers(1, 5, (1500, 7))
    state = network.start(len(words))
    for place in range(7):
        picked = random.permutation(len(words))[10:]
        words = words[picked]
        state = network.advance(state[picked], words[:, place])
    log_probs = network.next_log_probs(state)
    for row in range(0, len(words), 150):
        assert log_probs[row] == approx(alone(network, words[row]), abs=1e-4)


def test_advancing_leaves_the_old_state_as_it_was(network):
    state = network.after([1, 2])
    network.advance(state, np.array([3]))
    after = network.next_log_probs(network.advance(state, np.array([4])))
    assert after[0] == approx(alone(network, [1, 2, 4]), abs=1e-5)


def test_a_row_of_the_table_is_the_start_of_a_word(network):
    starts = [(2, 1, 3), (), (4,), (1, 1, 3)]
    contexts = as_contexts(*(padded(ids, network.context) for ids in starts))
    expected = np.array([alone(network, ids) for ids in starts])
    assert network.log_probs(contexts) == approx(expected, abs=1e-5)
    assert log_softmax(network.logits(contexts)) == approx(expected, abs=1e-5)
