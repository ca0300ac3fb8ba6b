"""What is known before a list is read: everyday English, and common first names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import plain_letter, share_of
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.paths import DATA

_PLAIN_TO_SEE = 6  # letters of a name, inside a longer one
_COMMON = 3000  # of each sex's names
_FIRST_BOYS_NAME = "\nliam\nnoah\n"  # names.txt has girls, then boys, each by falling frequency
# A list with this share of a sort is of that sort. A few in a list are chance.
_MANY_WORDS, _MANY_NAMES, _MANY_RARER_NAMES = 0.3, 0.12, 0.4
_RAREST = -5.0  # a log-probability. Or any pair that English lacks would count as style
_NO_OPINION = -3.0  # on a mark, or a letter of another script
_LANGUAGES = ("arabic", "hindi", "korean")  # whose scripts the starter reads badly, or not at all
_SAME_SCRIPT = 0.93  # of a list's tokens
_FEWEST_KNOWN = 5  # of a list's words among the built-in names, for those to tell its sex
_CLEARLY = 0.8  # of a list's words, which must sound like one sex's for the other's to be left out


@cache
def us_names() -> frozenset[str]:
    """The built-in first names, in lower case."""
    return frozenset((DATA / "names.txt").read_text("utf-8").split())


@cache
def english_words() -> frozenset[str]:
    """English words that most readers know."""
    files = (DATA / "english.txt", DATA / "rarer-english.txt")
    return frozenset(word for file in files for word in file.read_text("utf-8").split())


@cache
def us_ranks() -> dict[str, dict[str, int]]:
    """For girls and for boys, each US name's rank in 2018, where 1 is the commonest."""
    text = (DATA / "names.txt").read_text("utf-8")
    cut = text.index(_FIRST_BOYS_NAME)
    halves = {"girls": text[:cut].split(), "boys": text[cut:].split()}
    return {sex: {name: at for at, name in enumerate(names, 1)} for sex, names in halves.items()}


@cache
def common_first_names() -> tuple[frozenset[str], frozenset[str]]:
    """The commonest US names: women's and men's."""
    women, men = (frozenset([*names][:_COMMON]) for names in us_ranks().values())
    return women, men


def share_in(sort: frozenset[str], words: Sequence[str]) -> float:
    """How many of the words are of a sort, from 0 to 1."""
    return sum(word in sort for word in words) / len(words)


class Everyday:
    """Which real words and names would be out of place among a list's: Gilbert is no elf."""

    def __init__(self, examples: Sequence[str]) -> None:
        self._words_belong = share_in(english_words(), examples) >= _MANY_WORDS
        shares = {sort: share_in(sort, examples) for sort in common_first_names()}
        least = max(_MANY_NAMES, max(shares.values()) / 2)  # some names are given to both sexes
        self._own_names = [sort for sort, share in shares.items() if share >= least]
        if not self._own_names and share_in(us_names(), examples) >= _MANY_RARER_NAMES:
            self._own_names = list(shares)
        if self._words_belong:  # Dale and Glen are no first names among landforms
            self._own_names = []

    def is_out_of_place(self, word: str) -> bool:
        if any(word in sort for sort in self._own_names):
            return False
        if word in english_words():
            return not self._words_belong
        stems = [word]
        if not self._own_names:  # nor is Danielar an elf
            stems += [stem for stem in (word[:-1], word[:-2]) if len(stem) >= _PLAIN_TO_SEE]
        return any(stem in sort for sort in common_first_names() for stem in stems)


@dataclass(frozen=True, eq=False)
class PlainEnglish(Model):
    """A bigram of English words and US names. What a list does unlike it is the list's style."""

    vocabulary: Vocabulary

    @property
    def context(self) -> int:
        return 1

    @property
    def parameters(self) -> int:
        return self._table.size

    def log_probs(self, contexts: Ints) -> Floats:
        return self._table[contexts[:, -1]]

    @cached_property
    def _table(self) -> Floats:
        letters = [plain_letter(token) for token in self.vocabulary.tokens[1:]]
        ids = np.array([0, *(ord(each) - 96 if each.isalpha() else 27 for each in letters)])
        return log_softmax(_english_pairs()[np.ix_(ids, ids)])


@cache
def _english_pairs() -> Floats:
    """[28, 28] log-probabilities: the boundary, a to z, and anything else."""
    shares = np.zeros((28, 28))
    for words in (english_words(), us_names()):
        codes = np.frombuffer("`".join(["", *words, ""]).encode("ascii", "replace"), np.uint8)
        ids = np.where((codes >= 96) & (codes <= 122), codes.astype(int) - 96, 27)  # ` precedes a
        shares += np.bincount(28 * ids[:-1] + ids[1:], minlength=28 * 28).reshape(28, 28) / len(ids)
    table = np.log(
        np.maximum(shares / np.maximum(shares.sum(1, keepdims=True), 1e-9), np.exp(_RAREST))
    )
    table[27] = table[:, 27] = _NO_OPINION
    return np.asarray(table)


def names_in_the_script_of(dataset: Dataset) -> list[str]:
    """Built-in first names that are written as this list is, if the starter cannot stand in."""
    for language in _LANGUAGES:
        women, men = (_first_names(f"{language}-{sex}") for sex in ("women", "men"))
        if share_of(dataset, set("".join(women + men)).issuperset) >= _SAME_SCRIPT:
            words = dataset.whole.words
            known = [word in women for word in words if (word in women) != (word in men)]
            by_ending = [_ends_like(word, women) > _ends_like(word, men) for word in words]
            hers = np.mean(known if len(known) >= _FEWEST_KNOWN else by_ending)
            return women * bool(hers > 1 - _CLEARLY) + men * bool(hers < _CLEARLY)
    return []


@cache
def _first_names(key: str) -> list[str]:
    names = (DATA / "styles" / f"{key}.txt").read_text("utf-8").splitlines()
    return [name for name in names if " " not in name]


def _ends_like(word: str, names: list[str]) -> float:
    return sum(name[-1] == word[-1] for name in names) / len(names)
