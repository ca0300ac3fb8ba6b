"""Run by `scripts/run.py wheel-test`: the package, installed outside the checkout."""

import csv
import json
import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.helpers import FIXTURES, ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
# Python runs this as it starts. It reports from inside the real `bigram-gui`, and closes it.
ONLOOKER = """
import json, os
if os.environ.get("LOOK"):
    from PySide6.QtWidgets import QGraphicsView
    from bigram_gui.ui.shell import window

    def report(self, _file):
        self.go_to("Train")
        self.train.show_page("code")
        plotted = bool(self.train.findChildren(QGraphicsView))
        seen = self.status.words.text(), self.train.pages.code.editor.toPlainText()
        print(json.dumps([*seen, plotted, self.windowIcon().isNull(), window.__file__]))
        self.close()

    window.Window.greet = report
"""


@pytest.fixture(params=["wheel", "git"])
def programs(request, tmp_path):
    """A new environment with the package alone. It borrows the libraries of this one."""
    if request.param == "wheel":
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    else:
        source = f"git+{ROOT.as_uri()}"
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    folder = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    python = shutil.which("python", path=folder)
    subprocess.run([*PIP, "--python", python, "install", "--no-deps", source], check=True)
    packages = next((tmp_path / "env").rglob("site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    (packages / "sitecustomize.py").write_text(ONLOOKER)
    return folder


def test_both_programs_work_with_their_built_in_data(programs, display, tmp_path):
    def run(name, *arguments, **variables):
        command = [shutil.which(name, path=programs), *arguments]
        environment = os.environ | {"PYTHONPATH": ""} | variables
        output = subprocess.check_output(command, cwd=tmp_path, env=environment, timeout=120)
        return output.decode().strip()

    assert run("bigram", "sample", "-n", "2").split() == ["junide", "janasah"]
    assert "4408" in run("bigram", "info", "--built-in", "towns")
    run("bigram", "export", "--format", "script", "-o", "lesson.py")
    assert "import torch" in (tmp_path / "lesson.py").read_text("utf-8")
    assert "\nmesa," in run("bigram", "pseudowords", "mesa", "--built-in", "words-es")
    own = ("--built-in", "gods", "--model", "own", "--code", FIXTURES / "manual" / "net.py")
    swept = run("bigram", "sweep", *own, "--vary", "steps=150,200", "--seeds", "1")
    assert len({row["validation_nll"] for row in csv.DictReader(swept.splitlines())}) == 2

    words, code, plotted, no_icon, module = json.loads(run("bigram-gui", LOOK="1"))
    assert (words, plotted, no_icon) == ("US names 2018 · 32,178 words · 27 tokens", True, False)
    assert "class Table(nn.Module)" in code
    about = next(programs.parent.rglob("bigram_gui-*.dist-info"))
    assert "CC-BY-4.0" in (about / "METADATA").read_text("utf-8")
    assert (about / "licenses" / "data" / "licences" / "wordnet.txt").exists()
    assert Path(module).resolve().is_relative_to(tmp_path.resolve())
