import csv
import json
import math
import shutil
import signal
import subprocess
import sys
from subprocess import PIPE

import numpy as np
import pytest
from pytest import approx

from bigram_gui.cli.main import main
from tests.helpers import FIXTURES, INPUTS, linux_only

EXPECTED = json.loads((INPUTS / "expected.json").read_text("utf-8"))
COMMAND = [sys.executable, "-m", "bigram_gui.cli"]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_input(bigram, name):
    expected = EXPECTED[name]
    options = ["--data", INPUTS / name, *expected.get("options", [])]
    if "error_names" in expected:
        message = bigram("words", *options, fails=True)
        assert all(part in message.lower() for part in expected["error_names"])
        return
    found = bigram("info --json", *options) | {"words": bigram("words", *options)}
    wanted = {key: expected[key] for key in ("words", "tokens", "transitions") if key in expected}
    assert {key: found[key] for key in wanted} == wanted


def test_info(bigram):
    facts = {"words": 32178, "distinct": 29619, "tokens": 27, "transitions": 229201}
    assert bigram("info --json").items() >= (facts | {"unseen_pairs": 102}).items()
    assert bigram("info")[0].split() == ["words", "32178"]


def test_fit_reports_the_losses_that_exist(bigram):
    assert set(bigram("fit --json")) == {"model", "train_nll", "seconds"}
    assert bigram("fit --json --model neural")["loss"] == approx(2.4832, abs=1e-4)
    assert bigram("fit --json --context 3 --holdout").keys() >= {"validation_nll", "test_nll"}
    bigram("fit --context 3")
    assert "--holdout" in bigram.notes


def test_a_model_that_needs_validation_words_says_so(bigram):
    assert bigram("fit --json --model best --built-in towns")["model"].startswith("Kneser-Ney")
    assert "split 80/10/10" in bigram.notes


def test_table(bigram):
    header, *rows = csv.reader(bigram("table"))
    assert header[:3] == ["", ".", "a"]
    assert np.array(rows)[:, 1:].astype(int).sum() == 229201
    assert len(bigram("table --json --context 2 --show probabilities")["rows"]) == 602


def test_sample(bigram):
    assert bigram("sample -n 4") == ["junide", "janasah", "p", "cony"]
    towns = bigram(
        "sample --built-in towns --model kneser-ney -n 50 --ends-with by "
        "--min-length 5 --max-length 8 --new --unique"
    )
    assert len(set(towns) - set(bigram("words --built-in towns"))) == 50
    assert all(town.endswith("by") and 5 <= len(town) <= 8 for town in towns)


def test_score(bigram, tmp_path):
    emma, odd, unknown = bigram("score --json --smoothing 0 Emma jagqcob zoë")["words"]
    assert (emma["word"], emma["total"]) == ("emma", approx(5 * emma["nll"]))
    assert (odd["nll"], odd["note"]) == ("inf", "gq and qc never occur")
    assert unknown["nll"] is None
    (tmp_path / "w.csv").write_text("id,word\n1,Emma\n2,ava\n")
    first, _ = bigram("score --json --smoothing 0 --unit bits --file w.csv")["words"]
    assert first["nll"] == approx(emma["nll"] / math.log(2))


def test_compare_shows_the_test_loss_only_on_request(bigram):
    models = bigram("compare --json --built-in towns")["models"]
    assert len(models) == 3
    assert all("test_nll" not in model and model["validation_nll"] for model in models)
    assert "test_nll" in bigram("compare --show-test --built-in towns")[0]


def test_saved_work_opens_in_every_command(bigram, tmp_path):
    shutil.copy(INPUTS / "name-sex-count.txt", tmp_path / "list.txt")
    options = "--data list.txt --weights 3 --model neural --steps 9"
    commands = ["words", "info", "table", "sample", "score nora"]
    before = [bigram(f"{command} {options}") for command in commands]
    bigram(f"fit -o w.bigram {options}")
    (tmp_path / "list.txt").unlink()
    assert [bigram(f"{command} --open w.bigram") for command in commands] == before
    assert len(bigram("compare --json --open w.bigram")["models"]) == 1


