"""Work that never ends holds up neither a save nor a quit."""

import threading

from bigram_gui.core.progress import Progress, finish
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.neural.own_code import Code, explaining_errors
from bigram_gui.ui import jobs
from bigram_gui.ui.shell import open_project as shell
from tests.ui.user import until


def waiting_for(event, began):
    yield Progress("Working")
    began.set()
    event.wait(60)
    return lambda words: words


def test_a_save_and_a_quit_have_deadlines(window, tmp_path, monkeypatch):
    monkeypatch.setattr(shell, "_SAVING_WAIT_MS", 50)
    monkeypatch.setattr(jobs, "_QUIT_MS", 50)
    workspace, end, began = window.workspace, threading.Event(), threading.Event()
    workspace.rename(workspace.current.id, "Mine")
    workspace.edit_slowly("Wait", lambda _: waiting_for(end, began))
    until(began.is_set)
    window.documents.save_to(path := tmp_path / "a.bigram")
    until(lambda: workspace.path)
    assert finish(open_project(path)).chosen.current.name == "Mine"
    assert "Save again" in window.notice.text()

    window.close_without_asking()
    (stuck,) = workspace.jobs._running
    end.set()
    assert stuck.wait(10_000)


def test_cancelling_ends_a_loop_in_a_users_code(window):
    began = threading.Event()
    code = Code("def Net(began):\n    began.set()\n    while True:\n        pass", allowed=True)

    def score():
        with explaining_errors():
            code.module_class()(began)

    lane = jobs.Lane(window.workspace.jobs)
    lane.start(jobs.task_of(score), print)
    until(began.is_set)
    lane.cancel()
    until(lambda: window.workspace.jobs.idle)
