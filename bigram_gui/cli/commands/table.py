"""bigram table"""

from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import (
    add_project_options,
    load_project,
)
from bigram_gui.cli.options.table import add_seen_option, announce_size
from bigram_gui.cli.options.view import add_view_option, tables_and_view
from bigram_gui.files.exports.tables import seen_cells, top_cells, whole_table

ABOUT = "print a model's table as CSV"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_output_options(parser)
    add_view_option(parser)
    add_seen_option(parser)
    parser.add_argument("--top", type=int, metavar="N", help="only the N largest cells, ranked")


def main(args: Namespace) -> None:
    output = Output(args, printed=".csv")
    tables, view = tables_and_view(load_project(args).chosen, args.show)
    if args.top is not None:
        output.give(top_cells(tables, view, args.top, args.seen))
    elif args.seen:
        output.give(seen_cells(tables, view))
    else:
        announce_size(tables, view)
        table, document = whole_table(tables, view)
        output.give(table, document=document)
