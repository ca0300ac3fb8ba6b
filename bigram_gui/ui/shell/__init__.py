"""The window around the tabs: menus, documents, jobs and recovery."""

import builtins

import PySide6.QtCore  # noqa: F401

# PySide hooks every later import, to read its source in search of `__feature__`, which we never
# use. That slows the start, and keeps 30 MB of PyTorch's text in memory.
builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)
