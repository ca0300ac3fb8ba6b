"""The lexicon that stimuli are made on: one of the project's lists, or a built-in one."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal

from bigram_gui.core.progress import Task
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.built_in import BUILT_IN, LEXICONS
from bigram_gui.files.lists.loading import load
from bigram_gui.project import edits
from bigram_gui.project.project import Project, ProjectList
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.stimuli import DEFAULT_LEXICON, LEXICON_INPUT, Basis, saved_lexicon
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Choice

_BUILT_IN = [DEFAULT_LEXICON, "phonemes", *sorted(LEXICONS, key=lambda key: BUILT_IN[key].title)]
_TIP = "The words that stimuli should be like, and that measures are taken against."
_last_built_in: dict[str, tuple[ProjectList, Basis]] = {}


@dataclass(frozen=True, eq=False)
class Ready:
    key: str  # a list's id, or a key of BUILT_IN
    words: ProjectList
    basis: Basis


def _built_in(key: str) -> Task[Ready]:
    if not (found := _last_built_in.get(key)):
        dataset, reading = yield from load(BUILT_IN[key].source(), BUILT_IN[key].options)
        found = (yield from edits.new_list(dataset, reading, None)), Basis(Lexicon(dataset))
        yield from found[1].maker()
        _last_built_in.clear()
        _last_built_in[key] = found
    return Ready(key, *found)


def _own(words: ProjectList, basis: Basis) -> Task[Ready]:
    yield from basis.maker()
    return Ready(words.id, words, basis)


class LexiconChoice(Choice):
    prepared = Signal()  # or it failed, and `problem` says why

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Lexicon", _TIP, letters=8)
        self.setMaxVisibleItems(20)
        self._workspace, self._loading = workspace, Lane(workspace.jobs)
        self._keys: list[str] = []
        self._wanted: object = None
        self.ready: Ready | None = None
        self.problem = ""
        self.currentIndexChanged.connect(self._picked)
        self._loading.abandoned.connect(partial(self._fail, "Reading the lexicon was cancelled."))
        workspace.input_names[LEXICON_INPUT] = "the stimuli's lexicon"

    @property
    def key(self) -> str:
        """With no choice, a set stays with its lexicon, and a new one takes the chosen list."""
        project = self._workspace.project
        if key := saved_lexicon(project, _BUILT_IN):
            return key
        is_the_first = project.chosen.reading.name == BUILT_IN["names"].title
        return DEFAULT_LEXICON if is_the_first else project.chosen_id

    @property
    def own_list(self) -> ProjectList | None:
        return self._workspace.project.find(self.key)

    def spelling(self) -> Spelling:
        words = self.own_list
        return words.dataset.vocabulary.spelling if words else BUILT_IN[self.key].options.spelling

    def refresh(self, with_its_model: bool) -> None:
        lists, key, words = self._workspace.project.lists, self.key, self.own_list
        self._keys = [*(each.id for each in lists), *_BUILT_IN]
        titles = [f"{each.name} (in this project)" for each in lists]
        self.offer([*titles, *(BUILT_IN[each].title for each in _BUILT_IN)], self._keys.index(key))
        chosen = words.current if words and with_its_model else None
        wanted = key, words and (words.dataset, words.reading, words.name), chosen
        if wanted != self._wanted:
            before, self._wanted, self.ready, self.problem = self.ready, wanted, None, ""
            task = _built_in(key)
            if words:
                same = before and before.words.dataset is words.dataset
                lexicon = before.basis.lexicon if before and same else Lexicon(words.dataset)
                task = _own(words, Basis(lexicon, chosen))
            self._loading.start(task, self._take, self._fail)

    def try_again(self) -> None:
        self._wanted = None

    def _take(self, ready: Ready) -> None:
        self.ready = ready
        self.prepared.emit()

    def _fail(self, problem: object) -> None:
        self.problem = str(problem)
        self.prepared.emit()

    def _picked(self, index: int) -> None:
        edit = partial(Project.with_inputs, values={LEXICON_INPUT: self._keys[index]})
        self._workspace.apply("Choose the lexicon", edit, gesture=self)
