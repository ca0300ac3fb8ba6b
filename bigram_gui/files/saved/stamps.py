"""Telling whether a file is still the one that was read or written."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.reading import ReadOptions

Stamp: TypeAlias = tuple[int, int]


def stamp_of(path: Path) -> Stamp | None:
    """A file's time and size, which change whenever it is written. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class FileChanged(BigramError):
    """Writing the file would erase what another window or command has saved in it."""


def require_unchanged(path: Path, stamp: Stamp | None) -> None:
    """Refuse to go on if someone has written the file since it had this stamp."""
    if stamp_of(path) not in (None, stamp):
        raise FileChanged(
            f"{path.name} has changed since you opened it, perhaps in another window."
        )


@dataclass(frozen=True)
class TypedText:
    """What stands in an open list editor. It may be no list yet, so it is kept as text."""

    text: str
    options: ReadOptions
    list_id: str  # of the list that is being edited, or "" for a new one


@dataclass(frozen=True, kw_only=True)
class Original:
    """What a crash copy is a copy of. It stands in the metadata, beside the description."""

    name: str
    path: str | None = None  # None for work that was never saved
    stamp: Stamp | None = None
    typed: TypedText | None = None
