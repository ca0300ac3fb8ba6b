"""The first stage: from bytes to text."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse, islice
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import MAX_FILE_BYTES, ReadOptions, Skipped, Source, require_size
from bigram_gui.files.lists.looks import SECTION, is_comment, most
from bigram_gui.files.lists.table import CELL, RawTable

_BLOCK_CHARACTERS = 1 << 16
_HEAD_LINES, _HEAD_CHARACTERS, _LONGEST_HEAD_LINE = 1000, 200_000, 5000
_DOCUMENT = re.compile(
    r"\s*(\{\\rtf|<!doctype|<\?xml|%PDF-|<(html|[uo]l|li|table|div)[ >])", re.IGNORECASE
)
_FENCE = re.compile(r" *```\w*")


@dataclass(frozen=True)
class DecodedText:
    """A decoded file, with the first look at it that the guesses share."""

    source: Source
    body: str  # without the lines that the user skips; each line ends in "\n" alone
    first_line: int
    may_have_comments: bool

    def _filled_lines(self) -> "filter[str]":
        return filter(str.strip, (line[0] for line in re.finditer(".+", self.body)))

    @cached_property
    def has_comments(self) -> bool:
        """Whether a sign can start a comment. It cannot if that would leave nothing."""
        return self.may_have_comments and not all(map(is_comment, self._filled_lines()))

    @cached_property
    def head(self) -> list[str]:
        """For the guesses: the start of the first lines that are neither blank nor comments."""
        lines = self._filled_lines()
        head, size = [], 0
        for line in islice(
            filterfalse(is_comment, lines) if self.has_comments else lines, _HEAD_LINES
        ):
            head.append(line[:_LONGEST_HEAD_LINE])
            if (size := size + len(head[-1])) > _HEAD_CHARACTERS:
                break
        return head

    @cached_property
    def is_solid(self) -> bool:
        """Whether the head is bare words, as is usual, which leaves nothing to work out."""
        letters = "".join(self.head).replace("-", "").replace("'", "")
        return letters.isalpha() and "".join([line[0] for line in self.head]).isalpha()

    @cached_property
    def has_sections(self) -> bool:
        """Whether a line such as `[Women]` is a heading. Where most are so, they are sounds."""
        at_top = self.has_comments and any(map(SECTION.fullmatch, self.head[:3]))
        return at_top and not most([*map(SECTION.fullmatch, self.head)])

    def into(self, table: RawTable, sections: bool = True) -> Task[None]:
        """Gives the table a row for each line."""
        start, first = 0, self.first_line
        while start < len(self.body):
            yield Progress(f"Reading {table.name}", start, len(self.body))
            end = self.body.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(self.body)
            lines = self.body[start:end].removesuffix("\n").split("\n")
            table.add(first, lines)
            start, first = end, first + len(lines)

        def sift(number: int, line: str) -> list[str]:
            section = SECTION.fullmatch(line)
            return table.open_section(number, line, section[1]) if section else [line]

        if sections and self.has_sections and table.list_format != "markdown":
            yield from table.rewrite(sift, "[")


def unpacked(source: Source) -> Source:
    """The file inside a gzip file, or a zip archive of one file. Any other comes back as it is."""
    require_size(source.name, len(source.data))
    if source.suffix == ".zip" and source.data.startswith(b"PK"):
        source = _only_member(source)
    if not source.data.startswith(b"\x1f\x8b"):
        return source
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(source.data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BigramError(f"{source.name} is a damaged gzip file ({error}).") from None
    require_size(source.name, len(data), ", unpacked")
    return replace(source, data=data)


def _only_member(source: Source) -> Source:
    advice = "Please unpack it, and open the list itself."
    try:
        with ZipFile(io.BytesIO(source.data)) as archive:
            # macOS adds hidden files of its own.
            members = [m for m in archive.infolist() if not re.search(r"(^|/)(\.|$)", m.filename)]
            if len(members) != 1:
                raise BigramError(f"{source.name} holds {counted(len(members), 'file')}. {advice}")
            if members[0].compress_type > ZIP_DEFLATED:  # these cannot be unpacked in part
                raise BigramError(f"{source.name} is packed in an unusual way. {advice}")
            with archive.open(members[0]) as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except (BadZipFile, RuntimeError, ValueError, EOFError, zlib.error):
        raise BigramError(f"{source.name} is damaged, or needs a password. {advice}") from None
    require_size(source.name, len(data), ", unpacked")
    return Source(members[0].filename.rpartition("/")[2], data)


def decode(source: Source, options: ReadOptions, table: RawTable) -> DecodedText:
    """The file as text, without the lines that the user skips."""
    body, table.encoding = _as_text(source, options.encoding)
    body = body.replace("\r\n", "\n").replace("\r", "\n").replace(CELL, " ")
    if skip := options.skip_lines or 0:
        *skipped, body = (body + "\n").split("\n", skip)
        body = body.removesuffix("\n")
        for number, line in enumerate(skipped, start=1):
            if line.strip():
                table.drop(number, line, Skipped.ASKED)
    if not options.keep_all_lines and body.lstrip().startswith("```"):  # copied from a chat
        lines = body.split("\n")
        for index, line in enumerate(lines):
            if fence := _FENCE.match(line):
                table.drop(skip + index + 1, fence[0], Skipped.MARKUP)
                lines[index] = line[fence.end() :]
        body = "\n".join(lines)
    if not (options.list_format or options.keep_all_lines) and _DOCUMENT.match(body):
        raise BigramError(f"{source.name} is a formatted document. Save it as plain text or CSV.")
    return DecodedText(source, body, skip + 1, not options.keep_all_lines)


def _as_text(source: Source, encoding: str | None) -> tuple[str, str]:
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
