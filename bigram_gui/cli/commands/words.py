"""bigram words"""

from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.project import (
    add_project_options,
    load_dataset,
)
from bigram_gui.cli.terminal import print_json, print_lines

ABOUT = "print the list as it was read"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)


def main(args: Namespace) -> None:
    listed_words = load_dataset(args)[0].listed.words
    if args.json:
        print_json({"words": list(listed_words)})
    else:
        print_lines(listed_words)
