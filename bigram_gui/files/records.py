"""Where the methods record of a table goes, and how to know one."""

import re
from pathlib import Path

_START = re.compile(rb'(\xef\xbb\xbf)?(Made with |\{\s*"app": ")Bigram Lab')


def record_paths(table: Path) -> list[Path]:
    """The record of scores.csv goes beside it, as scores.methods.txt and scores.methods.json."""
    return [table.with_suffix(f".methods{suffix}") for suffix in (".txt", ".json")]


def is_record(path: Path) -> bool:
    """Whether a file starts as a methods record does."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(_START.match(file.read(100)))
    except OSError:
        return False
