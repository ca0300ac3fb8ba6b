"""A study's stimuli, which the window, the command line and Python share."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.measures.results import Field, Results, unused
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.picks import Pick, Picks
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import (
    GOOD_GAP,
    GOOD_GAP_WITH_A_MODEL,
    MAX_PSEUDOWORDS,
    PseudowordSettings,
)
from bigram_gui.study.lexicon import MEASURES, Lexicon, measure_name
from bigram_gui.study.matched_lists import MatchedLists, MatchSettings, match_lists
from bigram_gui.study.pseudowords.matching import Maker, maker_for
from bigram_gui.study.pseudowords.table import StimulusSet, measure_set, with_words_alone
from bigram_gui.study.sheets import score_stimuli
from bigram_gui.study.wordlikeness import CONTEXT

DEFAULT_LEXICON = "english"  # among the built-in lists
LEXICON_INPUT = "pseudowords.lexicon"
MATCHABLE = {"length": "Length", "nll": "Mean NLL", "total_nll": "Total NLL"} | {
    name: field.title for name, field in MEASURES.items() if not field.is_text
}
_AVOIDS_LITTLE = (
    "Nearly all the words to avoid have tokens that the list lacks, so they rule little out. "
    "Are they written as the list is?"
)


class Basis:
    """A lexicon, and the model whose likelihood is matched. Keep one: it learns on first use."""

    def __init__(self, lexicon: Lexicon, chosen: Fitted | None = None) -> None:
        self.lexicon, self.chosen = lexicon, chosen
        self._fitted = chosen
        self._maker: Maker | None = None

    def fitted(self) -> Task[Fitted]:
        """Unless one was chosen: Kneser-Ney, with each of the lexicon's words counted once."""
        if not self._fitted:
            types = yield from self.lexicon.types()
            self._fitted = yield from KneserNey(context=CONTEXT).fit(types)
        return self._fitted

    def maker(self) -> Task[Maker]:
        if not self._maker:
            model = (yield from self.fitted()).model
            if model.vocabulary.merges:
                raise BigramError(
                    "Pseudowords are made letter by letter. Choose a model without merges."
                )
            good_gap = GOOD_GAP_WITH_A_MODEL if self.chosen else GOOD_GAP
            self._maker = yield from maker_for(model, self.lexicon, good_gap)
        return self._maker

    def key_of(self, typed: str) -> str:
        """A word as its picks know it, whatever its capitals."""
        return self.lexicon.spelling.clean(self.lexicon.as_listed(typed))


def saved_lexicon(project: Project, built_in: Collection[str]) -> str | None:
    """The list's id or built-in key that was chosen for stimuli, or else that their set is in."""
    keys = str(project.inputs.get(LEXICON_INPUT)), project.pseudowords.request.partition(" ")[0]
    return next((key for key in keys if key in built_in or project.find(key)), None)


def checked_against(maker: Maker, others: Iterable[str] = ()) -> str:
    """In a sentence. `others` are the names of the lists to avoid."""
    outside, size = maker.real.outside, len(maker.lexicon.neighbours.words)
    lists = [f"the lexicon ({size:,} words)", *others]
    lists += [f"{credit.name} ({credit.words:,})" for credit in outside.credits]
    inflections = ", with inflections" if maker.real.endings else ""
    text = f"Checked against {listed(lists, len(lists))}{inflections}."
    if not outside.language:
        return f"{text} The app has no dictionary for this list."
    return text if outside.edited else f"{text} A frequency list is no dictionary."


@dataclass(frozen=True)
class Choices:
    """What the user has said of single pseudowords."""

    offer: Sequence[Pick] = ()  # the set as it stood. What nobody has turned down stays in place
    kept: Sequence[Pick] = ()
    rejected: Collection[str] = ()
    redrawn: Collection[str] = ()  # these come again only if nothing else is left

    @classmethod
    def of(
        cls, picks: Picks, request: str | None = None, redrawn: Collection[str] = ()
    ) -> "Choices":
        offer = picks.offer_for(request) if request else ()
        return cls(offer, picks.having("kept"), [p.text for p in picks.having("rejected")], redrawn)


def pseudowords_for(
    basis: Basis,
    sheet: Sheet,
    settings: PseudowordSettings,
    also_real: Sequence[str] = (),
    choices: Choices | None = None,
) -> Task[StimulusSet]:
    """`also_real`: words that the lexicon lacks, and that are not to be made either."""
    sheet, choices = with_words_alone(sheet), choices or Choices()
    if not sheet.rows:
        raise BigramError("There are no words to match.")
    if (wanted := len(sheet.rows) * settings.per_word) > MAX_PSEUDOWORDS:
        raise BigramError(
            f"That would be {wanted:,} pseudowords. The limit is {MAX_PSEUDOWORDS:,} at a time."
        )
    maker = yield from basis.maker()
    if settings.match_pattern and not maker.sayable.vowels:
        raise BigramError("No vowels were found in this list, so its words have no pattern.")
    scores = yield from score_words(maker.model, [basis.key_of(word) for word in sheet.words])
    words = list(scores.words)
    barred = {*basis.lexicon.spelling.clean_all(also_real), *words, *choices.rejected}
    slots = _slots(words, settings.per_word, choices, barred)
    taken = barred | {pick.text for pick in choices.kept} | {t for row in slots for t in row}
    # Where two words want one pseudoword, the first in the alphabet gets it, in any order of rows.
    scored = sorted(np.flatnonzero(np.isfinite(scores.totals)).tolist(), key=words.__getitem__)
    for done, row in enumerate(scored):
        for also_taken in dict.fromkeys([frozenset(choices.redrawn), frozenset()]):
            if empty := [place for place, text in enumerate(slots[row]) if not text]:
                task = maker.make(words[row], len(empty), settings, (taken, also_taken))
                made = yield from as_stage(task, Progress("Making pseudowords", done, len(scored)))
                taken.update(made)
                for place, text in zip(empty, made, strict=False):
                    slots[row][place] = text
    matches = [[text for text in row if text] for row in slots]
    return (yield from measure_set(maker, settings, sheet, matches))


