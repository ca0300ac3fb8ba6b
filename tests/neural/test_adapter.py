"""However a module is called, it gives what its `forward` gives."""

import ast

import numpy as np
import pytest
import torch
from pytest import approx

from bigram_gui.core.models.model import as_contexts, padded
from bigram_gui.core.progress import finish
from bigram_gui.kinds.own import Own, copy_to_edit
from bigram_gui.neural.adapter import abilities_of
from tests.helpers import ROOT, dataset_of
from tests.neural.helpers import RECIPES, random_network

WORDS = dataset_of(["abcd", "b", "dcbadcbadcba", "aab"])


@pytest.fixture(params=RECIPES.values(), ids=RECIPES)
def network(request):
    return random_network(request.param, WORDS)


@torch.no_grad()
def by_forward(network, ids):
    logits = network.adapter.module(torch.tensor([[0, *ids]]))[0]
    return logits.double().log_softmax(dim=1).numpy()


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
        assert log_probs[row] == approx(by_forward(network, words[row])[-1], abs=1e-4)


def test_whole_words_are_scored_as_each_alone_is(network):
    many = WORDS.whole.subset(np.arange(200) % 4)
    expected = []
    for word in WORDS.whole.words:
        ids = WORDS.vocabulary.encode(word)
        expected += by_forward(network, ids)[np.arange(len(ids) + 1), [*ids, 0]].tolist()
    assert network.transition_log_probs(many) == approx(expected * 50, abs=1e-4)


def test_advancing_leaves_the_old_state_as_it_was(network):
    state = network.after([1, 2])
    network.advance(state, np.array([3]))
    after = network.next_log_probs(network.advance(state, np.array([4])))
    assert after[0] == approx(by_forward(network, [1, 2, 4])[-1], abs=1e-4)


def test_a_row_of_the_table_is_the_start_of_a_word(network):
    starts = [(2, 1, 3), (), (4,), (1, 1, 3)]
    contexts = as_contexts(*(padded(ids, network.context) for ids in starts))
    expected = np.array([by_forward(network, ids)[-1] for ids in starts])
    assert network.log_probs(contexts) == approx(expected, abs=1e-4)


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_a_copy_is_found_to_have_the_shortcuts_that_ours_declares(recipe):
    copy, size = finish(copy_to_edit(recipe, WORDS)), len(WORDS.vocabulary)
    assert abilities_of(copy.blueprint(size)) == abilities_of(
        finish(recipe.resolved(WORDS)).blueprint(size)
    )


@pytest.mark.parametrize("name", ["mlp", "lstm"])
def test_a_shortcut_that_no_longer_agrees_with_forward_is_not_taken(name):
    text = finish(copy_to_edit(RECIPES[name], WORDS)).code.text
    text = text.replace("return self.predict(", "return 2 * self.predict(")
    abilities = abilities_of(Own(text.replace("return logits", "return 2 * logits")).blueprint(5))
    assert (abilities.predicts, abilities.steps) == (False, False)


def test_each_file_imports_torch_alone():
    sources = {recipe.source()[0] for recipe in RECIPES.values()}
    sources.add((ROOT / "bigram_gui" / "networks" / "starter.py").read_text("utf-8"))
    assert len(sources) == len(list((ROOT / "bigram_gui" / "networks").glob("[!_]*.py")))
    for source in sources:
        nodes = list(ast.walk(ast.parse(source)))
        names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        names += [node.names[0].name for node in nodes if isinstance(node, ast.Import)]
        assert {name.split(".")[0] for name in names} == {"torch"}
