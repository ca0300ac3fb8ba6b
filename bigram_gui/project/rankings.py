"""Where a list's own words stand under a model. That takes a moment, so it is done once."""

from threading import Lock
from weakref import WeakKeyDictionary

from bigram_gui.core.measures.scoring import Ranking, rank_words
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.kinds.recipe import Fitted

_known = WeakKeyDictionary[Model, Ranking]()  # each lasts as long as its model does
_lock = Lock()


def ranking(fitted: Fitted) -> Task[Ranking]:
    """A list's words in the order of their NLL under a model. It is cached, in any thread."""
    with _lock:
        found = _known.get(fitted.model)
    if found is None:
        found = yield from rank_words(fitted.model, fitted.dataset.whole)
        with _lock:
            _known[fitted.model] = found
    return found
