import csv
import json
import random
import shlex
from dataclasses import replace

import numpy as np
import pytest

import bigram_gui as lab
from bigram_gui.cli.main import main
from bigram_gui.paths import DATA
from bigram_gui.project.picks import Pick, Picks
from bigram_gui.project.study_settings import ScoreSettings, Study
from bigram_gui.study import dictionaries
from bigram_gui.study.pseudowords.matching import PseudowordMaker
from bigram_gui.ui.tabs.study.balance import distributions
from scripts.driving import settle
from tests.helpers import FIXTURES
from tests.ui.user import (
    choose_file,
    click,
    click_row,
    dialog_of,
    drop,
    go_to,
    pick,
    press,
    shown,
    type_into,
    use_menu,
)

WORDS = ["milk", "blanket", "garden", "window"]


@pytest.fixture
def tab(window):
    return go_to(window, "Study")


def turn_to(tab, page):
    tab.pages.setCurrentWidget(page)
    settle(tab.window())
    return page


def made(tab):
    return shown(tab.pseudowords.table, "Pseudoword")


def exported(page, path):
    click(page.export)
    choose_file(page.window(), path)
    return path.read_text("utf-8-sig")


def printed(capsys, *words):
    assert main([str(word) for word in words]) == 0
    return capsys.readouterr().out


def add(rules, title):
    next(entry for entry in rules.menu.actions() if entry.text() == title).trigger()
    settle(rules.window())


def test_typed_words_give_trials_and_their_marks_are_undone_and_saved(
    window, tab, new_window, tmp_path, monkeypatch, capsys
):
    page, table = turn_to(tab, tab.pseudowords), tab.pseudowords.table
    type_into(page.items.editor, "\n".join(WORDS))
    assert tab.lexicon.choice.currentText() == "English words"
    assert "an English dictionary" in page.about.text()
    assert shown(page.balance.table, "words")[0] == "5.75 (1.26)"
    click(page.onward)
    click(tab.trials.export)
    assert dialog_of(window).selectedFiles()[0].endswith("/Trials")
    choose_file(window, path := tmp_path / "trials.csv")
    assert path.read_text("utf-8-sig") == printed(capsys, "pseudowords", *WORDS, "--trials")

    turn_to(tab, page)
    first, balance = made(tab), shown(page.balance.table, "pseudowords")
    click_row(table, 0)
    click(page.keep)
    press(table, "R")
    click_row(table, 1)
    press(table, "Delete")
    click_row(table, 2)
    press(table, "R")
    chosen = made(tab)
    assert list(map(str.__eq__, first, chosen)) == [True, False, False, True]
    assert shown(page.balance.table, "pseudowords") != balance
    assert page.summary.text() == "4 words, 4 pseudowords. 1 kept, 1 rejected."
    use_menu(window, "Edit", "Undo: Redraw")
    assert made(tab) == [*chosen[:2], *first[2:]]
    click(page.redraw)
    assert made(tab) == chosen

    window.documents.save_to(tmp_path / "study.bigram")
    settle(window)
    with monkeypatch.context() as patch:
        patch.delattr(PseudowordMaker, "make")  # what was offered is not drawn again
        again = new_window(tmp_path / "study.bigram")
    assert (made(again.study), again.isWindowModified()) == (chosen, False)

    type_into(page.form.field("per_word"), "9")
    tab.form.field("seed").setValue(5)
    settle(window)
    assert (made(tab)[0], first[1] in made(tab)) == (first[0], False)
    click(page.with_record)
    rows = list(csv.DictReader(exported(page, tmp_path / "p.csv").splitlines()))
    assert [row["pseudoword"] for row in rows if row["kept"] == "TRUE"] == first[:1]
    record = json.loads((tmp_path / "p.methods.json").read_text("utf-8"))["pseudowords"]
    assert (record["kept"], record["rejected"]) == (first[:1], first[1:2])
    type_into(tab.form.field("seed").field, "x")
    assert "whole number" in turn_to(tab, tab.trials).notice.text()
    assert not tab.trials.export.isEnabled()


