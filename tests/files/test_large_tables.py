import json
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey, Neural
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.views.tables import VIEWS
from bigram_gui.files.exports import tables as exports
from bigram_gui.files.exports.arpa import arpa_warning
from bigram_gui.files.exports.table_files import FORMATS, write_tables
from tests.helpers import dataset_of, fit, linux_only


@pytest.mark.parametrize("recipe", [Counts(context=0), KneserNey(context=3), Neural(steps=2)])
def test_the_seen_cells_are_those_of_the_whole_table(few_names, recipe):
    tables = finish(fit(recipe, few_names).tables())
    contexts, vocabulary = tables.all_contexts(), few_names.vocabulary
    assert exports.row_count(tables) == len(contexts)
    counts = tables.values("counts", contexts)
    expected = [
        [vocabulary.label(contexts[row]), vocabulary.labels[column], counts[row, column]]
        for row, column in np.argwhere(counts)
    ]
    for view in filter(tables.offers, VIEWS):
        _, *rows = exports.seen_cells(tables, view).rows()
        assert [row[:3] for row in rows] == expected
        assert [row[-1] for row in rows] == approx(tables.values(view, contexts)[counts > 0])


@pytest.fixture(scope="module")
def wide_words():
    """3,000 tokens, and about 40,000 contexts of length 3."""
    points = np.random.default_rng(0).integers(0x4E00, 0x4E00 + 3000, (13_000, 4))
    return ["".join(map(chr, word)) for word in points]


@pytest.mark.parametrize("as_npy", [False, True])
def test_a_table_past_the_limit_is_refused_before_it_is_written(wide_words, tmp_path, as_npy):
    tables = finish(fit(KneserNey(context=3), dataset_of(wide_words)).tables())
    with pytest.raises(BigramError, match=r"GB as CSV\. The limit is 100 million cells.*--seen"):
        (partial(exports.write_npy, tmp_path / "t") if as_npy else exports.whole_table)(
            tables, "probabilities"
        )
    assert not list(tmp_path.iterdir())


def test_the_command_refuses_it_too_and_gives_the_seen_cells(wide_words, tmp_path, capsys):
    (tmp_path / "w.txt").write_text("\n".join(wide_words), "utf-8")
    table = ["table", "--json", "--data", str(tmp_path / "w.txt"), "--context", "3"]
    assert main(table) == 2
    assert capsys.readouterr().out == ""
    assert main([*table, "--seen"]) == 0
    cells = json.loads(capsys.readouterr().out)["cells"]
    assert sum(cell["count"] for cell in cells) == 5 * len(wide_words)


def test_the_announced_size_is_near_the_real_one(monkeypatch, capsys):
    monkeypatch.setattr(exports, "LARGE_CELLS", 1000)
    assert main(["table", "--model", "kneser-ney", "--context", "3"]) == 0
    printed, notes = capsys.readouterr()
    assert f"about {len(printed) / 1e6:.0f} MB as CSV" in notes


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_cancelled_export_shows_progress_and_leaves_nothing(few_names, tmp_path, suffix):
    tables = finish(fit(Counts(), few_names).tables())
    task = write_tables(tmp_path / f"t{suffix}", exports.whole_table(tables, "counts")[0])
    progress = [next(task) for _ in range(5)][-1]
    assert (progress.done, progress.total) == (4, len(few_names.vocabulary))
    task.close()
    assert not list(tmp_path.iterdir())


def test_arpa_warns_of_the_contexts_that_kenlm_refuses(few_names):
    warnings = [arpa_warning(fit(KneserNey(context=n), few_names).model) for n in range(8)]
    assert [n for n, warning in enumerate(warnings) if warning] == [0, 6, 7]
    assert "KENLM_MAX_ORDER=8" in warnings[7]


@linux_only
@pytest.mark.parametrize("command", ["fit", "words"])  # one fails at its flush, one as it writes
def test_a_full_disk_on_standard_output_gets_a_message(command):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        arguments = [sys.executable, "-m", "bigram_gui.cli", command]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 2
    assert done.stderr == b"bigram: The output is incomplete: No space left on device.\n"


def test_running_out_of_memory_gets_a_message(monkeypatch, capsys):
    monkeypatch.setattr(Counts, "count", lambda *_: np.empty(2**62, dtype=np.uint8))
    assert main(["fit"]) == 2
    assert "not enough free memory" in capsys.readouterr().err
