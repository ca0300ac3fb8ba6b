"""bigram info"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from bigram_gui.cli.options.project import (
    add_project_options,
    load_dataset,
)
from bigram_gui.cli.terminal import note, print_json, print_table
from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.measures.oddities import rare_tokens

ABOUT = "print the list's facts"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)


def main(args: Namespace) -> None:
    dataset, reading = load_dataset(args)
    facts: dict[str, object] = dict(dataset.facts())
    if dataset.validation:
        parts = {"train": dataset.train, "validation": dataset.validation, "test": dataset.test}
        facts |= {f"{name}_distinct": len(part) for name, part in parts.items() if part}
    facts["read_as"] = "; ".join(reading.summary())
    rare = rare_tokens(dataset)
    if args.json:
        facts["rare_tokens"] = {token.label: token.words for token in rare}
        facts["list_format"] = reading.list_format
        facts["spelling"] = asdict(dataset.vocabulary.spelling)
        facts["dropped_count"] = reading.dropped_count
        print_json(facts)
        return
    print_table(list(facts.items()))
    for token in rare:
        note(f"{quoted(token.label)} is very rare: only in {listed([*map(quoted, token.words)])}.")
