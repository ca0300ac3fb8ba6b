"""Run by `scripts/run.py wheel-test`: the package, installed outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.helpers import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
# Python runs this as it starts. It reports from inside the real `bigram-gui`, and closes it.
ONLOOKER = """
import os
if os.environ.get("LOOK"):
    from bigram_gui.ui.shell import window

    def report(self, _file):
        print(self.status.words.text(), self.windowIcon().isNull(), window.__file__, sep="|")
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
        environment = os.environ | {"PYTHONUTF8": "1", "PYTHONPATH": ""} | variables
        output = subprocess.check_output(command, cwd=tmp_path, env=environment, timeout=120)
        return output.decode().strip()

    assert run("bigram", "sample", "-n", "2").split() == ["junide", "janasah"]
    assert "4408" in run("bigram", "info", "--built-in", "towns")
    run("bigram", "export", "--format", "script", "-o", "lesson.py")
    assert "import torch" in (tmp_path / "lesson.py").read_text("utf-8")
    words, no_icon, module = run("bigram-gui", LOOK="1").split("|")
    assert (words, no_icon) == ("US names 2018 · 32,178 words · 27 tokens", "False")
    assert Path(module).resolve().is_relative_to(tmp_path.resolve())
