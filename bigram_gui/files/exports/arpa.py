"""A Kneser-Ney model in the ARPA format that KenLM and SRILM read."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.kneser_ney import KneserNeyModel
from bigram_gui.core.models.model import Model, as_contexts
from bigram_gui.core.models.ngrams import pick
from bigram_gui.core.text.vocabulary import BOUNDARY

_NEVER = -99  # the format's stand-in for log 0


def has_arpa_form(model: Model) -> bool:
    return isinstance(model, KneserNeyModel)


def arpa_lines(model: Model) -> Iterator[str]:
    if not isinstance(model, KneserNeyModel):
        raise BigramError("Only a Kneser-Ney model exports as ARPA.")
    return _lines(model)


def _name(token: str) -> str:
    if token in ("<s>", "</s>", "<unk>"):
        return f"<{token}>"
    return token.replace(" ", "<space>")


def _lines(model: KneserNeyModel) -> Iterator[str]:
    names = [_name(token) for token in model.vocabulary.tokens]
    sections = [_ngrams_of(model, length) for length in range(model.context + 1)]
    yield "\\data\\\n"
    for length, grams in enumerate(sections):
        yield f"ngram {length + 1}={len(grams) + 2 * (length == 0)}\n"
    for length, grams in enumerate(sections):
        yield f"\n\\{length + 1}-grams:\n"
        if length == 0:
            yield f"{_NEVER}\t<unk>\n"
            yield f"{_NEVER}\t<s>{_backoffs(model, as_contexts([BOUNDARY]))[0]}\n"
        ngrams = model.ngrams.shortened(length)
        shorter = replace(model, ngrams=ngrams, orders=model.orders[: length + 1])
        log10 = (shorter.log_probs_of(grams[:, :-1], grams[:, -1]) / np.log(10)).tolist()
        rows = zip(grams.tolist(), log10, _backoffs(model, grams), strict=True)
        for (*context, target), log_prob, backoff in rows:
            words = [*(names[token] or "<s>" for token in context), names[target] or "</s>"]
            yield f"{log_prob:.8f}\t{' '.join(words)}{backoff * (target != BOUNDARY)}\n"
    yield "\n\\end\\\n"


def _ngrams_of(model: KneserNeyModel, length: int) -> Ints:
    """[n-grams, length + 1]. Every token is a unigram, even one that training never saw."""
    if length == 0:
        return np.arange(len(model.vocabulary))[:, None]
    level = model.ngrams.levels[length]
    contexts = model.ngrams.shortened(length).seen_contexts()[level.cell_rows]
    return np.column_stack([contexts, level.cell_tokens])[
        model.orders[length].real[level.cell_rows]
    ]


def _backoffs(model: KneserNeyModel, contexts: Ints) -> list[str]:
    length = contexts.shape[1]
    if length > model.context:
        return [""] * len(contexts)
    rows = model.ngrams.shortened(length).rows(contexts)[-1]
    weights = pick(model.orders[length].backoff, rows, missing=1.0)
    return [f"\t{weight:.8f}" for weight in np.log10(weights).tolist()]
