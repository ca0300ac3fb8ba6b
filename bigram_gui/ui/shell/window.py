"""The main window: eight tabs over one workspace."""

# Only the Data tab is needed for the first paint. The rest is imported when it is needed.
# ruff: noqa: PLC0415

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget

from bigram_gui.core.progress import finish
from bigram_gui.files.saved import SUFFIX
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.jobs import WINDOW_FIRST, Lane, task_of
from bigram_gui.ui.shell.appearance import Appearance
from bigram_gui.ui.shell.documents import Documents
from bigram_gui.ui.shell.lists import first_project
from bigram_gui.ui.shell.menus import Menus
from bigram_gui.ui.shell.messages import Messages
from bigram_gui.ui.shell.side_panel import SidePanel
from bigram_gui.ui.shell.status import Status
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.data.tab import DataTab
from bigram_gui.ui.widgets import theme
from bigram_gui.ui.widgets.controls import Choice, button
from bigram_gui.ui.widgets.dialogs import ask
from bigram_gui.ui.widgets.layout import holding, named, order_tabs, row, scrolling
from bigram_gui.ui.widgets.navigation import Header, Navigation

NAME = "Bigram Lab"
LAB = ("Data", "Table", "Train", "Sample", "Score", "Compare")  # these share the current model
TABS = (*LAB, "Names", "Study")
_EXPORTING = "An export is still being written. If it is stopped, it leaves no file."
_BUILD_MS = 20
_FRAME = QSize(16, 56)  # borders and a title bar, whose size is unknown until the window shows


