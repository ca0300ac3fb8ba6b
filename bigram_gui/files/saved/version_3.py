"""From format version 3 to version 4. It works on plain JSON, and changes it.

Version 3 stored what widgets showed: their labels and their text. Version 4 stores keys and typed
values. The labels here are version 3's, and must not follow the window's.
"""

import json
from contextlib import suppress

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import Setting
from bigram_gui.files.lists.built_in import LARGE, LEXICON, built_ins_named
from bigram_gui.files.saved.schema import Settings
from bigram_gui.project.experiments import typed_values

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


def migrate(description: Settings) -> None:
    """Change a description of version 3 into one of version 4."""
    description["version"] = 4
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
