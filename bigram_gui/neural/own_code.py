"""A user's own network, as text. Nothing here runs it until they have allowed that."""

import ctypes
import hashlib
import re
import sys
import tokenize
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from bigram_gui.core.children import Call, ChildDied, in_child
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task

MAX_CHARACTERS = 200_000
SILENT_SECONDS = 60.0  # that one step of training or scoring may take
WITHHELD = (
    "This network is code from a saved file, and has not been allowed to run. If you trust it, "
    "add --run-code, or run_code=True in Python."
)
_FILE_NAME = "<own network>"


@dataclass(unsafe_hash=True)
class Code:
    """The source of a user's network, and whether they have allowed it to run."""

    text: str | type  # the class itself, where Python cannot find its source
    # Leave to run it is no part of the saved work, and is asked for again at each opening.
    allowed: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if isinstance(self.text, str) and len(self.text) > MAX_CHARACTERS:
            raise BigramError(f"A network's code can have {MAX_CHARACTERS:,} characters at most.")

    @property
    def why_withheld(self) -> str:
        return "" if self.allowed else WITHHELD

    def module_class(self) -> Any:
        if not self.allowed:
            raise BigramError(WITHHELD)
        return _class_in(self.text) if isinstance(self.text, str) else self.text


def read_code(path: Path) -> str:
    """Read a Python file's text, without running it."""
    try:
        with tokenize.open(path) as file:  # in the encoding that Python itself would use
            return Code(file.read(MAX_CHARACTERS + 1)).text  # type: ignore[return-value]
    except OSError as error:
        raise BigramError(f"Cannot read {path}: {error.strerror}.") from error
    except (SyntaxError, UnicodeError) as error:
        raise BigramError(f"{path.name} is not Python code in UTF-8.") from error


def run_guarded(call: Call, label: str) -> Task[Any]:
    """Run a call with a user's code in a child process. If that dies, the error names the line."""
    try:
        return (yield from in_child(call, label))
    except ChildDied as death:
        raise BigramError(cause_of(death, min(round(death.silence), call.seconds))) from death


def cause_of(death: ChildDied, seconds: float) -> str:
    """Say why a child process with a user's code ended, and at which line."""
    lines = re.findall(rf'"{_FILE_NAME}", line (\d+)', death.log)  # the innermost call first
    where = f"Line {lines[0]}: the" if lines else "The"
    if death.out_of_memory:
        return f"{death} Look in the code for a list that grows, or for a very large tensor."
    if death.timed_out:
        callers = [f"line {line}" for line in dict.fromkeys(lines) if line != lines[0]]
        around = f", here or around {' or '.join(callers[:3])}" if callers else ""
        return (
            f"{where} code was still running after {seconds:g} seconds, and was stopped. "
            f"Look for a loop that never ends{around}, or make the network smaller."
        )
    return f"{where} code crashed."


def line_of(error: BigramError | str) -> int | None:
    """The line of the code that a message is about."""
    line = re.match(r"Line (\d+):", str(error))
    return int(line[1]) if line else None


@lru_cache(maxsize=64)
def _class_in(text: str) -> Any:
    module = ModuleType(f"own_network_{hashlib.sha256(text.encode()).hexdigest()[:12]}")
    sys.modules[module.__name__] = module  # a dataclass looks its module up there
    try:
        compiled = compile(text, _FILE_NAME, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise BigramError(f"Line {line}: {message}.") from error
    vars(module)["print"] = _print_aside
    exec(compiled, vars(module))
    if not hasattr(module, "Net"):
        raise BigramError("The code has no class called Net. Write `class Net(nn.Module):`.")
    return module.Net


def _print_aside(*values: object, **options: Any) -> None:
    """Standard output is for a command's results, which a stray line would spoil."""
    print(*values, **{"file": sys.stderr, **options})


def forget_classes() -> None:
    """Make the next build run the code afresh, since it may keep state beside its class."""
    _class_in.cache_clear()


def interrupt_own_code(thread_id: int) -> None:
    """Raise an error in a thread, but only if it is inside a user's code, which may loop."""
    frame = sys._current_frames().get(thread_id)
    if frame and any(f.f_code.co_filename == _FILE_NAME for f, _ in traceback.walk_stack(frame)):
        thread, error = ctypes.c_ulong(thread_id), ctypes.py_object(SystemExit)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Turn an error in a user's code into a BigramError that names its line."""
    try:
        yield
    except BigramError:
        raise
    except (Exception, SystemExit) as error:
        steps = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in steps if frame.f_code.co_filename == _FILE_NAME]
        if not lines:
            raise
        raise BigramError(f"Line {lines[-1]}: {described(error)}") from error


def described(error: BaseException) -> str:
    """An error of a user's code in words, with a hint for the usual slips."""
    text = f"{type(error).__name__}: {str(error).strip()[:400]}".rstrip(": .") + "."
    if sizes := re.search(r"cannot be multiplied \(\d+x(\d+) and (\d+)x\d+\)", text):
        return f"A layer that takes {sizes[2]} numbers was given {sizes[1]}. ({text})"
    if "index out of range in self" in text:
        return f"An embedding was asked for a row that it does not have. ({text})"
    return text
