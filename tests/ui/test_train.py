import sys

import numpy as np
from pytest import approx

from scripts.driving import settle
from tests.helpers import INPUTS
from tests.ui.user import (
    answer,
    click,
    dialog_of,
    drop,
    go_to,
    plain,
    press,
    train,
    type_into,
    until,
    use_menu,
)


def started(window):
    """A run that is paced to take seconds, a few steps in."""
    tab = go_to(window, "Train")
    click(tab.start, wait=False)
    until(lambda: tab.run.step > 2)
    return tab


def test_step_pause_resume_continue_and_reset(window):
    tab = go_to(window, "Train")
    click(tab.step)
    assert (tab.run.step, tab.start.text()) == (1, "Resume")
    click(tab.start, wait=False)
    until(lambda: tab.run.step > 2)
    click(tab.start)
    assert (tab.run.phase, tab.run.step < 200) == ("paused", True)
    click(tab.full_speed)
    click(tab.start)
    first = tab.run.state.history.loss
    assert (len(first), first[-1]) == (200, approx(2.4832, abs=1e-4))
    click(tab.start)
    assert (tab.run.step, window.model.count()) == (400, 2)

    click(tab.reset)
    click(tab.start)
    assert np.array_equal(tab.run.state.history.loss, first)
    assert [curve.name for curve in tab.plot.curves if curve.opacity < 1] == ["Neural bigram"]
    names = {curve.name for curve in tab.plot.curves}
    assert names >= {
        "Neural bigram, steps 200",
        "with the penalty",
        "guessing, log V",
        "best possible",
    }


def test_the_rate_changes_during_a_run_and_stop_keeps_the_model(window):
    tab = started(window)
    tab.settings.rate.setValue(7)
    until(lambda: tab.run.state.history.rates[-1] == 7)
    click(tab.stop)
    assert window.workspace.current.history.rates[[0, -1]].tolist() == [50, 7]
    assert tab.start.text() == "Continue"
    assert tab.place.text() == f"step {tab.run.step} of 200"
    assert tab.plot.canvas.box.viewRange()[0][1] < 1.2 * tab.run.step  # and not the whole plan


def test_scrubbing_goes_back_through_the_run(window):
    tab = train(window)
    assert plain(tab.pages.the_run.words).startswith("junide janasah prelay")
    assert float(tab.pages.the_run.divergence.value.text()) < 0.02
    press(tab.pages.scrubber.slider, "Home")
    assert float(tab.second.value.text()) == approx(tab.run.state.history.loss[0], abs=1e-4)
    assert float(tab.pages.the_run.divergence.value.text()) > 1


def test_a_run_that_goes_wrong_leaves_the_good_model_current(window):
    tab = train(window)
    good = window.workspace.current
    click(tab.reset)
    type_into(tab.settings.rate, "900000")
    press(tab.settings.rate, "Return")
    click(tab.start)
    assert "learning rate is too high" in tab.notice.text()
    assert window.workspace.current is good


def test_adding_a_list_halts_the_run_and_keeps_its_model(window):
    tab = started(window)
    drop(window, INPUTS / "array.json")
    assert (tab.run.phase, tab.run.step, tab.pages.earlier.others()) == ("idle", 0, [])
    assert [fitted.name for fitted in window.workspace.chosen.models] == ["Counts, k = 1"]
    assert window.workspace.project.lists[0].current.name == "Neural bigram"
    assert (
        tab.pages.the_run.learned.table.column_labels == window.workspace.dataset.vocabulary.labels
    )


def test_closing_during_a_run_ends_its_thread(window):
    started(window)
    assert not window.close()
    assert "the run that is going" in dialog_of(window).text()
    answer(window, "Discard")
    assert not window.isVisible()
    assert window.workspace.jobs.idle


def test_a_blend_holds_words_out_and_says_so(window):
    use_menu(window, "File", "Built-in", "towns")
    tab = train(window, "Blend", steps=60)
    assert "held out 80/10/10" in window.notice.text()
    assert [fitted.recipe.kind for fitted in window.workspace.chosen.models] == [
        "counts",
        "mlp",
        "blend",
    ]
    assert {"MLP, context 8", "validation"} <= {curve.name for curve in tab.plot.curves}
    assert tab.pages.the_run.embedding.isVisible()
    assert "a" in tab.pages.the_run.embedding.curves[0].labels
    for name in window.pages:
        go_to(window, name)
    assert window.status.loss.text().startswith("Validation NLL")


def test_without_torch_the_rest_works(window, monkeypatch):
    monkeypatch.setitem(sys.modules, "bigram_gui.neural.trainer", None)
    tab = go_to(window, "Train")
    click(tab.start)
    assert "PyTorch could not be loaded" in tab.notice.text()
    go_to(window, "Sample")
    settle(window)
    assert window.sample.results.column("Word").values[0] == "junide"


def test_a_run_does_not_go_on_over_words_that_are_now_held_out(window):
    tab = go_to(window, "Train")
    click(tab.step)
    click(go_to(window, "Data").holdout.switch)
    tab.run.resume()
    settle(window)
    assert tab.run.step == 1
    train(window)
    assert len(window.workspace.current.dataset.train) == 23695
