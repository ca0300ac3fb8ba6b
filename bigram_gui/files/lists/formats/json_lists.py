"""JSON and JSON Lines: an array of words or of records, alone or inside an object."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import ALL_COLUMNS, AmbiguousFile, Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.grid import (
    ROWS_AT_ONCE,
    Block,
    Grid,
    Row,
    Rows,
    choose_part,
    named_part,
    numbered_block,
    rows_of,
)
from bigram_gui.files.lists.text import Text

_START = re.compile(r'\s*(\[\s*(["{]|\[\s*["\d]|\]\s*$)|\{\s*")')
_DEEPEST = 20
_MOST_FIELDS = 200


class _Number(str):
    """A number, as it is written."""


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number)
Lists = dict[str, list[Any]]  # by path, such as `folk.names`


def fits(text: Text) -> bool:
    if text.source.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    closes = text.body.rstrip().endswith(("]", "}"))
    return bool(_START.match(text.body)) and (closes or not text.options.separator)


def read(text: Text) -> Grid:
    value, options = _parse(text), text.options
    if not isinstance(value, list | dict):
        raise BigramError(f'{text.name} must hold a JSON array, such as ["nora", "elias"].')
    lists: Lists = {}
    scraps: list[Dropped] = []
    if isinstance(value, list):
        lists[""] = value
    else:
        _find_lists(value, "", lists, scraps)
    if not lists and isinstance(value, dict):
        return _grid_of_keys(text, value)
    inner = _lists_in_records(lists)

    wanted = options.sheet
    if wanted is None and options.column and not options.weights:
        wanted = named_part([*lists, *inner], options.column)
    if wanted is not None and named_part([*inner], wanted):
        lists = inner | lists
    elif wanted is None and len(lists) > 1 and all(map(_is_flat, lists.values())):
        lists = _joined(lists, every=options.column == ALL_COLUMNS) or lists
    try:
        path = choose_part(text.name, "list", list(lists), wanted)
    except AmbiguousFile as error:
        hint = "Choose one with --sheet NAME, or take them all with --column all."
        raise AmbiguousFile(error.question, error.option, hint, error.choices) from None
    for other, items in lists.items():
        if other != path:
            scraps.append(Dropped(0, f"{other}: {_shown(items[:20])}", ledger.ELSEWHERE))
    grid = _grid_of(text, path, lists[path])
    return replace(grid, set_aside=scraps)


def _parse(text: Text) -> Any:
    try:
        try:
            return _DECODER.decode(text.body)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [_parse_line(text, n, line) for n, line in text.lines() if line.strip()]
    except (ValueError, RecursionError) as error:
        raise BigramError(f"{text.name} is not valid JSON: {error}.") from None


def _parse_line(text: Text, number: int, line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise BigramError(
            f"{text.name} has more than one JSON value, and line {number:,} is not a whole one: "
            f"{error.msg}."
        ) from None


def _find_lists(value: dict[str, Any], path: str, lists: Lists, scraps: list[Dropped]) -> None:
    for key, each in value.items():
        name = path + _plain(key)
        if isinstance(each, list) and each and name not in lists:
            lists[name] = each
        elif isinstance(each, dict) and path.count(".") < _DEEPEST:
            _find_lists(each, f"{name}.", lists, scraps)
        elif each != []:
            scraps.append(Dropped(0, f"{name}: {_shown(each)}", ledger.ELSEWHERE))


def _lists_in_records(lists: Lists) -> Lists:
    """In `[{"clan": …, "members": […]}, …]`, all the members."""
    inner: Lists = {}
    for record in chain.from_iterable(lists.values()):
        if isinstance(record, dict):
            for key, each in record.items():
                if isinstance(each, list) and each:
                    inner.setdefault(_plain(key), []).extend(each)
    return inner


def _is_flat(items: list[Any]) -> bool:
    return not any(isinstance(item, list | dict) for item in items)


def _joined(lists: Lists, every: bool) -> Lists | None:
    """Lists of words end to end, or one list of words with lists of numbers beside it."""
    words = [items for items in lists.values() if type(items[0]) is str]
    if len(words) == 1 and len(set(map(len, lists.values()))) == 1:
        rows = zip(*lists.values(), strict=True)
        return {"": [dict(zip(lists, row, strict=True)) for row in rows]}
    if every and len(words) == len(lists):
        return {"": list(chain.from_iterable(words))}
    return None


def _grid_of_keys(text: Text, value: dict[str, Any]) -> Grid:
    """Such as `{"nora": 900, "elias": 40}`, alone or beside a description."""
    scraps = []
    inside = [key for key, each in value.items() if isinstance(each, dict)]
    if len(inside) == 1 and len(value[inside[0]]) >= len(value):
        others = (key for key in value if key != inside[0])
        scraps = [Dropped(0, f"{key}: {_shown(value[key])}", ledger.ELSEWHERE) for key in others]
        value = value[inside[0]]
    if [] in value.values():
        raise BigramError(f"{text.name} has no words in it: its lists are empty.")
    records = [{"key": key, "value": each} for key, each in value.items()]
    return replace(_grid_of(text, "", records), form="JSON object", set_aside=scraps)


def _grid_of(text: Text, path: str, items: list[Any]) -> Grid:
    form = f"JSON, list {quoted(path)}" if path else "JSON array"
    kind = type(items[0]) if items and isinstance(items[0], list | dict) else str
    for number, item in enumerate(items, start=1):
        if type(item) is not kind:
            wanted = {str: "a string", list: "an array", dict: "an object"}[kind]
            raise BigramError(
                f"{text.name} must hold a JSON array of strings, or of records. "
                f"Item {number:,} is not {wanted}."
            )

    def blocks() -> Iterator[Block]:
        for start in range(0, len(items), ROWS_AT_ONCE):
            yield numbered_block(start + 1, items[start : start + ROWS_AT_ONCE])

    if kind is str:
        return Grid(form, rows_of(blocks), len(items), blocks, "item", bare=True, headings=[path])
    records = [_fields(item, "") for item in items] if kind is dict else []
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    if len(keys) > _MOST_FIELDS:
        raise BigramError(f"The records of {text.name} have over {_MOST_FIELDS} different keys.")

    def rows() -> Rows:
        for number, item in enumerate(records or items, start=1):
            values = map(item.get, keys) if records else item
            yield Row(number, [_shown(each) for each in values])

    headings = list(map(_plain, keys))
    return Grid(
        form, rows, len(items), None, "item", bare=bool(keys), headings=headings, decimal_point=True
    )


def _fields(record: dict[str, Any], path: str) -> dict[str, Any]:
    fields = {}
    for key, each in record.items():
        if isinstance(each, dict) and path.count(".") < _DEEPEST:
            fields.update(_fields(each, f"{path}{key}."))
        else:
            fields[path + key] = each
    return fields


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(each if isinstance(each, str) else "…" for each in value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "…"
    return "" if value is None else str(value)


def _plain(key: str) -> str:
    """Short, and with no half of a surrogate pair, which could be neither printed nor saved."""
    return key[:100].encode(errors="replace").decode()
