"""The record of how scores or stimuli were made, for a paper's methods section."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from bigram_gui.core.history import History
from bigram_gui.core.measures.results import Results
from bigram_gui.core.measures.weighting import Weighting, as_counts, meaning_of, weightless
from bigram_gui.core.models.kneser_ney import KneserNeyModel
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.core.text.fingerprint import sha256_of
from bigram_gui.core.text.languages import WORDFREQ
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.project import ProjectList
from bigram_gui.project.study_settings import GOOD_DENSITY_SHARE
from bigram_gui.study.balance import GOOD_DIFFERENCE
from bigram_gui.study.dictionaries import CMU
from bigram_gui.study.lexicon import BY_FREQUENCY, MEASURES, Lexicon
from bigram_gui.study.matched_lists import MatchedWords
from bigram_gui.study.pool import tolerances_of
from bigram_gui.study.scored_sheet import ScoredList, column_suffixes
from bigram_gui.study.stimulus_set import PAIR_MEASURES, StimulusSet
from bigram_gui.study.study_lexicon import StudyLexicon
from bigram_gui.study.trials import Trials
from bigram_gui.study.wordlikeness import CONTEXT, MOST_PEERS
from bigram_gui.version import VERSION

Record = dict[str, Any]  # plain values, as JSON holds them

_POSITIONAL = (
    "Vitevitch, M. S., & Luce, P. A. (2004). A Web-based interface to calculate phonotactic "
    "probability for words and nonwords in English. Behavior Research Methods, Instruments, & "
    "Computers, 36(3), 481–487."
)
_ZIPF = (
    "van Heuven, W. J. B., Mandera, P., Keuleers, E., & Brysbaert, M. (2014). SUBTLEX-UK: A new "
    "and improved word frequency database for British English. Quarterly Journal of Experimental "
    "Psychology, 67(6), 1176–1190."
)
_REFERENCES = {
    "neighbours": (
        "Luce, P. A., & Pisoni, D. B. (1998). Recognizing spoken words: The neighborhood "
        "activation model. Ear and Hearing, 19(1), 1–36."
    ),
    "old20": (
        "Yarkoni, T., Balota, D., & Yap, M. (2008). Moving beyond Coltheart's N: A new measure of "
        "orthographic similarity. Psychonomic Bulletin & Review, 15(5), 971–979."
    ),
    "positional_segment": _POSITIONAL,
    "positional_biphone": _POSITIONAL,
    "zipf": _ZIPF,
    "neighbour_zipf": _ZIPF,
    "coltheart_n": (
        "Coltheart, M., Davelaar, E., Jonasson, J. T., & Besner, D. (1977). Access to the internal "
        "lexicon. In S. Dornic (Ed.), Attention and Performance VI (pp. 535–555). Erlbaum."
    ),
}
_WORDFREQ = (
    "Speer, R. (2022). rspeer/wordfreq: v3.0. Zenodo. https://doi.org/10.5281/zenodo.7199437"
)
_KNESER_NEY = (
    "Chen, S. F., & Goodman, J. (1998). An empirical study of smoothing techniques for language "
    "modeling (Technical Report TR-10-98). Harvard University."
)
_NLL = "The mean of −log p over a word's transitions, its end included. total_nll is their sum."
_MEANINGS = {
    "perplexity": "e raised to the mean NLL in nats.",
    "percentile": "The percentage of the list's distinct words that have a higher mean NLL.",
    "least_likely": "The transition that has the lowest probability.",
} | {name: field.about for name, field in MEASURES.items()}
_MEANINGS["wordlikeness"] = (
    "The mean of the standard scores of −NLL, −OLD20 and ln(1 + neighbours). NLL is the mean, "
    f"under Kneser-Ney with context {CONTEXT}, fitted to every distinct word of the list. Each "
    f"score is standardised on up to {MOST_PEERS} of the list's words of the item's length, "
    "except that NLL is centred on the mean of the whole list."
)


def scores_record(made: ScoredList) -> Record:
    """The record of a scored list of words."""
    how = made.measures, made.unit, made.scored.renamed
    return methods_record(made.words, made.lexicon, made.models, made.sheet, *how)


def methods_record(
    words: ProjectList,
    lexicon: Lexicon,
    models: Sequence[Fitted],
    sheet: Sheet,
    measures: Sequence[str],
    unit: str = "nats",
    renamed: Iterable[tuple[str, str]] = (),
) -> Record:
    """What every record says: the list, the models, the items and the measures.

    `renamed` has our columns that have another heading in the table, each with that heading.
    """
    dataset, weighting = words.dataset, words.reading.options.chosen_weighting
    headings = dict(renamed)
    columns = [f"nll{suffix}" for suffix in column_suffixes([fitted.name for fitted in models])]
    described = [
        _model(fitted, headings.get(column, column), dataset)
        for fitted, column in zip(models, columns, strict=True)
    ]
    used = [name for name in _MEANINGS if name in measures]
    references = {_REFERENCES[name] for name in used if name in _REFERENCES}
    if any("discounts" in model for model in described):
        references.add(_KNESER_NEY)
    sources = _sources(lexicon, sheet, measures)
    if WORDFREQ in sources.get("frequencies", ""):
        references.add(_WORDFREQ)
    return {
        "app": "Bigram Lab",
        "version": VERSION,
        "list": {
            "name": words.name,
            "read_from": words.reading.name,
            "words": len(dataset.listed.words),
            "distinct": len(dataset.whole),
            **_checksums(dataset.listed),
            "read_as": words.reading.summary(),
            "spelling": asdict(dataset.vocabulary.spelling),
        },
        "weighting": {
            **asdict(weighting),
            "meaning": meaning_of(weighting, dataset),
            "scale": _scale(dataset.listed, weighting),
            "mean_weight": float(dataset.whole.weights.mean()),
            "weightless": weightless(dataset),
        },
        "split": _split(dataset),
        "models": described,
        "items": {"name": sheet.name, "rows": len(sheet.rows), **_column(sheet, sheet.word_column)},
        "unit": unit,
        "measures": {"nll": _NLL} | {name: _MEANINGS[name] for name in used},
        "sources": sources,
        "renamed": headings,
        "references": sorted(references),
    }


def _sources(lexicon: Lexicon, sheet: Sheet, measures: Sequence[str]) -> dict[str, str]:
    """Of what the measures took from outside the list."""
    sources = {}
    if BY_FREQUENCY.intersection(measures):
        outside = finish(lexicon.frequencies()).outside
        if not outside:
            sources["frequencies"] = "the list's own counts, as shares of their sum"
        elif outside.language:
            sources["frequencies"] = f"those for {outside.language.name} in {WORDFREQ}"
            if lexicon.is_arpabet:
                sources["frequencies"] += ", shared among a spelling's pronunciations, and summed"
    if lexicon.is_arpabet and any(map(lexicon.ways_to_read, sheet.words)):
        sources["pronunciations"] = f"each spelling's first in {CMU}"
    return sources


def summaries_record(
    sheet: Sheet, ratings: int | None = None, conditions: int | None = None
) -> Record:
    """What a table of correlations, or of means, adds to the record. Both are columns."""
    chosen = {"ratings": ratings, "conditions": conditions}
    return {name: _column(sheet, place) for name, place in chosen.items() if place is not None}


def _stimuli_record(lexicon: StudyLexicon, sheet: Sheet, measures: Sequence[str]) -> Record:
    record = methods_record(lexicon.words, lexicon, [finish(lexicon.fitted())], sheet, measures)
    if not lexicon.chosen:
        del record["models"][0]["earlier_list"]
        record["models"][0]["each_word_once"] = True
    return record


def matching_record(made: MatchedWords) -> Record:
    """The record of matched words."""
    record = _stimuli_record(made.lexicon, made.pool.sheet, [*made.pool.measures])
    return record | {"matching": _matching(made)}


def _matching(made: MatchedWords) -> Record:
    design, sheet = made.design, made.pool.sheet
    return {
        "pool": None if made.is_from_lexicon else {"name": sheet.name, "rows": len(sheet.rows)},
        "conditions": design.conditions and _column(sheet, sheet.find_column(design.conditions)),
        "factors": {factor.name: list(factor.labels) for factor in made.pool.factors},
        "lists": design.matched_lists,
        "on": [field.name for field in made.pool.variables],
        "within": tolerances_of(design),
        "count": len(made.lists[0]),
        "words": len(made.offer),
        "seed": made.seed,
        "good_difference": GOOD_DIFFERENCE,
        "is_good": not made.balance.notes,
        "balance": _balance(made.balance),
        **made.by_hand,
        "notes": list(made.notes),
    }


def _balance(table: Results) -> list[Record]:
    """JSON has no infinity, so an infinite difference stands as text."""
    return [
        {key: str(cell) if cell in (np.inf, -np.inf) else cell for key, cell in row.items()}
        for row in table.records()
    ]


def pseudowords_record(made: StimulusSet, trials: Trials | None = None) -> Record:
    """The record of a set of pseudowords, with that of its matched words and of its trials."""
    measures = [*PAIR_MEASURES, *(made.matched.pool.measures if made.matched else ())]
    record = _stimuli_record(made.lexicon, made.sheet, measures)
    record["models"][0]["column"] = made.nll_heading if trials else "pseudoword_nll"
    credits = made.maker.real.outside.credits
    if any(credit.source == WORDFREQ for credit in credits):
        record["references"] = sorted({*record["references"], _WORDFREQ})
    if made.matched:
        record["matching"] = _matching(made.matched)
    record["pseudowords"] = {
        **made.study.pseudowords.values(),
        "seed": made.study.shared.seed,
        "vowels": list(made.maker.sayable.vowels),
        "good_gap": made.maker.good_gap,
        "good_neighbour_share": GOOD_DENSITY_SHARE,
        "checked_against": [asdict(credit) for credit in credits],
        "also_not_in": [
            {"name": each.name, "words": None, "sha256": each.sha256}
            if each.accepts
            else {"name": each.name, "words": len(each.words), "sha256": sha256_of(each.words)}
            for each in made.maker.avoided
        ],
        "balance": _balance((trials or made).balance),
        **made.by_hand,
    }
    if trials:
        record["trials"] = {
            "lists": made.study.trials.trial_lists,
            **{kind: len(values[0]) for kind, values in trials.groups.items()},
            "longest_run": trials.longest_run,
            "least_apart": trials.least_apart,
        }
    return record


def _column(sheet: Sheet, place: int) -> Record:
    return {"column": sheet.titles[place], "sha256": sha256_of(sheet.cells(place))}


def _scale(listed: WordList, weighting: Weighting) -> float:
    """What the frequencies were multiplied by, to make counts of them."""
    counts, weights = listed.counts, listed.weights
    if counts is None or weights is None or weighting.scheme == "type":
        return 1.0
    if np.array_equal(weights, counts):
        return 1.0
    return float(as_counts(counts).max() / counts.max())


def _checksums(listed: WordList) -> Record:
    """Of the words as read, one a line, so that a file's layout and encoding do not count."""
    checksums = {"sha256": sha256_of(listed.words)}
    if listed.counts is not None:
        checksums["counts_sha256"] = sha256_of([f"{n:.12g}" for n in listed.counts.tolist()])
    return checksums


