"""Patterns such as `{elves} the {=epithets}`: a part from each list, with any text between."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cached_property

from bigram_gui.core.errors import BigramError, quoted

_MOST_PARTS, _LONGEST = 12, 500
_PIECE = re.compile(r"\{\{|\}\}|\{\s*([=*]?)([^{}]*)\}|[{}]")
_FILE_SUFFIX = re.compile(r"(\.(txt|csv|tsv|jsonl?|md|dict?|xls[xm]?|ods|ya?ml))?(\.gz)?$")
_ANY_SUFFIX = re.compile(r"\.[a-z]\w{1,4}$")
_ARTICLE = re.compile(r"(?<!\S)(an?|the) $", re.IGNORECASE)
_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|eu|ewe|onc?e\b)[aeiou]|hour|hon[eo][sur]|heir")


@dataclass(frozen=True)
class PatternField:
    """What stands between one pair of braces."""

    name: str  # of a list, or several texts with | between them
    mark: str = ""  # "" invents a name, = takes a word as it stands, and * takes a kept name

    @property
    def alternatives(self) -> tuple[str, ...]:
        """The texts of `{ap|ferch}`."""
        return tuple(text.strip() for text in self.name.split("|")) if "|" in self.name else ()

    @property
    def takes_a_list(self) -> bool:
        return self.mark != "*" and not self.alternatives

    def __str__(self) -> str:
        return f"{{{self.mark}{self.name}}}"


@dataclass(frozen=True)
class Pattern:
    """A pattern that has been read: its fields, and the text around them."""

    fields: tuple[PatternField, ...]
    texts: tuple[str, ...]  # before, between and after them
    is_a_join: bool = False  # of lists, whose parts keep their capitals

    @classmethod
    def read(cls, text: str) -> "Pattern":
        if len(text) > _LONGEST or "".join(text.splitlines()) != text:
            raise BigramError(f"A pattern must be one line, of up to {_LONGEST} characters.")
        fields, texts, done = [], [""], 0
        for piece in _PIECE.finditer(text):
            texts[-1] += text[done : piece.start()]
            done = piece.end()
            if piece[0] in ("{{", "}}"):
                texts[-1] += piece[0][0]
            elif piece[2] and piece[2].strip("| \t"):
                fields.append(PatternField(piece[2].strip(), piece[1]))
                texts.append("")
            else:
                raise BigramError(
                    f"In the pattern, {quoted(piece[0])} names no list. Write {{elves}} for an "
                    "invented name, {=epithets} for a word as it stands, and {{ for a brace."
                )
        if not 1 <= len(fields) <= _MOST_PARTS:
            raise BigramError(
                f"A pattern names 1 to {_MOST_PARTS} lists in braces, as in {{elves}} the Bold."
            )
        texts[-1] += text[done:]
        return cls(tuple(fields), tuple(texts))

    @property
    def first_invented(self) -> int | None:
        """The place of the first field that invents a name."""
        found = (at for at, each in enumerate(self.fields) if each.takes_a_list and not each.mark)
        return next(found, None)

    def written(self, parts: Sequence[str], text: Callable[[str], str] = str) -> str:
        """The texts with the parts between them, and nothing made to agree."""
        pairs = zip(self.texts, [*parts, ""], strict=True)
        return "".join(text(before) + part for before, part in pairs)

    def __str__(self) -> str:
        return self.written([*map(str, self.fields)], lambda text: re.sub("([{}])", r"\1\1", text))

    def filled(self, parts: Sequence[str], english: Container[str] = ()) -> str:
        """A finished name: Ironwood has one capital, and an article suits the word after it."""
        name = self.texts[0]
        for field, part, after in zip(self.fields, parts, self.texts[1:], strict=True):
            if name[-1:].isalpha() and not (self.is_a_join or field.alternatives):
                name += part[:1].lower() + part[1:]
            else:
                name = after_an_article(name, part, english)
            name += after.removeprefix(" ") if not part and name[-1:] in ("", " ") else after
        return name if parts[-1] else name.rstrip()

    def repeats(self, parts: Sequence[str]) -> bool:
        """Whether two lists gave the same word, as in Fern of Fern."""
        pairs = zip(self.fields, parts, strict=True)
        words = [part.lower() for field, part in pairs if not field.alternatives]
        return len(set(words)) < len(words)

    def fits(self, name: str, parts: Sequence[str]) -> bool:
        """Whether these could be the parts of that name."""
        ends = [part.lower().rpartition(" ")[2] for part in parts]
        return len(parts) == len(self.fields) and all(end in name.lower() for end in ends)

    def parts_of(self, name: str) -> tuple[str, ...]:
        """Read a name's parts off its text. There are none if it does not fit, or they touch."""
        if not all(self.texts[1:-1]):
            return ()
        found = self._as_regex.fullmatch(name)
        return found.groups() if found else ()

    @cached_property
    def _as_regex(self) -> re.Pattern[str]:
        texts = [re.sub(r"(?i)\b(a)n?(?=\\ $)", r"\1n?", re.escape(text)) for text in self.texts]
        # An atomic group ends at the first of its text, so a name that does not fit fails at once.
        middle = "".join(f"(?>(.+?){text})" for text in texts[1:-1])
        return re.compile(f"{texts[0]}{middle}(.+){texts[-1]}")

    def parts_at(self, index: int, names: Sequence[str]) -> tuple[str, ...]:
        """What stands in one field of each name. A name that does not fit is taken whole, by the
        first field that invents and by any that takes words as they stand.
        """
        found = []
        for name in names:
            if parts := self.parts_of(name):
                found.append(parts[index])
            elif index == self.first_invented or self.fields[index].mark:
                found.append(name)
        return tuple(found)


def after_an_article(start: str, part: str, english: Container[str]) -> str:
    """Join two texts so that an article fits: “An Oak”, and never “of the The Petrel”."""
    if not (part and (article := _ARTICLE.search(start))):
        return start + part
    part = re.sub(r"(?i)^(the|an?) (?=\S)", "", part)
    is_english = article.start() == 0 or part.lower().split()[0] in english  # and no Spanish “a”
    if article[1].lower() == "the" or not is_english:
        return start + part
    ending = "n " if _VOWEL_SOUND.match(part.lower()) else " "
    return start[: article.start() + 1] + ending + part


def key_of(name: str) -> str:
    """What a list goes by in a pattern, where `Wood elves.txt` is `wood-elves`."""
    name = _FILE_SUFFIX.sub("", name.lower(), count=1).replace("’", "'")
    return re.sub(r"[\s_{}=*|-]+", "-", name).strip("-") or "list"


def called(name: str, names: Sequence[str]) -> list[str]:
    """The lists that a pattern's name can mean. `ships` can mean `ships.v2`, failing better."""
    key = key_of(name)
    exact = [each for each in names if key_of(each) == key]
    return exact or [each for each in names if _ANY_SUFFIX.sub("", key_of(each)) == key]
