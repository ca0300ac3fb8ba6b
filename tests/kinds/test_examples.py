import pytest

from bigram_gui.kinds.examples import EXAMPLES, example
from bigram_gui.neural.trial import try_out
from tests.helpers import dataset_of
from tests.neural.helpers import learner_of

WORDS = dataset_of(["abcd", "abdc", "dcba"])


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_passes_the_trial_with_long_words_and_learns(name, monkeypatch):
    recipe = example(name).changed(batch_size=15)
    graph = try_out(recipe.code, 27, longest=40)
    assert not graph.unused
    assert graph.parameters == {"bigram": 729, "microgpt": 4192}.get(name, graph.parameters)
    monkeypatch.setattr("bigram_gui.kinds.own.is_child", lambda: True)  # it has had its trial
    learner = learner_of(recipe, WORDS)
    losses = [learner.step(step, recipe.learning_rate or 0.005)[0] for step in range(50)]
    assert losses[-1] < WORDS.uniform_nll - 0.4
