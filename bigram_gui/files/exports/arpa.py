"""A Kneser-Ney model in the ARPA format that KenLM and SRILM read."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, find
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.kneser_ney import KneserNeyModel
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams, pick
from bigram_gui.core.text.vocabulary import BOUNDARY

_NEVER = -99  # the format's stand-in for log 0
_LINES_AT_ONCE = 8192
_PADDING = b"\xff"
_MOST_WHOLE = 301
_KENLM_MAX_ORDER = 6  # as it is built by default


def has_arpa_form(model: Model) -> bool:
    """Whether a model can be written as an ARPA file."""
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
    as_context = _table([f"{name or '<s>'} " for name in names])
    as_target = _table([name or "</s>" for name in names])
    sections = zip(model.seen_probs(), _backoffs(model), strict=True)
    for length, (probs, backoffs) in enumerate(sections):
        if length == 0:
            continue
        yield f"\n\\{length + 1}-grams:\n"
        level, ngrams = levels[length], model.ngrams.shortened(length)
        real_cells = np.flatnonzero(model.orders[length].real[level.cell_rows])
        contexts = ngrams.seen_contexts()
        for start in range(0, len(real_cells), _LINES_AT_ONCE):
            cells = real_cells[start : start + _LINES_AT_ONCE]
            targets = level.cell_tokens[cells]
            before = as_context.take(contexts.take(level.cell_rows[cells], axis=0), axis=0)
            grams = [before.reshape(len(cells), -1), as_target.take(targets, axis=0)]
            weights = None if backoffs is None else backoffs[cells]
            yield _entries(probs[cells], grams, weights, targets)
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
    yield _entries(probs, [_table([name or "</s>" for name in names])], backoffs, tokens)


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


# Formatting a million lines one by one takes a second. So a column of the file is an array of
# bytes [lines, width], padded with a byte that UTF-8 never uses, and that is dropped at the end.


def _table(texts: list[str]) -> Ints:
    encoded = [text.encode() for text in texts]
    width = max(map(len, encoded))
    padded = b"".join(text.ljust(width, _PADDING) for text in encoded)
    return np.frombuffer(padded, dtype=np.uint8).reshape(len(texts), width)


@cache
def _digits() -> tuple[Ints, Ints]:
    """A logarithm's whole part, with its sign and its point; and any four digits."""
    whole = [f"{sign}{number}." for sign in ("", "-") for number in range(_MOST_WHOLE)]
    fours = np.indices((10, 10, 10, 10), dtype=np.uint8).reshape(4, -1).T + ord("0")
    return _table(whole), np.ascontiguousarray(fours)


def _log10(values: Floats) -> list[Ints]:
    """To eight decimals."""
    logs = np.log10(np.maximum(values, 1e-300))
    whole, decimals = np.divmod(np.rint(np.abs(logs) * 1e8).astype(np.int64), 10**8)
    wholes, fours = _digits()
    first, second = np.divmod(decimals.astype(np.int32), 10**4)
    signed = whole + _MOST_WHOLE * (logs < 0)
    return [wholes.take(signed, axis=0), fours.take(first, axis=0), fours.take(second, axis=0)]


def _entries(probs: Floats, grams: list[Ints], backoffs: Floats | None, targets: Ints) -> str:
    tab, line_end = (np.full((len(probs), 1), ord(each), dtype=np.uint8) for each in "\t\n")
    columns = [*_log10(probs), tab, *grams]
    if backoffs is not None:
        weights = np.hstack([tab, *_log10(backoffs)])
        weights[targets == BOUNDARY] = ord(_PADDING)  # nothing follows the end of a word
        columns.append(weights)
    return np.hstack([*columns, line_end]).tobytes().translate(None, _PADDING).decode()
