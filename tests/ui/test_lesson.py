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
    plain,
    shown,
    train,
    type_into,
    until,
    use_menu,
)

SAMPLING, MEASURING, ZERO, SOFTMAX, DESCENT, FLATTENING, CONTEXTS = range(3, 10)
HELD_OUT, BATCHES, MEMORY = 10, 13, 16


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(networks, "_STEPS", 20)
    monkeypatch.setattr(networks, "_SHORT_RUN", 10)


@pytest.fixture
def small(window, names, tmp_path):
    """The window, on a list of 300 names."""
    (tmp_path / "few.txt").write_text("\n".join(names.whole.words[:300]))
    drop(window, tmp_path / "few.txt")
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
    small.documents.save_to(tmp_path / "mine.bigram")
    small.score.unit.setCurrentText("bits")
    go_to(small, "Data")
    before, undo_steps, form = workspace.own, len(workspace.timeline.past), small.train.settings
    settings, changes = form.recipe(), []
    workspace.changed.connect(lambda: changes.extend(workspace.unsaved()))

    asked_in, told_in, texts = zip(*walk(small, 18), strict=True)
    assert " ".join(told_in) == (
        "Data Table Table Sample Score Score Table Train Table Table "
        "Compare Compare Train Train Train Train Table Table"
    )
    assert (asked_in[DESCENT], asked_in[-1]) == ("Train", "Table")
    assert not any("$" in text or "*" in text for text in texts)
    assert not small.lesson.next.isEnabled()
    assert small.table.inside.isVisible()

    use_menu(small, "Help", "Guided lesson")
    assert (workspace.project, len(workspace.timeline.past), changes) == (before, undo_steps, [])
    assert (small.score.unit.currentText(), form.recipe()) == ("bits", settings)


@pytest.mark.parametrize("holdout", [None, 5])
def test_the_text_agrees_with_the_screen(small, holdout):
    small.workspace.set_holdout(holdout)
    small.workspace.choose(KneserNey())
    small.workspace.update("Sampler", sampler=SampleSettings(starts_with="z", seed=1))
    small.score.unit.setCurrentText("bits")
    type_into(small.data.search, "z")
    text = reveal(small, 0)
    assert f"sees: {plain(small.data.spelled)} Each" in " ".join(text.split())

    inspector = small.table.inspector
    text = reveal(small, 1)
    assert text.startswith(f"{plain(inspector.title)[-1]} does")
    assert f"holds {re.search(r'[0-9]+', plain(inspector.seen))[0]}." in text
    text = reveal(small, 2)
    assert f"which is {plain(inspector.formula).split('= ')[1]}." in text

    text, words = reveal(small, SAMPLING), shown(small.sample.results, "Word")
    assert f"of {len(words)}. The first draws give {', '.join(words[:3])} and {words[3]}." in text
    assert f"longest is {shortened(max(words, key=len))}." in text
    assert small.workspace.current.recipe == Counts(smoothing=0)  # as the step before built it

    text = reveal(small, MEASURING)
    assert f"NLL: {small.score.word.figures['Mean NLL'].value.text()}" in text
    assert f"scores {re.search(r'NLL ([0-9.]+)', small.status.loss.text())[1]}, as" in text
    text = reveal(small, ZERO)
    assert f"Infinite: {small.score.word.notice.text().split('infinite: ')[1]}" in text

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


def test_the_softmax_figure_works_out_the_table_beside_it(small):
    train(small, steps=2)
    reveal(small, SOFTMAX)
    figure = small.lesson.figures[small.lesson.steps[SOFTMAX].planner]
    assert small.table.inspector.formula.text().endswith(figure.picture.strips[-1][1])


def test_a_prediction_is_marked(window):
    lesson = window.lesson
    assert [each.text() for each in lesson.question.buttons] == ["4", "5", "6"]
    click(lesson.question.buttons[1])
    assert lesson.question.verdict.text() == "✓ You were right: 5"
    visit(window, ZERO)
    click(lesson.question.buttons[0])
    assert lesson.question.verdict.text() == "You said: Better than guessing\nAnswer: Infinite"
    assert "gq and qc never occur" in plain(lesson.outcome)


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


