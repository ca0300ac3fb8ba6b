"""Train ▸ Code: the network's source beside its graph, and the way to a network of one's own."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from bigram_gui.core.children import printed
from bigram_gui.core.errors import BigramError
from bigram_gui.core.views.graph import Graph, dot_lines
from bigram_gui.files.atomic import write_text
from bigram_gui.kinds.examples import EXAMPLES, example
from bigram_gui.kinds.own import Own, copy_to_edit, source_with_settings
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.neural.own_code import line_of, read_code
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.ui.charts.diagram import Diagram, DiagramPane
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.shell.consent import ask_to_run
from bigram_gui.ui.shell.workspace import Then, Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets.code_editor import CodeEditor
from bigram_gui.ui.widgets.controls import Notice, Placeholder, Text, button, described, menu_button
from bigram_gui.ui.widgets.dialogs import pick_file
from bigram_gui.ui.widgets.layout import Card, column, holding, row, split
from bigram_gui.ui.widgets.theme import em

_OURS = "This is the code that the app runs for this network."
_OWN = "Change anything, and press Start."
_OF_A_RUN = "This is the code of an earlier run. Your latest changes are kept separately."
_UNCHECKED = "Check the code to see its graph. Start checks it too."
_OUTPUT = "What your code prints shows here, with any error."
_SAVING_MS = 200  # an editor may empty or remove its file before it writes the new text


class CodePage(Page):
    """A network's source, its graph, and for the user's own an editor and what it prints."""

    adopted = Signal(object)  # an Own recipe, for the form to show

    def __init__(self, workspace: Workspace, settings: TrainSettings, run: TrainingRun) -> None:
        super().__init__(workspace)
        self._settings, self._run = settings, run
        self._drawing, self._reading = self.lane(quiet=True), self.lane()
        self._typed = ""  # code that has been typed is not run until the user says
        self._file: Path | None = None  # in an outside editor
        self._watcher, self._from_file = QFileSystemWatcher(self), ""
        self._saving = QTimer(self, singleShot=True, interval=_SAVING_MS)
        self._watcher.fileChanged.connect(lambda _: self._saving.start())
        self._saving.timeout.connect(self._follow_file)
        workspace.installed.connect(partial(self._watch, None))

        self.editor = CodeEditor("Code", "The network, as a PyTorch module.")
        self.editor.edited.connect(self._edited)
        self.hint, self.notice, self.diagram = Text(muted=True), Notice(), Diagram()
        self.copy = button(
            "Edit a copy", "Make a copy of this network that you can change.", self._copy
        )
        self.back = button("Back to my code", "Show the code that you last wrote.", self._go_back)
        self.open = button("Open a file…", "Use a Python file with the class Net.", self._pick)
        self.check = button("Check the code", _UNCHECKED, self._check, primary=True)
        starts = {title: partial(self._start_from, name) for name, title in EXAMPLES.items()}
        self.examples = menu_button("Examples", "Short networks to start from.", starts)
        self.diagram.chosen.connect(self._show_line)
        self._empty = Placeholder("", self.check)
        self._layers = QStackedWidget()
        self._layers.addWidget(Card(self._empty))
        self._layers.addWidget(DiagramPane(self.diagram))
        top = row((self.hint, 1), self.back, self.copy, self.examples, self.open)
        self.output = QPlainTextEdit(readOnly=True, placeholderText=_OUTPUT)
        described(self.output, "Output", _OUTPUT).setFont(self.editor.font())
        self.output.setTabChangesFocus(True)
        self.output.setFixedHeight(6 * em())
        writing = holding(column((self.editor, 1), self.output, gap=6))
        both = split((writing, 57), (self._layers, 43))
        self.setLayout(column(top, (both, 1), self.notice, gap=6))
        for signal in (settings.shown, workspace.live_changed):
            signal.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        settings, run, recipe = self._settings, self._run, self._network()
        is_locked = run.under_way
        self.hint.setText(self._hint())
        self.copy.setVisible(not settings.is_own)
        self.back.setVisible(settings.hides_draft)
        for each in (self.back, self.copy, self.examples, self.open):
            each.setEnabled(not is_locked)
        text = settings.code_text if settings.is_own else source_with_settings(recipe)
        editable = settings.is_own and not (is_locked or settings.hides_draft)
        if self.differs("text", text, editable):
            self.editor.show_code(text, editable=editable)
        if self.differs("problem", run.problem):
            self.editor.mark(line_of(run.problem))
        self.output.setVisible(settings.is_own)
        self._show_output()

        may_run = all(code.allowed for code in recipe.codes) and not run.problem
        may_run = may_run and (text != self._typed or run.state is not None)
        if self.differs("layers", text, self.workspace.dataset, may_run):
            self.notice.clear()
            if may_run:
                self._draw(recipe)
            else:
                self._drawing.cancel()
                self._say(_UNCHECKED, can_check=True)

    def exports(self) -> list[Export]:
        text = self.editor.toPlainText()
        code = Export("Code", {".py": "Python file"}, lambda path: write_text(path, [text]))
        lines = partial(dot_lines, self.diagram.graph)
        dot = Export("Graph", {".dot": "Graphviz file"}, lambda path: write_text(path, lines()))
        return [code, dot] if self._layers.currentIndex() else [code]

    def with_leave(self, then: Then) -> None:
        """Code that came with a saved file runs only once the user has seen it and agreed."""
        text = self._settings.code_text

        def trust() -> None:
            self._settings.trust(text)
            then()

        ask_to_run(self, "This code", [text], trust)

    def _hint(self) -> str:
        if not self._settings.is_own:
            return _OURS
        if self._settings.hides_draft:
            return _OF_A_RUN
        if self._file and self._settings.code_text == self._from_file:
            return f"This is {self._file.name}. Each time you save it, it is read again."
        return _OWN

    def _network(self) -> NetworkRecipe:
        return self._settings.recipe().network_recipe

    def _draw(self, recipe: NetworkRecipe) -> None:
        def show(graph: Graph) -> None:
            self.diagram.subject = str(recipe)
            self.diagram.show_graph(graph)
            self._layers.setCurrentIndex(1)
            self._show_output()

        def refuse(error: BigramError) -> None:
            self._say("The graph shows once the code works.", can_check=self._settings.is_own)
            self.editor.mark(line_of(error))
            if recipe.codes:
                printed.append(str(error))
                self._show_output()
            else:
                self.notice.warn(error)

        self._say("Trying the code…" if recipe.codes else "Building the network…", can_check=False)
        self._drawing.start(recipe.layers(self.workspace.dataset), show, refuse)

    def _show_output(self) -> None:
        text = "\n".join([*printed, self._run.problem]).rstrip()
        if self.differs("output", text):
            self.output.setPlainText(text)
            self.output.moveCursor(QTextCursor.MoveOperation.End)

    def _say(self, text: str, *, can_check: bool) -> None:
        self._empty.message.setText(text)
        self.check.setVisible(can_check)
        self._layers.setCurrentIndex(0)

    def _check(self) -> None:
        try:
            if not self._settings.is_trusted:
                self.with_leave(self._check)
                return
            recipe = self._settings.request().recipe.network_recipe
        except BigramError as error:
            self.notice.warn(error)
            return
        self.editor.setFocus()  # or it would leave the page with the hidden button
        if self._run.problem:
            self._run.reset()
        self.notice.clear()
        printed.clear()
        self._draw(recipe)

    def _edited(self, text: str) -> None:
        settings = self._settings
        if settings.is_own and text != settings.code_text:
            self._typed = text
            self.editor.mark(None)
            settings.write_code(text, trusted=settings.is_trusted)

    def _go_back(self) -> None:
        self.editor.setFocus()  # or it would leave the page with the hidden button
        self._settings.write_code(self._settings.draft, trusted=False)

    def _show_line(self, key: str) -> None:
        self.editor.mark(self.diagram.graph.members(key)[0].line)

    def _start_from(self, name: str) -> None:
        self._adopt(example(name))

    def _copy(self) -> None:
        self._reading.start(copy_to_edit(self._network(), self.workspace.dataset), self._adopt)

    def _adopt(self, own: Own) -> None:
        if not self._run.under_way:
            self.workspace.timeline.end_gesture()  # so that Undo brings back what was typed
            printed.clear()
            self.adopted.emit(own)
            self.editor.setFocus()

    def _pick(self) -> None:
        pick_file(self, "Open a network", ["Python files (*.py)"], self.open_file)

    def open_file(self, path: Path, *, turn_to_it: bool = True) -> None:
        def use(text: str) -> None:
            self._watch(path)
            self._from_file, self._typed = text, ""
            if turn_to_it:
                form = self._network()
                self._adopt(form.changed(code=text) if form.codes else Own(text))  # type: ignore[arg-type]
            else:
                self._settings.write_code(text, trusted=True)
            self.workspace.told.emit(f"Read {path.name}.")

        self._reading.start(task_of(partial(read_code, path)), use, self.notice.warn)

    def _watch(self, path: Path | None) -> None:
        self._file = path
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        if path:
            self._watcher.addPath(str(path))

    def _follow_file(self) -> None:
        """It asks if that would end a run of the code, or replace what was typed here since."""
        if not (path := self._file):
            return
        self._watch(path)  # a file that was replaced is no longer watched
        settings = self._settings
        is_in_use = settings.is_own and self._run.under_way
        if is_in_use or settings.draft != self._from_file:
            again = partial(self.open_file, path)
            self.workspace.offered.emit(f"{path.name} has changed.", "Read it", again)
        else:
            self.open_file(path, turn_to_it=settings.is_own)
