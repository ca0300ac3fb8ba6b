"""What the stored items of a study are the answer to. While that is unchanged, they stay.

A built-in lexicon counts by its key, and the methods do not count at all, so that a later release
reopens a study with the very items that it had.
"""

from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.picks import digest
from bigram_gui.project.project import Project, ProjectList

# Stands before the request of matched words that format 3 did not store: see study/format_3.py.
UNSTORED = "format-3 "


def find_sheet(project: Project, name: str | None) -> Sheet | None:
    """The project's sheet of this name, or None."""
    return next((sheet for sheet in project.sheets if sheet.name == name), None)


def chosen_model(project: Project) -> Fitted | None:
    """The model that the study takes its likelihoods from, unless that is the default one."""
    own = project.find(project.study.lexicon)
    return own.current if own and project.study.shared.current_model else None


def avoided_lists(project: Project) -> list[ProjectList]:
    """The project's lists whose words count as real, beside the lexicon's."""
    lists = project.lists if project.study.pseudowords.avoid_other_lists else ()
    return [each for each in lists if each.id != project.study.lexicon]


def matching_request(project: Project) -> Task[str]:
    """The digest of all that decides the matched words, but for the user's marks."""
    pool: object = project.study.pool
    if sheet := find_sheet(project, project.study.pool.sheet):
        pool = sheet.word_column, "\n".join(map("\t".join, (sheet.header, *sheet.rows)))
    elif project.study.pool.sheet is None:
        pool = None
    return digest(*_shared(project), project.study.design, pool)


def pseudoword_request(project: Project) -> Task[str]:
    """The same for the pseudowords. The words do not count: each keeps its own as others come."""
    avoided = [each.dataset for each in avoided_lists(project)]
    return digest(*_shared(project), project.study.pseudowords, avoided)


def _shared(project: Project) -> tuple[object, ...]:
    study, model = project.study, chosen_model(project)
    own = project.find(study.lexicon)
    lexicon = own.dataset if own else study.lexicon
    return lexicon, model and (model.id, model.train_nll), study.shared.seed