class Window(QMainWindow):
    """The main window. It builds the Data tab at once, and the others in quiet moments."""

    closed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings, self._closing = settings, False
        self.appearance = Appearance(settings, self)
        project = finish(first_project())  # read before there is a window to stall, and in a blink
        self.workspace = workspace = Workspace(project, self)
        self.documents = Documents(self, workspace, settings)
        self.pages: dict[str, Page] = {}
        self._splitters: dict[str, QSplitter] = {}  # by their keys in the settings
        self.notice = Messages(workspace)
        self.status = Status(workspace, self.notice)
        self._lay_out()
        self.data = DataTab(workspace, self.documents)
        self._add_page(self.data)
        menus = Menus(self, workspace)
        menus.add_file(self.documents, self._exports)
        menus.add_edit(self.documents.lists)
        menus.add_view(list(TABS), self.go_to, self.choose_model, self.appearance)
        menus.add_help(self.dock.toggle_lesson, self._open_glossary, self.dock.show_task)
        workspace.changed.connect(self._refresh)
        workspace.went_to.connect(self.go_to)
        workspace.replaced.connect(self.dock.drop_welcome)
        self.dock.follow_task(workspace)
        workspace.remember({"tab": self.tabs})
        self.documents.replacing.connect(self._hold_still)
        self.setAcceptDrops(True)
        self._restore()
        self._refresh()
        self._importing = Lane(workspace.jobs, quiet=True)
        self._unbuilt = self._build_the_rest()
        self._builder = QTimer(self, interval=_BUILD_MS)
        self._builder.timeout.connect(self._build_one_more)
        self._builder.start()

    def complete(self) -> None:
        """Build now whatever is still waiting for a quiet moment."""
        for _ in self._unbuilt:
            pass

    def _build_one_more(self) -> None:
        if self.data.words.columns and not self._importing.busy:  # the first paint has its data
            next(self._unbuilt, None)

    def _build_the_rest(self) -> Iterator[None]:
        workspace = self.workspace
        yield  # the words have come, and are painted before this goes on
        from bigram_gui.ui.tabs.table.tab import TableTab

        self.table = TableTab(workspace)
        self._add_page(self.table)
        # It takes a third of a second, which the window's thread cannot spare.
        self._importing.start(task_of(partial(import_module, "pyqtgraph")), lambda _: None)
        yield
        from bigram_gui.ui.tabs.train.tab import TrainTab

        self.train = TrainTab(workspace)
        self._add_page(self.train)
        yield
        from bigram_gui.ui.tabs.sample.tab import SampleTab

        self.sample = SampleTab(workspace)
        self._add_page(self.sample)
        yield
        from bigram_gui.ui.tabs.score.tab import ScoreTab

        self.score = ScoreTab(workspace)
        self._add_page(self.score)
        yield
        from bigram_gui.ui.tabs.compare.tab import CompareTab

        self.compare = CompareTab(workspace)
        self._add_page(self.compare)
        yield
        from bigram_gui.ui.tabs.names.tab import NamesTab

        self.names = NamesTab(workspace, self.documents.lists)
        self._add_page(self.names)
        yield
        from bigram_gui.ui.tabs.study.tab import StudyTab

        self.study = StudyTab(workspace, self.documents.lists)
        self._add_page(self.study)
        yield
        from bigram_gui.ui.lesson.panel import Lesson
        from bigram_gui.ui.lesson.views import Views

        views = Views(workspace, self.data, self.table, self.train, self.score)
        self.lesson = Lesson(workspace, views)
        self.dock.hold(self.lesson)
        self._offer_pictures(self.lesson)
        order_tabs(self._header, self._stack, self.notice, self.dock.stack)
        self._builder.stop()

    def _add_page(self, page: Page) -> None:
        self.pages[TABS[len(self.pages)]] = page
        self._stack.addWidget(scrolling(page))
        self._offer_pictures(page)
        # Qt's own order changes with the page that is on top.
        splitters = sorted(page.findChildren(QSplitter), key=QSplitter.objectName)
        for number, splitter in enumerate(splitters, start=1):
            # A version with other panes must not take these widths for its own.
            key = f"splitter-{type(page).__name__}-{number}-of-{len(splitters)}"
            splitter.restoreState(self._stored(key))
            self._splitters[key] = splitter

    def _offer_pictures(self, part: Page) -> None:
        for picture in part.findChildren(Picture):
            picture.save_wanted.connect(self._save_picture)
            if part is self.data:
                picture.subject = ""  # it shows the words, and no model

    def _lay_out(self) -> None:
        workspace = self.workspace
        self.tabs, self._stack = Navigation({name.lower(): name for name in TABS}), QStackedWidget()
        self.tabs.currentChanged.connect(self._show_tab)
        self.model = Choice("Model", "The model that the tabs show and use.", letters=10)
        self.model.currentIndexChanged.connect(self._select_model)
        self.find_best = button(
            "Find the best model",
            "Try every count model on held-out words, and choose the one with the lowest loss.",
            workspace.find_best,
        )
        workspace.searching.busy_changed.connect(self.find_best.setDisabled)
        self._model_box = holding(row(named(self.model), (self.model, 1), self.find_best))
        line = row(self.tabs, None, (self._model_box, 2))
        line.setContentsMargins(10, 2, 10, 0)
        self._header = holding(line)
        self.addToolBar(Header(self._header))
        self.setCentralWidget(self._stack)
        self.setStatusBar(self.status)
        self.dock = SidePanel(self._settings, self.go_to)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    @property
    def page(self) -> Page:
        return list(self.pages.values())[self.tabs.currentIndex()]

    def greet(self, file: Path | None) -> None:
        """Call once the window is up."""
        documents = self.documents
        documents.offer_recovery(
            partial(documents.open, file) if file else documents.offer_last_work
        )

    def go_to(self, name: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(name))
        self.page.first_stop.setFocus()

    def choose_model(self) -> None:
        if not self.model.isVisible():
            self.go_to("Table")
        self.model.setFocus()
        self.model.showPopup()

    def _show_tab(self, index: int) -> None:
        with WINDOW_FIRST:
            self.complete()
            self._stack.setCurrentIndex(index)
        self._model_box.setVisible(TABS[index] in LAB)
        self.status.show_the_model(TABS[index] in LAB)
        self.dock.drop_welcome()

    def _hold_still(self, is_opening: bool) -> None:
        """Nothing can be typed into work that is about to go. The status bar can still cancel."""
        was_held = not self._stack.isEnabled()
        for part in (self.menuBar(), self._header, self._stack, self.dock):
            part.setEnabled(not is_opening)
        if was_held and not is_opening:
            self.page.first_stop.setFocus()

    def _open_glossary(self) -> None:
        self.complete()
        self.lesson.open_glossary()

    def _select_model(self, index: int) -> None:
        self.workspace.select(self.workspace.chosen.models[index].id)

    def _exports(self) -> dict[str, list[Export]]:
        """What can be exported from the open tab, by the pattern of its title in the menu."""
        from bigram_gui.ui.shell.exporting import model_exports, picture_export

        pictures = [each for each in self.findChildren(Picture) if each.isVisible()]
        of_the_model = model_exports(self.workspace.project) if self.model.isVisible() else []
        return {
            "{}…": self.page.exports(),
            "Picture: {}…": [picture_export(each, self.workspace.project) for each in pictures],
            "Export as {}…": of_the_model,
        }

    def _stored(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def _restore(self) -> None:
        if not self.restoreGeometry(self._stored("geometry")):
            room = self.screen().availableSize() - _FRAME
            self.resize(room.boundedTo(QSize(1440, 860)))
        if not self.restoreState(self._stored("state")):  # a first launch, which offers the lesson
            self.resizeDocks([self.dock], [19 * theme.em()], Qt.Orientation.Horizontal)

    def _refresh(self) -> None:
        workspace, words = self.workspace, self.workspace.chosen
        names = []
        for fitted in words.models:
            is_stale = fitted.dataset.listed is not words.dataset.listed
            names.append(f"{fitted.name} (earlier words)" if is_stale else fitted.name)
        self.model.offer(names, words.models.index(words.current))
        name = workspace.path.name if workspace.path else words.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – {NAME}")
        self.setWindowModified(bool(workspace.unsaved()))

    def _save_picture(self, picture: Picture, to_clipboard: bool) -> None:
        from bigram_gui.ui.shell.exporting import credit_of, picture_export

        project = self.workspace.project
        if to_clipboard:
            QApplication.clipboard().setImage(picture.image(credit_of(picture, project)))
        else:
            picture_export(picture, project).offer(self, self.workspace)

    def event(self, event: QEvent) -> bool:
        """Through Python, a repaint keeps the interpreter's lock from start to end.

        Straight from Qt, each of its calls into Python would wait for a busy job to give it up.
        """
        with WINDOW_FIRST:
            return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.complete()
        for url in event.mimeData().urls():
            path = Path(url.toLocalFile())
            # On these pages a file is a sheet of items, and not a list to learn from.
            page = next((each for each in (self.score.many, self.study) if each.isVisible()), None)
            if page and path.suffix.lower() != SUFFIX:
                page.open(path)
            else:
                self.documents.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing and self.workspace.jobs.exporting:
            event.ignore()
            ask(
                self,
                _EXPORTING,
                {"Stop it and quit": self._quit, "Let it finish": None},
                risky=True,
            )
            return
        if not self._closing and self.documents.at_risk:
            event.ignore()
            self._quit()
            return
        self._builder.stop()
        self.dock.end_welcome()
        self.documents.note_where_it_was_left()
        self._settings.setValue("geometry", self.saveGeometry())
        self._settings.setValue("state", self.saveState())
        for key, splitter in self._splitters.items():
            self._settings.setValue(key, splitter.saveState())
        self.hide()  # a job may need a moment to notice
        self.workspace.jobs.shut_down()
        self.documents.recovery.end()
        self.closed.emit()

    def _quit(self) -> None:
        self.documents.guard(self.close_without_asking)

    def close_without_asking(self) -> None:
        self._closing = True
        self.close()
