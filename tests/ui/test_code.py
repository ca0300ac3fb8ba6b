"""Train ▸ Code: from reading the MLP to a network of one's own, and opening one from a file."""

import pytest
from PySide6.QtTest import QTest

from bigram_gui import MLP
from bigram_gui.core.children import printed
from bigram_gui.core.progress import finish
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.neural import own_code
from scripts.driving import settle
from tests.ui.test_project import paste
from tests.ui.user import (
    Key,
    answer,
    choose_file,
    click,
    dialog_of,
    go_to,
    pick,
    press,
    shown,
    train,
    type_into,
    until,
    use_menu,
)


@pytest.fixture
def tab(short_list, window):
    return go_to(window, "Train")


def code_page(tab):
    tab.show_page("code")
    settle(tab.window())
    return tab.pages.code


def save(window, path):
    window.documents.save_to(path)
    settle(window)
    return path


def test_a_student_adds_a_layer_to_the_mlp_and_compares_the_two(tab, window):
    train(window, "MLP", steps=5)
    ours, page = window.workspace.current, code_page(tab)
    assert page.editor.isReadOnly()
    assert "width: int = 64," in page.editor.toPlainText()
    assert page.diagram.title == f"Graph, {ours.model.parameters:,} parameters"

    click(page.copy)
    text = page.editor.toPlainText().replace("return self.output(x)", "return self.last(x)")
    type_into(page.editor, text := f"{text}\nprint('<b>built')")
    click(tab.start)
    line = text[: text.index("self.last(x)")].count("\n") + 1
    assert f"Line {line}: AttributeError" in tab.notice.text()
    assert page.output.toPlainText().startswith(f"<b>built\nLine {line}: AttributeError")
    assert page.editor.extraSelections()[0].cursor.blockNumber() == line - 1

    extra = "self.last = nn.Sequential(nn.Linear(width, width), nn.Tanh(), self.output)\n"
    type_into(page.editor, text.replace("\n    def predict", f"        {extra}\n    def predict"))
    click(tab.start)
    assert tab.pages.the_run.isVisible()
    assert window.workspace.current.model.parameters == ours.model.parameters + 64 * 65
    assert "last.0" in [layer.name for layer in code_page(tab).diagram.graph.nodes]
    tab.show_page("health")
    settle(window)
    names = [curve.name for curve in tab.pages.health.activations.curves]
    assert names == ["hidden.0.activation", "last.1"]
    assert tab.pages.health.advice.text().endswith("look healthy so far.")
    assert shown(go_to(window, "Compare").table, "Model")[1:] == ["MLP, context 4", "Own network"]


def test_an_example_is_drawn_and_a_node_leads_to_its_line(tab, window, tmp_path):
    page = code_page(tab)
    next(each for each in page.examples.menu().actions() if "GRU" in each.text()).trigger()
    settle(window)
    diagram = page.diagram
    assert [node.name for node in diagram.nodes.values()][2:] == ["loop", "stack", "output"]
    click(diagram, diagram.rect_of("loop 1").center())
    for keys in ("Return", "Down", "Down", "Return", *["Down"] * 5):
        press(diagram, keys)
    assert diagram.nodes[diagram.selected].name == "update"
    assert page.editor.textCursor().block().text().strip().startswith("update = torch.sigmoid(")
    assert diagram.opened == {"loop 1", "loop 1 @2"}

    left, top, right, bottom = diagram.places.bounds
    exported = diagram.image("").size()  # with a title, but with none of the pane's blank space
    assert 1 < exported.height() / exported.width() / ((bottom - top) / (right - left)) < 1.2

    width = diagram.rect_of("Embedding 1").width()
    press(diagram, "+")
    assert diagram.rect_of("Embedding 1").width() == pytest.approx(1.25 * width)
    press(diagram, "0")
    assert diagram.rect_of("Embedding 1").width() == pytest.approx(width)
    finish(page.exports()[1].write(tmp_path / "gru.dot"))
    assert '"add 1 @1" -> "cat 1 @2"' in (tmp_path / "gru.dot").read_text("utf-8")


def test_saved_code_waits_for_leave_and_a_file_is_followed(tab, window, new_window, tmp_path):
    sign, file = tmp_path / "it ran", tmp_path / "net.py"
    file.write_text(FIRST_CODE)
    page = code_page(tab)
    click(page.open)
    choose_file(window, file)
    file.write_text(text := f"open({str(sign)!r}, 'w').close()\n{FIRST_CODE}")
    until(lambda: page.editor.toPlainText() == text)
    train(window, "Own network", steps=5)
    trained = window.workspace.current
    path = save(window, tmp_path / "a.bigram")
    sign.unlink()
    own_code._class_in.cache_clear()

    other = new_window(path)
    assert dialog_of(other).code.toPlainText() == text
    answer(other, "Not now")
    for name in other.pages:
        go_to(other, name)
    assert shown(other.compare.table, "Validation NLL")[1] == f"{trained.validation_nll:.4f}"
    code_page(go_to(other, "Train"))
    click(other.train.start)
    answer(other, "Not now")
    assert (sign.exists(), other.workspace.unsaved()) == (False, [])

    other.workspace.refit(other.workspace.chosen.models[1].id)
    answer(other, "Not now")

    pick_own = other.workspace.chosen.models[1].id
    other.workspace.select(pick_own)
    answer(other, "Run it")
    assert (sign.exists(), other.workspace.current.id) == (True, pick_own)


