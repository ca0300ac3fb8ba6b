"""The short networks that the Code page offers to start from. They are in networks/examples."""

import re
from importlib.resources import files
from typing import Any

from bigram_gui.kinds.own import Own
from bigram_gui.neural.own_code import Code

EXAMPLES = {  # titles, by their files' names
    "bigram": "The lecture’s bigram",
    "bag_of_words": "A bag of words",
    "gru": "A GRU by hand",
    "one_head": "One head of attention",
    "microgpt": "microgpt’s shape",
}
# A table's weights are its logits, so they have far to go.
_SETTINGS: dict[str, dict[str, Any]] = {"bigram": {"learning_rate": 0.1, "l2": 0}}


def example(name: str) -> Own:
    """One of the examples as the user's own network, with settings that train it."""
    text = (files("bigram_gui.networks") / "examples" / f"{name}.py").read_text("utf-8")
    last_class = re.findall(r"^class \w+", text, re.MULTILINE)[-1]
    return Own(Code(text.replace(last_class, "class Net"), allowed=True), **_SETTINGS.get(name, {}))
