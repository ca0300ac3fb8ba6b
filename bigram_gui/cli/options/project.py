"""From saved work, or from the data, split and model options, to the project to act on."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

from bigram_gui.cli.options.data import (
    READ_OPTIONS,
    SPLIT_OPTIONS,
    add_list_options,
    add_reading_options,
    add_split_options,
    data_files,
    read_dataset,
    with_validation,
)
from bigram_gui.cli.options.flags import OptionGroup, files_read, flags, given
from bigram_gui.cli.options.model import add_model_options, model_options, recipe_from
from bigram_gui.cli.terminal import interrupt, note, run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import Progress, T, Task, finish, reported
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.reading import Reading
from bigram_gui.files.saved.project_file import is_saved_work, open_project
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.project.choosing import can_refit
from bigram_gui.project.consent import allow
from bigram_gui.project.edits import refit
from bigram_gui.project.merging import fitted_already, with_model
from bigram_gui.project.project import Project, list_with
from bigram_gui.project.sweep import best, sweep_counts

# Is offered a way to make the work so far, and may save that as a checkpoint.
Keep: TypeAlias = Callable[[Callable[[], Project]], None]


def add_project_options(
    parser: ArgumentParser, *, several_files: bool = False, uses_model: bool = True
) -> None:
    """Add the options that most commands share, with the everyday ones first."""
    add = OptionGroup(parser, "saved work")
    about = "Use the list and the models of this .bigram file."
    if several_files:
        about += " To mark a class, repeat it or name a folder."
    add.file("--open", about, action="append" if several_files else None)
    add.text("--list", "NAME", "Which of its lists to use. The default is the current one.")
    add.switch("--run-code", "Let the code of the networks in that file run, if you trust it.")
    add_list_options(parser)
    # Every command takes a model's options, so that a script can give them all the same ones.
    add_model_options(OptionGroup(parser, "model", hidden=not uses_model))
    add_split_options(parser)
    add_reading_options(parser)


def refuse_saved_work_as_words(args: Namespace) -> None:
    """Refuse a .bigram file after any option but --open."""
    for path in files_read(Namespace(**vars(args) | {"open": None})):
        if is_saved_work(path):
            raise BigramError(f"{path} is saved work, not a word list. Use --open {path}.")


def load_dataset(args: Namespace) -> tuple[Dataset, Reading]:
    """The words that the options describe, for a command that needs no model."""
    if not (args.open or args.list):
        return read_dataset(args)
    words = open_saved(args).chosen
    return words.dataset, words.reading


@dataclass(frozen=True)
class FitPlan:
    """The words and the recipe that a command will use: all that is known before any training."""

    dataset: Dataset
    reading: Reading
    recipe: Recipe | None  # None takes the saved work's current model
    saved: Project | None = None


def load_project(args: Namespace) -> Project:
    """The project that the options describe, with its model fitted."""
    return carry_out(make_plan(args), args)


def make_plan(args: Namespace) -> FitPlan:
    """Read the words and settle the recipe."""
    if args.open or args.list:
        saved = open_saved(args, may_fit=bool(args.model))
        dataset, reading = saved.chosen.dataset, saved.chosen.reading
        if not args.model:
            return FitPlan(dataset, reading, None, saved)
        recipe = recipe_from(args, saved)
    else:
        saved, recipe = None, recipe_from(args)  # first, so that a mistake is refused at once
        dataset, reading = read_dataset(args, recipe is None or recipe.needs_validation)
    if recipe is None or recipe.needs_validation:
        dataset = with_validation(dataset)
    return FitPlan(dataset, reading, recipe or best(run(sweep_counts(dataset))).recipe, saved)


def carry_out(plan: FitPlan, args: Namespace, keep: Keep | None = None) -> Project:
    """The project with the planned model as its current one, trained if need be."""
    project = _with_the_model(plan, keep)
    words = project.chosen
    if args.refit and not interrupt.came and can_refit(words.current, words):
        project = _refitted(project, keep)
    elif words.current.dataset.listed is not words.dataset.listed:
        note(f"{words.current.name} was trained on the earlier words. --refit trains it again.")
    return project


def _with_the_model(plan: FitPlan, keep: Keep | None) -> Project:
    saved, recipe = plan.saved, plan.recipe
    if saved and recipe and (there := run(fitted_already(saved.chosen, recipe, plan.dataset))):
        if recipe.codes:  # the very code that the user has just named
            saved = run(allow([there]))(saved)
        return resumed(saved.changing(saved.chosen_id, lambda w: w.selecting(there.id)), keep)
    if recipe is None:
        assert saved
        return saved

    def holding(fitted: Fitted) -> Project:
        if saved:
            return saved.changing(saved.chosen_id, lambda words: with_model(words, fitted))
        return Project.of(list_with(fitted, plan.dataset, plan.reading))

    fitted = run(_keeping(recipe.fit(plan.dataset), recipe, plan.dataset, holding, keep))
    note(fitted.warning)
    return holding(fitted)


def resumed(project: Project, keep: Keep | None = None) -> Project:
    """The project with the run of its current model at its planned end."""
    stopped = project.chosen.current
    if stopped.dataset.listed is not project.chosen.dataset.listed:
        raise BigramError(f"The words have changed since {stopped.name} began. Use --refit.")

    def holding(fitted: Fitted) -> Project:
        return project.changing(
            project.chosen_id, lambda w: w.replacing(fitted.in_place_of(stopped))
        )

    task = stopped.recipe.resume(stopped)
    return holding(run(_keeping(task, stopped.recipe, stopped.dataset, holding, keep)))


def _refitted(project: Project, keep: Keep | None) -> Project:
    words = project.chosen

    def holding(fitted: Fitted) -> Project:
        new = replace(fitted, on_every_word=True)
        return project.changing(words.id, lambda now: now.adding(new).selecting(new.id))

    task, whole = refit(words, words.current_id), run(words.dataset.with_holdout(None))
    return project.changing(
        words.id, run(_keeping(task, words.current.recipe, whole, holding, keep))
    )


def _keeping(
    task: Task[T],
    recipe: Recipe,
    dataset: Dataset,
    holding: Callable[[Fitted], Project],
    keep: Keep | None,
) -> Task[T]:
    """The same training, which offers each state of its network as a checkpoint."""

    def offer(progress: Progress) -> Progress:
        if keep and (model := recipe.checkpoint_of(progress.partial, dataset)):
            keep(cache(lambda: holding(finish(model))))
        return progress

    return reported(task, offer)


def open_saved(args: Namespace, *, may_fit: bool = False) -> Project:
    """The work that --open names. Options that it would ignore are refused."""
    if not args.open:
        raise BigramError("--list chooses among the lists of saved work, so it needs --open.")
    extra = [*given(args, [*READ_OPTIONS, *SPLIT_OPTIONS])]
    if args.lists:
        extra.insert(0, "data" if data_files(args) else "built_in")
    if extra:
        raise BigramError(f"--open holds its own words and split, so drop {flags(extra)}.")
    settings = [name for name in given(args, model_options()) if name != "refit"]
    if settings and not may_fit:
        remedy = "" if args.model else ", or name a new one with --model"
        raise BigramError(f"--open holds its own models, so drop {flags(settings)}{remedy}.")
    project = _with_list_chosen(run(open_project(args.open)), args)
    if given(args, ["run_code"]):
        project = run(allow(list(project.chosen.models)))(project)
    return project


def _with_list_chosen(project: Project, args: Namespace) -> Project:
    names = listed([quoted(each.name) for each in project.lists])
    if args.list is None:
        if len(project.lists) > 1:  # the current one is whichever the window showed last
            current = quoted(project.chosen.name)
            note(f"{args.open.name} has {names}. The current list is {current}; --list picks one.")
        return project
    for each in project.lists:
        if each.name == args.list:
            return project.choosing(each.id)
    raise BigramError(f"{args.open.name} has no list {quoted(args.list)}. It has {names}.")
