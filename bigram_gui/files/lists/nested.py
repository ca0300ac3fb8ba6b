"""The rows of JSON and YAML: an array of words or of records, alone or among named lists."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import chain, filterfalse
from typing import Any

from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import MAX_FILE_BYTES, AmbiguousFile, Answer, ReadOptions, Skipped
from bigram_gui.files.lists.decode import DecodedText
from bigram_gui.files.lists.looks import are_numbers
from bigram_gui.files.lists.table import AT_ONCE, CELL, Path, RawTable, lists_named, row_of

_DEEPEST = 20
_MOST_FIELDS = 200
_ALIAS_ROOM = 1_000_000  # characters that aliases may add, beyond ten times the file
_BY_ITSELF = "Save the list in its own file."
_NULLS = ("null", "Null", "NULL", "~")


class _Number(str):
    """A number, as it is written."""


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number)
Lists = dict[Path, list[Any]]


def read_json(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Give the table a row for each item of the chosen list in JSON."""
    return _read(_parse_json(text), "JSON", options, table)


def _parse_json(text: DecodedText) -> Any:
    if not text.body.strip():
        raise BigramError(f"{text.source.name} has no words in it.")
    try:
        return _DECODER.decode(text.body)
    except (ValueError, RecursionError) as error:
        problem = f"is not valid JSON: {error}"
    if "Extra data" in problem:  # JSON Lines
        values = []
        try:
            for line in text.body.split("\n"):
                values.append(_DECODER.decode(line) if line.strip() else None)
            return [value for value in values if value is not None]
        except (ValueError, RecursionError):
            line_number = text.first_line + len(values)
            problem = f"has more than one JSON value, and line {line_number:,} is not a whole one"
    import pyjson5  # noqa: PLC0415 - not needed to start

    with suppress(pyjson5.Json5Exception):
        return pyjson5.decode(text.body)  # which allows comments and trailing commas
    raise BigramError(f"{text.source.name} {problem}.")


