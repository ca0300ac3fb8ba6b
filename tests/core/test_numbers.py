import pytest

from bigram_gui.core.text.numbers import read_number


@pytest.mark.parametrize(
    ("text", "with_a_point", "with_a_comma"),
    [
        ("1,200", 1200, 1.2),
        ("1.200", 1.2, 1200),
        ("0,125", 0.125, 0.125),
        ("−1 200,5", -1200.5, -1200.5),
        ("12,5 %", 0.125, 0.125),
        ("2,50 €", 2.5, 2.5),
        ("1e-3", 0.001, 0.001),
        *((text, None, None) for text in ("", "nan", "inf", "1_0", "1,2,3", "%", "²")),
    ],
)
def test_the_decimal_mark_decides_only_what_the_text_leaves_open(text, with_a_point, with_a_comma):
    assert (read_number(text), read_number(text, ",")) == (with_a_point, with_a_comma)
