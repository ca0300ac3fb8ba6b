"""The flags of a job, made from the settings that it declares."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Mapping
from typing import Any, TypeVar

from bigram_gui.cli.options.given import flag, given
from bigram_gui.core.setting import Setting, Settings, settings_of

S = TypeVar("S", bound=Settings)
_METAVARS = {int: "N", float: "X", str: "TEXT", tuple: "TEXT"}


def add_settings(
    parser: ArgumentParser, title: str, defaults: Settings, **unusual: Mapping[str, Any]
) -> Any:
    """Add a group with a flag for each setting, and give the group.

    `unusual` has other options for argparse, by setting, and under "also" any further flags.
    """
    group, values = parser.add_argument_group(title), defaults.values()
    for each in settings_of(type(defaults)):
        options: dict[str, Any] = _how_to_read(each) | {"help": _help(each, values[each.name])}
        options |= unusual.get(each.name, {})
        group.add_argument(*options.pop("also", ()), flag(each.flag), dest=each.name, **options)
    return group


def with_flags(settings: S, args: Namespace) -> S:
    """The settings, with the value of each flag that was given. A flag changes only itself."""
    return settings.changed(**given(args, settings.values()))


def _how_to_read(setting: Setting) -> dict[str, Any]:
    if setting.type is bool and setting.flag.startswith("no_"):  # argparse would read it as "off"
        return {"action": "store_const", "const": True}
    if setting.type is bool:
        return {"action": BooleanOptionalAction}
    if setting.choices:
        return {"type": setting.type, "choices": [c for c in setting.choices if c is not None]}
    if setting.type is tuple:
        return {"action": "append", "metavar": _METAVARS[tuple]}
    return {"type": setting.type, "metavar": _METAVARS[setting.type]}


def _help(setting: Setting, default: Any) -> str:
    text = setting.about
    if setting.type is tuple:
        text += " Repeat it for several."
    elif default and setting.type is not bool:
        text += f" The default is {default}."
    return text.replace("%", "%%")
