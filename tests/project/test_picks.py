from dataclasses import dataclass, replace

from bigram_gui.core.progress import finish
from bigram_gui.kinds.counts import Counts
from bigram_gui.names.cast import respelling
from bigram_gui.project.name_settings import NameSettings
from bigram_gui.project.picks import Pick, Picks, digest
from bigram_gui.project.study_settings import PseudowordSettings
from tests.helpers import dataset_of, fit, project_of, round_trip


def test_marks_stand_in_the_order_of_their_making_and_outlast_an_offer():
    picks = Picks().offering([Pick("a"), Pick("b"), Pick("c")], "first")
    picks = picks.marking([Pick("a", note="hm"), Pick("c", state="kept")])
    picks = picks.marking([replace(picks.find("a"), state="kept")])
    picks = picks.marking([replace(picks.find("c"), note="good")]).offering([Pick("d")], "second")
    assert picks.having("kept") == [Pick("c", "", "kept", "good"), Pick("a", "", "kept", "hm")]
    assert (picks.offer_for("first"), picks.offer_for("second")) == ((), (Pick("d"),))
    assert picks.marking([Pick("a"), Pick("c")]).marked == ()


def test_a_first_offer_is_no_change_but_more_of_it_is():
    first = Picks().offering([Pick("a")], "request")
    more = first.offering([Pick("b")], "request")
    assert (first == Picks(), more == first, len(more.offer)) == (True, False, 2)


def test_a_request_is_the_same_after_opening_and_differs_with_any_part(tmp_path):
    words = dataset_of(["ab", "cd"], [1, 2])
    project = replace(project_of(fit(Counts(), words)), naming=NameSettings(boldness=1))
    opened = round_trip(project, tmp_path / "x.bigram")
    request = finish(digest(words, project.naming))
    assert finish(digest(opened.chosen.dataset, opened.naming)) == request
    others = [
        (dataset_of(["ab", "dc"], [1, 2]), project.naming),
        (dataset_of(["ab", "cd"], [2, 1]), project.naming),
        (words, NameSettings()),
    ]
    assert request not in [finish(digest(*parts)) for parts in others]


def test_a_new_setting_at_its_default_leaves_a_request_as_it_was():
    @dataclass(frozen=True)
    class Later(PseudowordSettings):
        added: int = 0

    assert finish(digest(Later(per_word=2))) == finish(digest(PseudowordSettings(per_word=2)))


def test_a_respelt_name_keeps_its_star_in_an_offer_that_was_put_aside():
    picks = Picks().offering([Pick("Vashen")], "people").marking([Pick("Vashen", state="kept")])
    project = replace(
        project_of(fit(Counts(), dataset_of(["ab"]))), names=picks.turning_to("ships")
    )
    back = respelling(project, "Vashen", "Vashenn").names.turning_to("people")
    assert [back.find(pick.text) for pick in back.offer] == [Pick("Vashenn", state="kept")]
