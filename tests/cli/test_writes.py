"""One rule for every write, and one writer of tables."""

import csv
import json
import shutil
import signal
from pathlib import Path

import openpyxl
import pytest

import bigram_gui as lab
from bigram_gui.cli.main import main
from bigram_gui.cli.options import saving
from bigram_gui.cli.terminal import interrupt
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project, save_project
from bigram_gui.neural import trainer
from tests.helpers import FIXTURES

DATA = "--data elves.txt"
PRINTING = ["words", "words --dropped", "info", "table", "table --seen", "sample", "score ara"]
PRINTING += ["pseudowords aragon", "compare"]
WRITING = [
    *(f"sample -o out{suffix}" for suffix in (".csv", ".xlsx", ".json", ".txt")),
    *(f"export --format {kind} -o out" for kind in ("csv", "npy", "script --words-beside")),
    "score ara --record out.txt",
    "fit -o out.bigram",
]
NET = """from torch import nn

class Net(nn.Sequential):
    def __init__(self, size):
        super().__init__(nn.Embedding(size, {0}), nn.Linear({0}, size))
"""


@pytest.fixture(autouse=True)
def elves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(FIXTURES / "elves.txt", tmp_path))


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def models_in(name):
    return [model.name for model in lab.open_models(name)]


def refused(bigram, line):
    before = files()
    message = bigram(line, fails=True)
    assert files() == before
    return message


@pytest.mark.parametrize("command", PRINTING)
def test_every_format_holds_what_is_printed(bigram, command):
    line = f"{command} {DATA}"
    for suffix in ("csv", "xlsx", "json", "txt"):
        assert bigram(f"{line} -o out.{suffix}") == []
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    cells = list(openpyxl.load_workbook("out.xlsx").active.values)
    assert [str(row[0] or "") for row in cells] == [row[0] for row in rows]
    assert len(cells[0]) == len(rows[0])
    if command != "compare":  # which tells the time taken
        assert json.loads(Path("out.json").read_text("utf-8")) == bigram(f"{line} --json")
        suffix = "csv" if command.startswith(("table", "pseudowords")) else "txt"
        assert Path(f"out.{suffix}").read_text("utf-8-sig").splitlines() == bigram(line)


def test_a_workbook_has_a_sheet_for_each_summary_and_scores_keep_their_rows(bigram):
    Path("items.csv").write_text("id,item,rating,set\n007,ara,1,x\n008,lor,2,x\n009,el,4,y\n")
    line = f"score {DATA} --file items.csv --file-column item"
    bigram(f"{line} --ratings rating --conditions set -o both.xlsx")
    assert openpyxl.load_workbook("both.xlsx").sheetnames == [
        "correlations",
        "conditions",
        "within_conditions",
    ]
    bigram(f"{line} -o scores.xlsx")
    assert list(openpyxl.load_workbook("scores.xlsx").active.values)[1][:2] == ("007", "ara")


@pytest.mark.parametrize("command", WRITING)
def test_a_script_runs_again_on_another_computer_but_not_on_other_words(
    bigram, command, elves, monkeypatch, tmp_path_factory
):
    bigram(f"{command} {DATA}")
    monkeypatch.setenv("BIGRAM_LAB_HOME", str(tmp_path_factory.mktemp("elsewhere")))
    bigram(f"{command} {DATA}")
    (out,) = (path for path in Path().glob("out*") if "words" not in path.name)
    before = out.read_bytes()
    elves.write_text("ara\nlor\n")
    assert "--replace" in refused(bigram, f"{command} {DATA}")
    bigram(f"{command} {DATA} --replace")
    assert out.read_bytes() != before or "script" in command


@pytest.mark.parametrize("command", WRITING)
@pytest.mark.parametrize("holds", ["a word list", "saved work", "an edited result"])
def test_a_write_that_would_lose_something_needs_replace(bigram, command, holds, elves):
    out = Path(command.split()[-1])
    if holds == "an edited result":
        bigram(f"{command} {DATA}")
        out.write_bytes(out.read_bytes() + b"my note")
    else:
        shutil.copy(elves if holds == "a word list" else FIXTURES / "version-2.bigram", out)
    before = out.read_bytes()
    assert "--replace" in refused(bigram, f"{command} {DATA}")
    bigram(f"{command} {DATA} --replace")
    assert out.read_bytes() != before


