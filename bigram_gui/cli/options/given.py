"""Which options the user set."""

from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from bigram_gui.core.errors import listed


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def flags(names: Iterable[str]) -> str:
    return listed([flag(name) for name in names])
