"""Patterns such as `{elves} the {=epithets}`: a part from each list, with any text between."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import PurePath

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.names.distance import Taken
from bigram_gui.core.sampling.names.everyday import english_words, share_in
from bigram_gui.core.sampling.names.making import Maker, maker_for
from bigram_gui.core.sampling.names.roles import has_phrases
from bigram_gui.core.sampling.names.rude import is_rude
from bigram_gui.core.sampling.names.settings import FILTERS, NameSettings, Past
from bigram_gui.core.sampling.names.sifting import passing
from bigram_gui.core.sampling.names.style import LONG_LIST, Examples

_MOST_PARTS, _LONGEST = 12, 500
_PIECE = re.compile(r"\{\{|\}\}|\{\s*(=?)([^{}]*)\}|[{}]")
_ROWS, _FRUITLESS_ROUNDS = 25, 20
_POOL_OF_WORDS = 0.8  # the share of everyday words that makes a list one


@dataclass(frozen=True)
class Place:
    name: str  # of a list
    as_it_stands: bool = False

    def __str__(self) -> str:
        return f"{{{'=' * self.as_it_stands}{self.name}}}"


@dataclass(frozen=True)
class Pattern:
    places: tuple[Place, ...]
    texts: tuple[str, ...]  # before, between and after them

    @classmethod
    def read(cls, text: str) -> "Pattern":
        if len(text) > _LONGEST or "".join(text.splitlines()) != text:
            raise BigramError(f"A pattern is one line, of up to {_LONGEST} characters.")
        places, texts, done = [], [""], 0
        for piece in _PIECE.finditer(text):
            texts[-1] += text[done : piece.start()]
            done = piece.end()
            if piece[0] in ("{{", "}}"):
                texts[-1] += piece[0][0]
            elif piece[2] and piece[2].strip():
                places.append(Place(piece[2].strip(), bool(piece[1])))
                texts.append("")
            else:
                raise BigramError(
                    f"In the pattern, {quoted(piece[0])} names no list. Write {{elves}} for an "
                    "invented name, {=epithets} for a word as it stands, and {{ for a brace."
                )
        if not 1 <= len(places) <= _MOST_PARTS:
            raise BigramError(
                f"A pattern names 1 to {_MOST_PARTS} lists, as in {{elves}} the Bold."
            )
        texts[-1] += text[done:]
        return cls(tuple(places), tuple(texts))

    def written(self, parts: Sequence[str], text: Callable[[str], str] = str) -> str:
        pairs = zip(self.texts, [*parts, ""], strict=True)
        return "".join(text(before) + part for before, part in pairs)

    def __str__(self) -> str:
        return self.written([*map(str, self.places)], lambda text: re.sub("([{}])", r"\1\1", text))

    def continues_a_word(self, index: int) -> bool:
        """As the second part of Ironwood does."""
        return self.texts[index][-1:].isalpha() or (index > 0 and not self.texts[index])

    def parts_at(self, index: int, names: Sequence[str]) -> tuple[str, ...]:
        """What stands in one place of each name. One that does not fit counts as a first part."""
        found = []
        for name in names:
            if parts := self._parts_of(name):
                found.append(parts[index])
            elif index == 0:
                found.append(name)
        return tuple(found)

    def _parts_of(self, name: str) -> list[str]:
        first, *between, last = self.texts
        if not (name.startswith(first) and name.endswith(last) and all(between)):
            return []
        parts = [name.removeprefix(first).removesuffix(last)]
        for text in between:
            parts[-1:] = parts[-1].split(text, 1)
        return parts if len(parts) == len(self.places) else []


def key_of(name: str) -> str:
    """What a list goes by in a pattern, where `Wood elves.txt` is `wood-elves`."""
    if re.search(r"\.[a-z]\w{1,4}$", name := name.lower().removesuffix(".gz")):
        name = PurePath(name).stem
    return re.sub(r"[\s_{}=-]+", "-", name.replace("’", "'")).strip("-") or "list"


def in_a_word(part: str) -> str:
    return part[:1].lower() + part[1:]


@dataclass(frozen=True)
class Part:
    """A list, with the settings and the judgements that are its own."""

    examples: Examples
    settings: NameSettings
    past: Past


def is_a_pool(examples: Examples, choice: bool | None, *, known: bool) -> bool:
    """Whether a join takes its words as they stand. Dalion the Bold is not to be the Bread."""
    words = examples.dataset.whole.words
    if choice is not None:
        return choice and not has_phrases(examples, None)
    are_words = share_in(english_words(), words) >= _POOL_OF_WORDS
    return known or (are_words and len(words) <= LONG_LIST)


def filler_for(
    pattern: Pattern, parts: Sequence[Part], settings: NameSettings, past: Past
) -> Task["Filler"]:
    makers: list[Maker] = []
    for index, (place, part) in enumerate(zip(pattern.places, parts, strict=True)):
        own = _settings_at(index, pattern, part.settings, settings)
        if place.as_it_stands:
            makers.append(Dealer(part.examples, own))
            continue
        own_past = Past(
            pattern.parts_at(index, past.shown),
            [*part.past.kept, *pattern.parts_at(index, past.kept)],
            [*part.past.rejected, *pattern.parts_at(index, past.rejected)],
            past.taken,
        )
        makers.append((yield from maker_for([(part.examples, 1.0)], own, own_past)))
    return Filler(pattern, makers, settings, past)


def _settings_at(
    index: int, pattern: Pattern, own: NameSettings, whole: NameSettings
) -> NameSettings:
    """The list's own, under the pattern's. The last part takes its ending, the first the rest."""
    names = {"excludes", *(FILTERS if index == 0 else ())} - {"ends_with"}
    names |= {"ends_with"} if index == len(pattern.places) - 1 else set()
    asked = {name: value for name in names if (value := getattr(whole.filters, name))}
    defaults = {each.name: each.default for each in fields(whole)}
    chosen = {
        name: value
        for name in ("boldness", "allow_rude", "phrases")
        if (value := getattr(whole, name)) != defaults[name]
    }
    return replace(
        own,
        **chosen,
        seed=(whole.seed + 7919 * index) % 2**63,
        like=own.like + pattern.parts_at(index, whole.like),
        unlike=own.unlike + pattern.parts_at(index, whole.unlike),
        filters=replace(own.filters, **asked),
    )


class Dealer:
    """A list's words as they stand, shuffled."""

    def __init__(self, examples: Examples, settings: NameSettings) -> None:
        self._examples, self._settings, self._is_dealt = examples, settings, False
        self.sources, self.models = ["its words as they stand"], ["words"]

    def more(self) -> Task[list[str]]:
        if self._is_dealt:
            return []
        self._is_dealt, chance = True, random.Random(self._settings.seed)
        words = sorted(dict.fromkeys(self._examples.spelt), key=lambda _: chance.random())
        spelling = self._examples.dataset.vocabulary.spelling
        return (yield from passing(words, self._settings, spelling))


