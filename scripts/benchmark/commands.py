"""What a user waits for on a large list: whole commands, start-up included."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmark.measure import Row

_WORDS = 320_000


def bigram(*arguments: object) -> float:
    """The processor time of one command."""
    before = os.times()
    command = [sys.executable, "-m", "bigram_gui.cli", *map(str, arguments)]
    subprocess.run(command, capture_output=True, check=True)
    after = os.times()
    seconds = after.children_user - before.children_user
    return seconds + after.children_system - before.children_system


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        words, arpa = Path(folder, "words.txt"), Path(folder, "words.arpa")
        draw = ("sample", "--model", "kneser-ney", "--unique", "--draw", "fast", "-n", _WORDS)
        bigram(*draw, "-o", words)
        assert len(set(words.read_bytes().split())) == _WORDS

        fit = ("--data", words, "--model")
        commands = {
            "100,000 names with the default draw rule": ("sample", "-n", 100_000),
            f"`fit --model kneser-ney` on {_WORDS:,} words": ("fit", *fit, "kneser-ney"),
            "`fit --model best` on them": ("fit", *fit, "best"),
            "From them to an ARPA file": (
                *("export", *fit, "kneser-ney"),
                *("--format", "arpa", "--replace", "-o", arpa),
            ),
        }
        for work, arguments in commands.items():
            yield Row(work, f"{statistics.median(bigram(*arguments) for _ in range(3)):.2f} s")
