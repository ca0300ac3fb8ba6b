"""Markdown, as notes and chat assistants have it: the items of lists, or the rows of tables."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from bigram_gui.core.text.reading import ALL_COLUMNS, Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.grid import Grid, Row, Rows, choose_part
from bigram_gui.files.lists.text import Text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LIST, _LINES = "list", "lines"
_LONGEST_STYLED = 1000
_MOST_STYLE_MARKS = 16  # the parser is slow on hundreds of open brackets, which style nothing
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\] )?")
_HEADING = re.compile(r" {0,3}#{1,6}(\s|$)")
_RULE = re.compile(r"[-*_= ]{3,}|\s*(```|~~~)\w*")
_UNDER_A_HEADER = re.compile(r"[\s|:-]+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_STYLE = re.compile(r"[*_`\[\\<&~]")
_BOLD_NAME = re.compile(r"(\*\*[^*]+\*\*)(\s*[-–—:(].*|(?<=:\*\*).+)")


def fits(text: Text) -> bool:
    if text.source.suffix in (".md", ".markdown"):
        return True
    if text.only_letters:
        return False
    if any(map(_is_under_a_header, text.head[1:])):
        return True
    if text.options.weights or text.options.column not in (None, ALL_COLUMNS):
        return False  # the bullets or numbers are meant as a column
    items = [line for line in text.head if _ITEM.match(line)]
    # With numbers after the words, or with tabs, it is a table.
    columns = [line for line in items if "\t" in line.strip() or line.rstrip()[-1:].isdigit()]
    return len(items) >= max(2, 0.6 * len(text.head)) and 2 * len(columns) < len(items)


def read(text: Text) -> Grid:
    parts = list(dict.fromkeys(part for part, _, _ in _lines(text) if part))
    if len(parts) > 1 and _LINES in parts:
        parts.remove(_LINES)  # beside a list or a table, other lines are prose
    chosen = choose_part(text.name, "list", parts or [_LINES], text.options.sheet)
    is_table = chosen not in (_LIST, _LINES)

    def rows() -> Rows:
        for part, number, line in _lines(text):
            if not line.strip():
                yield Row(number, [])
            elif not part:
                reason = ledger.HEADING if any(map(str.isalnum, line)) else ledger.MARKUP
                yield Dropped(number, line, reason)
            elif part == chosen and is_table:
                yield Row(number, _cells(line))
            elif part == chosen or (part == _LINES and text.options.keep_all_lines):
                yield from _item(number, line, text.options.keep_all_lines)
            else:
                yield Dropped(number, line, ledger.ELSEWHERE)

    if is_table:
        return Grid("Markdown table", rows, text.size, headed=True)
    return Grid("Markdown list", rows, text.size, tabular=False, bare=chosen == _LIST)


def _lines(text: Text) -> Iterator[tuple[str, int, str]]:
    """Each line with its part: the list, a table (named by its header), or "" for none."""
    table = ""
    for (number, line), (_, following) in pairwise(chain(text.lines(), [(0, "")])):
        if "|" not in line:
            table = ""
        elif not table and _is_under_a_header(following):
            table = "table " + " | ".join(_cells(line))
        is_item = bool(_ITEM.match(line))
        underlined = following.startswith(("===", "---")) and not is_item
        if table:
            yield "" if _is_under_a_header(line) else table, number, line
        elif (
            not line.strip()
            or _RULE.fullmatch(line)
            or ((underlined or _HEADING.match(line)) and not text.options.keep_all_lines)
        ):
            yield "", number, line
        else:
            yield _LIST if is_item else _LINES, number, line


def _is_under_a_header(line: str) -> bool:
    has_rule = "--" in line or ":-" in line or "-:" in line or "|-|" in line
    return "|" in line and has_rule and bool(_UNDER_A_HEADER.fullmatch(line))


def _cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip().removeprefix("|"))
    if not cells[-1]:
        cells.pop()
    return [_unstyled(cell.strip()) for cell in cells]


def _item(number: int, line: str, whole: bool) -> Rows:
    marker = _ITEM.match(line)
    word = line[marker.end() if marker else 0 :].strip()
    if not whole and len(word) <= _LONGEST_STYLED and (bold := _BOLD_NAME.fullmatch(word)):
        yield Dropped(number, bold[2], ledger.REMARK)
        yield Row(number, [_unstyled(bold[1]).removesuffix(":")])
    elif plain := _unstyled(word):
        yield Row(number, [plain])
    else:
        yield Dropped(number, line, ledger.MARKUP)


def _unstyled(text: str) -> str:
    """`**[Nora](nora.md)**` -> `Nora`"""
    if len(text) > _LONGEST_STYLED or not 0 < len(_STYLE.findall(text)) <= _MOST_STYLE_MARKS:
        return text
    tokens = _parser().parseInline(text)[0].children or []
    return "".join(token.content for token in tokens if token.type in ("text", "code_inline"))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # noqa: PLC0415 - not needed to start

    return MarkdownIt()
