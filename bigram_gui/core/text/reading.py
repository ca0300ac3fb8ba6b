"""What the reader is told, and what it reports."""

import re
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from bigram_gui.core.errors import BigramError, counted, require_range
from bigram_gui.core.measures.weighting import Weighting
from bigram_gui.core.text.spelling import Spelling

MAX_FILE_BYTES = 100_000_000
ALL_COLUMNS = "all"
SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "comma": ",",
    "bar": "|",
    "backslash": "\\",
    "wide-comma": "，",
    "ideographic-comma": "、",
    "spaces": " ",
    "none": "",
}
LIST_FORMATS = {
    "plain": "One word a line",
    "run-on": "Run-on words",
    "prose": "The words of running text",
    "table": "Table",
    "json": "JSON",
    "yaml": "YAML",
    "markdown": "Markdown",
    "pronouncing": "Pronouncing dictionary",
    "hunspell": "Hunspell dictionary",
    "spreadsheet": "Spreadsheet",
}
OPTION_IN_A_NOTE = re.compile(r" \(--([\w-]+)[\w -]*\)(?=\.$)")


def separator_noun(name: str) -> str:
    """A separator's name as a noun: `wide-comma` gives `wide comma`, and `spaces` `space`."""
    return name.replace("-", " ").removesuffix("s")


@dataclass(frozen=True)
class Source:
    """The bytes of a file, a built-in list or typed text, with the name that messages use."""

    name: str
    data: bytes = field(repr=False)
    affixes: bytes | None = field(default=None, repr=False)  # the .aff file beside a .dic
    credit: str = ""  # for a built-in list: where it comes from, and its licence

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix


def open_source(path: Path) -> Source:
    """Read a file's bytes, and those of the affix file beside a Hunspell dictionary."""
    source = Source(path.name, _bytes_of(path))
    if source.suffix == ".dic":
        for affixes in map(path.with_suffix, (".aff", ".AFF")):
            if affixes.is_file():
                return replace(source, affixes=_bytes_of(affixes))
    return source


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BigramError(f"Cannot read {path}: {error.strerror}.") from error


def require_size(name: str, size: int, state: str = "") -> None:
    """Refuse a file that is over the limit."""
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 10**6} MB"
        raise BigramError(f"{name} is over the limit of {limit} a file{state}. Use a part of it.")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a list. None means "work it out from the file"."""

    column: str | None = None  # a heading, a number from 1, or "all"
    weights: str | None = None
    merge_repeats: bool = False
    tokens: str | None = None
    keep_case: bool | None = None
    turkish: bool | None = None
    join_ties: bool | None = None
    join_marks: bool | None = None
    segments: str | None = None
    encoding: str | None = None
    skip_lines: int | None = None
    header: bool | None = None
    separator: str | None = None
    sheet: str | None = None  # or one of several lists in a file
    list_format: str | None = None
    keep_all_lines: bool = False  # take none for a comment, a title, a heading or a footer
    drop_brackets: bool = False
    drop_remarks: bool | None = None  # the “– light” of “Nora – light”
    weighting: str | None = None
    rescale_weights: bool = False

    def __post_init__(self) -> None:
        require_range("The number of lines to skip", self.skip_lines, 0, 10**9, whole=True)
        if self.separator not in (None, *SEPARATORS):
            raise BigramError(f"The separator must be one of {', '.join(SEPARATORS)}.")
        if self.list_format not in (None, *LIST_FORMATS):
            raise BigramError(f"The list's format must be one of {', '.join(LIST_FORMATS)}.")
        Weighting(self.weighting or "token")  # refuses an unknown one

    @property
    def takes_all(self) -> bool:
        return self.column == ALL_COLUMNS

    @property
    def chosen_weighting(self) -> Weighting:
        return Weighting(self.weighting or "token", self.rescale_weights)

    @property
    def spelling(self) -> Spelling:
        """With nothing worked out. A Reading's options hold the spelling that was settled on."""
        return Spelling(
            self.tokens or "characters",
            bool(self.keep_case),
            bool(self.turkish),
            bool(self.join_ties),
            bool(self.join_marks),
            self.segments or None,
        )

    def spelt_as(self, spelling: Spelling) -> "ReadOptions":
        """These options, with nothing about the spelling left to work out."""
        return replace(self, **asdict(spelling))


AS_IT_IS = ReadOptions(
    encoding="utf-8", separator="none", header=False, skip_lines=0, keep_all_lines=True
)


