"""The status bar: the list or a message, slow work, and the current model's loss."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from bigram_gui.core.errors import counted
from bigram_gui.core.progress import Progress
from bigram_gui.ui.shell.messages import Messages
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Text, described, small_button
from bigram_gui.ui.widgets.formats import isolated, loss
from bigram_gui.ui.widgets.layout import holding, row

_LOSS_TIP = (
    "The current model's loss: how unlikely it finds the list's words. Lower is better. "
    "Guessing is the NLL of a model that gives every token the same chance."
)


class Status(QStatusBar):
    """The status bar, with a progress bar and Cancel while slow work goes on."""

    def __init__(self, workspace: Workspace, notice: Messages) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace, self._shows_the_model = workspace, True
        self.words, self.loss = Text(muted=True, wrap=False), Text(wrap=False, tip=_LOSS_TIP)
        self.doing = Text(wrap=False)
        self.bar = described(QProgressBar(textVisible=False), "Progress", "How far the work is.")
        self.bar.setFixedSize(140, 10)
        self.cancel = small_button(
            "Cancel", "Cancel", "Stop this work. Key: Esc.", workspace.jobs.cancel_slow
        )
        self.cancel.setShortcut("Esc")
        self.activity = holding(row(self.doing, self.bar, self.cancel))
        self.activity.hide()
        self._notice = notice
        notice.installEventFilter(self)
        self._line = line = row((self.words, 1), (notice, 1), self.activity, self.loss, gap=16)
        line.setContentsMargins(8, 0, 8, 0)
        content = holding(line)
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.addWidget(content, 1)
        workspace.changed.connect(self._refresh)
        workspace.jobs.activity.connect(self._show_activity)
        self._refresh()

    def show_the_model(self, is_wanted: bool) -> None:
        """Show or hide the lab's list and its model's loss, which Names and Study do not use."""
        self._shows_the_model = is_wanted
        self.loss.setVisible(is_wanted)
        self._refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            # Always room for a message of one line and its buttons, so that the page holds still.
            buttons = self.cancel.sizeHint().height() + 2, self._notice.action.sizeHint().height()
            least = max(buttons) + 14
            needed = self._line.heightForWidth(self.width() - 8) + 6
            self.setFixedHeight(max(least, needed))
        return super().event(event)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.words.setVisible(self._notice.isHidden())
        return False

    def _refresh(self) -> None:
        dataset, fitted = self._workspace.dataset, self._workspace.current
        words = counted(len(dataset.listed.words), "word")
        name = isolated(self._workspace.chosen.name[:40])
        about = f"{name} · {words} · {counted(len(dataset.vocabulary), 'token')}"
        self.words.setText(about if self._shows_the_model else "")
        guessing = f"(guessing: {loss(dataset.uniform_nll)})"
        if dataset.vocabulary.merges or fitted.dataset.vocabulary.merges:
            guessing = f"({loss(fitted.nll_per_letter)} per letter)"
        if not fitted.dataset.holds_out_like(dataset):
            self.loss.setText(fitted.standing(dataset).capitalize())
        elif fitted.validation_nll is not None:
            self.loss.setText(f"Validation NLL {loss(fitted.validation_nll)} {guessing}")
        elif fitted.model.context <= 1:
            self.loss.setText(f"NLL {loss(fitted.train_nll)} {guessing}")
        else:
            self.loss.setText("Hold out words to judge this model (Compare tab)")

    def _show_activity(self, progress: Progress | None) -> None:
        self.activity.setVisible(progress is not None)
        self.doing.setText(f"{progress.label[:50]}…" if progress else "")
        if progress:
            self.bar.setMaximum(1000 if progress.total else 0)
            self.bar.setValue(round(1000 * progress.done / (progress.total or 1)))
