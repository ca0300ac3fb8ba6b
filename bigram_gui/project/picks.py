"""Picks: candidates that the app offers, and that the user keeps, rejects or makes a note on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.fingerprint import SHORT, hash_lines, words_fingerprint

State: TypeAlias = Literal["offered", "kept", "rejected"]
Topic: TypeAlias = Literal["names", "matched", "pseudowords"]  # Project's fields for picks

_OFFERS_PUT_ASIDE = 20


@dataclass(frozen=True)
class Pick:
    """One offered name or item, with the user's mark and note."""

    text: str  # no two picks of a topic have the same
    source: str = ""  # for a name, the ids of its lists; else its condition or its word
    state: State = "offered"
    note: str = ""
    parts: tuple[str, ...] = ()  # of a name that a pattern or a join put together


@dataclass(frozen=True)
class Picks:
    """What the app has offered for one job, and what the user has marked.

    An offer follows from the settings, so its arrival is no change: nothing to undo, and
    nothing to ask about on quitting. It is saved all the same, and not drawn again on opening.
    """

    marked: tuple[Pick, ...] = ()  # kept, rejected or with a note. They outlast every offer
    asked_for_more: int = 0  # how often. That is a change, since no setting brings those back
    offer: tuple[Pick, ...] = field(default=(), compare=False)  # as it came, with no marks
    request: str = field(default="", compare=False)  # the `digest` of what the offer answers
    shortfall: str = field(default="", compare=False)  # why no more could be offered
    earlier: tuple[tuple[str, tuple[Pick, ...]], ...] = field(default=(), compare=False)

    @property
    def ever_offered(self) -> list[Pick]:
        return [*(pick for _, offer in self.earlier for pick in offer), *self.offer]

    @cached_property
    def _marked_by_text(self) -> dict[str, Pick]:
        return {pick.text: pick for pick in self.marked}

    def find(self, text: str, source: str = "") -> Pick:
        """With its marks, if it has any."""
        marked = self._marked_by_text.get(text)
        return marked or Pick(text, source, parts=self._parts.get(text, ()))

    @cached_property
    def _parts(self) -> dict[str, tuple[str, ...]]:
        return {pick.text: pick.parts for pick in self.offer if pick.parts}

    def having(self, state: State) -> list[Pick]:
        return [pick for pick in self.marked if pick.state == state]

    def marking(self, picks: Iterable[Pick]) -> "Picks":
        """Each takes the place of the one with its text. A change of state puts it last."""
        marked = dict(self._marked_by_text)
        for pick in picks:
            if pick.state != self.find(pick.text).state:
                marked.pop(pick.text, None)
            marked[pick.text] = pick
        kept = (pick for pick in marked.values() if pick.state != "offered" or pick.note)
        return replace(self, marked=tuple(kept))

    def offering(self, picks: Iterable[Pick], request: str, shortfall: str = "") -> "Picks":
        """An offer for the same request adds to the one that is there."""
        earlier, new = self.offer_for(request), tuple(picks)
        more = self.asked_for_more + bool(earlier and new)
        return Picks(self.marked, more, earlier + new, request, shortfall, self.earlier)

    def turning_to(self, request: str) -> "Picks":
        """Puts the offer aside, in `earlier`, and takes up any that this request had before."""
        if request == self.request:
            return self
        aside = {key: offer for key, offer in [*self.earlier, (self.request, self.offer)] if offer}
        offer = aside.pop(request, ())
        # Dragging a slider makes many offers, which must not push out the last of another source.
        stay = {
            *[*aside][-_OFFERS_PUT_ASIDE:],
            *{o[0].source: k for k, o in aside.items()}.values(),
        }
        earlier = tuple((key, each) for key, each in aside.items() if key in stay)
        return replace(self, offer=offer, request=request, shortfall="", earlier=earlier)

    def offer_for(self, request: str) -> tuple[Pick, ...]:
        return self.offer if request == self.request else ()


def digest(*parts: object) -> Task[str]:
    """A short hash that stands for a request, and is the same after saving and opening.

    Its parts are datasets, settings, and plain values, alone or in lists and tuples.
    """
    texts = []
    for part in parts:
        if isinstance(part, Dataset):
            texts.append((yield from words_fingerprint(part)))
        elif isinstance(part, list | tuple):
            texts.append((yield from digest(*part)))
        elif is_dataclass(part):
            # Without those at their default, so that a release which adds one draws nothing again.
            chosen = [f.name for f in fields(part) if getattr(part, f.name) != f.default]
            texts.append((yield from digest(*((name, getattr(part, name)) for name in chosen))))
        else:
            texts.append(str(part).removesuffix(".0") if isinstance(part, float) else repr(part))
    return (yield from hash_lines(texts))[:SHORT]
