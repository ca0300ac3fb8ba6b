"""Work in a child process, which can loop for ever or crash and take nothing with it."""

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, T, Task

_FLAG = "--child-process"
_SECONDS_TO_START = 120
_POLL_SECONDS = 0.02
_PACKAGE_FOLDER = str(Path(__file__).resolve().parents[2])


class ChildDied(BigramError):
    def __init__(self, log: str) -> None:
        self.log = log  # where each of its threads stood, as faulthandler writes that
        self.timed_out = log.startswith("Timeout")
        super().__init__("It took too long." if self.timed_out else "It crashed.")


def in_child(
    progress: Progress, seconds: float, function: Callable[..., T], *arguments: Any
) -> Task[T]:
    """The clock starts once the function's module is imported. A BigramError comes through."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "request").write_bytes(pickle.dumps((seconds, function, arguments)))
        # The bundle has no Python to start, so it starts itself.
        start = [] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
        paths = os.pathsep.join(filter(None, [_PACKAGE_FOLDER, os.environ.get("PYTHONPATH")]))
        child = subprocess.Popen(
            [sys.executable, *start, _FLAG, name],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": paths},
        )
        try:
            for _ in range(round((_SECONDS_TO_START + seconds) / _POLL_SECONDS)):
                yield progress
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
                    break
        finally:
            child.kill()
            child.wait()
        if not (folder / "result").exists():
            log = folder / "log"
            raise ChildDied(log.read_text("utf-8", "replace") if log.exists() else "")
        result: T = pickle.loads((folder / "result").read_bytes())
    if isinstance(result, BigramError):
        raise result
    return result


def serve_if_child() -> None:
    """The child's side. It ends itself when its time is up, even if its parent has gone."""
    if sys.argv[1:2] != [_FLAG]:
        return
    folder = Path(sys.argv[2])
    seconds, function, arguments = pickle.loads((folder / "request").read_bytes())
    with (folder / "log").open("w") as log:
        faulthandler.enable(log)
        faulthandler.dump_traceback_later(seconds, file=log, exit=True)
        try:
            result = function(*arguments)
        except BigramError as error:
            result = BigramError(str(error))
        (folder / "draft").write_bytes(pickle.dumps(result))
        (folder / "draft").rename(folder / "result")
        os._exit(0)  # at once, and whatever threads the work has left behind


if __name__ == "__main__":
    serve_if_child()
