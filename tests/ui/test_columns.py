import pytest

from bigram_gui.ui.widgets import columns
from bigram_gui.ui.widgets.columns import Column


@pytest.mark.parametrize(
    ("cells", "ascending"),
    [
        (["10", "", "-1", "2,5", "-2"], ["-2", "-1", "2,5", "10", ""]),
        (["10", "b", "2"], ["10", "2", "b"]),
        (["nan", "inf"], ["inf", "nan"]),
        ([], []),
    ],
)
def test_text_that_is_all_numbers_sorts_as_numbers(cells, ascending):
    assert [cells[row] for row in Column("", "", cells).order(descending=False)] == ascending


def test_a_long_column_of_text_sorts_stably(monkeypatch):
    monkeypatch.setattr(columns, "_PIECE", 7)
    cells = [f"é{number * 37 % 11}" for number in range(100)]
    expected = sorted(range(100), key=cells.__getitem__)
    assert Column("", "", cells).order(descending=False).tolist() == expected
