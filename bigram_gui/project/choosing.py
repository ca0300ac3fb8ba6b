"""Which model is best, and the rule that keeps that judgement fair."""

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.project import edits
from bigram_gui.project.project import ListEdit, ProjectList
from bigram_gui.project.sweep import Trial, best


def may_train_on(begun_on: Dataset, words: ProjectList) -> bool:
    """Whether a run may go on. After another split, it would learn words that are now held out."""
    return begun_on.is_split_like(words.dataset)


def ranked(words: ProjectList) -> list[Fitted]:
    """The models whose validation NLL is a fair measure, the best one first."""
    fair = [
        fitted
        for fitted in words.models
        if fitted.validation_nll is not None
        and fitted.comparable_on(words.dataset)
        and not fitted.recipe.why_flattered(words.dataset)
    ]
    return sorted(fair, key=lambda fitted: fitted.validation_nll or 0)


def blendable(words: ProjectList) -> list[Fitted]:
    """The trained networks that have not seen the list's validation words."""
    fair = (f for f in words.models if f.dataset.validation and f.comparable_on(words.dataset))
    return [f for f in fair if f.trained and not (f.parts or f.model.why_unusable)]


def can_refit(fitted: Fitted, words: ProjectList) -> bool:
    """Whether the list has words that the model never saw."""
    edited_since = fitted.dataset.listed is not words.dataset.listed
    return edited_since or fitted.dataset.holdout_seed is not None


def find_best(words: ProjectList, trials: list[Trial]) -> Task[ListEdit]:
    """Add the winner of a sweep, and select it, unless a model that is there does better."""
    add_winner = yield from edits.choose(words, best(trials).recipe)

    def select_best(now: ProjectList) -> ProjectList:
        now = add_winner(now)
        fair = [fitted for fitted in ranked(now) if not fitted.model.why_unusable]
        return now.selecting(fair[0].id) if fair else now

    return select_best
