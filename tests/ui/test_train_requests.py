"""The Train tab's forms give the same in the window, in a command and in Python."""

import csv
import io
import json
import random
import shutil

import pytest

import bigram_gui as lab
from bigram_gui import MLP, RNN, Counts
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.kinds import side_by_side, training
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.project.train_requests import experiment_request
from scripts.driving import settle
from tests.helpers import FIXTURES, dataset_of, fit, project_of, round_trip
from tests.ui.user import click, go_to, pick, type_into, use_menu

ENTRIES = {
    "steps": (3, 5),
    "width": (8, 16),
    "dropout": (0, 0.2),
    "learning_rate": (0.02, 0.3),
    "l2": (0, 0.05),
    "seed": (1, 2**40),
    "optimiser": ("sgd",),
    "cell": ("gru", "plain"),
}


@pytest.fixture
def work(names, tmp_path, monkeypatch):
    monkeypatch.setattr(side_by_side, "cores", lambda: 1)  # children have tests of their own
    project = project_of(fit(Counts(), dataset_of(names.whole.words[:60])))
    round_trip(project, tmp_path / "w.bigram")
    return tmp_path / "w.bigram"


def save(window):
    use_menu(window, "File", "Save")
    return str(window.workspace.path)


def fill_in_at_random(settings, chance, network):
    settings.kind.setCurrentIndex(settings.kind.findData(network))
    if not settings.full_batch:
        pick(settings.preset, "Quick")
    for each in settings.offer.settings:
        # The steps of the MLP and the blend are left to the effort.
        is_typed = network in ("neural", "rnn") if each.name == "steps" else chance.random() < 0.7
        if each.name in ENTRIES and is_typed:
            field, value = settings.form.field(each.name), chance.choice(ENTRIES[each.name])
            if each.name == "seed":
                field.field.setText(str(value))
            else:
                (field.setCurrentText if each.choices else field.setValue)(value)


@pytest.mark.parametrize("network", ["neural", "mlp", "rnn", "blend"])
def test_the_window_a_command_and_python_train_and_experiment_alike(
    new_window, work, network, capsys
):
    window, chance = new_window(work), random.Random(network)
    tab = go_to(window, "Train")
    tab.full_speed.setChecked(True)
    fill_in_at_random(tab.settings, chance, network)
    tab.show_page("experiments")
    page = tab.pages.experiments
    pick(page.form.settings[0], "Learning rate")
    type_into(page.form.values[0], chance.choice(["0.01, 0.1", "0.5"]))
    type_into(page.form.seeds, str(seeds := chance.randint(1, 2)))
    file = save(window)
    shown = tab.settings.recipe().changed(**tab.settings.form.values())
    words = lab.load_words(window.workspace.dataset.whole.words)

    click(tab.start)
    assert main(["fit", "--open", file, "--model", "form", "--json"]) == 0
    by_command = json.loads(capsys.readouterr().out)["train_nll"]
    assert window.workspace.current.train_nll == by_command == lab.fit(words, shown).train_nll

    click(page.run)
    assert main(["sweep", "--open", file]) == 0
    by_command = csv.DictReader(io.StringIO(capsys.readouterr().out))
    in_python = lab.sweep(words, shown, page.experiment.varied, seeds=seeds)
    losses = [
        [float(row["validation_nll"]) for row in rows]
        for rows in (page.experiment.rows(), by_command, in_python)
    ]
    assert losses[0] == losses[1] == losses[2]


def test_a_saved_form_does_not_depend_on_any_title(new_window, work, monkeypatch):
    window = new_window(work)
    settings = go_to(window, "Train").settings
    pick(settings.kind, "MLP")
    type_into(settings.steps, "7")
    assert window.workspace.unsaved() == ["the network's settings"]
    recipe, file = settings.recipe(), save(window)
    monkeypatch.setattr(MLP, "title", "Perceptron")
    monkeypatch.setattr(training, "_offers_of", lambda kind: kind.offers())
    settings = go_to(new_window(work), "Train").settings
    assert (settings.kind.currentText(), settings.recipe(), file) == (
        "Perceptron",
        recipe,
        str(work),
    )


def test_the_forms_of_format_3_come_back(new_window, tmp_path):
    """The fixture was saved by release 2.0's window. These are the values that it showed."""
    path = shutil.copy(FIXTURES / "released" / "train-forms.bigram", tmp_path / "a.bigram")
    window = new_window(path)
    settle(window)
    tab, project = window.train, finish(open_project(path))
    gru = RNN(cell="gru", embedding=16, width=9, dropout=0.5, batch_size=28, steps=40)
    gru = gru.changed(learning_rate=0.02, l2=0.3, seed=5)
    assert tab.settings.recipe().networks == (project.chosen.models[1].recipe, gru)
    assert (tab.settings.preset.currentText(), tab.pages.experiments.isVisible()) == ("Quick", True)
    assert (tab.plot.by_seconds.isChecked(), tab.full_speed.isChecked()) == (True, True)
    assert project.draft == FIRST_CODE.replace("64", "24")
    experiment = finish(experiment_request(project, run_code=False))
    assert experiment.varied == {"l2": (0, 0.5), "cell": ("lstm", "gru", "plain")}
    assert (experiment.seeds, window.workspace.unsaved()) == (2, [])
    assert round_trip(project, tmp_path / "b.bigram").network_in_view == project.network_in_view
