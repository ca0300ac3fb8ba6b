"""The entry point of the window. It loads Qt only once it knows that there is a display."""

import ctypes
import gc
import io
import os
import sys
import traceback
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path

import bigram_gui
from bigram_gui.core.children import serve_if_child

NO_DISPLAY = "Bigram Lab cannot open a display. In a terminal, use the `bigram` command instead."
_LONGEST_MESSAGE = 2000
_ERROR_ICON = 0x10


def main(argv: Sequence[str] | None = None) -> int:
    serve_if_child()
    if sys.platform == "win32" and sys.stderr is None:
        return _without_console(argv)
    return _start(argv)


def _without_console(argv: Sequence[str] | None) -> int:
    """pythonw and the bundle's window have nowhere to print, so a failure gets a message box."""
    status: object = 1
    with redirect_stderr(io.StringIO()) as errors:
        try:
            status = _start(argv)
        except SystemExit as end:
            status = end.code
        except Exception:
            traceback.print_exc()
    if status:
        _show_error(errors.getvalue()[-_LONGEST_MESSAGE:])
    return 1 if status else 0


def _show_error(text: str) -> None:
    """With Windows' own box, since it may be Qt that failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "Bigram Lab could not start", _ERROR_ICON)


def _start(argv: Sequence[str] | None) -> int:
    parser = ArgumentParser("bigram-gui", description="Open Bigram Lab.", allow_abbrev=False)
    parser.add_argument("file", nargs="?", type=Path, help="a word list, or saved work")
    parser.add_argument("--version", action="version", version=bigram_gui.__version__)
    args = parser.parse_args(argv)
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, screens)):
        print(NO_DISPLAY, file=sys.stderr)
        return 1
    gc.disable()  # imports leave no garbage to look for, and the window brings its own collector
    from bigram_gui.neural.torch_loading import preload_torch_on_windows  # noqa: PLC0415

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
