"""bigram table"""

import sys
from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.project import (
    add_project_options,
    load_project,
)
from bigram_gui.cli.options.table import add_seen_option, announce_size
from bigram_gui.cli.options.view import add_view_option, tables_and_view
from bigram_gui.cli.terminal import print_json_rows
from bigram_gui.files.exports.tables import seen_rows, table_rows
from bigram_gui.files.spreadsheet_text import csv_lines

ABOUT = "print a model's table as CSV"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_view_option(parser)
    add_seen_option(parser)


def main(args: Namespace) -> None:
    tables, view = tables_and_view(load_project(args).chosen, args.show)
    if args.seen:
        rows = seen_rows(tables, view)
    else:
        announce_size(tables, view)
        rows = table_rows(tables, view, tables.all_contexts())

    if not args.json:
        sys.stdout.writelines(csv_lines(rows))
    elif args.seen:
        header = next(rows)
        print_json_rows({}, "cells", (dict(zip(header, row, strict=True)) for row in rows))
    else:
        tokens = {"tokens": next(rows)[1:]}
        print_json_rows(tokens, "rows", ({"context": row[0], "values": row[1:]} for row in rows))
