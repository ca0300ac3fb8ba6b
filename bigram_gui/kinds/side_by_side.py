"""Several recipes fitted at once, each on a core of its own. Each gives what it would alone."""

import math
import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from time import monotonic
from typing import Any

from bigram_gui.core.children import Call, ChildDied, cores, is_child, side_by_side
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task, reported
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.neural.network import try_code
from bigram_gui.neural.own_code import SILENT_SECONDS, cause_of
from bigram_gui.neural.run_state import RunState
from bigram_gui.neural.torch_loading import why_no_torch

_TRAINING = ("Training", "Learning the list's style")  # the stages that take a fit's time
# Steps in all that take no longer than it does to start a child. A neural table's are quicker.
_FEW_STEPS, _FEW_TABLE_STEPS = 300, 3000
_STATE_SECONDS = 2  # a state holds all the weights, so it is sent seldom


def fit_side_by_side(
    recipes: Sequence[Recipe],
    dataset: Dataset,
    keep: Callable[[Any], Any] = lambda each: each,
    states: dict[int, Any] | None = None,
) -> Task[list[Any]]:
    """Fit several recipes at once.

    For each recipe its Fitted or its BigramError, and then what `keep` makes of that.
    Its progress is that of `side_by_side`, wherever the work is done. `states` is kept up to date
    with a recent state of each run that has begun.
    """
    if any(recipe.needs_validation for recipe in recipes):
        dataset = yield from dataset.with_validation()
    if any(recipe.trained for recipe in recipes) and (reason := why_no_torch()):
        raise BigramError(reason)
    for code in {code for recipe in recipes for code in recipe.codes}:
        yield from try_code(code, len(dataset.vocabulary), int(dataset.train.steps.max()))
    if not _is_worth_children(recipes):
        return (yield from one_by_one([recipe.fit(dataset) for recipe in recipes], keep, states))

    def returned(outcome: Fitted | BigramError) -> Any:
        if isinstance(outcome, ChildDied) and any(recipe.codes for recipe in recipes):
            outcome = BigramError(cause_of(outcome, round(outcome.silence)))
        return keep(outcome if isinstance(outcome, BigramError) else _on(outcome, dataset))

    words = pickle.dumps(portable(dataset))
    calls = [
        Call(
            _fit_there,
            (recipe, words, states is not None),
            SILENT_SECONDS if recipe.codes else math.inf,
        )
        for recipe in recipes
    ]
    return (yield from side_by_side(calls, "Training", returned, states))


def one_by_one(
    fits: Sequence[Task[Any]],
    keep: Callable[[Any], Any] = lambda each: each,
    states: dict[int, Any] | None = None,
) -> Task[list[Any]]:
    """As `fit_side_by_side`, in this process."""
    outcomes: dict[int, Any] = {}

    def report(progress: Progress) -> Progress:
        if states is not None and progress.partial:
            states[len(outcomes)] = progress.partial
        done = len(outcomes) + progress.done
        return Progress("Training", done, len(fits), dict(outcomes), progress.stop)

    for index, fit in enumerate(fits):
        try:
            outcome = yield from reported(_as_a_share(fit, with_states=states is not None), report)
        except BigramError as error:
            outcome = error
        outcomes[index] = keep(outcome)
    return [*outcomes.values()]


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


def _as_a_share(fit: Task[Any], *, with_states: bool = False) -> Task[Any]:
    """Its progress rises once, from 0 to 1, though each of its stages counts for itself."""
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


def _fit_there(recipe: Recipe, words: bytes, with_states: bool) -> Task[Fitted]:
    fitted: Fitted = yield from _as_a_share(recipe.fit(_received(words)), with_states=with_states)
    return _on(fitted, None)


def _on(fitted: Fitted, dataset: Any) -> Fitted:
    """It comes back with no words, and is given the parent's: lists are told apart by identity."""
    parts = tuple(_on(part, dataset) for part in fitted.parts)
    own = dataset and dataset.in_vocabulary(fitted.model.vocabulary)
    return replace(fitted, dataset=own, parts=parts)
