"""What a cell or a line looks like: a heading, a number, a comment, a gloss, phonemes."""

import re
from collections.abc import Sequence

import regex

from bigram_gui.core.text.spelling import TIE_BARS

SHEET_ERRORS = frozenset(
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!", "#SPILL!", "#ERROR!"]
)
COMMENT_SIGNS = ("#", "//", "%", ";")
SECTION = re.compile(r" *\[([^\[\]\"\x1f]{1,80})\]\s*")
_LONGEST = 200  # no guess needs more, and so no pattern meets a long text
_WORD_HEADING = re.compile(
    r"((\w+[ _-])|first|last|given|full|sur|fore|nick|non|pseudo|head)?(name|word)s?( ?\W.*)?"
    r"|stimul(us|i)"
)
# These head a column in a table, but might be words in a plain list.
_OTHER_HEADING = re.compile(
    r"(boy|girl|male|female|town|city|cities|place|village|country|title|term|item|entry|value"
    r"|text|label|character|species|token|form|lemma|pronunciation|transcription|phoneme|sex"
    r"|gender|year|rank|count|frequency|weight|id|note|column ?\d|namn|navn|nimi|naam|nom|prénom"
    r"|nome|nombre|vorname|wort|isim|imię|имя|姓名|名字|名前|이름|ipa|spelling|freq|stim|target"
    r"|prime|string|ortho|orthography|phon|sampa|condition|rating|meaning|gloss)s?"
)
_NUMERIC = re.compile(r"[-+−($€£<>~=# ]*[.,]?\d[\d.,:/'’ T-]*([eE][-+]?\d+)?[ %)$€£Z=]*")
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "–", "?", *map(str.lower, SHEET_ERRORS)}
# `#hashtag`, `#1 Fan` and `% 12` are words. `# Pellam`, `#---` and `;from the valley` are not.
_COMMENT = re.compile(
    r"#$|#[ #!=*-]|#[^\W\d][^ ]* [^ ]+ |//( |$)"
    r"|(%+|;;;|;+(?!.*;))( [^\t]*[^\W\d]|[^\W\d][^ \t]* [^ \t]+ )|[%;][-=*]{3}"
)
_COMMENT_AFTER = re.compile(r"\s#(\s|$)")
_REMARK = re.compile(r" [-–=] |—|: ")
_SEPARATOR = re.compile(r"[,;\t|、，]")
_IN_BRACKETS = re.compile(r"[(\[（【][^()\[\]（）【】\n]*[)\]）】]")
_LIST_IN_A_PROGRAM = re.compile(r"\s*(\w+ ?= ?)?\[\s*['\"]")
# Stress, length, tone and diacritics do not make a symbol longer, nor does its tied half.
_MARKS = regex.compile(rf"[{TIE_BARS}].|[^\p{{L}} ]|\p{{Lm}}")
_SYLLABLES = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]{2}")
_NAME_LIKE = regex.compile(r"\P{Lu}*|\P{Ll}*|(\p{Lu}\p{Ll}+\P{L}*)+")


def most(tests: Sequence[object], share: float = 0.5) -> bool:
    return sum(map(bool, tests)) > share * len(tests)


