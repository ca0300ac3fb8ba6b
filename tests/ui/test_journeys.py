"""Whole jobs, done as their users would."""

import csv

from pytest import approx

from bigram_gui.paths import DATA
from scripts.driving import settle
from tests.ui.test_names import cast_in
from tests.ui.user import (
    answer,
    choose_file,
    click,
    click_cell,
    click_row,
    go_to,
    pick,
    plain,
    press,
    shown,
    train,
    type_into,
    use_menu,
)


def test_a_student_does_the_bigram_lesson(window):
    data = window.data
    assert [each.value.text() for each in data.figures.values()][:3] == ["32,178", "29,619", "27"]
    type_into(data.search, "Oliv")
    click_row(data.words, 0)
    assert (plain(data.spelled), plain(data.pairs)) == (". o l i v i a .", ".o ol li iv vi ia a.")

    table = go_to(window, "Table")
    click_cell(table.heatmap, "e", "m")
    assert plain(table.inspector.formula) == "(773 + 1) / (20,513 + 1 × 27) = 3.77 %"
    type_into(table.smoothing.field, "0")
    assert plain(table.inspector.formula).startswith("(773 + 0) / (20,513 + 0 × 27)")

    word = go_to(window, "Score").word
    type_into(word.field, " JagQcob")
    assert word.notice.text() == "The loss is infinite: gq and qc never occur."
    click(word.smooth)
    assert float(word.figures["Mean NLL"].value.text()) == approx(3.91, abs=0.01)
    click(word.steps, word.steps.slot(3).center())
    assert window.page is table
    assert (plain(table.inspector.title), plain(table.inspector.seen)) == ("g → q", "Never seen")

    sample = go_to(window, "Sample")
    assert shown(sample.results, "Word")[:4] == ["junide", "janasah", "p", "cony"]

    trained = train(window)
    assert (trained.second.value.text(), trained.place.text()) == ("2.4832", "step 200 of 200")
    assert window.model.currentText() == "Neural bigram"

    go_to(window, "Sample")
    pick(sample.beside, "Counts")
    assert shown(sample.results, "Word")[:3] == ["junide", "janasah", "prelay"]
    assert shown(sample.results, "Other model")[:3] == ["junide", "janasah", "p"]
    assert shown(sample.results, "=")[:3] == ["=", "=", "≠"]


def test_a_student_does_the_lectures_exercises(window):
    table = go_to(window, "Table")
    type_into(table.context, "2")
    assert table.emptiness.text() == "602 of 729 rows and 6,073 of 19,683 cells seen"
    assert "Hold out words" in window.status.loss.text()
    pick(table.slice, "e")
    click_cell(table.heatmap, "em", "m")
    assert plain(table.inspector.title) == "em → m"

    compare = go_to(window, "Compare").models
    click(compare.holdout.switch)
    assert compare.holdout.sizes.text() == "23,695 training · 2,962 validation · 2,962 test"
    assert "Test NLL" not in [column.title for column in compare.table.columns]
    compare.experiments.menu().actions()[0].trigger()
    settle(window)
    assert "best result is smoothing 0." in window.train.pages.experiments.verdict.text()
    click(window.train.pages.experiments.keep)
    go_to(window, "Compare")
    before, tuned = compare.table.column("Validation NLL").values
    assert tuned < before
    click(compare.show_test)
    assert compare.table.column("Test NLL").values[1] == approx(tuned, abs=0.03)


def test_a_game_designer_gets_50_new_towns(window, tmp_path):
    use_menu(window, "File", "Built-in", "towns")
    click(window.find_best)
    assert window.model.currentText().startswith("Kneser-Ney")
    assert "held out 80/10/10" in window.notice.text()

    sample = go_to(window, "Sample")
    form = sample.form
    type_into(form.field("ends_with"), "By")
    for name, text in (("count", "50"), ("min_length", "5"), ("max_length", "8")):
        type_into(form.field(name), text)
    for box in (form.field("new"), form.field("unique"), sample.capitals):
        click(box)
    click(sample.export)
    choose_file(window, tmp_path / "towns.txt")
    towns = (tmp_path / "towns.txt").read_text("utf-8").splitlines()
    assert len(set(towns) - set((DATA / "towns.txt").read_text("utf-8").splitlines())) == 50
    assert all(town.endswith("by") and 5 <= len(town) <= 8 and town[0].isupper() for town in towns)

    click_row(sample.results, 2, column=0)
    click_row(sample.results, 4)
    press(sample.results, "Space")
    click(form.field("seed").dice)
    assert shown(sample.results, "Word") != towns
    assert cast_in(sample.cast) == [towns[2], towns[4]]

    use_menu(window, "File", "Quit")
    answer(window, "Cancel")
    assert window.isVisible()


def test_a_linguist_scores_500_made_up_words(window, tmp_path):
    use_menu(window, "File", "Built-in", "pronunciations")
    score = go_to(window, "Score")
    type_into(score.word.field, "blick")
    assert "expects symbols with spaces" in score.word.notice.text()

    words = ["B L IH K", "B N IH K", "B XX K", *["S P R AE F"] * 497]
    click(score.pages.tabBar(), score.pages.tabBar().tabRect(1).center())
    type_into(score.many.editor, "\n".join(words))
    nats = score.many.table.column("Total NLL (nats)").values[0]
    score.many.ticks["least_likely"].trigger()
    pick(score.unit, "log10")
    click(score.many.export)
    choose_file(window, tmp_path / "scores.csv")
    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()))
    assert [row["word"] for row in rows] == words
    blick, bnick, unknown = (row["total_nll"] for row in rows[:3])
    assert float(blick) == approx(nats / 2.302585)
    assert float(blick) < float(bnick)
    assert (rows[1]["least_likely"], unknown) == ("B → N", "")
    assert "“XX” is not among" in rows[2]["note"]
