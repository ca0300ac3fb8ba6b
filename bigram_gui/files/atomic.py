"""Writing a file so that a failure at any moment leaves the previous one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    target = path.resolve()  # write through a link, not over it
    draft = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            with path.open("wb") as file:
                yield file
            return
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
        raise BigramError(f"Cannot write {path}: {error.strerror}. Nothing was changed.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, pieces: Iterable[bytes]) -> Task[None]:
    progress = Progress(f"Writing {path.name}")
    with replacing(path) as file:
        for piece in pieces:
            file.write(piece)
            yield progress


def write_text(path: Path, pieces: Iterable[str]) -> Task[None]:
    return write_bytes(path, (piece.encode() for piece in pieces))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BigramError(f"Cannot create the folder {folder}: {error.strerror}.") from error
