"""Choose words for the conditions of an experiment, matched on other variables.

The words come from --file, or else from the lexicon, which is the built-in list english unless you
name another. With --open and no other option, you get exactly what the Study tab shows.
"""

import sys
from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options
from bigram_gui.cli.options.stimuli import add_item_options
from bigram_gui.cli.options.study import (
    add_design_options,
    add_study_options,
    load_study,
    this_command,
)
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.files.exports.table_files import OutputTable, as_text, results_table
from bigram_gui.study.methods import matching_record
from bigram_gui.study.sheets import given_items
from bigram_gui.study.stimuli import matched_words

EXAMPLE = "--split zipf=2:3,4.5:6 --on length -n 20"


def add_options(parser: ArgumentParser) -> None:
    add_design_options(parser, "the design", "--lists --matched-lists")
    add_study_options(parser)
    add_item_options(parser, "the pool of words", words=False)
    add_output_options(parser)
    add_project_options(parser)


def main(args: Namespace) -> None:
    output = Output(args, printed=".csv")
    items, project = load_study(args)
    if not project.study.design.has_conditions:
        raise BigramError(f"Give --conditions, --split or --lists, as in: bigram match {EXAMPLE}")
    if items.are_given:
        project, pool = given_items(project, items.whole())
        project = project.with_study(pool=pool)
    made = run(matched_words(project))
    words, balance = results_table("items", made.table), results_table("balance", made.balance)
    tables = [balance] if args.balance else [words] if output.format == ".csv" else [words, balance]
    output.give(*tables, record=lambda: matching_record(made) | this_command(args))
    if not args.balance:
        # Turned on its side, since conditions have longer names than variables.
        rows = [[field.name, *field.cells()] for field in made.balance.fields]
        sys.stderr.writelines(as_text(".txt", [OutputTable("", lambda: rows)], None))
    for text in made.notes:
        note(text)