def test_one_command_does_not_write_over_anothers_result_or_its_own_input(bigram):
    bigram(f"sample {DATA} -o out.txt")
    Path("out.txt").write_bytes(Path("out.txt").read_bytes().replace(b"\n", b"\r\n"))
    bigram(f"sample {DATA} --seed 2 -o out.txt")
    assert "holds something else" in refused(bigram, f"words {DATA} -o out.txt")
    assert "being read" in refused(bigram, "sample --data out.txt -o out.txt")
    assert "No word" in refused(bigram, f"sample {DATA} --ends-with a --excludes a -o out.txt")


def test_a_side_file_stops_the_whole_write(bigram):
    Path("notes.txt").write_text("mine")
    assert "notes.txt" in refused(bigram, f"score ara {DATA} -o new.csv --record notes.txt")


def test_a_record_goes_when_its_table_changes(bigram):
    line = f"score ara {DATA} -o scores.csv"
    bigram(f"{line} --record how.txt")
    assert "the record of scores.csv" in Path("how.txt").read_text("utf-8")
    assert "record of scores.csv" in refused(bigram, f"score el {DATA} --record how.txt")
    bigram(line)
    assert Path("how.txt").exists()
    Path("scores.methods.txt").write_text("My own notes")
    bigram(f"{line} --smoothing 2")
    assert "Removed how.txt" in bigram.notes
    assert set(files()) == {"elves.txt", "scores.csv", "scores.methods.txt"}

    bigram(f"{line} --record how.txt")
    Path("how.txt").write_bytes(Path("how.txt").read_bytes() + b"My note")
    assert "how.txt is the record" in refused(bigram, f"{line} --smoothing 2")


def test_a_script_that_adds_models_runs_twice(bigram, monkeypatch):
    network = "fit --open w.bigram --model mlp --steps 2 --width 4 -o w.bigram"
    script = [f"fit {DATA} -o w.bigram", network, "fit --open w.bigram --model best -o w.bigram"]
    first = [bigram(f"{line} --json")["train_nll"] for line in script]
    models = models_in("w.bigram")
    assert len(models) == 3
    monkeypatch.setattr(lab.MLP, "fit", lambda *_: pytest.fail("It trained again."))
    assert [bigram(f"{line} --json")["train_nll"] for line in script] == first
    assert models_in("w.bigram") == models
    assert finish(open_project(Path("w.bigram"))).chosen.dataset.validation is None
    assert all(row["validation_nll"] for row in bigram("compare --json --open w.bigram")["models"])


def test_a_fit_replaces_neither_another_model_nor_a_project_with_more_in_it(bigram, elves):
    line, path = f"fit {DATA} -o w.bigram", Path("w.bigram")
    bigram(line)
    assert "1 list, with 1 model. To add a model to it, use “fit --open" in refused(
        bigram, f"{line} --context 2"
    )
    project = finish(open_project(path))
    finish(save_project(project.adding(project.chosen), path))
    assert "2 lists, with 2 models" in refused(bigram, line)

    bigram(f"{line} --replace")
    bigram("fit --open w.bigram --model kneser-ney -o w.bigram")
    bigram(line)
    elves.write_text("ara\nlor\n")
    assert "1 list of other words, with 2 models" in refused(bigram, line)


def test_saved_work_is_no_word_list(bigram):
    bigram(f"fit {DATA} -o w.bigram")
    for line in ("sample --data w.bigram", "names --data w.bigram", "score --file w.bigram"):
        assert "Use --open w.bigram" in bigram(line, fails=True)
    with pytest.raises(lab.BigramError, match="Use open_models"):
        lab.load_words("w.bigram")


