"""Markdown, as notes and chat assistants have it: the items of lists, or the rows of tables."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

from bigram_gui.core.text.reading import ALL_COLUMNS, Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.grid import HEAD_ROWS, Grid, Row, Rows, choose_part
from bigram_gui.files.lists.remarks import have_remarks, split_remark
from bigram_gui.files.lists.text import Text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LIST, _INNER, _LINES = "list", "indented items", "lines"
_LONGEST_STYLED = 1000
_MOST_STYLE_MARKS = 16  # the parser is slow on hundreds of open brackets, which style nothing
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\] )?")
_HEADING = re.compile(r" {0,3}#{1,6}(\s|$)")
_RULE = re.compile(r"[-*_= ]{3,}|\s*(```|~~~)\w*")
_UNDER_A_HEADER = re.compile(r"[\s|:-]+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_FRONT_MATTER = re.compile(r"---\n[a-z][\w -]{0,80}:.*\n(.*\n){0,100}?---\n")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]")  # [[page]] or [[page|text]]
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
    is_table = chosen not in (_LIST, _INNER, _LINES)
    items = [line for part, _, line in islice(_lines(text), HEAD_ROWS) if part == chosen]
    explained = have_remarks([_without_marker(line) for line in items])
    start = _first_line_of_text(text)

    def rows() -> Rows:
        for part, number, line in _lines(text):
            if not line.strip():
                yield Row(number, [])
            elif not part:
                is_text = number >= start and any(map(str.isalnum, line))
                yield Dropped(number, line, ledger.HEADING if is_text else ledger.MARKUP)
            elif part == chosen and is_table:
                yield Row(number, _cells(line))
            elif part == chosen or (part == _LINES and text.options.keep_all_lines):
                yield from _item(number, line, text.options.keep_all_lines, explained)
            else:
                yield Dropped(number, line, ledger.ELSEWHERE)

    if is_table:
        return Grid("Markdown table", rows, text.size, headed=True)
    return Grid("Markdown list", rows, text.size, tabular=False, bare=chosen != _LINES)


def _lines(text: Text) -> Iterator[tuple[str, int, str]]:
    """Each line with its part: the list, a table (named by its header), or "" for none."""
    table, start = "", _first_line_of_text(text)
    outer_indent = None  # of the last item that stands under no other
    one_list = text.options.keep_all_lines or text.options.column == ALL_COLUMNS
    for (number, line), (_, following) in pairwise(chain(text.lines(), [(0, "")])):
        if "|" not in line:
            table = ""
        elif not table and _is_under_a_header(following):
            table = "table " + " | ".join(_cells(line))
        is_item = bool(_ITEM.match(line))
        underlined = following.startswith(("===", "---")) and not is_item
        if number < start:
            yield "", number, line
        elif table:
            yield "" if _is_under_a_header(line) else table, number, line
        elif (
            not line.strip()
            or _RULE.fullmatch(line)
            or ((underlined or _HEADING.match(line)) and not text.options.keep_all_lines)
        ):
            yield "", number, line
        elif is_item:
            indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            if outer_indent is None or indent < outer_indent + 2 or one_list:
                outer_indent = indent
            yield _LIST if indent == outer_indent else _INNER, number, line
        else:
            yield _LINES, number, line


def _first_line_of_text(text: Text) -> int:
    """Notes may open with their tags and dates, between two lines of dashes."""
    front = None if text.options.keep_all_lines else _FRONT_MATTER.match(text.body)
    return text.first_line + (front[0].count("\n") if front else 0)


def _is_under_a_header(line: str) -> bool:
    has_rule = "--" in line or ":-" in line or "-:" in line or "|-|" in line
    return "|" in line and has_rule and bool(_UNDER_A_HEADER.fullmatch(line))


def _cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip().removeprefix("|"))
    if not cells[-1]:
        cells.pop()
    return [_unstyled(cell.strip()) for cell in cells]


def _without_marker(line: str) -> str:
    marker = _ITEM.match(line)
    return line[marker.end() if marker else 0 :].strip()


def _item(number: int, line: str, whole: bool, explained: bool) -> Rows:
    word = _without_marker(line)
    if not whole and len(word) <= _LONGEST_STYLED and (bold := _BOLD_NAME.fullmatch(word)):
        yield Dropped(number, bold[2], ledger.REMARK)
        yield Row(number, [_unstyled(bold[1]).removesuffix(":")])
    elif plain := _unstyled(word):
        if explained and not whole:
            plain, remark = split_remark(plain)
            if remark:
                yield Dropped(number, remark, ledger.REMARK)
        yield Row(number, [plain])
    else:
        yield Dropped(number, line, ledger.MARKUP)


def _unstyled(text: str) -> str:
    """`**[Nora](nora.md)**` -> `Nora`"""
    if len(text) > _LONGEST_STYLED or not 0 < len(_STYLE.findall(text)) <= _MOST_STYLE_MARKS:
        return text
    tokens = _parser().parseInline(_WIKI_LINK.sub(r"\1", text))[0].children or []
    return "".join(token.content for token in tokens if token.type in ("text", "code_inline"))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # noqa: PLC0415 - not needed to start

    return MarkdownIt()