def test_a_whole_study_and_the_one_command_that_makes_it_again(window, tab, tmp_path, capsys):
    page = tab.matched
    add(page.splits, "Zipf")
    assert "give ranges" in page.notice.text()
    type_into(page.splits.fields["zipf"], "zipf=2-3, 5 to 6")
    type_into(page.form.field("count"), "6")
    type_into(page.on.fields["length"], "0,0")
    first = shown(page.table, "Word")
    assert [len(word) for word in first[::2]] == [len(word) for word in first[1::2]]
    assert [curve.name for curve in page.balance.plot.curves] == ["zipf 2 to 3", "zipf 5 to 6"]
    click_row(page.table, 2)
    click(page.reject)
    words = shown(page.table, "Word")
    assert [at for at, word in enumerate(words) if word != first[at]] == [2]
    click(page.onward)
    type_into(tab.pseudowords.items.editor, "Milk")
    assert shown(tab.pseudowords.table, "Word") == [*words, "Milk"]
    click_row(tab.pseudowords.table, 0)
    click(tab.pseudowords.redraw)
    click(tab.pseudowords.onward)
    type_into(tab.trials.form.field("trial_lists"), "2")
    trials, methods = exported(tab.trials, tmp_path / "t.csv"), tab.trials.methods.toPlainText()
    assert methods in (tmp_path / "t.methods.txt").read_text("utf-8")
    for fact in ("SCOWL", "within 0 in length", "rejected 1 word", "2 counterbalanced lists"):
        assert fact in methods
    program, *command = shlex.split(methods.splitlines()[-1])
    assert (program, "--open" in command, printed(capsys, *command)) == ("bigram", False, trials)
    turn_to(tab, page).table.marking.others["Clear all stars and rejections"]()
    assert not window.workspace.project.matched.having("rejected")


@pytest.mark.parametrize(("most", "middles"), [(12, [0, 1]), (30, [0.5]), (50, [1])])
def test_counts_are_plotted_at_the_middle_of_their_bin(most, middles):
    few, many = distributions({"few": np.array([0.0, 1.0]), "many": np.array([6.0, most])})
    assert (few.x[few.y > 0].tolist(), many.y.sum(), many.y[-1]) == (middles, 100, 0)


def test_lexicons_and_a_dictionary_are_added_here(window, tab, tmp_path, monkeypatch):
    page = turn_to(tab, tab.pseudowords)
    type_into(page.items.editor, "garden")
    first = made(tab)
    window.documents.lists.add_built_in("dinosaurs")
    settle(window)
    assert (tab.lexicon.choice.currentText(), made(tab)) == ("English words", first)
    tab.lexicon.button.menu().actions()[0].trigger()
    choose_file(window, FIXTURES / "elves.txt")
    assert "no dictionary for this list" in page.about.text()
    tab.lexicon.rename.trigger()
    dialog_of(window).setTextValue("Elvish")
    dialog_of(window).accept()
    settle(window)
    assert tab.lexicon.choice.currentText() == "Elvish (in this project)"
    tab.lexicon.remove.trigger()
    settle(window)
    assert (tab.lexicon.choice.currentText(), made(tab)) == ("English words", first)

    monkeypatch.setattr(dictionaries, "_NEED_HUNSPELL", {"en"})
    type_into(page.items.editor, "")
    type_into(page.items.editor, "window")
    assert ("needs a Hunspell" in page.notice.text(), page.export.isEnabled()) == (True, False)
    (tmp_path / "xx.aff").write_text("SET UTF-8\n")
    (tmp_path / "xx.dic").write_text("1\nzzz\n")
    click(page.wanted)
    choose_file(window, tmp_path / "xx.dic")
    assert (len(made(tab)), "xx.dic" in page.about.text()) == (1, True)
    assert window.workspace.project.study.dictionary == "xx.dic"


def test_a_pool_is_matched_as_on_the_command_line(window, tab, tmp_path, capsys):
    words, page = (DATA / "english.txt").read_text().split()[:40_000:200], tab.matched
    rows = [f"{word},{'ab'[at % 3 > 0]},{at % 11}" for at, word in enumerate(words)]
    (pool := tmp_path / "pool.csv").write_text("\n".join(["word,set,valence", *rows]))
    drop(window, pool)
    pick(page.conditions, "set")
    add(page.on, "valence")
    assert page.summary.text() == "40 words in 2 conditions, well matched."
    assert page.table.horizontalScrollBar().maximum() == 0
    assert shown(page.balance.table, "Balance") == ["Length", "valence"]
    line = ["match", "--file", pool, "--conditions", "set", "--on", "length,valence", "-n", "20"]
    assert exported(page, tmp_path / "items.csv") == printed(capsys, *line)
    for title in ("Neighbours", "OLD20", "Coltheart's N"):
        add(page.on, title)
    assert page.table.horizontalScrollBar().maximum() == 0
    type_into(page.form.field("count"), "99")
    assert "fewer than 99" in page.notice.text()

    type_into(page.form.field("count"), "2")  # options cannot hold a pool, so a file is named
    assert "--open study.bigram" in turn_to(tab, tab.trials).methods.toPlainText()
    window.documents.save_to(tmp_path / "second.bigram")
    settle(window)
    assert "--open second.bigram" in tab.trials.methods.toPlainText()


