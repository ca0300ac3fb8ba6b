"""Bigram Lab: character-level language models that you can see.

The names in `__all__` are public and stay stable; docs/python.md describes them. Every submodule
is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

from bigram_gui.version import VERSION

if TYPE_CHECKING:
    from bigram_gui._api.course import compare, sweep, task
    from bigram_gui._api.models import FittedModel, Score, Words, fit, load_words, open_models
    from bigram_gui._api.names import make_names, open_cast, tracery
    from bigram_gui._api.study import match, measure, pseudowords
    from bigram_gui.core.errors import BigramError
    from bigram_gui.kinds.blend import Blend
    from bigram_gui.kinds.counts import Counts
    from bigram_gui.kinds.kneser_ney import KneserNey
    from bigram_gui.kinds.mlp import MLP
    from bigram_gui.kinds.neural import Neural
    from bigram_gui.kinds.own import Own
    from bigram_gui.kinds.rnn import RNN
    from bigram_gui.kinds.starter import Starter
    from bigram_gui.kinds.transformer import Transformer
    from bigram_gui.kinds.wavenet import WaveNet

__version__ = VERSION
__all__ = [
    "MLP",
    "RNN",
    "BigramError",
    "Blend",
    "Counts",
    "FittedModel",
    "KneserNey",
    "Neural",
    "Own",
    "Score",
    "Starter",
    "Transformer",
    "WaveNet",
    "Words",
    "compare",
    "fit",
    "load_words",
    "make_names",
    "match",
    "measure",
    "open_cast",
    "open_models",
    "pseudowords",
    "sweep",
    "task",
    "tracery",
]
_HOMES = {
    "FittedModel": "_api.models",
    "Score": "_api.models",
    "Words": "_api.models",
    "fit": "_api.models",
    "load_words": "_api.models",
    "open_models": "_api.models",
    "compare": "_api.course",
    "sweep": "_api.course",
    "task": "_api.course",
    "make_names": "_api.names",
    "open_cast": "_api.names",
    "tracery": "_api.names",
    "match": "_api.study",
    "measure": "_api.study",
    "pseudowords": "_api.study",
    "BigramError": "core.errors",
    "Blend": "kinds.blend",
    "Counts": "kinds.counts",
    "KneserNey": "kinds.kneser_ney",
    "MLP": "kinds.mlp",
    "Neural": "kinds.neural",
    "Own": "kinds.own",
    "RNN": "kinds.rnn",
    "Starter": "kinds.starter",
    "Transformer": "kinds.transformer",
    "WaveNet": "kinds.wavenet",
}


def __getattr__(name: str) -> Any:
    """They load on first use, so that the window and the commands need not wait for them all."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"bigram_gui.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
