"""A recipe's setting, declared once. Its flag, its field in a form and its check follow."""

from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

import numpy as np

from bigram_gui.core.errors import BigramError, listed, require_range
from bigram_gui.core.text.dataset import DEFAULT_SEED


@dataclass(frozen=True)
class Setting:
    label: str
    about: str
    low: float = 0
    high: float = 0
    whole: bool = False
    choices: tuple[str, ...] = ()  # for a word, in place of a number
    advanced: bool = False  # a form keeps it behind "More"
    decides: tuple[str, ...] = ()  # settings whose defaults depend on it, so a form renews them
    flag: str = ""  # by default, its name
    name: str = ""
    optional: bool = False  # None means "choose from the data"

    def checked(self, value: Any) -> Any:
        """The value as one of Python's own types, which can be saved."""
        subject = f"The {self.label.lower()}"
        if isinstance(value, np.generic):
            value = value.item()
        if value is None:
            if not self.optional:
                raise BigramError(f"{subject} cannot be None. Leave it out to get its default.")
            return None
        if self.choices:
            if value not in self.choices:
                raise BigramError(f"{subject} is one of {listed([*self.choices])}, not {value!r}.")
            return value
        require_range(subject, value, self.low, self.high, whole=self.whole)
        return int(value) if self.whole else float(value)


def setting(default: Any, label: str, about: str, *limits: float, **details: Any) -> Any:
    """A dataclass field. `limits` are the lowest and highest value; `details`, as in Setting."""
    declared = Setting(label, about, *limits, optional=default is None, **details)  # type: ignore[arg-type,misc]
    return field(default=default, metadata={"setting": declared})


def seed_setting() -> Any:
    about, limits = "Decides the starting weights.", (-(2**63), 2**64 - 1)
    return setting(DEFAULT_SEED, "Seed", about, *limits, whole=True, flag="train_seed")


@cache  # a form asks at every change
def settings_of(kind: Any) -> tuple[Setting, ...]:
    named = [(each.name, each.metadata.get("setting")) for each in fields(kind)]
    return tuple(replace(s, name=name, flag=s.flag or name) for name, s in named if s)
