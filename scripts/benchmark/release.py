"""Whole commands, start-up included, against the same commands of the released commit."""

import atexit
import compileall
import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from scripts.benchmark.measure import Row, faster

RELEASE = "a469069"
ROOT = Path(__file__).resolve().parents[2]


@cache
def _checkouts() -> tuple[Path, Path]:
    """This one and the release, both compiled, as an install leaves them."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder.name, filter="data")
    checkouts = ROOT, Path(folder.name)
    for checkout in checkouts:
        compileall.compile_dir(checkout / "bigram_gui", quiet=1)
    return checkouts


def bigram(*arguments: object, checkout: Path = ROOT) -> tuple[float, bytes]:
    """The processor time of one command, and what it printed."""
    command = [sys.executable, "-m", "bigram_gui.cli", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(checkout), "PYTHONUNBUFFERED": ""}
    before = os.times()
    done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)
    after = os.times()
    seconds = after.children_user - before.children_user
    return seconds + after.children_system - before.children_system, done.stdout


def against_release(
    work: str,
    aim: float,
    *arguments: object,
    runs: int = 3,
    result: Callable[[bytes], object] = bytes,
) -> Row:
    """`result` picks what must be the same on both sides, given what a command printed."""
    seconds: dict[Path, list[float]] = {checkout: [] for checkout in _checkouts()}
    results = []
    for _ in range(runs):
        for checkout, taken in seconds.items():  # in turns, so that a busy spell slows both
            spent, printed = bigram(*arguments, checkout=checkout)
            taken.append(spent)
            results.append(result(printed))
    assert all(each == results[0] for each in results), f"{work}: the release's result differs"
    ours, theirs = map(statistics.median, seconds.values())
    return faster(f"{work}, as a command, against {RELEASE}", ours, theirs, aim)
