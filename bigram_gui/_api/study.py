"""Measures and matched pseudowords, as rows that `pandas.DataFrame` takes as they are."""

import warnings
from collections.abc import Iterable
from typing import Any

from bigram_gui._api.models import FittedModel
from bigram_gui._api.values import of_type, settings_from
from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.lexicon import Lexicon, chosen_measures
from bigram_gui.core.measures.pseudowords.settings import PseudowordSettings
from bigram_gui.core.measures.scored_sheet import DETAILS
from bigram_gui.core.progress import finish
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.project.study import pseudowords_for, score_stimuli


def measure(
    model: FittedModel, words: Iterable[str], measures: str | Iterable[str] = "all"
) -> list[dict[str, Any]]:
    """One row for each word, as `bigram score --csv` gives. A missing value is None."""
    fitted = _fitted(model)
    sheet = sheet_of_words("The words", _texts("The words", words))
    names = measures if isinstance(measures, str) else _texts("The measures", measures)
    chosen = chosen_measures(names, DETAILS)
    task = score_stimuli(sheet, [fitted], Lexicon(fitted.dataset), chosen)
    return finish(task).records()


def pseudowords(
    model: FittedModel,
    words: Iterable[str],
    per_word: int = 5,
    *,
    not_in: Iterable[str] = (),
    **settings: Any,
) -> list[dict[str, Any]]:
    """One row for each pseudoword, as `bigram pseudowords` gives. Warns of poor matches."""
    fitted = _fitted(model)
    chosen = settings_from(PseudowordSettings, {"per_word": per_word, **settings})
    sheet = sheet_of_words("The words", _texts("The words", words))
    also_real = _texts("not_in", not_in)
    lexicon = Lexicon(fitted.dataset)
    results = finish(pseudowords_for(fitted.model, lexicon, sheet, chosen, also_real))
    for note in results.notes:
        warnings.warn(note, stacklevel=2)
    return results.records()


def _fitted(model: FittedModel) -> Fitted:
    return of_type("The model", model, FittedModel, "what fit gives")._fitted


def _texts(name: str, values: Iterable[str]) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise BigramError(f'{name} must be a list, such as ["blick"], not {values!r:.60}.')
    texts = list(values)
    for place, value in enumerate(texts, 1):
        if not isinstance(value, str):
            raise BigramError(
                f"{name} must be text, but number {place:,} is {value!r:.60}. "
                "In pandas, read a sheet with dtype=str and keep_default_na=False."
            )
    return texts
