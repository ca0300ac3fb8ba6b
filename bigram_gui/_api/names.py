"""Making names."""

import warnings
from collections.abc import Iterable
from numbers import Real
from typing import Any

from bigram_gui._api.models import Words
from bigram_gui._api.values import of_type, plain, settings_from
from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.names.settings import FILTERS, NameSettings, checked_weights
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.project.naming import names_from

_SETTINGS = ("seed", "boldness", "like", "join", "allow_rude")


def make_names(
    words: Words | Iterable[Words],
    count: int = 20,
    *,
    mix: Iterable[float] | None = None,
    **settings: Any,
) -> list[str]:
    """New names in the style of one list or several. Warns if it finds fewer than `count`."""
    several = list(words) if isinstance(words, Iterable) else [words]
    lists = [of_type("The words", each, Words, "what load_words gives") for each in several]
    if not lists:
        raise BigramError("Give at least one list of words.")
    if unknown := [name for name in settings if name not in (*_SETTINGS, *FILTERS)]:
        raise TypeError(f"make_names() has no setting {listed(unknown)}.")
    if settings.get("join") is not None:
        of_type("join", settings["join"], str, "text")
    filters = {name: settings.pop(name) for name in FILTERS if name in settings}
    chosen = {"count": count, "filters": settings_from(SampleSettings, filters), **settings}
    weights = [1.0] * len(lists) if mix is None else checked_weights(_numbers(mix), len(lists))
    weighted = [(each._dataset, weight) for each, weight in zip(lists, weights, strict=True)]
    made = finish(names_from(weighted, settings_from(NameSettings, chosen)))
    if made.shortfall:
        warnings.warn(made.shortfall, stacklevel=2)
    return made.names


def _numbers(mix: Iterable[float]) -> list[float]:
    values = [plain(value) for value in mix] if isinstance(mix, Iterable) else [None]
    if not all(isinstance(value, Real) for value in values):
        raise BigramError(f"mix must be a number for each list, not {mix!r:.60}.")
    return [float(value) for value in values]
