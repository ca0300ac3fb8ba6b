"""The sixth stage: from cells to clean words, with a note on any that may be something else."""

import re
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress, filterfalse

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.measures.weighting import weighed
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import WordList
from bigram_gui.core.text.reading import ReadOptions, Skipped
from bigram_gui.core.text.spelling import AS_WRITTEN, MAX_WORD_TOKENS
from bigram_gui.files.lists.column import Columns
from bigram_gui.files.lists.frame import TableLayout
from bigram_gui.files.lists.looks import SHEET_ERRORS, are_symbols, has_brackets, without_brackets
from bigram_gui.files.lists.table import CELL, RawTable, cell_of
from bigram_gui.files.spreadsheet_text import unguard

_WORDS_AT_ONCE = 50_000
_DOTTED = replace(AS_WRITTEN, tokens="dots")
_MOST_CHARACTERS = 32 * MAX_WORD_TOKENS  # no word within the token limit is this long
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# Signs of code, of a gloss or of a lost letter; or no letter at all.
_UNLIKE_A_WORD = re.compile(
    r'^#|[<>{}=*%|\\"†‡\ufffd]|\w\?\w|[:;,] |\w[;,、，]\w| [-–/] |—|^[\W\d_]+$'
)
# The first two bytes of a letter in UTF-8, as Windows-1252 shows them.
_GARBLED = re.compile("[Â-ÅÎ-ÑØÙ][\u00a1-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ˜™š›œžŸ]")
_NOTES = {
    "bracketed": "There are brackets in {}. If they hold notes, drop them (--drop-brackets).",
    "broken": "There is a tab or a line break in {}. It was read as a space.",
    "garbled": "The letters look garbled in {}, which may stand for {}. "
    "Get the list again from its source.",
    "odd": "There are unusual signs, or no letters, in {}. Check that they are words.",
}

Doubts = dict[str, list[str]]  # words, by the key of their note


def take_words(
    table: RawTable, frame: TableLayout, columns: Columns, options: ReadOptions
) -> Task[tuple[list[str], "array[int]", list[str]]]:
    """The words with their capitals, their lines, and their cells in the column of weights."""
    words: list[str] = []
    numbers: list[str] = []
    word_lines = array("i")
    doubts: Doubts = {key: [] for key in _NOTES}
    from_a_sheet = frame.width > 1 or (table.tabular and table.headings is None)
    has_errors = (frame.width > 1 or table.headings is None) and not options.keep_all_lines
    skipped = frame.number_columns if columns.every and frame.width > 1 else set()

    def words_in(line: int, row: str) -> list[str]:
        cells, found, faulty = row.split(CELL), [], False
        for column in range(len(cells)) if columns.every else columns.words:
            if column >= len(cells) or column in skipped or not (cell := cells[column]).strip():
                continue
            is_error = has_errors and cell.strip() in SHEET_ERRORS
            if fault := table.faults.get((line, column), Skipped.SHEET_ERROR if is_error else ""):
                faulty = True
                table.drop(line, cell, fault)
            else:
                found.append(table.as_shown(line, column, cell) if table.formats else cell)
        return found if found or faulty else table.cut(line, "", row.strip(), Skipped.NO_WORD)

    for progress, lines, cells in table.blocks():
        yield progress
        text = "".join(cells)
        others: list[str] = []
        if CELL in text or "#" in text or frame.width > 1 or table.faults or table.formats:
            rows, lines, cells = zip(lines, cells, strict=True), array("i"), []
            for line, row in rows:
                found = words_in(line, row)
                cells += found
                lines.fromlist([line] * len(found))
                if columns.weights is not None:
                    others += [cell_of(row, columns.weights)] * len(found)
        if from_a_sheet and "'" in text:
            cells = list(map(unguard, cells))
        tidy = _tidied(table, lines, cells, options, doubts)
        if not all(tidy):
            table.blank_rows += tidy.count("")
            lines, others = array("i", compress(lines, tidy)), [*compress(others, tidy)]
            tidy = [*filter(None, tidy)]
        word_lines += lines
        words += tidy
        numbers += others
    for key, doubtful in doubts.items():
        if table.is_prose and key in ("odd", "bracketed"):
            continue
        if doubtful and not (key == "odd" and doubts["garbled"]):
            some = f"{counted(len(doubtful), 'word')}, such as {quoted(doubtful[0])}"
            table.notes.append(_NOTES[key].format(some, quoted(_ungarbled(doubtful[0]))))
    return words, word_lines, numbers


