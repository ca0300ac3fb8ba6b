"""What a cell or a line looks like: a heading, a number, a comment, a gloss."""

import re
from collections.abc import Sequence

from bigram_gui.files.lists.spelling_guess import are_symbols

SHEET_ERRORS = frozenset(
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!", "#SPILL!", "#ERROR!"]
)
_LONGEST = 200
_WORD_HEADING = re.compile(
    r"((\w+[ _-])|first|last|given|full|sur|fore|nick)?(name|word)s?( ?\W.*)?"
)
# These head a column in a table, but might be words in a plain list.
_OTHER_HEADING = re.compile(
    r"(boy|girl|male|female|town|city|cities|place|village|country|title|term|item|entry|value"
    r"|text|label|character|species|token|form|lemma|pronunciation|transcription|phoneme|sex"
    r"|gender|year|rank|count|frequency|weight|id|note|column ?\d|namn|navn|nimi|naam|nom|prénom"
    r"|nome|nombre|vorname|wort|isim|imię|имя|姓名|名字|名前|이름|ipa|spelling|freq)s?"
)
_NUMERIC = re.compile(r"[-+−($€£<>~=# ]*[.,]?\d[\d.,:/'’ T-]*([eE][-+]?\d+)?[ %)$€£Z=]*")
_THREE_LETTERS = re.compile(r"[^\W\d]{3}")
_YEAR = re.compile(r"(1[6-9]|20)\d\d")
_MISSING = {"na", "n/a", "nan", "null", "none", "-", "–", "?", *map(str.casefold, SHEET_ERRORS)}
# `#hashtag` and `#1 Fan` are words. `# Pellam`, `#---` and `#from the valley` are not.
_COMMENT = re.compile(r"#$|#[ #!=*-]|#[^\W\d][^ ]* [^ ]+ |//( |$)")
_COMMENT_AFTER = re.compile(r"\s#(\s|$)")
_IN_BRACKETS = re.compile(r"[(\[（【][^()\[\]（）【】\n]*[)\]）】]")
_LIST_IN_A_PROGRAM = re.compile(r"\s*(\w+ ?= ?)?\[\s*['\"]")
_DEEPEST_BRACKETS = 8


def is_word_heading(cell: str) -> bool:
    return bool(_WORD_HEADING.fullmatch(_bare(cell)))


def is_heading(cell: str) -> bool:
    return is_word_heading(cell) or bool(_OTHER_HEADING.fullmatch(_bare(cell)))


def _bare(cell: str) -> str:
    return cell[:_LONGEST].casefold().strip(" :#*")


def opens_a_section(line: str) -> bool:
    """`Girls:` and `my names:`, but not `s i:` or `bali:`, where the colon may mark length."""
    line = line.strip()
    if not line.endswith(":") or not _THREE_LETTERS.search(line):
        return False
    return (line[0].isupper() or " " in line) and not are_symbols([line])


def is_numeric(cell: str) -> bool:
    return len(cell) < 60 and bool(_NUMERIC.fullmatch(cell))


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return not cell or cell.casefold() in _MISSING


def are_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_numeric, present)) > len(present)


def is_comment(line: str) -> bool:
    if "#" not in line and "//" not in line:
        return False
    line = line.strip()[:_LONGEST]
    between_boundaries = line.endswith(" #") and are_symbols([line])  # as in `# k a t #`
    return bool(_COMMENT.match(line)) and not between_boundaries


def split_comment(line: str) -> tuple[str, str]:
    """A line's content and its comment. Either may be empty."""
    if "#" not in line and "//" not in line:
        return line, ""
    if is_comment(line):
        return "", line
    mark = _COMMENT_AFTER.search(line)
    if not mark or not line[: mark.start()].strip():
        return line, ""
    content, comment = line[: mark.start()], line[mark.start() :]
    # Among phonemes, `#` may mark a boundary.
    if all(len(piece) <= 3 for piece in comment.split()) and are_symbols([content]):
        return line, ""
    return content, comment


def opens_a_list(line: str) -> bool:
    """As in `names = ['nora', 'elias']`."""
    return bool(_LIST_IN_A_PROGRAM.match(line[:_LONGEST]))


def has_brackets(text: str) -> bool:
    return any(bracket in text for bracket in "([（【") and bool(_IN_BRACKETS.search(text))


def without_brackets(text: str) -> str:
    """`Dovrin (old (or grey) oak)` -> `Dovrin `"""
    for _ in range(_DEEPEST_BRACKETS):
        text, removed = _IN_BRACKETS.subn("", text)
        if not removed:
            break
    return text
