"""Projects that hold a study's request, and the jobs on them."""

from dataclasses import replace

from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import Reading
from bigram_gui.core.text.sheet import Sheet, sheet_of_words
from bigram_gui.kinds.counts import Counts
from bigram_gui.project.project import Project, list_with
from bigram_gui.study.sheets import given_items
from bigram_gui.study.stimuli import pseudowords_of
from bigram_gui.study.study_lexicon import lexicon_of
from tests.helpers import dataset_of, fit


def built_in(key):
    return Project((), "").with_study(lexicon=key)


def on(words, recipe=None, **spelling):
    """A project whose lexicon is these words. With a recipe, that model gives the likelihoods."""
    dataset = dataset_of(words, **spelling)
    own = list_with(fit(recipe or Counts(), dataset), dataset, Reading(name="mine"))
    return changed(Project.of(own).with_study(lexicon=own.id), current_model=bool(recipe))


def changed(project, **settings):
    return replace(project, study=project.study.changed(**settings))


def with_words(project, words):
    sheet = words if isinstance(words, Sheet) else sheet_of_words("words", words)
    project, source = given_items(project, sheet)
    return project.with_study(words=source)


def make(project, words, not_in=(), **settings):
    project = changed(with_words(project, words), **{"per_word": 5} | settings)
    return finish(pseudowords_of(project, not_in))


def maker_of(project):
    return finish(finish(lexicon_of(project)).maker())
