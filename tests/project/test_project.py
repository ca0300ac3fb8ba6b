from dataclasses import replace

import pytest

from bigram_gui import BigramError, Counts, KneserNey, Neural
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.reading import Reading, ReadOptions, Source
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.loading import load
from bigram_gui.project import edits
from bigram_gui.project.choosing import find_best, may_train_on, ranked
from bigram_gui.project.differences import differences
from bigram_gui.project.joining import join
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project
from bigram_gui.project.sweep import sweep_counts
from bigram_gui.project.undo import Timeline
from tests.helpers import assert_equal_values, dataset_of, fit, round_trip


def edited(words, edit, *arguments):
    return finish(edit(words, *arguments))(words)


@pytest.fixture
def forty(few_names):
    """Forty names, split, with a bigram and a network."""
    words = finish(edits.new_list(dataset_of(few_names.whole.words[:40]), Reading(name="forty")))
    words = edited(words, edits.split, 3)
    return words.adding(fit(Neural(steps=5), words.dataset))


def with_one_more(words):
    dataset = dataset_of([*words.dataset.listed.words, "zoë"])
    return edited(words, edits.rewrite, dataset, words.reading, None)


def test_editing_a_list_keeps_its_split_and_its_models(forty):
    after = with_one_more(forty)
    counts, network = after.models
    assert (after.id, after.dataset.holdout_seed) == (forty.id, 3)
    assert "ë" in counts.model.vocabulary.ids
    assert network is not counts
    assert network == forty.models[1]
    assert [f.standing(after.dataset) for f in after.models] == ["", "trained on the earlier words"]
    assert ranked(after) == [counts]


def test_an_edit_that_changes_no_word_changes_nothing(forty):
    same = dataset_of(forty.dataset.listed.words)
    assert edited(forty, edits.rewrite, same, forty.reading, None) == forty


def test_an_edited_frequency_is_kept_though_it_changes_no_weight():
    def read(text):
        options = ReadOptions(column="1", weights="2", weighting="type")
        return finish(load(Source("herbs.csv", text), options))

    words = finish(edits.new_list(*read(b"rue,3\nsage,5\n")))
    after = edited(words, edits.rewrite, *read(b"rue,30\nsage,5\n"), None)
    assert after.dataset.listed.counts.tolist() == [30, 5]


def test_using_a_smoothing_leaves_a_refitted_model_alone(forty):
    whole = edited(forty, edits.refit, forty.current_id)
    after = edited(whole, edits.use_counts, Counts(smoothing=3))
    assert (after.current.name, after.models[-1]) == ("Counts, k = 3", whole.current)


def test_two_models_cannot_be_given_one_name(forty):
    renamed = forty.renaming(forty.current_id, "Neural bigram")
    assert [fitted.name for fitted in renamed.models] == ["Neural bigram (2)", "Neural bigram"]
    assert renamed.renaming(forty.current_id, " ") == forty


def test_the_best_model_can_be_refitted_on_every_word(forty):
    best = edited(forty, find_best, finish(sweep_counts(forty.dataset)))
    assert best.current.validation_nll == min(f.validation_nll for f in best.models)
    whole = edited(best, edits.refit, best.current_id)
    assert (len(best.current.dataset.train), len(whole.current.dataset.train)) == (32, 40)
    assert whole.current.name == f"{best.current.name}, on every word"
    assert whole.current not in ranked(whole)
    assert len(with_one_more(edited(whole, edits.split, 4)).current.dataset.train) == 41


def test_a_run_may_not_go_on_once_other_words_are_held_out(forty):
    assert may_train_on(forty.dataset, forty)
    assert not may_train_on(forty.dataset, edited(forty, edits.split, 4))
    assert not may_train_on(forty.dataset, with_one_more(forty))
    files = edited(forty, edits.hold_out_given, (WordList(["emma"]),))
    assert not may_train_on(edited(forty, edits.split, None).dataset, files)


