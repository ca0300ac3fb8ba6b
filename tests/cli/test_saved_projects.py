"""Commands on a project that the window also works on."""

from dataclasses import replace

import pytest

from bigram_gui import MLP, Counts
from bigram_gui.cli.commands import fit
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import Reading
from bigram_gui.files.saved.project_file import open_project, save_project
from bigram_gui.project.picks import Pick
from tests import helpers


@pytest.fixture
def project(tmp_path, monkeypatch, few_names):
    """Two lists, saved as work.bigram."""
    monkeypatch.chdir(tmp_path)
    counts = helpers.fit(Counts(), finish(few_names.with_holdout(1)))
    one = helpers.project_of(counts, Reading(name="rivers"))
    both = one.adding(replace(one.chosen, name="herbs", id="other"))
    finish(save_project(both, tmp_path / "work.bigram"))
    return both


def test_a_command_says_which_of_several_lists_it_uses(project, capsys):
    assert main(["sample", "--open", "work.bigram"]) == 0
    assert "has “rivers” and “herbs”. The current list is “herbs”" in capsys.readouterr().err
    assert main(["sample", "--open", "work.bigram", "--list", "rivers"]) == 0
    assert not capsys.readouterr().err


def test_fit_does_not_erase_what_was_saved_while_it_ran(project, tmp_path, monkeypatch, capsys):
    path, carry_out = tmp_path / "work.bigram", fit.carry_out

    def load_while_a_window_saves(*arguments):
        loaded = carry_out(*arguments)
        finish(save_project(project.marking("names", [Pick("wenna", state="kept")]), path))
        return loaded

    monkeypatch.setattr(fit, "carry_out", load_while_a_window_saves)
    assert main(["fit", "--open", "work.bigram", "--refit", "-o", str(path)]) == 2
    assert "has changed" in capsys.readouterr().err
    assert finish(open_project(path)).shortlist == ("wenna",)
    assert finish(open_project(tmp_path / "work (2).bigram")).chosen.current.on_every_word


@pytest.mark.parametrize("command", [["fit"], ["export", "--format", "csv"]])
@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("gone/x", "Cannot write"),
        (".", "Cannot write"),
        ("work.bigram", "read-only"),
        ("notes.txt", "--replace"),
        ("other.bigram", "--replace"),
    ],
)
def test_a_bad_target_is_refused_before_any_training(
    project, tmp_path, monkeypatch, capsys, command, target, message
):
    (tmp_path / "notes.txt").write_text("mine")
    finish(save_project(project, tmp_path / "other.bigram"))
    (tmp_path / "work.bigram").chmod(0o444)
    monkeypatch.setattr(MLP, "fit", lambda *_: pytest.fail("It began to train."))
    assert main([*command, "--model", "mlp", "-o", target]) == 2
    assert message in capsys.readouterr().err


def test_compare_shows_a_refitted_model_and_says_why_it_has_no_validation_nll(capsys):
    elves = str(helpers.FIXTURES / "elves.txt")
    assert main(["compare", "--data", elves, "--holdout", "--refit"]) == 0
    out, notes = capsys.readouterr()
    assert out.splitlines()[-1].startswith("Counts, k = 1, on every word")
    assert "it was fitted on every word" in notes
