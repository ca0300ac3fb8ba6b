"""Experiments, the task and marking, on the command line and in Python."""

import csv
import math
import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pytest
from pytest import approx

import bigram_gui as lab
from bigram_gui.cli.main import main
from bigram_gui.course import classes
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.neural.own_code import Code
from bigram_gui.project import sweep
from bigram_gui.project.answers import Prediction
from tests.helpers import fit, linux_only, project_of, round_trip


@pytest.fixture
def elves():
    return "--data", Path(__file__).parents[1] / "fixtures" / "elves.txt"


def losses(rows):
    return [(float(row["l2"]), int(row["seed"]), float(row["validation_nll"])) for row in rows]


SWEEP = "sweep --model neural --steps 3 --vary l2=0,1 --seeds 2"


def test_a_sweep_is_the_same_everywhere(bigram, elves):
    rows = losses(csv.DictReader(bigram(SWEEP, *elves)))
    words = lab.load_words(elves[1])
    assert rows == losses(lab.sweep(words, lab.Neural(steps=3), {"l2": [0, 1]}, seeds=2))
    alone = "fit --json --holdout --model neural --steps 3 --l2 1 --train-seed 2147483648"
    assert rows[3] == (1, 2147483648, bigram(alone, *elves)["validation_nll"])


@linux_only
def test_ctrl_c_saves_the_runs_that_are_done(bigram, elves, monkeypatch, capsys):
    whole, trial_of = losses(bigram(f"{SWEEP} --json", *elves)["runs"]), sweep._trial_of
    with monkeypatch.context() as patch:
        patch.setattr(
            sweep, "_trial_of", lambda f: os.kill(os.getpid(), signal.SIGINT) or trial_of(f)
        )
        assert main([*SWEEP.split(), *map(str, elves), "-o", "w.bigram"]) == 130
    assert "Stopped after 1 of 4 runs" in capsys.readouterr().err
    assert losses(bigram("sweep --open w.bigram --resume --json -o w.bigram")["runs"]) == whole
    assert "--replace" in bigram("sweep --vary context=1,2 -o w.bigram", *elves, fails=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sweep", "Give one of"),
        ("sweep --vary width=1,2", "Counts has no setting “width”"),
        ("sweep --vary context", "as in width=32,64"),
        ("sweep --vary context=1,99", "from 0 to 9"),
        ("sweep --vary context=1 --context 2", "drop --context"),
        ("sweep --vary context=1 --vary context=2", "varied twice"),
        ("sweep --model mlp --vary width=2,3,4,5,6,7 --seeds 100", "600 runs"),
        ("sweep --find-rate", "no learning rate"),
        ("compare --open a --open b", "give --test"),
        ("compare --open a --test t --model mlp", "drop --model"),
        ("task", "Give --open"),
    ],
)
def test_mistakes_are_named(bigram, line, message):
    assert message in bigram(line, fails=True)


def test_a_task_travels_with_the_work_and_is_not_replaced_unasked(bigram, elves):
    Path("t.md").write_text("\ufeff# Week 3\r\n\x1b[2JTrain.\r\n", "utf-8", newline="")
    bigram("task --file t.md -o w.bigram", *elves)
    bigram("fit --open w.bigram --model kneser-ney -o w.bigram")
    assert bigram("task --open w.bigram") == ["# Week 3", "[2JTrain."]
    with pytest.raises(lab.BigramError, match="another task"):
        lab.task("w.bigram", "Other")
    lab.task("w.bigram", "Other", replace=True)
    assert "--replace" in bigram("task --open w.bigram --file t.md -o w.bigram", fails=True)
    assert (lab.task("w.bigram"), len(lab.open_models("w.bigram"))) == ("Other", 2)


def test_a_model_tells_its_settings_its_split_and_its_nll(elves):
    model = lab.fit(lab.load_words(elves[1], holdout_seed=4), lab.Counts(context=2))
    assert (model.kind, model.settings) == ("counts", {"context": 2, "smoothing": 1})
    split = model.split
    assert (split["seed"], model.nll(split["validation"])) == (4, approx(model.validation_nll))
    assert model.nll(lab.load_words(split["training"])) == approx(model.train_nll)
    with pytest.warns(UserWarning, match="“§” has no score"):
        assert model.nll([*split["test"], "§"]) == math.inf


def test_a_folder_gets_one_table(bigram, elves):
    Path("class/b").mkdir(parents=True)
    model = lab.fit(lab.load_words(elves[1], holdout_seed=1))
    Path("t.txt").write_text("\n".join(model.split["test"]), "utf-8")
    project = replace(project_of(model._fitted), answers={"1.1": Prediction("5", right=True)})
    round_trip(project, Path("class/a.bigram"))
    Path("class/b/cut.bigram").write_bytes(Path("class/a.bigram").read_bytes()[:-9])
    for name in ("._a.bigram", "essay.docx"):
        shutil.copy("t.txt", Path("class", name))
    shutil.copy("class/a.bigram", "class/z.bigram")
    a, cut, copy = rows = bigram("compare --open class --test t.txt --json")["models"]
    assert (a["copy_of"], copy["copy_of"]) == ("z.bigram", "a.bigram")
    assert "“essay.docx”." in bigram.notes
    assert (a["file"], a["rank"], a["answers"]) == ("a.bigram", 1, "1 of 1 right")
    assert a["test_nll"] == approx(model.nll(model.split["test"]))
    assert (cut["file"], cut["test_nll"], "cut short" in cut["note"]) == (
        "b/cut.bigram",
        None,
        True,
    )
    with pytest.warns(UserWarning, match="essay|Every test word"):
        assert lab.compare("class", model.split["test"]) == rows


def test_code_runs_only_with_leave_elsewhere_and_for_a_limited_time(bigram, few_names, monkeypatch):
    monkeypatch.setattr(lab.Own, "layers", lambda *_: iter(()))  # a trial takes seconds
    monkeypatch.setattr(classes, "STALL_SECONDS", 3)
    monkeypatch.setattr(classes, "cores", lambda: 2)
    own = fit(lab.Own(FIRST_CODE, steps=2), few_names)
    Path("t.txt").write_text("\n".join(own.dataset.test.words), "utf-8")
    good, stuck = (
        replace(own, recipe=own.recipe.changed(code=Code(FIRST_CODE + ending)), id=str(n))
        for n, ending in enumerate(
            ["import os; open(f'ran {os.getpid()}', 'w')", "import time; time.sleep(99)"]
        )
    )
    work = project_of(good)
    round_trip(work.changing(work.chosen_id, lambda words: words.adding(stuck)), Path("a.bigram"))
    command = "compare --open a.bigram --test t.txt --json"
    assert [row["test_nll"] for row in bigram(command)["models"]] == [None, None]
    assert ("--run-code" in bigram.notes, [*Path().glob("ran *")]) == (True, [])
    a, b = bigram(f"{command} --run-code")["models"]
    (trace,) = Path().glob("ran *")
    assert trace.name != f"ran {os.getpid()}"
    assert a["test_nll"] == approx(lab.FittedModel(own, None).nll(own.dataset.test.words))
    assert (b["test_nll"], "no progress for 3 seconds" in b["note"]) == (None, True)
