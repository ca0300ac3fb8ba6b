"""Lists whose names are two whole parts with nothing between: Foxbarrow, and 王建国."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from bigram_gui.names.everyday import english_words, share_in
from bigram_gui.paths import DATA

_MOSTLY = 0.6
_FEWEST = 8  # names, for their parts to be worth recombining
_SHORTEST_PART = 3
_LINKS = ("", "s", "en", "er")  # as in Kingsfallow and Oakenmarch


def split_compounds(spelt: Sequence[str]) -> list[tuple[str, str]]:
    """Each name as an English word and a second part, if most of the list is made so."""
    words = {word: word.lower() for word in spelt if word.isalpha()}
    if len(words) < _FEWEST or share_in(english_words(), [*words.values()]) > 1 - _MOSTLY:
        return []
    english = english_words()
    plain = [w[cut:] for w in words.values() for cut in _cuts(w) if w[cut:] in english]
    # A second part is a word, or else an ending that several other names share, such as -holt.
    rest = [word for word in words.values() if not word.endswith(tuple(plain))]
    shared = Counter(word[cut:] for word in rest for cut in _cuts(word) if len(word) - cut > 3)
    uses = Counter(plain) + Counter({tail: n for tail, n in shared.items() if n > 2})
    found = []
    for name, word in words.items():
        cuts = [cut for cut in _cuts(word) if uses[word[cut:]]]
        best = max(cuts, key=lambda cut: uses[word[cut:]], default=0)
        # Meadowink has no clean cut, since what recurs is -wink, and not -ink.
        usual = max((uses[word[cut:]] for cut in range(1, len(word))), default=0)
        if best and 2 * uses[word[best:]] >= usual:
            found.append((name[:best], name[best:]))
    return found if len(found) >= _MOSTLY * len(set(spelt)) else []


def _cuts(word: str) -> list[int]:
    """The places where a word could be cut after an English word."""
    places = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    return [cut for cut in places if _is_a_word(word[:cut])]


def _is_a_word(head: str) -> bool:
    return any(head.removesuffix(link) in english_words() for link in _LINKS)


def split_full_names(spelt: Sequence[str]) -> list[tuple[str, str]]:
    """Each Chinese or Korean name as its surname and its given name, if the list is of those."""
    found = []
    for name in spelt:
        cut = next((cut for cut in (2, 1) if name[:cut] in _surnames()), 0)
        if cut and 1 <= len(name) - cut <= 2:
            found.append((name[:cut], name[cut:]))
    in_full = sum(len(given) == 2 for _, given in found)  # a given name alone is no longer than 2
    return found if len(found) >= 0.8 * len(spelt) and in_full >= max(5, len(spelt) / 3) else []


@cache
def _surnames() -> frozenset[str]:
    files = (DATA / "styles" / f"{language}-surnames.txt" for language in ("chinese", "korean"))
    return frozenset(name for file in files for name in file.read_text("utf-8").split())