def random_study(study, chance, words):
    pool = [f"{word},{'ab'[at % 2]},{at % 7}" for at, word in enumerate(words)]
    typed = replace(study.pool, sheet="", typed="\n".join(["word,kind,valence", *pool]))
    has_a_pool = chance.random() < 0.5
    return replace(
        study,
        lexicon="dinosaurs",
        pool=typed if has_a_pool else replace(typed, sheet=None),
        words=replace(study.words, typed="\n".join(chance.sample(words, 2))),
    ).changed(
        seed=chance.randrange(100),
        conditions="kind" if has_a_pool else "",
        split=[] if has_a_pool else ["length=:11,12:"],
        on=chance.choice([["nll"], ["old20", "nll"]]),
        within=chance.choice([[], ["nll=0.5"]]),
        count=chance.randint(2, 4),
        matched_lists=chance.randint(1, 2),
        per_word=chance.randint(1, 2),
        share=chance.choice([None, 0.5]),
        match_neighbours=chance.random() < 0.5,
        trial_lists=chance.randint(1, 2),
        max_run=chance.randint(2, 4),
        every_pseudoword=chance.random() < 0.5,
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_each_export_equals_the_command_lines_and_pythons(window, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("bigram_gui.study.trials._MOST_REPAIRS", 200)  # or some would go on long
    window.documents.lists.add_built_in("dinosaurs")
    settle(window)
    window.workspace.remove_list(window.workspace.project.lists[0].id)  # it is slow to save
    for seed in range(4):
        (folder := tmp_path / str(seed)).mkdir()
        check_a_random_study(window, folder, capsys, seed)


def check_a_random_study(window, tmp_path, capsys, seed):
    chance, workspace, saved = random.Random(seed), window.workspace, tmp_path / "study.bigram"
    words = lab.load_words(built_in="dinosaurs").words
    study = random_study(Study(), chance, words)
    scoring = ScoreSettings(items=study.pool if seed % 2 else study.words)
    scoring = replace(scoring, items=replace(scoring.items, sheet="")).changed(
        unit=chance.choice(["nats", "bits"]), measures=chance.sample(["old20", "perplexity"], 1)
    )
    afresh = {"study": study, "scoring": scoring, "matched": Picks(), "pseudowords": Picks()}
    workspace.apply("Set up", lambda project: replace(project, **afresh))
    tab = go_to(window, "Study")
    for page, topic in ((tab.matched, "matched"), (tab.pseudowords, "pseudowords")):
        turn_to(tab, page)
        for state in chance.choices(["kept", "rejected"], k=3):
            on_offer = chance.choice(workspace.project.picks(topic).offer)
            workspace.mark(topic, [Pick(on_offer.text, on_offer.source, state)], "Mark")
            settle(window)
    click_row(tab.pseudowords.table, chance.randrange(4))
    click(tab.pseudowords.redraw)
    jobs = {
        tab.matched: (["match"], lab.match, {}),
        tab.pseudowords: (["pseudowords"], lab.pseudowords, {}),
        tab.trials: (["pseudowords", "--trials"], lab.pseudowords, {"trials": True}),
        window.score.many: (["score"], lab.measure, {}),
    }
    window.documents.save_to(saved)
    for number, (page, (command, function, options)) in enumerate(jobs.items()):
        turn_to(tab, page) if page in tab._steps else turn_to(go_to(window, "Score"), page)
        (rows,) = json.loads(exported(page, tmp_path / f"{number}.json")).values()
        found = json.loads(printed(capsys, *command, "--open", saved, "--json"))
        assert next(each for each in found.values() if isinstance(each, list)) == rows
        assert function(open=saved, **options) == rows
    line = (
        tab.trials.methods.toPlainText().splitlines()[-1].replace("study.bigram", saved.as_posix())
    )
    found = json.loads(printed(capsys, *shlex.split(line)[1:], "--json"))
    assert found == json.loads((tmp_path / "2.json").read_text("utf-8"))
