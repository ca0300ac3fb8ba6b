"""Experiments, a teacher's task, and marking a class."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from bigram_gui._api.models import Words, texts_from
from bigram_gui._api.values import of_type, path_from, plain, warn_of
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions, open_source
from bigram_gui.course.classes import read_class, with_code_run
from bigram_gui.files.lists.loading import typed_source
from bigram_gui.files.saved.project_file import open_project, save_project
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project.experiments import carry_out, planned
from bigram_gui.project.task import checked, with_task

AnyPath = str | PathLike[str]


def sweep(
    words: Words, recipe: Recipe, vary: Mapping[str, Iterable[Any]], *, seeds: int = 1
) -> list[dict[str, Any]]:
    """Run an experiment, such as vary={"width": [32, 64]}, and give one dict for each run."""
    of_type("The words", words, Words, "what load_words gives")
    of_type("The recipe", recipe, Recipe, "one such as MLP()")  # type: ignore[type-abstract]
    for name, values in of_type("vary", vary, Mapping, "a dict of lists").items():  # type: ignore[type-abstract]
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise BigramError(f"Give a list of values for {name}, not {values!r:.60}.")
    experiment = planned(recipe, vary.items(), plain(seeds))
    dataset = finish(words._dataset.with_validation())
    return finish(carry_out(experiment.begun_on(dataset), dataset)).rows()


def compare(
    files: AnyPath | Iterable[AnyPath],
    test: AnyPath | Words | Iterable[str],
    *,
    run_code: bool = False,
) -> list[dict[str, Any]]:
    """Mark the models of some files or of a folder, a dict each. Notes come as warnings."""
    is_one = isinstance(files, str) or not isinstance(files, Iterable)
    if not (places := [path_from(each) for each in ([files] if is_one else files)]):  # type: ignore[union-attr]
        raise BigramError("There are no files to compare.")
    if isinstance(test, str | PathLike):
        source = open_source(path_from(test))
    else:
        words = test._dataset.listed.as_spelt if isinstance(test, Words) else texts_from(test)
        source = typed_source(words)
    read = finish(read_class(places, source, ReadOptions()))
    if run_code:
        read = finish(with_code_run(read, read.waiting))
    marks = read.marks()
    warn_of(*marks.notes)
    return marks.records()


def task(path: AnyPath, text: str | None = None, *, replace: bool = False) -> str:
    """The task in saved work. Given a `text`, it puts that there first."""
    project = finish(open_project(target := path_from(path)))
    if text is None:
        return project.task
    text = checked(of_type("The task", text, str, "text"))
    if project.task not in ("", text) and not replace:
        raise BigramError(f"{target} has another task. Give replace=True to drop it.")
    finish(save_project(with_task(project, text), target))
    return text
