"""The networks: one `nn.Module` a file, and each imports torch alone, so it can be copied whole.

`forward` takes ids [B, T] and gives logits [B, T, V]. Position t may use the ids up to t, and
predicts the next one. Id 0 is the boundary, which starts and ends every word.

A network may add either of these, for speed:
- `context`, if it sees only so many tokens, and with it `predict(windows)`.
- `step(ids, memory)`, which reads on from where it stopped. `memory` is None at first, and then a
  tensor or a tuple of tensors, each with the batch as its second axis, as torch's LSTM has it.
"""
