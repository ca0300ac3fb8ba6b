"""One action is one undo."""

import pytest

from bigram_gui import MLP
from bigram_gui.project.world import SavedPattern
from scripts.driving import settle
from tests.ui.test_project import paste
from tests.ui.user import answer, click, dialog_of, go_to, pick, type_into, use_menu


@pytest.mark.parametrize(
    ("label", "act"),
    [
        ("Find the best model", lambda window: click(window.find_best)),
        ("Add a model", lambda window: window.workspace.choose(MLP(steps=2))),
        ("Train a network", lambda window: click(window.train.start)),
    ],
)
def test_a_hold_out_is_undone_with_the_action_that_needed_it(window, few_names, label, act):
    paste(window, few_names.whole.words[:40])
    pick(go_to(window, "Train").settings.kind, "MLP")
    workspace = window.workspace
    before = workspace.own
    act(window)
    settle(window)
    assert workspace.dataset.validation
    assert len(workspace.chosen.models) > 1
    use_menu(window, "Edit", f"Undo: {label}")
    assert workspace.own == before


def test_other_actions_of_two_parts_are_one_step(window):
    workspace, lists = window.workspace, window.names.lists
    paste(window, ["ab", "cd"])
    lists.mixing.setChecked(True)
    before = workspace.own
    lists.paste.click()
    type_into(dialog_of(window).editor, "ef\ngh")
    answer(window, "Use these words")
    assert len(workspace.project.naming.mix) == 3
    use_menu(window, "Edit", "Undo")
    assert workspace.own == before
    window.score.many.extremes.click()
    settle(window)
    assert "percentile" in workspace.project.scoring.measures
    use_menu(window, "Edit", "Undo")
    assert workspace.own == before


def test_each_field_of_a_form_is_a_step_of_its_own(window):
    field = go_to(window, "Sample").form.field
    type_into(field("starts_with"), "em")
    type_into(field("ends_with"), "na")
    use_menu(window, "Edit", "Undo")
    assert (field("starts_with").text(), field("ends_with").text()) == ("em", "")


def test_a_pattern_does_not_turn_to_a_built_in_list_when_its_own_is_removed(window):
    workspace = window.workspace
    paste(window, ["ab", "cd"])
    workspace.rename_list(workspace.chosen.id, "Towns")
    workspace.apply("Add", lambda project: project.with_pattern(SavedPattern("{towns} Road")))
    before = workspace.own
    workspace.remove_list(workspace.chosen.id)
    assert workspace.own.world.patterns[0].text == "{removed-towns} Road"
    use_menu(window, "Edit", "Undo")
    assert workspace.own == before
