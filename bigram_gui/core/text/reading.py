"""What the reader is told, and what it reports."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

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
    "wide-comma": "，",
    "ideographic-comma": "、",
    "spaces": " ",
    "none": "",
}
LIST_FORMATS = {
    "plain": "One word a line",
    "run-on": "Run-on words",
    "table": "Table",
    "json": "JSON",
    "markdown": "Markdown",
    "pronouncing": "Pronouncing dictionary",
    "hunspell": "Hunspell dictionary",
    "spreadsheet": "Spreadsheet",
}
OPTION_IN_A_NOTE = re.compile(r" \(--([\w-]+)[\w -]*\)(?=\.$)")


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


def open_source(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BigramError(f"Cannot read {path}: {error.strerror}.") from error
    return Source(path.name, data)


def require_size(name: str, size: int, state: str = "") -> None:
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 10**6} MB"
        raise BigramError(f"{name} is over the limit of {limit} a file{state}. Use a part of it.")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """None means "work it out from the file"."""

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
    sheet: str | None = None  # or one of several lists in JSON or Markdown
    list_format: str | None = None
    keep_all_lines: bool = False  # take none for a comment, a title, a heading or a footer
    drop_brackets: bool = False
    weighting: str = "token"
    rescale_weights: bool = False

    def __post_init__(self) -> None:
        require_range("The number of lines to skip", self.skip_lines, 0, 10**9, whole=True)
        if self.separator not in (None, *SEPARATORS):
            raise BigramError(f"The separator must be one of {', '.join(SEPARATORS)}.")
        if self.list_format not in (None, *LIST_FORMATS):
            raise BigramError(f"The list's format must be one of {', '.join(LIST_FORMATS)}.")
        Weighting(self.weighting)  # refuses an unknown one

    @property
    def chosen_weighting(self) -> Weighting:
        return Weighting(self.weighting, self.rescale_weights)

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


class AmbiguousFile(BigramError):
    """The reader will not guess. `option` names the ReadOptions field that settles it."""

    def __init__(self, question: str, option: str, hint: str, choices: list[str]) -> None:
        super().__init__(f"{question} {hint}")
        self.question, self.option, self.choices = question, option, choices
