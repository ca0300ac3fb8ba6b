"""Table ▸ Inside the network, and the table of a network."""

import time

import numpy as np
import pytest
from PySide6.QtGui import QImage
from pytest import approx

from bigram_gui import RNN, Blend, Neural, Transformer, WaveNet
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import Progress
from bigram_gui.ui.tabs.table import inside_page
from scripts.driving import settle
from tests.helpers import fit
from tests.ui.user import choose_file, click, go_to, hover, pick, plain, press, type_into, until

pytestmark = pytest.mark.usefixtures("short_list")


def add(window, recipe, dataset):
    fitted = fit(recipe, dataset)
    window.workspace.change_list("Add", lambda words: words.adding(fitted).selecting(fitted.id))
    settle(window)
    return fitted


def open_inside(window):
    tab = go_to(window, "Table")
    click(tab.pages.tabBar(), tab.pages.tabBar().tabRect(1).center())
    return tab.inside


def test_a_word_is_followed_by_pointer_and_by_key(window, tmp_path):
    page = open_inside(window)
    assert plain(page.placeholder.message) == "There is no network to look into in “Counts, k = 1”."
    assert page.train.isVisible()
    network = add(window, Neural(steps=20), window.workspace.dataset).model
    type_into(page.word, "Ava")
    press(page.position, "Up")
    loss = score_word(network, "ava").steps[2].surprise
    assert f"after “.av”, “a” gets p = {np.exp(-loss):.3g}" in plain(page.outcome)

    card = page.stages.cards[0]
    hover(card, card.cell(1, 22, 1).center())
    settle(window)
    weights = network.weights["W"]
    assert page.stages.readout.text().replace("−", "-").endswith(f"W, v → a: {weights[22, 1]:.5g}")
    press(card, "Right")
    assert page.stages.readout.text().replace("−", "-").endswith(f"W, v → b: {weights[22, 2]:.5g}")

    card.save_wanted.emit(card, False)
    choose_file(window, tmp_path / "w.png")
    picture = QImage(str(tmp_path / "w.png"))
    scale = picture.width() / card.width()
    row, column = np.unravel_index(weights.argmax(), weights.shape)
    largest = picture.pixelColor((card.cell(1, row, column).center() * scale).toPoint())
    assert largest.red() > largest.blue() + 80

    type_into(page.word, "av7")
    assert "7" in plain(page.placeholder.message)
    assert not page.stages.isVisible()
    type_into(page.word, "ava")
    click(page.to_cell)
    assert window.table.heatmap.isVisible()
    assert plain(window.table.inspector.title) == "v → a"

    # The smoothing slider never edits a model that is not shown.
    table, project = go_to(window, "Table"), window.workspace.project
    assert not table.smoothing.isEnabled()
    pick(table.view, "Network − counts")
    before = table.heatmap.table.values
    type_into(table.smoothing.field, "5000")
    assert "counts with k = 5000" in table.heatmap.title
    assert np.abs(table.heatmap.table.values - before).max() > 0.1
    assert window.workspace.project == project
    pick(window.model, "Counts")
    assert table.smoothing.field.value() == 1


def test_a_row_picks_its_position_and_leads_to_its_cell(window, few_names):
    page = window.table.inside
    blend, transformer = Blend(network=RNN(steps=1)), Transformer(steps=1)
    for recipe, title in ((blend, "recurrent: state"), (transformer, "block.0.softmax")):
        model = add(window, recipe, few_names).model
        window.table.show_inside("olivia", 0)
        settle(window)
        card = next(card for card in page.stages.cards if card.title == title)
        click(card, card.cell(0, 3, 1).center())
        assert (page.position.value(), card.stage.marked) == (4, 3)
        click(page.to_cell)
        assert plain(window.table.inspector.title) == ".oli → v"
        loss = score_word(model, "olivia").steps[3].surprise
        assert window.table.inspector.cell.probability == approx(np.exp(-loss), rel=1e-4)


