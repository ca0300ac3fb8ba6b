"""What the lexicon allows: its runs of consonants and of vowels, and which vowels go together."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from bigram_gui.core.arrays import Bools, Ints
from bigram_gui.core.measures.scoring import encode_words
from bigram_gui.core.models.ngrams import NGrams, count_ngrams
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.vowels import is_letter, shares_a_syllable
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

CONTEXT = 3
# A frequency list has abbreviations and foreign names, so a few words with a run prove nothing.
_WORDS_FOR_EACH_SIGHT = 4000
_RARE_TOGETHER = 0.3  # of what chance would give, for two vowels in a row, as harmony makes them
_STRESS = regex.compile(r"[\u0300\u0301\u0303\u0309\u0323ˈˌ]|(?<=.)\d$")  # or tone
_EDGE = chr(BOUNDARY)
# Letters drawn one by one may form no syllable.
_STRAY_LETTER = regex.compile(
    r"\p{Block=Hangul_Jamo}"  # a Hangul letter that is left over
    r"|(?<![\p{L}\p{M}])\p{M}"  # a mark with no letter
    r"|(?<![\p{InSC=Consonant}\p{InSC=Nukta}])[\p{InSC=Vowel_Dependent}\p{InSC=Virama}]"
)


@dataclass(frozen=True, eq=False)
class Sayable:
    """Tells whether a string could be said in the lexicon's language.

    A word is a text here, with one character for each token: the token's id.
    """

    vocabulary: Vocabulary
    vowels: tuple[str, ...]
    sorts: Ints  # [V]: a pattern lets a token give way only to another of its sort
    usable: Bools  # [V]: a model may know tokens that the lexicon lacks
    ngrams: NGrams
    often: int  # so many sights make a run one of the language's own
    run: re.Pattern[str]  # a syllable's vowels, or the consonants between, with a word's edge
    nucleus: re.Pattern[str]
    runs: Counter[str]
    clashes: Collection[tuple[str, str]]
    needs_a_vowel: bool

    def allows(self, ids: Sequence[int], word_ids: Sequence[int]) -> bool:
        """What is rare may stay where the pseudoword's own word has it, but never be brought in."""
        made, word = _text(ids), _text(word_ids)
        own_runs = self.run.findall(word)
        for run in self.run.findall(made):
            if self.runs[run] < (1 if run in own_runs else self.often):
                return False
        nuclei, own_nuclei = self.nucleus.findall(made), self.nucleus.findall(word)
        if len(nuclei) != max(len(own_nuclei), self.needs_a_vowel):  # its syllables
            return False
        return set(pairwise(nuclei)).difference(pairwise(own_nuclei)).isdisjoint(self.clashes)

    def spell(self, ids: Sequence[int]) -> str:
        """Empty if it would be read as other tokens, as with a space at one end."""
        spelling, tokens = self.vocabulary.spelling, [self.vocabulary.tokens[i] for i in ids]
        text = spelling.join(tokens)
        if spelling.tokens == "letters" and _STRAY_LETTER.search(text):
            return ""
        return text if spelling.split(spelling.clean(text)) == tokens else ""


def _text(ids: Sequence[int]) -> str:
    return "".join([_EDGE, *map(chr, ids), _EDGE])


def learn_sayable(
    words: Sequence[str], vocabulary: Vocabulary, vowels: tuple[str, ...]
) -> Task[Sayable]:
    """Count the runs of consonants and of vowels in a lexicon's words."""
    label, spelling = "Learning what can be pronounced", vocabulary.spelling
    yield Progress(label)
    corpus = known_words(words, vocabulary)
    ngrams = yield from count_ngrams(corpus, len(vocabulary), CONTEXT)
    joining = _any_of(vocabulary, [v for v in vowels if shares_a_syllable(v, spelling)])
    vowel = _any_of(vocabulary, vowels)
    nucleus = re.compile(f"{vowel}{joining}*")
    run = re.compile(rf"\x00?(?:{vowel}{joining}*|(?:(?!{vowel})[^\x00])+)\x00?")
    runs: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    with_a_vowel = 0
    for done, bare in enumerate("".join(map(chr, corpus.targets.tolist())).split(_EDGE)[:-1]):
        if done % 5000 == 0:
            yield Progress(label, done, len(corpus))
        runs.update(run.findall(f"{_EDGE}{bare}{_EDGE}"))
        nuclei = nucleus.findall(bare)
        pairs.update(pairwise(nuclei))
        with_a_vowel += bool(nuclei)
    usable = np.bincount(corpus.targets, minlength=len(vocabulary)) > 0
    usable[BOUNDARY] = False
    return Sayable(
        vocabulary,
        vowels,
        _sorts(vocabulary, vowels),
        usable,
        ngrams,
        1 + len(corpus) // _WORDS_FOR_EACH_SIGHT,
        run,
        nucleus,
        runs,
        _clashes(pairs),
        with_a_vowel > 0.9 * len(corpus),
    )


def known_words(words: Sequence[str], vocabulary: Vocabulary) -> Corpus:
    """The words as a corpus, without any that a network of an earlier list cannot spell."""
    corpus, known = encode_words(vocabulary, words)
    return corpus.subset(known)


def _any_of(vocabulary: Vocabulary, tokens: Collection[str]) -> str:
    codes = "".join(f"\\u{vocabulary.ids[token]:04x}" for token in tokens)
    return f"[{codes}\\uffff]"  # the last is no token's, and keeps an empty set valid


def _sorts(vocabulary: Vocabulary, vowels: Collection[str]) -> Ints:
    """A vowel keeps its stress or tone. A space is a sort of its own, as is the two-faced y."""

    def sort(token: str) -> tuple[str, ...]:
        if token in vowels and token.lower() != "y":
            return ("vowel", *_STRESS.findall(unicodedata.normalize("NFD", token)))
        is_consonant = token and token not in vowels and is_letter(token, vocabulary.spelling)
        return ("consonant",) if is_consonant else ("", token)

    numbers: dict[tuple[str, ...], int] = {}
    return np.array([numbers.setdefault(sort(token), len(numbers)) for token in vocabulary.tokens])


def _clashes(pairs: Counter[tuple[str, str]]) -> set[tuple[str, str]]:
    """The vowels of two syllables in a row that are far rarer together than apart."""
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in pairs.items():
        firsts[first] += count
        seconds[second] += count
    total = pairs.total()
    return {
        (first, second)
        for first, before in firsts.most_common(100)
        for second, after in seconds.most_common(100)
        if (by_chance := before * after / total) >= 10
        and pairs[first, second] < _RARE_TOGETHER * by_chance
    }
