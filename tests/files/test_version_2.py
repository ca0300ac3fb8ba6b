"""A saved file of format version 2, which every later release must open whole.

Never save the fixture again. version-2.json holds what its models gave before they were saved.
Its starter was cut down to a width of 4, to keep the file small.
"""

import json

import numpy as np
import pytest
from pytest import approx

from bigram_gui.core.measures.scoring import mean_nll, score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import Filters, SampleSettings
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.files.saved import version_2
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.project.name_settings import NameSettings, Share
from tests.helpers import FIXTURES, assert_equal_values, draw, round_trip

MODELS = json.loads((FIXTURES / "version-2.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def project():
    return finish(open_project(FIXTURES / "version-2.bigram"))


def test_its_lists_keep_their_spelling_weights_and_held_out_words(project):
    herbs, rivers, sounds = (each.dataset for each in project.lists)
    assert (herbs.listed.words[-1], herbs.holdout_seed) == ("yarrow", None)
    assert herbs.validation.words == ["belleaf", "fennip"]
    assert herbs.test.words == ["corrow", "tanwort"]
    assert rivers.listed.words[10:12] == ["mcwenna", "zoëne"]
    assert rivers.listed.spelt[10:12] == ["McWenna", "Zoëne"]
    mentions = np.arange(20) % 7 + 1
    assert rivers.listed.counts.tolist() == mentions.tolist()
    assert rivers.listed.weights == approx(np.log1p(mentions))
    assert (rivers.holdout_seed, len(rivers.train)) == (11, 16)
    assert rivers.validation.words == ["loloth", "alath"]
    assert rivers.test.words == ["alomsk", "sevuwy"]
    assert sounds.vocabulary.spelling.split("B L IH K") == ["B", "L", "IH", "K"]
    options = project.chosen.reading.options
    assert (options.weights, options.weighting) == ("mentions", "log1p")


def test_its_models_give_the_scores_and_samples_that_they_gave(project):
    assert [each.name for each in project.lists] == list(MODELS)
    assert (project.chosen.name, project.chosen.current.name) == ("rivers.csv", "LSTM")
    kinds = {fitted.recipe.kind for each in project.lists for fitted in each.models}
    assert kinds == {
        "counts",
        "kneser-ney",
        "neural",
        "mlp",
        "rnn",
        "transformer",
        "blend",
        "starter",
    }
    for words in project.lists:
        for fitted, told in zip(words.models, MODELS[words.name], strict=True):
            assert (fitted.name, fitted.standing(words.dataset)) == (told["name"], told["standing"])
            assert len(fitted.history or ()) == told["steps"]
            measured = finish(mean_nll(fitted.model, fitted.dataset.train))
            assert [fitted.train_nll, measured] == approx([told["train_nll"]] * 2, abs=1e-5)
            scored = score_word(fitted.model, words.dataset.listed.words[0])
            assert scored.nll == approx(told["first_word_nll"], abs=1e-5)
            assert draw(fitted, count=3, seed=1, draw="fast").words == told["samples"]


def test_its_settings_shortlist_and_sheet_are_there(project):
    herbs, rivers, _ = project.lists
    assert project.shortlist == ("Alwenna", "Zoëth")
    assert project.sampler == SampleSettings(
        count=4, seed=2**63 + 1, temperature=0.8, starts_with="a"
    )
    assert project.naming == NameSettings(
        count=12,
        seed=5,
        boldness=0.25,
        like=("Alene",),
        mix=(Share(rivers.id, 2), Share(herbs.id, 1)),
        join=" ",
        filters=Filters(ends_with="th"),
    )
    items = Sheet(
        name="items.csv",
        header=("id", "item", "rating", "group"),
        rows=(("007", "Alëth", "3.50", "near"), ("008", "=zzq", "", "far\nout")),
        word_column=1,
        rating_column=2,
        condition_column=3,
    )
    assert project.sheets == (items,)


@pytest.mark.parametrize(
    ("weights", "named", "weighting"),
    [("n", None, "log1p"), ("n", "type", "type"), (None, None, "token")],
)
def test_its_switch_for_logarithms_becomes_a_weighting(weights, named, weighting):
    options = {"log_weights": True, "weights": weights, "weighting": named}
    version_2._name_the_weighting(options)
    assert options == {"weights": weights, "weighting": weighting}


def test_it_is_the_same_once_saved_again(project, tmp_path):
    assert_equal_values(round_trip(project, tmp_path / "again.bigram"), project)


def test_every_layout_of_a_network_scores_as_it_did():
    """Batch norm, each recurrent cell and each blend, all trained before a word was removed."""
    told = json.loads((FIXTURES / "version-2-networks.json").read_text("utf-8"))
    words = finish(open_project(FIXTURES / "version-2-networks.bigram")).chosen
    word = words.dataset.listed.words[0]
    assert {f.name: score_word(f.model, word).nll for f in words.models} == approx(told, abs=1e-5)
    for fitted in words.models[1:]:
        network = (fitted.parts or [fitted])[0].model
        assert network.parameters == sum(w.numel() for w in network.adapter.module.parameters())
