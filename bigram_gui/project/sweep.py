"""Trying many settings on the validation words."""

from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.kneser_ney import estimate_kneser_ney
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.counts import MAX_CONTEXT, Counts
from bigram_gui.kinds.fitted import evaluate
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.neural import Neural
from bigram_gui.kinds.recipe import Recipe

SMOOTHINGS = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
PENALTIES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    train_nll: float
    validation_nll: float


def best(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.validation_nll)


def best_of_each_kind(trials: list[Trial]) -> list[Trial]:
    kinds = dict.fromkeys(trial.recipe.kind for trial in trials)
    return [best([trial for trial in trials if trial.recipe.kind == kind]) for kind in kinds]


def sweep_counts(dataset: Dataset) -> Task[list[Trial]]:
    """Every context, with every smoothing and with Kneser-Ney. The words are counted once."""
    validation = dataset.validation
    assert validation
    validation = validation.subset(np.flatnonzero(validation.weights))
    ngrams = yield from dataset.ngrams(MAX_CONTEXT)
    weights, trials = validation.transition_weights, []
    for context in range(MAX_CONTEXT + 1):
        yield (progress := Progress("Trying models", context, MAX_CONTEXT + 1))
        counts = ngrams.shortened(context)
        looked_up = counts.lookup(validation.contexts(context), validation.targets)
        for smoothing in SMOOTHINGS:
            add_k = AddK(dataset.vocabulary, counts, smoothing)
            nll = float(-np.average(add_k.smoothed(*looked_up), weights=weights))
            trials.append(
                Trial(Counts(context=context, smoothing=smoothing), add_k.training_nll(), nll)
            )
        recipe = KneserNey(context=context)
        model = estimate_kneser_ney(dataset.vocabulary, counts)
        fitted = yield from as_stage(evaluate(recipe, model, dataset, 0), progress)
        assert fitted.validation_nll is not None
        trials.append(Trial(recipe, fitted.train_nll, fitted.validation_nll))
    return trials


def sweep_l2(recipe: Neural, dataset: Dataset) -> Task[list[Trial]]:
    """The same network, trained again under each penalty."""
    trials = []
    for done, l2 in enumerate(PENALTIES):
        progress = Progress("Trying penalties", done, len(PENALTIES))
        fitted = yield from as_stage(replace(recipe, l2=l2).fit(dataset), progress)
        assert fitted.validation_nll is not None
        trials.append(Trial(fitted.recipe, fitted.train_nll, fitted.validation_nll))
    return trials
