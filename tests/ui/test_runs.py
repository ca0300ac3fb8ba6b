"""Saved, diverged, overfitted and earlier runs, and the Train tab's other pages."""

import re
import shutil
import threading

import numpy as np
import pytest
from pytest import approx

from bigram_gui import MLP, Neural
from bigram_gui.core.progress import Progress, finish
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.kinds import training
from bigram_gui.neural.run_state import LiveSettings
from scripts.driving import settle
from tests.helpers import FIXTURES
from tests.ui.user import (
    click,
    drop,
    go_to,
    pick,
    plain,
    press,
    shown,
    train,
    type_into,
    until,
    use_menu,
)


def set_rate(tab, rate):
    type_into(tab.settings.rate, str(rate))
    press(tab.settings.rate, "Return")


def run_again(tab, rate):
    click(tab.reset)
    set_rate(tab, rate)
    click(tab.start)


def run_of(window, recipe):
    tab = go_to(window, "Train")
    tab.set_up(finish(recipe.resolved(window.workspace.dataset)), start=True)
    settle(window)
    return tab


def turn_to(tab, title):
    bar = tab.pages.tabs.tabBar()
    index = [bar.tabText(i) for i in range(bar.count())].index(title)
    click(bar, bar.tabRect(index).center())


def use_runs_menu(tab, run, title):
    menu = tab.pages.earlier.menu()
    menu.aboutToShow.emit()
    entry = next(each for each in menu.findChildren(type(menu))[::-1] if each.title() == run)
    next(action for action in entry.actions() if action.text().startswith(title)).trigger()
    settle(tab.window())


def faint(tab):
    names = [curve.name for curve in tab.plot.curves if curve.opacity < 1]
    return [name for name in names if name != "validation"]


def top_of(plot):
    return plot.canvas.box.viewRange()[1][1]


@pytest.fixture
def small(window, tmp_path, few_names):
    (path := tmp_path / "few.txt").write_text("\n".join(few_names.whole.words))
    drop(window, path)
    return window


def test_a_saved_run_is_shown_and_goes_on_as_if_never_closed(new_window, tmp_path):
    first = new_window()
    tab = train(first, steps=40)
    finish(save_project(first.workspace.project, path := tmp_path / "run.bigram"))
    click(tab.start)
    unbroken = first.workspace.current.history

    window = new_window(path)
    tab = go_to(window, "Train")
    assert (tab.start.text(), tab.place.text()) == ("Continue", "step 40 of 40")
    assert np.array_equal(
        next(c.y for c in tab.plot.curves if c.key == "training"), unbroken.nll[:40]
    )
    assert tab.pages.the_run.learned.isVisible()
    slider = tab.pages.scrubber.slider
    assert (slider.value(), slider.maximum(), slider.isEnabled()) == (40, 40, False)
    click(tab.full_speed)
    click(tab.start)
    assert np.array_equal(window.workspace.current.history.loss, unbroken.loss)
    assert len(window.workspace.chosen.models) == 2
    use_menu(window, "Edit", "Undo")
    assert tab.place.text() == "step 40 of 40"


@pytest.mark.parametrize("kind", ["neural", "mlp", "blend"])
def test_a_version_1_run_is_shown_and_goes_on(new_window, tmp_path, kind):
    window = new_window(
        shutil.copy(FIXTURES / "released" / f"{kind}-seed.bigram", tmp_path / "a.bigram")
    )
    old = window.workspace.current
    tab = go_to(window, "Train")
    assert tab.settings.recipe() == old.recipe
    assert [mark.x for mark in tab.plot.marks] == [old.history.kept_step]
    if kind == "blend":  # its curves are those of its network alone
        assert f"validation NLL {old.validation_nll:.4f}" in tab.notice.text()
    else:
        assert old.history.validation_at(old.history.kept_step) == approx(old.validation_nll)
    tab.run.live.paced = False
    click(tab.start)
    new = window.workspace.current
    assert (new.id, len(new.history)) == (old.id, old.history.kept_step + len(old.history))
    kept = old.history.kept_step
    assert old.history.until(kept).leads_to(new.history)
    assert new.history.nll[kept] < old.history.nll[0] - 0.5  # from the saved weights, not afresh


def test_a_run_from_another_split_is_shown_but_starts_anew(small):
    tab = train(small, steps=20)
    click(go_to(small, "Data").holdout.switch)
    go_to(small, "Train")
    assert (tab.start.text(), tab.run.step) == ("Start", 20)
    assert "Start begins a new one" in tab.notice.text()
    tab.run.go_on(20)
    settle(small)
    assert tab.run.step == 20


