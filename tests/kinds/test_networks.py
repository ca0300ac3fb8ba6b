"""The recurrent network, the transformer, the lecture's MLP, and blends of them."""

import json

import numpy as np
import pytest
from pytest import approx

from bigram_gui import MLP, RNN, BigramError, Blend, Counts, KneserNey, Neural, Transformer, WaveNet
from bigram_gui.cli.main import main
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from tests.helpers import dataset_of, draw, fit
from tests.neural.helpers import run_of


@pytest.mark.parametrize("recipe", [RNN(), Transformer(), WaveNet()], ids=str)
def test_the_defaults_do_not_memorise_300_names(few_names, recipe):
    fitted = fit(recipe, few_names)
    assert fitted.validation_nll < fit(Counts(), fitted.dataset).validation_nll
    assert sum(word not in few_names.part_of for word in draw(fitted, count=500).words) > 400


@pytest.mark.parametrize("kind", [RNN, Transformer])
def test_it_remembers_the_first_letter_at_the_end_of_the_word(kind):
    words = [f"{letter}{'x' * 5}{letter}" for letter in "ab"]
    fitted = finish(kind(steps=200, dropout=0, l2=0, batch_size=2).train(dataset_of(words)))
    for word in words:
        assert score_word(fitted.model, word).steps[-2].surprise < 0.2  # a guess would be 0.69


@pytest.mark.parametrize("recipe", [RNN(), Transformer()], ids=str)
def test_the_defaults_follow_the_list(names, few_names, recipe):
    long_words = dataset_of(word * 20 for word in few_names.whole.words[:50])
    small, large, long = (finish(recipe.resolved(d)) for d in (few_names, names, long_words))
    assert small.width < large.width
    assert small.steps < large.steps
    assert small.dropout > large.dropout
    assert long.batch_size < small.batch_size


def test_the_lectures_mlp_has_the_lectures_number_of_weights(names):
    network = finish(finish(MLP.lecture().resolved(names)).learner(names)).snapshot()
    assert (network.parameters, network.context) == (11_897, 3)


def test_a_width_is_chosen_that_the_heads_can_share(few_names):
    assert finish(Transformer(heads=5).resolved(few_names)).width == 30


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Transformer(width=50), "4 heads cannot share a width of 50 equally. Make it 48"),
        (lambda: MLP(norm="batch", batch_size=1), "needs at least 2"),
        (lambda: RNN(cell="LSTM"), "is one of lstm, gru"),
        (lambda: WaveNet(context=6), "use 2, 4, 8"),
        (lambda: Blend(network=[]), "takes network="),
        (lambda: Blend(network=[RNN(), Counts()]), "takes network="),
        (lambda: Blend(network="rnn"), "takes network="),
    ],
)
def test_settings_that_cannot_work_are_refused(make, message):
    with pytest.raises(BigramError, match=message):
        make()


def test_a_blend_is_of_the_mlp_unless_told_otherwise():
    assert Blend() == Blend(network=MLP()) == Blend(network=[MLP()])


def test_a_blend_keeps_its_counts_when_its_network_changes():
    counts = KneserNey(context=2)
    changed = Blend(network=RNN(), kneser_ney=counts).changed(steps=7)
    assert changed == Blend(network=RNN(steps=7), kneser_ney=counts)


@pytest.mark.parametrize("recipe", [Neural(l2=2), MLP(optimiser="sgd", l2=2), MLP(l2=2)])
def test_the_penalty_is_what_the_learner_adds(few_names, recipe):
    learner = finish(finish(recipe.resolved(few_names)).learner(few_names))
    nll, loss = learner.losses(0)
    assert recipe.penalty(learner.snapshot()) == approx((loss - nll).item(), abs=1e-5)


@pytest.mark.parametrize("rate", [1e4, 1e6])
@pytest.mark.parametrize(
    "recipe",
    [
        RNN(cell="plain"),
        Transformer(depth=3),
        MLP(norm="none", depth=6, optimiser="sgd"),
        MLP(norm="none", depth=6, l2=0),
        MLP(norm="batch", depth=6, init_scale=100),
    ],
)
def test_a_run_that_explodes_leaves_only_snapshots_that_can_be_used(few_names, recipe, rate):
    dataset = finish(few_names.with_validation())
    for frame in run_of(recipe.changed(steps=12, learning_rate=rate), dataset)[1].frames:
        assert np.isfinite(frame.network.transition_log_probs(dataset.validation)).all()


def test_the_command_line_blends_any_network(tmp_path, few_names, capsys):
    path = tmp_path / "words.txt"
    path.write_text("\n".join(few_names.whole.words))
    options = "--model blend --network transformer --network rnn --heads 2 --steps 5 --json"
    assert main(["fit", "--data", str(path), *options.split()]) == 0
    assert "Blend with Transformer and LSTM" in json.loads(capsys.readouterr().out).values()
    assert main(["fit", "--model", "blend", "--cell", "gru"]) == 2
    assert "blend with mlp has no use for --cell" in capsys.readouterr().err


def test_a_blends_networks_train_side_by_side_as_each_would_alone(few_names, tmp_path):
    (tmp_path / "w.txt").write_text("\n".join(few_names.whole.words))
    options = "--model blend --network mlp --network mlp --steps 160 -o"
    words, work = (str(tmp_path / name) for name in ("w.txt", "a.bigram"))
    assert main(["fit", "--data", words, *options.split(), work]) == 0
    first, second = finish(open_project(tmp_path / "a.bigram")).chosen.current.parts
    assert second.recipe.seed == first.recipe.seed + 1
    assert second.validation_nll == fit(second.recipe, few_names).validation_nll
