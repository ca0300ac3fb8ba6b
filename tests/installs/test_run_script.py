"""scripts/run.py, with a stand-in for pip."""

import ast
import os
import sys
import zipfile

import pytest

from scripts import run
from tests.helpers import linux_only


class Pip:
    def __init__(self):
        self.refused, self.installed = set(), []

    def install(self, *arguments):
        asks_for_torch = "-e" in arguments and "--no-deps" not in arguments
        if "all" in self.refused or ("torch" in self.refused and asks_for_torch):
            return False
        self.installed += [*arguments, "torch"] if asks_for_torch else arguments
        return True


@pytest.fixture
def pip(monkeypatch, tmp_path):
    def make_environment():
        run.ENVIRONMENT.mkdir()
        run.PYTHON.touch()

    pip = Pip()
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / "env")
    monkeypatch.setattr(run, "PYTHON", tmp_path / "env" / "python")
    monkeypatch.setattr(run, "make_environment", make_environment)
    monkeypatch.setattr(run, "pip_has_sources", lambda: True)
    monkeypatch.setattr(run, "pip_install", pip.install)
    monkeypatch.setattr(run, "has_torch", lambda: "torch" in pip.installed)
    return pip


def test_without_torch_the_rest_is_installed_and_the_user_is_told(pip, capsys):
    pip.refused = {"torch"}
    run.install_python_packages("")
    assert any(name.startswith("numpy") for name in pip.installed)
    assert not any(name.startswith("torch") for name in pip.installed)
    assert "PyTorch is not installed" in capsys.readouterr().err


def test_a_second_run_installs_nothing(pip, capsys):
    run.install_python_packages("")
    assert run.WITHOUT_TORCH not in capsys.readouterr().err
    pip.installed.clear()
    run.install_python_packages("")
    assert not pip.installed


@pytest.mark.parametrize("was_there", [False, True])
def test_a_failed_install_removes_only_an_environment_that_it_made(pip, was_there):
    if was_there:
        run.make_environment()
    pip.refused = {"all"}
    with pytest.raises(SystemExit, match="The install failed"):
        run.install_python_packages("")
    assert run.ENVIRONMENT.exists() == was_there


@linux_only
def test_the_cpu_build_is_taken_where_pip_has_no_sources_of_its_own(monkeypatch, tmp_path, capfd):
    """With the real pip, and a folder in place of PyTorch's index."""
    version = run.PINS.read_text().split("\ntorch==")[1].split()[0] + "+cpu"
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / "env")
    monkeypatch.setattr(run, "PYTHON", tmp_path / "env" / "bin" / "python")
    monkeypatch.setattr(run, "CPU_TORCH_INDEX", (tmp_path / "index").as_uri())
    run.make_environment()
    run.prefer_cpu_torch()
    assert "the usual one follows" in capfd.readouterr().err

    (folder := tmp_path / "index" / "torch").mkdir(parents=True)
    name, about = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
    (folder / "index.html").write_text(f'<a href="{name}">{name}</a>')
    with zipfile.ZipFile(folder / name, "w") as wheel:
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{about}/RECORD", "")
    with monkeypatch.context() as patch:
        patch.setenv("PIP_FIND_LINKS", str(tmp_path))
        run.prefer_cpu_torch()
    assert not any(run.ENVIRONMENT.rglob(about))
    assert "CUDA" in capfd.readouterr().err
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", (tmp_path / "other").as_uri())
    run.prefer_cpu_torch()
    assert any(run.ENVIRONMENT.rglob(about))


def test_a_new_environment_asks_for_the_cpu_build_before_all_else(pip, monkeypatch):
    monkeypatch.setattr(run, "prefer_cpu_torch", lambda: pip.installed.append("cpu"))
    run.install_python_packages("")
    assert pip.installed[:2] == ["cpu", "-e"]


@pytest.mark.parametrize("minor", [9, 15])
def test_another_python_is_told_the_range(pip, monkeypatch, minor):
    monkeypatch.setattr(sys, "version_info", (3, minor, 0))
    with pytest.raises(SystemExit, match=f"needs Python 3.11 to 3.14, and this is 3.{minor}"):
        run.require_a_known_python()


def test_an_old_python_can_read_the_script():
    tree = ast.parse((run.ROOT / "scripts" / "run.py").read_text("utf-8"), feature_version=(3, 7))
    assert ast.unparse(tree.body[1]) == "from __future__ import annotations"
