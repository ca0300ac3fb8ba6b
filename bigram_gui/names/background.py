"""What is known before a list is read: plain English, and common names in other scripts."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import plain_letter, share_of
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.names.everyday import english_words, us_names
from bigram_gui.paths import DATA

_RAREST = -5.0  # a log-probability. Or any pair that English lacks would count as style
_NO_OPINION = -3.0  # on a mark, or a letter of another script
_LANGUAGES = ("arabic", "hindi", "korean")  # whose scripts the starter reads badly, or not at all
_SAME_SCRIPT = 0.93  # of a list's tokens
_FEWEST_KNOWN = 5  # of a list's words among the built-in names, for those to tell its sex
_CLEARLY = 0.8  # of a list's words, which must sound like one sex's for the other's to be left out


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
