"""What can be known about the bundle without building it."""

import subprocess
import sys

from bigram_gui.paths import DATA, RESOURCES
from scripts.bundle import UNUSED_MODULES, is_needed

WITHOUT_THEM = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))  # None makes an import fail
from bigram_gui.cli.main import main
for kind in ("neural", "mlp", "rnn", "transformer", "starter"):
    assert main(["fit", "--built-in", "dinosaurs", "--model", kind, "--steps", "2"]) == 0
assert main(["names", "--built-in", "dinosaurs", "-n", "2"]) == 0

import torch
x = torch.ones(1, 2, 4, requires_grad=True)
y, _ = torch.nn.MultiheadAttention(4, 1, batch_first=True)(x, x, x, torch.tensor([[False, True]]))
torch.autograd.grad(y, x, torch.ones_like(y))
"""


def test_networks_train_and_step_back_without_the_modules_that_are_left_out():
    subprocess.run([sys.executable, "-c", WITHOUT_THEM, *UNUSED_MODULES], check=True)


def test_none_of_our_own_files_is_left_out():
    files = [path.relative_to(top.parent) for top in (DATA, RESOURCES) for path in top.rglob("*")]
    assert len(files) > 80
    assert [path for path in files if not is_needed(f"bigram_gui/{path}")] == []
