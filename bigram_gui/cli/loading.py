"""From the data, split and model options to the work that a command acts on."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.text.dataset import DEFAULT_SEED, Dataset
from bigram_gui.core.text.reading import Reading, ReadOptions, open_source
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load
from bigram_gui.files.saved.project_file import Work, open_work
from bigram_gui.recipes.fitting import fit
from bigram_gui.recipes.settings import KINDS, MLP, Blend, Recipe
from bigram_gui.recipes.sweep import best, sweep_counts

READ_OPTIONS = [field.name for field in fields(ReadOptions)]
_SPLIT_OPTIONS = ["holdout", "split_seed", "validation", "test"]
MODEL_OPTIONS = ["model", "smoothing", "train_seed"]
MODEL_OPTIONS += [field.name for field in fields(MLP) if field.name != "seed"]


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _flags(names: Iterable[str]) -> str:
    return listed([f"--{name.replace('_', '-')}" for name in names])


def load_dataset(args: Namespace) -> tuple[Dataset, Reading]:
    if args.open:
        work = load_work(args)
        return work.dataset, work.reading
    holdout = args.holdout or args.split_seed is not None
    if args.data and args.built_in:
        raise BigramError("Give --data or --built-in, not both.")
    if holdout and (args.validation or args.test):
        raise BigramError("Give --holdout, or --validation and --test, not both.")
    if args.test and not args.validation:
        raise BigramError("--test needs --validation as well.")
    if args.log_weights and not args.weights:
        raise BigramError("--log-weights needs --weights, to name the column.")
    built_in = BUILT_IN[args.built_in or "names"]
    source = open_source(args.data) if args.data else built_in.source()
    options = replace(ReadOptions() if args.data else built_in.options, **given(args, READ_OPTIONS))
    held_out = [open_source(path) for path in (args.validation, args.test) if path]
    dataset, reading = run(load(source, options, *held_out))
    for text in reading.notes:
        note(text)
    if holdout:
        seed = DEFAULT_SEED if args.split_seed is None else args.split_seed
        dataset = run(dataset.with_holdout(seed))
    return dataset, reading


def load_work(args: Namespace) -> Work:
    if args.open:
        if extra := given(
            args, ["data", "built_in", *READ_OPTIONS, *_SPLIT_OPTIONS, *MODEL_OPTIONS]
        ):
            raise BigramError(f"--open holds its own words and models, so drop {_flags(extra)}.")
        return run(open_work(args.open))
    recipe = _recipe(args)  # before the list is read, so that a mistake is refused at once
    dataset, reading = load_dataset(args)
    if recipe is None or recipe.kind in (MLP.kind, Blend.kind):
        dataset = with_validation(dataset)
    fitted = run(fit(recipe or best(run(sweep_counts(dataset))).recipe, dataset))
    note(fitted.warning)
    return Work(dataset, reading, (fitted,))


def with_validation(dataset: Dataset) -> Dataset:
    split = run(dataset.with_validation())
    if split is not dataset:
        note("This needs validation words, so the list was split 80/10/10, as --holdout does.")
    return split


def _recipe(args: Namespace) -> Recipe | None:
    """None asks for the best count model."""
    settings = given(args, MODEL_OPTIONS)
    name = settings.pop("model", "counts")
    kind = MLP if name == Blend.kind else KINDS.get(name)
    takes = {"train_seed" if f.name == "seed" else f.name for f in fields(kind)} if kind else set()
    if unused := [option for option in settings if option not in takes]:
        raise BigramError(f"--model {name} has no use for {_flags(unused)}.")
    if "train_seed" in settings:
        settings["seed"] = settings.pop("train_seed")
    if name == Blend.kind:
        return Blend(mlp=MLP(**settings))
    return kind(**settings) if kind else None
