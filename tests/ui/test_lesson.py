import json
import re
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bigram_gui import MLP, Counts, KneserNey, Neural
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.project.picks import Pick
from bigram_gui.ui.lesson import networks
from bigram_gui.ui.lesson.panel import CHAPTERS
from bigram_gui.ui.lesson.steps import shortened
from bigram_gui.ui.lesson.text import as_markup, read_chapter
from bigram_gui.ui.widgets.formats import tooltip
from bigram_gui.ui.widgets.terms import all_terms, terms_in
from scripts.driving import settle
from tests.helpers import INPUTS, dataset_of, fit
from tests.ui.user import (
    choose_file,
    click,
    drop,
    go_to,
    pick,
    plain,
    shown,
    train,
    type_into,
    until,
    use_menu,
)

SAMPLING, MEASURING, ZERO, SOFTMAX, DESCENT, FLATTENING, CONTEXTS = range(3, 10)
HELD_OUT, BATCHES, RATE, START, MEMORY = 10, 13, 14, 15, 16
BATCH_NORM, GRADIENT, EMBEDDINGS, CHANGE = 18, 19, 21, 24


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(networks, "STEPS", 4)
    monkeypatch.setattr(networks, "SHORT_RUN", 3)


@pytest.fixture
def small(short_list, window):
    """The window, on a list of 300 names."""
    window.train.full_speed.setChecked(True)
    return window


def visit(window, index):
    window.lesson.go_to(index)
    settle(window)


def reveal(window, index=None):
    if index is not None:
        visit(window, index)
    click(window.lesson.show_me)
    assert window.lesson.outcome.isVisible(), window.lesson.notice.text()
    return plain(window.lesson.outcome)


def tab_of(window):
    return window.tabs.tabText(window.tabs.currentIndex())


def walk(window, steps):
    """Each step's tab before and after its answer, and its whole text."""
    lesson, seen = window.lesson, []
    for index in range(steps):
        if index:
            click(lesson.next)
        before = tab_of(window)
        assert not lesson.outcome.isVisible()
        click(lesson.question.buttons[0])
        assert lesson.outcome.isVisible(), lesson.notice.text()
        assert not lesson.notice.text()
        parts = (lesson.body, lesson.question.text, lesson.outcome)
        seen.append((before, tab_of(window), " ".join(map(plain, parts))))
    return seen


def test_the_whole_lesson_leaves_the_work_as_it_was(small, tmp_path):
    workspace = small.workspace
    workspace.set_smoothing(7)
    workspace.update("Sampler", sampler=SampleSettings(count=3, temperature=2))
    go_to(small, "Train")
    type_into(small.train.settings.steps, "123")
    small.score.unit.setCurrentText("bits")
    small.documents.save_to(tmp_path / "mine.bigram")
    go_to(small, "Data")
    before, undo_steps, form = workspace.own, len(workspace.timeline.past), small.train.settings
    settings, changes = form.recipe(), set()
    workspace.changed.connect(lambda: changes.update(workspace.unsaved()))

    asked_in, told_in, texts = zip(*walk(small, 27), strict=True)
    assert " ".join(told_in) == (
        "Data Table Table Sample Score Score Table Train Table Table "
        "Compare Compare Train Train Train Train Table Table "
        "Train Table Table Table Table Train Train Table Table"
    )
    assert (asked_in[DESCENT], asked_in[MEMORY]) == ("Train", "Table")
    assert not any("$" in text or "*" in text for text in texts)
    assert not small.lesson.next.isEnabled()

    use_menu(small, "Help", "Guided lesson")
    assert (replace(workspace.project, answers={}), len(workspace.own.answers)) == (before, 27)
    assert (len(workspace.timeline.past), changes) == (
        undo_steps + 27,
        {"your answers in the lesson"},
    )
    assert (small.score.unit.currentText(), form.recipe()) == ("bits", settings)


def test_the_text_agrees_with_the_screen(small):
    for holdout in (None, 5):
        small.lesson.stage.clear()
        check_the_first_chapter(small, holdout)


