from bigram_gui import MLP, Counts, Neural
from bigram_gui.project.runs import what_differs, with_results
from tests.helpers import dataset_of, fit, project_of, round_trip


def test_runs_that_differ_late_among_many_settings_get_different_names():
    wide = MLP(width=200, depth=1, norm="none", dropout=0.0, learning_rate=0.1, seed=1)
    other = MLP(width=64, depth=3, norm="layer", dropout=0.1, learning_rate=0.1, seed=1)
    assert what_differs(wide, wide.changed(seed=2), other) == "width 200, seed 1, …"


def test_the_steps_are_named_only_where_they_tell_runs_apart():
    fast, slow = Neural(learning_rate=50, steps=10), Neural(learning_rate=5, steps=20)
    assert what_differs(fast, slow) == "rate 50"
    assert what_differs(slow.changed(steps=30), fast, slow) == "steps 30, rate 5"


def test_a_run_keeps_its_name_and_colour_as_others_come_and_go(tmp_path):
    dataset = dataset_of(["anna", "ava", "emma"])
    first, *others = (fit(Neural(steps=1, learning_rate=rate), dataset) for rate in (1, 2, 3, 4))
    project = project_of(fit(Counts(), dataset))
    words = with_results(project.chosen, [first, *others[:2]])
    words = with_results(words.deleting(others[0].id), others[2:])
    words = round_trip(project.changing(words.id, lambda _: words), tmp_path / "a.bigram").chosen
    assert [(each.name, each.colour) for each in words.models[1:]] == [
        ("Neural bigram", 0),
        ("Neural bigram, rate 3", 2),
        ("Neural bigram, rate 4", 1),
    ]
