"""A Hunspell .dic file: the number of words, then a line `word/FLAGS` for each."""

import re

from bigram_gui.core.text.reading import Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.grid import Grid, Row, Rows
from bigram_gui.files.lists.text import Text

_COUNT = re.compile(r"\s*\d+(\s+#.*|\t.*|\s*)")
_FLAGGED = re.compile(r"[^\s/]+/[^\s/]+(\s.*)?")
# A slash in a word is written `\/`. After a tab, or from a field such as `po:noun`, is grammar.
_AFTER_THE_WORD = re.compile(r"(?<=[^\\])/|\t| (?=[a-z]{2}:)| (?=#)")


def fits(text: Text) -> bool:
    if len(text.head) < 2:
        return False
    counted = bool(_COUNT.fullmatch(text.head[0]))
    flagged = sum(bool(_FLAGGED.fullmatch(line)) for line in text.head)
    if text.source.suffix == ".dic":
        return counted or flagged > 0
    return counted and 3 * flagged > len(text.head)


def read(text: Text) -> Grid:
    keep_all = text.options.keep_all_lines
    # Hunspell's own comments are indented. In a file that is all indented, they are words.
    indented = sum(line[0].isspace() for line in text.head) > 0.9 * len(text.head)

    def rows() -> Rows:
        at_top = True
        for number, line in text.lines():
            line = line.lstrip() if indented or keep_all else line
            if not line.strip():
                yield Row(number, [])
            elif at_top and _COUNT.fullmatch(line) and not keep_all:
                at_top = False
                yield Dropped(number, line, ledger.WORD_COUNT)
            elif line.startswith(("#", "/", "\t", " ")) and not keep_all:
                yield Dropped(number, line, ledger.COMMENT)
            else:
                at_top = False
                word, *flags = _AFTER_THE_WORD.split(line, maxsplit=1)
                yield Row(number, [word.replace("\\/", "/"), "".join(flags)])

    return Grid("Hunspell dictionary", rows, text.size, bare=True, headings=("word", "flags"))
