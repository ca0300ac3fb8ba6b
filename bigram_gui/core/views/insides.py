"""One word on its way through a network, as plain data: grids of numbers, and what they mean."""

from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.models.mixture import Mixture
from bigram_gui.core.models.model import Model, as_contexts, padded, unpadded
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.core.views.graph import Graph
from bigram_gui.core.views.slices import slice_contexts

_MOST_POSITIONS, _POSITIONS_AHEAD = 16, 3
_WHOLE_ALPHABET, _LIKELIEST = 32, 26
_MOST_UNITS = 256
MOST_EXAMPLES = 16  # in the batch that goes forward and back


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of numbers, to be drawn in colours."""

    name: str
    values: Floats  # [rows, columns]; NaN where there is nothing
    shares: bool = False  # they lie between 0 and 1; otherwise they have a sign
    columns: tuple[str, ...] = ()  # labels; without them, columns are numbered units


@dataclass(frozen=True, eq=False)
class Stage:
    """Grids side by side, which have the same rows."""

    title: str
    about: str
    rows: tuple[str, ...]
    grids: tuple[Grid, ...]
    marked: int | None = None  # the row that matters at this position
    positions: range | None = None  # where each row is a position in the word

    def describe(self, grid: int, row: int, column: int) -> str:
        """One number in full, with what it is."""
        shown = self.grids[grid]
        parts = [shown.name, self.rows[row]]
        if shown.columns:
            parts[1] += f" → {shown.columns[column]}"
        elif shown.values.shape[1] > 1:
            parts.append(f"unit {column + 1}")
        value = float(shown.values[row, column])
        number = "not read yet" if np.isnan(value) else f"{value:z.5g}".replace("-", "−")
        number = number.replace("inf", "∞")
        return f"{', '.join(filter(None, parts))}: {number}"


@dataclass(frozen=True)
class Walk:
    """A word, and the position in it whose next token is being predicted."""

    vocabulary: Vocabulary
    ids: tuple[int, ...]
    position: int  # how many tokens have been read
    losses: tuple[float, ...]  # at each position

    @property
    def target(self) -> int:
        return (*self.ids, BOUNDARY)[self.position]

    @property
    def read(self) -> tuple[str, ...]:
        """The label of the token that comes in at each position."""
        return tuple(self.vocabulary.labels[token] for token in (BOUNDARY, *self.ids))

    @property
    def shown(self) -> range:
        """The positions to draw: all, or those of a long word that are around the picked one."""
        end = min(self.position + 1 + _POSITIONS_AHEAD, len(self.ids) + 1)
        first = max(0, end - _MOST_POSITIONS)
        return range(first, min(first + _MOST_POSITIONS, len(self.ids) + 1))

    def context(self, length: int, position: int | None = None) -> tuple[int, ...]:
        return padded(self.ids[: self.position if position is None else position], length)

    def by_position(self, title: str, about: str, *grids: Grid) -> Stage:
        """A stage with a row for each of the `shown` positions."""
        shown = self.shown
        rows = self.read[shown.start : shown.stop]
        return Stage(title, about, rows, grids, self.position - shown.start, shown)

    def units(self, title: str, about: str, values: Floats, shares: bool = False) -> Stage:
        """From values [shown positions, units]."""
        if values.shape[1] > _MOST_UNITS:
            title += f" (the first {_MOST_UNITS} of {values.shape[1]:,} units)"
        return self.by_position(title, about, Grid("", values[:, :_MOST_UNITS], shares))


@dataclass(frozen=True, eq=False)
class Insides:
    """What a word meets in a network, and the odds of its next token."""

    stages: tuple[Stage, ...]  # from the input on
    output: Stage  # a row for each token that is shown
    remark: str = ""


@dataclass(frozen=True, eq=False)
class Passes:
    """A batch's way forward through a network and back, and one step of it in full."""

    graph: Graph
    steps: tuple[str, ...]  # a direction and a node's key, as "forward Linear 2" or "back Tanh 1"
    shown: str  # one of those, or "forward" and a group's key
    about: str
    stages: tuple[Stage, ...]


@dataclass(frozen=True, eq=False)
class TreeNode:
    """What one layer has made of some tokens of the context."""

    places: tuple[int, ...]  # in the context: the tokens that it depends on
    values: Floats  # [units]


@dataclass(frozen=True, eq=False)
class Tree:
    """Which tokens of the context each layer has merged."""

    tokens: tuple[str, ...]  # the context
    levels: tuple[tuple[TreeNode, ...], ...]


