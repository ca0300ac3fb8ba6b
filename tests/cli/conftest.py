import json

import pytest

from bigram_gui.cli.main import main


@pytest.fixture
def bigram(capsys, tmp_path, monkeypatch):
    """Runs a command. Gives its lines, or its JSON; or with `fails`, its one message."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more, fails=False):
        try:
            status = main([*line.split(), *map(str, more)])
        except SystemExit as end:
            status = end.code
        out, run.notes = capsys.readouterr()
        assert status == (2 if fails else 0), run.notes
        if fails:
            (message,) = [text for text in run.notes.splitlines() if not text.startswith("note:")]
            return message
        return json.loads(out) if "--json" in line else out.splitlines()

    return run
