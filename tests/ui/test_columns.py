import pytest

from bigram_gui.core.measures.results import Column
from bigram_gui.ui.widgets import columns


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
    assert [
        cells[row] for row in columns.sort_order(Column("", "", cells), descending=False)
    ] == ascending


def test_a_long_column_of_text_sorts_stably(monkeypatch):
    monkeypatch.setattr(columns, "_PIECE", 7)
    cells = [f"é{number * 37 % 11}" for number in range(100)]
    expected = sorted(range(100), key=cells.__getitem__)
    assert columns.sort_order(Column("", "", cells), descending=False).tolist() == expected
