"""Declaring a command's options, and finding out which of them the user gave."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.setting import Setting, Settings, settings_of

S = TypeVar("S", bound=Settings)
_METAVARS = {int: "N", float: "X", str: "TEXT"}
_MOST_CHOICES_IN_A_FLAG = 3


class OptionGroup:
    """A heading of --help, with the options under it. An option that is not given is None."""

    def __init__(self, parser: ArgumentParser, title: str, *, hidden: bool = False) -> None:
        self._group, self._hidden = parser.add_argument_group(title), hidden

    def add(self, names: str, about: str, **details: Any) -> None:
        """`names` has spaces between the spellings of one option, as in "-o --output"."""
        text = SUPPRESS if self._hidden else about.replace("%", "%%")
        self._group.add_argument(*names.split(), help=text, **details)

    def text(self, names: str, metavar: str, about: str, **details: Any) -> None:
        self.add(names, about, metavar=metavar, **details)

    def number(self, names: str, about: str, **details: Any) -> None:
        self.add(names, about, type=int, metavar="N", **details)

    def file(self, names: str, about: str, **details: Any) -> None:
        self.add(names, about, type=Path, metavar="FILE", **details)

    def switch(self, names: str, about: str, **details: Any) -> None:
        self.add(names, about, action="store_const", const=True, **details)

    def on_or_off(self, names: str, about: str, **details: Any) -> None:
        self.add(names, about, action=BooleanOptionalAction, **details)

    def choice(self, names: str, choices: Iterable[Any], about: str, **details: Any) -> None:
        values = [each for each in choices if each is not None]
        texts = [str(each) for each in values]
        metavar = "|".join(texts)
        if len(values) > _MOST_CHOICES_IN_A_FLAG:
            metavar = "NAME"
            if not all(text in about for text in texts):
                about += f" The choices are {listed(texts)}."
        self.text(names, metavar, about, choices=values, **details)

    def setting(self, setting: Setting, about: str, names: str = "", **details: Any) -> None:
        """The flag of one declared setting. Its type decides how the flag is read."""
        names = names or flag(setting.flag)
        if setting.type is bool and setting.flag.startswith("no_"):  # argparse reads that as "off"
            self.switch(names, about, **details)
        elif setting.type is bool:
            self.on_or_off(names, about, **details)
        elif setting.choices:
            self.choice(names, setting.choices, about, type=setting.type, **details)
        elif setting.type is tuple:
            self.add(names, about, **{"action": "append", "metavar": "TEXT"} | details)
        else:
            usual = {"type": setting.type, "metavar": _METAVARS[setting.type]}
            self.add(names, about, **usual | details)

    def settings(self, defaults: Settings, **unusual: Mapping[str, Any]) -> None:
        """A flag for each of a job's settings. `unusual` has other details for some of them."""
        values = defaults.values()
        for each in settings_of(type(defaults)):
            usual = {"about": each.about + _usage(each, values[each.name]), "dest": each.name}
            self.setting(each, **usual | dict(unusual.get(each.name, {})))


def _usage(setting: Setting, default: Any) -> str:
    """What --help adds to a setting's own description: its range and its default."""
    if setting.type is tuple:
        return " Repeat it for several."
    facts = []
    if setting.type in (int, float) and setting.low >= 0:  # a seed's range would say nothing
        facts.append(f"{setting.low:,} to {setting.high:,}")
    if setting.type is not bool and (default or setting.zero):
        facts.append(f"default: {default or setting.zero}")
    return f" ({'; '.join(facts)})" if facts else ""


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The values of those of the named options that the user gave."""
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def with_flags(settings: S, args: Namespace) -> S:
    """The settings, with the value of each flag that was given. A flag changes only itself."""
    return settings.changed(**given(args, settings.values()))


def refuse_both(args: Namespace, first: str, second: str) -> None:
    """Refuse two options that rule each other out."""
    if getattr(args, first) and getattr(args, second):
        raise BigramError(f"Give {flag(first)} or {flag(second)}, not both.")


def files_read(args: Namespace) -> list[Path]:
    """Every path on the command line that is not an output."""
    values = [value for name, value in vars(args).items() if name not in ("output", "record")]
    each = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in each if isinstance(item, Path)]


def flag(name: str) -> str:
    """An option as it is typed: `top_k` is --top-k."""
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def flags(names: Iterable[str]) -> str:
    """Several options, as they stand in a message."""
    return listed([flag(name) for name in names])
