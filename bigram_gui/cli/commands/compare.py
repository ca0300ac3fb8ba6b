"""Print a table that compares models, or mark a class.

It compares the models of saved work. Without --open, it compares the bigram, the best count models
and any model that you name. With --open FOLDER --test FILE, it marks each student's file instead.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from bigram_gui.cli.options.data import READ_OPTIONS, SPLIT_OPTIONS, with_validation
from bigram_gui.cli.options.flags import OptionGroup, flags, given
from bigram_gui.cli.options.model import model_options
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options, load_project
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.text.reading import ReadOptions, open_source
from bigram_gui.course.classes import read_class, with_code_run
from bigram_gui.files.exports.table_files import records_table
from bigram_gui.kinds.counts import Counts
from bigram_gui.project.comparison import WHOLE_WORD, summarise, telling_settings
from bigram_gui.project.edits import split
from bigram_gui.project.project import ProjectList
from bigram_gui.project.sweep import best_of_each_kind, sweep_counts

EXAMPLE = "--built-in gods --show-test"


def add_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "comparing")
    add.switch("--show-test", "Add each model's NLL on the test words.")
    add.number("--seed", "The seed of the sample words in each row.")
    add_output_options(parser)
    add_project_options(parser, several_files=True)


def main(args: Namespace) -> None:
    if args.open and args.test:
        _mark_a_class(args)
        return
    if args.open and (len(args.open) > 1 or args.open[0].is_dir()):
        raise BigramError("Several files are compared on the same words: give --test FILE.")
    args.open = args.open and args.open[0]
    if args.merges and not (args.open or args.validation):
        args.holdout = True  # the merges must not be chosen on the words that judge them
    output = Output(args)
    project = load_project(args)
    words = _on_one_split(project.chosen)
    dataset, models = words.dataset, list(words.models)
    if not args.open:
        dataset = with_validation(dataset)
        asked = [models[0].recipe] if given(args, model_options()) else []
        recipes = [
            run(Counts().resolved(dataset)),
            *(trial.recipe for trial in best_of_each_kind(run(sweep_counts(dataset)))),
        ]
        ready = {m.recipe: m for m in models if m.comparable_on(dataset)}
        refitted = [m for m in models if m.on_every_word]
        models = [ready.get(r) or run(r.fit(dataset)) for r in dict.fromkeys(recipes + asked)]
        models += refitted
        if dataset.vocabulary.merges:
            plain = run(Counts().fit(dataset.unmerged))
            models.insert(0, replace(plain, custom_name=f"{plain.name}, without merges"))
    if has_merges := any(fitted.dataset.vocabulary.merges for fitted in models):
        note("Merged tokens are longer, so compare these models by nll_per_letter alone.")
    for fitted in models:
        if not fitted.dataset.holds_out_like(dataset):
            standing = fitted.standing(dataset)
            note(f"{quoted(fitted.name)} cannot be judged beside the others: it was {standing}.")
    seed = project.sampler.seed if args.seed is None else args.seed
    rows = [asdict(run(summarise(each, dataset, seed, bool(args.show_test)))) for each in models]
    for row in rows:
        if not args.show_test:
            del row["test_nll"]
        if args.merges is None and not has_merges:
            del row["nll_per_letter"]
    shown = [row | {"samples": ", ".join(row["samples"])} for row in rows]
    for row, fitted in zip(shown, models, strict=True):
        if fitted.model.reads_whole_words:
            row["context"] = WHOLE_WORD
        if any(each.trained for each in models):
            row["settings"] = telling_settings(fitted, models)
    output.give(records_table("models", shown), document=lambda: {"models": rows})


def _mark_a_class(args: Namespace) -> None:
    """Score the students' files. The options on reading apply to the test words."""
    split_options = [name for name in SPLIT_OPTIONS if name != "test"]
    useless = [*model_options(), *split_options, "log_weights", "weights", "list", "seed"]
    if unused := [*given(args, useless), *["data"] * bool(args.lists)]:
        raise BigramError(
            f"--open with --test scores the files as they are, so drop {flags(unused)}."
        )
    output = Output(args, slow=True)
    options = ReadOptions(**given(args, READ_OPTIONS))
    read = run(read_class(args.open, open_source(args.test), options))
    if args.run_code:
        read = run(with_code_run(read, read.waiting))
    marks = read.marks()
    for text in marks.notes:
        note(text)
    if read.waiting:
        note(f"The code in {listed(read.waiting, 3)} was not run. If you trust it, add --run-code.")
    output.give(records_table("models", marks.records()))


def _on_one_split(words: ProjectList) -> ProjectList:
    """A network that was added to a list with no split has its own. The counts then follow it."""
    on_these_words = (f.dataset for f in words.models if f.dataset.listed is words.dataset.listed)
    seeds = [each.holdout_seed for each in on_these_words if each.holdout_seed is not None]
    if words.dataset.validation or not seeds:
        return words
    note("The count models are counted again without the words that the others held out.")
    return run(split(words, seeds[-1]))(words)