@pytest.mark.parametrize(
    ("kind", "start"),
    [
        ("csv", "\ufeff,.,a".encode()),
        ("npy", b"\x93NUMPY"),
        ("arpa --model kneser-ney --context 1", b"\\data\\"),
        ("notebook", b'{\n "cells"'),
        ("script", b"# %%"),
    ],
)
def test_export(bigram, tmp_path, kind, start):
    bigram(f"export -o out --format {kind}")
    assert (tmp_path / "out").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required"),
        ("sample -n many", "invalid int value"),
        ("sample -n 0", "from 1 to"),
        ("sample --regex (", "not valid"),
        ("words --data nowhere.txt", "Cannot read nowhere.txt"),
        ("words --data .", "Cannot read"),
        ("fit --smoothing -1", "smoothing must be"),
        ("fit --context 10", "from 0 to 9"),
        ("fit --steps 5", "no use for --steps"),
        ("fit -o nowhere/x.bigram", "Cannot write"),
        ("fit --open x.bigram --context 2", "drop --context"),
        ("info --open a.bigram --open b.bigram", "--open is given twice"),
        ("sample --contains a --contains b", "--contains is given twice"),
        ("score a --unit nats --unit bits", "--unit is given twice"),
        ("sample --new --no-new", "give --new or --no-new, not both"),
        ("score --file a.csv --column 1 --file-column 2", "not both"),
        ("words -o list.doc", "must end in one of .csv, .xlsx"),
        ("words --json -o list.csv", "drop --json"),
        ("score a -o a.txt --record ./a.txt", "named twice"),
        ("fit --test x.txt", "needs --validation"),
        ("table --show weights", "needs a network"),
        ("score", "either the words"),
        ("score zoë", "“ë” is not among"),
        ("score blick --built-in phonemes", "expects symbols with spaces"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(bigram, line, message):
    assert message in bigram(line, fails=True)


def test_counting_and_opening_saved_networks_load_neither_torch_nor_qt():
    code = (
        "import sys; from bigram_gui.cli.main import main; main(['sample']);"
        "main(['info', '--open', sys.argv[1]]); print({'torch', 'PySide6'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, FIXTURES / "version-1.bigram"])
    assert output.splitlines()[-1] == b"set()"


def test_output_is_utf_8_in_any_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    output = subprocess.check_output([*COMMAND, "words", "--data", INPUTS / "windows-1252.txt"])
    assert output.startswith("åsa".encode())


@linux_only
@pytest.mark.parametrize(
    ("end", "status"),
    [
        (lambda child: child.stdout.close(), 0),
        (lambda child: child.send_signal(signal.SIGINT), 130),
    ],
    ids=["closed pipe", "ctrl-c"],
)
def test_it_ends_quietly(end, status):
    def listen_to_interrupts():  # a background shell starts its children deaf to them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, "words"], stdout=PIPE, stderr=PIPE, preexec_fn=listen_to_interrupts
    ) as child:
        child.stdout.readline()
        end(child)
        assert (child.communicate()[1], child.returncode) == (b"", status)


@linux_only
def test_the_launcher_is_valid_and_can_be_removed(bigram, home, monkeypatch):
    monkeypatch.setattr(sys, "executable", '/my "apps"/100% $free/python')
    bigram("shortcut")
    entry = home / "share" / "applications" / "bigram-lab.desktop"
    assert "MimeType=application/x-bigram-lab;" in entry.read_text()
    assert "*.bigram" in (home / "share/mime/packages/bigram-lab.xml").read_text()
    if shutil.which("desktop-file-validate"):
        assert subprocess.check_output(["desktop-file-validate", entry]) == b""
    bigram("shortcut --remove")
    assert not list(home.rglob("bigram-lab.*"))


def test_repeated_lists_are_joined_in_order(bigram, tmp_path):
    (tmp_path / "a.txt").write_text("Nora\n")
    (tmp_path / "b.txt").write_text("Theo\n")
    assert bigram("words --data b.txt --data a.txt") == ["theo", "nora"]
    assert bigram("info --json --built-in towns --data a.txt --built-in names")["words"] == 36587


@pytest.mark.parametrize(
    "line",
    [
        "fit --data mine.txt -o mine.txt",
        "fit --validation mine.txt -o ./mine.txt",
        "export --data mine.txt --format csv -o mine.txt",
        "export --open n.bigram --format csv -o n.bigram",
    ],
)
def test_no_command_writes_over_its_input(bigram, tmp_path, line):
    (tmp_path / "mine.txt").write_text("nora\ntheo\n")
    bigram("fit --data mine.txt -o n.bigram")
    bigram("fit --open n.bigram -o n.bigram")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "also what is being read" in bigram(line, fails=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_best_model_is_refitted_on_request(bigram):
    chosen = bigram("fit --json --built-in towns --model best")
    whole = bigram("fit --json --built-in towns --model best --refit")
    assert whole["model"] == f"{chosen['model']}, on every word"
    assert "validation_nll" not in whole


def test_filters_that_no_word_can_pass_still_print_json(capsys):
    assert main(["sample", "--ends-with", "a", "--excludes", "a", "--json"]) == 2
    out, err = capsys.readouterr()
    assert json.loads(out)["words"] == []
    assert "“ends with” and “excludes” together" in json.loads(out)["shortfall"]
    assert json.loads(out)["shortfall"] in err
