"""Experiments to the schema, and back. They hold figures, and neither weights nor words."""

from dataclasses import replace

from bigram_gui.core.errors import require
from bigram_gui.files.saved.schema import SavedExperiment, SavedTrial
from bigram_gui.kinds.recipe import KINDS
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.project.experiments import Experiment, planned
from bigram_gui.project.sweep import SweepRun


def packed(experiment: Experiment) -> SavedExperiment:
    """An experiment as it is saved."""
    trials = [
        SavedTrial(
            place=place,
            settings=trial.recipe.values(),
            losses=[
                None if n is None else repr(n) for n in (trial.train_nll, trial.validation_nll)
            ],
            parameters=trial.parameters,
            seconds=trial.seconds,
            note=trial.note,
            training=trial.training,
            validation=trial.validation,
        )
        for place, trial in experiment.trials.items()
    ]
    return SavedExperiment(
        id=experiment.id,
        kind=experiment.recipe.kind,
        settings=experiment.recipe.saved(),
        varied=dict(experiment.varied),
        seeds=experiment.seeds,
        glance=experiment.glance,
        words=experiment.words,
        trials=trials,
    )


def unpacked(told: SavedExperiment) -> Experiment:
    """A saved experiment, checked against its plan."""
    recipe = KINDS[told.kind].restored(told.settings)
    experiment = planned(recipe, told.varied.items(), told.seeds)
    is_of_rates = isinstance(recipe, NetworkRecipe) and [*told.varied] == ["learning_rate"]
    require(is_of_rates or not told.glance, "an experiment's short runs are not of rates")
    trials = {}
    for each in told.trials:
        require(each.place < len(experiment.plan), "an experiment has a run outside its plan")
        train_nll, validation_nll = (None if text is None else float(text) for text in each.losses)
        trials[each.place] = SweepRun(
            recipe.changed(**each.settings),
            train_nll,
            validation_nll,
            each.parameters,
            each.seconds,
            each.note,
            each.training,
            each.validation,
        )
    return replace(experiment, glance=told.glance, words=told.words, trials=trials, id=told.id)
