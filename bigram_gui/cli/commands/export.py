"""Write a model in a form that other programs can use.

The formats csv and npy hold its table, and arpa holds a Kneser-Ney model for KenLM. The formats
notebook and script hold the model as PyTorch code, and exercise is a notebook on backpropagation.
Use dot for a network's graph in Graphviz, and tracery for a grammar of new names for a game.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.flags import OptionGroup, given
from bigram_gui.cli.options.output import add_output_options, targets_of, trains, write_files
from bigram_gui.cli.options.project import add_project_options, load_project, open_saved
from bigram_gui.cli.options.table import add_table_options, tables_and_view
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.progress import Task
from bigram_gui.core.views.graph import dot_lines
from bigram_gui.files.atomic import write_text
from bigram_gui.files.exports.arpa import arpa_lines, arpa_warning
from bigram_gui.files.exports.notebook import write_code, write_exercise
from bigram_gui.files.exports.table_files import write_tables
from bigram_gui.files.exports.tables import seen_cells, whole_table, write_npy
from bigram_gui.files.overwriting import Writer
from bigram_gui.project.inside import graph_of_model
from bigram_gui.project.name_settings import POOL_SIZE
from bigram_gui.project.project import Project

EXAMPLE = "--format notebook -o bigram.ipynb"
_FORMATS = ("csv", "npy", "arpa", "notebook", "script", "exercise", "dot", "tracery")


def add_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "exporting")
    add.choice("--format", _FORMATS, "What to write. You must give this.", required=True)
    add_table_options(add)
    add.switch("--words-beside", "For notebook and script: put the words in NAME.words.json.")
    about = "For tracery: a pattern, as the names command takes. Repeat it for several."
    add.text("--pattern", "TEXT", about, action="append")
    add.number("-n", f"For tracery: the names from each list. (default: {POOL_SIZE})", dest="count")
    add_output_options(parser, "The file to write. You must give this.", json=False, required=True)
    add_project_options(parser)


def main(args: Namespace) -> None:
    is_code = args.format in ("notebook", "script")
    if args.words_beside and not is_code:
        raise BigramError("--words-beside goes with --format notebook or script.")
    if args.seen and args.format != "csv":
        raise BigramError("--seen goes with --format csv.")
    if args.format != "tracery" and given(args, ["pattern", "count"]):
        raise BigramError("--pattern and -n go with --format tracery.")
    if args.output.suffix.lower() == ".xlsx":
        raise BigramError(f"For a workbook, use bigram table -o {args.output}.")
    targets = targets_of(args, f"export {args.format}")
    targets.check(quick=not (trains(args) or args.format == "tracery"))
    if args.format == "tracery":
        write_files(targets, {args.output: _grammar_writer(args)})
        return
    project = load_project(args)
    write_files(targets, {args.output: _writer(args, project)})
    if args.format == "arpa":
        note(arpa_warning(project.chosen.current.model))


def _grammar_writer(args: Namespace) -> Writer:
    # The makers of names take a tenth of a second to import, which no other format needs.
    from bigram_gui.cli.commands.names import named_lists  # noqa: PLC0415
    from bigram_gui.names import exports  # noqa: PLC0415

    patterns, count = args.pattern or [], POOL_SIZE if args.count is None else args.count
    if args.open or args.list:
        grammar = run(exports.grammar_of_work(open_saved(args), patterns, count))
    else:
        grammar = run(exports.tracery_grammar(named_lists(args), patterns, count))
    return lambda path: exports.write_grammar(path, grammar)


def _writer(args: Namespace, project: Project) -> Writer:
    def code(path: Path) -> Task[None]:
        notebook = args.format == "notebook"
        task = write_code(path, project, notebook=notebook, words_beside=bool(args.words_beside))
        if (beside := (yield from task)) and path == args.output:
            note(f"It reads {listed([str(each) for each in beside])}.")

    if args.format in ("notebook", "script"):
        return code
    if args.format == "exercise":
        return lambda path: write_exercise(path, project.chosen)
    if args.format == "dot":
        graph = run(graph_of_model(project.chosen.current))
        return lambda path: write_text(path, dot_lines(graph))
    if args.format == "arpa":
        return lambda path: write_text(path, arpa_lines(project.chosen.current.model))
    tables, view = tables_and_view(project.chosen, args)
    if args.seen:
        return lambda path: write_tables(path, seen_cells(tables, view), suffix=".csv")
    if args.format == "npy":
        return lambda path: write_npy(path, tables, view)
    return lambda path: write_tables(path, whole_table(tables, view)[0], suffix=".csv")