def check_the_first_chapter(small, holdout):
    small.workspace.set_holdout(holdout)
    small.workspace.choose(KneserNey())
    small.workspace.update("Sampler", sampler=SampleSettings(starts_with="z", seed=1))
    small.score.unit.setCurrentText("bits")
    type_into(go_to(small, "Data").search, "z")
    text = reveal(small, 0)
    assert f"sees: {plain(small.data.spelled)} Each" in " ".join(text.split())

    inspector = small.table.inspector
    text = reveal(small, 1)
    assert text.startswith(f"{plain(inspector.title)[-1]} does")
    assert f"holds {re.search(r'[0-9]+', plain(inspector.seen))[0]}." in text
    text = reveal(small, 2)
    assert f"which is {plain(inspector.formula).split('= ')[1]}." in text

    text, words = reveal(small, SAMPLING), shown(small.sample.results, "Word")
    assert (
        f"of the {len(words)}. The first draws give {', '.join(words[:3])} and {words[3]}." in text
    )
    assert f"longer than {shortened(max(words, key=len))}." in text
    assert small.workspace.current.recipe == Counts(smoothing=0)  # as the step before built it

    text = reveal(small, MEASURING)
    assert f"NLL: {small.score.word.figures['Mean NLL'].value.text()}" in text
    assert f"scores {re.search(r'NLL ([0-9.]+)', small.status.loss.text())[1]}, as" in text
    text = reveal(small, ZERO)
    assert f"It is infinite: {small.score.word.notice.text().split('infinite: ')[1]}" in text

    text = reveal(small, DESCENT)
    assert f"It ends at {small.train.pages.the_run.nll.value.text()}." in text
    text = reveal(small, CONTEXTS)
    assert f"and {text.split(', which')[0]} cells seen" in small.table.emptiness.text()


@pytest.mark.parametrize("last", ["show_me", "next"])
def test_a_train_tab_that_was_never_opened_still_gets_its_defaults(small, last):
    visit(small, DESCENT)
    click(getattr(small.lesson, last))
    use_menu(small, "Help", "Guided lesson")
    go_to(small, "Train")
    assert small.train.settings.recipe() == finish(Neural().resolved(small.workspace.dataset))


def test_a_first_prediction_stands_and_comes_back_with_the_work(small, new_window, tmp_path):
    lesson = small.lesson
    click(lesson.question.buttons[1])
    pick(lesson.contents, "1.3")
    click(lesson.question.buttons[2])
    reveal(small, 1)  # which is no prediction
    pick(lesson.contents, "1.3")
    small.documents.save_to(tmp_path / "x.bigram")
    settle(small)
    small.close_without_asking()

    window = new_window(tmp_path / "x.bigram")
    window.dock.show_lesson()
    settle(window)
    lesson = window.lesson
    assert lesson.contents.currentText() == "1.3  From counts to probabilities  ✗"
    assert lesson.score.text() == "Your predictions: 1 of 2 right."
    assert lesson.question.verdict.text() == "✗ You said: 50 % or more"
    assert not lesson.question.buttons[0].isVisible()
    assert not lesson.outcome.isVisible()
    reveal(window)
    assert not window.workspace.unsaved()
    drop(window, INPUTS / "looks-like-code.txt")
    assert lesson.question.buttons[0].isVisible()  # another list asks another question


def test_the_third_chapter_agrees_with_the_screen(small):
    text = reveal(small, BATCH_NORM)
    assert text.startswith(f"{max(small.train.pages.health.stuck.values):.0f} % is")
    text, card = reveal(small, GRADIENT), small.table.inside.passes.cards[0]
    row = card.stage.grids[1].values[card.stage.marked]
    assert ((row < 0).sum(), f"= −{-row.min():.3g}." in text) == (1, True)
    text = reveal(small, EMBEDDINGS)
    rows = small.table.inside.passes.cards[0].stage.grids[1].values
    assert text.startswith(f"{rows.any(axis=1).sum()} rows do: one for each")


def test_code_that_the_student_changes_is_theirs(small):
    visit(small, CHANGE)
    editor = small.train.pages.code.editor
    editor.setPlainText(editor.toPlainText().replace("torch.tanh", "torch.relu"))
    click(small.train.start)
    assert not small.lesson.outcome.isVisible()
    reveal(small)
    visit(small, 0)
    _, theirs = small.workspace.own.chosen.models
    assert "torch.relu" in theirs.recipe.code.text