def test_code_that_was_never_trained_outlasts_reopening_and_an_earlier_run(
    tab, window, new_window, tmp_path
):
    train(window, "Own network", steps=2)
    trained = window.workspace.current
    type_into(code_page(tab).editor, idea := f"{FIRST_CODE}# an idea")
    other = new_window(save(window, tmp_path / "a.bigram"))
    answer(other, "Run it")
    page = other.train.pages.code
    assert (other.workspace.current.id, page.editor.toPlainText()) == (trained.id, idea)
    assert (other.workspace.unsaved(), page.back.isVisible()) == ([], False)

    other.train.pages.earlier.wanted.emit(other.workspace.current)
    settle(other)
    assert (page.editor.toPlainText(), page.editor.isReadOnly()) == (FIRST_CODE, True)
    click(page.back)
    assert (page.editor.toPlainText(), page.editor.isReadOnly()) == (idea, False)

    printed.append("from the code before")
    page.examples.menu().actions()[0].trigger()
    settle(other)
    assert page.output.toPlainText() == ""


def test_a_run_that_was_only_looked_at_does_not_reopen_under_another_form(
    tab, window, new_window, tmp_path
):
    train(window, steps=2)
    pick(tab.settings.kind, "MLP")
    path = save(window, tmp_path / "a.bigram")
    tab.pages.earlier.wanted.emit(window.workspace.current)
    settle(window)
    window.close()
    tab = go_to(new_window(path), "Train")
    assert (tab.settings.kind.currentText(), tab.start.text()) == ("MLP", "Start")


def test_a_blend_takes_the_ticked_networks_as_they_are(tab, window, new_window, tmp_path):
    train(window, "WaveNet", steps=2)
    wavenet = window.workspace.current
    pick(tab.settings.kind, "Blend")
    tab.settings.others.menu().actions()[0].trigger()
    train(window, "Blend", steps=2)
    blend = window.workspace.current
    assert blend.name == "Blend with WaveNet and MLP"
    assert (blend.parts[0].model, len(blend.model.shares)) == (wavenet.model, 3)

    again = go_to(new_window(save(window, tmp_path / "a.bigram")), "Train")
    click(again.start)
    assert [len(run) for run in again.workspace.current.runs] == [2, 4]


def test_a_stopped_run_reopens_with_its_plan_and_continues_exactly(tab, new_window, tmp_path):
    window = tab.window()
    unbroken = train(window, "MLP", steps=8).workspace.current
    use_menu(window, "Edit", "Undo")
    click(tab.step)
    click(tab.stop)

    again = go_to(new_window(save(window, tmp_path / "a.bigram")), "Train")
    assert (again.place.text(), again.settings.steps.value()) == ("step 1 of 8", 8)
    click(again.start)
    assert again.workspace.current.validation_nll == unbroken.validation_nll


def test_typing_undoing_and_following_a_file_in_the_editor(tab, window, tmp_path):
    # New colours are no edit of the code.
    pick(tab.settings.kind, "Own network")
    use_menu(window, "View", "Larger text")
    use_menu(window, "View", "Normal text size")
    assert tab.settings.draft == FIRST_CODE

    # It indents as Python does.
    editor = code_page(tab).editor
    type_into(editor, "if x:")
    QTest.keyClick(editor, Key.Key_Return)
    QTest.keyClick(editor, Key.Key_Tab)
    QTest.keyClicks(editor, "y")
    assert tab.settings.draft == "if x:\n        y"
    QTest.keyClick(editor, Key.Key_Backtab)
    assert tab.settings.draft == "if x:\n    y"

    # Undo brings back the code that an example replaced.
    window.workspace.timeline.end_gesture()
    page = code_page(tab)
    type_into(page.editor, "# my own work")
    page.examples.menu().actions()[0].trigger()
    assert "one_hot" in page.editor.toPlainText()
    for _ in range(2):  # its settings, and then its code
        if page.editor.toPlainText() != "# my own work":
            use_menu(window, "Edit", "Undo")
    assert page.editor.toPlainText() == "# my own work"

    # A file is followed while another network is chosen.
    file = tmp_path / "net.py"
    file.write_text(FIRST_CODE)
    click(code_page(tab).open)
    choose_file(window, file)
    pick(tab.settings.kind, "MLP")
    file.unlink()  # as some editors save
    file.write_text(text := FIRST_CODE.replace("64", "32"))
    until(lambda: tab.settings.draft == text)
    assert tab.settings.kind.currentText() == "MLP"
    pick(tab.settings.kind, "Own network")
    assert "net.py" in tab.pages.code.hint.text()


def test_the_defaults_are_those_of_the_coming_split_and_a_pause_is_answered_at_once(
    tab, window, names, tmp_path
):
    paste(window, names.whole.words[:500])
    go_to(window, "Train")
    pick(tab.settings.kind, "MLP")
    split = finish(window.workspace.dataset.with_validation())
    assert tab.settings.steps.value() == finish(MLP().resolved(split)).steps

    # A save does not undo the pause.
    type_into(tab.settings.steps, "99999")
    click(tab.start, wait=False)
    until(lambda: tab.run.step > 0)
    click(tab.start, wait=False)
    assert tab.start.text() == "Pausing…"
    save(window, tmp_path / "a.bigram")
    assert (tab.run.phase, tab.start.text(), window.workspace.unsaved()) == ("paused", "Resume", [])
