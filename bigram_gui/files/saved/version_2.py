"""From format version 2 to version 3. It works on plain JSON and tensors, and changes them."""

import re

import numpy as np

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.text.reading import UNCHOSEN
from bigram_gui.files.saved.schema import Settings

_RECURRENT = {
    r"input\.(weight|bias)": r"{}.\1_ih_l0",
    r"state\.(weight|bias)": r"{}.\1_hh_l0",
}
_RENAMED: dict[str, dict[str, str]] = {  # by kind: the names of weights, and what they become
    "neural": {},
    "mlp": {
        r"norm\.(\d+)\.mean": r"norm.\1.running_mean",
        r"norm\.(\d+)\.variance": r"norm.\1.running_var",
        r"(linear|norm)\.(\d+)": r"hidden.\2.\1",
    },
    "rnn": {old: new.format("recurrent") for old, new in _RECURRENT.items()},
    "starter": {old: new.format("lstm") for old, new in _RECURRENT.items()},
    "transformer": {},
}


def migrate(description: Settings, tensors: Tensors) -> None:
    """Change a file of version 2 into one of version 3."""
    description["version"] = 3
    _keep_the_shortlist(description)
    _list_the_liked_name(description.get("naming", {}))
    for dataset in description["datasets"]:
        dataset["spelling"]["join_marks"] = False  # IPA's ː and ʰ were tokens of their own
    _choose_the_first_sheet(description)
    for words in description["lists"]:
        _name_the_weighting(words["reading"]["options"])
        _forget_unchosen_cells(words["reading"])
        words["reading"]["options"]["join_marks"] = False
        for model in words["models"]:
            _migrate_model(model, tensors)


def _name_the_weighting(options: Settings) -> None:
    """Version 2 also had a switch for log(1 + count), which a named weighting overruled."""
    logged = options.pop("log_weights") and options["weights"]
    options["weighting"] = options.get("weighting") or ("log1p" if logged else "token")


def _forget_unchosen_cells(reading: Settings) -> None:
    """Version 2 stored whole rows that were left out, and quoted their cells in its notes."""
    reading["has_other_columns"] = bool(reading["column"]) or reading["form"].endswith("joined")
    for item in reading.get("dropped", []):
        if reading["has_other_columns"] or item["reason"] in UNCHOSEN:
            item["text"] = ""
    quoting = re.compile("Skipped as|Read as the header|has more cells than")
    notes = (note for note in reading["notes"] if not quoting.search(note))
    reading["notes"] = [re.sub(r"(?s) \(.*, …\)(?= looks like freq)", "", note) for note in notes]


def _keep_the_shortlist(description: Settings) -> None:
    """Version 2 had the starred words alone, with no source and no note."""
    words = description.pop("shortlist")
    description["names"] = {"marked": [{"text": word, "state": "kept"} for word in words]}


def _list_the_liked_name(naming: Settings) -> None:
    """Version 2 had one name to be like. Its one set of settings now goes to the chosen list."""
    if "like" in naming:
        naming["like"] = [naming["like"]] if naming["like"].strip() else []


def _choose_the_first_sheet(description: Settings) -> None:
    """Version 2 did not store which sheet a page showed, and both opened on the first."""
    if sheets := description.get("sheets"):
        description["inputs"] = dict.fromkeys(
            ("scores.sheet", "pseudowords.sheet"), sheets[0]["name"]
        )


def _migrate_model(model: Settings, tensors: Tensors) -> None:
    prefix = f"model.{model['id']}."
    own = {
        name.removeprefix(prefix): tensors.pop(name)
        for name in [*tensors]
        if name.startswith(prefix)
    }
    if model["kind"] == "blend":
        settings, share = model["settings"], own.pop("weights.share").item()
        kind = next(kind for kind in ("mlp", "rnn", "transformer") if settings.get(kind))
        # Its network's own losses were not stored, and nothing shows those of a part.
        part = model | {"kind": kind, "settings": settings[kind], "name": ""}
        own = {f"part.0.{name}": tensor for name, tensor in _as_a_module(part, own).items()}
        own["weights.shares"], model["parts"] = np.array([share, 1 - share]), [part]
    elif model["kind"] in _RENAMED:
        own = _as_a_module(model, own)
    tensors |= {prefix + name: tensor for name, tensor in own.items()}


def _as_a_module(model: Settings, old: Tensors) -> Tensors:
    """Version 2 had its own names for weights, no plan, and only a whole run's time."""
    kind, settings, new = model["kind"], model["settings"], Tensors()
    for name, tensor in old.items():
        for pattern, replacement in _RENAMED[kind].items():
            name = re.sub(rf"(?<=weights\.|updates\.){pattern}", replacement, name)
        new[re.sub(r"^weights\.", "weights.module.", name)] = tensor
    learned = (t.size for name, t in new.items() if "module." in name and "running_" not in name)
    new["weights.learned"] = np.array([sum(learned)])
    new["weights.window"] = np.array([settings.get("context", 0)])
    for name in [name for name in new if name.endswith("running_mean")]:
        new[name.replace("running_mean", "num_batches_tracked")] = np.array(0)
    if kind == "starter":  # its style was folded into its biases
        new["weights.module.style"] = np.zeros((1, 0), dtype=np.float32)
    if kind == "mlp":  # version 1 had no choice of these
        usual = {"activation": "silu", "norm": "layer", "optimiser": "adamw", "init_scale": 1.0}
        model["settings"] = settings = usual | settings
        settings["output_scale"] = settings["init_scale"]  # one scale served every layer
    if "history.nll" in new:
        steps = new["history.nll"].size
        new["history.seconds"] = np.linspace(0, model["seconds"], steps + 1)[1:]
        new["history.legs"] = np.array([[0, 0, steps, settings["learning_rate"] or 0.0]])
    return new
