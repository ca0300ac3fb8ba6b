"""The user's bigram set-up as plain PyTorch: a notebook, or a script."""

import json
import re
from collections.abc import Sequence
from itertools import groupby
from string import Template

from bigram_gui.core.errors import BigramError
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.neural import Neural, table_learning_rate
from bigram_gui.paths import RESOURCES

_MOST_SAMPLES = 100


def bigram_script(dataset: Dataset, models: list[Fitted], sampler: SampleSettings) -> str:
    """Uses the first count bigram and the first neural bigram in `models`, else the defaults."""
    bigrams = [fitted for fitted in models if fitted.model.context == 1]
    counts = next((m.recipe for m in bigrams if isinstance(m.recipe, Counts)), None)
    trained = next((m for m in bigrams if isinstance(m.recipe, Neural)), None)
    if counts is None and trained is None:
        raise BigramError("The notebook covers bigrams: counts or a neural table, with context 1.")
    if trained and isinstance(trained.recipe, Neural) and trained.history is not None:
        neural, dataset = trained.recipe, trained.dataset
        schedule = [(len(list(run)), rate) for rate, run in groupby(trained.history.rates.tolist())]
    else:
        neural = Neural()
        schedule = [(neural.steps, table_learning_rate(dataset.pairs, neural.l2))]
    vocabulary, corpus = dataset.vocabulary, dataset.train
    plain = all(len(token) == 1 for token in vocabulary.tokens[1:])
    separator = vocabulary.spelling.separator
    # User's text enters only through repr(), which always gives one literal.
    if separator:
        words = f"[word.split() for word in {_lines(corpus.words)}]"
    elif plain:
        words = _lines(corpus.words)
    else:  # a token may be several code points
        words = repr([vocabulary.spelling.split(word) for word in corpus.words])
    weights = [int(w) if w.is_integer() else w for w in corpus.weights.tolist()]
    return Template((RESOURCES / "notebook.txt").read_text("utf-8")).substitute(
        words=words,
        weights=repr(weights),
        tokens=repr(list(vocabulary.tokens)),
        separator=repr(separator),
        smoothing=repr((counts or Counts()).smoothing),
        train_seed=neural.seed,
        l2=repr(neural.l2),
        schedule=repr(schedule),
        seed=sampler.seed,
        count=min(sampler.count, _MOST_SAMPLES),
        cap=MAX_WORD_TOKENS,
    )


def _lines(words: Sequence[str]) -> str:
    return repr("\n".join(words)) + '.split("\\n")'


def as_notebook(script: str) -> str:
    """The script's `# %%` sections as cells. The long cell of words starts folded."""
    cells: list[dict[str, object]] = []
    for kind, body in re.findall(r"^# %%(.*)\n((?:(?!# %%).*\n)*)", script, re.MULTILINE):
        cell: dict[str, object] = {"id": f"cell-{len(cells)}", "metadata": {}}
        if "[markdown]" in kind:
            cell |= {"cell_type": "markdown"}
            body = re.sub(r"^# ?", "", body, flags=re.MULTILINE)
        else:
            cell |= {"cell_type": "code", "execution_count": None, "outputs": []}
        if "data" in kind:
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
