"""A table of stimuli, with every cell as its author wrote it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bigram_gui.core.errors import BigramError, listed, quoted


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A table of items. Every row is as wide as the header, and columns count from 0."""

    name: str
    header: tuple[str, ...]  # "" for a column with no heading
    rows: tuple[tuple[str, ...], ...] = field(repr=False)
    word_column: int = 0
    rating_column: int | None = None
    condition_column: int | None = None

    def __post_init__(self) -> None:
        width = len(self.header)
        if set(map(len, self.rows)) - {width}:
            raise BigramError(f"The rows of {self.name} are not as wide as its header.")
        for column in (self.word_column, self.rating_column, self.condition_column):
            if column is not None and not 0 <= column < width:
                raise BigramError(f"{self.name} has no column {column + 1}.")

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    @property
    def words(self) -> list[str]:
        return self.cells(self.word_column)

    @property
    def titles(self) -> list[str]:
        """A name to show for each column."""
        return [text.strip() or f"column {place}" for place, text in enumerate(self.header, 1)]

    def find_column(self, name: str) -> int:
        """The column with this heading, in any case, or with this number from 1."""
        titles = self.titles
        folded = [title.casefold() for title in titles]
        if name in titles:
            return titles.index(name)
        if name.strip().casefold() in folded:
            return folded.index(name.strip().casefold())
        if name.isdecimal() and 1 <= int(name) <= len(titles):
            return int(name) - 1
        known = listed([quoted(title) for title in titles], most=12)
        raise BigramError(f"{self.name} has no column {quoted(name)}. It has {known}.")


def sheet_of_rows(
    name: str, header: Sequence[str], rows: Sequence[Sequence[str]], word_column: int = 0
) -> Sheet:
    """Make a sheet, and fill short rows and a short header with blank cells."""
    width = max(len(header), max(map(len, rows), default=0), word_column + 1)

    def filled(row: Sequence[str]) -> tuple[str, ...]:
        return tuple(row) + ("",) * (width - len(row))

    return Sheet(
        name=name, header=filled(header), rows=tuple(map(filled, rows)), word_column=word_column
    )


def sheet_of_words(name: str, words: Iterable[str]) -> Sheet:
    """Make a sheet with the one column `word`."""
    return Sheet(name=name, header=("word",), rows=tuple(zip(words)))
