"""Callers' arguments as the plain values that the rest of the package expects."""

import warnings
from dataclasses import fields
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from bigram_gui.core.errors import BigramError

T = TypeVar("T")

_NAME_OR_NUMBER = {"column", "weights", "sheet"}


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own type. Anything else stays as it is."""
    return value.item() if isinstance(value, np.generic) else value


def settings_from(kind: type[T], given: dict[str, Any]) -> T:
    """A frozen dataclass of settings. Each value must be of its default's sort."""
    defaults = {each.name: each.default for each in fields(kind)}  # type: ignore[arg-type]
    values = {}
    for name, raw in given.items():
        value, default = plain(raw), defaults.get(name)
        if value is None and default is not None:
            raise BigramError(f"{name} cannot be None. Leave it out to get its default.")
        if name in _NAME_OR_NUMBER and value is not None:
            value = str(value)
        elif isinstance(default, bool):
            value = bool(value)
        elif isinstance(default, str):
            value = of_type(name, value, str, "text")
        elif isinstance(default, Real):
            value = of_type(name, value, Real, "a number")  # type: ignore[type-abstract]
        values[name] = value
    return kind(**values)


def of_type(name: str, value: Any, kind: type[T], wanted: str) -> T:
    """The value, if it is of this type. `wanted` names the type in the error."""
    if not isinstance(value, kind):
        raise BigramError(f"{name} must be {wanted}, not {value!r:.60}.")
    return value


def warn_of(*notes: str) -> None:
    """Give each note as a warning at the caller's line. An empty one is no warning."""
    for note in filter(None, notes):
        warnings.warn(note, stacklevel=3)


def path_from(value: Any) -> Path:
    if not isinstance(value, str | PathLike):
        raise BigramError(f"The path must be text or a Path, not {value!r:.60}.")
    return Path(value)
