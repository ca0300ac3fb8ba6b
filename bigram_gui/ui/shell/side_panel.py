"""The panel beside the tabs: a welcome at the first launch, then the lesson or a task."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QWidget

from bigram_gui.ui.shell.welcome import Welcome
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Text, small_button
from bigram_gui.ui.widgets.layout import holding, row

if TYPE_CHECKING:
    from bigram_gui.ui.shell.task import TaskPane


class SidePanel(QDockWidget):
    """The dock that holds Start here, the lesson or a teacher's task."""

    def __init__(self, settings: QSettings, go_to: Callable[[str], object]) -> None:
        super().__init__("Start here")
        self.setObjectName("lesson")
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self._settings = settings
        self.task: TaskPane | None = None
        self._add_title_bar()
        self.welcome = Welcome(self.show_lesson, go_to)
        self._lesson_line, self._lesson_page = row(), QWidget()
        self._lesson_page.setLayout(self._lesson_line)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.welcome)
        self.stack.addWidget(self._lesson_page)
        self.setWidget(self.stack)
        if settings.value("welcomed", False, bool):
            self.end_welcome()

    def _add_title_bar(self) -> None:
        """Qt's own follows neither the text size nor the dark theme."""
        title = Text(self.windowTitle(), muted=True, wrap=False)
        self.windowTitleChanged.connect(title.setText)
        self.closer = small_button(
            "×", "Close the panel", "The Help menu brings it back.", self.close
        )
        self.closer.setAutoRaise(True)
        line = row(title, None, self.closer)
        line.setContentsMargins(4, 0, 10, 0)
        self.setTitleBarWidget(holding(line))

    def follow_task(self, opened: Workspace) -> None:
        """A task shows when its work is opened, and when it is written."""
        self._opened, self._task_text = opened, ""
        opened.installed.connect(self.show_task)
        opened.changed.connect(self._show_a_new_task)

    def _show_a_new_task(self) -> None:
        if self._task_text != self._opened.project.task:
            self.show_task()

    def show_task(self) -> None:
        self._task_text = text = self._opened.project.task
        if text and not self.task:
            from bigram_gui.ui.shell.task import TaskPane  # noqa: PLC0415 - not needed to start

            self.task = TaskPane(self._opened)
            self.stack.addWidget(self.task)
        if self.task and text:
            self.task.view.show_task(text)
            self._settings.setValue("welcomed", True)
            self.stack.setCurrentWidget(self.task)
            self.setWindowTitle("The task")
            self.show()
        elif self.stack.currentWidget() is self.task:
            self._leave()

    def hold(self, lesson: QWidget) -> None:
        self._lesson_line.addWidget(lesson)

    def end_welcome(self) -> None:
        self._settings.setValue("welcomed", True)
        self.stack.setCurrentWidget(self._lesson_page)
        self.setWindowTitle("Guided lesson")

    def drop_welcome(self) -> None:
        """Close the welcome: someone who has gone to a tab or opened words has found a way in."""
        if self.welcome.isVisible():
            self._leave()

    def show_lesson(self) -> None:
        self.end_welcome()
        self.show()

    def toggle_lesson(self) -> None:
        if self._lesson_page.isVisible():
            self.hide()
        else:
            self.show_lesson()

    def _leave(self) -> None:
        self.end_welcome()
        self.hide()