class Skipped(StrEnum):
    """Why a line is left out. Each reads well after "Skipped as"."""

    ASKED = "asked"
    BOUND = "a form that never stands alone"
    BRACKETS = "a gloss in brackets"
    COMMENT = "a comment"
    ELSEWHERE = "no part of the chosen list"
    FOOTER = "a footer"
    FORBIDDEN = "a forbidden form"
    FORMULA = "a formula with no saved value"
    HEADER = "the header"
    HEADING = "a heading"
    HIDDEN = "a hidden row"
    LINK = "a link between two words"
    MARKUP = "markup"
    NO_SOUNDS = "a line with no pronunciation"
    NO_WORD = "a row with no word"
    REMARK = "a remark after the word"
    REPEATED_HEADER = "a repeat of the header"
    SHEET_ERROR = "a spreadsheet error"
    STRUCK = "a struck-out word"
    TITLE = "a title"
    WORD_COUNT = "the number of words"


# What is left out for these reasons is data that the user did not choose, even in a plain list.
UNCHOSEN = frozenset(
    [Skipped.ASKED, Skipped.BRACKETS, Skipped.ELSEWHERE, Skipped.HIDDEN, Skipped.NO_WORD]
) | {Skipped.REMARK, Skipped.STRUCK}


@dataclass(frozen=True)
class Dropped:
    """A line, or a part of one, that did not become a word."""

    line: int  # from 1; 0 for a part of a JSON file outside its list
    text: str
    reason: str  # such as "a comment"


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How a list was read."""

    name: str
    options: ReadOptions = field(default_factory=ReadOptions)
    form: str = ""  # such as "comma-separated"
    encoding: str = ""
    column: str = ""
    weights: str = ""
    header_line: int = 0  # 0 for none
    skipped_lines: int = 0
    blank_rows: int = 0
    notes: tuple[str, ...] = ()  # guesses that the user should check
    list_format: str = ""  # a name in LIST_FORMATS
    unit: str = "line"  # what the numbers in `dropped` count
    dropped: tuple[Dropped, ...] = ()  # the first few hundred for each reason
    dropped_count: int = 0
    has_other_columns: bool = False  # so any line that is left out may hold their cells
    credits: tuple[str, ...] = ()  # of the built-in lists that the words come from

    def is_private(self, reason: str) -> bool:
        """Whether text that was left out for this reason stays out of notes and saved work."""
        return self.has_other_columns or reason in UNCHOSEN

    def to_save(self) -> "Reading":
        dropped = (replace(d, text="") if self.is_private(d.reason) else d for d in self.dropped)
        return replace(self, dropped=tuple(dropped))

    @property
    def plain_notes(self) -> list[str]:
        """For the window: without the options of the command line, such as (--no-turkish)."""
        return [OPTION_IN_A_NOTE.sub("", note) for note in self.notes]

    def summary(self, *, zeros: bool = True) -> list[str]:
        options, weighting = self.options, self.options.chosen_weighting
        parts = [", ".join(filter(None, [self.form, self.encoding]))]
        if self.column:
            parts.append(f"words from {self.column}")
        only_log1p = bool(self.weights) and weighting == Weighting("log1p")
        if only_log1p:
            parts.append(f"weighed by log(1 + count) of {self.weights}")
        elif self.weights:
            parts.append(f"weighed by {self.weights}")
        if weighting != Weighting() and not only_log1p:
            parts.append(f"counted {weighting.describe()}")
        parts.append(f"header on line {self.header_line:,}" if self.header_line else "no header")
        if zeros or self.skipped_lines:
            parts.append(f"{counted(self.skipped_lines, 'line')} skipped")
        if zeros or self.blank_rows:
            parts.append(f"{counted(self.blank_rows, 'blank row')} dropped")
        if options.merge_repeats:
            parts.append("repeats merged")
        if options.drop_brackets:
            parts.append("brackets dropped")
        if options.turkish:
            parts.append("lower-cased as Turkish")
        return [part for part in parts if part]


@dataclass(frozen=True)
class Answer:
    """One way to read a file that is in doubt."""

    label: str
    options: dict[str, Any]  # the fields of ReadOptions that give it

    @property
    def flags(self) -> str:
        flags = []
        for name, value in self.options.items():
            flag = f"--{'no-' if value is False else ''}{name.replace('_', '-')}"
            flags.append(flag if isinstance(value, bool) else f"{flag} {value}")
        return " ".join(flags)


class AmbiguousFile(BigramError):
    """Raised for a file that can be read in several ways. It holds the answers to offer."""

    def __init__(self, question: str, answers: list[Answer], hint: str = "") -> None:
        ways = " ".join(f"{answer.label}: give {answer.flags}." for answer in answers)
        super().__init__(f"{question} {hint or ways}")
        self.question, self.answers = question, answers
