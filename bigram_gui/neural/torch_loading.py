"""torch takes seconds to load, so it loads on first use."""

import ctypes
import importlib
import importlib.util
import os
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task

_LOADING = threading.Lock()  # a second job would hold the interpreter while it waited its turn


def preload_torch_on_windows() -> None:
    """Call before Qt loads: after it, c10.dll can fail to initialise (pytorch#166628)."""
    if sys.platform == "win32":
        with suppress(OSError):  # load_torch reports a broken install, when it matters
            ctypes.CDLL(str(_torch_library("c10.dll")))


def _torch_library(name: str) -> Path:
    spec = importlib.util.find_spec("torch")
    return Path((spec and spec.origin) or "").parent / "lib" / name


def why_no_torch() -> str:
    """Why networks cannot be used here, or "" if PyTorch is installed."""
    if sys.modules.get("torch") or importlib.util.find_spec("torch"):
        return ""
    return (
        "PyTorch is not installed, so networks cannot be trained or used here. It has no build "
        "for some systems, such as Intel Macs. Everything else works without it."
    )


def load_torch() -> Task[None]:
    """Import torch, or raise a BigramError that says why it cannot be."""
    yield Progress("Loading PyTorch")
    if reason := why_no_torch():
        raise BigramError(reason)
    if getattr(sys, "frozen", False):  # the bundle holds torch as bytecode, which is all we need
        warnings.filterwarnings("ignore", "Unable to retrieve source")
    # An LSTM keeps a compiled kernel for each shape of batch, by default 1,024 of them.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
    try:
        if sys.platform == "linux" and "torch" not in sys.modules:
            # An import holds the interpreter's lock while this library starts; a C call does not.
            with _LOADING:
                ctypes.CDLL(None).dlopen(bytes(_torch_library("libtorch_cpu.so")), os.RTLD_NOW)
        importlib.import_module("bigram_gui.neural.trainer")
    except (ImportError, OSError) as error:
        raise BigramError(
            f"PyTorch could not be loaded ({error}). Reinstall it to use networks; "
            "everything else works without it."
        ) from error
