"""Writing a file so that a failure at any moment leaves the previous one whole."""

import errno
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task

_DRAFT = re.compile(r"\.bigram-lab-(?P<process>\d{1,9})-[0-9a-f]{12}\.part")


def _draft_beside(target: Path) -> Path:
    """Not from `tempfile`, which on Windows retries a denied write for ever (cpython#66305)."""
    return target.parent / f".bigram-lab-{os.getpid()}-{secrets.token_hex(6)}.part"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that takes the file's place once it is whole."""
    target = path.resolve()  # write through a link, not over it
    draft = _draft_beside(target)
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            with path.open("wb") as file:
                yield file
            return
        _refuse_if_read_only(path)
        remove_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def require_writable(path: Path) -> None:
    """Refuse a path that cannot be written, before long work whose result would be lost."""
    try:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.is_file() or not path.exists():  # a device or a pipe needs no draft
            _refuse_if_read_only(path)
            draft = _draft_beside(path.resolve())
            draft.open("xb").close()
            draft.unlink()
    except OSError as error:
        raise _cannot_write(path, error) from error


def _cannot_write(path: Path, error: OSError) -> BigramError:
    return BigramError(f"Cannot write {path}: {error.strerror}. Nothing was changed.")


def _refuse_if_read_only(path: Path) -> None:
    """Replacing a file needs no right to write it, and root has every right. So ask for both."""
    if not path.exists():
        return
    marked_writable = path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP)
    if not (marked_writable and os.access(path, os.W_OK)):
        raise BigramError(f"{path} is read-only, so it was left as it is. Choose another name.")


def remove_abandoned_drafts(folder: Path) -> None:
    """Remove the drafts of processes that were killed as they wrote."""
    for path in folder.glob(".*.part"):
        with suppress(OSError):
            match = _DRAFT.fullmatch(path.name)
            if match and not _may_be_writing(int(match["process"])):
                path.unlink()


def _may_be_writing(process: int) -> bool:
    if sys.platform == "win32":
        return process == os.getpid()  # Windows itself refuses to remove a file that is open
    try:
        os.kill(process, 0)  # signal 0 only asks whether the process exists
    except ProcessLookupError:
        return False
    return True


def write_bytes(path: Path, pieces: Iterable[bytes], total: int = 0) -> Task[None]:
    """Replace a file with these pieces. `total` is about how many there are, for the progress."""
    label = f"Writing {path.name}"
    with replacing(path) as file:
        for done, piece in enumerate(pieces):
            file.write(piece)
            yield Progress(label, min(done, total), total)


def write_text(path: Path, pieces: Iterable[str], total: int = 0) -> Task[None]:
    """As `write_bytes`, for text in UTF-8."""
    return write_bytes(path, (piece.encode(errors="backslashreplace") for piece in pieces), total)


def remove(path: Path) -> None:
    """Delete a file, if it is there."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise BigramError(f"Cannot remove {path}: {error.strerror}.") from error


def make_folder(folder: Path) -> None:
    """Create a folder with its parents, if it is not there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BigramError(f"Cannot create the folder {folder}: {error.strerror}.") from error
