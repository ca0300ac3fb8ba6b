"""The lexicon of a study, with the model whose likelihood is matched."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.built_in import BUILT_IN, WITHDRAWN, BuiltIn
from bigram_gui.files.lists.loading import load
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.edits import new_list
from bigram_gui.project.project import Project, ProjectList
from bigram_gui.project.study_requests import chosen_model
from bigram_gui.project.study_settings import DEFAULT_LEXICON, GOOD_GAP, GOOD_GAP_WITH_A_MODEL
from bigram_gui.study.lexicon import Lexicon, once
from bigram_gui.study.pseudowords.matching import PseudowordMaker, maker_for
from bigram_gui.study.scored_sheet import score_sheet


class StudyLexicon(Lexicon):
    """A list that stimuli are made from. It remembers what it has learnt and measured."""

    def __init__(self, words: ProjectList, chosen: Fitted | None = None) -> None:
        super().__init__(words.dataset)
        self.words, self.chosen = words, chosen
        self.last_sample: tuple[object, list[str]] = None, []  # see `lexicon_sample`
        self._measured: defaultdict[str, dict[str, float]] = defaultdict(dict)

    def fitted(self) -> Task[Fitted]:
        """The model that was chosen, or else Kneser-Ney."""
        return self.chosen or (yield from self.kneser_ney())

    @once
    def maker(self) -> Task[PseudowordMaker]:
        model = (yield from self.fitted()).model
        if model.vocabulary.merges:
            raise BigramError(
                "Pseudowords are made letter by letter. Choose a model without merges."
            )
        good_gap = GOOD_GAP_WITH_A_MODEL if self.chosen else GOOD_GAP
        return (yield from maker_for(model, self, good_gap))

    def values(self, words: Sequence[str], names: Sequence[str]) -> Task[dict[str, Floats]]:
        """Each named measure of the words. A word is measured once, however often it is asked."""
        known = [self._measured[name] for name in names]
        if new := [word for word in dict.fromkeys(words) if any(word not in k for k in known)]:
            models = {"": (yield from self.fitted()).model}
            scored = yield from score_sheet(sheet_of_words("", new), models, self, names)
            for name in names:
                self._measured[name].update(zip(new, scored[name].numbers.tolist(), strict=True))
        return {name: np.array([self._measured[name][word] for word in words]) for name in names}


# The last built-in lexicon and the last of the user's own, since each takes seconds to learn from.
_recent: dict[bool, tuple[object, StudyLexicon]] = {}


def lexicon_key(project: Project) -> str:
    """The study's choice, unless that list has been removed."""
    key = project.study.lexicon
    return key if project.find(key) or key in BUILT_IN | WITHDRAWN else DEFAULT_LEXICON


def built_in_lexicon(project: Project) -> BuiltIn:
    """The built-in list that is a study's lexicon, where that is none of the project's lists."""
    return (BUILT_IN | WITHDRAWN)[lexicon_key(project)]


def spelling_of(project: Project) -> Spelling:
    """The spelling rules of a study's lexicon, found without reading it."""
    words = project.find(project.study.lexicon)
    return (
        words.dataset.vocabulary.spelling if words else built_in_lexicon(project).options.spelling
    )


def lexicon_of(project: Project) -> Task[StudyLexicon]:
    """The lexicon of the project's study, read if need be."""
    words, model = project.find(project.study.lexicon), chosen_model(project)
    key = (words.dataset, words.name, id(model)) if words else lexicon_key(project)
    last_key, found = _recent.get(is_own := bool(words), (None, None))
    if not found or last_key != key:
        if not words:
            built_in = built_in_lexicon(project)
            words = yield from new_list(*(yield from load(built_in.source(), built_in.options)))
        _recent[is_own] = key, (found := StudyLexicon(words, model))
    return found
