"""Results to standard output; notes and progress to standard error."""

import json
import math
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import TypeVar

from bigram_gui.core.progress import Task, finish

T = TypeVar("T")


def run(task: Task[T]) -> T:
    """Finish a task, with a progress bar if it takes a while and someone is watching."""
    if not sys.stderr.isatty():
        return finish(task)
    from tqdm import tqdm  # noqa: PLC0415 - a script or a pipe starts sooner without it

    with closing(task), tqdm(delay=0.5, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        while True:
            try:
                progress = next(task)
            except StopIteration as end:
                result: T = end.value
                return result
            bar.desc, bar.total = progress.label, max(progress.total, progress.done, 1)
            bar.n = progress.done
            bar.update(0)


def note(text: str) -> None:
    if text:
        print(f"note: {text}", file=sys.stderr)


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def print_json(value: object) -> None:
    print(_as_json(value))


def print_json_rows(head: Mapping[str, object], key: str, rows: Iterable[object]) -> None:
    """`head`, with `rows` as its last key. They are printed as they come, and never all held."""
    sys.stdout.write(_as_json({**head, key: []}).removesuffix("]}"))
    separator = ""
    for row in rows:
        sys.stdout.write(separator + _as_json(row))
        separator = ", "
    print("]}")


def _as_json(value: object) -> str:
    return json.dumps(_with_text_for_infinity(value), ensure_ascii=False, allow_nan=False)


def _with_text_for_infinity(value: object) -> object:
    if isinstance(value, dict):
        return {key: _with_text_for_infinity(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_text_for_infinity(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def shown(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    return f"{value:.6f}" if isinstance(value, float) else str(value)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[shown(value) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    print_lines(
        "".join(c + " " * (w + 2 - _width(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in cells
    )


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c)
    )
