"""Which options the user set."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bigram_gui.core.errors import listed


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def files_read(args: Namespace) -> list[Path]:
    """Every path on the command line that is no output."""
    values = [value for name, value in vars(args).items() if name not in ("output", "record")]
    each = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in each if isinstance(item, Path)]


def flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def flags(names: Iterable[str]) -> str:
    return listed([flag(name) for name in names])
