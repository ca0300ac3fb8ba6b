"""A look at a network in the middle of its training."""

from dataclasses import dataclass, replace

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.networks import EmbeddingNetwork, Network
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.views.slices import TableSlice, opening_slice, shown_tokens
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.training import Training

_SAMPLES = 6


@dataclass(frozen=True, eq=False)
class TableGlimpse:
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
    words: list[str]
    table: TableGlimpse | None = None
    embedding: tuple[list[str], Floats] | None = None  # labels, and their places [tokens, 2]


def glimpse(network: Network, training: Training, seed: int, last: Glimpse | None) -> Task[Glimpse]:
    """`last` is an earlier look at the same run, whose counts are used again."""
    dataset = training.dataset
    samples = yield from sample_words(network, dataset, SampleSettings(count=_SAMPLES, seed=seed))
    if isinstance(network, EmbeddingNetwork):
        tokens = shown_tokens(dataset)
        labels = [dataset.vocabulary.labels[token] for token in tokens]
        return Glimpse(samples.words, embedding=(labels, network.embedding_map()[tokens]))
    if not training.recipe.full_batch:
        return Glimpse(samples.words)
    if last and last.table:
        tables = replace(last.table.tables, model=network)
        counted, best_nll = last.table.counted, last.table.best_nll
    else:
        tables = yield from training.recipe.tables(network, dataset, smoothing=0.0)
        counted = opening_slice(replace(tables, model=tables.counts), "probabilities", dataset)
        best_nll = tables.best_nll()
    learned = opening_slice(tables, "probabilities", dataset)
    penalty = training.recipe.values()["l2"] * float((network.weights["W"] ** 2).mean())
    table = TableGlimpse(tables, learned, counted, best_nll, tables.training_nll(), penalty)
    return Glimpse(samples.words, table)
