import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF

from bigram_gui import Counts, Own
from bigram_gui.core.progress import finish
from bigram_gui.kinds import side_by_side
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.project.experiments import planned
from scripts.driving import settle
from tests.helpers import fit, project_of, round_trip
from tests.ui.user import (
    answer,
    choose_file,
    click,
    dialog_of,
    go_to,
    pick,
    shown,
    train,
    type_into,
    until,
    use_menu,
)


@pytest.fixture
def small(short_list, new_window, few_names, tmp_path, monkeypatch):
    monkeypatch.setattr(side_by_side, "cores", lambda: 1)  # children have tests of their own
    round_trip(project_of(fit(Counts(), few_names)), tmp_path / "w.bigram")
    return new_window(tmp_path / "w.bigram")


def page_of(window):
    go_to(window, "Train").show_page("experiments")
    settle(window)
    return window.train.pages.experiments


def test_a_dot_leads_to_its_run_which_can_be_kept(small, tmp_path):
    page, workspace = page_of(small), small.workspace
    pick(small.train.settings.kind, "MLP")
    type_into(small.train.settings.steps, "5")
    pick(page.form.settings[0], "Activation")
    pick(page.form.settings[1], "Width")
    type_into(page.form.values[1], "4, 40")
    type_into(page.form.seeds, "2")
    before = workspace.own
    click(page.run)
    assert [curve.name for curve in page.plot.curves if len(curve.spread)] == [
        "activation silu",
        "activation tanh",
    ]
    loss, canvas = page.experiment.trials[5].validation_nll, page.plot.canvas
    click(canvas.viewport(), QPointF(*canvas.pixels(4, loss)[0]))
    assert page.curve.title == "Run: activation tanh, width 4, seed 2147483648"
    use_menu(small, "File", "Export", "Runs")
    choose_file(small, out := tmp_path / "runs.csv")
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert (len(rows), float(rows[5]["validation_nll"])) == (8, loss)

    click(page.keep)
    assert workspace.current.validation_nll == loss
    click(small.notice.action)
    assert (small.train.pages.the_run.isVisible(), small.train.run.step) == (True, 5)
    use_menu(small, "Edit", "Undo: Keep a run")
    use_menu(small, "Edit", "Undo: Run an experiment")
    assert workspace.own == before  # without the hold-out that it turned on, too


def test_it_is_stopped_saved_and_resumed_and_its_runs_are_no_steps(small, new_window):
    page, workspace = page_of(small), small.workspace
    pick(page.form.settings[0], "Steps")
    type_into(page.form.values[0], "2, 200000")
    click(page.run, wait=False)
    until(lambda: page.experiment)
    workspace.rename(workspace.current.id, "Mine")
    until(lambda: page.experiment.trials)
    workspace.undo()
    assert (workspace.current.custom_name, len(page.experiment.trials)) == ("", 1)
    click(page.go_on)
    assert "the experiments" in workspace.unsaved()
    use_menu(small, "File", "Save")

    page = (other := new_window(workspace.path)).train.pages.experiments
    assert (page.verdict.text(), page.go_on.text()) == ("Stopped after 1 of 6 runs.", "Resume")
    click(page.go_on, wait=False)
    until(lambda: "1 of 6 runs done" in page.verdict.text())
    use_menu(other, "Edit", "Undo: Run an experiment")  # which ends it
    other.workspace.set_holdout(3)
    settle(other)
    assert (page.go_on.text(), page.keep.isEnabled()) == ("Run it again", False)


def test_finding_a_rate_changes_no_model_and_holds_no_words_out(small):
    page, before = page_of(small), small.workspace.chosen
    click(page.find_rate)
    click(page.keep)
    assert small.train.settings.rate.value() == 30
    assert replace(small.workspace.chosen, experiments=()) == before

    # Mistakes are named beside the form.
    click(page_of(small).delete)
    type_into(page.form.values[0], "0,1; 0,5")
    click(page.run)
    assert "“0,1” is not a value of the L2" in page.notice.text()
    type_into(small.train.settings.form.field("seed").field, "x")
    click(page.find_rate)
    assert ("seed must be" in page.notice.text(), page.experiment) == (True, None)


def test_a_saved_experiments_code_waits_for_leave(short_list, new_window, few_names, tmp_path):
    split, trace = finish(few_names.with_validation()), tmp_path / "ran"
    own = Own(f"{FIRST_CODE}\nopen({str(trace)!r}, 'w').close()", steps=2)
    asked, project = (
        planned(own, [("l2", [0, 1])]).begun_on(split),
        project_of(fit(Counts(), split)),
    )
    project = project.changing(project.chosen_id, lambda words: words.with_experiment(asked))
    round_trip(project, tmp_path / "w.bigram")
    page = page_of(window := new_window(tmp_path / "w.bigram"))
    click(page.go_on)
    answer(window, "Not now")
    assert not trace.exists()
    click(page.go_on)
    answer(window, "Run it")
    click(page.keep)
    assert (dialog_of(window), window.workspace.current.recipe.kind) == (None, "own")


def test_the_neural_bigram_joins_the_ranking_and_the_plot(small):
    train(small, steps=3)
    train(small, "MLP", steps=2)
    page = go_to(small, "Compare").models
    assert page.notice.text() == "Not ranked: “Neural bigram” (trained on another split)."
    click(page.retrain)
    assert (page.notice.text(), "–" in shown(page.table, "Validation NLL")) == ("", False)
    bigram = small.workspace.chosen.models[1]
    dots = {curve.labels[0]: (curve.x[0], curve.y[0]) for curve in page.plot.curves}
    assert (len(dots), dots["Neural bigram"]) == (
        3,
        (bigram.model.parameters, bigram.validation_nll),
    )
    pick(page.cost, "time")
    canvas = page.plot.canvas
    click(canvas.viewport(), QPointF(*canvas.pixels(bigram.seconds, bigram.validation_nll)[0]))
    assert page.table.current_row() == 1

    # A scroll bar's width does not move the sizes back and forth.
    holdout = small.compare.models.holdout

    def is_below_at(width):
        holdout.resize(width, holdout.height())
        holdout.layout().activate()
        return holdout.sizes.x() < holdout.seed.width()

    edge = next(width for width in range(1000, 0, -5) if is_below_at(width))
    assert (is_below_at(edge + 20), is_below_at(edge + 100)) == (True, False)
