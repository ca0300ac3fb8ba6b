"""A set of words and pseudowords, measured: as pairs, and as a balance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import counted, listed, quoted
from bigram_gui.core.measures.results import Column, Results, empty_columns, filled, unused
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.project.picks import Pick, Picks
from bigram_gui.project.study_settings import Study
from bigram_gui.study.balance import GOOD_DIFFERENCE, balance
from bigram_gui.study.lexicon import MATCHABLE
from bigram_gui.study.matched_lists import MatchedWords, with_marks
from bigram_gui.study.pseudowords.matching import PseudowordMaker
from bigram_gui.study.scored_sheet import FROM_THE_SHEET
from bigram_gui.study.study_lexicon import StudyLexicon

PAIR_MEASURES = (
    *("is_word", "neighbours", "old20", "positional_segment", "positional_biphone"),
    "wordlikeness",
)
BALANCED = ("length", "nll", "neighbours", "old20", "wordlikeness")
_LEAST_TO_BALANCE = 20  # words. Among fewer, a difference of 0.1 SD is one odd item
_AVOIDS_LITTLE = (
    "Nearly all the words to avoid have tokens that the lexicon lacks, so they rule little out. "
    "Check that they are written in the same letters or phonemes."
)
_COLUMNS = empty_columns(
    word=("Word", "The real word, as it was given.", "text"),
    pseudoword=("Pseudoword", "The nonword that was made to match the word.", "text"),
    nll_gap=("NLL gap", "The pseudoword's mean NLL minus the word's. Near 0 is a close match."),
    good_match=("Good match", "Whether the pseudoword is as close to its word as asked.", "flag"),
    note=("Note", "Why the pseudoword is a poor match, or why there is none.", "note"),
)


@dataclass(frozen=True, eq=False)
class StimulusSet:
    """Words with their pseudowords, the measures of both, and all that they came from."""

    lexicon: StudyLexicon
    maker: PseudowordMaker
    study: Study
    picks: Picks  # the user's marks
    matched: MatchedWords | None  # where the first words come from
    sheet: Sheet  # with a word in every row
    matches: list[list[str]]  # for each row
    of_words: Results
    of_made: Results  # a row for each of `made`
    request: str

    @cached_property
    def made(self) -> list[str]:
        """In the words' order, with "" for a word that has none."""
        return [text for found in self.matches for text in found or [""]]

    @cached_property
    def offer(self) -> tuple[Pick, ...]:
        """For the project to store."""
        pairs = zip(map(self.lexicon.key_of, self.sheet.words), self.matches, strict=True)
        return tuple(Pick(text, word) for word, texts in pairs for text in texts)

    @cached_property
    def by_hand(self) -> dict[str, list[str]]:
        """The pseudowords of this set that were kept, rejected or redrawn, and no earlier set's."""
        words, made = {"", *map(self.lexicon.key_of, self.sheet.words)}, set(self.made)
        return {
            "kept": [pick.text for pick in self.picks.having("kept") if pick.text in made],
            "rejected": [p.text for p in self.picks.having("rejected") if p.source in words],
            "redrawn": [
                p.text for p in self.study.redrawn_under(self.request) if p.source in words
            ],
        }

    @property
    def nll_heading(self) -> str:
        """`score` has the current model's NLL under `nll`, so another model's has its name."""
        return "nll" if self.lexicon.chosen else "nll_kneser_ney"

    @cached_property
    def rows(self) -> Ints:
        """[made]: the row of each one's word."""
        return np.array([row for row, found in enumerate(self.matches) for _ in found or [""]])

    @cached_property
    def pairs(self) -> Results:
        """One row a pseudoword, beside its word. A word with none has a row that says why."""
        of_words, of_made, rows = self.of_words, self.of_made, self.rows
        gaps = of_made["nll"].numbers - of_words["nll"].numbers[rows]
        counts = of_made["neighbours"].numbers, of_words["neighbours"].numbers[rows]
        good = np.abs(gaps) <= self.maker.good_gap
        good &= self.study.pseudowords.has_like_neighbours(*counts)
        notes = [
            self._note(row, bool(good[at]), abs(gaps[at]), abs(counts[0][at] - counts[1][at]))
            for at, row in enumerate(rows.tolist())
        ]
        for at, text in enumerate(self.made):  # it was kept, or made before a dictionary had it
            if text and (self.maker.real.are_listed(text) or self.maker.is_avoided(text)):
                good[at], notes[at] = False, "A dictionary has this as a real word. Reject it."
        fields = [
            _COLUMNS["word"].holding(self.sheet.words).taken(rows),
            _COLUMNS["pseudoword"].holding(self.made),
            of_words["length"].taken(rows),
            *filled(_COLUMNS, nll_gap=gaps, good_match=good, note=notes),
        ]
        for name in ("nll", "total_nll", *PAIR_MEASURES):
            for who, field in (("word", of_words[name].taken(rows)), ("pseudoword", of_made[name])):
                fields.append(replace(field, name=f"{who}_{name}", title=f"{field.title}\n{who}"))
        if "pronunciation" in of_words.header:
            fields.append(of_words["pronunciation"].taken(rows))
        fields += self.other_columns(self.sheet.header, rows, {field.name for field in fields})
        return Results(tuple(fields), self._shortfall(np.bincount(rows, good).tolist()))

    @property
    def table(self) -> Results:
        """The pairs as they are exported."""
        return with_marks(self.pairs, 1, self.picks)

    @cached_property
    def firsts(self) -> dict[int, int]:
        """By each word's row: the place in `made` of a kept pseudoword, or else of its best."""
        kept, firsts = set(self.by_hand["kept"]), dict[int, int]()
        for place in sorted(range(len(self.made)), key=lambda at: self.made[at] not in kept):
            if self.made[place]:
                firsts.setdefault(int(self.rows[place]), place)
        return firsts

    @cached_property
    def balance(self) -> Results:
        return balance(BALANCED, self.groups)

    @property
    def groups(self) -> dict[str, list[Floats]]:
        """Each variable's values for the words that have a pseudoword, and for the pseudowords."""
        return self.groups_of(sorted(self.firsts), [at for at, t in enumerate(self.made) if t])

    def groups_of(self, rows: list[int], places: list[int]) -> dict[str, list[Floats]]:
        """The same for some rows of the sheet, and some places in `made`."""
        return {
            "words": [self.of_words[name].numbers[rows] for name in BALANCED],
            "pseudowords": [self.of_made[name].numbers[places] for name in BALANCED],
        }

    @cached_property
    def notes(self) -> list[str]:
        """On poor matches, and on words that repeat or do not seem to belong with the lexicon."""
        lexicon, outside = self.lexicon, self.maker.real.outside
        notes = [*self.pairs.notes, *filter(None, [self.maker.lacking(self.study.dictionary)])]
        if self.balance.notes and len(self.sheet.rows) >= _LEAST_TO_BALANCE:
            uneven = listed([*self.balance.notes])
            notes.append(f"Words and pseudowords differ by over {GOOD_DIFFERENCE} SD in {uneven}.")
        avoided = [word for each in self.maker.avoided for word in each.words]
        some = lexicon.spelling.clean_all(avoided[:: 1 + len(avoided) // 1000])
        if sum(map(lexicon.can_spell, some)) < len(some) / 10:  # as letters beside phonemes
            notes.append(_AVOIDS_LITTLE)
        words = lexicon.spelling.clean_all(self.sheet.words)
        if repeats := [word for word, times in Counter(words).items() if times > 1]:
            notes.append(
                f"These words were given more than once: {listed([*map(quoted, repeats)], 5)}."
            )
        if outside.language and not lexicon.spelling.separator:
            real, name = outside.edited or outside.zipf, outside.language.name
            strange = [
                w for w in words if not (w in lexicon.dataset.part_of or outside.key(w) in real)
            ]
            if len(strange) > max(2, len(words) / 2):
                notes.append(
                    f"Most of the words, such as {quoted(strange[0])}, do not seem to be {name}. "
                    "Choose the lexicon of their language."
                )
            elif strange:  # a slip would go into the trials as a word
                shown = listed([*map(quoted, dict.fromkeys(strange))], 5)
                notes.append(
                    f"Check the spelling of {shown}, which the app does not know as {name}."
                )
        return notes

    @property
    def all_notes(self) -> list[str]:
        """With those on the matched words."""
        return [*(self.matched.notes if self.matched else ()), *self.notes]

    @property
    def checked_against(self) -> str:
        """A sentence that names every list and dictionary of real words."""
        outside, size = self.maker.real.outside, len(self.lexicon.neighbours.words)
        lists = [f"the lexicon ({size:,} words)", *(each.name for each in self.maker.avoided)]
        lists += [c.name + (f" ({c.words:,})" if c.words else "") for c in outside.credits]
        inflections = ", with inflections" if self.maker.real.endings else ""
        text = f"Checked against {listed(lists)}{inflections}."
        return text if outside.language else f"{text} The app has no dictionary for this list."

    def as_shown(self, word: str, made: str = "") -> str:
        """A word in a trial, or its pseudoword. Only its letters may tell which it is."""
        spelling, word = self.lexicon.spelling, word.strip()
        if not made:  # as sounds, or without vowel points, if the pseudowords are so
            return word if "ß" in word else self.lexicon.as_listed(word)
        if "ß" in word and "ß" not in self.lexicon.tokens:
            made = made.replace("ss", "ß", 1)
        if spelling.keep_case or spelling.separator or not self.as_shown(word)[0].isupper():
            return made
        capitals = len(made) if word.isupper() else 1
        start = made[:capitals].replace("i", "İ") if spelling.turkish else made[:capitals]
        return start.upper() + made[capitals:]

    def other_columns(self, headings: Sequence[str], rows: Ints, taken: set[str]) -> list[Column]:
        """The sheet's other columns, so that a pseudoword keeps its word's id and condition."""
        fields, matched = [], self.matched
        numeric = {f.name: f for f in matched.items.fields if not f.is_text} if matched else {}
        for column, heading in enumerate(headings):
            name = heading if heading.strip() else f"column_{column + 1}"
            field = Column(name, FROM_THE_SHEET, cells := self.sheet.cells(column))
            ours = numeric.get(self.sheet.header[column])
            if ours and not any(cells[len(ours.values) :]):  # the user's own words have none
                numbers = np.append(ours.numbers, [np.nan] * (len(cells) - len(ours.values)))
                field = replace(field, values=numbers, kind=ours.kind)
                if ours.name.removesuffix("_2") in MATCHABLE:  # it is not the pseudoword's
                    name = f"word_{name}"
                    if name in taken:
                        continue
            if column != self.sheet.word_column:
                taken.add(name := unused(f"sheet_{name}", taken) if name in taken else name)
                fields.append(replace(field, name=name, title=name).taken(rows))
        return fields

    def _note(self, row: int, good: bool, gap: float, neighbours_apart: float) -> str:
        found, wanted = len(self.matches[row]), self.study.pseudowords.per_word
        if not np.isfinite(self.of_words["nll"].numbers[row]):
            return str(self.of_words["note"].values[row])
        if not found:
            return "No pseudoword was found for this word."
        notes = []
        if not np.isfinite(gap):  # it was kept from another lexicon or model
            notes.append("This model cannot score it.")
        elif gap > self.maker.good_gap:
            notes.append(f"Its mean NLL differs from the word's by {gap:.2f}.")
        elif not good:
            notes.append(f"Its number of neighbours differs by {neighbours_apart:.0f}.")
        if found < wanted:
            notes.append(f"Only {found} of {wanted} pseudowords could be found.")
        return " ".join(notes)

    def _shortfall(self, good: list[float]) -> tuple[str, ...]:
        """`good` is each word's number of good matches."""
        notes, wanted = [], self.study.pseudowords.per_word
        if none := good.count(0):
            notes.append(f"No good match was found for {counted(none, 'word')}. See the notes.")
        if some := sum(0 < count < wanted for count in good):
            notes.append(
                f"Fewer than {wanted} good matches were found for {counted(some, 'word')}."
            )
        return tuple(notes)
