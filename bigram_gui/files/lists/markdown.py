"""The rows of Markdown, as notes and chat assistants have it: lists' items, or tables' rows."""

import re
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING

from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import ALL_COLUMNS, ReadOptions, Skipped
from bigram_gui.files.lists.decode import DecodedText
from bigram_gui.files.lists.looks import is_numeric, most, split_remark, without_brackets
from bigram_gui.files.lists.plain import drops_remarks
from bigram_gui.files.lists.table import CELL, Path, RawTable, text_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LIST, _INNER, _LINES = "list", "indented items", "lines"
_LONGEST_STYLED = 1000
_MOST_STYLE_MARKS = 16  # the parser is slow on hundreds of open brackets, which style nothing
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\] )?")
_HEADING = re.compile(r" {0,3}(#{1,6})(\s|$)")
_RULE = re.compile(r"[-*_= ]{3,}|\s*(```|~~~)\w*")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_FRONT_MATTER = re.compile(r"---\n[a-z][\w -]{0,80}:.*\n(.*\n){0,100}?---\n")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]")  # [[page]] or [[page|text]]
_STYLE = re.compile(r"[*_`\[\\<&~]")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_STRUCK = re.compile(r"~~[^~]{1,400}~~|<(del|s|strike)>[^<]{0,400}</\1>")
_BOLD_NAME = re.compile(r"(\*\*[^*]+\*\*)(\s*[-–—:(].*|(?<=:\*\*).+)")


def fits(head: list[str], options: ReadOptions) -> bool:
    """Whether the first lines look like Markdown."""
    if any(map(_is_under_a_header, head[1:])):
        return True
    if options.weights or options.column not in (None, ALL_COLUMNS):
        return False  # the bullets or numbers are meant as a column
    items = [line for line in head if _ITEM.match(line)]
    # With numbers after the words, or with tabs, it is a table.
    columns = [line for line in items if "\t" in line.strip() or line.rstrip()[-1:].isdigit()]
    return len(items) >= max(2, 0.6 * len(head)) and 2 * len(columns) < len(items)


