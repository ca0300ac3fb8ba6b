"""The lesson's prose, from resources/lesson-N.md, and how it becomes markup.

A step is a title, some paragraphs, a question that starts with "? ", and the paragraphs that
follow the answer. *A term* is being taught and links to the glossary; **this** is stressed,
and `this` is code.
"""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import Template

from bigram_gui.paths import RESOURCES
from bigram_gui.ui.widgets.chips import escaped
from bigram_gui.ui.widgets.terms import terms_in


@dataclass(frozen=True)
class Prose:
    """The text of one step of the lesson."""

    title: str
    opening: str
    question: str
    outcome: str


def read_chapter(number: int) -> list[Prose]:
    """Read the steps of one chapter."""
    steps = []
    for section in (RESOURCES / f"lesson-{number}.md").read_text("utf-8").split("# ")[1:]:
        before, after = section.strip().split("\n\n? ")
        title, opening = before.split("\n\n", 1)
        question, outcome = after.split("\n\n", 1)
        steps.append(Prose(title, opening, question, outcome))
    return steps


def as_markup(prose: str, values: Mapping[str, str]) -> str:
    """The values go in last, so that a user's word is never taken for markup."""
    text = "".join(f"<p>{part}</p>" for part in html.escape(prose, quote=False).split("\n\n"))
    text = re.sub(r" (?=[%▸])", "\u00a0", text)  # neither may start a line
    text = re.sub(r"`(.+?)`", r"<code>\1</code>", text)
    text = re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", text)
    text = re.sub(r"\*(.+?)\*", _link, text)
    return Template(text).substitute({name: escaped(value) for name, value in values.items()})


def _link(taught: re.Match[str]) -> str:
    return f'<a href="{terms_in(taught[1])[0].name}">{taught[1]}</a>'
