"""The account of everything in a file that did not become a word."""

from collections import Counter
from dataclasses import replace

from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.text.reading import Dropped

# Each reason reads well after "Skipped as".
ASKED = "asked"
BRACKETS = "a gloss in brackets"
COMMENT = "a comment"
ELSEWHERE = "no part of the chosen list"
FOOTER = "a footer"
FORMULA = "a formula with no saved value"
HEADER = "the header"
HEADING = "a heading"
LINK = "a link between two words"
MARKUP = "markup"
NO_SOUNDS = "a line with no pronunciation"
NO_WORD = "a row with no word"
REMARK = "a remark after the word"
REPEATED_HEADER = "a repeat of the header"
SHEET_ERROR = "a spreadsheet error"
TITLE = "a title"
WORD_COUNT = "the number of words"

_NEED_NO_NOTE = (ASKED, BRACKETS, HEADER, MARKUP, WORD_COUNT)
_GUESSED = (COMMENT, FOOTER, HEADING, LINK, REMARK, REPEATED_HEADER, TITLE)
_MOST_FOR_A_REASON = 500
_LONGEST_TEXT = 200
_EXAMPLES = 3


class Ledger:
    """Counts all that is dropped, and keeps the first of each kind."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.blank_rows = 0
        self.notes: list[str] = []
        self._kept: list[Dropped] = []

    def drop(self, *items: Dropped) -> None:
        for item in items:
            self.counts[item.reason] += 1
            if self.counts[item.reason] <= _MOST_FOR_A_REASON:
                # JSON can hold half of a surrogate pair, which no file can be saved with.
                text = item.text.strip()[:_LONGEST_TEXT].encode(errors="replace").decode()
                self._kept.append(replace(item, text=text))

    def dropped(self) -> tuple[Dropped, ...]:
        return tuple(sorted(self._kept, key=lambda item: item.line))

    def notes_on_dropped(self) -> list[str]:
        notes = []
        for reason, count in self.counts.items():
            if reason in _NEED_NO_NOTE:
                continue
            examples = [quoted(item.text) for item in self._kept if item.reason == reason]
            examples = examples[:_EXAMPLES]
            if count > _EXAMPLES:
                examples.append(f"{count - _EXAMPLES:,} more")
            notes.append(f"Skipped as {reason}: {listed(examples)}.")
        if self.counts[FORMULA]:
            notes.append("To give formulas their values, save the file from a spreadsheet program.")
        if any(self.counts[reason] for reason in _GUESSED):
            notes.append("If those are words, keep every line (--keep-all-lines).")
        return notes