def read_markdown(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Turn Markdown's list items and tables into rows."""
    samples, headers = yield from _outline(text, options, table)
    if any(path[-1] != _LINES for path in samples):  # beside a list or a table, lines are prose
        table.sections |= {line: () for line, path in table.sections.items() if path[-1] == _LINES}

    def are_alike(paths: list[Path]) -> bool:
        """Of one kind, and not names beside sentences, as in a list followed by advice."""
        wordy = {most([*map(_is_a_sentence, samples[path])]) for path in paths}
        return len({path[-1] for path in paths}) == len(wordy) == 1

    kinds = {path[-1] for path in (yield from table.keep_sections(options, are_alike))}
    is_table = len(kinds) == 1 and kinds.isdisjoint([_LIST, _INNER, _LINES])
    items = [_without_marker(row) for row in table.rows[:1000] if row and CELL not in row]
    explained = drops_remarks(table, [item for item in items if item[:2] != "**"], options)
    has_header = not is_table

    def unstyle(number: int, row: str) -> list[str]:
        nonlocal has_header
        if CELL not in row:
            return _item(table, number, row, options, explained) if row else [""]
        if number in headers and has_header:
            return table.drop(number, row, Skipped.HEADER)
        has_header, rows = True, _table_rows(table, number, row)
        if is_table:
            return rows
        # The columns of unlike tables need not match, so each word gets a row.
        words = [
            cell for each in rows for cell in each.split(CELL) if cell and not is_numeric(cell)
        ]
        return words or table.cut(number, "", text_of("".join(rows)), Skipped.NO_WORD)

    yield from table.rewrite(unstyle)
    table.form = "Markdown table" if is_table else "Markdown list"
    table.tabular = table.headed = is_table
    table.headings = None if is_table or kinds == {_LINES} else ()


def _outline(
    text: DecodedText, options: ReadOptions, table: RawTable
) -> Task[tuple[dict[Path, list[str]], set[int]]]:
    """Names each section by its headings and its kind. Gives samples, and the tables' headers."""
    lines, keep_all, one_list = table.rows, options.keep_all_lines, options.takes_all
    # Notes may open with their tags and dates, between two lines of dashes.
    front = None if keep_all else _FRONT_MATTER.match(text.body)
    start = text.first_line + (front[0].count("\n") if front else 0)
    samples: dict[Path, list[str]] = {}
    headers: set[int] = set()
    headings: dict[int, str] = {}  # by level
    path: Path = ("",)
    outer_indent = 1000  # of the last item that stands under no other
    open_table = ""

    def place(number: int, line: str) -> list[str]:
        nonlocal headings, path, outer_indent, open_table
        open_table = open_table if "|" in line else ""
        if not line.strip():
            return [""]
        if number < start or _RULE.fullmatch(line) or _is_under_a_header(line):
            return table.drop(number, line, Skipped.MARKUP)
        index = number - text.first_line + 1
        below = lines[index] if index < len(lines) else ""
        if not open_table and "|" in line and _is_under_a_header(below):
            open_table = "table " + " | ".join(map(_unstyled, _cells(line)))
            headers.add(number)
        if kind := open_table:
            line = CELL.join([*_cells(line), ""])
        elif _ITEM.match(line):
            indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            if indent < outer_indent + 2 or one_list or keep_all:
                outer_indent = indent
            kind = _LIST if indent == outer_indent else _INNER
        elif not keep_all and (level := _level(line, below)):
            headings = {above: name for above, name in headings.items() if above < level}
            headings[level], path = _unstyled(line.strip("# \t"))[:100], ("",)
            return table.drop(number, line, Skipped.HEADING)
        else:
            kind = _LIST if keep_all else _LINES
        if path[-1] != kind:
            path = table.sections[number] = (*headings.values(), kind)
        if len(sample := samples.setdefault(path, [])) < 50:
            sample.append(line[:_LONGEST_STYLED])
        return [line]

    yield from table.rewrite(place)
    return samples, headers


def _item(
    table: RawTable, number: int, line: str, options: ReadOptions, explained: bool
) -> list[str]:
    words: list[str] = []
    for piece in _pieces(table, number, _without_marker(line)):
        whole = options.keep_all_lines or options.drop_remarks is False
        if not whole and len(piece) <= _LONGEST_STYLED and (bold := _BOLD_NAME.fullmatch(piece)):
            word, remark = _unstyled(bold[1]).removesuffix(":"), bold[2]
        else:
            word, remark = split_remark(_unstyled(piece)) if explained else (_unstyled(piece), "")
        words += filter(None, table.cut(number, word, remark, Skipped.REMARK))
    return words if words or _STRUCK.search(line) else table.drop(number, line, Skipped.MARKUP)


def _level(line: str, below: str) -> int:
    """Of a heading, or 0."""
    if hashes := _HEADING.match(line):
        return len(hashes[1])
    return {"===": 1, "---": 2}.get(below[:3], 0)


def _is_a_sentence(line: str) -> bool:
    word = without_brackets(split_remark(_without_marker(line))[0])
    return CELL not in line and len(word.split()) > 3


def _is_under_a_header(line: str) -> bool:
    return "|" in line and not line.strip("|:- \t") and bool(re.search(r"--|:-|-:|\|-\|", line))


def _cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip().removeprefix("|"))
    return [cell.strip() for cell in (cells if cells[-1] else cells[:-1])]


def _table_rows(table: RawTable, number: int, row: str) -> list[str]:
    """One row, or more where a cell has line breaks."""
    row = row.removesuffix(CELL)
    if not _STYLE.search(row):
        return [row]
    cells = [[*map(_unstyled, _pieces(table, number, cell))] for cell in row.split(CELL)]
    rows = [CELL.join(each) for each in zip_longest(*cells, fillvalue="")]
    return [row for row in rows if row.strip()] or ([] if _STRUCK.search(row) else [""])


def _pieces(table: RawTable, number: int, text: str) -> list[str]:
    """What stands between line breaks, without what is struck out."""
    if "~" not in text and "<" not in text:
        return [text]
    for struck in _STRUCK.finditer(text):
        table.drop(number, struck[0], Skipped.STRUCK)
    return [piece.strip() for piece in _BREAK.split(_STRUCK.sub("", text))]


def _without_marker(line: str) -> str:
    marker = _ITEM.match(line)
    return line[marker.end() if marker else 0 :].strip()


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