def _tidied(
    table: RawTable, lines: Sequence[int], cells: list[str], options: ReadOptions, doubts: Doubts
) -> list[str]:
    """A cell that holds no word comes back empty."""
    require_short(table, lines, cells)
    text = "".join(cells)
    if text.isascii() and text.isalpha():  # the usual case, with nothing to tidy
        return cells
    bracketed = has_brackets(text)
    if bracketed and options.drop_brackets:
        whole, cells = cells, list(map(without_brackets, cells))
        for line, before, after in zip(lines, whole, cells, strict=True):
            if before != after:
                table.drop(line, before, Skipped.BRACKETS)
                table.blank_rows -= not after.strip()
    tidy = (_DOTTED if options.tokens == "dots" else AS_WRITTEN).clean_all(cells)
    if not text.isprintable():
        require_text(table, lines, tidy)
        doubts["broken"] += compress(tidy, ({"\t", "\n"} & {*cell.strip()} for cell in cells))
    if bracketed and not (options.drop_brackets or options.keep_all_lines):
        doubts["bracketed"] += filter(has_brackets, tidy)
    if not (options.keep_all_lines or options.tokens == "spaces"):
        has_signs = " - " in text or not all(map(str.isalpha, set(text) - set(" -'")))
        if (has_signs or "-" in tidy) and not are_symbols(tidy[:100]):  # SAMPA spells with signs
            odd = filter(_UNLIKE_A_WORD.search, filterfalse(str.isalpha, tidy))
            doubts["odd"] += filterfalse(has_brackets, odd)
        if not text.isascii() and _GARBLED.search(text):
            doubts["garbled"] += [word for word in tidy if _ungarbled(word) != word]
    return tidy


def _ungarbled(word: str) -> str:
    """`MaÃ«l` -> `Maël`"""
    with suppress(UnicodeError):
        return word.encode("cp1252").decode("utf-8")
    return word


def require_short(table: RawTable, lines: Sequence[int], cells: list[str]) -> None:
    """Refuse a huge cell. This comes first, for a pattern on a long text cannot be interrupted."""
    if max(map(len, cells), default=0) > _MOST_CHARACTERS:
        for line, cell in zip(lines, cells, strict=True):
            if len(cell.strip()) > _MOST_CHARACTERS:
                limit = f"the limit of {MAX_WORD_TOKENS} tokens a word"
                raise BigramError(f"{table.where(line)}, is far past {limit}.")


def require_text(table: RawTable, lines: Sequence[int], words: list[str]) -> None:
    """Refuse a word that holds a control code."""
    for line, word in zip(lines, words, strict=True):
        if control := _NOT_TEXT.search(word):
            raise BigramError(
                f"{table.where(line)}, holds the control code U+{ord(control[0]):04X}. "
                "The file is not text, or has another encoding."
            )


def make_word_list(
    spelt: list[str], counts: Floats | None, place: Callable[[int], str], options: ReadOptions
) -> Task[WordList]:
    """Lower-case, merge and weigh the words. `spelt` is tidy, but has its capitals still."""
    words: list[str] = []
    for start in range(0, len(spelt), _WORDS_AT_ONCE):
        yield Progress("Lower-casing", start, len(spelt))
        block = spelt[start : start + _WORDS_AT_ONCE]
        text = "\n".join(block)
        folded = options.spelling.fold_case(text)
        words += block if folded == text else folded.split("\n")
    listed = WordList(words, counts, place, None if words == spelt else spelt)
    if options.merge_repeats:
        listed = _merged(listed)
    return weighed(replace(listed, counts=listed.weights), options.chosen_weighting)


def _merged(listed: WordList) -> WordList:
    """Each word once, spelt as at first sight, with the sum of its weights."""
    index_of = {word: index for index, word in enumerate(dict.fromkeys(listed.words))}
    indices = np.fromiter(map(index_of.get, listed.words), np.int64, len(listed.words))
    firsts = np.unique(indices, return_index=True)[1]
    words, weights, place = list(index_of), None, listed.place
    if listed.weights is not None:
        weights = np.bincount(indices, listed.weights).astype(np.float64)
    spelt = [listed.as_spelt[first] for first in firsts.tolist()]
    own = None if spelt == words else spelt
    return WordList(words, weights, lambda number: place(int(firsts[number - 1]) + 1), own)
