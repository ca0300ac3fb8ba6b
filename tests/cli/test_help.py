import re
import shlex
import sys

import pytest

from bigram_gui.cli.main import main
from bigram_gui.core.discovery import modules_in

COMMANDS = [each.__name__.rpartition(".")[2] for each in modules_in("bigram_gui.cli.commands")]
SHARED = ("output", "saved work", "word lists", "model", "held-out", "reading", "tokens")


def help_of(capsys, *command):
    with pytest.raises(SystemExit) as end:
        main([*command, "--help"])
    assert end.value.code == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_starts_with_an_example_that_runs(command, capsys, tmp_path, monkeypatch):
    if command == "shortcut" and sys.platform != "linux":
        pytest.skip("only on Linux can a test keep the launcher out of the real menu")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "task.md").write_text("Beat the bigram.")
    _usage, example, *_ = help_of(capsys, *command.split()).splitlines()
    assert example.startswith(f"example: bigram {command}")
    assert main(shlex.split(example)[2:]) == 0
    assert capsys.readouterr().out or len(list(tmp_path.iterdir())) > 1


@pytest.mark.parametrize("command", COMMANDS)
def test_help_lists_the_commands_own_options_before_the_shared_ones(command, capsys):
    headings = re.findall(r"(?m)^(\S.*):\n  ", help_of(capsys, command))
    are_shared = [each.startswith(SHARED) for each in headings if each != "options"]
    assert are_shared
    assert are_shared == sorted(are_shared)


def test_a_command_with_no_model_takes_a_models_options_but_does_not_list_them(bigram, capsys):
    assert "--width" not in help_of(capsys, "info")
    assert "--width" in help_of(capsys, "fit")
    assert bigram("info --built-in gods --model mlp --width 8") == bigram("info --built-in gods")
