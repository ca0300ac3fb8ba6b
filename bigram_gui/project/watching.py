"""A look at a network in the middle of its training."""

from dataclasses import dataclass, replace

from bigram_gui.core.history import History
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.embeddings import TokenPlaces, token_places
from bigram_gui.core.views.slices import TableSlice, opening_slice, shown_tokens
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.neural.network import Network

_SAMPLES = 6
_FEWEST_STEPS_TO_TIME = 10


@dataclass(frozen=True, eq=False)
class TableGlimpse:
    """A neural table at one step, beside the counts that it is learning."""

    tables: Tables
    learned: TableSlice
    counted: TableSlice
    best_nll: float
    nll: float
    penalty: float

    @property
    def divergence(self) -> float:
        """KL from the raw counts to the network, with each row weighed by how often it occurs."""
        return max(0.0, self.nll - self.best_nll)

    @property
    def loss(self) -> float:
        return self.nll + self.penalty


@dataclass(frozen=True, eq=False)
class Glimpse:
    """What The run shows of a network at one step: some samples, and a picture."""

    words: list[str]
    table: TableGlimpse | None = None
    embedding: TokenPlaces | None = None


def count_table(dataset: Dataset) -> Task[TableSlice]:
    """What there is to show before any network exists. It needs no torch."""
    yield Progress("Counting")
    counts = AddK(dataset.vocabulary, dataset.pairs, 0.0)
    return opening_slice(Tables(counts, counts), "probabilities", dataset)


def seconds_left(history: History, end: int) -> float | None:
    """Estimate the time that a run still needs.

    At the pace of the later half of the run. None until there is enough to tell by.
    """
    done, half = len(history.seconds), len(history.seconds) // 2
    if done < _FEWEST_STEPS_TO_TIME:
        return None
    return float(history.seconds[-1] - history.seconds[half - 1]) / (done - half) * (end - done)


class Watcher:
    """Follows one run, one look at a time. It remembers what has to stay the same between looks."""

    def __init__(self, recipe: NetworkRecipe, dataset: Dataset) -> None:
        self._recipe, self._dataset = recipe, dataset
        self._table: TableGlimpse | None = None

    def glimpse(self, network: Network, newest: Network, seed: int) -> Task[Glimpse]:
        """`network` is from any step of the run, and `newest` from its last or its kept one."""
        dataset = self._dataset.in_vocabulary(network.vocabulary)
        settings = SampleSettings(count=_SAMPLES, seed=seed)
        samples = yield from sample_words(network, dataset, settings)
        if self._recipe.full_batch:
            self._table = yield from self._look_at_table(network, dataset)
        return Glimpse(samples.words, self._table, self._places(network, newest, dataset))

    def _look_at_table(self, network: Network, dataset: Dataset) -> Task[TableGlimpse]:
        if last := self._table:
            tables = replace(last.tables, model=network)
            counted, best_nll = last.counted, last.best_nll
        else:
            tables = yield from self._recipe.tables(network, dataset, smoothing=0.0)
            counted = opening_slice(replace(tables, model=tables.counts), "probabilities", dataset)
            best_nll = tables.best_nll()
        learned = opening_slice(tables, "probabilities", dataset)
        penalty = self._recipe.penalty(network)
        return TableGlimpse(tables, learned, counted, best_nll, tables.training_nll(), penalty)

    def _places(self, network: Network, newest: Network, dataset: Dataset) -> TokenPlaces | None:
        now, last = network.adapter.embeddings(), newest.adapter.embeddings()
        if now is None or last is None:
            return None
        tokens = shown_tokens(dataset)
        labels = [dataset.vocabulary.labels[token] for token in tokens]
        return token_places(labels, now[tokens], last[tokens])
