"""Print a list's numbers of words and tokens, and how its file was read."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import add_project_options, load_dataset
from bigram_gui.cli.terminal import note
from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.measures.oddities import rare_tokens
from bigram_gui.files.exports.table_files import facts_table

EXAMPLE = "--built-in towns"


def add_options(parser: ArgumentParser) -> None:
    add_output_options(parser)
    add_project_options(parser, uses_model=False)


def main(args: Namespace) -> None:
    output = Output(args)
    dataset, reading = load_dataset(args)
    facts: dict[str, object] = dict(dataset.facts())
    if dataset.validation:
        parts = {"train": dataset.train, "validation": dataset.validation, "test": dataset.test}
        facts |= {f"{name}_distinct": len(part) for name, part in parts.items() if part}
    facts["read_as"] = "; ".join(reading.summary())
    rare = rare_tokens(dataset)
    details = {
        "rare_tokens": {token.label: token.words for token in rare},
        "list_format": reading.list_format,
        "spelling": asdict(dataset.vocabulary.spelling),
        "credits": list(reading.credits),
        "dropped_count": reading.dropped_count,
    }
    output.give(facts_table("facts", facts), document=lambda: facts | details)
    if output.format != ".json":
        note(" ".join(reading.credits))
        for token in rare:
            words = listed([*map(quoted, token.words)])
            note(f"{quoted(token.label)} is very rare: only in {words}.")
