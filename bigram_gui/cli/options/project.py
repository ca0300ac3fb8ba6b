"""From saved work, or from the data, split and model options, to the project to act on."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.data import (
    READ_OPTIONS,
    SPLIT_OPTIONS,
    add_data_options,
    add_split_options,
    data_files,
    read_dataset,
    with_validation,
)
from bigram_gui.cli.options.given import flags, given
from bigram_gui.cli.options.model import add_model_options, model_options, recipe_from
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.reading import Reading
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.project.choosing import can_refit
from bigram_gui.project.edits import refit
from bigram_gui.project.project import Project, list_with
from bigram_gui.project.sweep import best, sweep_counts


def add_project_options(parser: ArgumentParser, *, json: bool = True) -> None:
    parser.add_argument("--open", type=Path, metavar="FILE", help="use saved work")
    parser.add_argument(
        "--list", metavar="NAME", help="which of its lists (default: the current one)"
    )
    if json:
        parser.add_argument("--json", action="store_true", help="print JSON")
    add_data_options(parser)
    add_split_options(parser)
    add_model_options(parser)


def word_files(args: Namespace) -> list[Path]:
    """The files that words are read from, which no output may replace."""
    return [*data_files(args), *given(args, ["validation", "test"]).values()]


def load_dataset(args: Namespace) -> tuple[Dataset, Reading]:
    """For a command that needs no model."""
    if not (args.open or args.list):
        return read_dataset(args)
    words = open_saved(args).chosen
    return words.dataset, words.reading


def load_project(args: Namespace) -> Project:
    project = open_saved(args) if args.open or args.list else _fit(args)
    words = project.chosen
    if args.refit and can_refit(words.current, words):
        project = project.changing(words.id, run(refit(words, words.current_id)))
    elif words.current.dataset.listed is not words.dataset.listed:
        note(f"{words.current.name} was trained on the earlier words. --refit trains it again.")
    return project


def open_saved(args: Namespace) -> Project:
    if not args.open:
        raise BigramError("--list chooses among the lists of saved work, so it needs --open.")
    extra = [*given(args, [*READ_OPTIONS, *SPLIT_OPTIONS, *model_options()])]
    if args.lists:
        extra.insert(0, "data" if data_files(args) else "built_in")
    if extra := [name for name in extra if name != "refit"]:
        raise BigramError(f"--open holds its own words and models, so drop {flags(extra)}.")
    project = run(open_project(args.open))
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


def _fit(args: Namespace) -> Project:
    recipe = recipe_from(args)  # before the list is read, so that a mistake is refused at once
    dataset, reading = read_dataset(args)
    if recipe is None or recipe.needs_validation:
        dataset = with_validation(dataset)
    recipe = recipe or best(run(sweep_counts(dataset))).recipe
    fitted = run(recipe.fit(dataset))
    note(fitted.warning)
    return Project.of(list_with(fitted, dataset, reading))
