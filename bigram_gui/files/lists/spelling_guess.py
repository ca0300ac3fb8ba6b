"""How a list is spelt, where the user has not said: its tokens, its capitals, Turkish."""

import re
from dataclasses import replace

from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import AmbiguousFile, Answer, ReadOptions
from bigram_gui.core.text.spelling import IPA_MARKS, TIE_BARS, Spelling
from bigram_gui.files.lists.looks import are_symbols, has_odd_capitals, most, sample_of
from bigram_gui.files.lists.table import RawTable

_WORDS_AT_ONCE = 50_000


def settle_spelling(spelt: list[str], options: ReadOptions, table: RawTable) -> Task[Spelling]:
    """Fills in what `options` leaves open, and adds a note for each guess that changes a word."""
    sample = sample_of(spelt)
    spelling = replace(options, tokens=options.tokens or _tokens(sample, options, table)).spelling
    signs: set[str] = set()
    symbols: set[str] = set()
    missing = spelling.declared
    for start in range(0, len(spelt), _WORDS_AT_ONCE):
        yield Progress("Checking the spelling", start, len(spelt))
        text = " ".join(spelt[start : start + _WORDS_AT_ONCE])
        signs.update(sign for sign in f"Iİı{TIE_BARS}{IPA_MARKS}" if sign in text)
        symbols.update(spelling.split(text) if spelling.separator else ())
        missing = [segment for segment in missing if segment not in spelling.fold_case(text)]
    if missing:
        table.notes.append(f"No word holds the segment {listed([*map(quoted, missing)], 5)}.")

    guesses = {
        "join_ties": not signs.isdisjoint(TIE_BARS),
        "join_marks": not (signs.isdisjoint(IPA_MARKS) or spelling.separator),
    }
    if options.keep_case is None and not options.turkish:
        keeps_lines = table.list_format == "plain"
        guesses["keep_case"] = (
            keeps_lines if table.is_prose else _case_marks_sounds(sample, symbols, table)
        )
    if options.turkish is None and not guesses.get("keep_case", options.keep_case):
        guesses["turkish"] = _is_turkish(spelt, sample, signs, table)
    chosen = {name: guess for name, guess in guesses.items() if getattr(options, name) is None}
    return replace(spelling, **chosen)  # type: ignore[arg-type]


def _tokens(sample: list[str], options: ReadOptions, table: RawTable) -> str:
    # Initials, as in `J. R.` and `U.S.A.`, are not symbols between dots.
    dotted = [word.replace(".", " ") for word in sample if " " not in word and word[-1] != "."]
    for tokens, mark, words in (("spaces", " ", sample), ("dots", ".", dotted)):
        if len(words) > max(1, 0.9 * len(sample)) and are_symbols(words) and not options.segments:
            example = quoted(next(word for word in sample if mark in word))
            table.notes.append(
                f"Read as symbols between {tokens}, such as the phonemes of {example}. If the "
                f"{tokens} belong to the words, choose characters as tokens (--tokens characters)."
            )
            return tokens
    return "characters"


def _case_marks_sounds(sample: list[str], symbols: set[str], table: RawTable) -> bool:
    seen: dict[str, str] = {}
    cause = ""
    for symbol in sorted(symbols):
        if not cause and (first := seen.setdefault(symbol.lower(), symbol)) != symbol:
            cause = f"{quoted(first)} and {quoted(symbol)} are both symbols here"
    odd = [] if symbols else [*filter(has_odd_capitals, sample)]
    # Names have their capitals in the usual places. A few slips of the shift key prove nothing.
    names = sum(word[0].isupper() and not has_odd_capitals(word) for word in sample) if odd else 0
    if len(odd) >= max(2, 0.05 * len(sample), names):
        letters = {letter for word in sample for letter in word if letter.isalpha()}
        some_stay_small = most([letter.upper() not in letters for letter in letters], 0.15)
        unlike_camels = [re.search("[A-Z]([^a-z]|$)", word) for word in odd]  # not `getName`
        if not (len(odd) > 0.25 * len(sample) and some_stay_small and most(unlike_camels, 0.2)):
            question = f"In {table.name}, capitals may be sounds, as in {quoted(odd[0])}."
            answers = [Answer("Keep capitals", {"keep_case": True})]
            raise AmbiguousFile(
                question, [*answers, Answer("Make them small", {"keep_case": False})]
            )
        cause = f"they stand inside words as sounds do, as in {quoted(odd[0])}"
    if cause:
        advice = "If case means nothing, make capitals small (--no-keep-case)."
        table.notes.append(f"Capitals were kept, because {cause}. {advice}")
    return bool(cause)


def _is_turkish(spelt: list[str], sample: list[str], signs: set[str], table: RawTable) -> bool:
    """A sixth or more of Turkish names have one of its own letters. One İpek proves nothing."""
    if signs.isdisjoint("İı"):
        return False
    marked = sum(bool(re.search("[İıŞşĞğ]", word)) for word in sample)
    with_i = [word for word in spelt if "I" in word]
    # By vowel harmony, ı seldom shares a word with e or i, as it would in Isabel.
    foreign = [word for word in with_i if re.search("[eEiİqQwWxX]", word)]
    example = [*foreign, *with_i, "I"][0]
    change = f"{quoted(example)} became {quoted(Spelling(turkish=True).fold_case(example))}"
    is_marked = marked >= min(0.5 * len(sample), max(3, 0.1 * len(sample)))
    if "İ" in signs and is_marked and 3 * len(foreign) <= len(with_i):
        cause = quoted(next(word for word in spelt if "İ" in word))
        table.notes.append(
            f"{cause} has İ, so the whole list was taken for Turkish, and {change}. "
            "If it is not Turkish, make capitals small in the usual way (--no-turkish)."
        )
        return True
    if with_i and marked >= max(2, 0.05 * len(sample)):
        question = f"{table.name} may be Turkish, where {change.replace('became', 'becomes')}."
        turkish = Answer("It is Turkish", {"turkish": True})
        raise AmbiguousFile(question, [turkish, Answer("It is not", {"turkish": False})])
    return False
