"""From format version 2 to version 3. It works on plain JSON and tensors, and changes them."""

import numpy as np

from bigram_gui.files.saved.schema import Settings
from bigram_gui.kinds.recipe import Tensors


def migrate(description: Settings, tensors: Tensors) -> None:
    description["version"] = 3
    _keep_the_shortlist(description)
    _choose_the_first_sheet(description)
    for words in description["lists"]:
        _name_the_weighting(words["reading"]["options"])
        for model in words["models"]:
            _time_the_steps(model, tensors)


def _name_the_weighting(options: Settings) -> None:
    """Version 2 also had a switch for log(1 + count), which a named weighting overruled."""
    logged = options.pop("log_weights") and options["weights"]
    options["weighting"] = options.get("weighting") or ("log1p" if logged else "token")


def _keep_the_shortlist(description: Settings) -> None:
    """Version 2 had the starred words alone, with no source and no note."""
    words = description.pop("shortlist")
    description["names"] = {"marked": [{"text": word, "state": "kept"} for word in words]}


def _choose_the_first_sheet(description: Settings) -> None:
    """Version 2 did not store which sheet a page showed, and both opened on the first."""
    if sheets := description.get("sheets"):
        description["inputs"] = dict.fromkeys(
            ("scores.sheet", "pseudowords.sheet"), sheets[0]["name"]
        )


def _time_the_steps(model: Settings, tensors: Tensors) -> None:
    """Version 2 knew only the whole run's time, so each step gets an equal share."""
    prefix = f"model.{model['id']}.history"
    if (nll := tensors.get(f"{prefix}.nll")) is not None:
        tensors[f"{prefix}.seconds"] = np.linspace(0, model["seconds"], nll.size + 1)[1:]
