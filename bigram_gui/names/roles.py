"""A list of phrases or full names, read as words that each have a role.

“The Fox and Fiddle” is two main words in a frame of small ones. A new phrase keeps the frame of a
real one, and fills it with words that have the same role elsewhere in the list.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from bigram_gui.names.everyday import common_first_names, english_words, share_in
from bigram_gui.names.habits import are_marked_syllables
from bigram_gui.names.style import Examples

_JOINING = frozenset({"and", "&"})
_SMALL = _JOINING | {"the", "a", "an", "of", "in", "on", "at", "to", "for", "by", "from", "upon"}
_FRAMING = 0.25  # a word that this share of the phrases has is part of their frame: Zum, Inn
_MOSTLY = 0.6
_FEWEST_TO_LEARN = 5  # distinct words, to invent others like them
_PLURAL_AFTER = ("ss", "us", "is", "'s")


@dataclass(frozen=True, order=True)
class Role:
    """The part that a word plays in a phrase. Words with one role can be swapped."""

    place: str  # "first", "middle" or "last" among the main words that stand together
    tie: str = ""  # what else it must fit, such as "plural". With none, it fits most phrases

    @property
    def plain(self) -> "Role":
        return Role(self.place)

    @property
    def opens(self) -> bool:
        """As Aldric does in “Aldric the Bold”, where it is last of its words, but no epithet."""
        return self.place == "last" and self.tie.startswith("before")

    @property
    def kin(self) -> "Role":
        """Stands for all the roles whose words are of one sort: names, or everyday words."""
        return Role("last", "before") if self.opens else self.plain

    @property
    def takes_plain_words(self) -> bool:
        """“The Miller's Rest” may become “The Miller's Goat”, but not “The Drunken Rest”."""
        return self.tie in ("owned", "before a plural", "before of")


@dataclass(frozen=True)
class Slot:
    """A place in a phrase's frame, with the word that stood there."""

    role: Role
    word: str  # as the list spells it


Frame: TypeAlias = tuple[str | Slot, ...]


@dataclass(frozen=True, eq=False)
class Phrasing:
    """A list of phrases, taken apart into frames and the words that fill them."""

    frames: list[Frame]
    words: dict[Role, list[str]]  # with their repeats
    invented: frozenset[Role]  # the roles whose words are names, and so are not used again


def has_phrases(examples: Examples, choice: bool | None) -> bool:
    """Whether its names are made word by word. `choice` is the user's."""
    spelling, words = examples.dataset.vocabulary.spelling, " ".join(examples.spelt).split()
    if spelling.separator and not choice and sum(map(len, words)) < 3 * len(words):
        return False  # phonemes
    several = sum(" " in text for text in examples.spelt)
    return several > (0 if choice else _MOSTLY * len(examples.spelt))


def read_phrases(texts: Sequence[str], whole: bool | None) -> Phrasing:
    """Take phrases apart into frames and words.

    `whole` says whether words are used as they stand. None decides it role by role.
    """
    phrases = [text.split() for text in texts]
    distinct = [text.split() for text in dict.fromkeys(texts)]
    small = _small_words(distinct)
    frames = [_frame(words, small) for words in phrases]
    kinds = _words_by_role(frames, lambda role: role.kin)
    invented = set() if whole else set(kinds)
    if whole is None:
        invented = _roles_of_names(kinds, distinct, small)
    invented = {role for role in invented if len(set(kinds[role])) >= _FEWEST_TO_LEARN}
    main = [_bare(word) for words in distinct for word in words if word.lower() not in small]
    agrees = bool(main) and share_in(english_words(), main) < 0.3 and not are_marked_syllables(main)
    frames = [_settled(frame, invented, agrees) for frame in frames]
    return Phrasing(frames, _words_by_role(frames, lambda role: role), frozenset(invented))


def _bare(word: str) -> str:
    return word.lower().replace("’", "'").removesuffix("'s").strip(",.!?:;'")


def _words_by_role(frames: list[Frame], key: Callable[[Role], Role]) -> dict[Role, list[str]]:
    words = defaultdict(list)
    for frame in frames:
        for slot in frame:
            if isinstance(slot, Slot):
                words[key(slot.role)].append(slot.word)
    return dict(words)


def _small_words(phrases: list[list[str]]) -> frozenset[str]:
    uses = Counter(word for words in phrases for word in {word.lower() for word in words})
    common = {word for word, n in uses.items() if n >= max(3, _FRAMING * len(phrases))}
    particles = {  # de, van
        word
        for words in phrases
        for word in words[:-1]
        if len(word) <= 3 and word.islower() and words[-1][0].isupper()
    }
    return _SMALL | common | particles


def _frame(words: list[str], small: frozenset[str]) -> Frame:
    lower = ["", "", *(word.lower().replace("’", "'") for word in words), ""]
    frame: list[str | Slot] = []
    for word, earlier, before, own, after in zip(
        words, lower, lower[1:], lower[2:], lower[3:], strict=False
    ):
        if own in small:
            frame.append(word)
            continue
        leads, follows = (bool(each) and each not in small for each in (after, before))
        place = "last" if not leads else "middle" if follows else "first"
        if own.endswith(("'s", "s'")):
            tie = "owner"
        elif after.endswith(("'s", "s'")):
            tie = "title"
        elif leads:
            tie = "before a plural" if _is_plural(after) else ""
        elif _is_plural(own):
            tie = "plural"
        elif before.endswith(("'s", "s'")):
            tie = "owned"
        elif after in _SMALL - _JOINING:
            tie = f"before {after}"
        elif earlier and before in _SMALL - _JOINING:
            tie = f"after {earlier} {before}" if earlier in _SMALL else f"after {before}"
        else:
            tie = "" if len(words) > 1 else "alone"
        frame.append(Slot(Role(place, tie), word))
    return tuple(frame)


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(_PLURAL_AFTER) and word[:-1] in english_words()


def _roles_of_names(
    kinds: dict[Role, list[str]], phrases: list[list[str]], small: frozenset[str]
) -> set[Role]:
    """Words are names unless they are English, or show in some other way that they are words."""
    bare = {role: list(map(_bare, words)) for role, words in kinds.items()}
    women, men = common_first_names()
    if Role("first") in bare and share_in(women | men, bare[Role("first")]) >= _MOSTLY:
        return set(kinds)  # Mark Baker
    main = [[word for word in words if word.lower() not in small] for words in phrases]
    every = [_bare(word) for words in main for word in words]
    if not every or are_marked_syllables(every):
        return set()
    if share_in(english_words(), every) < 0.3:
        pairs = list(zip(phrases, main, strict=True))
        framed = sum(words[0].lower() in small and len(own) > 1 for words, own in pairs)
        in_sentence_case = sum(words[0][0].isupper() and words[-1].islower() for words in phrases)
        if max(framed, in_sentence_case) >= _MOSTLY * len(phrases):
            return set()  # Le Chat Noir, Красный дракон
    return {role for role, words in bare.items() if share_in(english_words(), words) < _MOSTLY}


def _settled(frame: Frame, invented: set[Role], agrees: bool) -> Frame:
    """Outside English, words must agree. A phrase's first word shows how: le, la; -ый, -ая."""
    first = frame[0].word if isinstance(frame[0], Slot) else frame[0]

    def settled(slot: Slot) -> Slot:
        if slot.role.kin in invented and slot.role.tie != "owner":
            return replace(slot, role=slot.role.kin)
        return replace(slot, role=Role(slot.role.place, first[-1].lower())) if agrees else slot

    return tuple(settled(part) if isinstance(part, Slot) else part for part in frame)
