"""A sheet of stimuli with our columns added: every row, in order, and every cell as it was.

`score_list` is the one job behind the Score tab's list, `bigram score` and Python's `measure`.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.measures.results import (
    Column,
    Results,
    appended,
    empty_columns,
    filled,
    snake_case,
    unused,
)
from bigram_gui.core.measures.scoring import (
    UNITS,
    Ranking,
    Scores,
    perplexity,
    score_word,
    score_words,
)
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.project import Project, ProjectList
from bigram_gui.project.rankings import ranking
from bigram_gui.study.lexicon import (
    BY_FREQUENCY,
    MEASURES,
    SCORES,
    Lexicon,
    chosen_measures,
    lexicon_for,
)
from bigram_gui.study.sheets import items_of

# Further columns for each model, which are asked for by name, as the measures are.
DETAILS = ("perplexity", "percentile", "least_likely")
_COLUMNS = SCORES | empty_columns(
    note=("Note", "Why the row has no score, or how its word was read.", "note"),
    pronunciation=(
        "Pronunciation",
        "The phonemes that were scored. They come from the CMU Pronouncing Dictionary.",
        "text",
    ),
)
FROM_THE_SHEET = "This column comes from your sheet."
_ALWAYS_DEFINED = MEASURES.keys() - {"old20", "neighbour_words", *BY_FREQUENCY}
_NO_FREQUENCIES = (
    "There are no Zipf values, because the list has no frequencies and is not in a language "
    "that the app knows."
)
_NOT_PRONOUNCED = (
    "This is not an English word with a known pronunciation. "
    "This model expects symbols with {marks} between them."
)


@dataclass(frozen=True, eq=False)
class ScoredSheet(Results):
    """A sheet with its scores and measures. The sheet's own columns come first."""

    own: int = 0  # how many they are
    renamed: tuple[tuple[str, str], ...] = ()  # ours whose headings were taken, old and new
    items: Sequence[str] = ()  # each row's word as it was scored, which tells repeats

    @property
    def numeric(self) -> list[Column]:
        """Our columns that can be averaged or correlated."""
        return [field for field in self.fields[self.own :] if field.kind in ("number", "count")]


def column_suffixes(model_names: Collection[str]) -> list[str]:
    """The first model's column is `nll`; the next one's may be `nll_kneser_ney`."""
    suffixes = [""]
    for name in list(model_names)[1:]:
        suffixes.append(unused(f"_{snake_case(name) or 'model'}", suffixes))
    return suffixes


def score_sheet(
    sheet: Sheet,
    models: Mapping[str, Model],
    lexicon: Lexicon,
    measures: Collection[str] = (),
    unit: str = "nats",
    rankings: Mapping[str, Ranking] | None = None,
) -> Task[ScoredSheet]:
    """Score a sheet's words under each named model. One that has a ranking gets percentiles."""
    respelt, notes = yield from _as_listed(sheet.words, lexicon)
    words = [new or typed for new, typed in zip(respelt, sheet.words, strict=True)]
    ours: list[Column] = []
    for (name, model), suffix in zip(models.items(), column_suffixes(models), strict=True):
        scores = yield from score_words(model, words)
        if not ours:
            lengths = np.where(scores.lengths > 0, scores.lengths, np.nan)
            if lexicon.spelling.separator:  # a spelling that has no sounds is not one sound long
                lengths[[row for row in scores.problems if _is_a_spelling(words[row], lexicon)]] = (
                    np.nan
                )
            ours += filled(SCORES, length=lengths)
        ranking = rankings.get(name) if rankings else None
        for field in (yield from _model_fields(scores, measures, unit, ranking)):
            title = f"{field.title}\n{name}" if len(models) > 1 else field.title
            ours.append(replace(field, name=field.name + suffix, title=title))
        yield from _explain(model, scores, notes, f"{name}: " if suffix else "")
    measured = yield from lexicon.measure(words, measures)
    _explain_unmeasured(lexicon, words, measured, notes)
    ours += [*filled(_COLUMNS, note=notes), *measured]
    if any(respelt) and lexicon.is_arpabet:
        ours += filled(_COLUMNS, pronunciation=respelt)
    scored = replace(_joined(sheet, ours), items=scores.words)
    if BY_FREQUENCY.intersection(measures) and not (yield from lexicon.frequencies()).zipf:
        return replace(scored, notes=(*scored.notes, _NO_FREQUENCIES))
    return scored


def _as_listed(typed: Sequence[str], lexicon: Lexicon) -> Task[tuple[list[str], list[str]]]:
    """For each word: how the list spells it, or "" if that is as it was typed, and a note."""
    respelt, notes = [""] * len(typed), [""] * len(typed)
    for row, word in enumerate(typed):
        if row % 5000 == 0:
            yield Progress("Scoring")
        if ways := lexicon.ways_to_read(word):
            respelt[row] = ways[0]
            if ways[1:]:
                notes[row] = f"It can also be said {' or '.join(ways[1:])}."
            elif not lexicon.is_arpabet:
                notes[row] = f"Scored as {quoted(ways[0])}, as the list spells it."
        elif lexicon.is_arpabet and _is_a_spelling(word, lexicon):
            notes[row] = _NOT_PRONOUNCED.format(marks=lexicon.spelling.tokens)
    return respelt, notes


def _is_a_spelling(typed: str, lexicon: Lexicon) -> bool:
    parts = lexicon.spelling.clean(typed).split()
    is_all_letters = all(map(str.isalpha, parts)) and max(map(len, parts), default=0) > 2
    return is_all_letters and not any(map(lexicon.can_spell, parts))


