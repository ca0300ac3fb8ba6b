"""The rows of a list as people write one: a word a line, among comments, headings and remarks."""

import re
from collections import Counter
from itertools import pairwise

from bigram_gui.core.errors import quoted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import AmbiguousFile, Answer, ReadOptions, Skipped
from bigram_gui.files.lists import looks
from bigram_gui.files.lists.decode import DecodedText
from bigram_gui.files.lists.looks import most, opens_a_section, split_comment, split_remark
from bigram_gui.files.lists.table import RawTable

_RULE = re.compile(r"([-=*_~─])( ?\1){2,200}")
_FRAMED = re.compile(r"(--|==|──)[-=─]{0,80} ?\w[\w' ]{0,80}[-=─]{2,80}")  # `--- Girls ---`
_EDGE_OF_A_LIST = re.compile(r"[^\"']{0,200}[\[({]|[\])}]{1,3}[;,]?")  # `names = [` and `];`
_REST_OF_A_NAME = re.compile(r" [-–] \w+( [-–—].*)?\s*")
_SIGNS = ("--", "- -", "=", "*", "__", "_ _", "~", "─", ":")  # of a heading or a rule
_OTHER_LINE_ENDS = "\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"


def read_plain(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Leave one word in each row: take out comments, headings, remarks and quotation marks."""
    table.form, table.tabular = "one word a line", text.source.suffix in (".csv", ".tsv")
    if any(end in text.body for end in _OTHER_LINE_ENDS):
        yield from table.rewrite(lambda _, line: line.splitlines() or [""], _OTHER_LINE_ENDS)
    head = text.head[:4] if text.is_solid else [split_comment(x)[0].strip() for x in text.head]
    # As the items of a list in a program are: `"nora",`
    ends, starts = Counter(line[-1:] for line in head), Counter(line[:1] for line in head)
    wrapped = max(sum(ends[mark] for mark in ",;、，"), starts['"'] + starts["'"]) > len(head) / 2
    wrapped = table.tabular or (wrapped and not options.keep_all_lines)
    quote = "'" if starts["'"] > len(head) / 2 else '"'

    def unwrap(number: int, line: str) -> list[str]:
        """Undoes what a one-column export leaves around its words: quotes and empty cells."""
        word = line.strip(",;、， \t")
        if len(word) > 1 and word[0] == word[-1] == quote:
            return [word[1:-1].replace(2 * quote, quote)]
        if text.has_comments and _EDGE_OF_A_LIST.fullmatch(line.strip()):
            return table.drop(number, line, Skipped.MARKUP)
        return [word]

    signs = _SIGNS + looks.COMMENT_SIGNS
    if text.has_comments and any(sign[0] in text.body and sign in text.body for sign in signs):
        yield from drop_comments(text, table)
        yield from _drop_headings(text, head, options, table)
    if options.drop_remarks:
        yield from table.rewrite(lambda n, line: table.cut(n, *split_remark(line), Skipped.REMARK))
    if wrapped:
        yield from table.rewrite(unwrap, ",;、，\"'[]{}()")
    # The `A` above Ada and the `B` above Bo, in an index. One alone may well be a word.
    initials = [a for a, b in pairwise(text.head) if len(a) == 1 < len(b) and b[0] == a]
    if sum(map(str.isupper, initials)) > 2 and text.has_comments:
        table.notes.append(f"Single letters, such as {quoted(initials[0])}, were read as words.")


def _drop_headings(
    text: DecodedText, head: list[str], options: ReadOptions, table: RawTable
) -> Task[None]:
    colons = [line for line in head if ":" in line and ": " not in line]
    # Headings end in a colon only in a list whose words have none.
    has_headings = all(map(opens_a_section, colons)) and 2 * len(colons) < len(head)
    has_headings &= options.skip_lines is None
    has_rules = most([any(map(str.isalpha, line)) for line in head])  # in Morse, `---` is a word
    rules = [bool(_RULE.fullmatch(line)) for line in head[:4]]
    titles = head[:1] if has_rules and rules == [False, True, False, False] else []

    def sift(number: int, line: str) -> list[str]:
        bare = line.strip()
        if has_headings and (opens_a_section(bare) or _FRAMED.fullmatch(bare) or bare in titles):
            titles.clear()  # further down, the same text is a word
            return table.open_section(number, line, bare)
        is_rule = has_rules and _RULE.fullmatch(bare)
        return table.drop(number, line, Skipped.MARKUP) if is_rule else [line]

    return table.rewrite(sift, _SIGNS)


def drop_comments(text: DecodedText, table: RawTable) -> Task[None]:
    """Take the comments out of a table whose rows are still lines."""

    def cut(number: int, line: str) -> list[str]:
        return table.cut(number, *split_comment(line), Skipped.COMMENT)

    if text.has_comments:
        yield from table.rewrite(cut, looks.COMMENT_SIGNS)


def drops_remarks(table: RawTable, lines: list[str], options: ReadOptions) -> bool:
    """Whether a dash or a colon ends each word, and what follows explains it."""
    if options.drop_remarks is not None or options.keep_all_lines or options.weights:
        return bool(options.drop_remarks)
    if options.column not in (None, "1", "all") or not looks.have_remarks(lines):
        return False
    cut = {line: split_remark(line) for line in lines} if options.column != "1" else {}
    doubles = {line: parts for line, parts in cut.items() if _REST_OF_A_NAME.fullmatch(parts[1])}
    for line, (word, rest) in doubles.items():
        # `Nora - light` has a remark. In a list with no capitals, `anne - marie` looks the same.
        if rest[3].isupper() or (word == word.lower() and 2 * len(doubles) > len(cut)):
            question = f"In {table.name}, {quoted(line)} may be one name, or a name and a remark."
            whole = Answer("The dash is part of the name", {"drop_remarks": False})
            raise AmbiguousFile(question, [whole, Answer("It is a remark", {"drop_remarks": True})])
    return True