class Filler:
    def __init__(
        self, pattern: Pattern, makers: list[Maker], settings: NameSettings, past: Past
    ) -> None:
        self._pattern, self._makers, self._settings = pattern, makers, settings
        self._made: list[list[str]] = [[] for _ in makers]
        self._waiting: list[list[str]] = [[] for _ in makers]
        self._used_up: set[int] = set()
        self._seen = set(past.unwanted)
        self._taken = Taken(past.taken, by_word=False)
        self._chance = random.Random(settings.seed)
        self.sources = [maker.sources[0] for maker in makers]
        self.models = [maker.models[0] for maker in makers]

    def more(self) -> Task[list[str]]:
        for _ in range(_FRUITLESS_ROUNDS):
            columns = []
            for index in range(len(self._makers)):
                columns.append((yield from self._column(index)))
            rows = zip(*columns, strict=False)
            names = [self._pattern.written(row) for row in rows if len(set(row)) == len(row)]
            names = [name for name in dict.fromkeys(names) if name not in self._seen]
            names = [name for name in names if self._settings.allow_rude or not is_rude(name)]
            if names := (yield from self._taken.clear_of(names)):
                self._seen.update(names)
                return names
        return []

    def _column(self, index: int) -> Task[list[str]]:
        """A part that runs short comes round again, beside other parts."""
        made, waiting = self._made[index], self._waiting[index]
        while len(waiting) < _ROWS:
            if index not in self._used_up and (new := (yield from self._makers[index].more())):
                made += new
                waiting += new
            elif made:
                self._used_up.add(index)
                waiting += sorted(made, key=lambda _: self._chance.random())
            else:
                self._used_up.add(index)
                return []
        column, waiting[:] = waiting[:_ROWS], waiting[_ROWS:]
        if self._settings.join is None and self._pattern.continues_a_word(index):
            return list(map(in_a_word, column))
        return column
