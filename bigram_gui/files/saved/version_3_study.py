"""From format version 3 to version 4: the study, and the Score tab's list.

Version 3 kept their settings as widgets' values in `inputs`, some as JSON inside strings. The
names and the defaults here are version 3's, and must not follow the app's.
"""

import json
from dataclasses import replace

from bigram_gui.core.progress import Task
from bigram_gui.files.saved.schema import Settings
from bigram_gui.project.project import Project
from bigram_gui.project.study_requests import UNSTORED, matching_request, pseudoword_request

_MATCHABLE = (
    "length nll total_nll is_word neighbours old20 positional_segment positional_biphone "
    "wordlikeness zipf neighbour_zipf coltheart_n"
)
_TICKED = (
    "is_word neighbours old20 positional_segment positional_biphone neighbour_words wordlikeness "
    "coltheart_n"
)
_UNTICKED = "zipf neighbour_zipf perplexity percentile least_likely"
_PAGES = {"Pseudowords": "pseudowords", "Matched lists": "matched"}


def migrate(description: Settings) -> None:
    """Move those inputs into `scoring` and `study`. It works on plain JSON, and changes it."""
    inputs, view = description.setdefault("inputs", {}), description.setdefault("view", {})
    ticks = {name: name in _TICKED.split() for name in f"{_TICKED} {_UNTICKED}".split()}
    description["scoring"] = {
        "items": _source(inputs, "scores"),
        "measures": [n for n, ticked in ticks.items() if inputs.pop(f"scores.measure.{n}", ticked)],
        "unit": view.pop("score.unit", "nats"),
        "every_model": inputs.pop("scores.every_model", False),
    }
    if "scores.view" in view:
        view["scores.view"] = view["scores.view"].lower()
    if page := _PAGES.get(view.pop("stimuli.view", "")):
        view["study.page"] = page
    if any(key.startswith(("pseudowords.", "matching.")) for key in inputs):
        description["study"] = _study(description, inputs)


def with_requests(project: Project) -> Task[Project]:
    """Mark the items of a migrated project as the answer to its request, so that they stay."""
    if project.pseudowords.offer:
        request = yield from pseudoword_request(project)
        project = replace(project, pseudowords=replace(project.pseudowords, request=request))
        project = project.with_study(redrawn_for=request if project.study.redrawn else "")
    if project.study.design.has_conditions:
        request = UNSTORED + (yield from matching_request(project))
        project = replace(project, matched=replace(project.matched, request=request))
    return project


def _source(inputs: Settings, page: str) -> Settings:
    source = {part: inputs.pop(f"{page}.{part}", "") for part in ("sheet", "typed")}
    if read_as := inputs.pop(f"{page}.read_as", ""):
        source["read_as"] = json.loads(read_as)
    if columns := inputs.pop(f"{page}.columns", ""):
        header, chosen = json.loads(columns)
        source["columns"] = {"name": "", "header": header, "rows": [], **chosen}
    return source


def _study(description: Settings, inputs: Settings) -> Settings:
    """One set of items served both pages, and the matched words did not flow on."""

    def take(name: str, default: object) -> object:
        return inputs.pop(f"pseudowords.{name}", default)

    words, picks = _source(inputs, "pseudowords"), description.get("pseudowords", {})
    request, per_word, share = picks.get("request", ""), take("per_word", 1), take("share", -1)
    redrawn_for, *redrawn = str(take("redrawn", "")).split("\n")
    study: Settings = {
        "lexicon": _lexicon(description, [str(take("lexicon", "")), request.partition(" ")[0]]),
        "shared": {
            "seed": _seed(str(take("seed", ""))),
            "current_model": take("current_model", False),
        },
        "words": words,
        "pseudowords": {
            "per_word": per_word,
            "share": share / 100 if isinstance(share, int) and share >= 0 else None,
            **{
                n: take(n, False)
                for n in ("match_pattern", "match_neighbours", "avoid_other_lists")
            },
        },
        "redrawn": [{"text": text} for text in redrawn if redrawn_for == request],
        "trials": {"every_pseudoword": per_word != 1},
        "design": {"count": inputs.pop("matching.count", 20)},
    }
    ticked = inputs.pop("matching.on", "length").split("\t")
    named = (each for each in description.get("sheets", []) if each["name"] == words["sheet"])
    sheet = next(named, words.get("columns"))
    if sheet and sheet.get("condition_column") is not None:
        study["design"] |= _design(sheet, ticked)
        study |= {"pool": words, "use_matched": False}
    else:
        study["design"]["on"] = [name for name in _MATCHABLE.split() if name in ticked]
    return study


def _seed(text: str) -> int:
    """The field's text was saved even if it was no seed."""
    try:
        return seed if -(2**63) <= (seed := int(text)) < 2**64 else 2147483647
    except ValueError:
        return 2147483647


def _lexicon(description: Settings, candidates: list[str]) -> str:
    """With no choice and no set, it was the chosen list, unless that was the first one of all."""
    lists = {each["id"]: each for each in description["lists"]}
    for key in candidates:
        if key in lists or key in ("english", "phonemes") or key.startswith("words-"):
            return key
    chosen = str(description["chosen"])
    return "english" if lists[chosen]["reading"].get("name") == "US names 2018" else chosen


def _design(sheet: Settings, ticked: list[str]) -> Settings:
    titles = [text.strip() or f"column {n}" for n, text in enumerate(sheet["header"], 1)]
    folded = [title.casefold() for title in titles]

    def name_of(place: int) -> str:
        return titles[place] if titles.index(titles[place]) == place else str(place + 1)

    columns: dict[str, str] = {}
    for place, title in enumerate(titles):
        if place not in (sheet.get("word_column", 0), sheet["condition_column"]):
            columns.setdefault(f"#{' '.join(title.split())}", name_of(place))
    measures = {name: f"{name}_2" if name in folded else name for name in _MATCHABLE.split()}
    on = [name for key, name in (columns | measures).items() if key in ticked]
    return {"conditions": name_of(sheet["condition_column"]), "on": on}
