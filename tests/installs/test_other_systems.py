"""What only Windows and macOS do, played by stand-ins."""

import errno
import importlib.util
import io
import shlex
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock
from xml.etree import ElementTree

import pytest

from bigram_gui import BigramError
from bigram_gui.cli import main as command_line
from bigram_gui.core.progress import finish
from bigram_gui.files import shortcut
from bigram_gui.neural.torch_loading import load_torch
from bigram_gui.ui import launch


@pytest.fixture
def libraries(monkeypatch, tmp_path):
    """pyshortcuts and pythoncom, which record their calls in one order."""
    both = MagicMock()
    link = SimpleNamespace(startmenu_dir=tmp_path, target="Bigram_Lab.lnk")
    both.pyshortcuts.make_shortcut.side_effect = lambda *_, **__: (tmp_path / link.target).touch()
    both.pyshortcuts.shortcut.shortcut.return_value = link
    monkeypatch.setitem(sys.modules, "pyshortcuts", both.pyshortcuts)
    monkeypatch.setitem(sys.modules, "pyshortcuts.shortcut", both.pyshortcuts.shortcut)
    monkeypatch.setitem(sys.modules, "pythoncom", both.pythoncom)
    monkeypatch.setattr(shortcut, "_FREEDESKTOP", False)
    return both


def test_a_macos_launcher_survives_any_folder_name(libraries, monkeypatch):
    python = "/Users/me/Tom's <R&D> work/bin/python"
    monkeypatch.setattr(shortcut, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(shortcut, "_command", lambda: [python, "-m", "bigram_gui.ui"])
    finish(shortcut.add_shortcut())
    pasted = libraries.pyshortcuts.make_shortcut.call_args.kwargs["executable"]
    assert shlex.split(ElementTree.fromstring(f"<string>{pasted}</string>").text) == [python]


def test_a_windows_launcher_is_made_with_com_set_up(libraries, monkeypatch):
    monkeypatch.setattr(shortcut, "sys", SimpleNamespace(platform="win32", executable="python.exe"))
    finish(shortcut.add_shortcut())
    calls = [call[0].rpartition(".")[2] for call in libraries.mock_calls]
    assert calls[:3] == ["CoInitialize", "make_shortcut", "CoUninitialize"]
    assert calls[3:] == ["CoInitialize", "get_folders", "shortcut", "CoUninitialize"]


def test_the_launcher_has_the_apps_own_name(libraries, tmp_path):
    for _ in range(2):
        finish(shortcut.add_shortcut())
    assert [path.name for path in tmp_path.iterdir()] == ["Bigram Lab.lnk"]
    finish(shortcut.remove_shortcut())
    assert not any(tmp_path.iterdir())


def test_windows_closed_pipe_ends_quietly(monkeypatch, tmp_path, capsys):
    class ClosedPipe(io.TextIOWrapper):
        def writelines(self, _lines):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe((tmp_path / "out").open("wb")) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(command_line, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
        assert command_line.main(["words"]) == 0
    assert capsys.readouterr().err == ""


def test_with_no_console_a_failure_to_start_is_shown(monkeypatch):
    shown = []
    monkeypatch.setattr(launch, "_show_error", shown.append)
    assert launch._without_console(["--version"]) == 0
    assert launch._without_console(["--colour"]) == 1
    monkeypatch.setattr(launch, "_start", lambda _: 1 / 0)
    assert launch._without_console([]) == 1
    assert "unrecognized arguments: --colour" in shown[0]
    assert "ZeroDivisionError" in shown[1]


def test_training_says_that_torch_is_missing(monkeypatch):
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    monkeypatch.setattr(importlib.util, "find_spec", lambda _name: None)
    with pytest.raises(BigramError, match="PyTorch is not installed"):
        finish(load_torch())
