"""The filters on a word's tokens, each as an automaton."""

from collections.abc import Collection, Sequence

import regex

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.automata import DEAD, Automaton, TooLarge, explore, minimised
from bigram_gui.core.sampling.vowels import is_letter, shares_a_syllable
from bigram_gui.core.text.spelling import IPA_MARKS, MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

Run = tuple[int, ...]
Slot = frozenset[int] | None  # the tokens that may stand in one place; None is any run of tokens
_MARKED_CLASS = regex.compile(f"[CV?][{IPA_MARKS}]+")


def holding(
    runs: Sequence[Sequence[int]], size: int, *, at_start: bool = False, at_end: bool = False
) -> Task[Automaton]:
    """Words that hold any one of the runs. The state is their longest tail that begins a run."""
    wanted = {tuple(run) for run in runs}
    beginnings = {run[:length] for run in wanted for length in range(len(run) + 1)}

    def tails(seen: Run) -> list[Run]:
        return [seen] if at_start else [seen[cut:] for cut in range(len(seen) + 1)]

    def is_found(seen: Run) -> bool:
        return not wanted.isdisjoint(tails(seen))

    def step(seen: Run, token: int) -> Run | None:
        if is_found(seen) and not at_end:
            return seen
        return next((tail for tail in tails((*seen, token)) if tail in beginnings), None)

    used = set().union(*wanted)
    kinds = [token if token in used else BOUNDARY for token in range(size)]
    try:
        return (yield from minimised((yield from explore(Run(), kinds, step, is_found))))
    except TooLarge:
        raise BigramError("A filter lists too many alternatives. Give fewer.") from None


def excluding(run: Sequence[int], size: int) -> Task[Automaton]:
    holds = yield from holding([run], size)
    accepts = ~holds.accepts
    accepts[DEAD] = False
    return Automaton(holds.table, accepts)


def with_length(shortest: int, longest: int | None, size: int) -> Task[Automaton]:
    """The state is the length so far. With no `longest`, it stops at `shortest`."""

    def step(length: int, _: int) -> int | None:
        if not longest:
            return min(length + 1, shortest)
        return length + 1 if length < longest else None

    return explore(0, [0] * size, step, lambda length: length >= shortest)


def with_syllables(count: int, vocabulary: Vocabulary, vowels: Collection[str]) -> Task[Automaton]:
    """The state is (syllables so far, whether the last token was a vowel)."""
    kinds = [
        (token in vowels, token in vowels and shares_a_syllable(token, vocabulary.spelling))
        for token in vocabulary.tokens
    ]

    def step(state: tuple[int, bool], kind: tuple[bool, bool]) -> tuple[int, bool] | None:
        (so_far, after_vowel), (is_vowel, shares) = state, kind
        if is_vowel and not (after_vowel and shares):
            so_far += 1
        return (so_far, is_vowel) if so_far <= count else None

    return explore((0, False), kinds, step, lambda state: state[0] == count)


def like_template(text: str, vocabulary: Vocabulary, vowels: Collection[str]) -> Task[Automaton]:
    ids, spelling = vocabulary.ids, vocabulary.spelling
    letters = [token for token in vocabulary.tokens[1:] if is_letter(token, spelling)]
    classes: dict[str, Slot] = {
        "V": frozenset(ids[token] for token in vowels),
        "C": frozenset(ids[token] for token in letters if token not in vowels),
        "?": frozenset(range(1, len(vocabulary))),
        "*": None,
    }
    slots: list[Slot] = []
    for piece in _template_pieces(text.strip(), vocabulary):
        if piece in classes:
            slots.append(classes[piece])
            continue
        if _MARKED_CLASS.fullmatch(piece) and spelling.join_marks:  # Vː is any long vowel
            members = classes[piece[0]] or ()
            slots.append(frozenset(i for i in members if piece[1:] in vocabulary.tokens[i]))
            continue
        tokens = spelling.split(spelling.fold(regex.sub(r"\\(.)", r"\1", piece)))
        if problem := vocabulary.unknown_in(tokens):
            raise BigramError(
                f"No word can pass the template: {problem} In a template, C is a consonant, "
                "V a vowel, ? any one token and * any run of them."
            )
        slots += [frozenset([ids[token]]) for token in tokens]
    if len(slots) > MAX_WORD_TOKENS:
        raise BigramError(f"The template is longer than a word can be: {MAX_WORD_TOKENS} tokens.")
    try:
        return (yield from _fitting(slots, len(vocabulary)))
    except TooLarge:
        raise BigramError("The template has too many letters after a *. Shorten it.") from None


def _template_pieces(text: str, vocabulary: Vocabulary) -> list[str]:
    if regex.fullmatch(r"[cv?* .]+", text) and "c" in text and "v" in text:
        text = text.upper()  # nobody means the word “cvcvc”
    if not vocabulary.spelling.separator:
        if " " not in vocabulary.ids:
            text = text.replace(" ", "")
        marks = f"[{IPA_MARKS}]*" if vocabulary.spelling.join_marks else ""
        # Letters side by side stay together, since several of them may be one token.
        return regex.findall(rf"[CV?](?!\p{{M}}){marks}|\*|(?:\\.|[CV]\p{{M}}|[^CV?*])+", text)
    pieces = []
    for symbol in vocabulary.spelling.split(text):
        if regex.fullmatch(r"[CV?*]+", symbol) and symbol not in vocabulary.ids:
            pieces += list(symbol)
        else:
            pieces.append(symbol)
    return pieces


def _fitting(slots: Sequence[Slot], size: int) -> Task[Automaton]:
    """The state is the set of places in `slots` that the word so far may have reached."""
    runs = [place for place, slot in enumerate(slots) if slot is None]
    fills: list[set[int]] = [set() for _ in range(size)]  # the places that each token can fill
    for place, slot in enumerate(slots):
        for token in slot or ():
            fills[token].add(place)

    def widened(places: set[int]) -> frozenset[int]:
        """A run may be empty. Once the word is inside one, no earlier place matters."""
        earliest = 0
        for run in runs:
            if run in places:
                places.add(run + 1)
                earliest = run
        return frozenset(place for place in places if place >= earliest)

    def step(places: frozenset[int], filled: frozenset[int]) -> frozenset[int] | None:
        moved = {place + 1 for place in places & filled}
        return widened(moved | places.intersection(runs)) or None

    kinds = [frozenset(places) for places in fills]
    return explore(widened({0}), kinds, step, lambda places: len(slots) in places)