def test_the_passes_are_stepped_through_and_the_exercise_is_exported(window, few_names, tmp_path):
    add(window, WaveNet(context=2, steps=3), few_names)
    page = open_inside(window)
    pick(page.view, "Graph")
    passes, diagram = page.passes, page.passes.diagram
    assert [card.title for card in passes.cards] == ["y  [5, 2, 12]", "ids  [5, 2]", "C  [27, 12]"]
    click(passes.earlier)
    assert not passes.earlier.isEnabled()
    click(diagram, diagram.rect_of("Tanh 1").center())
    assert plain(passes.code).startswith("Line 21: return self.dropout(self.activation(x))")
    assert [grid.name for grid in passes.cards[0].stage.grids] == ["Values", "Gradient"]
    press(diagram, "Return")  # folds its block, which stepping into it unfolds again
    assert "Tanh 1" not in diagram.nodes
    click(diagram, diagram.rect_of("Cross-entropy 1").center())
    for _ in range(4):
        click(passes.later)
    assert plain(passes.heading) == "Back through levels.0.activation"
    assert (diagram.selected, diagram.is_back, "Tanh 1" in diagram.nodes) == ("Tanh 1", True, True)
    assert diagram.nodes.keys() - diagram.with_gradient == {"input 1"}  # no arrow goes back to ids
    titles = [card.title.replace("  [5, 1, 48]", "") for card in passes.cards if card.isVisible()]
    assert titles == ["dx  =  (1 − y²) × dy", "dy", "y", "1 − y²"]
    assert [grid.name for grid in passes.cards[0].stage.grids] == ["By the formula", "By autograd"]
    click(passes.turn)
    assert plain(passes.heading) == "Forward through levels.0.activation"
    click(passes.exercise)
    choose_file(window, tmp_path / "homework.ipynb")
    assert "dlogits = ..." in (tmp_path / "homework.ipynb").read_text("utf-8")


def test_a_number_of_a_head_is_linked_to_those_that_make_it(window, few_names, monkeypatch):
    page = open_inside(window)
    pick(page.view, "Attention")
    click(page.train)
    assert window.train.settings.kind.currentText() == "Transformer"
    add(window, Transformer(steps=3), few_names)
    pick(window.model, "Counts")
    click(open_inside(window).use_network)
    pane = page.attention
    pane.heads.linkActivated.emit("2")
    scores = pane.cards["Scores"]
    hover(scores, scores.cell(0, 3, 1).center())
    settle(window)
    outlined = {name: card.outlined for name, card in pane.cards.items() if card.outlined}
    assert outlined == {"Queries": (3, None), "Keys": (1, None), "Mask": (3, 1)}
    query, key = pane.head.parts["Queries"][3], pane.head.parts["Keys"][1]
    told = f"m → e: {query @ key / 8**0.5:.5g} = ({query[0]:.2f} × {key[0]:.2f} + "
    assert (pane.head.number, told in pane.readout.text().replace("−", "-")) == (3, True)

    # The tree follows the position.
    add(window, WaveNet(steps=3), few_names)
    pick(page.view, "Tree")
    type_into(page.position, "4")
    assert page.tree.accessibleDescription().endswith(". . e, m m. . e m m")

    # Esc ends a look that never would.
    def endless(*_):
        while True:
            time.sleep(0.01)
            yield Progress("Looking")

    monkeypatch.setattr(inside_page, "look_inside", endless)
    page.word.setText("zz")
    page.refresh()
    until(window.status.activity.isVisible)
    press(window, "Esc")
    assert "Stopped" in page.placeholder.message.text()


def test_it_follows_a_network_as_it_trains(window):
    train = go_to(window, "Train")
    click(train.start, wait=False)
    window.table.show_inside("emma", 1)
    page, seen = window.table.inside, set()

    def has_changed_twice():
        if "in training" in page.outcome.text():
            seen.add(page.outcome.text())
        return len(seen) > 2

    until(has_changed_twice)
    train.full_speed.setChecked(True)
    settle(window)
    chance = np.exp(-score_word(window.workspace.current.model, "emma").steps[1].surprise)
    assert plain(page.outcome).startswith(f"Neural bigram: after “.e”, “m” gets p = {chance:.3g},")
