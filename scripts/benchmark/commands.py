"""What a user waits for on a large list: whole commands, against the release."""

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmark.measure import Row
from scripts.benchmark.release import against_release, bigram

_WORDS = 320_000


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        words, arpa = Path(folder, "words.txt"), Path(folder, "words.arpa")
        draw = ("sample", "--model", "kneser-ney", "--unique", "--draw", "fast", "-n", _WORDS)
        words.write_bytes(bigram(*draw)[1])
        assert len(set(words.read_bytes().split())) == _WORDS

        for model, aim, runs in (("kneser-ney", 3, 3), ("best", 5, 1)):
            work = f"`fit --model {model}` on {_WORDS:,} words"
            fit = ("fit", "--data", words, "--model", model)
            yield against_release(work, aim, *fit, runs=runs, result=_without_seconds)

        def written(_printed: bytes) -> str:
            digest = hashlib.sha256(arpa.read_bytes()).hexdigest()
            arpa.unlink()
            return digest

        export = ("export", "--data", words, "--model", "kneser-ney", "--format", "arpa")
        work = "From those words to an ARPA file"
        yield against_release(work, 2.5, *export, "-o", arpa, result=written)


def _without_seconds(printed: bytes) -> list[bytes]:
    return [line for line in printed.splitlines() if not line.startswith(b"seconds")]
