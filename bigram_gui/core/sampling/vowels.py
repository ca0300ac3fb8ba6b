"""Which tokens are vowels, and where a syllable starts.

The well-known alphabets say so themselves. The list decides the doubtful letters, such as y and
w, SAMPA's signs, and all the letters of any other script.
"""

import unicodedata

import numpy as np
import regex

from bigram_gui.core.arrays import Bools, Floats
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.core.text.vocabulary import Vocabulary

_LATIN_AND_IPA = "aeiouæøœıəɐɑɒɔɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ"
_OTHER_ALPHABETS = "αεηιουω" + "аеиоуыэюяієәөүұ" + "աեէըիոօ" + "აეიოუ"
_VOWEL = regex.compile(
    rf"[{_LATIN_AND_IPA}{_OTHER_ALPHABETS}\p{{Hangul_Syllable_Type=V}}"
    r"\p{InSC=Vowel_Independent}\p{InSC=Vowel_Dependent}\p{InSC=Vowel}]"
)
_ARPABET_VOWEL = regex.compile(r"a[aehowxy]|axr|e[hry]|i[hxy]|o[wy]|u[hwx]")
_WHOLE_SYLLABLE = regex.compile(
    r"(?![んっゃゅょぁぃぅぇぉンッャュョァィゥェォ])"  # these kana only finish another's syllable
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Ethiopic}\p{Cherokee}\p{GCB=LV}\p{GCB=LVT}]"
    r"|\p{InSC=Consonant}.*[\p{InSC=Vowel_Dependent}\p{InSC=Bindu}]"
)
_INDIC_CONSONANT = regex.compile(
    r"(?![\p{Thai}\p{Lao}])\p{InSC=Consonant}.*(?<![\p{InSC=Virama}\p{InSC=Pure_Killer}])"
)
_KNOWN_SCRIPT = regex.compile(
    r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Armenian}\p{Georgian}\p{Hangul}\p{Hiragana}\p{Katakana}"
    r"\p{InSC=Consonant}\p{Lm}]"
)
_LETTER = regex.compile(r"[\p{L}--\p{Lm}]", regex.VERSION1)
_DOUBTFUL = "ywъ"
_VOWEL_IF_ALONE = 0.2  # the share of a doubtful letter's uses that have no vowel beside them
# SAMPA and its kin write vowels with these too, but also tones, glides and a consonant or two.
_SAMPA_VOWEL = regex.compile(r"[@{}&§°$\dQV]")
_SAMPA_VOWEL_IF_ALONE = 0.6  # higher, for a consonant beside such a vowel seems alone too
_LEAST_SIGNS = 0.02  # of a list's tokens: fewer are strays among names, as in R2D2


def find_vowels(
    dataset: Dataset, vocabulary: Vocabulary | None = None, typed: str = ""
) -> tuple[str, ...]:
    """The vowels among a model's tokens, or else the list's. `typed` is a user's own choice."""
    vocabulary = vocabulary or dataset.vocabulary
    if typed.strip():
        return _as_typed(typed, vocabulary)
    learnt, signs = _learn_vowels(dataset), _sampa_vowels(dataset)
    return tuple(
        token
        for token in vocabulary.tokens[1:]
        if _is_known_vowel(token, vocabulary.spelling) or _bare(token) in learnt or token in signs
    )


def vowel_text(dataset: Dataset) -> str:
    """The list's vowels, as a user would type them."""
    return " ".join(find_vowels(dataset))


def is_letter(token: str, spelling: Spelling) -> bool:
    """Whether a token is a vowel or a consonant: not a space, hyphen, apostrophe or digit."""
    return bool(spelling.separator or _LETTER.search(token))


def shares_a_syllable(vowel: str, spelling: Spelling) -> bool:
    """Whether it joins a vowel before it, as in “ai”. A phoneme, a kana or an ë does not."""
    if spelling.separator or _is_whole_syllable(vowel, spelling):
        return False
    return vowel.lower() not in ("ë", "ï")


def _bare(token: str) -> str:
    """A token without its capitals, accents, length and stress."""
    token = token.lower()
    if token in ("й", "ў"):  # consonants, though Unicode builds them from vowels
        return token
    decomposed = unicodedata.normalize("NFD", token)
    bare = regex.sub(r"[\p{Diacritic}--\p{Kana}]|(?<=.)\d$", "", decomposed, flags=regex.VERSION1)
    return unicodedata.normalize("NFC", bare) or token


