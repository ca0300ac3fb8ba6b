"""A trained recurrent network. Its weights are laid out as torch's LSTM, GRU and RNN have them."""

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.models.layers import Shapes, linear, linear_shapes, norm_shapes, sigmoid
from bigram_gui.core.models.networks import Trace
from bigram_gui.core.models.sequence import SequenceNetwork

SCORES_PER_UNIT = {"lstm": 4, "gru": 3, "plain": 1}


def lstm_cell(scores: Floats, cell: Floats, trace: Trace) -> tuple[Floats, Floats]:
    """scores [B, 4 × width], from the input and the state together -> the new state and cell."""
    write, keep, candidate, show = np.split(scores, 4, axis=1)
    write, keep, show = sigmoid(write), sigmoid(keep), sigmoid(show)
    cell = keep * cell + write * np.tanh(candidate)
    trace |= {"input gate": write, "forget gate": keep, "output gate": show, "cell": cell}
    return show * np.tanh(cell), cell


def gru_cell(from_input: Floats, from_state: Floats, state: Floats, trace: Trace) -> Floats:
    """Scores [B, 3 × width] from the input, and the same from the state -> the new state."""
    input_reset, input_keep, input_candidate = np.split(from_input, 3, axis=1)
    state_reset, state_keep, state_candidate = np.split(from_state, 3, axis=1)
    reset = sigmoid(input_reset + state_reset)
    keep = sigmoid(input_keep + state_keep)
    candidate = np.tanh(input_candidate + reset * state_candidate)
    trace |= {"reset gate": reset, "update gate": keep}
    new_state: Floats = keep * state + (1 - keep) * candidate
    return new_state


class RecurrentNetwork(SequenceNetwork):
    """Its memory is its state [B, width]. An LSTM's cell stands beside that: [B, 2 × width]."""

    @property
    def width(self) -> int:
        return int(self.weights["state.weight"].shape[1])

    @property
    def cell(self) -> str:
        scores = len(self.weights["state.weight"]) // self.width
        return next(cell for cell, count in SCORES_PER_UNIT.items() if count == scores)

    def blank_memory(self) -> Floats:
        return np.zeros((1, 2 * self.width if self.cell == "lstm" else self.width), np.float32)

    def read(self, memory: Floats, tokens: Ints, trace: Trace) -> tuple[Floats, Floats]:
        w, state = self.weights, memory[:, : self.width]
        trace["embedding"] = embedded = w["embedding.weight"][tokens]
        from_input = linear(embedded, w, "input")
        from_state = linear(state, w, "state")
        if self.cell == "lstm":
            state, cell = lstm_cell(from_input + from_state, memory[:, self.width :], trace)
            memory = np.hstack([state, cell])
        elif self.cell == "gru":
            memory = state = gru_cell(from_input, from_state, state, trace)
        else:
            memory = state = np.tanh(from_input + from_state)
        trace["state"] = state
        return memory, state


def rnn_shapes(size: int, cell: str, embedding: int, width: int) -> Shapes:
    scores = SCORES_PER_UNIT[cell] * width
    return {
        "embedding.weight": (size, embedding),
        **linear_shapes("input", embedding, scores),
        **linear_shapes("state", width, scores),
        **norm_shapes("norm", width),
        **linear_shapes("output", width, size),
    }
