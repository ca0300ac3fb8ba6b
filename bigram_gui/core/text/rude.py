"""Whether a made-up word is one that nobody would want as a name.

data/rude.txt holds one rule a line: `word` is rude as a whole word, `root*` at the start of one,
and `*root*` anywhere. `!word` is a real and innocent word that holds a root, such as Scunthorpe.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from bigram_gui.paths import DATA

_ACCENTS = re.compile("[\u0300-\u036f]")
_BREAKS = re.compile(r"""[\s\-'’_.,;:!?&/()"“”]+""")
_SHORTEST_PAIR = 7  # letters in two words that are rude together. Shorter ones meet by chance


@dataclass(frozen=True)
class _Rules:
    words: frozenset[str]
    starts: tuple[str, ...]
    roots: re.Pattern[str]
    innocent: frozenset[str]


def bare(word: str) -> str:
    """A word in lower case and without accents, as the rules are written."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word.lower()))


@cache
def _rules() -> _Rules:
    lines = (DATA / "rude.txt").read_text("utf-8").splitlines()
    roots = [line[1:-1] for line in lines if line.startswith("*")]
    return _Rules(
        words=frozenset(line for line in lines if line[0] != "!" and line[-1] != "*"),
        starts=tuple(line[:-1] for line in lines if line[0] != "*" and line[-1] == "*"),
        roots=re.compile("|".join(map(re.escape, roots))),
        innocent=frozenset(line[1:] for line in lines if line.startswith("!")),
    )


def is_rude(word: str, *, phonemes: bool = False) -> bool:
    """Whether a word may offend. `phonemes` is for symbols with spaces between them."""
    rules, word = _rules(), bare(word)
    if word in rules.words:
        return True
    if phonemes:  # unless they are longer than any phoneme's symbol
        return any(len(symbol) > 3 and is_rude(symbol) for symbol in word.split())
    parts = [part for part in _BREAKS.split(word) if part not in rules.innocent]
    if "".join(parts) in rules.words:
        return True
    pairs = (first + second for first, second in pairwise(parts))
    for pair in pairs:
        if len(pair) >= _SHORTEST_PAIR and (pair in rules.words or rules.roots.fullmatch(pair)):
            return True
    return any(
        part in rules.words or part.startswith(rules.starts) or rules.roots.search(part)
        for part in parts
    )
