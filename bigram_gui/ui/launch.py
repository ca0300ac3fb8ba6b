"""The entry point of the window. It loads Qt only once it knows that there is a display."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import bigram_gui
from bigram_gui.kinds.torch_loading import preload_torch_on_windows

NO_DISPLAY = "Bigram Lab cannot open a display. In a terminal, use the `bigram` command instead."


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("bigram-gui", description="Open Bigram Lab.", allow_abbrev=False)
    parser.add_argument("file", nargs="?", type=Path, help="a word list, or saved work")
    parser.add_argument("--version", action="version", version=bigram_gui.__version__)
    args = parser.parse_args(argv)
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, screens)):
        print(NO_DISPLAY, file=sys.stderr)
        return 1
    preload_torch_on_windows()
    try:
        from bigram_gui.ui.shell.app import run  # noqa: PLC0415
    except ImportError as error:
        print(
            f"Bigram Lab cannot load Qt ({error}). The `bigram` command needs no Qt.",
            file=sys.stderr,
        )
        return 1
    return run(args.file, NO_DISPLAY)
