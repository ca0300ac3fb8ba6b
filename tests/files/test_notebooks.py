import contextlib
import io
import json
import os
import re
import runpy
import sys
import warnings
from dataclasses import replace
from functools import partial

import matplotlib as mpl
import pytest
import torch
from matplotlib import pyplot as plt
from pytest import approx

from bigram_gui import (
    MLP,
    RNN,
    BigramError,
    Blend,
    Counts,
    KneserNey,
    Neural,
    Own,
    Transformer,
    WaveNet,
)
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.files.exports.notebook import write_code
from bigram_gui.files.exports.notebook_code import require_notebook
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.recipe import KINDS
from tests.helpers import dataset_of, draw, fit, project_of

mpl.use("agg")
TINY = {"width": 16, "steps": 50, "batch_size": 32}
NETWORKS = [
    MLP(**TINY, depth=2),
    replace(MLP.lecture(), **TINY, norm="batch", l2=0.01),
    replace(MLP.lecture(), **TINY),
    *(RNN(**TINY, cell=cell) for cell in ("lstm", "gru", "plain")),
    Transformer(**TINY, depth=2, positions=6),
    WaveNet(**TINY),
    Own(FIRST_CODE + "# %% [markdown] $x\n", steps=50),
]


@pytest.fixture(scope="module")
def split(names):
    words = names.whole.words[:200]
    weights = [(1, 2, 0.5, 1, 0, 1, 3.25)[index % 7] for index in range(len(words))]
    return finish(dataset_of(words, weights).with_holdout(3))


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
    plt.close("all")


def run_notebook(path):
    """Cell by cell, as Jupyter would. Gives its variables, and the lines that it printed."""
    variables, printed = {}, io.StringIO()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            assert "bigram_gui" not in cell["source"]
            if cell["cell_type"] == "code":
                exec(cell["source"], variables)
    return variables, printed.getvalue().splitlines()


def export(project, path, *, words_beside=True):
    project = replace(project, sampler=SampleSettings(count=8, seed=11))
    notebook = path.suffix == ".ipynb"
    return finish(write_code(path, project, notebook=notebook, words_beside=words_beside))


def notebook_of(fitted, folder):
    export(project_of(fitted), folder / "x.ipynb")
    return run_notebook(folder / "x.ipynb")


def figures(lines):
    return {line.split(": ")[0]: float(line.split(": ")[1]) for line in lines if ": " in line}


def plotted():
    return {line.get_label(): list(line.get_ydata()) for line in plt.gca().lines}


def app_words(fitted):
    return draw(fitted, count=8, seed=11, draw="torch-2.7").words


@pytest.mark.parametrize("words_beside", [False, True])
@pytest.mark.parametrize("kind", ["names", "code", "phonemes"])
def test_the_bigram_notebook_prints_the_apps_losses_and_names(split, tmp_path, kind, words_beside):
    dataset = {
        "names": split,
        "code": dataset_of(['"""; exit(3) #', "\\", "$k", "# %%", "किरण"], [1, 2, 0.5, 1, 1]),
        "phonemes": dataset_of(["K AE T", "t͡ʃ AE"], tokens="spaces", keep_case=True),
    }[kind]
    counts, network = fit(Counts(smoothing=0.5), dataset), fit(Neural(steps=50, seed=5), dataset)
    project = project_of(counts)
    project = project.changing(project.chosen_id, lambda words: words.adding(network))
    path = tmp_path / "it's $k {x}.ipynb"
    export(project, path, words_beside=words_beside)
    assert len(list(tmp_path.glob("it*"))) == 1 + words_beside
    _, lines = run_notebook(path)
    losses = [float(lines[index].split(": ")[1]) for index in (0, 9, 10)]
    assert losses == approx([counts.train_nll, network.history.loss[-1], network.train_nll], 1e-5)
    assert [lines[1:9], lines[11:19]] == [app_words(counts), app_words(network)]
    assert plotted()["network, with the penalty"] == approx(network.history.loss, abs=1e-4)
    if dataset.validation:
        assert figures(lines)["counts validation NLL"] == approx(counts.validation_nll, abs=1e-5)


@pytest.mark.parametrize(
    "recipe",
    [
        Counts(context=0),
        Counts(context=3, smoothing=0.1),
        *(KneserNey(context=context) for context in (0, 1, 4)),
        Neural(context=2, steps=20),
    ],
    ids=str,
)
def test_a_notebook_with_no_chance_in_it_repeats_the_app(split, tmp_path, recipe):
    fitted = fit(recipe, split)
    _, lines = notebook_of(fitted, tmp_path)
    expected = {"training NLL": fitted.train_nll, "validation NLL": fitted.validation_nll}
    assert figures(lines) == approx(expected, abs=1e-5)
    assert lines[2:] == app_words(fitted)
    assert all(len(curve) > 5 for curve in plotted().values())
    assert plotted()


@pytest.mark.parametrize("recipe", NETWORKS, ids=str)
def test_a_networks_notebook_trains_the_apps_network(split, tmp_path, recipe):
    fitted = fit(recipe, split)
    notebook, lines = notebook_of(fitted, tmp_path)
    found = figures(lines)["validation NLL"]
    assert found == approx(fitted.validation_nll, abs=0.12)
    assert found == approx(min(plotted()["validation"]), abs=1e-5)
    assert found < split.uniform_nll - 0.2

    assert_has_the_apps_losses(lines, fitted)
    trained = partial(notebook["next_probs"], notebook["trained"])
    assert notebook["sample"](trained) == app_words(fitted)
    cells = [cell["source"] for cell in json.loads((tmp_path / "x.ipynb").read_bytes())["cells"]]
    assert isinstance(recipe, Own) or recipe.source()[0].strip() in cells


