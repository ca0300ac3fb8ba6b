"""Saved work can hold a user's code. Opening it runs none of that; this is how leave is given."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from bigram_gui.core.progress import Task
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.kinds.training import measured
from bigram_gui.neural.own_code import Code
from bigram_gui.project.project import Project


def all_models(project: Project) -> list[Fitted]:
    """The models of every list in a project."""
    return [fitted for words in project.lists for fitted in words.models]


def withheld(models: Iterable[Fitted]) -> list[Code]:
    """The code in these models that has not been allowed to run."""
    return [code for fitted in models for code in fitted.recipe.codes if not code.allowed]


def ready_for_use(project: Project) -> Task[Project]:
    """Load a project's networks, and make a model that can be used current in each list."""
    for fitted in all_models(project):
        if not fitted.model.why_unusable:
            yield from fitted.model.warm_up()
    lists = tuple(words.selecting(words.usable[0].id) for words in project.lists)
    return replace(project, lists=lists)


def allow(models: list[Fitted]) -> Task[Callable[[Project], Project]]:
    """Lets their code run, after its trial. Code that fails that stays withheld.

    A run that was copied while it went on has no NLL until now. The edit puts that in.
    """
    scored: list[Fitted] = []

    def with_scores(project: Project) -> Project:
        for fitted in scored:
            project = replace(project, lists=tuple(w.replacing(fitted) for w in project.lists))
        return project

    for fitted in models:
        codes = withheld([fitted])
        try:
            for code in codes:
                code.allowed = True
            if codes:
                yield from fitted.model.warm_up()
                if math.isnan(fitted.train_nll):
                    scored.append((yield from measured(fitted)))
        except BaseException:  # a cancelled trial has passed no more than a failed one
            for code in codes:
                code.allowed = False
            raise
    return with_scores
