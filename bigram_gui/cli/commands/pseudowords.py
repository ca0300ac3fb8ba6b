"""Make pronounceable nonwords that match given words, or trials of both.

The lexicon is the built-in list english unless you name another. Likelihood is that of Kneser-Ney
with context 2 unless you name a model. With --open and no other option, you get exactly what the
Study tab shows.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.flags import OptionGroup, flags, given, refuse_both
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.stimuli import GivenItems, add_item_options, without_options
from bigram_gui.cli.options.study import (
    add_design_options,
    add_study_options,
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

EXAMPLE = "milk blanket garden --trials -o trials.csv --record methods.txt"


def add_options(parser: ArgumentParser) -> None:
    add_item_options(parser, "the words to match")
    add = OptionGroup(parser, "pseudowords")
    about = "How many pseudowords each word gets. (1 to 100; default: 5, or 1 with --trials)"
    add.settings(PseudowordSettings(), per_word={"about": about})
    about = "More real words to avoid: a list, or a Hunspell .dic file. Repeat it for several."
    add.file("--not-in", about, action="append", default=[])
    about = "Fix a word's pseudoword yourself, as in milk=wilk."
    add.text("--keep-pseudowords", "WORD=TEXT", about, nargs="+")
    add.text("--reject-pseudowords", "TEXT", "Pseudowords that must not be given.", nargs="+")
    add = OptionGroup(parser, "trials")
    add.switch("--trials", "Print a row for each stimulus instead, in the order of presentation.")
    add.settings(TrialSettings())
    title = "choosing the words first, as match does (--file is then the pool)"
    add_design_options(parser, title, "--matched-lists")
    add_study_options(parser)
    add_output_options(parser)
    add_project_options(parser)


def main(args: Namespace) -> None:
    refuse_both(args, "trials", "balance")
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
    if given(args, ["conditions", "split", "matched_lists"]):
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
            raise BigramError(f"--keep-pseudowords takes pairs like milk=wilk, not {quoted(pair)}.")
        marks.append(Pick(clean(text), clean(word), "kept"))
    return project.marking("pseudowords", marks)


def _avoided(path: Path, spelling: Spelling) -> AvoidedWords:
    try:
        return run(read_avoided(path, spelling))
    except AmbiguousFile as doubt:
        raise without_options(doubt, path) from doubt
