"""How a list is spelt, where the user has not said: phonemes, capitals that matter, Turkish."""

from collections.abc import Sequence

import regex

from bigram_gui.core.errors import quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import ReadOptions
from bigram_gui.core.text.spelling import TIE_BARS, Spelling

_SAMPLE = 1000
_WORDS_AT_ONCE = 50_000
_LONGEST_SYMBOL = 8  # in code points: a tied pair with a few marks
# Stress, length, tone and diacritics do not make a symbol longer, nor does its tied half.
_MARKS = regex.compile(rf"[{TIE_BARS}].|[^\p{{L}} ]|\p{{Lm}}")
_SYLLABLES = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]{2}")


def are_symbols(words: Sequence[str]) -> bool:
    """True of `k a t` and `K AE1 T`, and false of `mary ann`, `Le Van An` and `林 太郎`."""
    sample = [word[:400] for word in words[:: max(1, len(words) // _SAMPLE)]]
    spaced = [word for word in sample if " " in word]
    if 3 * len(spaced) < 2 * len(sample):
        return False
    text = " ".join(sample)
    symbols, letters = text.split(), _MARKS.sub("", text).split()
    if not letters or _SYLLABLES.search(text):
        return False
    mean_length = sum(map(len, letters)) / len(letters)
    long = sum(len(s) > 3 for s in letters) + sum(len(s) > _LONGEST_SYMBOL for s in symbols)
    return mean_length <= 1.7 and 20 * long <= len(symbols)


def settle_spelling(spelt: list[str], options: ReadOptions, notes: list[str]) -> Task[Spelling]:
    """Fills in what `options` leaves open, and adds a note for each guess that changes a word."""
    tokens = options.tokens or "characters"
    if options.tokens is None and len(spelt) > 1 and are_symbols(spelt):
        tokens = "spaces"
        example = next(word for word in spelt if " " in word)
        notes.append(
            f"Read as symbols between spaces, such as the phonemes of {quoted(example)}. "
            "If the spaces belong to the words, choose characters as tokens (--tokens characters)."
        )

    symbols: set[str] = set()
    has_dotted_capital = has_tie = False
    for start in range(0, len(spelt), _WORDS_AT_ONCE):
        yield Progress("Checking the spelling", start, len(spelt))
        text = " ".join(spelt[start : start + _WORDS_AT_ONCE])
        has_dotted_capital |= "İ" in text
        has_tie |= any(bar in text for bar in TIE_BARS)
        if tokens == "spaces":
            symbols.update(text.split())

    keep_case = bool(options.keep_case)
    if options.keep_case is None and (pair := _differ_by_case(symbols)):
        keep_case = True
        notes.append(
            f"Capitals were kept, because {quoted(pair[0])} and {quoted(pair[1])} are both symbols "
            "here. If they are the same, make capitals small (--no-keep-case)."
        )
    turkish = bool(options.turkish)
    if options.turkish is None and has_dotted_capital and not keep_case:
        turkish = True
        notes.append(_note_on_turkish(spelt))
    join_ties = has_tie if options.join_ties is None else options.join_ties
    return Spelling(tokens, keep_case, turkish, join_ties)


def _note_on_turkish(spelt: list[str]) -> str:
    cause = next(word for word in spelt if "İ" in word)
    example = next((word for word in spelt if "I" in word), "I")
    return (
        f"{quoted(cause)} has İ, so the whole list was taken for Turkish, and {quoted(example)} "
        f"became {quoted(Spelling(turkish=True).fold_case(example))}. "
        "If it is not Turkish, make capitals small in the usual way (--no-turkish)."
    )


def _differ_by_case(symbols: set[str]) -> tuple[str, str] | None:
    seen: dict[str, str] = {}
    for symbol in sorted(symbols):
        first = seen.setdefault(symbol.lower(), symbol)
        if first != symbol:
            return first, symbol
    return None