def test_undo_goes_back_a_step_and_a_drag_is_one_step(forty):
    timeline = Timeline(first := Project.of(forty))
    timeline.apply("Star", lambda p: p.marking("names", [Pick("emma", state="kept")]))
    timeline.apply("Star", lambda p: p.marking("names", [Pick("emma", state="kept")]))
    for count in (1, 2, 3):
        sampler = SampleSettings(count=count)
        timeline.apply("Sample", lambda p, s=sampler: replace(p, sampler=s), gesture="typing")
    last = timeline.project
    assert [step.label for step in timeline.past] == ["Star", "Sample"]
    for _ in range(3):
        timeline.undo()
    assert timeline.project is first
    timeline.redo()
    timeline.redo()
    assert timeline.project is last
    timeline.undo()
    timeline.apply("Rename", lambda p: p.renaming(forty.id, "other"))
    assert not timeline.future


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (
            lambda p, w: p.changing(w.id, lambda x: x.selecting(w.models[1].id)),
            "the choice of model",
        ),
        (lambda p, w: p.changing(w.id, lambda x: x.renaming(w.current_id, "Mine")), "Mine"),
        (
            lambda p, w: p.changing(w.id, lambda x: x.deleting(w.models[1].id)),
            "the removal of Neural bigram",
        ),
        (lambda p, w: p.changing(w.id, finish(edits.split(w, 4))), "the held-out words"),
        (lambda p, w: p.changing(w.id, with_one_more), "the words of “forty”"),
        (lambda p, w: p.renaming(w.id, "Elves"), "the name “Elves”"),
        (lambda p, w: p.marking("names", [Pick("emma")]), "the cast"),
        (lambda p, w: replace(p, sampler=SampleSettings(seed=1)), "the sampler's settings"),
    ],
)
def test_every_change_counts_as_unsaved(forty, edit, named):
    saved = Project.of(forty).marking("names", [Pick("emma", state="kept")])
    assert differences(saved, edit(saved, forty)) == [named]


def test_smoothing_there_and_back_is_no_change(forty):
    there = edited(forty, edits.smooth, 2.0)
    assert differences(Project.of(forty), Project.of(there)) == ["Counts, k = 2"]
    assert edited(there, edits.smooth, 1.0) == forty


def test_a_project_of_several_lists_survives_saving(forty, tmp_path):
    listed = WordList(["mckay", "o'neil"], spelt=["McKay", "O'Neil"])
    clans = finish(edits.new_list(finish(build_dataset(listed, Spelling())), Reading(name="forty")))
    stale = edited(with_one_more(forty), edits.choose, KneserNey())
    project = Project.of(edited(stale, edits.refit, stale.current_id)).adding(clans)
    opened = round_trip(project, tmp_path / "x.bigram")
    assert_equal_values(opened, project)
    assert (opened.chosen.name, opened.chosen.dataset.listed.spelt) == ("forty (2)", listed.spelt)
    standings = [f.standing(opened.lists[0].dataset) for f in opened.lists[0].models]
    assert standings == ["", "trained on the earlier words", "", "fitted on every word"]


def test_the_last_list_and_the_last_count_model_stay(forty):
    with pytest.raises(BigramError, match="needs one list"):
        Project.of(forty).removing(forty.id)
    with pytest.raises(BigramError, match="last count model"):
        forty.deleting(forty.current_id)
    assert edited(forty, edits.choose, Counts(context=2)).deleting(forty.current_id).counts


def test_lists_are_joined_unless_their_tokens_differ():
    def named(name, *arguments, **spelling):
        return dataset_of(*arguments, **spelling), Reading(name=name)

    dataset, reading = finish(join([named("a", ["ab"], [3]), named("b", ["c", "ab"])]))
    assert (dataset.listed.words, dataset.whole.weights.tolist()) == (["ab", "c", "ab"], [4, 1])
    assert reading.name == "a and b"
    with pytest.raises(BigramError, match="a and b cannot be joined"):
        finish(join([named("a", ["ab"]), named("b", ["k a"], tokens="spaces")]))
