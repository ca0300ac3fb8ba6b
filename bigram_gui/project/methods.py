"""The record of how scores or pseudowords were made, for a paper's methods section."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from bigram_gui.core.measures.lexicon import MEASURES
from bigram_gui.core.measures.pseudowords.settings import GOOD_GAP, PseudowordSettings
from bigram_gui.core.measures.scored_sheet import column_suffixes
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.project.project import ProjectList

Record = dict[str, Any]  # plain values, as JSON holds them

_POSITIONAL = (
    "Vitevitch, M. S., & Luce, P. A. (2004). A Web-based interface to calculate phonotactic "
    "probability for words and nonwords in English. Behavior Research Methods, Instruments, & "
    "Computers, 36(3), 481–487."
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
}
_NLL = "The mean of −log p over a word's transitions, its end included. total_nll is their sum."


def methods_record(
    version: str,
    words: ProjectList,
    models: Sequence[Fitted],
    sheet: Sheet,
    measures: Sequence[str],
    unit: str = "nats",
    pseudowords: PseudowordSettings | None = None,
    also_real: Sequence[str] = (),
) -> Record:
    """`also_real` names the other lists whose words no pseudoword may be."""
    dataset, weighting = words.dataset, words.reading.options.chosen_weighting
    suffixes = column_suffixes([fitted.name for fitted in models])
    used = [name for name in MEASURES if name in measures]
    record: Record = {
        "app": "Bigram Lab",
        "version": version,
        "list": {
            "name": words.name,
            "words": len(dataset.listed.words),
            "distinct": len(dataset.whole),
            **_checksums(dataset.listed),
            "read_as": words.reading.summary(),
            "spelling": asdict(dataset.vocabulary.spelling),
        },
        "weighting": asdict(weighting)
        | {"meaning": weighting.describe(), "mean_weight": float(dataset.whole.weights.mean())},
        "split": _split(dataset),
        "models": [
            _model(fitted, f"nll{suffix}", dataset)
            for fitted, suffix in zip(models, suffixes, strict=True)
        ],
        "items": {
            "name": sheet.name,
            "rows": len(sheet.rows),
            "column": sheet.titles[sheet.word_column],
            "sha256": _sha256(sheet.words),
        },
        "unit": unit,
        "measures": {"nll": _NLL} | {name: MEASURES[name].about for name in used},
        "references": sorted({_REFERENCES[name] for name in used if name in _REFERENCES}),
    }
    if pseudowords:
        extras = {"good_gap": GOOD_GAP, "also_not_in": list(also_real)}
        record["pseudowords"] = asdict(pseudowords) | extras
    return record


def _sha256(lines: Sequence[str]) -> str:
    return hashlib.sha256("\n".join([*lines, ""]).encode(errors="replace")).hexdigest()


def _checksums(listed: WordList) -> Record:
    """Of the words as read, one a line, so that a file's layout and encoding do not count."""
    checksums = {"sha256": _sha256(listed.words)}
    if listed.counts is not None:
        checksums["counts_sha256"] = _sha256([f"{count:.12g}" for count in listed.counts.tolist()])
    return checksums


def _split(dataset: Dataset) -> Record:
    kind = "none"
    if dataset.validation:
        kind = "files" if dataset.given_parts else "random"
    parts = {"train": dataset.train, "validation": dataset.validation, "test": dataset.test}
    sizes = {name: len(part) if part else 0 for name, part in parts.items()}
    return {"kind": kind, "seed": dataset.holdout_seed, **sizes}


def _model(fitted: Fitted, column: str, dataset: Dataset) -> Record:
    """Each model has a split of its own: a network keeps the one that it was trained on."""
    facts = {
        "name": fitted.name,
        "column": column,
        "kind": fitted.recipe.kind,
        "settings": asdict(fitted.recipe),
        "split": _split(fitted.dataset),
        "train_nll": fitted.train_nll,
    }
    if fitted.dataset.listed is not dataset.listed:
        facts["earlier_list"] = _checksums(fitted.dataset.listed) | {
            "words": len(fitted.dataset.listed.words),
            "mean_weight": float(fitted.dataset.whole.weights.mean()),
        }
    return facts
