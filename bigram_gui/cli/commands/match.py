"""bigram match"""

import sys
from argparse import ArgumentParser, Namespace

import bigram_gui
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.stimuli import add_basis_options, add_stimulus_options, load_with_basis
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.files.exports.table_files import as_text, results_table
from bigram_gui.study.matched_lists import MatchSettings
from bigram_gui.study.methods import matching_record
from bigram_gui.study.stimuli import MATCHABLE, matched_lists_for, variable_named

ABOUT = "choose as many items of each condition from a pool, matched on some variables"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_output_options(parser)
    add_stimulus_options(parser, words=False)
    add_basis_options(parser)
    add = parser.add_argument_group("matching").add_argument
    add("--conditions", required=True, metavar="NAME|N", help="the pool's column of conditions")
    about = f"its columns, or else these measures: {', '.join(MATCHABLE)}"
    add("--on", required=True, metavar="A,B", help=about)
    add("-n", "--count", required=True, type=int, metavar="N", help="how many of each condition")


def main(args: Namespace) -> None:
    if bool(args.file) == bool(args.stimuli):
        raise BigramError("Give the pool as --file FILE, or as --stimuli NAME with --open.")
    output = Output(args, printed=".csv")
    stimuli, basis = load_with_basis(args, "match")
    sheet, words = stimuli.whole(), stimuli.project.chosen
    settings = MatchSettings(
        conditions=sheet.find_column(args.conditions),
        on=tuple(variable_named(sheet, name) for name in args.on.split(",") if name.strip()),
        **given(args, ["count", "seed"]),
    )
    lists = run(matched_lists_for(basis, sheet, settings))
    items, balance = results_table("items", lists.items), results_table("balance", lists.balance)
    tables = [balance] if args.balance else [items] if output.format == ".csv" else [items, balance]
    version = bigram_gui.__version__
    output.give(*tables, record=lambda: matching_record(version, words, basis, sheet, lists))
    if not args.balance:
        sys.stderr.writelines(as_text(".txt", [balance], None))
    for text in lists.items.notes:
        note(text)
