"""Lists that explain their words, as in `Nora – light` or `Elias: a prophet`."""

import re

from bigram_gui.files.lists.cells import is_heading, is_numeric
from bigram_gui.files.lists.spelling_guess import are_symbols

_LONGEST_WORD = 60
_FEWEST_LINES = 3
_MARK = re.compile(r" [-–=] |—|: ")
_SEPARATOR = re.compile(r"[,;\t|、，]")


def split_remark(line: str) -> tuple[str, str]:
    """A line's word and its remark, which is empty if it has none."""
    mark = _MARK.search(line, 1, _LONGEST_WORD)
    if not mark or not line[: mark.start()].strip():
        return line, ""
    return line[: mark.start()], line[mark.start() :]


def have_remarks(lines: list[str]) -> bool:
    """Most lines must have one: a single `Minas - Gerais` is a name."""
    if len(lines) < _FEWEST_LINES:
        return False
    if any(all(mark in line for line in lines) for mark in ",;|") and not _is_explained(lines[0]):
        return False  # a table, under its header
    explained = sum(map(_is_explained, lines))
    return explained >= _FEWEST_LINES and 2 * explained > len(lines) and not are_symbols(lines)


def _is_explained(line: str) -> bool:
    word, rest = split_remark(line)
    remark = rest.strip(" -–—=:")
    if not remark or "\t" in line or _SEPARATOR.search(word) or word.lstrip()[0] in "\"'":
        return False  # perhaps a row of a table, or one quoted word
    if is_numeric(remark) or is_heading(word):
        return False  # `Nora: 900`, `Girls: Nora`
    pieces = _SEPARATOR.split(remark)
    has_phrase = any(" " in piece.strip() for piece in pieces)
    lists_words = len(pieces) > 1 and (remark.istitle() or not has_phrase)  # `Elves: Ael, Sil`
    return not lists_words
