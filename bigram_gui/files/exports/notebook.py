"""A notebook or a script for the current model, with its words inside or in a file beside it."""

import io
import json
import re
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.files.atomic import write_bytes, write_text
from bigram_gui.files.exports.notebook_code import (
    exercise_code,
    model_code,
    networks_in,
    require_notebook,
)
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.forgetting import without_removed_words
from bigram_gui.project.project import Project, ProjectList

_WORDS_AT_ONCE = 10_000
_LINE_LENGTH = 88
# The user's text enters the code only through repr(), which always gives one literal.
_LOAD_FILE = """import json
from pathlib import Path

folder = Path(__file__).parent if "__file__" in globals() else Path()  # a script, or a notebook
data = json.loads((folder / {name!r}).read_text("utf-8"))"""


def write_code(
    path: Path, project: Project, *, notebook: bool, words_beside: bool
) -> Task[list[Path]]:
    """Write a model as a notebook or script. Gives the files of words and weights beside it."""
    project = yield from without_removed_words(project)
    fitted = project.chosen.current
    require_notebook(fitted.recipe)
    words = yield from _as_json(fitted.dataset)
    beside, data, weights_file = {}, _as_literal(words), ""
    if words_beside:
        beside[place := _place_for(words.encode(), path, "words", "json")] = words.encode()
        data = _LOAD_FILE.format(name=place.name)
    if networks := networks_in(fitted):
        weights = _as_npz(networks)
        beside[place := _place_for(weights, path, "weights", "npz")] = weights
        weights_file = place.name
    code = model_code(project.chosen, project.sampler, data, weights_file)
    for place, content in beside.items():
        if not place.exists():
            yield from write_bytes(place, [content])
    text = as_notebook(code, fold_data=not words_beside) if notebook else code
    yield from write_text(path, [text])
    return list(beside)


def write_exercise(path: Path, words: ProjectList) -> Task[None]:
    """Write a notebook to hand out as an exercise, with its words inside."""
    code = exercise_code(words, _as_literal((yield from _as_json(words.dataset))))
    yield from write_text(path, [as_notebook(code, fold_data=True)])


def _as_npz(networks: list[Fitted]) -> bytes:
    arrays: dict[str, Any] = {}
    for number, fitted in enumerate(networks, start=1):
        arrays |= {
            f"{number}.{name}": each for name, each in sorted(fitted.network.weights.items())
        }
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def _as_json(dataset: Dataset) -> Task[str]:
    """One word a line. It is a string where each character is a token, and else a list."""
    vocabulary = dataset.vocabulary
    spelling, encode = vocabulary.spelling, json.JSONEncoder(ensure_ascii=False).encode
    plain = not spelling.separator and all(len(token) == 1 for token in vocabulary.tokens[1:])
    sections = [f'"tokens": {encode(vocabulary.tokens)}']
    parts = {"training": dataset.train, "validation": dataset.validation, "test": dataset.test}
    for name, part in parts.items():
        lines = []
        words, weights = (part.words, part.weights.tolist()) if part else ([], [])
        for done, (word, weight) in enumerate(zip(words, weights, strict=True)):
            if done % _WORDS_AT_ONCE == 0:
                yield Progress("Writing the words", done, len(words))
            if weight and part:
                ids = part.stream[part.starts[done] + 1 : part.starts[done + 1]]
                tokens = word if plain else [vocabulary.tokens[index] for index in ids]
                lines.append(f"\n[{encode(tokens)},{int(weight) if weight % 1 == 0 else weight}]")
        sections.append(f'"{name}": [{",".join(lines)}]')
    return "{" + ",\n".join(sections) + "}\n"


def _as_literal(words: str) -> str:
    text = words.replace("\n", "")
    lines = (text[start : start + _LINE_LENGTH] for start in range(0, len(text), _LINE_LENGTH))
    return "import json\n\ndata = json.loads(\n" + "".join(f"    {x!r}\n" for x in lines) + ")"


def _place_for(content: bytes, notebook: Path, what: str, suffix: str) -> Path:
    """Nobody was asked about this file, so it is a new one, or one with this very content."""
    for number in count(1):
        ending = what if number == 1 else f"{what}-{number}"
        path = notebook.with_name(f"{notebook.stem}.{ending}.{suffix}")
        if not (path.exists() or path.is_symlink()) or _holds(path, content):
            break
    return path


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def as_notebook(script: str, *, fold_data: bool) -> str:
    """The script's `# %%` sections as cells."""
    cells: list[dict[str, object]] = []
    for section in re.split(r"^# %%", script, flags=re.MULTILINE)[1:]:
        kind, body = section.split("\n", 1)
        cell: dict[str, object] = {"id": f"cell-{len(cells)}", "metadata": {}}
        if "[markdown]" in kind:
            cell |= {"cell_type": "markdown"}
            body = re.sub(r"^# ?", "", body, flags=re.MULTILINE)
        else:
            cell |= {"cell_type": "code", "execution_count": None, "outputs": []}
        if "data" in kind and fold_data:
            cell["metadata"] = {"jupyter": {"source_hidden": True}}
        cells.append(cell | {"source": body.strip()})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1) + "\n"