@pytest.mark.parametrize("too_high", [3000, 1_000_000])
def test_after_diverging_continue_goes_on_from_the_good_weights(small, too_high):
    tab = train(small, steps=40)
    good = small.workspace.current
    set_rate(tab, too_high)
    click(tab.start)
    assert "Lower it" in tab.notice.text()
    assert "Continue goes on from step 40" in tab.notice.text()
    assert small.workspace.current.train_nll == good.train_nll
    assert top_of(tab.plot) < 6

    set_rate(tab, 20)
    click(tab.start)
    assert (tab.notice.text(), tab.run.step, faint(tab)) == ("", 80, ["before going back"])
    assert small.workspace.current.train_nll < good.train_nll


def test_overfitting_is_named_and_the_kept_step_is_the_one_in_view(small):
    tab = run_of(small, MLP(steps=300, dropout=0, width=128, context=8))
    kept = small.workspace.current
    step = kept.history.kept_step
    assert tab.notice.text().startswith(f"Overfitting: after step {step} ")
    assert [(mark.name, mark.x) for mark in tab.plot.marks] == [(f"kept: step {step}", step)]
    assert tab.place.text() == f"step {step} of 300, kept"
    assert tab.second.value.text() in small.status.loss.text()
    assert "have 12 dimensions. This flat" in tab.pages.the_run.embedding.about

    press(tab.pages.scrubber.slider, "End")
    in_view = float(tab.second.value.text())
    click(tab.pages.scrubber.keep)
    last = small.workspace.current
    assert last.name == "MLP, context 8, at step 300"
    assert last.validation_nll == approx(in_view, abs=1e-4)
    assert last.validation_nll > kept.validation_nll + 0.03
    assert small.workspace.chosen.model(kept.id) is kept
    assert len(tab.run.state.frames) > 20


def test_earlier_runs_are_named_hidden_shown_and_removed(small):
    tab = train(small, steps=30)
    for rate in (9000, 5):
        run_again(tab, rate)
    assert faint(tab) == ["Neural bigram", "Neural bigram, rate 9000 (went wrong)"]
    assert top_of(tab.plot) < 4

    compare = go_to(small, "Compare")
    assert shown(compare.table, "Model")[-1] == "Neural bigram, rate 5"
    assert shown(compare.table, "Settings")[2] == "steps 30, rate 9000, kept step 0"

    go_to(small, "Train")
    use_runs_menu(tab, "Neural bigram", "Hide")
    assert faint(tab) == ["Neural bigram, rate 9000 (went wrong)"]
    use_runs_menu(tab, "Neural bigram, rate 9000", "Remove")
    assert (faint(tab), len(small.workspace.chosen.models)) == ([], 3)
    use_runs_menu(tab, "Neural bigram", "Show")
    assert (faint(tab), tab.settings.rate.value()) == (["Neural bigram, rate 5"], 30)


@pytest.mark.parametrize("network", ["Recurrent network", "Transformer"])
def test_any_network_shows_its_run_and_its_health(small, network):
    tab = train(small, network, steps=10)
    assert "a" in tab.pages.the_run.embedding.curves[0].labels
    turn_to(tab, "Its health")
    assert tab.pages.health.activations.curves[0].name in (
        "recurrent",
        "hidden.0.activation",
        "block.0.activation",
        "levels.0.activation",
    )
    assert "whole word" in shown(go_to(small, "Compare").table, "Context")


def test_the_health_page_names_a_bad_start(small):
    tab = go_to(small, "Train")
    turn_to(tab, "Its health")
    assert (tab.pages.health.updates.isVisible(), tab.pages.health.stuck.isVisible()) == (
        True,
        False,
    )
    tab.set_up(
        finish(
            MLP(steps=10, activation="tanh", norm="none", init_scale=30).resolved(
                small.workspace.dataset
            )
        )
    )
    click(tab.pages.health.start)
    page = tab.pages.health
    assert "confidently wrong" in plain(page.beginning)
    assert "% saturated" in plain(page.verdicts[page.stuck])
    assert page.stuck.values[0] > 80
    assert page.stuck.isVisible()
    assert plain(page.verdicts[page.activations]).startswith(
        "The activations of hidden.0.activation are piled up"
    )
    assert re.search(
        r"mean std hidden.0.activation \S+ 0.9\d$", plain(page.verdicts[page.activations])
    )

    undo_steps = len(small.workspace.timeline.past)
    for told in ("Set Output scale to 1.", "Set Starting scale to 1."):
        assert page.advice.text().endswith(told)
        click(page.follow)
    assert page.advice.text().endswith("look healthy so far.")
    assert (page.stuck.values[0] < 30, tab.run.step) == (True, 10)
    assert len(small.workspace.timeline.past) == undo_steps + 4  # each is an edit and a run


def test_the_parameters_are_counted_before_the_run_and_the_time_left_during_it(window):
    tab = go_to(window, "Train")
    assert tab.pages.parameters.text() == "729 parameters"
    pick(tab.settings.kind, "The lecture’s MLP")
    assert tab.pages.parameters.text() == "11,897 parameters"
    click(tab.start, wait=False)
    until(lambda: re.search(r"of 200,000, about \d+ (s|min) left$", tab.place.text()))
    click(tab.stop)
    assert ("left" in tab.place.text(), tab.pages.parameters.text()) == (False, "11,897 parameters")


