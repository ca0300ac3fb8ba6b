"""Bigram Lab: character-level language models that you can see.

The names in `__all__` are public and stay stable; docs/python.md describes them. Every submodule
is internal.
"""

from bigram_gui._api import FittedModel, Score, Words, fit, load_words, open_models
from bigram_gui.core.errors import BigramError
from bigram_gui.recipes.settings import MLP, Blend, Counts, KneserNey, Neural

__version__ = "1.0.0"
__all__ = [
    "MLP",
    "BigramError",
    "Blend",
    "Counts",
    "FittedModel",
    "KneserNey",
    "Neural",
    "Score",
    "Words",
    "fit",
    "load_words",
    "open_models",
]
