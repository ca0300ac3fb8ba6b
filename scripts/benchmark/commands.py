"""What a user waits for on a large list: whole commands, start-up included."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bigram_gui.paths import DATA
from scripts.benchmark.measure import Row, timed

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
        words = Path(folder, "words.txt")
        draw = ("sample", "--model", "kneser-ney", "--unique", "--draw", "fast", "-n", _WORDS)
        bigram(*draw, "-o", words)
        assert len(set(words.read_bytes().split())) == _WORDS

        fit = ("--data", words, "--model")
        commands = {
            "100,000 names with the default draw rule": ("sample", "-n", 100_000),
            f"`fit --model kneser-ney` on {_WORDS:,} words": ("fit", *fit, "kneser-ney"),
            "`fit --model best` on them": ("fit", *fit, "best"),
        }
        for work, arguments in commands.items():
            yield Row(work, f"{statistics.median(bigram(*arguments) for _ in range(3)):.2f} s")
        yield _against_kenlm(words, aim=1)
        yield _against_kenlm(Path(shutil.copy(DATA / "names.txt", folder)), aim=2)


def _against_kenlm(words: Path, aim: float) -> Row:
    """By the clock, since lmplz uses both cores. The quickest of five turns counts."""
    lines = words.read_text("utf-8").split()
    work = f"From {len(lines):,} words to an ARPA file, against KenLM's `lmplz -o 6`"
    if not shutil.which("lmplz"):
        return Row(work, "skipped: lmplz is not installed")
    spaced, arpa = words.with_suffix(".spaced"), words.with_suffix(".arpa")
    spaced.write_text("".join(" ".join(word) + "\n" for word in lines), "utf-8")
    export = ("export", "--data", words, "--model", "kneser-ney", "--format", "arpa", "--replace")
    lmplz = ["lmplz", "-o", "6", "--discount_fallback", "-S", "500M", "--text", str(spaced)]
    sides = (
        lambda: bigram(*export, "-o", arpa),
        lambda: subprocess.run([*lmplz, "--arpa", arpa], capture_output=True, check=True),
    )
    ours, theirs = map(
        min, zip(*([timed(side)[0] for side in sides] for _ in range(5)), strict=True)
    )
    measured = f"{ours / theirs:.2f} × its time ({ours:.2f} s against {theirs:.2f} s)"
    return Row(work, measured, f"{aim:g} ×", ours <= aim * theirs)