def _slots(words: list[str], per_word: int, choices: Choices, barred: set[str]) -> list[list[str]]:
    """For each word, the pseudowords that it has already, and "" for each that it needs."""
    kept = {pick.text for pick in choices.kept}
    on_offer = {pick.text for pick in choices.offer}
    others = _dealt_to(words, [pick for pick in choices.kept if pick.text not in on_offer])
    gone = {*choices.redrawn} - kept
    slots = []
    for first, offered in zip(others, _dealt_to(words, choices.offer), strict=True):
        stay = [t if t in kept or not (t in barred or t in gone) else "" for t in offered]
        row = first + stay + [""] * per_word
        slots.append([text for place, text in enumerate(row) if place < per_word or text in kept])
    return slots


def _dealt_to(words: list[str], picks: Sequence[Pick]) -> list[list[str]]:
    """The texts of each word's picks. A word that is there twice shares them out."""
    texts, rows_left = defaultdict(list), Counter(words)
    for pick in picks:
        texts[pick.source].append(pick.text)
    dealt = []
    for word in words:
        share = math.ceil(len(texts[word]) / rows_left[word])
        dealt.append(texts[word][:share])
        del texts[word][:share]
        rows_left[word] -= 1
    return dealt


def offer_of(made: StimulusSet, basis: Basis) -> tuple[Pick, ...]:
    pairs = zip(map(basis.key_of, made.sheet.words), made.matches, strict=True)
    return tuple(Pick(text, word) for word, texts in pairs for text in texts)


def advice_on(made: StimulusSet, also_real: Sequence[str]) -> list[str]:
    """On poor matches, and on words that repeat or do not seem to belong with the lexicon."""
    lexicon, outside = made.maker.lexicon, made.maker.real.outside
    notes = list(made.pairs.notes)
    some = lexicon.spelling.clean_all(also_real[:: 1 + len(also_real) // 1000])
    if sum(map(lexicon.can_spell, some)) < len(some) / 10:  # as letters beside phonemes
        notes.append(_AVOIDS_LITTLE)
    words = lexicon.spelling.clean_all(made.sheet.words)
    if repeats := [word for word, times in Counter(words).items() if times > 1]:
        notes.append(f"Given more than once: {listed([*map(quoted, repeats)], 5)}.")
    if outside.language and not lexicon.spelling.separator:
        real = outside.edited or outside.zipf
        strange = [w for w in words if not (w in lexicon.dataset.part_of or outside.key(w) in real)]
        if len(strange) > max(2, len(words) / 2):
            notes.append(
                f"Most of the words, such as {quoted(strange[0])}, do not seem to be "
                f"{outside.language.name}. Choose the lexicon of their language."
            )
        elif strange:  # a slip would go into the trials as a word
            shown = listed([*map(quoted, dict.fromkeys(strange))], 5)
            notes.append(f"Not known as {outside.language.name}, so check the spelling: {shown}.")
    return notes


def with_marks(pairs: Results, picks: Picks) -> Results:
    """For a file: with any stars and notes."""
    found = [picks.find(str(text)) for text in pairs["pseudoword"].values]
    fields = list(pairs.fields)
    if any(kept := [pick.state == "kept" for pick in found]):
        name = unused("kept", pairs.header)
        fields.append(Field(name, "Kept", "It has a star.", np.array(kept, np.float64), "flag"))
    if any(notes := [pick.note for pick in found]):
        fields.append(Field(unused("your_note", pairs.header), "Your note", "", notes, "text"))
    return replace(pairs, fields=tuple(fields))


def variable_named(sheet: Sheet, typed: str) -> int | str:
    """The sheet's column of that name or number, or else our measure."""
    try:
        return sheet.find_column(typed.strip())
    except BigramError as error:
        if (name := measure_name(typed)) in MATCHABLE:
            return name
        raise BigramError(f"{error} Our measures are {', '.join(MATCHABLE)}.") from None


def matched_lists_for(basis: Basis, sheet: Sheet, settings: MatchSettings) -> Task[MatchedLists]:
    fitted = yield from basis.fitted()
    scored = yield from score_stimuli(sheet, [fitted], basis.lexicon, settings.measures)
    return (yield from match_lists(sheet, scored, settings))
