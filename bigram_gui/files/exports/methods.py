"""A methods record as text, or as JSON."""

import json
from collections.abc import Iterator
from pathlib import Path

from bigram_gui.core.errors import counted
from bigram_gui.core.progress import Task
from bigram_gui.files.atomic import write_text
from bigram_gui.project.methods import Record


def record_paths(table: Path) -> list[Path]:
    """The record of scores.csv goes beside it, as scores.methods.txt and scores.methods.json."""
    return [table.with_suffix(f".methods{suffix}") for suffix in (".txt", ".json")]


def write_record(path: Path, record: Record) -> Task[None]:
    """As JSON if the name ends in .json, else as text."""
    if path.suffix.lower() == ".json":
        return write_text(path, [json.dumps(record, ensure_ascii=False, indent=2), "\n"])
    return write_text(path, [record_text(record)])


def record_text(record: Record) -> str:
    return "".join(f"{line}\n" for line in _lines(record))


def _lines(record: Record) -> Iterator[str]:
    words, items, weighting = record["list"], record["items"], record["weighting"]
    yield f"Made with {record['app']} {record['version']}."
    yield ""
    size = f"{counted(words['words'], 'word')}, {words['distinct']:,} distinct"
    yield f"List: {words['name']}; {size}."
    yield f"  SHA-256 of its words as read, one a line: {words['sha256']}"
    if "counts_sha256" in words:
        yield f"  SHA-256 of their counts: {words['counts_sha256']}"
    yield f"  Read as: {'; '.join(words['read_as'])}."
    yield f"  Spelling: {_settings(words['spelling'])}."
    yield f"  Weighting: {weighting['meaning']}; mean weight {weighting['mean_weight']:.4g}."
    yield f"  Split: {_split(record['split'])}."
    for model in record["models"]:
        yield f"Model: {model['name']}; {model['kind']}, with {_settings(model['settings'])}."
        yield f"  Column: {model['column']}. Fitted with {_split(model['split'])}."
        if "earlier_list" in model:
            yield f"  It was trained on an earlier list: {_settings(model['earlier_list'])}."
    yield f"Items: {items['name']}; {counted(items['rows'], 'row')}, from “{items['column']}”."
    yield f"  SHA-256 of that column, one cell a line: {items['sha256']}"
    if "pseudowords" in record:
        yield f"Pseudowords: matched on length and mean NLL; {_settings(record['pseudowords'])}."
    yield ""
    yield f"Measures (NLL is in {record['unit']}; the others use every word, held out or not):"
    for name, meaning in record["measures"].items():
        yield f"  {name}: {meaning}"
    if record["references"]:
        yield ""
        yield "References:"
        for reference in record["references"]:
            yield f"  {reference}"


def _settings(values: Record) -> str:
    parts = []
    for name, value in values.items():
        shown = f"({_settings(value)})" if isinstance(value, dict) else value
        if isinstance(value, bool):
            shown = "yes" if value else "no"
        elif isinstance(value, list):
            shown = " and ".join(map(str, value)) or None
        parts.append(f"{name} = {'none' if shown is None else shown}")
    return ", ".join(parts)


def _split(split: Record) -> str:
    if split["kind"] == "none":
        return "no word held out"
    how = "given in files" if split["kind"] == "files" else f"drawn with seed {split['seed']}"
    return (
        f"{split['train']:,} training, {split['validation']:,} validation "
        f"and {split['test']:,} test words, {how}"
    )
