"""bigram pseudowords"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.given import flags, given
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.settings import add_settings
from bigram_gui.cli.options.stimuli import GivenItems, add_item_options, without_options
from bigram_gui.cli.options.study import (
    add_design_options,
    add_shared_options,
    gives_conditions,
    load_study,
    this_command,
)
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import AmbiguousFile
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.exports.table_files import results_table
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import Design, PseudowordSettings, TrialSettings
from bigram_gui.study.methods import pseudowords_record
from bigram_gui.study.pseudowords.avoided import AvoidedWords, read_avoided
from bigram_gui.study.psychopy import require_loadable
from bigram_gui.study.sheets import given_items
from bigram_gui.study.stimuli import pseudowords_of, with_usual_number
from bigram_gui.study.study_lexicon import spelling_of
from bigram_gui.study.trials import trials_of

ABOUT = "print sayable nonwords that match given words, or trials of both, as CSV"
EXAMPLE = "milk blanket garden --trials -o trials.csv --record methods.txt"


def add_options(parser: ArgumentParser) -> None:
    add_item_options(parser, EXAMPLE)
    about = "How many pseudowords each word gets. The default is 5, or 1 for --trials."
    add = add_settings(parser, "pseudowords", PseudowordSettings(), per_word={"help": about})
    about = "More real words: a list, or a Hunspell dictionary's .dic file. Repeat it for several."
    add.add_argument("--not-in", type=Path, action="append", default=[], metavar="FILE", help=about)
    about = "Give these words these pseudowords."
    add.add_argument("--keep-pseudowords", nargs="+", metavar="WORD=TEXT", help=about)
    add.add_argument("--reject-pseudowords", nargs="+", metavar="TEXT", help="Never give these.")
    about = "Print one row for each stimulus instead, in the order to show them."
    trials = add_settings(parser, "trials", TrialSettings())
    trials.add_argument("--trials", action="store_true", help=about)
    add_design_options(parser, "to choose the words first, as match does (--file is then the pool)")
    add_shared_options(parser)
    add_output_options(parser)
    add_project_options(parser)


def main(args: Namespace) -> None:
    if args.trials and args.balance:
        raise BigramError("Give --trials or --balance, not both.")
    if not args.trials and (args.trial_lists or args.max_run):
        raise BigramError("--lists and --max-run are about trials, so they need --trials.")
    output = Output(args, printed=".csv")
    items, project = load_study(args)
    if not items.project.study.has_words:
        project = with_usual_number(project, args.per_word, args.every_pseudoword, args.trials)
    project = _with_marks(_with_words(project, items, args), args)
    made = run(pseudowords_of(project, [_avoided(p, spelling_of(project)) for p in args.not_in]))
    if not any(made.made):
        word, why = (str(made.pairs[name].values[0]) for name in ("word", "note"))
        raise BigramError(f"Cannot match {quoted(word)}: {why}")
    table, trials = results_table("pseudowords", made.table), None
    if args.trials:
        trials = run(trials_of(made))
        require_loadable(trials.table, output.format)
        table = results_table("trials", trials.table)
    elif args.balance:
        table = results_table("balance", made.balance)
    output.give(table, record=lambda: pseudowords_record(made, trials) | this_command(args))
    note(made.checked_against)
    for text in [*made.all_notes, *(trials.table.notes if trials else ())]:
        note(text)


def _with_words(project: Project, items: GivenItems, args: Namespace) -> Project:
    """With a design, a file is its pool, and words are the user's own beside the matched ones."""
    if gives_conditions(args):
        project = project.with_study(use_matched=True)
        if args.file or args.stimuli:
            project, pool = given_items(project, items.whole())
            project = project.with_study(pool=pool)
        if args.words:
            project, own = given_items(project, sheet_of_words("The given words", args.words))
            project = project.with_study(words=own)
    elif items.are_given:
        items.require_one("match")
        project, own = given_items(project, items.whole())
        project = project.with_study(words=own, use_matched=False)
    unused = given(args, [*Design().values(), "keep_words", "reject_words"])
    if unused and not project.study.has_matched_words:
        raise BigramError(f"{flags(unused)} needs a design: give --conditions or --split.")
    if not project.study.has_words:
        raise BigramError("Give the words to match, or --file FILE, or a design such as --split.")
    return project


def _with_marks(project: Project, args: Namespace) -> Project:
    clean = spelling_of(project).clean
    marks = [Pick(clean(text), "", "rejected") for text in args.reject_pseudowords or ()]
    for pair in args.keep_pseudowords or ():
        word, _, text = pair.partition("=")
        if not (word.strip() and text.strip()):
            raise BigramError(
                f"--keep-pseudowords takes pairs such as milk=wilk, not {quoted(pair)}."
            )
        marks.append(Pick(clean(text), clean(word), "kept"))
    return project.marking("pseudowords", marks)


def _avoided(path: Path, spelling: Spelling) -> AvoidedWords:
    try:
        return run(read_avoided(path, spelling))
    except AmbiguousFile as doubt:
        raise without_options(doubt, path) from doubt
