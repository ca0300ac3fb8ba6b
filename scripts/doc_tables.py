"""Write the manual's reference tables from the parser and the declared settings.

    python scripts/run.py doc-tables

A page asks for a table with two comments, and this fills the space between them:

    <!-- generated: options sample "sampling" -->
    <!-- end of generated -->

The first word names a function in TABLES, and the others are its arguments.
"""

import re
import shlex
from argparse import Action, ArgumentParser, BooleanOptionalAction
from collections.abc import Callable, Iterable
from inspect import getdoc
from pathlib import Path

from bigram_gui.cli.arguments import build_parser
from bigram_gui.core.discovery import modules_in
from bigram_gui.core.setting import settings_of
from bigram_gui.kinds.recipe import all_kinds

DOCS = Path(__file__).resolve().parent.parent / "docs"
_GENERATED = re.compile(r"(?s)(<!-- generated: ([^\n]*) -->\n).*?(<!-- end of generated -->)")


def commands() -> str:
    """Each command, with the summary and the example that its --help gives."""
    rows = []
    for module in modules_in("bigram_gui.cli.commands"):
        name = module.__name__.rpartition(".")[2]
        example = f"bigram {name} {module.EXAMPLE}".strip()
        rows.append([f"`{name}`", str(getdoc(module)).splitlines()[0], f"`{example}`"])
    return _table(["Command", "What it does", "Example"], rows)


def options(command: str, *headings: str) -> str:
    """The options that a command's --help lists under headings that start with these words."""
    groups = _parser_of(command)._action_groups  # argparse has no public way to list them
    rows = []
    for heading in headings:
        (group,) = [each for each in groups if str(each.title).startswith(heading)]
        rows += [[f"`{_as_typed(each)}`", _help(each)] for each in group._group_actions]
    return _table(["Option", "Meaning"], rows)


def recipes() -> str:
    """Each kind of model as Python names it, with its settings and their defaults."""
    rows = []
    for kind in all_kinds():
        settings = [f"`{each.name}={each.default!r}`" for each in settings_of(kind)]
        if settings:
            rows.append([f"`{kind.__name__}`", ", ".join(settings).replace("'", '"')])
    return _table(["Recipe", "Settings and their defaults"], rows)


TABLES: dict[str, Callable[..., str]] = {
    "commands": commands,
    "options": options,
    "recipes": recipes,
}


def with_fresh_tables(page: str) -> str:
    """A page's text, with each generated table written again."""

    def fill(found: re.Match[str]) -> str:
        name, *arguments = shlex.split(found[2])
        return f"{found[1]}{TABLES[name](*arguments)}{found[3]}"

    return _GENERATED.sub(fill, page)


def _parser_of(command: str) -> ArgumentParser:
    (every,) = [each.choices for each in build_parser(command)._actions if each.choices]
    parser: ArgumentParser = dict(every)[command]
    return parser


def _as_typed(option: Action) -> str:
    if isinstance(option, BooleanOptionalAction):
        return option.option_strings[0].replace("--", "--[no-]", 1)
    value = {"?": "[{}]", "+": "{}…", "*": "{}…"}.get(str(option.nargs), "{}")
    return f"{', '.join(option.option_strings)} {value.format(option.metavar or '')}".strip()


def _help(option: Action) -> str:
    text = str(option.help).replace("%%", "%").replace("*", r"\*")
    return re.sub(r"--[a-z][a-z-]*", r"`\g<0>`", text)


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [headings, *rows]]
    lines = [f"| {line} |" for line in lines]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join(["", *lines, "", ""])  # Markdown needs blank lines around a table


if __name__ == "__main__":
    for path in sorted(DOCS.glob("*.md")):
        if (fresh := with_fresh_tables(old := path.read_text("utf-8"))) != old:
            path.write_text(fresh, "utf-8", newline="\n")
            print(f"Wrote {path.name}")
