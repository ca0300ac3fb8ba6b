import pytest

from tests.ui.user import click, go_to, use_menu


@pytest.mark.parametrize(
    ("way", "tab"),
    [("Learn how it works", "Data"), ("Make names", "Names"), ("Build a study", "Study")],
)
def test_the_first_launch_offers_three_ways_in(new_window, way, tab):
    window = new_window(welcomed=False)
    click(window.dock.welcome.buttons[way])
    assert window.page is window.pages[tab]
    assert window.lesson.isVisible() == (tab == "Data")
    assert window.model.isVisible() == window.find_best.isVisible() == (tab == "Data")
    window.close()
    assert not new_window(welcomed=False).dock.welcome.isVisible()


@pytest.mark.parametrize("tab", ["Names", "Study"])
def test_names_and_study_show_nothing_of_the_labs_model(window, tab):
    go_to(window, tab)
    assert (window.status.loss.isVisible(), window.status.words.text()) == (False, "")
    go_to(window, "Table")
    assert window.status.loss.isVisible()


def test_the_welcome_leaves_once_the_user_has_gone_to_a_tab(new_window):
    window = new_window(welcomed=False)
    go_to(window, "Table")
    assert not window.dock.isVisible()


def test_the_welcome_leaves_once_a_list_is_opened(new_window):
    window = new_window(welcomed=False)
    assert window.dock.welcome.isVisible()
    use_menu(window, "File", "Built-in", "towns")
    assert not window.dock.isVisible()
