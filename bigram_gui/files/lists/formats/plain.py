"""One word a line."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bigram_gui.core.errors import counted, quoted
from bigram_gui.core.text.reading import Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.cells import (
    SHEET_ERRORS,
    opens_a_section,
    split_comment,
    without_brackets,
)
from bigram_gui.files.lists.grid import Block, Grid, numbered_block, rows_of
from bigram_gui.files.lists.remarks import split_remark
from bigram_gui.files.lists.spelling_guess import are_symbols
from bigram_gui.files.lists.text import Text

_SHORT_HEAD = 200
# Of a line that may be more than a word.
_SIGNS = ("#", "//", "--", "- -", "=", "*", "__", "_ _", "~", "─")
_RULE = re.compile(r"([-=*_~─])( ?\1){2,200}")
_FRAMED = re.compile(r"(--|==|──)[-=─]{0,80} ?\w[\w' ]{0,80}[-=─]{2,80}")  # `--- Girls ---`
_EDGE_OF_A_LIST = re.compile(r"[^\"']{0,200}[\[({]|[\])}]{1,3}[;,]?")  # `names = [` and `];`
_INNER_SEPARATOR = re.compile(r"\w[ \"]{0,9}[,;\t|、，][ \"]{0,9}\w")


def fits(text: Text) -> bool:
    return True


def read(text: Text) -> Grid:
    tabular = text.source.suffix in (".csv", ".tsv")
    unwrap = _unwrapper(text.head) if tabular or _is_wrapped(text) else None
    has_headings = _has_headings(text)
    signs = list(_SIGNS)
    if has_headings:
        signs.append(":")
    if unwrap:
        signs += "[]{}()"

    def blocks() -> Iterator[Block]:
        first = text.first_line
        for piece in text.pieces():
            lines = piece.splitlines()
            block = numbered_block(first, lines)
            # One character is found many times faster than two.
            if text.has_remarks or any(sign[0] in piece and sign in piece for sign in signs):
                block = _words_alone(block, text, has_headings, wrapped=bool(unwrap))
            if unwrap:
                block.cells = list(map(unwrap, block.cells))
            yield block
            first += len(lines)

    chosen = text.options.separator or text.options.list_format
    notes = [] if chosen or text.only_letters else _doubts(text)
    if not chosen and (initials := _initials(text.head)):
        notes.append(f"Single letters, such as {quoted(initials[0])}, were read as words.")
    grid = Grid("one word a line", rows_of(blocks), text.size, blocks, tabular=tabular, notes=notes)
    return replace(grid, head_rows=_SHORT_HEAD) if text.only_letters and not tabular else grid


def _words_alone(block: Block, text: Text, has_headings: bool, wrapped: bool) -> Block:
    if not text.has_comments:
        return block
    lines, cells, dropped = [], [], []
    # Among lines with no letters, as in Morse code, `---` is a word.
    has_rules = 2 * sum(any(map(str.isalpha, line)) for line in text.head) > len(text.head)
    at_top = block.lines[0] == text.first_line
    has_title = at_top and has_rules and _has_underlined_title(text.head)
    title = text.head[0] if has_title else None
    for number, line in zip(block.lines.tolist(), block.cells, strict=True):
        word, comment = split_comment(line)
        bare = word.strip()
        if has_headings and (opens_a_section(word) or _FRAMED.fullmatch(bare) or line == title):
            dropped.append(Dropped(number, line, ledger.HEADING))
            title = None  # further down, the same text is a word
        elif line.strip() in SHEET_ERRORS:
            dropped.append(Dropped(number, line, ledger.SHEET_ERROR))
        elif (has_rules and _RULE.fullmatch(bare)) or (wrapped and _EDGE_OF_A_LIST.fullmatch(bare)):
            dropped.append(Dropped(number, line, ledger.MARKUP))
        else:
            word, remark = split_remark(word) if text.has_remarks else (word, "")
            if remark:
                dropped.append(Dropped(number, remark, ledger.REMARK))
            if comment:
                dropped.append(Dropped(number, comment, ledger.COMMENT))
            if word or not comment:
                lines.append(number)
                cells.append(word)
    return Block(np.array(lines, dtype=np.int32), cells, dropped)


def _has_underlined_title(head: list[str]) -> bool:
    """Not where a rule follows every word or two."""
    rules = [bool(_RULE.fullmatch(line.strip())) for line in head[:4]]
    return rules == [False, True, False, False]


def _has_headings(text: Text) -> bool:
    """Only in a list whose words have no colons."""
    if text.options.skip_lines is not None or text.options.keep_all_lines:
        return False
    if text.only_letters:
        return True  # further down, perhaps
    lines = [split_comment(line)[0] for line in text.head]
    headings = sum(map(opens_a_section, lines))
    others = [
        line for line in lines if ":" in line and ": " not in line and not opens_a_section(line)
    ]
    return not others and 2 * headings < len(lines)


def _is_wrapped(text: Text) -> bool:
    """As the items of a list in a program are: `"nora",`"""
    if text.only_letters:
        return False
    ends = Counter(line.rstrip()[-1:] for line in text.head)
    starts = Counter(line.lstrip()[:1] for line in text.head)
    most = max(ends[","] + ends[";"] + ends["、"] + ends["，"], starts['"'] + starts["'"])
    return 2 * most > len(text.head) and not text.options.keep_all_lines


def _unwrapper(head: list[str]) -> Callable[[str], str]:
    """Undoes what a one-column export leaves around its words: quotes and empty cells."""
    single = sum(line.lstrip().startswith("'") for line in head)
    quote = "'" if 2 * single > len(head) else '"'

    def unwrap(line: str) -> str:
        word = line.strip(",;、， \t")
        if len(word) > 1 and word[0] == word[-1] == quote:
            return word[1:-1].replace(2 * quote, quote)
        return word

    return unwrap


def _doubts(text: Text) -> list[str]:
    lines = [split_comment(line)[0].strip() for line in text.head]
    if text.has_remarks:
        lines = [split_remark(line)[0] for line in lines]
    doubts = []
    if inner := [line for line in lines if _INNER_SEPARATOR.search(without_brackets(line))]:
        doubts.append(
            f"A comma, semicolon, tab or bar stands inside {counted(len(inner), 'line')}, such as "
            f"{quoted(inner[0])}. Each line was read as one word."
        )
    elif _holds_several_words(lines) and text.options.tokens != "spaces":
        if are_symbols([line.partition(" ")[2] for line in lines]):
            advice = "If sounds follow each word, choose that format (--list-format pronouncing)."
        else:
            advice = (
                "If spaces stand between the words, choose the run-on format "
                "(--list-format run-on)."
            )
        doubts.append(
            f"Each line was read as one word, even {quoted(max(lines, key=len))}. {advice}"
        )
    hashed = [line for line in lines if line.startswith("#") and line not in SHEET_ERRORS]
    if hashed and 2 * len(hashed) < len(lines) and text.has_comments:
        doubts.append(f"{quoted(hashed[0])} was read as a word. A comment has a space after #.")
    return doubts


def _initials(lines: list[str]) -> list[str]:
    """The `A` above Ada and the `B` above Bo, in an index. One alone may well be a word."""
    if 1 not in map(len, lines):
        return []
    initials = [
        line
        for line, below in pairwise(lines)
        if len(line) == 1 and line.isupper() and below.startswith(line) and below != line
    ]
    return initials if len(initials) > 2 else []


def _holds_several_words(lines: list[str]) -> bool:
    spaces = [without_brackets(line).strip().count(" ") for line in lines]
    if len(lines) == 1:
        return spaces[0] > 0
    return 2 * sum(count > 1 for count in spaces) > len(lines) and not are_symbols(lines)