def _split(dataset: Dataset) -> Record:
    kind = "none"
    if dataset.validation:
        kind = "files" if dataset.given_parts else "random"
    parts = {"train": dataset.train, "validation": dataset.validation, "test": dataset.test}
    sizes = {name: len(part) if part else 0 for name, part in parts.items()}
    split: Record = {"kind": kind, "seed": dataset.holdout_seed, **sizes}
    if kind == "random" and not dataset.is_split_by_seed_alone:
        split["before_edits"] = True
    for name in ("validation", "test"):
        if part := parts[name]:
            split[f"{name}_sha256"] = sha256_of(sorted(part.words))
    return split


def _settings_of(saved: Record) -> Record:
    """A network's own code stands as its checksum."""
    settings = {
        name: _settings_of(value) if isinstance(value, dict) else value
        for name, value in saved.items()
    }
    if "code" in settings:
        settings["code_sha256"] = sha256_of(str(settings.pop("code")).splitlines())
    return settings


def _run(history: History) -> Record:
    return {
        "steps": len(history),
        "steps_planned": history.steps_planned,
        "kept_step": history.kept_step,
        "legs": [segment._asdict() for segment in history.segments],
    }


def _model(fitted: Fitted, column: str, dataset: Dataset) -> Record:
    """Each model has a split of its own: a network keeps the one that it was trained on."""
    about = inspect.getdoc(fitted.recipe) or fitted.recipe.title
    facts: Record = {
        "name": fitted.name,
        "column": column,
        "kind": fitted.recipe.kind,
        "about": about.splitlines()[0],
        "context": None if fitted.model.reads_whole_words else fitted.model.context,
        "settings": _settings_of(fitted.recipe.saved()),
        "split": _split(fitted.dataset),
        "train_nll": fitted.train_nll,
    }
    parts = fitted.model.leaves()  # the model itself, or those of a mixture
    if counted := next((part for part in parts if isinstance(part, KneserNeyModel)), None):
        facts["discounts"] = [list(order.discounts) for order in counted.orders]
    if runs := [_run(history) for history in fitted.runs]:
        facts["training"] = runs[-1]
        if len(runs) > 1:
            facts["other_training"] = runs[:-1]
    if shares := fitted.recipe.shares(fitted.model):
        facts["shares"] = shares
    if fitted.lost_words:
        facts["lost_words"] = True
    elif fitted.dataset.listed is not dataset.listed:
        facts["earlier_list"] = _checksums(fitted.dataset.listed) | {
            "words": len(fitted.dataset.listed.words),
            "mean_weight": float(fitted.dataset.whole.weights.mean()),
        }
    return facts
