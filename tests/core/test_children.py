import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from bigram_gui.core import children
from bigram_gui.core.children import Call, ChildDied, in_child
from bigram_gui.core.errors import BigramError, require_range
from bigram_gui.core.progress import finish
from tests.helpers import linux_only


def side_by_side(calls):
    return children.side_by_side([*map(in_child, calls)], at_once=2)


def test_children_are_used_again_unless_a_call_must_be_alone():
    shared = finish(side_by_side([Call(os.getpid)] * 6))
    assert len({*shared} - {os.getpid()}) == 2
    alone, *others = finish(side_by_side([Call(os.getpid, alone=True), *[Call(os.getpid)] * 3]))
    assert alone not in others


def test_a_call_that_fails_takes_no_other_with_it():
    calls = [
        Call(time.sleep, (60,), seconds=0.1),
        Call(os._exit, (3,)),
        Call(require_range, ("It", 5, 0, 1)),
        Call(print, ("which must not reach the pipe",)),
        Call(abs, (-2,)),
    ]
    late, crashed, refused, *results = finish(side_by_side(calls))
    assert (late.timed_out, crashed.timed_out, results) == (True, False, [None, 2])
    assert (type(crashed), type(refused)) == (ChildDied, BigramError)


def test_work_that_stops_its_own_clock_is_ended_all_the_same(monkeypatch):
    monkeypatch.setattr(children, "_SECONDS_TO_END", 0.1)
    code = "import faulthandler, time; faulthandler.cancel_dump_traceback_later(); time.sleep(60)"
    (death,) = finish(side_by_side([Call(exec, (code,), seconds=0.1)]))
    assert death.timed_out


@linux_only
def test_cancelling_ends_the_children():
    task = side_by_side([Call(time.sleep, (60,)), Call(os.getpid), Call(time.sleep, (60,))])
    pid = next(progress.partial[1] for progress in task if progress.partial)
    next(task)  # in which that child takes the third call
    task.close()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_child_ends_when_its_parent_has_gone():
    command = [sys.executable, "-m", children.__name__, "--child-process"]
    assert subprocess.run(command, input=b"", capture_output=True, check=False).returncode == 0


def test_a_child_that_takes_too_much_memory_is_ended(monkeypatch):
    monkeypatch.setattr(children, "_memory_limit", lambda: 2**27)
    monkeypatch.setattr(children, "_waiting", [])
    code = "import time; kept = b'x' * 2**27; time.sleep(60)"
    with pytest.raises(ChildDied, match=r"more than 0\.1 GB"):
        finish(in_child(Call(exec, (code,), seconds=60)))


def test_a_looping_child_dies_with_a_parent_that_is_killed():
    loop = "import os; print(os.getpid())\nwhile True: pass"
    script = f"from {children.__name__} import *; finish(in_child(Call(exec, ({loop!r},))))"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stderr.readline()))
        parent.kill()
    deadline = time.monotonic() + 20
    try:
        with suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.01)
    finally:
        with suppress(psutil.NoSuchProcess):
            child.kill()
