"""Which model is best, and the rule that keeps that judgement fair."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import reduce

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted, Recipe, new_id
from bigram_gui.project import edits
from bigram_gui.project.project import ListEdit, ProjectList
from bigram_gui.project.runs import with_results
from bigram_gui.project.sweep import SweepRun, best


def may_train_on(begun_on: Dataset, words: ProjectList) -> bool:
    """Whether a run may go on. After another split, it would learn words that are now held out."""
    return begun_on.is_split_like(words.dataset)


def ranked(words: ProjectList) -> list[Fitted]:
    """The models whose validation NLL is a fair measure, the best per letter first."""
    fair = [
        fitted
        for fitted in words.models
        if fitted.validation_nll is not None
        and fitted.dataset.holds_out_like(words.dataset)
        and not fitted.recipe.why_flattered(words.dataset)
    ]
    return sorted(fair, key=lambda fitted: fitted.nll_per_letter)


def blendable(words: ProjectList) -> list[Fitted]:
    """The trained networks that have not seen the list's validation words."""
    fair = (f for f in words.models if f.dataset.validation and f.comparable_on(words.dataset))
    return [f for f in fair if f.trained and not (f.parts or f.model.why_unusable)]


def can_refit(fitted: Fitted, words: ProjectList) -> bool:
    """Whether the list has words that the model never saw."""
    edited_since = fitted.dataset.listed is not words.dataset.listed
    return edited_since or fitted.dataset.holdout_seed is not None


def can_join_the_ranking(fitted: Fitted, words: ProjectList) -> bool:
    """Whether training it again would give it a rank. One refitted on every word is meant so."""
    is_apart = not (fitted.dataset.holds_out_like(words.dataset) or fitted.on_every_word)
    return is_apart and fitted.trained and words.dataset.validation is not None


def train_on_the_split(words: ProjectList, model_ids: Collection[str]) -> Task[ListEdit]:
    """Each in its own place, with the same settings, for as many steps as it had taken."""
    again = []
    for old in words.models:
        if old.id in model_ids and can_join_the_ranking(old, words):
            recipe = old.recipe
            if old.history is not None and len(old.history) < old.history.steps_planned:
                recipe = recipe.changed(steps=len(old.history))
            again.append((yield from recipe.fit(words.dataset)).in_place_of(old))
    return lambda now: reduce(ProjectList.replacing, again, now)


def keep_model(words: ProjectList, recipe: Recipe, ready: Iterable[Fitted]) -> Task[ListEdit]:
    """Select an experiment's run. Unless it is among those `ready`, it is trained again."""
    if not recipe.trained:
        return (yield from edits.choose(words, recipe))

    def is_it(fitted: Fitted) -> bool:
        is_alike = fitted.recipe == recipe and fitted.comparable_on(words.dataset)
        return is_alike and fitted.ran_as_planned

    if there := next(filter(is_it, words.models), None):
        return lambda now: now.selecting(there.id)
    new = next(filter(is_it, ready), None) or (yield from recipe.fit(words.dataset))
    new = replace(new, id=new_id())
    return lambda now: with_results(now, [new]).selecting(new.id)


def find_best(words: ProjectList, trials: list[SweepRun]) -> Task[ListEdit]:
    """Add the winner of a sweep, and select it, unless a model that is there does better."""
    add_winner = yield from edits.choose(words, best(trials).recipe)

    def select_best(now: ProjectList) -> ProjectList:
        now = add_winner(now)
        fair = [fitted for fitted in ranked(now) if not fitted.model.why_unusable]
        return now.selecting(fair[0].id) if fair else now

    return select_best
