"""What format 1's release saved, and printed for counts and the lecture's network."""

import json
import re
import shlex
import shutil

import pytest
from pytest import approx

from bigram_gui.cli.main import main
from tests.helpers import FIXTURES

RELEASED = FIXTURES / "released"
OUTPUTS = json.loads((RELEASED / "outputs.json").read_text("utf-8"))
DECIMAL = re.compile(r"-?\d+\.\d+(?:e-?\d+)?")


def assert_holds(found, released, margin):
    """JSON may gain keys. All else is as released, but for rounding and the time taken."""
    if isinstance(released, dict):
        for key in released.keys() - {"seconds"}:
            assert_holds(found[key], released[key], margin)
    elif isinstance(released, list):
        for pair in zip(found, released, strict=True):
            assert_holds(*pair, margin)
    elif isinstance(released, float):
        assert found == approx(released, rel=margin, abs=margin)
    elif isinstance(released, str):
        assert DECIMAL.sub("#", found) == DECIMAL.sub("#", released)
        numbers = ([*map(float, DECIMAL.findall(text))] for text in (found, released))
        assert_holds(*numbers, margin)
    else:
        assert found == released


@pytest.mark.parametrize("line", OUTPUTS)
def test_a_released_command_prints_the_same(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(folder := shutil.copytree(RELEASED, tmp_path / "released"))
    assert main(shlex.split(line)) == 0
    found, released = capsys.readouterr().out, OUTPUTS[line]
    if line.startswith("export"):
        found = (folder / "out").read_text("utf-8")
    if "--json" in line:
        found, released = json.loads(found), json.loads(released)
    # A network's float32 sums differ a little between processors.
    assert_holds(found, released, 2e-4 if re.search("neural|mlp|blend", line) else 1e-7)
