"""Putting a model that was made elsewhere into a project, and finding one that is there."""

from dataclasses import replace

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted, Recipe, new_id
from bigram_gui.project.project import Project, ProjectList, list_with


def fitted_already(words: ProjectList, recipe: Recipe, dataset: Dataset) -> Task[Fitted | None]:
    """The list's model that fitting this recipe on these words would only make again."""
    if not words.dataset.has_words_of(dataset):
        return None
    dataset = dataset.sharing_words_with(words.dataset)
    if recipe.needs_validation:
        dataset = yield from dataset.with_validation()
    recipe = yield from recipe.resolved(dataset)
    return next((f for f in words.models if f.recipe == recipe and f.comparable_on(dataset)), None)


def with_model(words: ProjectList, new: Fitted) -> ProjectList:
    """Add a model to a list and choose it, unless the list has an equal one to choose."""
    new = replace(new, dataset=new.dataset.sharing_words_with(words.dataset), id=new_id())
    for old in words.models:
        alike = old.recipe == new.recipe and old.comparable_on(new.dataset)
        if alike and (
            old.is_same_run(new) if new.trained else old.on_every_word == new.on_every_word
        ):
            return words.selecting(old.id)
    return words.adding(new).selecting(new.id)


def with_list(project: Project, new: ProjectList) -> Project:
    """Add a list's models to the project's list of the same words, or else add the list."""
    home = next((each for each in project.lists if each.dataset.has_words_of(new.dataset)), None)
    if home is None:
        # New ids, since its models may have come from this very project.
        models = tuple(replace(fitted, id=new_id()) for fitted in new.current_first)
        return project.adding(replace(new, models=models, current_id=models[0].id))
    for fitted in reversed(new.current_first):
        home = with_model(home, fitted)
    return project.changing(home.id, lambda _: home).choosing(home.id)


def is_one_bare_list(project: Project) -> bool:
    """Whether it holds one list, models of that list's words, and nothing else."""
    words = project.chosen
    bare_list = list_with(words.current, words.dataset, words.reading)
    bare_list = replace(bare_list, id=words.id, models=words.models)
    on_its_words = all(fitted.dataset.listed is words.dataset.listed for fitted in words.models)
    return on_its_words and project == Project.of(bare_list)
