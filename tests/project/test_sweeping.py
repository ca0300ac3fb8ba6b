from dataclasses import replace

import pytest
from pytest import approx

from bigram_gui import MLP, RNN, BigramError, Blend, Counts, KneserNey, Neural, Own, Starter
from bigram_gui.core.progress import finish, reported
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.project.choosing import keep_model
from bigram_gui.project.experiments import (
    carry_out,
    finding_a_rate,
    planned,
    setting_of,
    typed_values,
)
from bigram_gui.project.findings import favourite, points_of, verdict
from bigram_gui.project.sweep import SweepRun
from tests.helpers import assert_equal_values, dataset_of, fit, project_of, round_trip


@pytest.fixture(scope="module")
def split(few_names):
    return finish(few_names.with_validation())


def done(experiment, dataset):
    return finish(carry_out(experiment.begun_on(dataset), dataset))


@pytest.mark.parametrize(
    ("recipe", "vary", "runs"),
    [
        (Counts(), {"context": [3, 0], "smoothing": [0.1, 2]}, 4),
        (KneserNey(), {"context": [4, 1, 2]}, 3),
        (MLP(steps=3, seed=7), {"width": [4, 8], "optimiser": ["sgd"]}, 4),
    ],
)
def test_each_row_is_what_a_fit_gives(split, recipe, vary, runs):
    rows = done(planned(recipe, vary.items(), 2), split).rows()
    assert len({(*(row[name] for name in vary), row["seed"]) for row in rows}) == runs
    for row in rows:
        alone = fit(recipe.changed(**{n: row[n] for n in recipe.values() if n in row}), split)
        figures = alone.train_nll, alone.validation_nll, alone.model.parameters
        assert (row["train_nll"], row["validation_nll"], row["parameters"]) == approx(figures)


def test_a_stopped_experiment_is_saved_and_ends_as_an_unbroken_one(split, tmp_path):
    def stop_after_two(progress):
        if len(progress.partial.trials) == 2:
            progress.stop()
        return progress

    asked = planned(Neural(steps=3), [("l2", [0, 1])], 2).begun_on(split)
    stopped = finish(reported(carry_out(asked, split), stop_after_two))
    assert [row["l2"] for row in stopped.rows()] == [0, 1]  # one seed of each comes first
    project = project_of(fit(Counts(), split))
    project = project.changing(project.chosen_id, lambda words: words.with_experiment(stopped))
    words = round_trip(project, tmp_path / "w.bigram").chosen
    ended = finish(carry_out(words.experiments[0], words.dataset))
    assert ended.trials[0] == stopped.trials[0]  # with its seconds, so it was not run again
    assert points_of(ended) == points_of(done(asked, split))
    with pytest.raises(BigramError, match="split have changed"):
        finish(carry_out(stopped, finish(split.with_holdout(5))))


@pytest.mark.parametrize("recipe", [Blend(network=[RNN(), Own(FIRST_CODE)]), Starter()], ids=str)
def test_any_kind_is_saved_and_its_code_waits_for_leave(split, tmp_path, recipe):
    trials = {
        0: SweepRun(recipe.changed(steps=1), float("inf"), None, note="x", training=((1, 2.5),))
    }
    experiment = replace(planned(recipe, [("steps", [1, 2])], 2), trials=trials)
    project = project_of(fit(Counts(), split))
    project = project.changing(project.chosen_id, lambda words: words.with_experiment(experiment))
    (opened,) = round_trip(project, tmp_path / "w.bigram").chosen.experiments
    assert opened == experiment
    assert not any(code.allowed for code in opened.recipe.codes)


def test_more_seeds_run_only_what_is_new(split):
    first = done(planned(Neural(steps=2), [("l2", [0, 1])], 1), split)
    more = planned(Neural(steps=2), [("l2", [0, 1])], 3)
    assert more.begun_on(split).learning_from([first]).trials.keys() == {0, 3}
    assert not more.begun_on(finish(split.with_holdout(5))).learning_from([first]).trials


def test_a_kept_run_is_trained_again_to_the_same_weights(split):
    models, words = [], project_of(fit(Counts(), split)).chosen
    asked = planned(MLP(steps=5), [("width", [4])]).begun_on(split)
    recipe = finish(carry_out(asked, split, models.append)).trials[0].recipe
    at_hand, again = (finish(keep_model(words, recipe, ready))(words) for ready in (models, []))
    assert at_hand.current.model is models[0].model
    assert_equal_values(again.current.model.weights, models[0].model.weights)
    assert finish(keep_model(again, recipe, []))(again) == again


def test_a_run_that_fails_gets_a_note_and_the_others_go_on():
    letters = [chr(0x4E00 + number) for number in range(400)]
    wide = finish(dataset_of(letters).with_validation())
    experiment = done(planned(Neural(steps=1), [("context", [2, 1])]), wide)
    assert "The limit is" in experiment.trials[0].note
    assert verdict(experiment).startswith("The best result is context 1")


@pytest.mark.parametrize(
    ("narrow", "wide", "words"),
    [
        (
            [2.0, 2.1, 2.2],
            [2.3, 2.4, 2.5],
            "NLL 2.1000 ± 0.1000. Its gain of 0.3000 over width 8 looks",
        ),
        ([2.0, 2.1, 2.35], [2.3, 2.4, 2.5], "seeds overlap"),
        ([2.0, 2.1], [2.3, 2.4], "three seeds or more"),
    ],
)
def test_the_verdict_tells_a_gain_from_noise(narrow, wide, words):
    trials = {place: SweepRun(MLP(), 1, loss) for place, loss in enumerate(narrow + wide)}
    assert words in verdict(replace(planned(MLP(), [("width", [4, 8])], len(wide)), trials=trials))


@pytest.mark.parametrize("recipe", [Neural(), MLP(steps=100)], ids=str)
def test_the_found_rate_trains_about_as_well_as_the_tuned_one(split, recipe):
    rate = favourite(done(finding_a_rate(recipe.changed(learning_rate=1e5)), split)).values
    found = fit(recipe.changed(**rate), split)
    assert not found.warning
    assert found.validation_nll < fit(recipe, split).validation_nll + 0.1


@pytest.mark.parametrize("text", ["0.5,20,1000", " 0.5, 20, 1e3,", ".5 20 1000", "0.5; 20;1000"])
def test_values_as_people_type_them(text):
    assert typed_values(setting_of(MLP(), "learning-rate"), text) == [0.5, 20, 1000]


@pytest.mark.parametrize(
    "text", ["0,1; 0,5", "0,1 0,5", "0,1,0,5", "1,000", "1 000", "nan", "", "-1"]
)
def test_values_that_could_be_misread_are_refused(text):
    with pytest.raises(BigramError):
        planned(MLP(), [("l2", typed_values(setting_of(MLP(), "l2"), text))])


def test_an_experiment_on_other_weights_is_not_on_this_list(split):
    experiment = planned(Neural(steps=1), [("l2", [0, 1])]).begun_on(split)
    heavier = replace(split.train, weights=split.train.weights * 2)
    assert experiment.is_on(replace(split))
    assert not experiment.is_on(replace(split, train=heavier))
