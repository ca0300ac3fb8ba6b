"""Run by `scripts/run.py bundle-test`: the archive, unpacked elsewhere and worked by its keys."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from pytest import approx

from bigram_gui.core.discovery import modules_in
from bigram_gui.ui.lesson.panel import CHAPTERS
from bigram_gui.ui.shell.window import TABS
from scripts.bundle import FOLDER, NAME, TEST_PYTHON, megabytes
from tests.helpers import FIXTURES, INPUTS, ROOT

CREDITED = ("torch", "numpy", "msgspec", "truststore", "wordfreq", "Qt", "Python", "Word lists")
CREDITED += ("pyqtgraph", "ICU", "MKL", "FreeType", "HarfBuzz", "PCRE2", "libjpeg", "LGPL-3")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    archives = sorted(FOLDER.parent.glob(f"{NAME}-*.tar.gz"), key=lambda path: path.stat().st_mtime)
    assert archives, "Build it first: python scripts/run.py bundle"
    elsewhere = tmp_path_factory.mktemp("moved här")
    subprocess.run(["tar", "-xf", archives[-1], "-C", elsewhere], check=True)
    yield elsewhere / NAME
    shutil.rmtree(elsewhere)


def without_python(*command):
    """The command, in a view of the disk where the checkout and every Python are gone."""
    folders = {ROOT, Path(sys.prefix), *Path("/usr").glob("**/lib/python3*/")}
    folders |= {Path(sys.base_prefix)} - {Path("/usr"), Path("/usr/local")}
    files = {*Path("/usr").glob("bin/python*"), *Path("/usr/lib").glob("*/libpython*")}
    masks = [("--tmpfs", path) for path in folders]
    masks += [("--ro-bind", os.devnull, path.resolve()) for path in files if path.is_file()]
    options = [part for mask in masks for part in mask]
    return [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        *options,
        "--chdir",
        "/",
        "--die-with-parent",
        *command,
    ]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


def title():
    return output_of("xdotool", "getactivewindow", "getwindowname")


def keys(*names):
    subprocess.run(["xdotool", "key", "--delay", "150", *names], check=True)


def copied(start):
    """The focused table, as rows of cells, once it has come to begin with this text."""

    def attempt():
        keys("ctrl+a", "ctrl+c")
        text = output_of("xclip", "-out", "-selection", "clipboard")
        return text.startswith(start) and [line.split("\t") for line in text.splitlines()]

    return until(attempt)


@contextmanager
def running(command):
    with subprocess.Popen(command) as process:
        try:
            yield process
        finally:
            process.kill()


def test_its_size_and_notices(bundle):
    assert megabytes(bundle) <= 750
    notices = (bundle / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    assert all(f"\n{name}" in notices for name in CREDITED)


def test_python_and_the_checkout_are_hidden():
    assert output_of(*without_python("echo", "running")) == "running\n"
    for python in (sys.executable, Path(sys.base_prefix, "bin", "python3"), "/usr/bin/python3"):
        assert output_of(*without_python(python, "-c", "print(1)")) == ""
    assert output_of(*without_python("ls", ROOT / "data")) == ""


def test_the_command_line(bundle, tmp_path, home):
    def bigram(*arguments):
        return subprocess.check_output(without_python(bundle / "bigram", *arguments), text=True)

    blend = json.loads(bigram("fit", "--json", "--model", "blend", "--steps", "50"))
    assert blend["validation_nll"] < 2.1
    command = without_python(bundle / "bigram", "fit", "--model", "neural")
    assert "Warning" not in subprocess.run(command, capture_output=True, text=True).stderr
    assert len(bigram("sample", "--min-distance", "2", "--regex", "a$").split()) == 20
    recurrent = ("--built-in", "towns", "--model", "rnn", "--holdout", "--steps", "100")
    saved = tmp_path / "rnn.bigram"
    assert json.loads(bigram("fit", "--json", *recurrent, "-o", saved))["validation_nll"] < 3
    assert len(bigram("sample", "--open", saved, "-n", "5").splitlines()) == 5
    assert len(bigram("sample", "--draw", "exact", "--regex", "^z.*a$").split()) == 20
    assert "\nmesa," in bigram("pseudowords", "mesa", "--built-in", "words-es")
    shutil.copy(INPUTS / "windows-1252.txt", tmp_path)
    assert bigram("words", "--data", tmp_path / "windows-1252.txt").startswith("åsa")
    bigram("shortcut")
    assert str(bundle / "bigram-gui") in next(home.rglob("*.desktop")).read_text("utf-8")


COMMANDS = {
    "fit": "--built-in gods --model wavenet --steps 5 -o {}/w.bigram",
    "compare": "--open {}/w.bigram -o {}/models.xlsx",
    "export": "--open {}/w.bigram --format notebook -o {}/w.ipynb",
    "info": "--data {}/models.xlsx --column 1",
    "match": "--built-in towns --file {}/items.csv --conditions kind --on length -n 2",
    "names": "--built-in gods -n 3",
    "pseudowords": "milk garden --trials --record {}/methods.txt",
    "sample": "--open {}/w.bigram",
    "score": "--built-in english blick --measures all --csv",
    "shortcut": "--remove",
    "sweep": "--built-in gods --vary context=1,2",
    "table": "--open {}/w.bigram --seen",
    "task": "--file {}/items.csv -o {}/task.bigram",
    "words": "--data {}/folk.yaml",
}


def test_each_command_runs(bundle, tmp_path):
    modules = modules_in("bigram_gui.cli.commands")
    assert {each.__name__.rpartition(".")[2] for each in modules} == set(COMMANDS)
    (tmp_path / "items.csv").write_text("word,kind\nbath,a\nleeds,a\nyork,b\nderby,b\n")
    (tmp_path / "folk.yaml").write_text("- Askel\n- Ulvik\n")
    for name, options in COMMANDS.items():
        arguments = [each.format(tmp_path) for each in options.split()]
        subprocess.run(without_python(bundle / "bigram", name, *arguments), check=True)


def test_every_page_and_every_step_of_the_lesson_works(bundle, display, tmp_path):
    for script in (Path(__file__).with_name("tour.py"), ROOT / "scripts" / "driving.py"):
        shutil.copy(script, tmp_path)
    words, work = tmp_path / "few.txt", tmp_path / "work.bigram"
    words.write_text("\n".join((ROOT / "data" / "names.txt").read_text().split()[:300]))
    fit = ["fit", "--data", words, "--model", "transformer", "--steps", "20", "-o", work]
    subprocess.run(without_python(bundle / "bigram", *fit), check=True)
    python = Path(shutil.copy(TEST_PYTHON, bundle))
    try:
        printed = subprocess.check_output(without_python(python, tmp_path / "tour.py", work))
    finally:
        python.unlink()
    seen = json.loads(printed)
    assert seen["faults"] == []
    assert {page.partition(" ▸")[0] for page in seen["pages"]} == set(TABS)
    assert len(seen["steps"]) == sum(len(chapter.planners) for chapter in CHAPTERS)


def test_an_own_network_is_tried_and_swept_in_child_processes(bundle, tmp_path):
    def bigram(*arguments):
        return subprocess.run(without_python(bundle / "bigram", *arguments), **captured)

    captured = {"capture_output": True, "text": True, "timeout": 120}
    code = Path(shutil.copy(FIXTURES / "manual" / "net.py", tmp_path))
    own = ("--built-in", "gods", "--model", "own", "--code", code)
    swept = bigram("sweep", *own, "--vary", "steps=150,200", "--seeds", "1")
    assert len({row["validation_nll"] for row in csv.DictReader(swept.stdout.splitlines())}) == 2
    code.write_text("x = 1\nwhile True: pass")
    assert "Line 2: the code was still running" in bigram("fit", *own).stderr

    script = tmp_path / "gpt.py"
    options = "--built-in gods --model transformer --steps 5 --format script -o"
    bigram("export", *options.split(), script)
    assert "class Block(nn.Module)" in script.read_text("utf-8")


def test_names_come_out_as_they_do_from_the_checkout(bundle):
    """It takes a style, the starter's weights and the rude words, so all three are in it."""
    names = ["names", "--built-in", "dinosaurs", "-n", "12", "--seed", "1"]
    made = subprocess.check_output(without_python(bundle / "bigram", *names), text=True)
    expected = subprocess.check_output([sys.executable, "-m", "bigram_gui.cli", *names], text=True)
    assert made == expected
    assert len({name for name in made.splitlines() if name[0].isupper()}) == 12


