"""Every example in the manual runs, and prints what the manual says that it prints.

A page's examples run in order, in one folder that starts with the files of fixtures/manual.
In a `console` block, the lines after `$ bigram …` are its output. In Python, a comment on a line of
its own after a `print` is.
"""

import re
import shlex
import shutil

import pytest

from bigram_gui.cli.main import main
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.kinds import side_by_side
from bigram_gui.kinds.blend import Blend
from bigram_gui.kinds.layered import LayeredRecipe
from bigram_gui.names import style
from bigram_gui.neural import trainer
from scripts.doc_tables import with_fresh_tables
from tests.helpers import FIXTURES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LONG_DECIMAL = re.compile(r"(\.\d{6})\d+")  # later digits differ between processors


def blocks_in(page):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8"))
    return [(kind, re.sub(r"\s*\\\n\s*", " ", text)) for kind, text in found]


def is_example(kind, text):
    return kind == "python" or re.search(r"(?m)^(\$ )?bigram (?!shortcut)", text)


def test_every_link_leads_to_a_page_and_a_heading():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_tables_of_options_are_those_that_the_code_declares():
    pages = {page.name: page.read_text("utf-8") for page in PAGES}
    stale = [name for name, text in pages.items() if with_fresh_tables(text) != text]
    assert stale == [], "Run: python scripts/run.py doc-tables"


def test_a_generated_table_replaces_whatever_stood_between_its_markers():
    start, end = '<!-- generated: options table "the table" -->', "<!-- end of generated -->"
    fresh = with_fresh_tables(f"Before\n{start}\nstale\n{end}\n")
    assert fresh.startswith("Before\n")
    assert "stale" not in fresh
    assert "\n| `--top N` | " in fresh


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    """A network with hidden layers takes a few steps, and is scored on a few words."""
    plan = trainer.Trainer.plan

    def shortened(self, steps):
        plan(self, steps if self._learner.full_batch else min(steps, 3))

    def on_a_few_words(_recipe, model, dataset):
        return mean_nll(model, next(dataset.train.chunks(500)))

    monkeypatch.setattr(side_by_side, "cores", lambda: 1)  # a child would take every step
    monkeypatch.setattr(trainer.Trainer, "plan", shortened)
    monkeypatch.setattr(trainer, "_MOST_VALIDATION_WORDS", 50)
    for kind in (LayeredRecipe, Blend):
        monkeypatch.setattr(kind, "training_nll", on_a_few_words)


@pytest.mark.filterwarnings("ignore::UserWarning")  # which is how the package gives advice
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(is_example(*block) for block in blocks_in(page))],
    ids=lambda page: page.name,
)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(folder := shutil.copytree(FIXTURES / "manual", tmp_path / "manual"))
    shutil.copy(FIXTURES / "elves.txt", folder)
    if "```console" not in page.read_text("utf-8"):  # the page promises no particular names
        monkeypatch.setattr(style, "LONG_LIST", 0)  # so that they need no starter
    variables = {}
    for kind, text in blocks_in(page):
        if kind == "python":
            exec(text, variables)
            printed = capsys.readouterr().out.splitlines()
            for promised in re.findall(r"(?m)^print\(.*\n# (.*)", text):
                assert promised in printed
        elif is_example(kind, text):
            for line, promised in re.findall(
                r"(?m)^(?:\$ )?bigram (.*)\n((?:(?!\$|bigram ).*\n)*)", text
            ):
                status, (printed, errors) = (
                    main(shlex.split(line, comments=True)),
                    capsys.readouterr(),
                )
                assert status == 0, f"{line}\n{errors}"
                if kind == "console":
                    assert LONG_DECIMAL.sub(r"\1", printed) == LONG_DECIMAL.sub(r"\1", promised)
