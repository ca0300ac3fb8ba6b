"""bigram table"""

import sys
from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.project import (
    add_project_options,
    load_project,
)
from bigram_gui.cli.options.view import add_view_option, tables_and_view
from bigram_gui.cli.terminal import print_json
from bigram_gui.files.exports.tables import table_rows
from bigram_gui.files.spreadsheet_text import csv_lines

ABOUT = "print a model's table as CSV"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_view_option(parser)


def main(args: Namespace) -> None:
    tables, view = tables_and_view(load_project(args).chosen, args.show)
    rows = table_rows(tables, view, tables.all_contexts())
    if args.json:
        print_json(
            {"tokens": next(rows)[1:], "rows": [{"context": r[0], "values": r[1:]} for r in rows]}
        )
    else:
        sys.stdout.writelines(csv_lines(rows))
