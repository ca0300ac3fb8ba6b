"""Internal. From a module to a model: one adapter, one learner, one trainer, the views inside.

`blueprint`, `network`, `run_state`, `own_code` and `torch_loading` do not import torch, so that
saved work opens without it. Import any other after `load_torch`.
"""
