"""What the reader is told, and what it reports."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from bigram_gui.core.errors import BigramError, counted, require_range
from bigram_gui.core.text.spelling import Spelling

MAX_FILE_BYTES = 100_000_000
ALL_COLUMNS = "all"
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "spaces": " ", "none": ""}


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
    log_weights: bool = False
    merge_repeats: bool = False
    tokens: str | None = None
    keep_case: bool | None = None
    turkish: bool | None = None
    join_ties: bool | None = None
    encoding: str | None = None
    skip_lines: int | None = None
    header: bool | None = None
    separator: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        require_range("The number of lines to skip", self.skip_lines, 0, 10**9, whole=True)
        if self.separator not in (None, *SEPARATORS):
            raise BigramError(f"The separator must be one of {', '.join(SEPARATORS)}.")

    @property
    def spelling(self) -> Spelling:
        """With nothing worked out. A Reading's options hold the spelling that was settled on."""
        return Spelling(
            self.tokens or "characters",
            bool(self.keep_case),
            bool(self.turkish),
            bool(self.join_ties),
        )

    def spelt_as(self, spelling: Spelling) -> "ReadOptions":
        """These options, with nothing about the spelling left to work out."""
        return replace(self, **asdict(spelling))


AS_IT_IS = ReadOptions(encoding="utf-8", separator="none", header=False, skip_lines=0)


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

    def summary(self) -> list[str]:
        weighing = "log(1 + count) of " * self.options.log_weights
        parts = [
            ", ".join(filter(None, [self.form, self.encoding])),
            self.column and f"words from {self.column}",
            self.weights and f"weighed by {weighing}{self.weights}",
            f"header on line {self.header_line:,}" if self.header_line else "no header",
            f"{counted(self.skipped_lines, 'line')} skipped",
            f"{counted(self.blank_rows, 'blank row')} dropped",
            "repeats merged" * self.options.merge_repeats,
        ]
        return [part for part in parts if part]


class AmbiguousFile(BigramError):
    """The reader will not guess. `option` names the ReadOptions field that settles it."""

    def __init__(self, question: str, option: str, hint: str, choices: list[str]) -> None:
        super().__init__(f"{question} {hint}")
        self.question, self.option, self.choices = question, option, choices