def _model_fields(
    scores: Scores, measures: Collection[str], unit: str, ranking: Ranking | None
) -> Task[list[Column]]:
    fields = filled(SCORES, nll=scores.nll / UNITS[unit], total_nll=scores.totals / UNITS[unit])
    fields = [replace(field, title=f"{field.title} ({unit})") for field in fields]
    if "perplexity" in measures:
        fields += filled(SCORES, perplexity=perplexity(scores.nll))
    if ranking:
        fields += filled(SCORES, percentile=ranking.percentile(scores.nll))
    if "least_likely" in measures:
        labels = []
        for row in range(len(scores.words)):
            if row % 5000 == 0:
                yield Progress("Scoring", row, len(scores.words))
            labels.append(scores.worst_label(row))
        fields += filled(SCORES, least_likely=labels)
    return fields


def _explain(model: Model, scores: Scores, notes: list[str], prefix: str) -> Task[None]:
    """Fill in the notes that an earlier model has not."""
    for row, problem in scores.problems.items():
        notes[row] = notes[row] or prefix + problem
    infinite = np.flatnonzero(np.isinf(scores.totals)).tolist()
    for done, row in enumerate(infinite):
        if done % 100 == 0:
            yield Progress("Explaining infinite scores", done, len(infinite))
        if not notes[row]:
            score = score_word(model, scores.words[row])
            notes[row] = prefix + score.why_infinite(model.vocabulary)


def _explain_unmeasured(
    lexicon: Lexicon, words: Sequence[str], measured: list[Column], notes: list[str]
) -> None:
    """A model may score a word that has a token which the list lacks."""
    vocabulary = lexicon.dataset.vocabulary
    always_defined = [f for f in measured if f.name in _ALWAYS_DEFINED]
    for field in always_defined[:1]:
        for row in np.flatnonzero(np.isnan(field.numbers)).tolist():
            if not notes[row]:
                tokens = vocabulary.spelling.split(vocabulary.spelling.clean(words[row]))
                notes[row] = vocabulary.unknown_in(tokens)


def own_columns(sheet: Sheet) -> list[Column]:
    """A sheet's columns as they are, but that each has a heading."""
    fields: list[Column] = []
    taken = set(sheet.header)
    for column, heading in enumerate(sheet.header):
        title = heading
        if not heading.strip():
            stand_in = "word" if column == sheet.word_column else f"column_{column + 1}"
            heading = unused(stand_in, taken)
            title = heading.capitalize().replace("_", " ")
            taken.add(heading)
        fields.append(Column(title, FROM_THE_SHEET, sheet.cells(column), name=heading))
    return fields


def _joined(sheet: Sheet, ours: list[Column]) -> ScoredSheet:
    fields, notes = appended(own_columns(sheet), ours), _findings(sheet, Results(tuple(ours)))
    headings = zip(ours, fields[len(sheet.header) :], strict=True)
    renamed = {old.name: new.name for old, new in headings if old.name != new.name}
    if renamed:
        old, new = listed(list(renamed), most=3), listed(list(renamed.values()), most=3)
        notes.append(f"The sheet already has {old}, so in a file the app's own will be {new}.")
    return ScoredSheet(fields, tuple(notes), len(sheet.header), tuple(renamed.items()))


def _findings(sheet: Sheet, ours: Results) -> list[str]:
    notes = []
    lacking = np.isnan(ours["nll"].numbers)
    if unscored := int(lacking.sum()):
        not_blank = np.flatnonzero(lacking & np.array([bool(w.strip()) for w in sheet.words]))
        reasons = Counter(map(str, ours["note"].taken(not_blank).values)).most_common(1)
        notes.append(f"There is no score for {unscored:,} of the rows. Their notes say why.")
        notes[-1] += "".join(f" {reason}" for reason, _ in reasons)
    if "is_word" in ours.header:
        rows = np.flatnonzero(ours["is_word"].numbers == 1)
        if 0 < len(rows) < len(ours) - unscored:
            named = [quoted(sheet.rows[row][sheet.word_column]) for row in rows[:5].tolist()]
            if len(rows) > len(named):
                named.append(f"{len(rows) - len(named):,} more")
            notes.append(f"Real words among the items: {listed(named)}.")
    if "old20" in ours.header and np.isnan(ours["old20"].numbers).sum() == len(ours) > unscored:
        notes.append("OLD20 needs a list of more than 20 distinct words.")
    return notes


@dataclass(frozen=True, eq=False)
class ScoredList:
    """A sheet's scores, with all that they came from."""

    words: ProjectList
    lexicon: Lexicon
    models: list[Fitted]
    sheet: Sheet
    measures: tuple[str, ...]
    unit: str
    scored: ScoredSheet


def score_list(project: Project) -> Task[ScoredList]:
    """Score the project's items against its chosen list."""
    settings, words = project.scoring, project.chosen
    lexicon = lexicon_for(words.dataset.unmerged)
    measures = chosen_measures(settings.measures, DETAILS)
    if not (sheet := (yield from items_of(project, settings.items, lexicon.spelling))):
        raise BigramError("There are no words to score.")
    models = words.usable_alike if settings.every_model else [words.current]
    by_name: dict[str, Model] = {}
    rankings = {}
    for fitted in models:
        name = unused(fitted.name, by_name)  # two models may have one name
        by_name[name] = fitted.model
        if "percentile" in measures:
            rankings[name] = yield from ranking(fitted)
    scored = yield from score_sheet(sheet, by_name, lexicon, measures, settings.unit, rankings)
    return ScoredList(words, lexicon, models, sheet, measures, settings.unit, scored)
