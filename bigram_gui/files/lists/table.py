"""What the stages work on: a file's numbered rows, and the account of all that they leave out."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import MAX_WORDS
from bigram_gui.core.text.numbers import as_formatted
from bigram_gui.core.text.reading import AmbiguousFile, Answer, Dropped, ReadOptions, Skipped

# A row is one string, with ASCII's unit separator between its cells. So a plain line is a row as
# it stands, and a wide table takes no more room than its file. To Python, CELL is white space.
CELL = "\x1f"
AT_ONCE = 5000
_MOST_ROWS = MAX_WORDS + 1000  # with room for a header and comments
_MOST_FOR_A_REASON = 500
_LONGEST_TEXT = 200

Path = tuple[str, ...]  # a list's name, after those of the parts that hold it
Place = tuple[int, int]  # of a cell: its line from 1, and its column from 0


def row_of(cells: Sequence[str]) -> str:
    row = CELL.join(cells)
    if row.count(CELL) >= len(cells):
        return CELL.join([cell.replace(CELL, " ") for cell in cells])
    return row


def cell_of(row: str, column: int) -> str:
    cells = row.split(CELL, column + 1)
    return cells[column] if column < len(cells) else ""


def text_of(row: str) -> str:
    return " ".join(filter(None, map(str.strip, row.split(CELL))))


@dataclass
class RawTable:
    """A file's rows with their line numbers, which each stage of the reader changes in place."""

    name: str
    lines: "array[int]" = field(default_factory=lambda: array("i"))  # of each row, from 1
    rows: list[str] = field(default_factory=list)

    # What the format knows
    list_format: str = ""
    form: str = ""  # such as "comma-separated"
    encoding: str = ""
    unit: str = "line"
    tabular: bool = False  # made by a program that tends to write a header
    headed: bool = False  # the first row is a header
    headings: Sequence[str] | None = None  # if given, no title, header or footer is looked for
    is_prose: bool = False  # sentences, or the words of some
    decimal_point: bool = False  # "1.500" surely means one and a half
    joins_sheets: bool = False  # each row is a word and its weight, from one of several sheets
    sections: dict[int, Path] = field(default_factory=dict)  # by the line where each starts
    faults: dict[Place, str] = field(default_factory=dict)  # why a cell has no value
    formats: dict[Place, str] = field(default_factory=dict)  # how a sheet shows a number

    # The account
    credit: str = ""  # its source's
    lists: list[str] = field(default_factory=list)  # the names that --sheet could have given
    notes: list[str] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)  # the first for each reason
    counts: Counter[str] = field(default_factory=Counter)
    blank_rows: int = 0
    _filled: int = 0

    def where(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line:,}"

    def as_shown(self, line: int, column: int, cell: str) -> str:
        return as_formatted(cell, code) if (code := self.formats.get((line, column))) else cell

    def add(self, first: int, rows: list[str]) -> None:
        """Rows on consecutive lines."""
        self.lines.frombytes(np.arange(first, first + len(rows), dtype=np.intc).tobytes())
        self.rows += rows
        self._filled += len(rows) - rows.count("")
        if self._filled > _MOST_ROWS:
            place = self.where(self.lines[-1])
            raise BigramError(f"{place}, is past the limit of {MAX_WORDS:,} words.")

    def drop(self, line: int, text: str, reason: str) -> list[str]:
        """Gives no rows, which is what `rewrite` wants for a line that is left out."""
        self.counts[reason] += 1
        if self.counts[reason] <= _MOST_FOR_A_REASON:
            # JSON can hold half of a surrogate pair, which no file can be saved with.
            text = text_of(text)[:_LONGEST_TEXT].encode(errors="replace").decode()
            self.dropped.append(Dropped(line, text, str(reason)))
        return []

    def cut(self, line: int, kept: str, rest: str, reason: str) -> list[str]:
        """As `drop`, for the rest of a line, if it has any."""
        if rest:
            self.drop(line, rest, reason)
        return [kept] if kept or not rest else []

    def open_section(self, line: int, heading: str, name: str) -> list[str]:
        """As `drop`, for a heading that names the list below it."""
        self.sections[line] = (name.strip(" \t:：-=─")[:100],)
        return self.drop(line, heading, Skipped.HEADING)

    def blocks(self) -> Iterator[tuple[Progress, "array[int]", list[str]]]:
        lines, rows, label = self.lines, self.rows, f"Reading {self.name}"
        for start in range(0, len(rows), AT_ONCE):
            block = slice(start, start + AT_ONCE)
            yield Progress(label, start, len(rows)), lines[block], rows[block]

    def rewrite(
        self, change: Callable[[int, str], list[str]], signs: Sequence[str] | None = None
    ) -> Task[None]:
        """Puts `change(line, row)` in each row's place. It skips blocks with none of the signs."""
        new_lines, new_rows = array("i"), []
        for progress, lines, rows in self.blocks():
            yield progress
            text = "" if signs is None else "\n".join(rows)
            # One character is found many times faster than two.
            if signs is None or any(sign[0] in text and sign in text for sign in signs):
                for line, row in zip(lines, rows, strict=True):
                    changed = change(line, row)
                    new_lines.fromlist([line] * len(changed))
                    new_rows += changed
            else:
                new_lines += lines
                new_rows += rows
        self.lines, self.rows = new_lines, new_rows

    def keep_sections(
        self, options: ReadOptions, alike: Callable[[list[Path]], bool] = lambda _: True
    ) -> Task[list[Path]]:
        """Leaves out the rows of the lists that are not chosen, and of those with no name."""
        paths: list[Path] = [("top",), *self.sections.values()]
        owners = np.searchsorted(list(self.sections), self.lines, side="right")
        filled = np.unique(owners[np.fromiter(map(bool, self.rows), bool)]).tolist()
        present = list(dict.fromkeys(paths[owner] for owner in filled))
        chosen = self.choose_lists([*filter(None, present)], options, alike)
        wanted, owner_of = set(chosen), iter(owners)

        def keep(line: int, row: str) -> list[str]:
            if paths[next(owner_of)] in wanted:
                return [row]
            return self.drop(line, row, Skipped.ELSEWHERE) if row.strip() else []

        if len(chosen) < len(present):
            yield from self.rewrite(keep)
        return chosen

    def choose_lists(
        self,
        paths: list[Path],
        options: ReadOptions,
        alike: Callable[[list[Path]], bool] = lambda _: False,
        *,
        joinable: bool = True,
        noun: str = "list",
    ) -> list[Path]:
        """The lists that `--sheet` names or numbers. Several are joined if alike, or on request."""
        uses = Counter(part.casefold() for path in paths for part in path)
        names = {
            p: next((x for x in p if x and uses[x.casefold()] == 1), ".".join(p)) for p in paths
        }
        self.lists, wanted = list(names.values()), options.sheet
        chosen = paths if wanted is None else lists_named(wanted, paths)
        chosen = chosen or [path for n, path in enumerate(paths, start=1) if wanted == str(n)]
        if len(chosen) == 1 or not paths or (chosen and joinable and options.takes_all):
            return chosen
        offered = [names[path] for path in chosen or paths]
        shown = listed([*map(quoted, offered)], 20)
        if chosen and alike(chosen):
            self.notes.append(f"The lists {shown} were joined. You can choose one (--sheet NAME).")
            return chosen
        answers = [Answer(name, {"sheet": name}) for name in offered]
        hint = "Choose one with --sheet NAME"
        if joinable and chosen:
            answers.append(Answer("All of them", {"column": "all"}))
            hint += ", or take them all with --column all"
        problem = f"has several {noun}s" if chosen else f"has no {noun} {quoted(wanted or '')}"
        raise AmbiguousFile(f"{self.name} {problem}. It has {shown}.", answers, f"{hint}.")


class NoSheets(AmbiguousFile):
    """Raised when `--sheet` is given for a file that is one list, with no name."""

    def __init__(self, file: str, wanted: str) -> None:
        super().__init__(
            f"{file} has no sheets or named lists, so {quoted(wanted)} cannot be chosen.",
            [Answer("Read the whole file", {"sheet": None})],
            "Drop --sheet to read the whole file, or copy that list into a file of its own.",
        )


def lists_named(name: str, paths: list[Path]) -> list[Path]:
    """By its whole name, or else by that of any part that holds it, in any case."""
    whole = [path for path in paths if ".".join(path) == name]
    return whole or [p for p in paths if name.casefold() in map(str.casefold, [".".join(p), *p])]
