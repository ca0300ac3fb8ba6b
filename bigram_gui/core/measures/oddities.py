"""Very rare tokens, which is how typos and credit lines show up in a list."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.text.dataset import Dataset

_MOST_SIGHTS = 3
_MOST_RARE_IN_A_SCRIPT = 60
_MIN_TRANSITIONS = 300  # in a shorter list, any letter may be rare


@dataclass(frozen=True)
class RareToken:
    """A token that hardly occurs, with the words that hold it."""

    label: str
    words: list[str]


def rare_tokens(dataset: Dataset, most: int = 12) -> list[RareToken]:
    """Tokens seen three times at most, those of the list's least used script first."""
    corpus, vocabulary = dataset.whole, dataset.vocabulary
    if len(corpus.targets) < _MIN_TRANSITIONS:
        return []
    sights = np.bincount(corpus.targets, minlength=len(vocabulary))
    limit = min(_MOST_SIGHTS, max(1, len(corpus.targets) // 5000))
    # Rare ideographs are normal in a Chinese list; a rare Latin letter among them is not.
    names = [unicodedata.name(token[0], "?") if token else "?" for token in vocabulary.tokens]
    _, script = np.unique([name.split()[0] for name in names], return_inverse=True)
    script_sights = np.bincount(script, sights)[script]
    scarce = (sights > 0) & (sights <= limit)
    odd = scarce & (np.bincount(script, scarce)[script] <= _MOST_RARE_IN_A_SCRIPT)
    rare = [token for token in np.flatnonzero(odd).tolist() if token]
    rare.sort(key=lambda token: (script_sights[token], sights[token]))
    return [
        RareToken(
            vocabulary.labels[token],
            [corpus.words[word] for word, _ in corpus.words_with([token], _MOST_SIGHTS)],
        )
        for token in rare[:most]
    ]