def sample_of(words: Sequence[str]) -> list[str]:
    return [word[:400] for word in words[:: max(1, len(words) // 1000)]]


def is_word_heading(cell: str) -> bool:
    return bool(_WORD_HEADING.fullmatch(cell[:_LONGEST].casefold().strip(" :#*")))


def is_heading(cell: str) -> bool:
    bare = cell[:_LONGEST].casefold().strip(" :#*")
    return bool(_WORD_HEADING.fullmatch(bare) or _OTHER_HEADING.fullmatch(bare))


def opens_a_section(line: str) -> bool:
    """`Girls:` and `my names:`, but not `s i:` or `bali:`, where the colon may mark length."""
    line = line.strip()
    if not line.endswith(":") or not re.search(r"[^\W\d]{3}", line):
        return False
    return (line[0].isupper() or " " in line) and not are_symbols([line])


def opens_a_list(line: str) -> bool:
    """As in `names = ['nora', 'elias']`."""
    return bool(_LIST_IN_A_PROGRAM.match(line[:_LONGEST]))


def is_numeric(cell: str) -> bool:
    return len(cell) < 60 and bool(_NUMERIC.fullmatch(cell))


def is_year(cell: str) -> bool:
    return cell.isdecimal() and len(cell) == 4 and "1600" <= cell < "2100"


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def are_numbers(cells: Sequence[str]) -> bool:
    return most([is_numeric(cell) for cell in cells if not is_missing(cell)])


def are_symbols(words: Sequence[str]) -> bool:
    """True of `k a t` and `K AE1 T`, and false of `mary ann`, `Le Van An` and `林 太郎`."""
    sample = sample_of(words)
    if 3 * sum(" " in word for word in sample) < 2 * len(sample):
        return False
    text = " ".join(sample)
    symbols, letters = text.split(), _MARKS.sub("", text).split()
    if not letters or _SYLLABLES.search(text):
        return False
    long = sum(len(s) > 3 for s in letters) + sum(len(s) > 8 for s in symbols)
    return sum(map(len, letters)) <= 1.7 * len(letters) and 20 * long <= len(symbols)


def are_echoes(lines: Sequence[Sequence[str]]) -> bool:
    """Whether each line's second word has the letters of its first, as in `casa kasa`."""
    echoes = [b.islower() and len({*a} & {*b}) > 0.6 * len({*a}) for a, b, *_ in lines]
    return len(lines) > 4 and most(echoes, 0.7)


def has_odd_capitals(word: str) -> bool:
    """True of `bElRo` and `SIp`, and false of `Nora`, `NORA`, `McKay` and `d'Arc`."""
    if word.islower() or word.istitle():
        return False
    return not all(map(_NAME_LIKE.fullmatch, re.split(r"[ '.,;:/&()\"_、，-]", word)))


def is_comment(line: str) -> bool:
    line = line.strip()[:_LONGEST]
    if not line.startswith(COMMENT_SIGNS) or not _COMMENT.match(line):
        return False
    # In `# k a t #` they are boundaries, and in SAMPA's `% d O g` it is a stress.
    return not ((line.endswith(" #") or line[0] == "%") and are_symbols([line]))


def split_comment(line: str) -> tuple[str, str]:
    """A line's content and its comment. Either may be empty."""
    if is_comment(line):
        return "", line
    mark = "#" in line and _COMMENT_AFTER.search(line)
    if not mark or not line[: mark.start()].strip():
        return line, ""
    content, comment = line[: mark.start()], line[mark.start() :]
    # Among phonemes, `#` may mark a boundary.
    if all(len(piece) <= 3 for piece in comment.split()) and are_symbols([content]):
        return line, ""
    return content, comment


def split_remark(line: str) -> tuple[str, str]:
    """`Nora – light` -> `Nora`, ` – light`. The remark may be empty."""
    mark = _REMARK.search(line, 1, 60)
    if not mark or not line[: mark.start()].strip():
        return line, ""
    return line[: mark.start()], line[mark.start() :]


def have_remarks(lines: list[str]) -> bool:
    """Most lines must have one: a single `Minas - Gerais` is a name."""
    if any(all(mark in line for line in lines[1:]) for mark in ",;|"):
        lines = lines if lines and _is_explained(lines[0]) else []  # a table, under its header
    explained = [*map(_is_explained, lines)]
    return sum(explained) >= 3 and most(explained) and not are_symbols(lines)


def _is_explained(line: str) -> bool:
    word, rest = split_remark(line)
    remark = rest.strip(" -–—=:")
    if not remark or "\t" in line or _SEPARATOR.search(word) or word.lstrip()[0] in "\"'":
        return False  # perhaps a row of a table, or one quoted word
    if is_numeric(remark) or is_heading(word):
        return False  # `Nora: 900`, `Girls: Nora`
    pieces = _SEPARATOR.split(remark)
    has_phrase = any(" " in piece.strip() for piece in pieces)
    return len(pieces) == 1 or (has_phrase and not remark.istitle())  # not `Elves: Ael, Sil`


def has_brackets(text: str) -> bool:
    return any(bracket in text for bracket in "([（【") and bool(_IN_BRACKETS.search(text))


def without_brackets(text: str) -> str:
    """`Dovrin (old (or grey) oak)` -> `Dovrin `"""
    for _ in range(8):
        text, removed = _IN_BRACKETS.subn("", text)
        if not removed:
            break
    return text
