"""Adding word lists to the project, and changing their words. Nothing here drops any work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import T, Task
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, Source, open_source
from bigram_gui.files.lists.built_in import BUILT_IN, LARGE_LISTS
from bigram_gui.files.lists.loading import as_text, load
from bigram_gui.files.saved.stamps import TypedText
from bigram_gui.project import edits
from bigram_gui.project.project import Edit, ListEdit, Origin, Project, ProjectList
from bigram_gui.ui.jobs import Lane, task_of
from bigram_gui.ui.shell.recovery import Recovery
from bigram_gui.ui.shell.workspace import Then, Workspace
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.widgets.dialogs import WORD_FILES, Answers, ask, pick_file, present
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.style_picker import pick_built_in

MAX_EDITED_WORDS = 100_000
_TYPED = "Typed list"


def _built_in(key: str) -> Origin:
    return Origin(BUILT_IN[key].source(), BUILT_IN[key].options)


def _read(origin: Origin) -> Task[ProjectList]:
    dataset, reading = yield from load(origin.source, origin.options)
    words = yield from edits.new_list(dataset, reading, origin)
    if origin.typed:  # so that several can be told apart
        return replace(words, name=f"Like {dataset.listed.words[0][:20]}")
    return words


def first_project() -> Task[Project]:
    return Project.of((yield from _read(_built_in("names"))))


def _as_typed(words: ProjectList) -> Origin:
    read_as = words.reading.options.spelt_as(words.dataset.vocabulary.spelling)
    text, options = as_text(words.dataset.listed, read_as)
    return Origin(Source(_TYPED, text.encode()), options, typed=True)


def _origin_of(words: ProjectList) -> Origin:
    return words.origin or _as_typed(words)  # saved work holds its words, but not their file


def _as_it_is(project: Project) -> Project:
    return project


class Lists:
    """The window's actions that add a word list or change its words."""

    def __init__(self, window: QWidget, workspace: Workspace, recovery: Recovery) -> None:
        self._window, self._workspace, self._recovery = window, workspace, recovery
        self._loading = Lane(workspace.jobs)
        self.typed_on_its_way = 0  # how many typed lists are being read

    def add_file(self, path: Path, then: Then | None = None, also: Edit = _as_it_is) -> None:
        def add(source: Source) -> None:
            self._add(Origin(source, ReadOptions()), also, then)

        self._queue(task_of(partial(open_source, path)), add)

    def add_built_in(self, key: str, also: Edit = _as_it_is) -> None:
        """`also` is an edit that belongs to the same step, once the list is the chosen one."""

        def add(origin: Origin) -> None:
            there = (each for each in self._workspace.project.lists if each.origin == origin)
            if same := next(there, None):
                self._workspace.switch_list(same.id, also)
            else:
                self._add(origin, also)

        self._queue(task_of(partial(_built_in, key)), add)

    def built_in_actions(self) -> dict[str, Then]:
        """For a menu."""
        actions: dict[str, Then] = {
            each.title: partial(self.add_built_in, key) for key, each in LARGE_LISTS.items()
        }
        actions["More styles and languages…"] = partial(
            pick_built_in, self._window, self.add_built_in
        )
        return actions

    def paste(self, also: Edit = _as_it_is) -> None:
        empty = Origin(Source(_TYPED, b""), ReadOptions(encoding="utf-8"), typed=True)
        name = text_field("Name", "Type a name for this list.", "Its name, such as Elves")

        def add(origin: Origin) -> None:
            title = name.text().strip()  # now, since the field goes with its dialog

            def named(project: Project) -> Project:
                return also(project.renaming(project.chosen_id, title) if title else project)

            self._add(origin, named)

        self._ask_how(empty, add, name)

    def edit(self) -> None:
        words = self._workspace.chosen
        if len(words.dataset.listed.words) > MAX_EDITED_WORDS:
            self._workspace.jobs.failed.emit(
                f"The editor takes {MAX_EDITED_WORDS:,} words at most. Edit the file instead."
            )
        else:
            self._ask_to_rewrite(partial(_as_typed, words))

    def reopen_editor(self, typed: TypedText) -> None:
        """With the text that it held at a crash."""
        origin = Origin(Source(_TYPED, typed.text.encode()), typed.options, typed=True)
        self._ask_how(origin, partial(self._rewrite, typed.list_id), list_id=typed.list_id)

    def change_reading(self) -> None:
        self._ask_to_rewrite(partial(_origin_of, self._workspace.chosen))

    def choose_held_out_files(self) -> None:
        list_id = self._workspace.chosen.id

        def hold_out(paths: tuple[Path, ...], words: ProjectList) -> Task[ListEdit]:
            origin = _origin_of(words)
            dataset, reading = yield from load(
                origin.source, origin.options, *map(open_source, paths)
            )
            move = yield from edits.hold_out_given(words, dataset.given_parts)
            return lambda now: replace(move(now), reading=replace(now.reading, notes=reading.notes))

        def use(*paths: Path) -> None:
            edit = partial(hold_out, paths)
            self._workspace.edit_slowly("Hold out words from files", edit, list_id=list_id)

        def ask_for_test(validation: Path) -> None:
            pick = partial(pick_file, self._window, "Test words", [WORD_FILES])
            answers: Answers = {
                "Choose a test file…": lambda: pick(partial(use, validation)),
                "No test file": partial(use, validation),
            }
            ask(self._window, "Is there a file of test words too?", answers)

        pick_file(self._window, "Validation words", [WORD_FILES], ask_for_test)

    def when_loaded(self, then: Then) -> None:
        self._loading.when_idle(then)

    def _add(self, origin: Origin, also: Edit = _as_it_is, then: Then | None = None) -> None:
        workspace, retry = self._workspace, partial(self._add, also=also, then=then)
        is_read = False

        def add(words: ProjectList) -> None:
            workspace.apply(
                "Add a list", lambda project: also(project.adding(words)), costly=origin.typed
            )
            if then:
                then()

        def read(words: ProjectList) -> None:
            nonlocal is_read
            is_read = True
            workspace.leave_list(partial(add, words))

        def ended() -> None:
            self.typed_on_its_way -= 1
            if not is_read:  # refused or cancelled, and the words exist nowhere else
                self._ask_how(origin, retry)

        self._queue(_read(origin), read, partial(self._refuse, origin, retry))
        if origin.typed:
            self.typed_on_its_way += 1
            self._loading.when_idle(ended)

    def _ask_to_rewrite(self, get_origin: Callable[[], Origin]) -> None:
        """Another list may be the chosen one by the time that the dialog is answered."""
        list_id = self._workspace.chosen.id
        rewrite = partial(self._rewrite, list_id)
        ask_how = partial(self._ask_how, then=rewrite, list_id=list_id, unsaved=False)
        self._queue(task_of(get_origin), ask_how)

    def _rewrite(self, list_id: str, origin: Origin) -> None:
        workspace, retry = self._workspace, partial(self._rewrite, list_id)
        is_applied = False

        def rewrite(words: ProjectList) -> Task[ListEdit]:
            dataset, reading = yield from load(origin.source, origin.options)
            change = yield from edits.rewrite(words, dataset, reading, origin)

            def apply(now: ProjectList) -> ProjectList:
                nonlocal is_applied
                is_applied = True
                return change(now)

            return apply

        def ended() -> None:
            if origin.typed and not is_applied:  # refused or cancelled
                self._ask_how(origin, retry, list_id=list_id)

        def start() -> None:
            if not (before := workspace.project.find(list_id)):
                self._add(origin)
                return
            workspace.edit_slowly(
                "Edit the words",
                rewrite,
                partial(self._tell_of_moved_words, before),
                list_id=list_id,
                on_error=partial(self._refuse, origin, retry),
            )
            workspace.editing.when_idle(ended)

        workspace.when_at_rest(start)

    def _tell_of_moved_words(self, before: ProjectList) -> None:
        if self._workspace.dataset.has_refilled_a_part(before.dataset):
            told = "A part of the split was left empty, so some words were moved into it."
            self._workspace.told.emit(told)

    def _refuse(
        self, origin: Origin, retry: Callable[[Origin], object], error: BigramError
    ) -> None:
        if not isinstance(error, AmbiguousFile):
            self._workspace.jobs.failed.emit(f"{error} The words you had are still here.")
        elif not origin.typed:  # typed words come back in the editor whatever went wrong
            self._ask_how(origin, retry)

    def _ask_how(
        self,
        origin: Origin,
        then: Callable[[Origin], object],
        above: QWidget | None = None,
        *,
        list_id: str = "",
        unsaved: bool = True,
    ) -> None:
        """Open the dialog on reading. Typed text that is `unsaved` exists nowhere else."""

        def keep(source: Source, options: ReadOptions) -> None:
            is_new = source.data.strip() and (unsaved or source != origin.source)
            typed = TypedText(source.data.decode(), options, list_id) if is_new else None
            self._recovery.keep_typed(typed)

        def use(source: Source, options: ReadOptions) -> None:
            then(replace(origin, source=source, options=options))

        editable = origin.typed and origin.source.data.count(b"\n") <= MAX_EDITED_WORDS
        jobs, source, options = self._workspace.jobs, origin.source, origin.options
        dialog = ReadDialog(
            self._window,
            jobs,
            source,
            options,
            use,
            editable=editable,
            above=above,
            unsaved=unsaved and editable,
        )
        if editable:
            keep(source, options)
            dialog.changed.connect(keep)
            dialog.finished.connect(lambda: self._recovery.keep_typed(None))
        present(dialog)

    def _queue(
        self,
        task: Task[T],
        done: Callable[[T], object],
        refused: Callable[[BigramError], object] | None = None,
    ) -> None:
        """In turn, so that a second list does not cancel the first."""
        self._loading.queue(object(), task, done, refused)