def _is_whole_syllable(token: str, spelling: Spelling) -> bool:
    if _WHOLE_SYLLABLE.match(token):
        return True
    # Where a token holds its marks, a consonant with none has a vowel of its own.
    return spelling.tokens == "characters" and bool(_INDIC_CONSONANT.fullmatch(token))


def _is_known_vowel(token: str, spelling: Spelling) -> bool:
    bare = _bare(token)
    if _VOWEL.match(bare) or _ARPABET_VOWEL.fullmatch(bare):
        return True
    return _is_whole_syllable(token, spelling)


def _as_typed(typed: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """A plain vowel stands for its capital and its accented forms too."""
    spelling = vocabulary.spelling
    named = set(spelling.split(spelling.clean(typed.replace(",", " ")))) - {" "}
    # Phonemes may differ by their capitals alone, so those that are known stand as typed.
    if not spelling.separator or named.isdisjoint(vocabulary.tokens):
        named = {token.lower() for token in named}
    vowels = tuple(t for t in vocabulary.tokens[1:] if t in named or _bare(t) in named)
    if not vowels:
        raise BigramError(
            f"None of the vowels {quoted(typed)} is among the list's tokens. "
            "Put spaces between them, or leave the vowels empty to take them from the list."
        )
    return vowels


def _learn_vowels(dataset: Dataset) -> set[str]:
    """The bare letters that this list uses as vowels, of those that their script leaves open."""
    tokens, spelling = dataset.vocabulary.tokens, dataset.vocabulary.spelling
    bare = np.array([_bare(token) for token in tokens])
    known = np.array([_is_known_vowel(token, spelling) for token in tokens])
    learnt = {c for c in _DOUBTFUL if _share_alone(dataset, bare == c, known) >= _VOWEL_IF_ALONE}
    if "y" not in bare:  # a model may know it all the same
        learnt.add("y")
    is_open = np.array([bool(t) and is_letter(t, spelling) for t in tokens]) & ~known
    is_open &= np.array([not _KNOWN_SCRIPT.match(token) for token in tokens])
    if dataset.frequencies[is_open].sum() > dataset.frequencies[1:].sum() / 2:
        learnt |= set(bare[_by_alternation(dataset, is_open)].tolist())
    return learnt


def _sampa_vowels(dataset: Dataset) -> set[str]:
    """Such as the @ and § of Lexique, in a list that is a transcription."""
    tokens, spelling = np.array(dataset.vocabulary.tokens), dataset.vocabulary.spelling
    if not (spelling.keep_case or spelling.separator):
        return set()
    doubtful = np.array([bool(_SAMPA_VOWEL.match(token)) for token in tokens])
    signs = doubtful & ~np.char.isalpha(tokens)
    if dataset.frequencies[signs].sum() < _LEAST_SIGNS * dataset.frequencies[1:].sum():
        return set()
    known = np.array([_is_known_vowel(token, spelling) for token in tokens])
    return {
        token
        for token in tokens[doubtful].tolist()
        if _share_alone(dataset, tokens == token, known) >= _SAMPA_VOWEL_IF_ALONE
    }


def _share_alone(dataset: Dataset, chosen: Bools, vowels: Bools) -> float:
    """Of the chosen tokens' uses, those with none of the vowels beside them."""
    stream = dataset.whole.stream
    places = np.flatnonzero(chosen[stream])
    alone = ~vowels[stream[places - 1]] & ~vowels[stream[places + 1]]
    return float(alone.mean()) if places.size else 0.0


def _by_alternation(dataset: Dataset, letters: Bools) -> Bools:
    """Sukhotin's method: a vowel stands beside consonants more often than beside vowels."""
    pairs = dataset.pairs.top
    first, second = pairs.row_keys[pairs.cell_rows], pairs.cell_tokens
    counts = np.where(letters[first] & letters[second] & (first != second), pairs.counts, 0)

    def times_beside(chosen: Bools) -> Floats:
        before = np.bincount(first, counts * chosen[second], len(letters))
        after = np.bincount(second, counts * chosen[first], len(letters))
        return np.asarray(before + after, dtype=np.float64)

    vowels = np.zeros(len(letters), dtype=bool)
    while True:
        lead = np.where(vowels, 0, times_beside(~vowels) - times_beside(vowels))
        if lead.max() <= 0:
            return vowels
        vowels[lead.argmax()] = True
