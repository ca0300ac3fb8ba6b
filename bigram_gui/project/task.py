"""The teacher's task: Markdown that travels with the work, and stays text."""

import re
from dataclasses import replace

from bigram_gui.core.errors import BigramError
from bigram_gui.project.project import Project

MAX_CHARACTERS = 20_000


def checked(text: str) -> str:
    """The text of a task, without the control characters that could steer a terminal."""
    if len(text) > MAX_CHARACTERS:
        raise BigramError(f"A task can have {MAX_CHARACTERS:,} characters, not {len(text):,}.")
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", "\n".join(text.splitlines()))
    return text.strip("\n") if text.strip() else ""


def with_task(project: Project, text: str) -> Project:
    """The project with this text as its task."""
    return replace(project, task=checked(text))


def written_answer(project: Project) -> str:
    """What a student has written under the task, made safe to show."""
    return checked(project.written_answer[:MAX_CHARACTERS])


def as_html(text: str) -> str:
    """A task as HTML. Raw HTML shows as it was typed, and a picture becomes a link to it."""
    from markdown_it import MarkdownIt  # noqa: PLC0415 - not needed to start

    parser = MarkdownIt("js-default", {"html": False, "maxNesting": 10}).disable("image")
    html: str = parser.render(text)
    return html
