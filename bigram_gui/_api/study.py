"""Measures, pseudowords and matched lists, as rows that `pandas.DataFrame` takes as they are."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from bigram_gui._api.models import FittedModel, Words
from bigram_gui._api.values import of_type, path_from, settings_from, warn_of
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions, open_source
from bigram_gui.core.text.sheet import Sheet, sheet_of_rows, sheet_of_words
from bigram_gui.files.lists.whole_table import read_table
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.project.edits import new_list
from bigram_gui.project.project import Project, list_with
from bigram_gui.study.pseudowords.avoided import AvoidedWords, read_avoided
from bigram_gui.study.scored_sheet import score_list
from bigram_gui.study.sheets import given_items
from bigram_gui.study.statistics import summaries_of
from bigram_gui.study.stimuli import matched_words, pseudowords_of, with_usual_number
from bigram_gui.study.study_lexicon import spelling_of
from bigram_gui.study.trials import trials_of

Rows: TypeAlias = list[dict[str, Any]]
# Words; or a sheet, as a path, a DataFrame or a dictionary for each row.
Items: TypeAlias = Iterable[str] | Iterable[Mapping[str, Any]] | PathLike[str]
Saved: TypeAlias = str | PathLike[str] | None  # a .bigram file


def measure(
    model: FittedModel | None = None,
    words: Items | None = None,
    measures: str | Iterable[str] | None = None,
    *,
    column: str | None = None,
    ratings: str | None = None,
    conditions: str | None = None,
    open: Saved = None,
    **settings: Any,
) -> Rows:
    """Score words, and give one row for each, as `bigram score --csv` does. None is missing.

    With `ratings` it gives correlations, with `conditions` means, and with both the correlations
    within each condition. With `open`, the model, words and measures are the saved page's.
    """
    if not open:
        of_type("The model", model, FittedModel, "what fit gives")
        measures = "all" if measures is None else measures
    project = _project(model, open)
    if measures is not None:
        settings["measures"] = _names("The measures", measures)
    scoring = project.scoring.changed(**settings)
    if words is not None or not open:
        project, source = given_items(project, _sheet(words, column))
        scoring = replace(scoring, items=source)
    made = finish(score_list(replace(project, scoring=scoring)))
    places = (None if n is None else made.sheet.find_column(str(n)) for n in (ratings, conditions))
    if not (summaries := list(summaries_of(made.sheet, made.scored, *places).values())):
        return made.scored.records()
    warn_of(*summaries[-1].notes)
    return summaries[-1].records()


def pseudowords(
    model: FittedModel | Words | Items | None = None,
    words: Items | None = None,
    per_word: int | None = None,
    *,
    column: str | None = None,
    not_in: Iterable[str] | PathLike[str] = (),
    trials: bool = False,
    balance: bool = False,
    open: Saved = None,
    **settings: Any,
) -> Rows:
    """Make pseudowords, and give one row for each, as `bigram pseudowords` does.

    The first argument may be a lexicon from `load_words`, or a model. Without one, the lexicon is
    English. `not_in` is more real words, or the Path of a list or of a Hunspell dictionary. Poor
    matches give a warning.
    """
    if words is None and not isinstance(model, FittedModel | Words):
        model, words = None, model
    if trials and balance:
        raise BigramError("Give trials=True or balance=True, not both.")
    project = _project(model, open)
    if not project.study.has_words:
        project = with_usual_number(project, per_word, settings.get("every_pseudoword"), trials)
    if words is not None or not (open or settings.get("split")):
        project, source = given_items(project, _sheet(words, column))
        project = project.with_study(words=source, use_matched=bool(settings.get("split")))
    settings |= {"trial_lists": settings.pop("lists")} if "lists" in settings else {}
    project = _changed(project, settings, per_word=per_word)
    if isinstance(not_in, PathLike):
        avoided = finish(read_avoided(Path(not_in), spelling_of(project)))
    else:
        avoided = AvoidedWords("the given words", _texts("not_in", not_in))
    made = finish(pseudowords_of(project, [avoided]))
    table = finish(trials_of(made)).table if trials else made.balance if balance else made.table
    warn_of(*made.all_notes, *(table.notes if trials else ()))
    return table.records()


def match(
    pool: Items | str | None = None,
    conditions: str | None = None,
    on: str | Iterable[str] | None = None,
    n: int | str | None = None,
    *,
    column: str | None = None,
    lexicon: FittedModel | Words | None = None,
    lists: int | None = None,
    balance: bool = False,
    open: Saved = None,
    **settings: Any,
) -> Rows:
    """Choose `n` words for each condition, or "all", as `bigram match` does. A poor match warns.

    With no pool, the words come from the lexicon. `split` and `within` take the flags' texts.
    """
    project = _project(lexicon, open)
    if pool is not None:
        sheet = _sheet(Path(pool) if isinstance(pool, str) else pool, column)
        project, source = given_items(project, sheet)
        project = project.with_study(pool=source)
    column_name, count = None if conditions is None else str(conditions), 0 if n == "all" else n
    project = _changed(
        project, settings, conditions=column_name, on=on, count=count, matched_lists=lists
    )
    made = finish(matched_words(project))
    warn_of(*made.notes)
    return (made.balance if balance else made.table).records()


def _project(given: object, saved: Saved) -> Project:
    """Saved work, or else a project whose study has this lexicon or model. By default, English."""
    if saved and given is not None:
        raise BigramError("Saved work holds its own lexicon and models, so give only `open`.")
    if saved:
        return finish(open_project(path_from(saved)))
    if given is None:
        return Project((), "")
    if not isinstance(given, FittedModel | Words):
        raise BigramError(f"The lexicon must be what load_words or fit gives, not {given!r:.60}.")
    if isinstance(given, Words):
        words = finish(new_list(given._dataset, given._reading))
    else:
        words = list_with(given._fitted, given._fitted.dataset, given.words._reading)
    project = Project.of(words).with_study(lexicon=words.id)
    return _changed(project, {"current_model": isinstance(given, FittedModel)})


def _changed(project: Project, settings: dict[str, Any], **unless_none: Any) -> Project:
    settings = settings | {name: value for name, value in unless_none.items() if value is not None}
    if settings.get("within") and not project.study.design.has_conditions:
        settings.setdefault("on", ())
    settings |= {
        name: _names(name, settings[name]) for name in ("on", "within") if name in settings
    }
    return replace(project, study=project.study.changed(**settings))


def _names(what: str, names: str | Iterable[str]) -> list[str]:
    if isinstance(names, str):
        return [name for name in names.split(",") if name.strip()]
    return _texts(what, names)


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