def test_the_count_table_shows_while_torch_loads(window, monkeypatch):
    loaded = threading.Event()

    def load_slowly():
        yield Progress("Loading PyTorch")
        loaded.wait(30)

    monkeypatch.setattr(training, "load_torch", load_slowly)
    window.go_to("Train")
    page = window.train.pages.the_run
    until(page.counted.isVisible)
    assert ("Loading PyTorch" in plain(page.waiting.message), page.learned.isVisible()) == (
        True,
        False,
    )
    loaded.set()
    settle(window)
    assert (page.waiting.isVisible(), page.learned.isVisible()) == (False, True)


def test_the_rate_follows_the_optimiser_unless_it_was_typed(small):
    tab = run_of(small, MLP(steps=10, width=8))
    click(tab.settings.form.more.toggle)
    optimiser = tab.settings.form.field("optimiser")
    pick(optimiser, "sgd")
    assert tab.settings.recipe() == small.workspace.current.recipe.changed(
        optimiser="sgd", learning_rate=0.1
    )
    set_rate(tab, 0.05)
    pick(optimiser, "adamw")
    assert tab.settings.rate.value() == 0.05


def test_the_steps_follow_the_cell_and_keep_the_effort(window):
    settings = go_to(window, "Train").settings
    pick(settings.kind, "Blend")
    pick(settings.blended, "Recurrent network")
    pick(settings.preset, "Quick")
    assert settings.steps.value() == 2200 / 5
    pick(settings.form.field("cell"), "gru")
    assert (settings.steps.value(), settings.preset.currentText()) == (1800 / 5, "Quick")


def test_a_diverged_network_is_shown_at_its_kept_start(small):
    tab = run_of(small, MLP.lecture().changed(steps=200, width=64, learning_rate=10))
    kept = small.workspace.current
    assert (kept.history.kept_step, tab.second.value.text()) == (0, f"{kept.validation_nll:.4f}")
    assert top_of(tab.plot) < 6
    places = tab.pages.the_run.glimpse.embedding
    assert np.abs(places.points).max(axis=0) == approx(places.reach)


def test_runs_of_any_kind_share_the_plot_and_none_is_squeezed(small):
    run_of(small, MLP(steps=100, width=8))
    tab = train(small, steps=10)
    inks = {curve.name: curve.ink for curve in tab.plot.curves}
    assert (inks["MLP, context 4"], inks["validation"], inks["Neural bigram"]) == (
        "blue",
        "blue",
        "orange",
    )
    ends = tab.plot.canvas.pixels([1, 10], [3, 3])[:, 0]
    assert ends[1] - ends[0] > tab.plot.width() / 3

    tab.set_up(finish(MLP.lecture().resolved(small.workspace.dataset)))
    settle(small)
    assert (len(faint(tab)), tab.settings.steps.value()) == (2, 200_000)
    assert tab.plot.canvas.pixels([100], [3])[0, 0] > tab.plot.width() * 0.8


def test_compare_lists_its_models_before_their_words_are_drawn(small):
    train(small, steps=2)
    small.go_to("Compare")
    table = small.compare.table
    assert shown(table, "Training NLL")[1] == f"{small.workspace.current.train_nll:.4f}"
    assert (shown(table, "New"), shown(table, "Samples")) == (["–", "–"], ["", ""])
    table.select(0)
    settle(small)
    assert all(shown(table, "Samples"))
    assert table.current_row() == 0


def test_the_plot_holds_still_whether_the_samples_take_one_line_or_two(small):
    page, heights = go_to(small, "Train").pages.the_run, set()
    settle(small)
    for count in (1, 8):
        page.words.show_chips([("annabelle", "")] * count)
        settle(small)
        heights.add(page.plot.height())
    assert len(heights) == 1


def test_a_recalled_run_goes_on_at_its_last_rate_as_a_resumed_one_does(small):
    workspace, recipe = small.workspace, Neural(steps=20, learning_rate=50)
    good = finish(recipe.run(workspace.dataset))
    wild = recipe.run(workspace.dataset, good.extended(20, 5000), 5, LiveSettings(5000))
    fitted = finish(recipe.scored(finish(wild), workspace.dataset))
    workspace.change_list("Add", lambda words: words.adding(fitted).selecting(fitted.id))
    tab = go_to(small, "Train")
    assert (fitted.recipe.learning_rate, tab.run.step) == (50, 25)
    assert (tab.settings.rate.value(), tab.run.live.learning_rate) == (5000, 5000)
    assert finish(fitted.recipe.resume(fitted)).history.segments[-1].rate == 5000
