"""Print a model's table, with a row for each context and a column for each next token."""

from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.flags import OptionGroup
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options, load_project
from bigram_gui.cli.options.table import add_table_options, tables_and_view
from bigram_gui.files.exports.tables import seen_cells, top_cells, whole_table

EXAMPLE = "--top 5"


def add_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "the table")
    add_table_options(add)
    add.number("--top", "Give only this many of the largest cells, in order.")
    add_output_options(parser)
    add_project_options(parser)


def main(args: Namespace) -> None:
    output = Output(args, printed=".csv")
    tables, view = tables_and_view(load_project(args).chosen, args)
    if args.top is not None:
        output.give(top_cells(tables, view, args.top, bool(args.seen)))
    elif args.seen:
        output.give(seen_cells(tables, view))
    else:
        table, document = whole_table(tables, view)
        output.give(table, document=document)
