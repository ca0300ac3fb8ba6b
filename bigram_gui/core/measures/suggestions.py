"""Help for a word as it is typed: what comes next, and which small change would improve it."""

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task

_EDIT_TOKENS = 100  # in a large alphabet, only the commonest are tried


def likeliest_next(model: Model, word: str, most: int = 8) -> list[tuple[int, float]]:
    """The tokens most likely to follow the start of a word, each with its probability."""
    probs = np.exp(model.next_log_probs(model.after(model.vocabulary.encode(word)))[0])
    best = np.argsort(-probs, kind="stable")[:most].tolist()
    return [(token, float(probs[token])) for token in best if probs[token] > 0]


def best_edits(
    model: Model, word: str, commonest: Ints, most: int = 8
) -> Task[list[tuple[str, float]]]:
    """The words one token away that score better, with their mean NLL, best first."""
    spelling = model.vocabulary.spelling
    tokens = model.vocabulary.split(word)
    fillers = [[], *([model.vocabulary.tokens[t]] for t in commonest[1 : _EDIT_TOKENS + 1])]
    edits = (
        spelling.separator.join(tokens[:place] + filler + tokens[place + removed :])
        for place in range(len(tokens) + 1)
        for removed in (0, 1)
        for filler in fillers
    )
    scores = yield from score_words(model, list(dict.fromkeys([word, *edits])))
    better = np.flatnonzero(scores.nll < scores.nll[0])
    best = better[np.argsort(scores.nll[better], kind="stable")][:most]
    return [(scores.words[row], float(scores.nll[row])) for row in best.tolist()]
