import pytest

from tests.ui.user import click


@pytest.mark.parametrize(
    ("way", "tab"),
    [("Learn how it works", "Data"), ("Make names", "Sample"), ("Score words", "Score")],
)
def test_the_first_launch_offers_three_ways_in(new_window, way, tab):
    window = new_window(welcomed=False)
    click(window.dock.welcome.buttons[way])
    assert window.page is window.pages[tab]
    assert window.lesson.isVisible() == (tab == "Data")
    assert window.model.isEnabled() == (way != "Make names")
    window.close()
    assert not new_window(welcomed=False).dock.welcome.isVisible()
