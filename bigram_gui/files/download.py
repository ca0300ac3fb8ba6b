"""The lecture's own names.txt. This is the app's only use of the network."""

import hashlib
from pathlib import Path

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.files.atomic import make_folder, write_bytes
from bigram_gui.paths import user_folder

LECTURE_URL = (
    "https://raw.githubusercontent.com/karpathy/makemore/"
    "988aa59e4d8fefa526d06f3b453ad116258398d4/names.txt"
)
LECTURE_SHA256 = "0a30b5557f192f32ab962680889aac5f6fda0f4cecf40a6d0b5694f58ea8cc4d"
_MOST_BYTES = 1_000_000
_TIMEOUT_SECONDS = 10


def get_lecture_names() -> Task[Path]:
    """The file in the user's data folder, downloaded unless a sound copy is there."""
    from http.client import HTTPException  # noqa: PLC0415 - not needed to start
    from ssl import PROTOCOL_TLS_CLIENT  # noqa: PLC0415
    from urllib.request import urlopen  # noqa: PLC0415

    from truststore import SSLContext  # noqa: PLC0415

    path = user_folder() / "names.txt"
    if path.is_file() and _is_sound(path.read_bytes()):
        return path
    by_hand = f"You can also save {LECTURE_URL} with a browser, and open that file."
    data = b""
    yield Progress("Downloading names.txt")
    try:
        trusted = SSLContext(PROTOCOL_TLS_CLIENT)  # the system's certificates: a bundle has none
        with urlopen(LECTURE_URL, timeout=_TIMEOUT_SECONDS, context=trusted) as response:
            while len(data) < _MOST_BYTES and (piece := response.read1(1 << 15)):
                data += piece
                yield Progress(
                    "Downloading names.txt", len(data), len(data) + (response.length or 0)
                )
    except (OSError, HTTPException) as error:
        raise BigramError(
            f"The download failed ({error}). Check your connection and try again. {by_hand}"
        ) from error
    if not _is_sound(data):
        raise BigramError(
            f"The download is not the lecture's file: its checksum differs. {by_hand}"
        )
    make_folder(path.parent)
    yield from write_bytes(path, [data])
    return path


def _is_sound(data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == LECTURE_SHA256