def test_python_adds_models_and_lists_and_loses_none(elves):
    def script():
        lab.fit(lab.load_words(elves)).save("w.bigram")
        lab.fit(lab.open_models("w.bigram")[0].words, lab.KneserNey()).save("w.bigram", add=True)
        lab.fit(lab.load_words(elves), lab.Neural(steps=2)).save("w.bigram", add=True)

    script()
    script()
    (words,) = finish(open_project(Path("w.bigram"))).lists
    assert [fitted.standing(words.dataset) for fitted in words.models] == ["", "", ""]
    other = lab.fit(lab.load_words(["ara"]))
    with pytest.raises(lab.BigramError, match=r"with 3 models.*add=True or replace=True"):
        other.save("w.bigram")
    other.save("w.bigram", add=True)
    assert len(finish(open_project(Path("w.bigram"))).lists) == 2
    with pytest.raises(lab.BigramError, match="give replace=True"):
        other.save(elves, add=True)
    other.save("w.bigram", replace=True)
    assert len(models_in("w.bigram")) == 1


def test_python_saves_the_same_words_again_but_not_others(elves):
    for _ in range(2):
        lab.fit(lab.load_words(elves)).save("w.bigram")
    assert len(models_in("w.bigram")) == 1
    elves.write_text("ara\nlor\n")
    with pytest.raises(lab.BigramError, match="other words"):
        lab.fit(lab.load_words(elves)).save("w.bigram")


@pytest.mark.parametrize("options", ["--model best --refit", "--model blend --steps 2 --width 4"])
def test_a_repeated_fit_leaves_the_same_models(bigram, options):
    bigram(f"fit {DATA} {options} -o w.bigram")
    models = models_in("w.bigram")
    bigram(f"fit {DATA} {options} -o w.bigram")
    assert models_in("w.bigram") == models


def test_what_is_made_from_saved_work_can_be_made_again_after_that_is(bigram):
    for _ in range(2):
        bigram(f"sweep {DATA} --vary context=1,2 -o a.bigram")
        bigram("fit --open a.bigram --model kneser-ney -o b.bigram")
        bigram("compare --open b.bigram -o models.csv")


def test_each_version_of_an_own_network_is_kept(bigram):
    for width in (2, 3, 3):
        Path("net.py").write_text(NET.format(width))
        bigram(f"fit {DATA} --model own --code net.py --steps 2 -o mine.bigram")
    words = finish(open_project(Path("mine.bigram"))).chosen
    assert [each.recipe.codes[0].text for each in words.models] == [NET.format(2), NET.format(3)]
    assert words.current is words.models[1]


def stopped(line, monkeypatch, *, after, by=signal.SIGINT):
    """Runs a command, with Ctrl+C at its first report that has come so far."""
    watch = interrupt.watch

    def press(progress):
        watch(progress)
        if progress.stop and progress.done >= after and not interrupt.came:
            signal.raise_signal(by)
        return watch(progress)

    with monkeypatch.context() as patch:
        patch.setattr(interrupt, "watch", press)
        assert main(line.split()) == 130
    return finish(open_project(Path(line.split()[-1]))).chosen


def test_a_stopped_fit_replaces_only_one_that_has_come_less_far(bigram, monkeypatch):
    line = f"fit {DATA} --model neural --steps 600 -o w.bigram"
    assert stopped(line, monkeypatch, after=0).current.steps_done == 0
    (further,) = stopped(line, monkeypatch, after=1).models
    assert 0 < further.steps_done < 600
    assert stopped(line, monkeypatch, after=0).current.steps_done == further.steps_done
    bigram(line)
    assert [each.steps_done for each in stopped(line, monkeypatch, after=1).models] == [600]


def test_a_stopped_sweep_does_not_replace_the_finished_one(bigram, monkeypatch, capsys):
    line = f"sweep {DATA} --vary context=1,2,3 -o w.bigram"
    bigram(line)
    assert len(stopped(line, monkeypatch, after=0).experiments[0].trials) == 3
    assert "further along" in capsys.readouterr().err


@pytest.mark.parametrize("other", ["elrond", "aragon --seed 2"])
def test_a_studys_trials_and_record_are_not_replaced_by_anothers(bigram, other):
    options = f"{DATA} --trials -o trials.csv"
    for _ in range(2):
        bigram(f"pseudowords aragon {options} --record methods.txt")
    assert "--replace" in refused(bigram, f"pseudowords {other} {options}")


