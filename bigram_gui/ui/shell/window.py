"""The main window: six tabs over one workspace."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSplitter, QStackedWidget

from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import SUFFIX
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.lesson.panel import Lesson
from bigram_gui.ui.lesson.views import Views
from bigram_gui.ui.shell.appearance import Appearance
from bigram_gui.ui.shell.documents import Documents
from bigram_gui.ui.shell.exporting import model_exports, picture_export
from bigram_gui.ui.shell.lists import first_project
from bigram_gui.ui.shell.menus import Menus
from bigram_gui.ui.shell.messages import Messages
from bigram_gui.ui.shell.status import Status
from bigram_gui.ui.shell.welcome import Welcome
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.compare.tab import CompareTab
from bigram_gui.ui.tabs.data.tab import DataTab
from bigram_gui.ui.tabs.sample.tab import SampleTab
from bigram_gui.ui.tabs.score.tab import ScoreTab
from bigram_gui.ui.tabs.table.tab import TableTab
from bigram_gui.ui.tabs.train.tab import TrainTab
from bigram_gui.ui.widgets import theme
from bigram_gui.ui.widgets.controls import Choice, button
from bigram_gui.ui.widgets.layout import column, holding, named, order_tabs, row, scrolling
from bigram_gui.ui.widgets.navigation import Header, Navigation

NAME = "Bigram Lab"
_FRAME = QSize(16, 56)  # borders and a title bar, whose size is unknown until the window shows


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings, self._closing = settings, False
        self.appearance = Appearance(settings, self)
        project = finish(first_project())  # read before there is a window to stall, and in a blink
        self.workspace = workspace = Workspace(project, self)
        self.documents = Documents(self, workspace, settings)
        self.data, self.table = DataTab(workspace, self.documents), TableTab(workspace)
        self.train, self.sample = TrainTab(workspace), SampleTab(workspace, self.documents.lists)
        self.score, self.compare = ScoreTab(workspace), CompareTab(workspace)
        self.pages: dict[str, Page] = {
            "Data": self.data,
            "Table": self.table,
            "Train": self.train,
            "Sample": self.sample,
            "Score": self.score,
            "Compare": self.compare,
        }
        views = Views(workspace, self.data, self.table, self.train, self.score)
        self.lesson = Lesson(workspace, views)
        self.status = Status(workspace)
        self._lay_out()
        menus = Menus(self, workspace)
        menus.add_file(self.documents, self._exports)
        menus.add_edit(self.documents.lists)
        menus.add_view(list(self.pages), self.go_to, self.choose_model, self.appearance)
        menus.add_help(self.show_lesson, self.lesson.open_glossary)
        for picture in self.findChildren(Picture):
            picture.save_wanted.connect(self._save_picture)
        workspace.changed.connect(self._refresh)
        workspace.went_to.connect(self.go_to)
        self.setAcceptDrops(True)
        self._restore()
        self._refresh()

    def _lay_out(self) -> None:
        workspace = self.workspace
        self.tabs, self._stack = Navigation(list(self.pages)), QStackedWidget()
        for page in self.pages.values():
            self._stack.addWidget(scrolling(page))
        self.tabs.currentChanged.connect(self._stack.setCurrentIndex)
        self.model = Choice("Model", "The model that the tabs show and use.", letters=20)
        self.model.currentIndexChanged.connect(self._select_model)
        self.find_best = button(
            "Find the best model",
            "Try every context and smoothing on held-out words, and use the winner.",
            workspace.find_best,
        )
        workspace.searching.busy_changed.connect(self.find_best.setDisabled)
        line = row(self.tabs, None, named(self.model), self.model, self.find_best)
        line.setContentsMargins(10, 2, 10, 0)
        header = holding(line)
        self.addToolBar(Header(header))
        self.notice = Messages(workspace)
        foot = row(self.notice)
        foot.setContentsMargins(10, 0, 10, 0)
        centre = holding(column((self._stack, 1), foot, gap=0))
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.dock = QDockWidget("Guided lesson")
        self.dock.setObjectName("lesson")
        self.dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self._panel = QStackedWidget()
        self._panel.addWidget(self.lesson)
        self.dock.setWidget(self._panel)
        self.welcome = Welcome(self._leave_welcome, self._make_names, self._score_words)
        self._panel.addWidget(self.welcome)
        if not self._settings.value("welcomed", False, bool):
            self._panel.setCurrentWidget(self.welcome)
            self.dock.setWindowTitle("Start here")
        self.show_lesson = QAction("Guided &lesson", self, shortcut=QKeySequence("F1"))
        self.show_lesson.triggered.connect(self._toggle_lesson)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        order_tabs(header, centre, self._panel)

    @property
    def page(self) -> Page:
        return list(self.pages.values())[self.tabs.currentIndex()]

    def greet(self, file: Path | None) -> None:
        """Call once the window is up."""
        self.documents.offer_recovery(partial(self.documents.open, file) if file else lambda: None)

    def go_to(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(self.pages).index(name))
        self.page.first_stop.setFocus()

    def choose_model(self) -> None:
        self.model.setFocus()
        self.model.showPopup()

    def _leave_welcome(self) -> None:
        self._settings.setValue("welcomed", True)
        self._panel.setCurrentWidget(self.lesson)
        self.dock.setWindowTitle("Guided lesson")

    def _toggle_lesson(self) -> None:
        self.dock.setVisible(not self.lesson.isVisible())
        self._leave_welcome()

    def _make_names(self) -> None:
        self._leave_welcome()
        self.dock.hide()
        self.sample.show_names()

    def _score_words(self) -> None:
        self._leave_welcome()
        self.dock.hide()
        self.go_to("Score")

    def _select_model(self, index: int) -> None:
        self.workspace.select(self.workspace.chosen.models[index].id)

    def _exports(self) -> dict[str, list[Export]]:
        """What can be exported from the open tab, by the pattern of its title in the menu."""
        pictures = [each for each in self.findChildren(Picture) if each.isVisible()]
        return {
            "{}…": self.page.exports(),
            "Picture: {}…": [picture_export(picture) for picture in pictures],
            "Export as {}…": model_exports(self.workspace.project),
        }

    def _restore(self) -> None:
        def stored(key: str) -> QByteArray:
            value = self._settings.value(key)
            return value if isinstance(value, QByteArray) else QByteArray()

        if not self.restoreGeometry(stored("geometry")):
            room = self.screen().availableSize() - _FRAME
            self.resize(room.boundedTo(QSize(1440, 860)))
        if not self.restoreState(stored("state")):  # a first launch, which offers the lesson
            self.resizeDocks([self.dock], [19 * theme.em()], Qt.Orientation.Horizontal)
        self._splitters = [s for page in self.pages.values() for s in page.findChildren(QSplitter)]
        for index, splitter in enumerate(self._splitters):
            splitter.restoreState(stored(f"splitter-{index}"))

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

    def _save_picture(self, picture: Picture) -> None:
        picture_export(picture).offer(self, self.workspace)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            path = Path(url.toLocalFile())
            if self.score.takes_files and path.suffix.lower() != SUFFIX:
                self.score.open(path)
            else:
                self.documents.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing and self.documents.at_risk:
            event.ignore()
            self.documents.guard(self.close_without_asking)
            return
        self._settings.setValue("welcomed", True)
        self._settings.setValue("geometry", self.saveGeometry())
        self._settings.setValue("state", self.saveState())
        for index, splitter in enumerate(self._splitters):
            self._settings.setValue(f"splitter-{index}", splitter.saveState())
        self.hide()  # a job may need a moment to notice
        self.workspace.jobs.shut_down()
        self.documents.recovery.end()
        self.closed.emit()

    def close_without_asking(self) -> None:
        self._closing = True
        self.close()
