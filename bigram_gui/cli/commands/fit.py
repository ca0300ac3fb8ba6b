"""bigram fit"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.project import (
    add_project_options,
    load_project,
    word_files,
)
from bigram_gui.cli.terminal import note, print_json, print_table, run
from bigram_gui.files.atomic import refuse_to_overwrite, require_writable
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.files.saved.stamps import require_unchanged, stamp_of

ABOUT = "fit a model and print its losses"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="save the work here")


def main(args: Namespace) -> None:
    if args.output:
        refuse_to_overwrite(args.output, word_files(args))
        require_writable(args.output)
    stamp = stamp_of(args.open) if args.open else None
    project = load_project(args)
    fitted = project.chosen.current
    losses = {
        "model": fitted.name,
        "train_nll": fitted.train_nll,
        "loss": fitted.loss,
        "validation_nll": fitted.validation_nll,
        "test_nll": run(fitted.test_nll()),
        "seconds": fitted.seconds,
    }
    if args.output:
        if args.open and args.open.resolve() == args.output.resolve():
            require_unchanged(args.output, stamp)
        run(save_project(project, args.output))
    if fitted.model.context > 1 and fitted.validation_nll is None and not fitted.on_every_word:
        note("A longer context can memorise its training words. Add --holdout to judge it.")
    if fitted.history and not fitted.warning:
        note(fitted.history.overfitting())
    present = {name: value for name, value in losses.items() if value is not None}
    if args.json:
        if fitted.history is not None:
            present["kept_step"] = fitted.history.kept_step
        print_json(present)
    else:
        print_table(list(present.items()))
