"""Patterns such as `{elves} the {=epithets}`: a part from each list, with any text between."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from bigram_gui.core.errors import BigramError, quoted

_MOST_PARTS, _LONGEST = 12, 500
_PIECE = re.compile(r"\{\{|\}\}|\{\s*(=?)([^{}]*)\}|[{}]")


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
