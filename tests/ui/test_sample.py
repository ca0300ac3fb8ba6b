"""The page "How it draws": rare filters, templates, and building a word by hand."""

import re

import numpy as np
from pytest import approx

from scripts.driving import settle
from tests.ui.user import click, go_to, pick, plain, press, shown, type_into


def test_words_are_drawn_under_rare_filters_and_built_by_hand(window):
    page = go_to(window, "Sample")
    form = page.form
    click(form.more.toggle)
    pick(form.field("draw"), "exact")
    type_into(form.field("ends_with"), "thorpe")
    assert [word[-6:] for word in shown(page.results, "Word")] == ["thorpe"] * 20
    assert re.match(r"20 words. 1 word in [\d,]{9,} fits", page.summary.text())

    vowels = form.field("vowels")
    assert (vowels.placeholderText(), vowels.isEnabled()) == ("a e i o u y", False)
    type_into(form.field("template"), "CVC")
    assert "“ends with” and the template together" in page.notice.text()
    type_into(form.field("ends_with"), "")
    type_into(vowels, "z")
    assert all(re.fullmatch("[^z]z[^z]", word) for word in shown(page.results, "Word"))
    assert window.workspace.project.sampler.vowels == "z"

    # A word is built by hand.
    page.side.setCurrentWidget(hand := page.by_hand)
    type_into(hand.word, "é")
    assert "“é” is not among" in hand.story.text()
    assert not hand.roll.isEnabled()
    click(hand.back)
    chart, words = hand.chart, window.workspace.dataset.listed.words
    starting_with_a = sum(word[0] == "a" for word in words)
    assert chart.labels[:3] == ["a", "k", "m"]
    assert chart.choices.reshaped[0] == approx((starting_with_a + 1) / (len(words) + 27))

    click(chart, chart.row(1).center())
    assert hand.word.text() == "k"
    assert re.fullmatch(r"Next came “k”. The chance was 9\.\d+ ?%\.", plain(hand.story))

    hand.sliders["temperature"].setValue(11)
    press(hand.sliders["temperature"], "Left")
    own = chart.choices.own
    assert chart.choices.reshaped == approx(own**2 / (own**2).sum())
    assert page.form.field("temperature").value() == 0.5
    press(hand.sliders["top_p"], "Home")
    assert np.count_nonzero(chart.choices.reshaped) == 1

    click(hand.roll)
    click(hand.roll)
    assert hand.word.text() == "ka"
    assert "finished" in hand.story.text()
    click(hand.back)
    press(chart, "Down")
    press(chart, "Return")
    assert hand.word.text() == "kan"
    click(hand.score)
    assert window.page.word.field.text() == "kan"


def test_a_roll_just_after_other_words_came_takes_nothing_from_the_old_bars(window):
    page = go_to(window, "Sample")
    page.side.setCurrentWidget(hand := page.by_hand)
    settle(window)
    window.workspace.changed.connect(hand.roll.click)  # before the new odds are worked out
    window.workspace.merge(1)
    settle(window)
    assert (hand.word.text(), "finished" in hand.story.text()) == ("", False)