def test_another_tables_record_stays_though_it_has_the_name_of_this_ones(bigram):
    bigram(f"score ara {DATA} -o scores.csv --record scores.methods.txt")
    bigram(f"score el {DATA} -o scores.json")
    bigram(f"score lor {DATA} -o scores.json --replace")
    assert "the record of scores.csv" in Path("scores.methods.txt").read_text("utf-8")


class Killed(BaseException):
    pass


@pytest.fixture
def kill(monkeypatch):
    """Runs a command that dies just after its first checkpoint that passes a test."""
    monkeypatch.setattr(saving, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(saving, "_WORK_TO_CHECKPOINTS", 0)
    monkeypatch.setattr(trainer, "_REPORT_SECONDS", 0)
    monkeypatch.setattr(trainer, "_WORK_TO_REPORTING", 0)
    checkpoint = saving.Saving.checkpoint

    def run(line, when=lambda words: True):
        def die_after(self, so_far):
            if when(so_far().chosen):
                checkpoint(self, so_far)
                raise Killed

        with monkeypatch.context() as patch:
            patch.setattr(saving.Saving, "checkpoint", die_after)
            with pytest.raises(Killed):
                main(line.split())

    return run


@pytest.mark.parametrize("model", ["mlp", "blend", "mlp --refit"])
def test_a_killed_fit_goes_on_from_its_checkpoint_to_the_same_end(bigram, kill, model):
    line = f"fit {DATA} --model {model} --steps 6 --width 4"
    whole = bigram(f"{line} --json")["train_nll"]
    kill(f"{line} -o w.bigram", lambda words: words.current.on_every_word == ("refit" in model))
    kill("fit --open w.bigram --resume -o w.bigram", lambda words: words.current.steps_done == 2)
    assert finish(open_project(Path("w.bigram"))).chosen.current.steps_done == 2
    assert bigram("fit --open w.bigram --resume --json")["train_nll"] == whole


@pytest.mark.parametrize("apart", [False, True])
def test_a_blend_of_several_networks_has_checkpoints_too(bigram, kill, monkeypatch, apart):
    line = f"fit {DATA} --model blend --network mlp --network rnn --steps 40 --width 4"
    whole = bigram(f"{line} --json")["train_nll"]
    monkeypatch.setattr("bigram_gui.kinds.side_by_side._is_worth_children", lambda _: apart)
    kill(f"{line} -o w.bigram")
    saved = finish(open_project(Path("w.bigram"))).chosen.current
    assert (len(saved.parts), saved.steps_planned) == (2, 80)
    assert saved.steps_done < 80
    assert bigram("fit --open w.bigram --resume --json")["train_nll"] == pytest.approx(whole)


def test_no_checkpoint_replaces_the_finished_work(bigram, kill):
    line = f"fit {DATA} --model neural --steps 3 -o w.bigram"
    bigram(line)
    before = files()
    kill(line)
    assert files() == before


@pytest.mark.parametrize(("out", "work"), [("w.bigram",) * 2, ("w.csv", "w.unfinished.bigram")])
def test_a_killed_sweep_keeps_its_runs(bigram, kill, out, work):
    line = f"sweep {DATA} --model neural --vary steps=1,2,3 -o {out}"
    kill(line)
    assert len(finish(open_project(Path(work))).chosen.experiments[0].trials) == 1
    bigram(line)
    assert set(files()) == {"elves.txt", out}


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows has no such signal")
def test_a_closed_terminal_stops_the_run_and_saves_it(monkeypatch):
    monkeypatch.setattr("os.dup2", lambda *_: None)
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    line = f"fit {DATA} --model neural --steps 9999 -o w.bigram"
    assert stopped(line, monkeypatch, after=1, by=signal.SIGHUP).current.steps_done
    assert signal.signal(signal.SIGHUP, before) == signal.SIG_DFL


def test_work_that_cannot_be_written_after_the_training_is_rescued(bigram, monkeypatch):
    Path("drive").mkdir()
    monkeypatch.setattr(saving.Saving, "check", lambda *_: Path("drive").rmdir())
    message = bigram(f"fit {DATA} -o drive/w.bigram", fails=True)
    assert len(models_in(message.partition("is in ")[2].removesuffix(" instead."))) == 1