def walk_through(model: Model, typed: str, position: int) -> Walk:
    """Score a typed word, and stand at a position in it. One past its end is taken as its last."""
    steps = score_word(model, typed).steps
    ids = tuple(step.target for step in steps[:-1])
    losses = tuple(step.surprise for step in steps)
    return Walk(model.vocabulary, ids, min(position, len(ids)), losses)


def _tokens_to_show(logits: Floats, *wanted: int) -> Ints:
    if len(logits) <= _WHOLE_ALPHABET:
        return np.arange(len(logits))
    return np.union1d(np.argsort(-logits, kind="stable")[:_LIKELIEST], wanted)


def _by_token(walk: Walk, about: str, tokens: Ints, *columns: Grid) -> Stage:
    """The output, from grids that hold one number [V] for every token."""
    title, size = "The next token", len(walk.vocabulary)
    if len(tokens) < size:
        title += f" ({len(tokens)} of {size:,})"
    rows = tuple(walk.vocabulary.labels[token] for token in tokens)
    grids = tuple(replace(column, values=column.values[tokens, None]) for column in columns)
    return Stage(title, about, rows, grids, tokens.tolist().index(walk.target))


def ending_in_softmax(walk: Walk, stages: list[Stage], logits: Floats) -> Insides:
    """These stages, followed by the logits and their softmax."""
    tokens = _tokens_to_show(logits, walk.target)
    about = "A last layer gives each token a score, its logit. Softmax turns the logits into p."
    probs = Grid("p", np.exp(log_softmax(logits)), shares=True)
    output = _by_token(walk, about, tokens, Grid("Logit", logits), probs)
    return Insides(tuple(stages), output)


def mixed_in(network: Insides, mixture: Mixture, names: list[str], walk: Walk) -> Insides:
    """The insides of one of a mixture's parts, with the odds of every part, by their names."""
    tokens = [walk.vocabulary.labels.index(label) for label in network.output.rows]

    def column(name: str, model: Model) -> Grid:
        log_probs = model.next_log_probs(model.after(walk.ids[: walk.position]))[0]
        return Grid(name, np.exp(log_probs[tokens, None]), shares=True)

    parts = [column(name, part) for name, part in zip(names, mixture.parts, strict=True)]
    blended = np.tensordot(mixture.shares, [part.values for part in parts], axes=1)
    grids = (network.output.grids[0], *parts, Grid("p", blended, shares=True))
    terms = [f"{share:.2f} × {name}" for share, name in zip(mixture.shares, names, strict=True)]
    about = f"Softmax turns the logits into the network’s probabilities. p is {' + '.join(terms)}."
    return replace(network, output=replace(network.output, about=about, grids=grids))


def table_insides(network: Model, walk: Walk) -> Insides:
    """The lecture's network, with the step that one transition would make it take."""
    vocabulary, context = walk.vocabulary, walk.context(network.context)
    logits = network.logits(as_contexts(context))[0].astype(np.float64)
    tokens = _tokens_to_show(logits, walk.target, context[-1])
    contexts = slice_contexts(context[:-1], tokens, network.context)
    one_hot = (contexts == context).all(axis=1)
    columns = tuple(vocabulary.labels[token] for token in tokens)
    picking = Stage(
        "A one-hot vector picks a row of W",
        "x is 1 for the context and 0 elsewhere, so x @ W is one row of W: the logits.",
        tuple(vocabulary.label(unpadded(row)) for row in contexts.tolist()),
        (
            Grid("x", one_hot[:, None].astype(np.float64), shares=True),
            Grid("W", network.logits(contexts)[:, tokens], columns=columns),
        ),
        int(one_hot.argmax()),
    )

    p = np.exp(log_softmax(logits))
    y = np.zeros(len(p))
    y[walk.target] = 1
    stepped = logits - (p - y)
    new_log_probs = log_softmax(stepped)
    output = _by_token(
        walk,
        "p is the softmax of the logits, and y is 1 for the token that really came next. The "
        "gradient is p − y, and a training step subtracts it from the logits.",
        tokens,
        Grid("Logit", logits),
        Grid("p", p, shares=True),
        Grid("y", y, shares=True),
        Grid("p − y", p - y),
        Grid("New logit", stepped),
        Grid("New p", np.exp(new_log_probs), shares=True),
    )
    remark = (
        f"One step on this transition alone, at a learning rate of 1, would lower it to "
        f"{abs(new_log_probs[walk.target]):.3f}. Training averages such steps over the list."
    )
    return Insides((picking,), output, remark)
