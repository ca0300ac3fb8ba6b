"""A set of words and pseudowords, measured: as pairs, as a balance, and as trials."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from keyword import iskeyword

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.errors import counted
from bigram_gui.core.measures.results import Field, Results, snake_case, unused
from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import Sheet, sheet_of_words
from bigram_gui.project.study_settings import PseudowordSettings
from bigram_gui.study.balance import balance
from bigram_gui.study.pseudowords.matching import Maker
from bigram_gui.study.scored_sheet import score_sheet

PAIR_MEASURES = (
    *("is_word", "neighbours", "old20", "positional_segment", "positional_biphone"),
    "wordlikeness",
)
BALANCED = ("length", "nll", "neighbours", "old20", "wordlikeness")


def with_words_alone(sheet: Sheet) -> Sheet:
    return replace(sheet, rows=tuple(row for row in sheet.rows if row[sheet.word_column].strip()))


@dataclass(frozen=True, eq=False)
class StimulusSet:
    maker: Maker
    settings: PseudowordSettings
    sheet: Sheet  # with a word in every row
    matches: list[list[str]]  # for each row
    of_words: Results
    of_made: Results  # a row for each of `made`

    @cached_property
    def made(self) -> list[str]:
        """In the words' order, with "" for a word that has none."""
        return _in_one_list(self.matches)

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
        good = (np.abs(gaps) <= self.maker.good_gap) & self.settings.has_like_neighbours(*counts)
        notes = [
            self._note(row, bool(good[at]), abs(gaps[at]), abs(counts[0][at] - counts[1][at]))
            for at, row in enumerate(rows.tolist())
        ]
        about = f"Whether the NLL gap is at most {self.maker.good_gap}, and all else is as asked."
        fields = [
            Field("word", "Word", "As it was given.", self.sheet.words, "text").taken(rows),
            Field("pseudoword", "Pseudoword", "No real word, and used once.", self.made, "text"),
            of_words["length"].taken(rows),
            Field("nll_gap", "NLL gap", "The pseudoword's mean NLL minus the word's.", gaps),
            Field("good_match", "Good match", about, good.astype(float), "flag"),
            Field("note", "Note", "Why a match is poor or missing.", notes, "note"),
        ]
        for name in ("nll", "total_nll", *PAIR_MEASURES):
            for who, field in (("word", of_words[name].taken(rows)), ("pseudoword", of_made[name])):
                fields.append(replace(field, name=f"{who}_{name}", title=f"{field.title}\n{who}"))
        if "pronunciation" in of_words.header:
            fields.append(of_words["pronunciation"].taken(rows))
        fields += self._other_columns(self.sheet.header, rows, {field.name for field in fields})
        return Results(tuple(fields), self._shortfall(np.bincount(rows, good).tolist()))

    @cached_property
    def balance(self) -> Results:
        made = np.flatnonzero([bool(text) for text in self.made])
        groups = {
            "words": [self.of_words[name].numbers for name in BALANCED],
            "pseudowords": [self.of_made[name].numbers[made] for name in BALANCED],
        }
        return balance(BALANCED, groups)

    @cached_property
    def trials(self) -> Results:
        """One row a stimulus, shuffled. PsychoPy makes a variable of each heading."""
        made = np.flatnonzero([bool(text) for text in self.made])
        words = [word.strip() for word in self.sheet.words]
        if self.maker.lexicon.spelling.separator:  # so that both kinds are in symbols
            words = [self.maker.lexicon.as_listed(word) for word in words]
        rows = np.concatenate([np.arange(len(words)), self.rows[made]])
        shown = words + [self._dressed(self.made[at], words[self.rows[at]]) for at in made.tolist()]
        kinds = ["word"] * len(words) + ["pseudoword"] * len(made)
        fields = [
            Field("stimulus", "Stimulus", "", shown, "text"),
            Field("lexicality", "Lexicality", "", kinds, "text"),
            Field("base_word", "Its word", "", self.sheet.words, "text").taken(rows),
        ]
        for name in BALANCED:
            both = np.concatenate([self.of_words[name].numbers, self.of_made[name].numbers[made]])
            fields.append(replace(self.of_words[name], values=both))
        headings = [*map(_as_a_variable, self.sheet.header)]
        fields += self._other_columns(headings, rows, {"order", *(field.name for field in fields)})
        seed = self.settings.seed
        order = np.random.RandomState([seed % 2**32, (seed >> 32) % 2**32]).permutation(len(rows))
        numbers = Field("order", "Order", "", np.arange(1.0, len(rows) + 1), "count")
        return Results((numbers, *(field.taken(order) for field in fields)))

    def _dressed(self, made: str, word: str) -> str:
        """With its word's capitals and ß, or the lack of them would give it away."""
        spelling = self.maker.lexicon.spelling
        if "ß" in word and "ß" not in self.maker.lexicon.tokens:
            made = made.replace("ss", "ß", 1)
        if spelling.keep_case or spelling.separator or not word[0].isupper():
            return made
        capitals = len(made) if word.isupper() else 1
        start = made[:capitals].replace("i", "İ") if spelling.turkish else made[:capitals]
        return start.upper() + made[capitals:]

    def _other_columns(self, headings: Sequence[str], rows: Ints, taken: set[str]) -> list[Field]:
        """So that each pseudoword keeps its word's id and condition."""
        fields = []
        for column, heading in enumerate(headings):
            if column != self.sheet.word_column:
                name = heading if heading.strip() else f"column_{column + 1}"
                if name in taken:
                    name = unused(f"sheet_{name}", taken)
                taken.add(name)
                about = "As in the word's row of the sheet."
                fields.append(
                    Field(name, name, about, self.sheet.cells(column), "text").taken(rows)
                )
        return fields

    def _note(self, row: int, good: bool, gap: float, neighbours_apart: float) -> str:
        found, wanted = len(self.matches[row]), self.settings.per_word
        if not np.isfinite(self.of_words["nll"].numbers[row]):
            return str(self.of_words["note"].values[row])
        if not found:
            return "No pseudoword was found for this word."
        notes = []
        if not np.isfinite(gap):  # it was kept from another lexicon or model
            notes.append("This model cannot score it.")
        elif gap > self.maker.good_gap:
            notes.append(f"A poor match: its NLL is {gap:.2f} away.")
        elif not good:
            notes.append(f"A poor match: it is {counted(int(neighbours_apart), 'neighbour')} away.")
        if found < wanted:
            notes.append(f"Only {found} of {wanted} could be found.")
        return " ".join(notes)

    def _shortfall(self, good: list[float]) -> tuple[str, ...]:
        """`good` is each word's number of good matches."""
        notes, wanted = [], self.settings.per_word
        if none := good.count(0):
            notes.append(f"No good match for {counted(none, 'word')}; the notes say why.")
        if some := sum(0 < count < wanted for count in good):
            notes.append(f"Fewer than {wanted} good matches for {counted(some, 'word')}.")
        return tuple(notes)


def _as_a_variable(heading: str) -> str:
    """`Häufigkeit` -> `haufigkeit`, `2_phon` -> `sheet_2_phon`. Empty for another script."""
    letters = unicodedata.normalize("NFKD", heading.casefold())
    name = snake_case("".join(each for each in letters if not unicodedata.combining(each)))
    return f"sheet_{name}" if name[:1].isdigit() or iskeyword(name) else name


def _in_one_list(matches: list[list[str]]) -> list[str]:
    return [text for found in matches for text in found or [""]]


def measure_set(
    maker: Maker, settings: PseudowordSettings, sheet: Sheet, matches: list[list[str]]
) -> Task[StimulusSet]:
    def measured(items: Sequence[str]) -> Task[Results]:
        models = {"": maker.model}
        return score_sheet(sheet_of_words("", items), models, maker.lexicon, PAIR_MEASURES)

    of_words = yield from measured(sheet.words)
    of_made = yield from measured(_in_one_list(matches))
    return StimulusSet(maker, settings, sheet, matches, of_words, of_made)
