"""The real program under a window manager, on a small screen, with GTK's own dialogs."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from ctypes.util import find_library
from pathlib import Path

import pytest

from scripts.display import virtual_display
from tests.helpers import ROOT

NEEDED = [*map(shutil.which, ("Xvfb", "openbox", "xdotool")), find_library("gtk-3")]
pytestmark = pytest.mark.skipif(not all(NEEDED), reason="needs Xvfb, openbox, xdotool and GTK 3")


@contextmanager
def running(command, environment, **options):
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_window_fits_and_gtks_save_dialog_replaces_nothing_unasked(tmp_path, home):
    (old := tmp_path / "work.bigram").write_bytes(b"before")
    (tmp_path / "work-2.bigram").touch()  # or GTK would complete the name as it is typed
    with virtual_display("1366x768") as variables:
        environment = os.environ | variables | {"XDG_CURRENT_DESKTOP": "XFCE", "NO_AT_BRIDGE": "1"}
        environment |= {"GSETTINGS_BACKEND": "memory", "XDG_CONFIG_HOME": str(home)}

        def xdotool(*arguments):
            command = ["xdotool", *arguments]
            return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

        def title():
            return xdotool("getactivewindow", "getwindowname")

        def wait_for(start):
            until(lambda: title().startswith(start))

        def is_asked_after_enter():
            if title() == "Save\n":  # GTK drops an Enter that comes while it lists the folder
                xdotool("key", "Return", "sleep", "2")
            return title() == "Bigram Lab\n"

        def save_as_work():
            wait_for("US names")
            xdotool("key", "ctrl+s")
            wait_for("Save")
            xdotool("key", "ctrl+a", "type", "work")
            until(is_asked_after_enter)

        quiet = {"stderr": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        program = [sys.executable, ROOT / "main.py"]
        with (
            running(["openbox"], environment, **quiet),
            running(program, environment, cwd=tmp_path) as app,
        ):
            wait_for("US names")
            place = dict(
                line.split("=")
                for line in xdotool("getactivewindow", "getwindowgeometry", "--shell").split()
            )
            assert int(place["HEIGHT"]) <= 768 - 30  # room for the title bar
            save_as_work()
            assert "libgtk-3" in Path(f"/proc/{app.pid}/maps").read_text()
            xdotool("key", "Return")  # a second Enter must not destroy the file
            wait_for("US names")
            assert old.read_bytes() == b"before"
            save_as_work()
            xdotool("key", "Tab", "space")
            wait_for("work.bigram")
    assert old.read_bytes() != b"before"
    assert not (home / "errors.log").exists()
