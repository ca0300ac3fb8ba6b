import pytest

from bigram_gui.ui.widgets.data_table import Column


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
