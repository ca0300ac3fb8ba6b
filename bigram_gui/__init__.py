"""Bigram Lab: character-level language models that you can see.

The names in `__all__` are public and stay stable; docs/python.md describes them. Every submodule
is internal.
"""

from bigram_gui._api.models import FittedModel, Score, Words, fit, load_words, open_models
from bigram_gui._api.names import make_names
from bigram_gui._api.study import measure, pseudowords
from bigram_gui.core.errors import BigramError
from bigram_gui.kinds.blend import Blend
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.neural import Neural
from bigram_gui.kinds.rnn import RNN
from bigram_gui.kinds.starter import Starter
from bigram_gui.kinds.transformer import Transformer

__version__ = "1.0.0"
__all__ = [
    "MLP",
    "RNN",
    "BigramError",
    "Blend",
    "Counts",
    "FittedModel",
    "KneserNey",
    "Neural",
    "Score",
    "Starter",
    "Transformer",
    "Words",
    "fit",
    "load_words",
    "make_names",
    "measure",
    "open_models",
    "pseudowords",
]
