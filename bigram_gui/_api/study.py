"""Measures, pseudowords and matched lists, as rows that `pandas.DataFrame` takes as they are."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from bigram_gui._api.models import FittedModel, Words, load_words
from bigram_gui._api.values import of_type, plain, settings_from
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.core.text.reading import ReadOptions, open_source
from bigram_gui.core.text.sheet import Sheet, sheet_of_rows, sheet_of_words
from bigram_gui.files.lists.whole_table import read_table
from bigram_gui.project.study_settings import PseudowordSettings
from bigram_gui.study.lexicon import Lexicon, chosen_measures
from bigram_gui.study.matched_lists import MatchSettings
from bigram_gui.study.scored_sheet import DETAILS
from bigram_gui.study.sheets import score_stimuli
from bigram_gui.study.statistics import summaries_of
from bigram_gui.study.stimuli import (
    DEFAULT_LEXICON,
    Basis,
    advice_on,
    matched_lists_for,
    pseudowords_for,
    variable_named,
)

Rows: TypeAlias = list[dict[str, Any]]
# Words; or a sheet, as a path, a DataFrame or a dictionary for each row.
Items: TypeAlias = Iterable[str] | Iterable[Mapping[str, Any]] | PathLike[str]


def measure(
    model: FittedModel,
    words: Items,
    measures: str | Iterable[str] = "all",
    *,
    column: str | None = None,
    ratings: str | None = None,
    conditions: str | None = None,
) -> Rows:
    """One row for each word, as `bigram score --csv` gives. A missing value is None.

    With `ratings` it gives correlations, with `conditions` means, and with both the correlations
    within each condition.
    """
    fitted = of_type("The model", model, FittedModel, "what fit gives")._fitted
    sheet = _sheet(words, column)
    names = measures if isinstance(measures, str) else _texts("The measures", measures)
    chosen = chosen_measures(names, DETAILS)
    scored = finish(score_stimuli(sheet, [fitted], _basis(model).lexicon, chosen))
    places = (
        None if name is None else sheet.find_column(str(name)) for name in (ratings, conditions)
    )
    if not (summaries := list(summaries_of(sheet, scored, *places).values())):
        return scored.records()
    _warn(summaries[-1].notes)
    return summaries[-1].records()


def pseudowords(
    model: FittedModel | Words | Items | None = None,
    words: Items | None = None,
    per_word: int | None = None,
    *,
    column: str | None = None,
    not_in: Iterable[str] = (),
    trials: bool = False,
    balance: bool = False,
    **settings: Any,
) -> Rows:
    """One row for each pseudoword, as `bigram pseudowords` gives. Warns of poor matches.

    Before the words may stand a lexicon, from `load_words`, or a model. Else they are English.
    """
    if words is None and not isinstance(model, FittedModel | Words):
        model, words = None, model
    if trials and balance:
        raise BigramError("Give trials=True or balance=True, not both.")
    if per_word is not None or trials:
        settings["per_word"] = 1 if per_word is None else per_word
    chosen, also_real = settings_from(PseudowordSettings, settings), _texts("not_in", not_in)
    sheet = _sheet(words, column)
    made = finish(pseudowords_for(_basis(model), sheet, chosen, also_real))
    _warn(advice_on(made, also_real))
    return (made.trials if trials else made.balance if balance else made.pairs).records()


def match(
    pool: Items | str,
    conditions: str,
    on: str | Iterable[str],
    n: int,
    *,
    column: str | None = None,
    lexicon: FittedModel | Words | None = None,
    seed: int = DEFAULT_SEED,
    balance: bool = False,
) -> Rows:
    """`n` rows of each condition, as `bigram match` gives. Warns if the match is poor."""
    sheet = _sheet(Path(pool) if isinstance(pool, str) else pool, column)
    names = on.split(",") if isinstance(on, str) else _texts("on", on)
    settings = MatchSettings(
        conditions=sheet.find_column(str(conditions)),
        on=tuple(variable_named(sheet, name) for name in names if name.strip()),
        count=of_type("n", plain(n), int, "a whole number"),
        seed=of_type("seed", plain(seed), int, "a whole number"),
    )
    lists = finish(matched_lists_for(_basis(lexicon), sheet, settings))
    _warn(lists.items.notes)
    return (lists.balance if balance else lists.items).records()


def _warn(notes: Sequence[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


def _basis(given: object) -> Basis:
    given = _english() if given is None else given
    if not isinstance(given, FittedModel | Words):
        raise BigramError(f"The lexicon must be what load_words or fit gives, not {given!r:.60}.")
    return _kept_basis(given)


@lru_cache(maxsize=2)
def _kept_basis(given: FittedModel | Words) -> Basis:
    """So that calls in a loop learn from the lexicon only once."""
    if isinstance(given, Words):
        return Basis(Lexicon(given._dataset))
    return Basis(Lexicon(given._fitted.dataset), given._fitted)


@cache
def _english() -> Words:
    return load_words(built_in=DEFAULT_LEXICON)


def _sheet(items: Any, column: str | None) -> Sheet:
    """With no `column`, a file's is worked out; that of rows is `word`, `item` or the first."""
    if isinstance(items, PathLike):
        options = settings_from(ReadOptions, {"column": column})
        return finish(read_table(open_source(Path(items)), options))[0]
    if hasattr(items, "columns"):
        items = items.to_dict("records")
    if isinstance(items, Iterable) and not isinstance(items, str):
        items = list(items)
        if items and all(isinstance(row, Mapping) for row in items):
            keys = list(dict.fromkeys(key for row in items for key in row))
            rows = [[_cell(row.get(key)) for key in keys] for row in items]
            sheet = sheet_of_rows("The sheet", [str(key) for key in keys], rows)
            usual = next((name for name in ("word", "item") if name in keys), "1")
            return replace(sheet, word_column=sheet.find_column(str(column or usual)))
    return sheet_of_words("The words", _texts("The words", items))


def _cell(value: object) -> str:
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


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
