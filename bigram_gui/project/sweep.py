"""Trying many recipes on one split: count models all at once, and networks side by side."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from bigram_gui.core.children import side_by_side
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.counts import MAX_CONTEXT, Counts, SharedCounts, SweptRecipe
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.kinds.side_by_side import as_a_share, fit_side_by_side
from bigram_gui.kinds.training import NetworkRecipe

CONTEXTS = tuple(range(MAX_CONTEXT + 1))
SMOOTHINGS = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
_POINTS = 40  # that are kept of a run's training curve

Points: TypeAlias = tuple[tuple[int, float], ...]  # steps done, and NLL


@dataclass(frozen=True)
class SweepRun:
    """What is kept of a run. Its weights are not: the recipe gives the very same ones again."""

    recipe: Recipe  # with no setting left open, unless it failed
    train_nll: float | None = None
    validation_nll: float | None = None
    parameters: int | None = None
    seconds: float | None = None
    note: str = ""  # what went wrong
    training: Points = ()
    validation: Points = ()


def best(trials: Sequence[SweepRun]) -> SweepRun:
    """The run with the lowest validation NLL."""
    return min(trials, key=lambda t: math.inf if t.validation_nll is None else t.validation_nll)


def best_of_each_kind(trials: list[SweepRun]) -> list[SweepRun]:
    """The run with the lowest validation NLL, for each kind of model."""
    kinds = dict.fromkeys(trial.recipe.kind for trial in trials)
    return [best([trial for trial in trials if trial.recipe.kind == kind]) for kind in kinds]


def sweep_counts(dataset: Dataset) -> Task[list[SweepRun]]:
    """Every context, with every smoothing and with Kneser-Ney."""
    recipes: list[Recipe] = []
    for context in CONTEXTS:
        recipes += [Counts(context=context, smoothing=k) for k in SMOOTHINGS]
        recipes.append(KneserNey(context=context))
    return try_all(recipes, dataset)


def try_all(
    recipes: Sequence[Recipe],
    dataset: Dataset,
    *,
    glance: bool = False,
    on_model: Callable[[Fitted], object] = lambda _: None,
) -> Task[list[SweepRun]]:
    """Fit every recipe, and keep the figures of each.

    Its progress may carry the trials so far, by index. `on_model` is shown each trained one.
    A `glance` judges networks by their last batches, and so needs no validation words.
    """

    def kept(index: int, outcome: Fitted | SweepRun | BigramError) -> SweepRun:
        if isinstance(outcome, BigramError):
            return SweepRun(recipes[index], note=str(outcome))
        if isinstance(outcome, Fitted):
            on_model(outcome)
            return _trial_of(outcome)
        return outcome

    if len(swept := [each for each in recipes if isinstance(each, SweptRecipe)]) == len(recipes):
        return _counted(swept, dataset)
    if glance:
        return side_by_side([as_a_share(_glance(recipe, dataset)) for recipe in recipes], 1, kept)
    return fit_side_by_side(recipes, dataset, kept)


def _trial_of(fitted: Fitted) -> SweepRun:
    if fitted.has_failed:
        return SweepRun(fitted.recipe, note=fitted.warning)
    losses, size = (fitted.train_nll, fitted.validation_nll), fitted.model.parameters
    trial = SweepRun(fitted.recipe, *losses, size, fitted.seconds, fitted.warning)
    if not (history := fitted.history):
        return trial
    steps = np.unique(np.linspace(1, len(history), _POINTS).round().astype(int)).tolist()
    training = [(step, history.recent_nll(step)) for step in steps]
    return replace(trial, training=_points(training), validation=_points(history.validation))


def _points(pairs: Sequence[Sequence[float]] | np.ndarray) -> Points:
    return tuple((int(step), float(nll)) for step, nll in pairs if math.isfinite(nll))


def _glance(recipe: Recipe, dataset: Dataset) -> Task[SweepRun]:
    """Its NLL is that of its last third, and infinite if the weights overflow."""
    assert isinstance(recipe, NetworkRecipe)
    recipe = yield from recipe.resolved(dataset)
    state = yield from recipe.run(replace(dataset, validation=None))
    if state.has_failed:
        raise BigramError(state.warning)
    nll, size = state.history.nll, state.kept.network.parameters
    reached = float(nll[-len(nll) // 3 :].mean()) if state.checkpoint else math.inf
    seconds, curve = recipe.unmeasured(state, dataset).seconds, _points([*enumerate(nll.tolist())])
    return SweepRun(recipe, reached, None, size, seconds, training=curve)


def _counted(recipes: Sequence[SweptRecipe], dataset: Dataset) -> Task[list[SweepRun]]:
    """The training words are counted once, and the validation words are looked up once."""
    contexts = [recipe.values()["context"] for recipe in recipes]
    shared = SharedCounts(dataset, (yield from dataset.ngrams(max(contexts))))
    trials: dict[int, SweepRun] = {}
    for index in sorted(range(len(recipes)), key=contexts.__getitem__):
        yield Progress("Trying models", len(trials), len(recipes))
        recipe = yield from recipes[index].resolved(dataset)
        model, log_probs = recipe.judged(shared)
        nll = float(0.0 - np.average(log_probs, weights=shared.weights))
        trials[index] = SweepRun(recipe, model.training_nll(), nll, model.parameters)
    return [trials[index] for index in range(len(recipes))]