def outcome_on(words, index):
    chapter, number = CHAPTERS[index // 10], index % 10
    dataset, plan = finish(chapter.plan(chapter.planners[number], dataset_of(words)))
    recipes = filter(None, [*plan.telling.models, plan.telling.network])
    answer = plan.answer([fit(each, plan.telling.dataset or dataset) for each in recipes])
    return as_markup(read_chapter(index // 10 + 1)[number].outcome, plan.values | answer.values)


def test_a_tie_is_named():
    text = outcome_on(["ax", "bx", "cy", "dy"], 1)
    assert "It ties with b, c and d." in text
    assert "The commonest endings are x and y, with a count of 2 each." in text


def test_a_training_curve_that_belies_the_verdict_is_explained(names, monkeypatch):
    monkeypatch.setattr(networks, "STEPS", 400)
    text = outcome_on(names.whole.words[:30], RATE)
    assert "made it worse" in text
    assert "that is on its training words. The dotted validation curve ends at" in text


CHEESES = (
    "brie camembert cheddar gouda edam feta gruyere emmental manchego parmesan pecorino ricotta "
    "mozzarella gorgonzola stilton roquefort halloumi paneer havarti comte taleggio fontina asiago "
    "burrata munster reblochon tilsit wensleydale provolone mascarpone"
)


def test_a_rate_gets_no_credit_for_the_random_start_that_it_falls_back_on(monkeypatch):
    monkeypatch.setattr(networks, "STEPS", 1000)  # the calm rate then never beats guessing
    text = outcome_on(CHEESES.split(), RATE)
    assert "made it worse. So the run keeps its random start" in text


def test_a_validation_curve_that_climbs_is_explained(monkeypatch):
    monkeypatch.setattr(networks, "STEPS", 400)
    assert "soon overfits" in outcome_on(CHEESES.split(), BATCHES)


def test_a_file_saved_during_a_step_holds_only_the_students_work(small, tmp_path):
    workspace = small.workspace
    reveal(small, FLATTENING)
    until(lambda: workspace.smoothing >= 3)
    type_into(small.lesson.figures[small.lesson.steps[FLATTENING].planner].strength.field, "10000")
    assert workspace.smoothing == 10_000
    workspace.mark("names", [Pick("zed", state="kept")], "Keep")
    small.documents.save_to(tmp_path / "x.bigram")
    settle(small)
    saved = finish(open_project(tmp_path / "x.bigram"))
    assert ([f.recipe for f in saved.chosen.models], saved.shortlist) == (
        [Counts(smoothing=1)],
        ("zed",),
    )
    assert workspace.smoothing == 10_000
    use_menu(small, "Edit", "Undo")
    assert (workspace.smoothing, workspace.project.shortlist) == (1, ())
    assert "Show me brings it back" in small.lesson.notice.text()

    # A notebook is exported with its words beside it.
    use_menu(small, "Help", "Guided lesson")
    small.workspace.choose(KneserNey())
    settle(small)
    use_menu(small, "File", "Export", "Export as Notebook")
    choose_file(small, tmp_path / "mine.ipynb")
    assert "mine.words.json" in small.notice.text()
    assert "# Kneser-Ney, context 5" in (tmp_path / "mine.ipynb").read_text("utf-8")
    assert len(json.loads((tmp_path / "mine.words.json").read_text("utf-8"))["training"]) == 300


def test_a_students_run_is_never_disturbed(short_list, window):
    window.train.set_up(replace(MLP.lecture(), width=8, steps=200_000))
    click(go_to(window, "Train").start, wait=False)
    run, lesson = window.train.run, window.lesson
    until(lambda: run.step > 0)
    resets = run.resets
    lesson.go_to(2)
    until(lambda: lesson.stage.scene)
    assert window.workspace.current.recipe == Counts(smoothing=0)
    for step in (DESCENT, MEMORY):
        lesson.go_to(step)
        until(lambda: lesson.notice.text() or lesson.stage.scene)
        assert "Your own run is under way" in lesson.notice.text()
    assert (run.moving, run.resets) == (True, resets)
    window.go_to("Train")
    click(window.train.stop)
    assert [f.recipe.kind for f in window.workspace.own.chosen.models] == ["counts", "mlp"]


def test_a_term_is_taught_before_it_is_used():
    taught = set()
    for step in read_chapter(1) + read_chapter(2) + read_chapter(3):
        text = " ".join((step.opening, step.question, step.outcome)).replace("**", "")
        for place, part in enumerate(re.sub(r"\$\w+", "", text).split("*")):
            terms = {term.name for term in terms_in(part)}
            if place % 2:
                assert terms, part
                taught |= terms
            assert terms <= taught, (step.title, terms - taught)
    assert {"Overfitting", "Embedding", "Mini-batch", "Attention", "NLL"} <= taught


@pytest.mark.parametrize(
    ("words", "spelling"),
    [
        (["a"], {}),
        (["aa", "a"], {}),
        ([f"K {'AE ' * n}T" for n in range(1, 30)], {"tokens": "spaces", "keep_case": True}),
        ([f"{a} {b}$x*" for a in "אבג" for b in "<&>किरण"], {}),
    ],
)
def test_every_step_has_a_right_answer_on_an_odd_list(words, spelling):
    dataset = dataset_of(words, [*range(len(words) - 1), 2.5], **spelling)
    for number, chapter in enumerate(CHAPTERS if len(words) > 10 else CHAPTERS[:1], start=1):
        for prose, planner in zip(read_chapter(number), chapter.planners, strict=True):
            dataset, plan = finish(chapter.plan(planner, dataset))
            recipes = filter(None, [*plan.telling.models, plan.telling.network])
            answer = plan.answer([fit(each, plan.telling.dataset or dataset) for each in recipes])
            assert 0 <= answer.right < len(plan.choices) <= 3
            text = as_markup(f"{prose.opening} {prose.question}", plan.values)
            text += as_markup(prose.outcome, plan.values | answer.values)
            assert "nan" not in re.findall(r"\w+", text)


def test_a_step_shows_its_own_models_and_none_of_the_students(small):
    type_into(go_to(small, "Train").settings.form.field("seed").field, "5")
    train(small, steps=2)
    reveal(small, SOFTMAX)
    figure = small.lesson.figures[small.lesson.steps[SOFTMAX].planner]
    assert small.table.inspector.formula.text().endswith(figure.picture.strips[-1][1])

    # It draws none of the student's runs.
    reveal(small, DESCENT)
    assert [curve.name for curve in small.train.plot.curves if curve.opacity < 1] == []


def test_while_a_step_trains_its_network_it_shows_no_other_and_loses_no_click(small):
    kinds, form = [], small.train.settings
    small.lesson.stage.delayed.connect(lambda: kinds.append(form.recipe().kind))
    small.lesson.go_to(RATE)
    click(small.lesson.show_me)
    assert "At 10 it is" in plain(small.lesson.outcome)
    assert kinds == ["mlp"]

    reveal(small, START)
    seen, inside = [], small.table.inside

    def look():
        waiting = inside.placeholder.isVisible() and plain(inside.placeholder.message)
        seen.append((tab_of(small), small.workspace.current.trained, waiting))

    small.lesson.stage.delayed.connect(look)
    click(small.lesson.next)
    assert seen == [("Table", False, "Training the lesson’s network…")]
    assert plain(inside.outcome).startswith("LSTM (lesson)")


def test_a_lessons_network_can_be_kept_and_what_the_student_makes_is_theirs(small):
    reveal(small, BATCHES)
    click(small.lesson.keep)
    visit(small, 0)
    current = small.workspace.own.chosen.current
    assert (current.recipe.batch_size, current.standing(small.workspace.dataset)) == (8, "")
    use_menu(small, "Edit", "Undo")
    assert len(small.workspace.chosen.models) == 1
    assert small.workspace.dataset.validation is None

    workspace = small.workspace
    reveal(small, HELD_OUT)
    assert workspace.dataset.validation
    assert not workspace.own.chosen.dataset.validation
    train(small, "MLP", steps=2)
    use_menu(small, "Help", "Guided lesson")
    assert [fitted.standing(workspace.dataset) for fitted in workspace.chosen.models] == ["", ""]


def test_terms_link_to_the_glossary_and_a_prediction_is_marked(window):
    assert "Shift+F1" not in tooltip("token")
    unit = go_to(window, "Score").unit
    assert '<a href="Nat">' in unit.toolTip()
    unit.setFocus()
    QTest.mouseMove(unit)
    use_menu(window, "Help", "Glossary")
    glossary = window.lesson.glossary
    linked = re.findall(r'href="(.+?)"', unit.toolTip())
    lines = glossary.entries.toPlainText().splitlines()
    headings = [line for line in lines if line in {term.name for term in all_terms()}]
    assert headings[: len(linked)] == linked
    assert all(term.meaning in glossary.entries.toPlainText() for term in all_terms())
    type_into(glossary.search, "lstm")
    assert glossary.entries.toPlainText().startswith("Recurrent network")
    QTest.keyClick(glossary, Qt.Key.Key_Escape)

    window.lesson.body.linkActivated.emit(re.findall(r'href="(.+?)"', window.lesson.body.text())[1])
    assert glossary.isVisible()
    assert glossary.entries.toPlainText().startswith("Boundary")
    glossary.close()

    lesson = window.lesson
    assert [each.text() for each in lesson.question.buttons] == ["4", "5", "6"]
    click(lesson.question.buttons[1])
    assert lesson.question.verdict.text() == "✓ You were right: 5"
    visit(window, ZERO)
    click(lesson.question.buttons[0])
    assert lesson.question.verdict.text() == "You said: Better than guessing\nAnswer: Infinite"
    assert "gq and qc never occur" in plain(lesson.outcome)


def test_any_list_fills_the_text_in_or_says_why_not(small):
    drop(small, INPUTS / "looks-like-code.txt")
    text = " ".join(text for *_, text in walk(small, 10))
    assert "sees: . = 1 + 1 ." in " ".join(text.split())
    assert not any(part in text for part in ("has 27", "jagqcob", "emma", "$"))
    click(small.lesson.next)
    assert "too small to split" in small.lesson.notice.text()
    assert small.workspace.loan is None
