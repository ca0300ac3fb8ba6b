"""Add Bigram Lab to your system's menu of applications."""

from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.flags import OptionGroup
from bigram_gui.cli.terminal import run
from bigram_gui.files.shortcut import add_shortcut, remove_shortcut

EXAMPLE = ""


def add_options(parser: ArgumentParser) -> None:
    OptionGroup(parser, "the launcher").switch("--remove", "Take it out of the menu again.")


def main(args: Namespace) -> None:
    if not args.remove:
        print(f"Added {run(add_shortcut())}")
    elif removed := run(remove_shortcut()):
        print(f"Removed {removed}")
    else:
        print("There was no launcher to remove.")
