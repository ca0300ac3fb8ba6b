import inspect
import json
import re

import pytest
import torch

from bigram_gui.cli.main import main
from bigram_gui.neural import formulas
from tests.helpers import FIXTURES


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    path = tmp_path_factory.mktemp("exercise") / "homework.ipynb"
    main(["export", "--format", "exercise", "--data", str(FIXTURES / "elves.txt"), "-o", str(path)])
    cells = json.loads(path.read_text("utf-8"))["cells"]
    return [cell["source"] for cell in cells if cell["cell_type"] == "code"]


@pytest.fixture(autouse=True)
def usual_precision():
    yield
    torch.set_default_dtype(torch.float32)


def run(cells, capsys, *, solved=True, slip=("", "")):
    """A solved one has the app's own formulas in place of the functions with blanks."""

    def solution(blank):
        return inspect.getsource(getattr(formulas, blank[1])).replace(*slip)

    names = {}
    with torch.random.fork_rng():
        for cell in cells:
            filled = re.sub(r"(?s)\Adef (\w+_backward).*?return .*?\n", solution, cell)
            exec(filled if solved else cell, names)
    return capsys.readouterr().out


def test_the_solutions_pass_every_check_and_train_the_network(cells, capsys):
    printed = run(cells, capsys)
    assert (printed.count("✓"), printed.count("✗")) == (9, 0)
    first, last = re.search(r"5 of 5 are right.\n.* from (\S+) to (\S+)\.", printed).groups()
    assert float(last) < float(first) - 1.5


def test_a_tensor_that_the_student_makes_has_the_right_type(cells, capsys):
    own = "def embedding_backward(ids, C, dy): return torch.zeros(C.shape).index_add(0, ids, dy)\n"
    cells = [re.sub(r"(?s)\Adef embedding_backward.*?return dC\n", own, cell) for cell in cells]
    cells = [f"\n{cell}" if cell.startswith(own) else cell for cell in cells]  # so that it stays
    assert "5 of 5 are right." in run(cells, capsys)


def test_blanks_fail_every_check_and_say_so(cells, capsys):
    printed = run(cells, capsys, solved=False)
    assert (printed.count("is not filled in yet."), printed.count("✓")) == (9, 0)
    assert "0 of 5 are right." in printed


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        ((") / N", ")"), "dlogits is nearly there: it is 32 times what it should be."),
        (("dy.T @ x", "x.T @ dy"), "dW has the shape [64, "),
        (("dy @ W", "W @ dy"), "linear_backward stopped at a RuntimeError: mat1 and mat2"),
        (("return dx, dW, db", "return dx"), "linear_backward should return dx, dW, db."),
        (("(1 - y**2) * dy", "1"), "dx should be a tensor, not int."),
        (("y**2", "y"), "dx has the right shape, but is off by up to"),
        (("gain / std", "1 / std"), "dx has the right shape"),
        (("] += ", "] = "), "dC has the right shape"),
    ],
)
def test_a_slip_fails_its_own_check_alone_with_a_hint(cells, capsys, slip, told):
    printed = run(cells, capsys, slip=slip)
    assert (f"✗ {told}" in printed, printed.count("✗")) == (True, 1)
    assert "4 of 5 are right.\nStill to do" in printed
