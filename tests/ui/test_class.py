import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QImage

from bigram_gui import Counts, KneserNey, Own
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.neural.own_code import Code
from bigram_gui.project.task import written_answer
from scripts.driving import settle
from tests.helpers import fit, project_of, round_trip
from tests.ui.user import answer, choose_file, click, dialog_of, go_to, shown, use_menu

pytestmark = pytest.mark.usefixtures("short_list")


def page_of(window):
    go_to(window, "Compare").pages.setCurrentIndex(1)
    settle(window)
    return window.compare.a_class


def test_a_class_is_marked_beside_the_teachers_work(window, few_names, tmp_path, monkeypatch):
    monkeypatch.setattr(Own, "layers", lambda *_: iter(()))  # a trial takes seconds
    (folder := tmp_path / "class").mkdir()
    split, trace = finish(few_names.with_validation()), tmp_path / "ran"
    own = fit(Own(FIRST_CODE, steps=1), split)
    code = Code(f"{FIRST_CODE}\nopen({str(trace)!r}, 'w').close()")
    works = {
        "a": fit(Counts(), split),
        "cheat": fit(KneserNey(), few_names),
        "own": replace(own, recipe=own.recipe.changed(code=code)),
    }
    for name, fitted in works.items():
        round_trip(project_of(fitted), folder / f"{name}.bigram")
    (folder / "damaged.bigram").write_text("x")
    (test := tmp_path / "private.txt").write_text("\n".join(split.test.words))
    page, before = page_of(window), window.workspace.with_view(window.workspace.own)
    for path in (folder, test):
        click(page.next_step)
        choose_file(window, path)
    assert shown(page.table, "Rank") == ["1", "–", "–", "–"]
    assert shown(page.table, "Note")[1].startswith("Trained on 30 of the 30 test words")
    page.table.select(1)
    assert shown(page.models, "Model") == [works["cheat"].name]
    assert page.details.toPlainText().startswith("Trained on 30")
    click(page.run_code)
    assert "own.bigram" in dialog_of(window).code.toPlainText()
    answer(window, "Not now")
    assert not trace.exists()
    click(page.run_code)
    answer(window, "Run it")
    assert (shown(page.table, "Rank"), trace.exists()) == (["1", "–", "–", "2"], True)

    page.table.sort_by(2)
    settle(window)
    click(page.export)
    choose_file(window, out := tmp_path / "marks.csv")
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["File"][:-7] for row in rows] == ["cheat", "a", "own", "damaged"]
    assert (window.workspace.own, window.workspace.view()) == (before, before.view)


def test_a_task_shows_when_it_opens_and_stays_text(window, new_window, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    QImage(9, 9, QImage.Format.Format_RGB32).save(picture := (tmp_path / "p.png").as_posix())
    click(page_of(window).task)
    text = f"# Week 3\n![p]({picture}) <img src='{picture}'> <script>x</script>"
    dialog_of(window).editor.setPlainText(text)
    answer(window, "OK")
    assert window.workspace.unsaved() == ["the task"]
    window.documents.save_to(path := tmp_path / "homework.bigram")
    settle(window)

    window = new_window(path, welcomed=False)
    view = window.dock.task.view
    assert view.isVisible()
    assert view.toPlainText().strip() == f"Week 3\n!p <img src='{picture}'> <script>x</script>"
    view.anchorClicked.emit(QUrl.fromLocalFile(picture))
    answer(window, "Close")
    for reply in ("Cancel", "Open it"):
        assert not opened
        view.anchorClicked.emit(address := QUrl("https://example.org/notes"))
        answer(window, reply)
    assert opened == [address]
    use_menu(window, "Help", "Guided lesson")
    use_menu(window, "Help", "The task")
    assert view.isVisible()
    window.dock.task.answer.setPlainText("Wider is better.")
    assert window.workspace.unsaved() == ["your answer to the task"]
    window.documents.save_to(path)
    settle(window)
    assert written_answer(finish(open_project(path))) == "Wider is better."
    use_menu(window, "File", "New project")
    assert not view.isVisible()
