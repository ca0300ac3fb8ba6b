"""Names from lists: letter by letter, or word by word, as suits them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.names.blending import Weighted
from bigram_gui.names.inventing import inventor_for
from bigram_gui.names.phrases import recombiner_for
from bigram_gui.names.roles import has_phrases
from bigram_gui.project.name_settings import NameSettings, Past

NO_PAST = Past()


@dataclass(frozen=True)
class Names:
    names: list[str] = field(default_factory=list)  # with their capitals
    shortfall: str = ""  # why there are fewer than were asked for
    sources: list[str] = field(default_factory=list)  # for each list, what made them, in words
    models: list[str] = field(default_factory=list)  # the same: starter, counts or phrases


class Maker(Protocol):
    sources: list[str]
    models: list[str]

    def more(self) -> Task[list[str]]:
        """The next few names, or none if there are no more."""


def make_names(
    lists: Sequence[Weighted], settings: NameSettings, past: Past = NO_PAST
) -> Task[Names]:
    """The progress carries the Names found so far."""
    return (yield from gather((yield from maker_for(lists, settings, past)), settings))


def maker_for(lists: Sequence[Weighted], settings: NameSettings, past: Past) -> Task[Maker]:
    lists = [(examples, weight) for examples, weight in lists if weight > 0]
    if not lists:
        raise BigramError("Every list has a weight of 0. Give at least one of them more.")
    if all(has_phrases(examples, settings.phrases) for examples, _ in lists):
        # A filter may ask for more than any of the list's words can give, but letters can.
        may_invent = settings.filtered and not settings.phrases
        if not may_invent or (yield from _has_a_phrase(lists, settings)):
            return (yield from recombiner_for(lists, settings, past))
    elif settings.phrases:
        raise BigramError("Whole words can be recombined only in a list of phrases.")
    return (yield from inventor_for(lists, settings, past))


def _has_a_phrase(lists: Sequence[Weighted], settings: NameSettings) -> Task[bool]:
    try:
        return bool((yield from (yield from recombiner_for(lists, settings, NO_PAST)).more()))
    except BigramError:
        return False


def gather(maker: Maker, settings: NameSettings) -> Task[Names]:
    names: list[str] = []
    while len(names) < settings.count:
        report = Progress("Making names", len(names), settings.count, Names(list(names)))
        if not (new := (yield from as_stage(maker.more(), report))):
            return Names(names, _shortfall(len(names), settings), maker.sources, maker.models)
        names += new
    return Names(names[: settings.count], "", maker.sources, maker.models)


def _shortfall(found: int, settings: NameSettings) -> str:
    advice = "Add more examples to the list, or ask for bolder names."
    if settings.filtered:
        advice = "Few new names pass these filters: loosen them."
    return f"Found {found:,} of {counted(settings.count, 'name')}. {advice}"
