from bigram_gui.kinds.counts import Counts
from bigram_gui.project.answers import Prediction, in_full, summary
from bigram_gui.project.differences import differences
from tests.helpers import dataset_of, fit, project_of, round_trip


def test_answers_are_work_that_is_saved_and_summed_up(tmp_path):
    before = project_of(fit(Counts(), dataset_of(["ab", "cd"])))
    project = before.answering("1.10", Prediction("Under 10 %", False, before.chosen_id))
    project = project.answering("1.2", Prediction("a", True, before.chosen_id))
    assert differences(before, project) == ["your answers in the lesson"]
    answers = round_trip(project, tmp_path / "x.bigram").answers
    assert answers == project.answers
    assert (summary(answers), summary(before.answers)) == ("1 of 2 right", "")
    assert in_full(answers) == "1.2 ✓ a; 1.10 ✗ Under 10 %"
