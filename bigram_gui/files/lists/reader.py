"""From a file's bytes to clean words, with an account of every line and every guess."""

import re
from collections.abc import Callable
from itertools import compress

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import MAX_WORDS, WordList
from bigram_gui.core.text.reading import Dropped, Reading, ReadOptions, Source
from bigram_gui.core.text.spelling import AS_WRITTEN, MAX_WORD_TOKENS, Spelling
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.body import Body, open_body
from bigram_gui.files.lists.cells import has_brackets, without_brackets
from bigram_gui.files.lists.columns import frequency_column
from bigram_gui.files.lists.doubts import Doubts, notes_on_encoding
from bigram_gui.files.lists.grid import Block
from bigram_gui.files.lists.spelling_guess import settle_spelling
from bigram_gui.files.lists.weights import parse_weights
from bigram_gui.files.lists.word_list import make_word_list

_MOST_CHARACTERS = 32 * MAX_WORD_TOKENS  # no word within the token limit is this long
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")

Where = Callable[[int], str]


def read_words(
    source: Source, options: ReadOptions, spelling: Spelling | None = None
) -> Task[tuple[WordList, Reading]]:
    """With a `spelling`, the words are spelt that way, whatever they look like."""
    label = f"Reading {source.name}"
    yield Progress(label)
    if spelling:
        options = options.spelt_as(spelling)
    body = open_body(source, options)
    words: list[str] = []
    weight_cells: list[str] = []
    line_blocks = []
    doubts = Doubts()
    for block in body.blocks():
        yield Progress(label, int(block.lines[0]) if block.cells else 0, body.grid.size)
        tidy = _tidied(block, body, doubts)
        lines = block.lines if all(tidy) else block.lines[np.array(tidy, dtype=bool)]
        if len(words) + len(lines) > MAX_WORDS:
            line = lines[MAX_WORDS - len(words)]
            raise BigramError(f"{body.where(line)}, is past the limit of {MAX_WORDS:,} words.")
        line_blocks.append(lines)
        words += filter(None, tidy)
        weight_cells += compress(block.weights, tidy)
    if not words:
        columns = listed([*map(body.layout.describe, body.columns)], 12)
        reasons = body.ledger.notes_on_dropped()
        raise BigramError(" ".join([f"{source.name} has no words in {columns}.", *reasons]))

    place = _locator(np.concatenate(line_blocks), f"{source.name}, {body.grid.unit}")
    counts = None
    if body.weights is not None:
        counts = yield from parse_weights(weight_cells, body.grid.decimal_point, place)
    notes = body.ledger.notes
    notes += doubts.notes()
    if not options.encoding:
        notes += notes_on_encoding(body.grid.encoding, words)
    if spelling is None:
        notes += _unused_frequencies(body)
        options = options.spelt_as((yield from settle_spelling(words, options, notes)))
    return (yield from make_word_list(words, counts, place, options)), body.reading(options)


def _locator(lines: Ints, unit: str) -> Where:
    """Holds the line numbers alone, so that the file's text can be freed."""
    return lambda number: f"{unit} {int(lines[number - 1]):,}"


def _tidied(block: Block, body: Body, doubts: Doubts) -> list[str]:
    """The block's words with their capitals; "" for a cell that holds none."""
    cells = block.cells
    require_short(cells, block.lines, body.where)
    joined = "".join(cells)
    if joined.isascii() and joined.isalpha():  # the usual case, with nothing to tidy
        body.ledger.blank_rows += cells.count("")
        return cells
    bracketed = has_brackets(joined)
    emptied = 0
    if bracketed and body.options.drop_brackets:
        cells = list(map(without_brackets, cells))
        for line, before, after in zip(block.lines.tolist(), block.cells, cells, strict=True):
            if before != after:
                body.ledger.drop(Dropped(line, before, ledger.BRACKETS))
                emptied += not after.strip()
    tidy = AS_WRITTEN.clean_all(cells)
    if not joined.isprintable():
        require_text(tidy, block.lines, body.where)
        pairs = zip(tidy, cells, strict=True)
        doubts.broken += [word for word, cell in pairs if "\n" in cell.strip()]
    if bracketed and not (body.options.drop_brackets or body.options.keep_all_lines):
        doubts.bracketed += filter(has_brackets, tidy)
    if not (body.options.keep_all_lines or body.options.tokens == "spaces"):
        doubts.look_at(tidy)
    body.ledger.blank_rows += tidy.count("") - emptied
    return tidy


def require_short(cells: list[str], lines: Ints, where: Where) -> None:
    """Before anything else looks at them, for a pattern on a long text cannot be interrupted."""
    if max(map(len, cells), default=0) <= _MOST_CHARACTERS:
        return
    for line, cell in zip(lines.tolist(), cells, strict=True):
        if len(cell.strip()) > _MOST_CHARACTERS:
            raise BigramError(
                f"{where(line)}, is far past the limit of {MAX_WORD_TOKENS} tokens a word. "
                "Put one word on each line."
            )


def require_text(words: list[str], lines: Ints, where: Where) -> None:
    for line, word in zip(lines.tolist(), words, strict=True):
        if control := _NOT_TEXT.search(word):
            raise BigramError(
                f"{where(line)}, holds the control code U+{ord(control[0]):04X}. "
                "The file is not text, or has another encoding."
            )


def _unused_frequencies(body: Body) -> list[str]:
    if body.weights is not None or body.layout.width == 1:
        return []
    column = frequency_column(body.layout, body.columns[0])
    if column is None:
        return []
    return [
        f"Each line counts once, though {body.layout.describe(column)} looks like frequencies. "
        f"To use them, weigh by that column (--weights {column + 1})."
    ]
