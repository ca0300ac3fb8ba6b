"""bigram shortcut"""

from argparse import ArgumentParser, Namespace

from bigram_gui.cli.terminal import run
from bigram_gui.files.shortcut import add_shortcut, remove_shortcut

ABOUT = "add the app to the system's menu"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it out again")


def main(args: Namespace) -> None:
    if not args.remove:
        print(f"Added {run(add_shortcut())}")
    elif removed := run(remove_shortcut()):
        print(f"Removed {removed}")
    else:
        print("There was no launcher to remove.")