def assert_has_the_apps_losses(lines, fitted):
    found = [figures(lines)[f"With the app's weights, {p} NLL"] for p in ("training", "validation")]
    assert found == approx([fitted.train_nll, fitted.validation_nll], abs=1e-5)


@pytest.mark.parametrize("networks", [NETWORKS[:1], [Neural(steps=20), *NETWORKS[5:7]]], ids=len)
def test_a_blends_notebook_beats_its_parts(split, tmp_path, networks):
    counted = KneserNey(context=2)
    fitted = fit(Blend(network=networks, kneser_ney=counted), split)
    lines = notebook_of(fitted, tmp_path)[1]
    assert_has_the_apps_losses(lines, fitted)
    found = figures(lines)["validation NLL"]
    assert found == approx(fitted.validation_nll, abs=0.05)
    assert found < min(plotted()["validation"])
    assert found < fit(counted, split).validation_nll + 0.002


def test_own_networks_keep_their_lambdas_and_their_constants_in_a_notebook(split, tmp_path):
    """As in minGPT, a lambda holds layers. A deep copy would go on using the first network's."""
    code = FIRST_CODE.replace("self.output(x)", "self.last(x) * SCALE").replace(
        "\n    def forward", "        self.last = lambda x: self.output(x)\n\n    def forward"
    )
    networks = [Own(f"{code}SCALE = {scale}", steps=4) for scale in (1, 3)]
    fitted = fit(Blend(network=networks, kneser_ney=KneserNey(context=0)), split)
    assert_has_the_apps_losses(notebook_of(fitted, tmp_path)[1], fitted)


def test_a_notebook_still_trains_without_the_weights_beside_it(split, tmp_path):
    _, weights = export(project_of(fit(NETWORKS[0].changed(steps=2), split)), tmp_path / "x.ipynb")
    weights.unlink()
    assert figures(run_notebook(tmp_path / "x.ipynb")[1]).keys() == {
        "training NLL",
        "validation NLL",
    }


def test_a_diverged_networks_notebook_keeps_its_start_too(split, tmp_path):
    fitted = fit(MLP.lecture().changed(steps=50, learning_rate=30), split)
    _, lines = notebook_of(fitted, tmp_path)
    assert figures(lines)["validation NLL"] == approx(fitted.validation_nll, abs=0.12)


def test_a_network_refitted_on_every_word_has_no_validation(split, tmp_path):
    chosen = fit(Blend(network=NETWORKS[0].changed(steps=4)), split)
    fitted = finish(chosen.recipe.refit(chosen, finish(split.with_holdout(None))))
    notebook, lines = notebook_of(fitted, tmp_path)
    assert not any("validation" in line for line in lines)
    assert tuple(notebook["shares"]) == chosen.model.shares


def test_only_the_starter_has_no_notebook():
    for kind in ("counts", "kneser-ney", "neural", "mlp", "rnn", "transformer", "wavenet", "blend"):
        require_notebook(KINDS[kind]())
    with pytest.raises(BigramError, match=r"no notebook for .*Kneser-Ney.*blends"):
        require_notebook(KINDS["starter"]())


def test_the_words_never_replace_another_file(split, tmp_path):
    project, theirs = project_of(fit(Counts(), split)), tmp_path / "x.words.json"
    theirs.write_text('["my", "own", "list"]')
    [beside] = export(project, tmp_path / "x.ipynb")
    assert (beside.name, theirs.read_text()) == ("x.words-2.json", '["my", "own", "list"]')
    assert export(project, tmp_path / "x.ipynb") == [beside]
    assert export(project_of(fit(Counts(), dataset_of(["ab"]))), tmp_path / "x.py") != [beside]
    assert (tmp_path / "x.ipynb").stat().st_size < 8000
    assert len(run_notebook(tmp_path / "x.ipynb")[0]["test"]) == len(split.test)


def test_a_script_finds_its_words_from_any_folder_and_needs_no_matplotlib(
    split, tmp_path, monkeypatch, capsys
):
    fitted = fit(KneserNey(context=2), split)
    (tmp_path / "code").mkdir()
    export(project_of(fitted), tmp_path / "code" / "x.py")
    for name in ("matplotlib", "matplotlib.pyplot"):
        monkeypatch.setitem(sys.modules, name, None)  # so that importing it fails
    runpy.run_path(str(tmp_path / "code" / "x.py"), run_name="__main__")
    printed = capsys.readouterr()
    assert printed.out.splitlines()[2:] == app_words(fitted)
    assert "Install matplotlib" in printed.err


def test_the_command_gives_one_file_unless_asked(tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "w.txt").write_text("anna\nemma\n")
    command = ["export", "--data", "w.txt", "--model", "kneser-ney", "-o", "out/x.ipynb"]
    assert main([*command, "--format", "notebook"]) == 0
    assert os.listdir("out") == ["x.ipynb"]  # noqa: PTH208
    assert "training NLL" in figures(run_notebook(tmp_path / "out" / "x.ipynb")[1])
    assert main([*command, "--format", "notebook", "--words-beside"]) == 0
    assert "x.words.json" in capsys.readouterr().err
    assert main([*command, "--format", "csv", "--words-beside"]) == 2


def test_a_notebook_credits_the_built_in_lists_that_it_holds(tmp_path):
    lists = ["--built-in", "towns", "--built-in", "gods"]
    assert main(["export", *lists, "--format", "script", "-o", "x.py"]) == 0
    credits = re.findall(r"# The words come from (\w+)", (tmp_path / "x.py").read_text("utf-8"))
    assert credits == ["GeoNames", "WordNet"]
