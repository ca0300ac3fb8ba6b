"""A saved file of format version 3, which every later release must open whole.

Never save the fixture again. version-3.json holds what it gave when it was saved.
"""

import json

import pytest
from pytest import approx

import bigram_gui as lab
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.project.answers import in_full
from tests.helpers import FIXTURES, assert_equal_values, round_trip

FILE = FIXTURES / "version-3.bigram"
TOLD = json.loads(FILE.with_suffix(".json").read_text("utf-8"))


@pytest.fixture(scope="module")
def project():
    return finish(open_project(FILE))


def test_its_models_give_the_scores_and_samples_that_they_gave():
    models = lab.open_models(FILE, run_code=True)
    assert [model.name for model in models] == list(TOLD["models"])
    for model, told in zip(models, TOLD["models"].values(), strict=True):
        assert model.score("plin").nll == approx(told["plin"], abs=1e-5)
        assert model.sample(3, seed=1, draw="fast") == told["samples"]


def test_its_stopped_run_ends_where_it_would_have(project):
    stopped = project.chosen.models[-1]
    assert (stopped.steps_done, stopped.steps_planned) == (7, 12)
    assert finish(stopped.recipe.resume(stopped)).train_nll == approx(TOLD["resumed"], abs=1e-5)


def test_its_picks_and_its_world_are_there(project):
    assert [pick.text for pick in project.names.offer] == TOLD["offered"]
    for topic in ("names", "pseudowords"):
        marked = getattr(project, topic).marked
        assert [[pick.text, pick.state, pick.note] for pick in marked] == TOLD[topic]
    assert [pattern.text for pattern in project.world.patterns] == ["{birds} the {=epithets}"]
    assert project.world.avoided == ("Gander",)


def test_its_homework_and_its_pages_are_there(project):
    (experiment,) = project.chosen.experiments
    losses = [trial.validation_nll for trial in experiment.trials.values()]
    assert sorted(losses) == sorted(TOLD["trials"])
    assert project.task.strip() == "# Week 3\n\nBeat the **MLP**."
    assert in_full(project.answers) == "1.1 ✓ 5"
    assert (project.study.lexicon, project.study.words.typed) == ("english", "milk\ngarden")
    assert (project.view["word"], project.view["tab"]) == ("wren", "names")


def test_it_is_the_same_once_saved_again(project, tmp_path):
    assert_equal_values(round_trip(project, tmp_path / "again.bigram"), project)
