from bigram_gui import MLP, Neural, Own
from bigram_gui.project.runs import told_apart


def test_runs_that_differ_late_among_many_settings_get_different_names():
    wide = MLP(width=200, depth=1, norm="none", dropout=0.0, learning_rate=0.1, seed=1)
    other = MLP(width=64, depth=3, norm="layer", dropout=0.1, learning_rate=0.1, seed=1)
    first, second, _ = told_apart([wide, wide.changed(seed=2), other])
    assert (first, second) == ("width 200, seed 1, …", "width 200, seed 2, …")


def test_the_kind_and_the_steps_are_named_only_where_they_tell_runs_apart():
    fast, slow = Neural(learning_rate=50, steps=10), Neural(learning_rate=5, steps=20)
    assert told_apart([fast, slow]) == ["rate 50", "rate 5"]
    assert told_apart([fast, slow, MLP()]) == [
        "Neural bigram, rate 50",
        "Neural bigram, rate 5",
        "MLP",
    ]
    assert told_apart([fast, slow, slow.changed(steps=30)])[2] == "steps 30, rate 5"
    assert told_apart([fast, fast]) == ["Neural bigram", "Neural bigram, run 2"]


def test_own_networks_are_told_apart_by_their_code():
    recipes = [Own("first"), Own("second"), Own("first")]
    assert told_apart(recipes) == ["code 1", "code 2", "code 1, run 2"]
