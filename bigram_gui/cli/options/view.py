"""Which view of a model's table to print or export."""

from argparse import ArgumentParser

from bigram_gui.cli.terminal import run
from bigram_gui.core.errors import BigramError
from bigram_gui.core.views.tables import VIEWS, Tables
from bigram_gui.project.project import ProjectList


def add_view_option(parser: ArgumentParser) -> None:
    parser.add_argument("--show", choices=VIEWS, help="default: counts, or else probabilities")


def tables_and_view(words: ProjectList, view: str | None) -> tuple[Tables, str]:
    tables = run(words.current.tables(words.smoothing))
    view = view or words.current.recipe.first_view
    if not tables.offers(view):
        raise BigramError(f"--show {view} needs a network, such as --model neural or --model mlp.")
    return tables, view
