"""bigram export"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.project import add_project_options, load_project, word_files
from bigram_gui.cli.options.view import add_view_option, tables_and_view
from bigram_gui.cli.terminal import run
from bigram_gui.files.atomic import refuse_to_overwrite, write_text
from bigram_gui.files.exports.arpa import arpa_lines
from bigram_gui.files.exports.notebook import as_notebook, bigram_script
from bigram_gui.files.exports.tables import table_rows, write_csv, write_npy

ABOUT = "write a table, an ARPA model or PyTorch code"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser, json=False)
    parser.add_argument(
        "--format", required=True, choices=("csv", "npy", "arpa", "notebook", "script")
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
    add_view_option(parser)


def main(args: Namespace) -> None:
    refuse_to_overwrite(args.output, [*word_files(args), *given(args, ["open"]).values()])
    project = load_project(args)
    if args.format == "arpa":
        run(write_text(args.output, arpa_lines(project.chosen.current.model)))
    elif args.format in ("notebook", "script"):
        script = bigram_script(
            project.chosen.dataset, project.chosen.current_first, project.sampler
        )
        run(write_text(args.output, [script if args.format == "script" else as_notebook(script)]))
    else:
        tables, view = tables_and_view(project.chosen, args.show)
        contexts = tables.all_contexts()
        if args.format == "npy":
            run(write_npy(args.output, tables, view, contexts))
        else:
            run(write_csv(args.output, table_rows(tables, view, contexts)))
