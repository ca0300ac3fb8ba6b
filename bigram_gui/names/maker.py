"""What all the ways of making names have in common."""

from dataclasses import dataclass
from typing import Protocol

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset


@dataclass(frozen=True)
class Name:
    """A finished name, with its capitals."""

    text: str
    parts: tuple[str, ...] = ()  # what was put together to make it, if anything was


@dataclass(frozen=True)
class Method:
    """How names are made from one list."""

    key: str  # starter, counts, phrases or words
    description: str  # follows "Names come from"


class NameMaker(Protocol):
    """Proposes names, the best first. Whether one is offered is decided in names/rules.py."""

    dataset: Dataset  # real words that are spelt as its names are
    methods: list[Method]  # one for each of its lists

    def more(self) -> Task[list[Name]]:
        """The next few names, or none if there are no more."""
