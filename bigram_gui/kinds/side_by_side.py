"""Several recipes fitted at once, each on a core of its own. Each gives what it would alone."""

import math
import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from time import monotonic
from typing import Any

from bigram_gui.core.children import Call, cores, in_child, is_child, side_by_side
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task, reported
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.neural.network import try_code
from bigram_gui.neural.own_code import SILENT_SECONDS, run_guarded
from bigram_gui.neural.run_state import RunState
from bigram_gui.neural.torch_loading import why_no_torch

_TRAINING = ("Training", "Learning the list's style")  # the stages that take a fit's time
# Steps in all that take no longer than it does to start a child. A neural table's are quicker.
_FEW_STEPS, _FEW_TABLE_STEPS = 300, 3000
_STATE_SECONDS = 2  # a state holds all the weights, so it is sent seldom


def fit_side_by_side(
    recipes: Sequence[Recipe],
    dataset: Dataset,
    keep: Callable[[int, Any], Any] = lambda _, outcome: outcome,
    *,
    with_states: bool = False,
) -> Task[list[Any]]:
    """Fit several recipes at once, with the results and the progress of `side_by_side`.

    `with_states` adds a recent state of each unfinished run to the progress.
    """
    if any(recipe.needs_validation for recipe in recipes):
        dataset = yield from dataset.with_validation()
    if any(recipe.trained for recipe in recipes) and (reason := why_no_torch()):
        raise BigramError(reason)
    for code in {code for recipe in recipes for code in recipe.codes}:
        yield from try_code(code, len(dataset.vocabulary), int(dataset.train.steps.max()))
    if _is_worth_children(recipes):
        words, at_once = pickle.dumps(portable(dataset)), cores()
        fits = [_fit_in_a_child(recipe, dataset, words, with_states) for recipe in recipes]
    else:
        fits, at_once = [as_a_share(recipe.fit(dataset), with_states) for recipe in recipes], 1
    return (yield from side_by_side(fits, at_once, keep, with_partials=with_states))


def _is_worth_children(recipes: Sequence[Recipe]) -> bool:
    if is_child() or min(cores(), len(recipes)) < 2:
        return False
    if any(isinstance(code.text, type) for recipe in recipes for code in recipe.codes):
        return False  # a class with no source exists only in this process
    work = 0.0
    for recipe in (each for each in recipes if each.trained):
        steps = recipe.values().get("steps")
        few = _FEW_TABLE_STEPS if getattr(recipe, "full_batch", False) else _FEW_STEPS
        work += 1 if steps is None else steps / few
    return work > 1


def as_a_share(fit: Task[Any], with_states: bool = False) -> Task[Any]:
    """The same fit, with progress that rises once from 0 to 1 over all of its stages."""
    share, next_state, state = 0.0, 0.0, None

    def report(progress: Progress) -> Progress:
        nonlocal share, next_state, state
        if progress.label in _TRAINING and progress.total:
            share = max(share, progress.done / progress.total)
        now = progress.partial
        if with_states and isinstance(now, RunState) and now.history and monotonic() > next_state:
            state, next_state = replace(now, frames=(now.kept,)), monotonic() + _STATE_SECONDS
        return Progress(progress.label, share, 1, state, progress.stop)

    return reported(fit, report)


def portable(dataset: Dataset) -> Dataset:
    """The dataset for a child process: without its caches, and the words' places in their file."""
    listed, *given = (WordList(w.words, w.weights) for w in (dataset.listed, *dataset.given_parts))
    return replace(dataset, listed=listed, given_parts=tuple(given))


@lru_cache(maxsize=1)
def _received(words: bytes) -> Dataset:
    dataset: Dataset = pickle.loads(words)
    return dataset


def _fit_in_a_child(
    recipe: Recipe, dataset: Dataset, words: bytes, with_states: bool
) -> Task[Fitted]:
    seconds = SILENT_SECONDS if recipe.codes else math.inf
    call = Call(_fit_there, (recipe, words, with_states), seconds)
    return _on((yield from (run_guarded if recipe.codes else in_child)(call, "Training")), dataset)


def _fit_there(recipe: Recipe, words: bytes, with_states: bool) -> Task[Fitted]:
    return _on((yield from as_a_share(recipe.fit(_received(words)), with_states)), None)


def _on(fitted: Fitted, dataset: Any) -> Fitted:
    """It comes back with no words, and is given the parent's: lists are told apart by identity."""
    parts = tuple(_on(part, dataset) for part in fitted.parts)
    own = dataset and dataset.in_vocabulary(fitted.model.vocabulary)
    return replace(fitted, dataset=own, parts=parts)
