"""A regular expression as an automaton over tokens.

Only its structure is parsed here. What a class such as [^a-f] or \\p{Greek} matches is asked of
the regex module, which also has the last word on every drawn word. So the automaton may let too
much through, as it does for a look-ahead or a back-reference, but never too little.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import regex

from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.automata import Automaton, TooLarge, explore
from bigram_gui.core.text.vocabulary import Vocabulary

_MOST_NODES = 2_000
_DEEPEST = 50
_PIECE = regex.compile(
    r"""
    (?P<open>   \( (?: \?: | \?P?<\w+> | (?![?*]) ) )
  | (?P<look>   \( \?<?[=!] )
  | (?P<close>  \) )
  | (?P<bar>    \| )
  | (?P<repeat> (?: [*+?] | \{ (?=,?\d) (?P<least>\d*) (?P<comma>,?) (?P<most>\d*) \} ) [?+]? )
  | (?P<edge>   [$^] | \\[AZbB] )
  | (?P<again>  \\[1-9](?!\d) )
  | (?P<atom>   \[ \^?+ \]?+ (?: \[:\^?\w+:\] | \\. | [^]\\] )* \]
              | \\[pPN]\{[^}]*\} | \\x\w{2} | \\u\w{4} | \\[dDsSwW] | \\\W | [^\\(\[{] )
    """,
    regex.VERBOSE | regex.DOTALL,
)
_WORD_CHARACTER = regex.compile(r"\w")
_JAMO = regex.compile(r"\p{Hangul_Syllable_Type=V}")


class Unsupported(Exception):
    """Raised for syntax that no automaton is made for, such as flags and fuzzy matching."""


@dataclass(frozen=True)
class _Repeat:
    inner: "_Tree"
    least: int
    most: int | None


@dataclass(frozen=True)
class _Leaf:
    text: str
    is_edge: bool = False  # it matches a place, and not a character


_Tree: TypeAlias = _Leaf | _Repeat | list[list["_Tree"]]  # the list holds a group's branches


def _parse(pattern: str) -> tuple[_Tree, bool]:
    """The tree, and whether it lets more through than the pattern does."""
    groups: list[list[list[_Tree]]] = [[[]]]  # those still open
    openings: list[str | None] = []
    place, loose = 0, False
    while place < len(pattern):
        piece = _PIECE.match(pattern, place)
        if not piece or len(groups) > _DEEPEST:
            raise Unsupported
        place, branch = piece.end(), groups[-1][-1]
        if piece["open"] or piece["look"]:
            groups.append([[]])
            openings.append(piece["look"])
        elif piece["close"]:
            group = groups.pop()
            if openings.pop():
                group, loose = [[]], True
            groups[-1][-1].append(group)
        elif piece["bar"]:
            groups[-1].append([])
        elif piece["repeat"]:
            branch.append(_Repeat(branch.pop(), *_counts(piece)))
            loose |= piece[0][1:].endswith("+")  # possessive
        elif piece["again"]:
            branch.append(_Repeat(_Leaf("."), 0, None))
            loose = True
        else:
            branch.append(_Leaf(piece[0], is_edge=bool(piece["edge"])))
    return groups[0], loose


def _counts(piece: regex.Match[str]) -> tuple[int, int | None]:
    if not piece[0].startswith("{"):
        return {"*": (0, None), "+": (1, None), "?": (0, 1)}[piece[0][0]]
    least = int(piece["least"] or 0)
    if not piece["comma"]:
        return least, least
    return least, int(piece["most"]) if piece["most"] else None


class _Node(NamedTuple):
    leaf: _Leaf | None  # what must match to go on
    following: list[int]


_MATCHED = 0


def _link(tree: _Tree, then: int, nodes: list[_Node]) -> int:
    """Thompson's construction: add the nodes that match `tree` and go on to `then`."""

    def add(leaf: _Leaf | None, following: list[int]) -> int:
        if len(nodes) > _MOST_NODES:
            raise TooLarge
        nodes.append(_Node(leaf, following))
        return len(nodes) - 1

    if isinstance(tree, _Leaf):
        return add(tree, [then])
    if isinstance(tree, list):
        entries = []
        for branch in tree:
            entry = then
            for part in reversed(branch):
                entry = _link(part, entry, nodes)
            entries.append(entry)
        return add(None, entries)
    entry = then
    if tree.most is None:
        entry = add(None, [then])
        nodes[entry].following.append(_link(tree.inner, entry, nodes))
    else:
        for _ in range(tree.most - tree.least):
            entry = add(None, [_link(tree.inner, entry, nodes), then])
    for _ in range(tree.least):
        entry = _link(tree.inner, entry, nodes)
    return entry


# Beside a place there is a word character (True), another character (False), or nothing (None).
_Beside: TypeAlias = bool | None
_State: TypeAlias = tuple[frozenset[int], _Beside]  # the nodes reached, and what came last
_Character: TypeAlias = tuple[frozenset[str], bool]  # the atoms it matches, and \w


def _edge_holds(edge: str, before: _Beside, after: _Beside) -> bool:
    if edge in ("^", r"\A"):
        return before is None
    if edge in ("$", r"\Z"):
        return after is None
    return (bool(before) != bool(after)) == (edge == r"\b")


def matching(pattern: regex.Pattern[str], vocabulary: Vocabulary) -> Task[tuple[Automaton, bool]]:
    """The automaton for `pattern.search`, and whether it lets more through than that."""
    if vocabulary.spelling.tokens == "letters" and _JAMO.search("".join(vocabulary.tokens)):
        raise Unsupported  # the pattern sees whole syllables, which these tokens are not
    tree, loose = _parse(pattern.pattern)
    nodes = [_Node(None, [])]
    entry = _link(tree, _MATCHED, nodes)
    texts = {node.leaf.text for node in nodes if node.leaf and not node.leaf.is_edge}
    atoms = {text: regex.compile(text, pattern.flags) for text in texts}

    def characters(text: str) -> tuple[_Character, ...]:
        return tuple(
            (
                frozenset(name for name, atom in atoms.items() if atom.fullmatch(character)),
                bool(_WORD_CHARACTER.match(character)),
            )
            for character in text
        )

    @lru_cache(maxsize=16)
    def closure(state: _State, after: _Beside) -> set[int]:
        """The nodes that can be reached without reading a character. A match may start here."""
        reached, waiting = set(), [entry, *state[0]]
        while waiting:
            if (index := waiting.pop()) not in reached:
                reached.add(index)
                leaf, following = nodes[index]
                if leaf is None or (leaf.is_edge and _edge_holds(leaf.text, state[1], after)):
                    waiting += following
        return reached

    separator = characters(vocabulary.spelling.separator)

    def step(state: _State, token: tuple[_Character, ...]) -> _State:
        for matches, is_word in token if state[1] is None else separator + token:
            reached = closure(state, is_word)
            if _MATCHED in reached:
                return frozenset([_MATCHED]), True
            waiting = (nodes[index] for index in reached)
            moved = (
                node.following[0] for node in waiting if node.leaf and node.leaf.text in matches
            )
            state = frozenset(moved), is_word
        return state

    start: _State = (frozenset(), None)
    kinds = [characters(token) for token in vocabulary.tokens]
    automaton = yield from explore(start, kinds, step, lambda s: _MATCHED in closure(s, None))
    return automaton, loose
