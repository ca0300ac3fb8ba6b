"""The phases of a run, with no window."""

import numpy as np
import pytest

from bigram_gui import MLP, BigramError, Counts, Neural, Own
from bigram_gui.core import children
from bigram_gui.core.progress import finish
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.project.train_requests import TrainRequest
from bigram_gui.project.training_run import TrainingRun
from tests.helpers import fit, project_of


class Bench:
    """A list for the run, and a worker that works only when it is told to."""

    def __init__(self, dataset):
        self.chosen = project_of(fit(Counts(), dataset)).chosen
        self.job, self.watchers = None, []
        self.run = TrainingRun(self, self, lambda: None)
        self.run.live.paced = False

    def change_list(self, _label, edit):
        self.chosen = edit(self.chosen)

    def start(self, *job):
        self.job = job

    def cancel(self):
        self.job = None

    def when_idle(self, then):
        self.watchers.append(then)

    def work(self, until=lambda: False):
        while self.job and not until():
            task, done, failed, progressed = self.job
            try:
                progressed(next(task))
            except (StopIteration, BigramError) as end:
                self.job = None
                done(end.value) if isinstance(end, StopIteration) else failed(end)
        while self.watchers and not self.job:
            self.watchers.pop()()
        return self.run.phase

    def begin(self, recipe):
        self.run.start(TrainRequest(recipe))
        assert self.run.phase == "preparing"
        return self.work(until=lambda: self.run.phase == "running")


@pytest.fixture
def bench(few_names):
    return Bench(finish(few_names.with_validation()))


@pytest.mark.parametrize("recipe", [Neural(steps=20), MLP(steps=20, width=8)], ids=str)
def test_stepping_pausing_and_stopping_do_not_change_where_it_ends(bench, recipe):
    run = bench.run
    run.start(TrainRequest(recipe), at_most=3)
    assert (bench.work(), run.step) == ("paused", 3)
    for ask, phase in ((run.pause, "paused"), (run.stop, "done")):
        run.go_on(None)
        assert bench.work(until=lambda: run.phase == "running") == "running"
        ask()
        assert (bench.work(), run.step < 20) == (phase, True)
    run.go_on(999)
    assert (bench.work(), run.step, len(bench.chosen.models)) == ("done", 20, 2)
    unbroken = fit(recipe, bench.chosen.dataset)
    assert np.array_equal(bench.chosen.current.history.loss, unbroken.history.loss)
    run.go_on(5)
    assert (bench.work(), run.step, run.end) == ("done", 25, 25)


@pytest.mark.parametrize(("user_pauses", "phase"), [(False, "done"), (True, "paused")])
def test_a_halt_is_resumed_but_the_users_pause_stands(bench, user_pauses, phase):
    bench.begin(Neural(steps=9))
    if user_pauses:
        bench.run.pause()
    bench.run.halt(bench.run.resume)
    bench.work()
    assert (bench.work(), len(bench.chosen.models)) == (phase, 2)


def test_a_pause_before_the_first_step_leaves_nothing(bench):
    bench.run.start(TrainRequest(Neural()))
    bench.run.pause()
    assert (bench.work(), len(bench.chosen.models)) == ("idle", 1)


def test_it_follows_its_model_out_of_the_list_and_back_to_an_earlier_state(bench):
    run = bench.run
    bench.begin(Neural(steps=4))
    bench.work()
    earlier = bench.chosen
    run.go_on(4)
    bench.work()
    assert run.keep_up() is None
    bench.chosen = earlier
    run.recall(run.keep_up())
    assert (run.phase, run.step) == ("done", 4)
    bench.chosen = earlier.deleting(earlier.current_id)
    run.keep_up()
    assert (run.phase, run.step) == ("idle", 0)


def faulty(fault):
    """Own code that passes its trial, and does this at step 300. Each step calls it once."""
    count = "        self.calls = getattr(self, 'calls', 0) + self.training\n"
    lines = f"{count}        if self.calls == 300:\n            {fault}\n        x = self.embedding"
    text = FIRST_CODE.replace("        x = self.embedding", lines)
    line = text[: text.index(fault)].count("\n") + 1
    return Own(text, steps=1000, batch_size=8), line


def test_an_error_keeps_the_curve_and_the_best_weights(bench):
    recipe, line = faulty("1 / 0")
    bench.begin(recipe)
    assert (bench.work(), bench.run.step) == ("done", 299)
    assert bench.run.problem.startswith(f"Line {line}: ZeroDivisionError: division by zero.")
    assert "at step 300" in bench.run.problem
    counts, kept = bench.chosen.models
    assert (len(kept.history), bench.chosen.current) == (299, counts)
    assert kept.validation_nll < kept.history.validation[0, 1]


def test_stop_ends_an_endless_loop_and_keeps_the_run(bench, monkeypatch):
    monkeypatch.setattr(children, "_SECONDS_TO_STOP", 0.3)
    children.printed.clear()
    recipe, line = faulty("print('here'); exec('while True: pass')")
    bench.begin(recipe)
    bench.work(until=lambda: "here" in children.printed)
    bench.run.stop()
    assert bench.work() == "done"
    assert bench.run.problem.startswith(f"Line {line}: the code was still running")
    assert 0 < len(bench.chosen.models[1].history) < 300
