"""Opening and saving, and the questions that keep work from being lost."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import WordList
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, Source, open_source
from bigram_gui.files.download import get_lecture_names
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import as_text, typed_source
from bigram_gui.files.saved.project_file import SUFFIX, Work, open_work, save_work
from bigram_gui.ui.shell.edits import with_counts
from bigram_gui.ui.shell.jobs import Lane, task_of
from bigram_gui.ui.shell.recovery import Recovery
from bigram_gui.ui.shell.workspace import Origin, Workspace
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.widgets.dialogs import WORD_FILES, Answers, ask, pick_file, pick_target, present

MAX_EDITED_WORDS = 100_000
_MOST_RECENT = 8
_TYPED = "Typed list"
_OPENABLE = WORD_FILES.replace("lists (", f"lists and saved work (*{SUFFIX} ")


def built_in(name: str) -> Origin:
    return Origin(BUILT_IN[name].source(), BUILT_IN[name].options)


def _saved_work(path: Path) -> Task[Work]:
    return (yield from with_counts((yield from open_work(path))))


class Documents(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._workspace, self._settings = window, workspace, settings
        self._loading = Lane(workspace.jobs)
        self.saving = Lane(workspace.jobs, finishes=True)
        self.recovery = Recovery(workspace)

    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def choose_file(self) -> None:
        pick_file(self._window, "Open", [_OPENABLE], self.open)

    def open(self, path: Path) -> None:
        def read(source: Source) -> None:
            self.load(Origin(source, ReadOptions()), partial(self._remember, path))

        def install(work: Work) -> None:
            self._workspace.install(work, None, path)
            self._remember(path)

        if path.suffix.lower() == SUFFIX:
            self._loading.start(_saved_work(path), lambda w: self.guard(partial(install, w)))
        else:
            self._loading.start(task_of(partial(open_source, path)), read)

    def open_built_in(self, name: str) -> None:
        self._loading.start(task_of(partial(built_in, name)), self.load)

    def download_lecture_names(self) -> None:
        self._loading.start(get_lecture_names(), self.open)

    def load(self, origin: Origin, then: Callable[[], object] | None = None) -> None:
        """The old words stay until the new ones have been read, and the user has agreed."""

        def install(work: Work) -> None:
            self._workspace.install(work, origin)
            if then:
                then()

        def refused(error: BigramError) -> None:
            if isinstance(error, AmbiguousFile) or origin.typed:
                self._ask_how(origin, then)
            if not isinstance(error, AmbiguousFile):
                self._workspace.jobs.failed.emit(f"{error} The words you had are still here.")

        self._loading.start(origin.read(), lambda work: self.guard(partial(install, work)), refused)

    def paste(self) -> None:
        self._ask_how(Origin(Source(_TYPED, b""), ReadOptions(encoding="utf-8"), typed=True))

    def edit(self) -> None:
        if len(self._workspace.dataset.listed.words) > MAX_EDITED_WORDS:
            self._workspace.jobs.failed.emit(
                f"The editor takes {MAX_EDITED_WORDS:,} words at most. Edit the file instead."
            )
        else:
            self._loading.start(
                task_of(partial(self._as_typed, self._workspace.work)), self._ask_how
            )

    def change_reading(self) -> None:
        self._with_origin(self._ask_how)

    def choose_held_out_files(self) -> None:
        def use(*paths: Path) -> None:
            def load(origin: Origin) -> None:
                read = task_of(lambda: replace(origin, held_out=tuple(map(open_source, paths))))
                self._loading.start(read, self.load)

            self._with_origin(load)

        def ask_for_test(validation: Path) -> None:
            pick = partial(pick_file, self._window, "Test words", [WORD_FILES])
            answers: Answers = {
                "Choose a test file…": lambda: pick(partial(use, validation)),
                "No test file": partial(use, validation),
            }
            ask(self._window, "Is there a file of test words too?", answers)

        pick_file(self._window, "Validation words", [WORD_FILES], ask_for_test)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._workspace.path:
            self.save_to(self._workspace.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name, kinds = Path(self._workspace.work.reading.name).stem, {SUFFIX: "Bigram Lab work"}
        pick_target(self._window, "Save", name, kinds, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        workspace, work = self._workspace, self._workspace.work

        def saved(_: None) -> None:
            self._remember(path)
            if workspace.dataset.whole is work.dataset.whole:
                workspace.path, workspace.saved = path, work
                workspace.changed.emit()
            workspace.told.emit(f"Saved {path}.")
            if then:
                self.guard(then)  # a run may have ended meanwhile

        self.saving.queue(path, save_work(work, path), saved)

    def guard(self, then: Callable[[], object]) -> None:
        """Go on at once if nothing would be lost, and otherwise ask."""
        if unsaved := self._workspace.unsaved():
            answers: Answers = {"Save…": partial(self.save, then), "Discard": then, "Cancel": None}
            ask(
                self._window, f"Not saved yet: {listed(unsaved, 4)}. Save your work first?", answers
            )
        else:
            then()

    def offer_recovery(self, otherwise: Callable[[], object]) -> None:
        path = self.recovery.abandoned()
        if path is None:
            otherwise()
            return

        def install(work: Work) -> None:
            self.recovery.adopt(path)
            self._workspace.install(work, None)

        def discard() -> None:
            self.recovery.discard(path)
            otherwise()

        answers: Answers = {
            "Recover": lambda: self._loading.start(_saved_work(path), install),
            "Discard": discard,
            "Later": otherwise,
        }
        ask(self._window, "Bigram Lab closed unexpectedly, with unsaved work. Recover it?", answers)

    def _with_origin(self, then: Callable[[Origin], object]) -> None:
        if origin := self._workspace.origin:
            then(origin)
        else:  # saved work holds its words, but not their file
            self._loading.start(task_of(partial(self._as_typed, self._workspace.work)), then)

    @staticmethod
    def _as_typed(work: Work) -> Origin:
        def part(name: str, words: WordList) -> Source:
            if words.weights is None:
                return replace(typed_source(words.words), name=name)
            return Source(name, as_text(words)[0].encode())

        spelling, dataset = work.dataset.vocabulary.spelling, work.dataset
        text, options = as_text(dataset.listed)
        options = replace(options, **vars(spelling))
        held_out = tuple(map(part, ("Validation words", "Test words"), dataset.given_parts))
        return Origin(Source(_TYPED, text.encode()), options, held_out, typed=True)

    def _ask_how(self, origin: Origin, then: Callable[[], object] | None = None) -> None:
        def load(source: Source, options: ReadOptions) -> None:
            self.load(replace(origin, source=source, options=options), then)

        editable = origin.typed and origin.source.data.count(b"\n") <= MAX_EDITED_WORDS
        jobs, source, options = self._workspace.jobs, origin.source, origin.options
        present(ReadDialog(self._window, jobs, source, options, load, editable=editable))

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        self._settings.setValue("recent", [str(each) for each in paths][:_MOST_RECENT])
