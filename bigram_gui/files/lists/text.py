"""A text file as numbered lines, for the formats to look at."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import ALL_COLUMNS, Dropped, ReadOptions, Source
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.cells import is_comment
from bigram_gui.files.lists.grid import HEAD_ROWS
from bigram_gui.files.lists.remarks import have_remarks
from bigram_gui.files.lists.separators import find_separator

_BLOCK_CHARACTERS = 1 << 15
_LONGEST_HEAD_LINE = 5000
_HEAD_CHARACTERS = 200_000
_DOCUMENT = re.compile(
    r"\s*(\{\\rtf|<!doctype|<\?xml|%PDF-|<(html|[uo]l|li|table|div)[ >])", re.IGNORECASE
)
_FENCE = re.compile(r" *```\w*")


@dataclass(frozen=True)
class Text:
    source: Source
    options: ReadOptions
    body: str  # without the lines that the user skips; each line ends in "\n" alone
    encoding: str
    set_aside: Sequence[Dropped]

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def size(self) -> int:
        return self.first_line + self.body.count("\n")

    @property
    def first_line(self) -> int:
        return 1 + (self.options.skip_lines or 0)

    def pieces(self) -> Iterator[str]:
        """The body in runs of whole lines."""
        start = 0
        while start < len(self.body):
            end = self.body.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(self.body)
            yield self.body[start:end]
            start = end

    def lines(self) -> Iterator[tuple[int, str]]:
        first = self.first_line
        for piece in self.pieces():
            lines = piece.removesuffix("\n").split("\n")
            yield from enumerate(lines, start=first)
            first += len(lines)

    @cached_property
    def has_comments(self) -> bool:
        """Whether `#` can start a comment. It cannot if that would leave nothing."""
        if self.options.keep_all_lines:
            return False
        return any(line.strip() and not is_comment(line) for _, line in self.lines())

    @cached_property
    def head(self) -> list[str]:
        """The start of each of the first lines that are neither blank nor comments."""
        lines = (line for _, line in self.lines() if line.strip())
        if self.has_comments and ("#" in self.body or "/" in self.body):
            lines = (line for line in lines if not is_comment(line))
        head, size = [], 0
        for line in islice(lines, HEAD_ROWS):
            head.append(line[:_LONGEST_HEAD_LINE])
            size += len(head[-1])
            if size > _HEAD_CHARACTERS:
                break
        return head

    @cached_property
    def only_letters(self) -> bool:
        """Whether the head is solid words, which leaves no format anything to guess."""
        letters = "".join(self.head).replace("-", "").replace("'", "")
        return letters.isalpha() and "".join([line[0] for line in self.head]).isalpha()

    @cached_property
    def has_remarks(self) -> bool:
        """Whether a dash or a colon ends each word, and what follows explains it."""
        options = self.options
        if self.only_letters or options.keep_all_lines or options.separator or options.weights:
            return False
        if self.source.suffix in (".csv", ".tsv") or options.column not in (None, "1", ALL_COLUMNS):
            return False
        return have_remarks(self.head)

    @cached_property
    def separator(self) -> str:
        """One of the names in SEPARATORS."""
        if self.only_letters or self.has_remarks:
            return self.options.separator or "none"
        return self.options.separator or find_separator(self.head, self.options)


def open_text(source: Source, options: ReadOptions) -> Text:
    body, encoding = _decode(source, options.encoding)
    body = body.replace("\r\n", "\n").replace("\r", "\n")
    set_aside = []
    if skip := options.skip_lines or 0:
        *skipped, body = (body + "\n").split("\n", skip)
        body = body.removesuffix("\n")
        numbered = enumerate(skipped, start=1)
        set_aside = [Dropped(n, line, ledger.ASKED) for n, line in numbered if line.strip()]
    if not options.keep_all_lines and body.lstrip().startswith("```"):  # copied from a chat
        lines = body.split("\n")
        for index, line in enumerate(lines):
            if fence := _FENCE.match(line):
                set_aside.append(Dropped(skip + index + 1, fence[0], ledger.MARKUP))
                lines[index] = line[fence.end() :]
        body = "\n".join(lines)
    if not (options.list_format or options.keep_all_lines) and _DOCUMENT.match(body):
        raise BigramError(f"{source.name} is a formatted document. Save it as plain text or CSV.")
    return Text(source, options, body, encoding, set_aside)


def _decode(source: Source, encoding: str | None) -> tuple[str, str]:
    data = source.data
    if not encoding:
        import chardet  # noqa: PLC0415 - not needed to start

        encoding = chardet.detect(data, max_bytes=max(1, len(data)))["encoding"]
    if encoding is None:
        raise BigramError(f"{source.name} is not text, and not a spreadsheet. Open a word list.")
    try:
        return data.decode(encoding).removeprefix("\ufeff").rstrip("\x1a"), encoding
    except LookupError:
        raise BigramError(f"{quoted(encoding)} is not a known text encoding.") from None
    except ValueError as error:
        raise BigramError(
            f"{source.name} is not valid {encoding} ({error}). Choose another encoding."
        ) from None
