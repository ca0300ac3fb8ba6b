"""From format version 3 to version 4. It works on plain JSON, and changes it.

Version 3 stored what widgets showed: their labels and their text. Version 4 stores keys and typed
values. The labels here are version 3's, and must not follow the window's.
"""

from bigram_gui.files.saved.schema import Settings

_NOT_FILTERS = ("count", "seed", "draw", "temperature", "top_k", "top_p", "new", "unique")
_VIEW_KEYS = {  # for each entry of `view` that held a label: the key of each label
    "draws.side": {"Replay": "replay", "By hand": "by_hand", "Cast": "cast"},
    "inside.view": {
        "Layers": "layers",
        "Forward and back": "graph",
        "Attention": "attention",
        "Tree": "tree",
    },
    "score.page": {"One word": "word", "A list of words": "list"},
}


def migrate(description: Settings) -> None:
    description["version"] = 4
    _keep_only_filters(description)
    _key_the_view(description.setdefault("view", {}))


def _keep_only_filters(description: Settings) -> None:
    """The filters of names were stored as a whole sampler's settings."""
    out_of_view = description.get("world", {}).get("settings", {}).values()
    for settings in (description.get("naming", {}), *out_of_view):
        for name in _NOT_FILTERS:
            settings.get("filters", {}).pop(name, None)


def _key_the_view(view: Settings) -> None:
    # Names and Study were pages of other tabs.
    if view.pop("sample.page", "") == "Make names" and view.get("tab") == "Sample":
        view["tab"] = "Names"
    if view.get("score.page") == "Stimuli" and view.get("tab") == "Score":
        view["tab"] = "Study"
    if "tab" in view:
        view["tab"] = view["tab"].lower()
    for entry, keys in _VIEW_KEYS.items():
        if (label := view.pop(entry, None)) in keys:
            view[entry] = keys[label]