def read_yaml(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Give the table a row for each item of the chosen list in YAML."""
    import yaml  # noqa: PLC0415 - not needed to start

    loader, depth = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader, 0
    room, nulls = min(MAX_FILE_BYTES, _ALIAS_ROOM + 10 * len(text.body)), 0

    def value_of(node: yaml.Node, level: int) -> Any:
        """Every value stays text, so that the name No is not false, and no tag can run code."""
        nonlocal room, nulls
        room -= 1 + len(node.value)
        if room < 0 or level > _DEEPEST:
            problem = "is too large once each *alias is expanded"
            raise BigramError(f"{table.name} {problem}. {_BY_ITSELF}")
        if isinstance(node, yaml.ScalarNode):
            is_null = node.value in _NULLS and not node.style  # in quotation marks, it is a word
            nulls += is_null
            return "" if is_null else node.value
        if isinstance(node, yaml.SequenceNode):
            return [value_of(each, level + 1) for each in node.value]
        named = [(key.value, each) for key, each in node.value if isinstance(key.value, str)]
        if len(named) < len(node.value):
            raise BigramError(f"{table.name} has a key that is not text. {_BY_ITSELF}")
        room -= sum(len(key) for key, _ in named)
        pairs = {key: value_of(each, level + 1) for key, each in named}
        merged = pairs.pop("<<") if isinstance(pairs.get("<<"), dict) else {}
        return merged | pairs

    try:
        for done, event in enumerate(yaml.parse(text.body, loader)):
            if done % AT_ONCE == 0:
                yield Progress(f"Reading {table.name}")
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:  # the composer would overflow its stack
                raise BigramError(f"{table.name} is nested too deeply. {_BY_ITSELF}")
        values = (value_of(node, 0) for node in yaml.compose_all(text.body, loader))
        documents = [*filter(None, values)]
    except yaml.YAMLError as error:
        problem = f"{table.name} is not valid YAML: {' '.join(str(error).split())}."
        if "\n...\n" not in text.body:
            raise BigramError(problem) from None
        head = text.first_line + text.body.partition("\n...\n")[0].count("\n") + 1
        below = Answer("A table follows the YAML", {"list_format": "table", "skip_lines": head})
        raise AmbiguousFile(problem, [below]) from None
    if nulls:
        some = counted(nulls, "null")
        table.notes.append(f"YAML takes {some} here as empty. To keep one, put it in quotes.")
    numbered = {f"document {number}": each for number, each in enumerate(documents, start=1)}
    yield from _read(documents[0] if len(documents) == 1 else numbered, "YAML", options, table)


def _read(value: Any, kind: str, options: ReadOptions, table: RawTable) -> Task[None]:
    if not isinstance(value, list | dict):
        raise BigramError(f'{table.name} must hold a {kind} array, such as ["nora", "elias"].')
    parts: dict[Path, Any] = _leaves(value) if isinstance(value, dict) else {("",): value}
    lists = {path: each for path, each in parts.items() if isinstance(each, list) and each}
    table.unit, table.decimal_point, table.form = "item", True, f"{kind} array"
    if not lists and [] in parts.values():
        raise BigramError(f"{table.name} has no words in it: its lists are empty.")
    if lists or isinstance(value, list):
        chosen, items = _choose(lists, options, table)
        name = ".".join(chosen[0]) if len(chosen) == 1 else ""
        table.form = f"{kind}, list {quoted(name)}" if name else table.form
    else:  # such as {"nora": 900, "elias": 40}, alone or beside a description
        inside = [key for key, each in value.items() if isinstance(each, dict)]
        is_inside = len(inside) == 1 and len(value[inside[0]]) >= len(value)
        chosen = [path for path in parts if not is_inside or path[0] == _plain(inside[0])]
        pairs = (value[inside[0]] if is_inside else value).items()
        items, name = [{"key": key, "value": each} for key, each in pairs], ""
        table.form = f"{kind} object"
    for path in filterfalse(set(chosen).__contains__, parts):
        if parts[path] != []:
            shown = _shown(parts[path][:20] if path in lists else parts[path])
            table.drop(0, f"{'.'.join(path)}: {shown}", Skipped.ELSEWHERE)
    yield from _add_items(items, kind, name, table)


def _choose(lists: Lists, options: ReadOptions, table: RawTable) -> tuple[list[Path], list[Any]]:
    """The chosen lists and their items. `--column` can name a list too."""
    wanted = options.sheet or ("" if options.weights else options.column or "")
    flat = [path for path, items in lists.items() if not isinstance(items[0], list | dict)]
    words = [path for path in flat if not are_numbers([*map(_shown, lists[path][:100])])]
    if wanted and lists_named(wanted, [*lists] if options.sheet else flat):
        options = replace(options, sheet=wanted)
    elif wanted and (members := _members(lists, wanted)):
        return [(wanted,)], members
    side_by_side = len(flat) == len(lists) > 1 and len({*map(len, lists.values())}) == 1
    if side_by_side and len(words) == 1 and not options.sheet:  # and the others are numbers
        rows = zip(*lists.values(), strict=True)
        return [*lists], [dict(zip(map(".".join, lists), row, strict=True)) for row in rows]
    chosen = table.choose_lists([*lists], options, joinable=len(words) == len(lists) or not flat)
    return chosen, [*chain.from_iterable(map(lists.__getitem__, chosen))]


def _members(lists: Lists, key: str) -> list[Any]:
    """In `[{"clan": …, "members": […]}, …]`, all the members are a list too."""
    records = (item for item in chain(*lists.values()) if isinstance(item, dict))
    values = (v for record in records for k, v in record.items() if k.casefold() == key.casefold())
    return [*chain.from_iterable(each for each in values if isinstance(each, list))]


def _add_items(items: list[Any], kind: str, name: str, table: RawTable) -> Task[None]:
    shape = type(items[0]) if items and isinstance(items[0], list | dict) else str
    if number := next((n for n, item in enumerate(items, start=1) if type(item) is not shape), 0):
        wanted = {str: "a string", list: "an array", dict: "an object"}[shape]
        raise BigramError(
            f"{table.name} must hold a {kind} array of strings, or of records. "
            f"Item {number:,} is not {wanted}."
        )
    keys: dict[str, None] = {}  # in order of first sight
    for start in range(0, len(items), AT_ONCE):
        yield Progress(f"Reading {table.name}", start, len(items))
        block = items[start : start + AT_ONCE]
        if shape is dict:
            records = [*map(_fields, block)]
            keys |= dict.fromkeys(chain.from_iterable(records))
            if len(keys) > _MOST_FIELDS:
                raise BigramError(f"The records of {table.name} have over {_MOST_FIELDS} keys.")
            block = [row_of([_shown(record.get(key)) for key in keys]) for record in records]
        elif shape is list:
            block = [row_of([*map(_shown, values)]) for values in block]
        elif CELL in "".join(block):
            block = [row_of([word]) for word in block]
        table.add(start + 1, block)
    table.tabular = shape is not str
    table.headings = {str: [name], dict: [*map(_plain, keys)], list: None}[shape]


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    if dict not in map(type, record.values()):
        return record
    return {".".join(path): each for path, each in _leaves(record).items()}


def _leaves(value: dict[str, Any], path: Path = ()) -> dict[Path, Any]:
    """What an object holds, and the objects inside it, by path."""
    leaves = {}
    for key, each in value.items():
        name = (*path, key if key.isascii() else _plain(key))
        if isinstance(each, dict) and len(path) < _DEEPEST:
            leaves.update(_leaves(each, name))
        else:
            leaves[name] = each
    return leaves


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(each if isinstance(each, str) else "…" for each in value)
    return "" if value is None else "…" if isinstance(value, dict) else str(value).lower()


def _plain(key: str) -> str:
    """With no half of a surrogate pair, which could be neither printed nor saved."""
    return key.encode(errors="replace").decode()
