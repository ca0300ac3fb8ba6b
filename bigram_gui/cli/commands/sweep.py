"""Run an experiment that varies one or two of a model's settings.

It prints a row for each run, with its validation NLL. With --open and no other option, it runs the
experiment that is set up in the window.
"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from bigram_gui.cli.options.data import read_dataset, with_validation
from bigram_gui.cli.options.flags import OptionGroup, flag, flags, given
from bigram_gui.cli.options.model import recipe_from, require_repeatable
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options, open_saved
from bigram_gui.cli.options.saving import Saving
from bigram_gui.cli.terminal import interrupt, note, run
from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.progress import Progress, reported
from bigram_gui.files.atomic import remove
from bigram_gui.files.exports.table_files import records_table
from bigram_gui.files.saved import SUFFIX
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.kinds.training import WatchedRecipe
from bigram_gui.project.edits import new_list, split
from bigram_gui.project.experiments import (
    Experiment,
    carry_out,
    finding_a_rate,
    planned,
    setting_of,
    typed_values,
)
from bigram_gui.project.findings import verdict
from bigram_gui.project.project import Project
from bigram_gui.project.train_requests import experiment_request

EXAMPLE = "--vary context=1,2,3 --vary smoothing=0.1,1"


def add_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "the experiment")
    about = "A setting and the values to try, such as width=32,64. Give it once or twice."
    add.text("--vary", "NAME=A,B", about, action="append")
    add.number("--seeds", "Repeat each run with this many seeds. (default: 1)")
    add.switch("--find-rate", "Try many learning rates instead, with a short run for each.")
    add.switch("--resume", "With --open: finish its latest experiment.")
    add_output_options(parser, f"Write the table to this file, or the work to a {SUFFIX} file.")
    add_project_options(parser)


def main(args: Namespace) -> None:
    ways = len(given(args, ["vary", "find_rate", "resume"]))
    if ways > 1 or (not ways and (args.model or not args.open)):
        raise BigramError(
            "Give one of --vary NAME=A,B, --find-rate and --resume. --open alone runs the "
            "experiment that is set up in the window."
        )
    if unused := [*given(args, ["refit", *["seeds"] * bool(args.find_rate or args.resume)])]:
        raise BigramError(f"This experiment has no use for {flags(unused)}.")
    # A table gets only the whole experiment. Until then, the runs are kept as saved work beside it.
    is_table = bool(args.output) and args.output.suffix.lower() != SUFFIX
    work = args.output.with_suffix(f".unfinished{SUFFIX}") if is_table else args.output
    to_print = Namespace(**vars(args) | {"output": None})
    output = Output(args if is_table else to_print, printed=".csv", slow=True)
    saving = Saving(Namespace(**vars(args) | {"output": work})) if work else None
    project, experiment = _resumed(args) if args.resume else _begun(args)

    def holding(runs: Experiment) -> Project:
        return project.changing(project.chosen_id, lambda words: words.with_experiment(runs))

    def keep(progress: Progress) -> Progress:
        if saving and progress.partial.trials:
            saving.checkpoint(partial(holding, progress.partial))
        return progress

    with interrupt.stopping_runs():
        experiment = run(reported(carry_out(experiment, project.chosen.dataset), keep))
        is_saved = saving and saving.save(holding(experiment), finished=experiment.is_finished)
    if experiment.is_finished:
        has_failed = all(trial.train_nll is None for trial in experiment.trials.values())
        if not has_failed:
            note(verdict(experiment))
            output.give(records_table("runs", experiment.rows()))
        if is_table and work != args.open:
            remove(work)
        if has_failed:
            raise BigramError(verdict(experiment))
        return
    if experiment.trials:  # but not to a file, where they could pass for the whole
        Output(to_print, printed=".csv").give(records_table("runs", experiment.rows()))
        sys.stdout.flush()
    again = f" To go on: bigram sweep --open {work} --resume -o {args.output}"
    done = f"{len(experiment.trials)} of {counted(len(experiment.plan), 'run')}"
    note(f"Stopped after {done}.{again if is_saved else ''}")
    raise KeyboardInterrupt


def _resumed(args: Namespace) -> tuple[Project, Experiment]:
    if not args.open:
        raise BigramError("--resume takes the latest experiment of saved work: give --open.")
    project = open_saved(args)
    if not (every := project.chosen.experiments):
        raise BigramError(f"{args.open.name} holds no experiment on this list.")
    experiment = next((each for each in reversed(every) if not each.is_finished), every[-1])
    for code in experiment.recipe.codes:
        code.allowed = bool(args.run_code)
    return project, experiment


def _begun(args: Namespace) -> tuple[Project, Experiment]:
    """Saved work's current model is the one to vary, unless --model names another."""
    saved = open_saved(args, may_fit=bool(args.model)) if args.open or args.list else None
    recipe = saved.chosen.current.recipe if saved and not args.model else recipe_from(args, saved)
    if recipe is None:
        raise BigramError("--model best is an experiment itself. Name a kind of model to vary.")
    if saved and not (args.vary or args.find_rate):
        asked = replace(saved, experiment=saved.experiment.changed(**given(args, ["seeds"])))
        experiment = run(experiment_request(asked, run_code=bool(args.run_code)))
        if not saved.experiment.model:
            require_repeatable(experiment.recipe, saved)
    else:
        experiment = _asked_for(args, recipe)
    project = saved or Project.of(run(new_list(*read_dataset(args))))
    words = project.chosen
    if not (experiment.glance or words.dataset.validation):
        words = run(split(words, with_validation(words.dataset).holdout_seed))(words)
    experiment = experiment.begun_on(words.dataset).learning_from(words.experiments)
    return project.changing(words.id, lambda _: words), experiment


def _asked_for(args: Namespace, recipe: Recipe) -> Experiment:
    if args.find_rate:
        if not isinstance(recipe, WatchedRecipe):
            raise BigramError(f"{recipe.title} has no learning rate. Name a network with --model.")
        if unused := [*given(args, ["steps", "learning_rate"])]:
            raise BigramError(f"--find-rate chooses the steps and rates, so drop {flags(unused)}.")
        return finding_a_rate(recipe.network_recipe)
    vary = []
    for text in args.vary:
        name, equals, values = text.partition("=")
        if not equals:
            raise BigramError(f"Write --vary as in width=32,64, not {quoted(text)}.")
        setting = setting_of(recipe, name)
        if given(args, [setting.flag]):
            raise BigramError(f"{setting.name} is varied, so drop {flag(setting.flag)}.")
        vary.append((setting.name, typed_values(setting, values)))
    experiment = planned(recipe, vary, 1 if args.seeds is None else args.seeds)
    if experiment.seeds < (args.seeds or 1):
        note(f"{recipe.title} has no seed, and always comes out the same. Each is run once.")
    return experiment