def test_a_students_run_is_never_disturbed(window):
    window.train.set_up(replace(MLP.lecture(), width=8))
    click(go_to(window, "Train").start, wait=False)
    run, lesson = window.train.run, window.lesson
    until(lambda: run.step > 0)
    training = run.training
    lesson.go_to(2)
    until(lambda: lesson.stage.scene)
    assert window.workspace.current.recipe == Counts(smoothing=0)
    for step in (DESCENT, MEMORY):
        lesson.go_to(step)
        until(lambda: lesson.notice.text() or lesson.stage.scene)
        assert "Your own run is under way" in lesson.notice.text()
    assert (run.moving, run.training) == (True, training)
    window.go_to("Train")
    click(window.train.stop)
    assert [f.recipe.kind for f in window.workspace.own.chosen.models] == ["counts", "mlp"]


def test_what_the_student_makes_during_a_step_is_theirs(small):
    workspace = small.workspace
    reveal(small, HELD_OUT)
    assert workspace.dataset.validation
    assert not workspace.own.chosen.dataset.validation
    train(small, "MLP", steps=10)
    use_menu(small, "Help", "Guided lesson")
    assert [fitted.standing(workspace.dataset) for fitted in workspace.chosen.models] == ["", ""]


def test_a_lessons_network_can_be_kept(small):
    reveal(small, BATCHES)
    click(small.lesson.keep)
    visit(small, 0)
    current = small.workspace.own.chosen.current
    assert (current.recipe.batch_size, current.standing(small.workspace.dataset)) == (8, "")
    use_menu(small, "Edit", "Undo")
    assert len(small.workspace.chosen.models) == 1
    assert small.workspace.dataset.validation is None


def test_any_list_fills_the_text_in_or_says_why_not(window):
    window.train.full_speed.setChecked(True)
    drop(window, INPUTS / "looks-like-code.txt")
    text = " ".join(text for *_, text in walk(window, 10))
    assert "sees: . = 1 + 1 ." in " ".join(text.split())
    assert not any(part in text for part in ("has 27", "jagqcob", "emma", "$"))
    click(window.lesson.next)
    assert "too small to split" in window.lesson.notice.text()
    assert window.workspace.loan is None


def test_a_term_is_taught_before_it_is_used():
    taught = set()
    for step in read_chapter(1) + read_chapter(2):
        text = " ".join((step.opening, step.question, step.outcome)).replace("**", "")
        for place, part in enumerate(re.sub(r"\$\w+", "", text).split("*")):
            terms = {term.name for term in terms_in(part)}
            if place % 2:
                assert terms, part
                taught |= terms
            assert terms <= taught, (step.title, terms - taught)
    assert {"Overfitting", "Embedding", "Mini-batch", "Attention", "NLL"} <= taught


def test_tooltips_and_the_lesson_link_to_the_glossary(window):
    assert "Shift+F1" not in tooltip("token")
    unit = go_to(window, "Score").unit
    assert '<a href="Nat">' in unit.toolTip()
    unit.setFocus()
    QTest.mouseMove(unit)
    use_menu(window, "Help", "Glossary")
    glossary = window.lesson.glossary
    assert glossary.entries.toPlainText().startswith("Nat\n")
    assert all(term.meaning in glossary.entries.toPlainText() for term in all_terms())
    type_into(glossary.search, "lstm")
    assert glossary.entries.toPlainText().startswith("Recurrent network")
    QTest.keyClick(glossary, Qt.Key.Key_Escape)

    window.lesson.body.linkActivated.emit(re.findall(r'href="(.+?)"', window.lesson.body.text())[1])
    assert glossary.isVisible()
    assert glossary.entries.toPlainText().startswith("Boundary")


def test_the_window_exports_a_notebook_with_its_words_beside_it(small, tmp_path):
    small.workspace.choose(KneserNey())
    settle(small)
    use_menu(small, "File", "Export", "Export as Notebook")
    choose_file(small, tmp_path / "mine.ipynb")
    assert "mine.words.json" in small.notice.text()
    assert "# Kneser-Ney, context 5" in (tmp_path / "mine.ipynb").read_text("utf-8")
    assert len(json.loads((tmp_path / "mine.words.json").read_text("utf-8"))["training"]) == 300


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
        if chapter.holds_out:
            dataset = finish(dataset.with_validation())
        for prose, planner in zip(read_chapter(number), chapter.planners, strict=True):
            plan = finish(planner(dataset))
            recipes = filter(None, [*plan.telling.models, plan.telling.network])
            answer = plan.answer([fit(recipe, dataset) for recipe in recipes])
            assert 0 <= answer.right < len(plan.choices) <= 3
            text = as_markup(f"{prose.opening} {prose.question}", plan.values)
            text += as_markup(prose.outcome, plan.values | answer.values)
            assert "nan" not in re.findall(r"\w+", text)
