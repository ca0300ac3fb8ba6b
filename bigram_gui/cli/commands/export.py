"""bigram export"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.project import add_project_options, load_project, word_files
from bigram_gui.cli.options.table import add_seen_option, announce_size
from bigram_gui.cli.options.view import add_view_option, tables_and_view
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.files.atomic import refuse_to_overwrite, require_writable, write_text
from bigram_gui.files.exports.arpa import arpa_lines, arpa_warning
from bigram_gui.files.exports.notebook import write_code
from bigram_gui.files.exports.tables import write_seen, write_table

ABOUT = "write a table, an ARPA model or PyTorch code"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser, json=False)
    parser.add_argument(
        "--format", required=True, choices=("csv", "npy", "arpa", "notebook", "script")
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
    parser.add_argument(
        "--words-beside",
        action="store_true",
        help="for a notebook or a script: put the words in NAME.words.json, and not inside it",
    )
    add_view_option(parser)
    add_seen_option(parser)


def main(args: Namespace) -> None:
    is_code = args.format in ("notebook", "script")
    if args.words_beside and not is_code:
        raise BigramError("--words-beside goes with --format notebook or script.")
    if args.seen and args.format != "csv":
        raise BigramError("--seen goes with --format csv.")
    refuse_to_overwrite(args.output, [*word_files(args), *given(args, ["open"]).values()])
    require_writable(args.output)
    project = load_project(args)
    if args.format == "arpa":
        model = project.chosen.current.model
        run(write_text(args.output, arpa_lines(model)))
        note(arpa_warning(model))
    elif is_code:
        notebook = args.format == "notebook"
        task = write_code(args.output, project, notebook=notebook, words_beside=args.words_beside)
        if beside := run(task):
            note(f"The words are in {beside}.")
    else:
        tables, view = tables_and_view(project.chosen, args.show)
        if args.seen:
            run(write_seen(args.output, tables, view))
        else:
            announce_size(tables, view)
            run(write_table(args.output, tables, view, as_npy=args.format == "npy"))
