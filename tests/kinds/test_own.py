"""A user's own network: its trial, its source, and the leave that saved code needs."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from pytest import approx
from torch import nn
from torch.nn import functional as F

import bigram_gui as lab
from bigram_gui import MLP, RNN, BigramError, Own
from bigram_gui.cli.main import main
from bigram_gui.core.children import Call, ChildDied
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.kinds.own import FIRST_CODE, copy_to_edit
from bigram_gui.neural import own_code
from bigram_gui.neural.class_source import standalone_source
from bigram_gui.neural.own_code import Code
from bigram_gui.neural.trial import try_out
from tests.helpers import draw, fit, project_of

WIDTH = 8
RETURN = "return self.output(x)"
RETURN_LINE = FIRST_CODE[: FIRST_CODE.index(RETURN)].count("\n") + 1


def squashed(x):
    return F.relu(x) / math.sqrt(WIDTH)


class Mixer(nn.Module):
    def forward(self, x):
        return squashed(x.cumsum(dim=1))


class Short(nn.Module):
    """Its table of positions ends before the longest word that can be drawn."""

    def __init__(self, vocabulary_size):
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, WIDTH)
        self.position = nn.Embedding(14, WIDTH)
        self.mixer, self.unused = Mixer(), nn.Linear(2, 2)
        self.output = nn.Linear(WIDTH, vocabulary_size)
        self.register_buffer("mask", torch.tensor(-math.inf))

    def step(self, x):  # not the `step` that the app knows
        return self.output(self.mixer(x))

    def forward(self, ids):
        return self.step(self.embedding(ids) + self.position(torch.arange(ids.shape[1])))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (RETURN, "return self.output(x", f"Line {RETURN_LINE}: .*never closed"),
        (RETURN, "return self.outptu(x)", f"Line {RETURN_LINE}: AttributeError.*outptu"),
        (RETURN, "raise SystemExit", f"Line {RETURN_LINE}: SystemExit"),
        ("Linear(64,", "Linear(32,", f"Line {RETURN_LINE}: A layer that takes 32 .* given 64"),
        (RETURN, f"{RETURN}[:, -1]", r"shape \[B, T, V\] = \[3, 9, 5\].* gave \[3, 5\]"),
        (RETURN, f"{RETURN}, None", "It gave a tuple"),
        (RETURN, "return self.output(x.roll(-1, 1))", "can see the token that it must predict"),
        (RETURN, "return self.output(x + x.mean(1, True))", "can see the token"),
        (RETURN, "return self.output(x.cumsum(0))", "other words of its batch"),
        (RETURN, f"{RETURN}.softmax(-1)", "Leave the softmax out"),
        (RETURN, f"{RETURN}.detach()", "do not depend on the weights"),
        (RETURN, f"{RETURN}.log()", "not numbers"),
        (RETURN, "return self.output(torch.dropout(x, 0.5, True))", "training=self.training"),
        (RETURN, "return self.output(nn.Linear(64, 64)(x))", r"\[64, 64\] .* never learn"),
        ("nn.Linear(16, 64)", "[nn.Linear(16, 64)][0].forward", r"\[64, 16\] .* never learn"),
        (RETURN, f"{RETURN} + torch.ones(6, 1)[: ids.shape[1]]", "6 tokens at most.* needs 9"),
        ("class Net", "class Mine", "no class called Net"),
        ("self, vocabulary_size", "self, vocabulary_size, width", r"Net\(vocabulary_size\)"),
        ("Embedding(vocabulary_size,", "Embedding(3,", "a row that it does not have"),
    ],
)
def test_a_fault_gets_a_plain_explanation(old, new, message):
    with pytest.raises(BigramError, match=message):
        try_out(Code(FIRST_CODE.replace(old, new), allowed=True), 5, 9)


def test_a_crash_stays_in_its_own_process():
    code = Code("import os; os.abort()", allowed=True)
    with pytest.raises(BigramError, match="Line 1: the code crashed"):
        finish(own_code.run_guarded(Call(code.module_class, seconds=60, alone=True), "Trying"))


def test_an_endless_loop_is_ended_in_its_trial(few_names, monkeypatch):
    monkeypatch.setattr("bigram_gui.neural.trial.TRIAL_SECONDS", 1)
    with pytest.raises(BigramError, match="Line 2: the code was still running after 1 s"):
        fit(Own(f"import time\nwhile True: time.sleep(0.01)\n{FIRST_CODE}"), few_names)


def test_an_endless_loop_is_found_around_the_layer_that_it_calls():
    log = "Timeout (0:00:10)!\n" + "".join(f'File "<own network>", line {n}\n' for n in (13, 30))
    assert "here or around line 30," in own_code.cause_of(ChildDied(log), 10)


def test_what_the_code_prints_stays_out_of_the_results(capsys):
    try_out(Code(f"print('so many weights')\n{FIRST_CODE}", allowed=True), 5, 9)
    assert capsys.readouterr() == ("", "so many weights\n")


def test_a_run_that_was_copied_is_scored_once_its_code_may_run(few_names, tmp_path):
    fitted = fit(Own(FIRST_CODE, steps=5), few_names)
    copied = replace(fitted, train_nll=math.nan, validation_nll=None)
    finish(save_project(project_of(copied), tmp_path / "a.bigram"))
    own = lab.open_models(tmp_path / "a.bigram", run_code=True)[0]
    assert (own.train_nll, own.validation_nll) == (fitted.train_nll, fitted.validation_nll)


def test_the_diagram_has_shapes_and_counts_from_the_module():
    layers = try_out(Code(FIRST_CODE, allowed=True), 5, 9).nodes[1:]
    assert [(each.kind, each.shape, each.parameters) for each in layers] == [
        ("Embedding", "[B, T, 16]", 80),
        ("Linear", "[B, T, 64]", 1088),
        ("tanh", "[B, T, 64]", 0),
        ("Linear", "[B, T, 5]", 325),
    ]


@pytest.mark.parametrize("recipe", [MLP(steps=6), RNN(steps=6)], ids=str)
def test_an_unchanged_copy_trains_to_the_same_weights(few_names, recipe):
    ours = fit(recipe, few_names)
    copy = fit(finish(copy_to_edit(recipe, ours.dataset)), few_names)
    assert np.array_equal(copy.history.loss, ours.history.loss)
    assert draw(copy).words == draw(ours).words


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("vocabulary_size, 16)", "vocabulary_size, 16, sparse=True)"),
        ("self.embedding(ids)", "nn.functional.embedding(ids, self.embedding.weight, sparse=True)"),
    ],
)
def test_sparse_gradients_train_as_dense_ones_do(few_names, old, new):
    sparse, dense = (
        fit(Own(t, steps=5), few_names) for t in (FIRST_CODE.replace(old, new), FIRST_CODE)
    )
    assert sparse.history.loss == approx(dense.history.loss, abs=1e-5)


def test_a_fault_in_a_commands_run_is_an_error_and_the_run_is_saved(tmp_path, few_names, capsys):
    fault = "self.calls = getattr(self, 'calls', 0) + self.training; assert self.calls < 40"
    (tmp_path / "net.py").write_text(FIRST_CODE.replace(RETURN, f"{fault}; {RETURN}"))
    (tmp_path / "w.txt").write_text("\n".join(few_names.whole.words))
    files = [
        "--data",
        tmp_path / "w.txt",
        "--code",
        tmp_path / "net.py",
        "-o",
        tmp_path / "a.bigram",
    ]
    assert main(["fit", "--model", "own", "--batch-size", "8", *map(str, files)]) == 2
    assert f"Line {RETURN_LINE}: AssertionError. That was at step 40." in capsys.readouterr().err
    assert lab.open_models(tmp_path / "a.bigram")[0]._fitted.steps_done == 39


def test_a_class_is_saved_with_all_that_it_uses_and_nothing_else():
    text = standalone_source(Short)
    assert all(each in text for each in ("import math", "WIDTH = 8", "def squashed", "class Mixer"))
    assert "pytest" not in text
    exec(text, names := {})
    assert names["Net"](5)(torch.zeros((1, 3), dtype=torch.int64)).shape == (1, 3, 5)


def test_a_class_with_no_source_trains_but_says_why_it_cannot_be_saved(few_names, tmp_path):
    exec(FIRST_CODE, names := {"__name__": "typed"})
    model = lab.fit(lab.load_words(few_names.whole.words), Own(names["Net"], steps=3))
    with pytest.raises(BigramError, match="Put the class in a file"):
        model.save(tmp_path / "a.bigram")


def test_a_module_reads_on_past_its_last_position(few_names, tmp_path):
    model = lab.fit(lab.load_words(few_names.whole.words), Own(Short, steps=5))
    network, word = model._fitted.model, "abcdefghijklmnopqrst".replace("q", "a")
    ids = network.vocabulary.encode(word)
    last = network.next_log_probs(network.after(ids))[0, 0]
    assert -last == approx(score_word(network, word).steps[-1].surprise, abs=1e-5)
    model.save(tmp_path / "a.bigram")
    assert lab.open_models(tmp_path / "a.bigram", run_code=True)[0].sample() == model.sample()


def test_saved_code_runs_only_with_leave(few_names, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sign = tmp_path / "it ran"
    (tmp_path / "net.py").write_text(f"open({str(sign)!r}, 'w').close()\n{FIRST_CODE}")
    (tmp_path / "words.txt").write_text("\n".join(few_names.whole.words))

    def bigram(line):
        return main(line.split()), *capsys.readouterr()

    made = bigram("fit --data words.txt --model own --code net.py --steps 5 --json -o a.bigram")
    sign.unlink()
    own_code._class_in.cache_clear()
    for line in ("sample", "score emma", "table", "fit --refit"):
        status, _, errors = bigram(f"{line} --open a.bigram")
        assert (status, "--run-code" in errors) == (2, True)
    with pytest.raises(BigramError, match="run_code=True"):
        lab.open_models("a.bigram")[0].sample()
    listed = json.loads(bigram("compare --open a.bigram --json")[1])["models"][0]
    assert listed["validation_nll"] == json.loads(made[1])["validation_nll"]
    assert bigram("fit --open a.bigram --model kneser-ney -o a.bigram")[0] == 0
    assert not sign.exists()

    own = next(each for each in lab.open_models("a.bigram", run_code=True) if "Own" in each.name)
    assert (len(own.sample(3)), sign.exists()) == (3, True)
