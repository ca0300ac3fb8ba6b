"""A Kneser-Ney model in the ARPA format that KenLM and SRILM read."""

from collections.abc import Iterator

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, find, row_blocks
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.kneser_ney import KneserNeyModel
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams, pick
from bigram_gui.core.text.vocabulary import BOUNDARY

_NEVER = -99  # the format's stand-in for log 0
_KENLM_MAX_ORDER = 6  # as it is built by default


def has_arpa_form(model: Model) -> bool:
    return isinstance(model, KneserNeyModel)


def arpa_warning(model: Model) -> str:
    """Why KenLM will refuse this model's file, or "" if it will not."""
    order = model.context + 1
    if order == 1:
        return "KenLM cannot load a model of context 0. For KenLM, use a context from 1 to 5."
    if order > _KENLM_MAX_ORDER:
        return (
            f"KenLM's usual build cannot load a model of context {model.context}. Use a context "
            f"from 1 to 5, or build KenLM with KENLM_MAX_ORDER={order}."
        )
    return ""


def arpa_lines(model: Model) -> Iterator[str]:
    """The file's text, a few thousand lines at a time."""
    if not isinstance(model, KneserNeyModel):
        raise BigramError("Only a Kneser-Ney model exports as ARPA.")
    return _lines(model)


def _name(token: str) -> str:
    if token in ("<s>", "</s>", "<unk>"):
        return f"<{token}>"
    return token.replace(" ", "<space>")


def _lines(model: KneserNeyModel) -> Iterator[str]:
    levels, names = model.ngrams.levels, [_name(token) for token in model.vocabulary.tokens]
    yield f"\\data\\\nngram 1={len(names) + 2}\n"
    for length in range(1, model.context + 1):
        is_real = model.orders[length].real[levels[length].cell_rows]
        yield f"ngram {length + 1}={np.count_nonzero(is_real)}\n"

    yield from _unigrams(model, names)
    # Arrays of str, which NumPy adds up a whole column at a time.
    as_context = np.array([f"{name or '<s>'} " for name in names], dtype=object)
    as_target = np.array([name or "</s>" for name in names], dtype=object)
    sections = zip(model.seen_probs(), _backoffs(model), strict=True)
    for length, (probs, backoffs) in enumerate(sections):
        if length == 0:
            continue
        yield f"\n\\{length + 1}-grams:\n"
        level, ngrams = levels[length], model.ngrams.shortened(length)
        real_cells = np.flatnonzero(model.orders[length].real[level.cell_rows])
        for block in row_blocks(len(real_cells), length):
            cells = real_cells[block]
            targets = level.cell_tokens[cells]
            rows, places = np.unique(level.cell_rows[cells], return_inverse=True)
            contexts = as_context[ngrams.contexts_of(rows)].sum(axis=1)
            grams = contexts[places] + as_target[targets]
            ends = _line_ends(None if backoffs is None else backoffs[cells], targets)
            yield _entries(probs[cells], grams.tolist(), ends)
    yield "\n\\end\\\n"


def _unigrams(model: KneserNeyModel, names: list[str]) -> Iterator[str]:
    """Every token is a unigram, even one that training never saw."""
    tokens, lowest = np.arange(len(names)), model.orders[0]
    probs = pick(lowest.share, find(model.ngrams.levels[0].cell_keys, tokens))
    probs += lowest.backoff / len(names)
    backoffs, after_start = None, ""
    if model.context:
        rows = find(model.ngrams.levels[1].row_keys, tokens)
        backoffs = pick(model.orders[1].backoff, rows, missing=1.0)
        after_start = f"\t{np.log10(backoffs[BOUNDARY]):.8f}"
    yield f"\n\\1-grams:\n{_NEVER}\t<unk>\n{_NEVER}\t<s>{after_start}\n"
    yield _entries(probs, [name or "</s>" for name in names], _line_ends(backoffs, tokens))


def _backoffs(model: KneserNeyModel) -> Iterator[Floats | None]:
    """For each level, the weight [cells] of each n-gram as a context. The last level has none."""
    for order, rows in zip(model.orders[1:], _as_rows(model.ngrams), strict=True):
        yield pick(order.backoff, rows, missing=1.0)
    yield None


def _as_rows(ngrams: NGrams) -> Iterator[Ints]:
    """For each level but the last, the row [cells] that each n-gram has in the level above."""
    keys = ngrams.levels[0].cell_tokens
    for level in ngrams.levels[1:]:
        rows = find(level.row_keys, keys)
        yield rows
        oldest = (level.row_keys % level.size)[level.cell_rows]
        keys = rows[level.shorter_cells] * level.size + oldest


def _line_ends(backoffs: Floats | None, targets: Ints) -> list[str]:
    """Nothing follows the end of a word, so that has no weight either."""
    if backoffs is None:
        return ["\n"] * len(targets)
    pairs = zip(np.log10(backoffs).tolist(), targets.tolist(), strict=True)
    return ["\n" if target == BOUNDARY else f"\t{weight:.8f}\n" for weight, target in pairs]


def _entries(probs: Floats, grams: list[str], ends: list[str]) -> str:
    entries = zip(np.log10(probs).tolist(), grams, ends, strict=True)
    return "".join([f"{log_prob:.8f}\t{gram}{end}" for log_prob, gram, end in entries])
