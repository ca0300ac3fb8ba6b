"""Which view of a model's table to print or export, and how much of it."""

from argparse import Namespace

from bigram_gui.cli.options.flags import OptionGroup
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.core.views.tables import VIEWS, Tables
from bigram_gui.files.exports.tables import is_too_large, size_warning
from bigram_gui.project.project import ProjectList


def add_table_options(add: OptionGroup) -> None:
    about = "What a cell holds. The default is counts for --model counts, and else probabilities."
    add.choice("--show", VIEWS, about)
    add.switch("--seen", "Give only the cells that occur in the training words, one in each row.")


def tables_and_view(words: ProjectList, args: Namespace) -> tuple[Tables, str]:
    """The current model's tables, and the view that --show asks for. A large one is announced."""
    tables = run(words.current.tables(words.smoothing))
    view = args.show or words.current.recipe.first_view
    if not tables.offers(view):
        raise BigramError(f"--show {view} needs a network, such as --model neural or --model mlp.")
    is_whole = not args.seen and getattr(args, "top", None) is None
    # A table that is too large is refused instead, as it is written.
    if is_whole and (warning := size_warning(tables, view)) and not is_too_large(tables):
        note(f"{warning} --seen gives those alone.")
    return tables, view
