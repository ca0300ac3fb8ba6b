"""A setting, declared once. Its check, its flag, its keyword and its field in a form follow.

A job's settings are the fields of one frozen dataclass, each made by `setting(…)`:

    @dataclass(frozen=True, kw_only=True)
    class Draws(Settings):
        top_k: int = setting(0, "Top-k", "Draw among this many tokens.", 0, 100, zero="all")

The annotation decides what sort of value it takes. A field whose type is another `Settings`
brings all of that one's settings with it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from types import UnionType
from typing import Any, Self, get_args, get_origin

import numpy as np

from bigram_gui.core.errors import BigramError, listed, require_range
from bigram_gui.core.text.dataset import DEFAULT_SEED


@dataclass(frozen=True)
class Setting:
    """All that is known of one setting: its words, its limits, and how it is shown."""

    label: str
    about: str
    low: float = 0
    high: float = 0
    # The values that it may take, which are what is saved. A mapping gives each a label.
    choices: tuple[Any, ...] | Mapping[Any, str] = field(default=(), hash=False)
    called: str = ""  # in an error, where the label would not fit after "The"
    flag: str = ""  # on the command line; by default, its name
    in_form: bool = True  # False if its page has a control of its own for it, or none
    advanced: bool = False  # a form keeps it behind "More"
    zero: str = ""  # what a form shows for the lowest number, such as "any"
    step: float = 0  # of a number's arrows
    ends: tuple[str, ...] = ()  # the words at the two ends of a slider, which it then is
    example: str = ""  # stands in an empty text field
    needs: tuple[str, ...] = ()  # it does nothing unless one of these settings is set
    decides: tuple[str, ...] = ()  # settings whose defaults depend on it, so a form renews them
    # These come from the dataclass's field.
    name: str = ""
    default: Any = None
    type: Any = float  # bool, int, float, str, or tuple for several texts
    optional: bool = False  # None means "choose for me"

    @property
    def whole(self) -> bool:
        return self.type is int

    @property
    def labels(self) -> dict[Any, str]:
        """What a form shows for each choice."""
        if isinstance(self.choices, Mapping):
            return dict(self.choices)
        return {choice: str(choice) for choice in self.choices}

    def checked(self, value: Any) -> Any:
        """The value as one of Python's own types, which can be saved. A bad one is refused."""
        subject = f"The {self.called or self.label.lower()}"
        if isinstance(value, np.generic):
            value = value.item()
        if value is None:
            if not self.optional:
                raise BigramError(f"{self.name} cannot be None. Leave it out to get its default.")
            return None
        if self.type is bool:
            if value not in (True, False):
                raise BigramError(f"{self.name} must be True or False, not {value!r:.60}.")
            return bool(value)
        if self.choices:
            if value not in [*self.choices]:
                choices = listed([str(each) for each in self.choices if each is not None])
                raise BigramError(f"{subject} is one of {choices}, not {value!r}.")
            return value
        if self.type is str:
            return self._text(value)
        if self.type is tuple:
            is_several = isinstance(value, Iterable) and not isinstance(value, str)
            return tuple(map(self._text, value if is_several else [value]))
        require_range(subject, value, self.low, self.high, whole=self.whole)
        return int(value) if self.whole else float(value)

    def _text(self, value: Any) -> str:
        if not isinstance(value, str):
            raise BigramError(f"{self.name} must be text, not {value!r:.60}.")
        return str(value)


def setting(default: Any, label: str, about: str, *limits: float, **details: Any) -> Any:
    """Declare a dataclass field as a setting.

    `limits` are a number's lowest and highest value, and `details` are other fields of Setting.
    """
    declared = Setting(label, about, *limits, **details)  # type: ignore[arg-type]
    return field(default=default, metadata={"setting": declared})


def seed_setting(
    about: str = "Decides the starting weights.", flag: str = "train_seed", **details: Any
) -> Any:
    """Declare a seed, which takes any 64-bit number as PyTorch's does."""
    return setting(DEFAULT_SEED, "Seed", about, -(2**63), 2**64 - 1, flag=flag, **details)


def settings_of(kind: Any) -> tuple[Setting, ...]:
    """The settings that a dataclass declares, in their order."""
    return _declared_by(kind)


@cache  # a form asks at every change
def _declared_by(kind: Any) -> tuple[Setting, ...]:
    found: list[Setting] = []
    for each in fields(kind):
        if each.name in _groups_of(kind):
            found += settings_of(each.type)
        elif declared := each.metadata.get("setting"):
            annotation = get_args(each.type)[0] if isinstance(each.type, UnionType) else each.type
            from_the_field = {
                "name": each.name,
                "flag": declared.flag or each.name,
                "default": each.default,
                "optional": each.default is None,
                "type": get_origin(annotation) or annotation,
            }
            found.append(replace(declared, **from_the_field))
    return tuple(found)


def _groups_of(kind: Any) -> list[str]:
    """The names of the fields that hold settings of their own."""
    typed = [each for each in fields(kind) if isinstance(each.type, type)]
    return [each.name for each in typed if Settings in each.type.__mro__]  # type: ignore[union-attr]


@dataclass(frozen=True)
class Settings:
    """The base of a job's settings. It checks each declared value as it is made."""

    def __post_init__(self) -> None:
        for each in settings_of(type(self)):
            if each.name in vars(self):  # a group has checked its own
                object.__setattr__(self, each.name, each.checked(getattr(self, each.name)))

    def values(self) -> dict[str, Any]:
        """The value of each declared setting by its name, those of groups included."""
        # Not vars(self): a value that an old file lacks is only on the class.
        found = {each.name: getattr(self, each.name) for each in fields(self)}
        for group in _groups_of(type(self)):
            found |= getattr(self, group).values()
        return {each.name: found[each.name] for each in settings_of(type(self))}

    def changed(self, **values: Any) -> Self:
        """A copy with other values for some declared settings. Any other name is a TypeError."""
        known = self.values()
        if unknown := [name for name in values if name not in known]:
            raise TypeError(f"There is no setting {listed(unknown)}.")
        for name in _groups_of(type(self)):
            group = getattr(self, name)
            inner = {key: values.pop(key) for key in group.values() if key in values}
            values[name] = group.changed(**inner)
        return replace(self, **values)