def test_the_window_trains_samples_scores_saves_and_reopens(bundle, display, tmp_path):
    saved = tmp_path / "work.bigram"

    def samples_and_score():
        keys("ctrl+4")
        words = [row[0] for row in copied("junide")]
        keys("ctrl+5", "ctrl+a", *"ava")
        until(tab_to_the_worked_table)
        steps = [row for row in copied("") if "→" in row[0]]
        return words[:3], -float(steps[-1][-1]) / len(steps)

    def results_of_the_finished_run():
        first, again = samples_and_score(), samples_and_score()
        return first == again and "prelay" in first[0] and first

    def tab_to_the_worked_table():
        keys("Tab", "ctrl+c")
        return "→" in output_of("xclip", "-out", "-selection", "clipboard")

    with running(["openbox"]):
        with running(without_python(bundle / "bigram-gui")) as app:
            until(lambda: "US names 2018" in title())
            (child,) = Path(f"/proc/{app.pid}/task/{app.pid}/children").read_text().split()
            libraries = Path(f"/proc/{child}/maps").read_text()
            assert ("libQt6Widgets" in libraries, "libtorch" in libraries) == (True, False)
            keys("ctrl+3", "space")
            until(lambda: "*" in title())
            before = until(results_of_the_finished_run)
            keys("ctrl+s")
            until(lambda: title().startswith("Save"))
            subprocess.run(["xdotool", "type", saved], check=True)
            keys("Return")
            until(lambda: title().startswith("work.bigram –"))
            keys("ctrl+q")
            assert app.wait(60) == 0
        with running(without_python(bundle / "bigram-gui", saved)):
            until(lambda: title().startswith("work.bigram –"))
            assert samples_and_score() == before

    scored = output_of(
        *without_python(bundle / "bigram", "score", "--json", "--open", saved, "ava")
    )
    assert before == (
        ["junide", "janasah", "prelay"],
        approx(json.loads(scored)["words"][0]["nll"]),
    )
