"""From format version 3 to version 4. It works on plain JSON, and changes it.

Version 3 stored what widgets showed: their labels and their text. Version 4 stores keys and typed
values. The labels and defaults here are version 3's, and must not follow the app's.
"""

import json
from contextlib import suppress
from dataclasses import replace

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.setting import Setting
from bigram_gui.files.lists.built_in import LARGE, LEXICON, built_ins_named
from bigram_gui.files.saved.schema import Settings
from bigram_gui.project.experiments import typed_values
from bigram_gui.project.project import Project
from bigram_gui.project.study_requests import UNSTORED, matching_request, pseudoword_request

_NOT_FILTERS = ("count", "seed", "draw", "temperature", "top_k", "top_p", "new", "unique")
_VIEW_KEYS = {  # for each entry of `view` that held a label: the key of each label
    "draws.side": {"Replay": "replay", "By hand": "by_hand", "Cast": "cast"},
    "inside.view": {
        "Layers": "layers",
        "Forward and back": "graph",
        "Attention": "attention",
        "Tree": "tree",
    },
    "compare.page": {"Models and runs": "models", "A class": "class"},
    "table.page": {"The table": "table", "Inside the network": "inside"},
    "word.details": {
        "Worked out": "worked",
        "Neighbours and measures": "measures",
        "Models": "models",
    },
    "score.page": {"One word": "word", "A list of words": "list"},
    "train.page": {
        "The run": "run",
        "Code": "code",
        "Its health": "health",
        "Experiments": "experiments",
    },
}
_PLOT_SWITCHES = {"Log scale of x": "x", "Log scale of y": "y", "Against seconds": "s"}
# Any other label of a network, a kind or a setting is its key, but for capitals and spaces.
_TRAIN_KEYS = {
    "Neural bigram": "neural",
    "Neural trigram": "neural-trigram",
    "The lecture’s MLP": "lecture-mlp",
    "Recurrent network": "rnn",
    "Own network": "own",
    "This network": "",
    "nothing else": "",
    "Weight decay": "l2",
    "Starting scale": "init_scale",
}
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
    """Change a description of version 3 into one of version 4."""
    description["version"] = 4
    _type_the_study(description)
    _credit_the_lists(description)
    _keep_only_filters(description)
    _type_the_train_forms(description)
    _colour_the_runs(description)
    _key_the_view(description.setdefault("view", {}))


def _credit_the_lists(description: Settings) -> None:
    """A built-in list was known only by its name. An edited one has that as its own name alone."""
    for words in description["lists"]:
        found = built_ins_named(words["reading"]["name"])
        if words["reading"]["name"] == "Typed list":
            found = [
                each for each in built_ins_named(words["name"]) if each.group in (LARGE, LEXICON)
            ]
        words["reading"]["credits"] = list(dict.fromkeys(each.notice for each in found))


def _keep_only_filters(description: Settings) -> None:
    """The filters of names were stored as a whole sampler's settings."""
    out_of_view = description.get("world", {}).get("settings", {}).values()
    for settings in (description.get("naming", {}), *out_of_view):
        for name in _NOT_FILTERS:
            settings.get("filters", {}).pop(name, None)


def _type_the_train_forms(description: Settings) -> None:
    """Each was one string of JSON, with labels in it. They are the last that `inputs` holds."""
    inputs, view = description.pop("inputs", {}), description.get("view", {})
    description["draft"] = inputs.pop("train.code", None)
    for part, text in (
        ("network", inputs.pop("train.settings", "")),
        ("followed", view.pop("train.form", "")),
    ):
        if text:
            (network, blended, effort), chosen, _, parts, code = json.loads(text)
            keys = {"network": network, "blended": blended, "effort": effort}
            description[part] = {name: _train_key(label) for name, label in keys.items()}
            description[part] |= {"chosen": chosen, "parts": parts, "code": code}
    if text := inputs.pop("train.vary", ""):
        model, seeds, (first, second) = json.loads(text)
        rows = {"first": _variation(*first), "second": _variation(*second)}
        description["experiment"] = {"model": _train_key(model), "seeds": seeds, **rows}


def _colour_the_runs(description: Settings) -> None:
    for words in description["lists"]:
        runs = (each for each in words["models"] if each["kind"] not in ("counts", "kneser-ney"))
        for colour, model in enumerate(runs):
            model["colour"] = colour


def _train_key(label: str) -> str:
    return _TRAIN_KEYS.get(label, label.lower().replace(" ", "_"))


def _variation(label: str, text: str | None) -> Settings:
    name, values = _train_key(label), None
    choices = ("any word",) if name in ("cell", "activation", "norm", "optimiser") else ()
    with suppress(BigramError):  # text that was no list of values could not be run either
        values = None if text is None else typed_values(Setting(label, "", choices=choices), text)
    return {"name": name, "values": values}


def _key_the_view(view: Settings) -> None:
    # Names and Study were pages of other tabs.
    if view.pop("sample.page", "") == "Make names" and view.get("tab") == "Sample":
        view["tab"] = "Names"
    if view.get("score.page") == "Stimuli" and view.get("tab") == "Score":
        view["tab"] = "Study"
    if "tab" in view:
        view["tab"] = view["tab"].lower()
    for entry, look in view.items():
        if entry.startswith(("train.", "compare.costs", "scores.plot")) and isinstance(look, str):
            view[entry] = "\n".join(_PLOT_SWITCHES.get(line, line) for line in look.split("\n"))
    for entry, keys in _VIEW_KEYS.items():
        if (label := view.pop(entry, None)) in keys:
            view[entry] = keys[label]


def _type_the_study(description: Settings) -> None:
    """The study and the Score tab's list were widgets' values in `inputs`, some of them as JSON."""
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
