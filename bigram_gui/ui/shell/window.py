"""The main window: six tabs over one workspace."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSplitter, QStackedWidget

from bigram_gui.core.progress import finish
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.lesson.panel import Lesson
from bigram_gui.ui.shell.documents import Documents, built_in
from bigram_gui.ui.shell.exporting import picture_export
from bigram_gui.ui.shell.menus import build_menus
from bigram_gui.ui.shell.status import Status
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.compare.tab import CompareTab
from bigram_gui.ui.tabs.data.tab import DataTab
from bigram_gui.ui.tabs.sample.tab import SampleTab
from bigram_gui.ui.tabs.score.tab import ScoreTab
from bigram_gui.ui.tabs.table.tab import TableTab
from bigram_gui.ui.tabs.train.tab import TrainTab
from bigram_gui.ui.widgets import theme
from bigram_gui.ui.widgets.controls import Choice, Notice, button, small_button
from bigram_gui.ui.widgets.layout import column, holding, named, order_tabs, row, scrolling
from bigram_gui.ui.widgets.navigation import Navigation

NAME = "Bigram Lab"
_NOTICE_MS = 12_000


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings, self._closing = settings, False
        self.set_theme(str(settings.value("theme", "System")))
        self.set_text_size(int(str(settings.value("text_size", 100, int))))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        origin = built_in("names")  # read before there is a window to stall, and in a blink
        self.workspace = workspace = Workspace(finish(origin.read()), origin, self)
        self.documents = Documents(self, workspace, settings)
        self.data, self.table = DataTab(workspace, self.documents), TableTab(workspace)
        self.train, self.sample = TrainTab(workspace), SampleTab(workspace)
        self.score, self.compare = ScoreTab(workspace), CompareTab(workspace)
        self.pages: dict[str, Page] = {
            "Data": self.data,
            "Table": self.table,
            "Train": self.train,
            "Sample": self.sample,
            "Score": self.score,
            "Compare": self.compare,
        }
        self.lesson = Lesson(workspace, self.data, self.table, self.train)
        self.status = Status(workspace)
        self._lay_out()
        build_menus(self)
        for picture in self.findChildren(Picture):
            picture.save_wanted.connect(self._save_picture)
        workspace.changed.connect(self._refresh)
        workspace.replaced.connect(self.notice.clear)
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self.notice.clear)
        workspace.told.connect(self.notice.tell)
        workspace.told.connect(lambda: self._notice_timer.start())
        workspace.jobs.failed.connect(self.notice.warn)
        workspace.jobs.failed.connect(self._notice_timer.stop)  # an error stays until it is read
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
        self.model.currentIndexChanged.connect(lambda index: workspace.update(current=index))
        self.find_best = button(
            "Find the best model",
            "Try every context and smoothing on held-out words, and use the winner.",
            workspace.find_best,
        )
        workspace.searching.busy_changed.connect(self.find_best.setDisabled)
        header = row(self.tabs, None, named(self.model), self.model, self.find_best)
        header.setContentsMargins(10, 2, 10, 0)
        self.notice = Notice(small_button("×", "Dismiss", "Dismiss.", lambda: self.notice.clear()))
        foot = row(self.notice)
        foot.setContentsMargins(10, 0, 10, 0)
        centre = holding(column(header, (self._stack, 1), foot, gap=0))
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.dock = QDockWidget("Guided lesson")
        self.dock.setObjectName("lesson")
        self.dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.dock.setWidget(self.lesson)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        order_tabs(centre, self.lesson)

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

    def set_theme(self, name: str) -> None:
        self.theme = name if name in theme.THEMES else "System"
        self._settings.setValue("theme", self.theme)
        theme.apply_theme(self.theme)

    def set_text_size(self, percent: int) -> None:
        self.text_size = percent if percent in theme.TEXT_SIZES else 100
        self._settings.setValue("text_size", self.text_size)
        theme.apply_text_size(self.text_size)

    def step_text_size(self, step: int) -> None:
        index = theme.TEXT_SIZES.index(self.text_size) + step
        self.set_text_size(theme.TEXT_SIZES[min(max(index, 0), len(theme.TEXT_SIZES) - 1)])

    def _follow_system(self) -> None:
        if self.theme == "System":
            theme.apply_theme(self.theme)

    def _restore(self) -> None:
        def stored(key: str) -> QByteArray:
            value = self._settings.value(key)
            return value if isinstance(value, QByteArray) else QByteArray()

        if not self.restoreGeometry(stored("geometry")):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 860)))
        if not self.restoreState(stored("state")):  # a first launch, which offers the lesson
            self.resizeDocks([self.dock], [19 * theme.em()], Qt.Orientation.Horizontal)
        self._splitters = [s for page in self.pages.values() for s in page.findChildren(QSplitter)]
        for index, splitter in enumerate(self._splitters):
            splitter.restoreState(stored(f"splitter-{index}"))

    def _refresh(self) -> None:
        workspace, work = self.workspace, self.workspace.work
        self.model.offer([fitted.name for fitted in work.models], work.current)
        name = workspace.path.name if workspace.path else work.reading.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – {NAME}")
        self.setWindowModified(bool(workspace.unsaved()))

    def _save_picture(self, picture: Picture) -> None:
        picture_export(picture).offer(self, self.workspace)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if len(urls) == 1 and urls[0].isLocalFile():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        (self.score.many if self.score.many.isVisible() else self.documents).open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing and self.workspace.unsaved():
            event.ignore()
            self.documents.guard(self.close_without_asking)
            return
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
