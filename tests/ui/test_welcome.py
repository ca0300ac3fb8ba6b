import pytest

from tests.ui.user import click, go_to, use_menu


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


def test_make_names_shows_no_loss(new_window):
    window = new_window(welcomed=False)
    click(window.dock.welcome.buttons["Make names"])
    assert not window.status.loss.isVisible()
    go_to(window, "Table")
    assert window.status.loss.isVisible()


def test_the_welcome_leaves_once_a_list_is_opened(new_window):
    window = new_window(welcomed=False)
    assert window.dock.welcome.isVisible()
    use_menu(window, "File", "Built-in", "towns")
    assert not window.dock.isVisible()
