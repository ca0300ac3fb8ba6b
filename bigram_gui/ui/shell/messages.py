"""What the workspace has to say, in the status bar."""

from PySide6.QtCore import QTimer

from bigram_gui.ui.shell.workspace import Then, Workspace
from bigram_gui.ui.widgets.controls import Notice, button, small_button

_NEWS_MS = 12_000


class Messages(Notice):
    """The status bar's message. News fades, but an error or an offer stays until it is read."""

    def __init__(self, workspace: Workspace) -> None:
        action = button("", "Do what the message offers.", lambda: self._accept())
        super().__init__(action, small_button("×", "Dismiss", "Dismiss.", lambda: self.clear()))
        self.action, self._workspace = action, workspace
        self._offer: tuple[Then, object] | None = None  # and the project that it is about
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._timer.timeout.connect(self.clear)
        workspace.told.connect(self._show_news)
        workspace.offered.connect(self._show_offer)
        workspace.jobs.failed.connect(self.warn)
        workspace.replaced.connect(self.clear)
        workspace.changed.connect(self._withdraw)

    def tell(self, text: str, ink_name: str = "blue") -> None:
        self._timer.stop()
        self._offer = None
        self.action.hide()
        super().tell(text, ink_name)

    def _show_news(self, text: str) -> None:
        self.tell(text)
        self._timer.start()

    def _show_offer(self, text: str, title: str, action: Then) -> None:
        self.tell(text)
        self._offer = (action, self._workspace.project)
        self.action.setText(title)
        self.action.setAccessibleName(title)
        self.action.show()

    def _withdraw(self) -> None:
        if self._offer and self._offer[1] != self._workspace.project:
            self.clear()

    def _accept(self) -> None:
        if offer := self._offer:
            self.clear()
            offer[0]()
