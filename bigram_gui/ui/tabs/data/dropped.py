"""The lines of a file that did not become words, each with its reason."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from bigram_gui.core.measures.results import Column
from bigram_gui.core.text.reading import OPTION_IN_A_NOTE, Reading
from bigram_gui.ui.jobs import Jobs
from bigram_gui.ui.tabs.data.read_form import label_of
from bigram_gui.ui.widgets.controls import heading
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import column
from bigram_gui.ui.widgets.theme import em

_TIP = "These lines, or parts of lines, were not read as words."
# The notes that the summary and this table make needless.
_SHOWN_ELSEWHERE = ("Skipped as", "If those are words", "Read as the header", "The words come from")


def short_notes(reading: Reading, way: str = "Change… ▸ ") -> list[str]:
    """For a page that shows the reading's summary, and what it left out.

    Each option of the command line gives way to its control, and the `way` to that control.
    """
    notes = list(reading.notes)
    if reading.dropped:
        notes = [note for note in notes if not note.startswith(_SHOWN_ELSEWHERE)]
    return [OPTION_IN_A_NOTE.sub(lambda at: f" ({way}{label_of(at[1])})", note) for note in notes]


class DroppedLines(QWidget):
    """A table of the lines that did not become words. It takes no room while there are none."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.title = heading("", _TIP)
        self.table = DataTable("Left out", _TIP, jobs)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.setMinimumHeight(6 * em())
        self.setLayout(column(self.title, (self.table, 1)))
        self.hide()

    def show_reading(self, reading: Reading | None) -> None:
        self.setVisible(bool(reading and reading.dropped))
        if reading is None:
            return
        dropped, title = reading.dropped, f"Left out: {reading.dropped_count:,}"
        if len(dropped) < reading.dropped_count:
            title += f", of which {len(dropped):,} are shown"
        self.title.setText(title)
        lines = np.array([item.line or np.nan for item in dropped], dtype=float)
        texts = [item.text or "(not saved with the work)" for item in dropped]
        self.table.show_columns(
            [
                Column(reading.unit.title(), "Where the text is in the file.", lines, _place),
                Column(
                    "Skipped as",
                    "Why it was not read as a word.",
                    [item.reason for item in dropped],
                ),
                Column("Text", "The text that was left out.", texts),
            ]
        )


def _place(line: float) -> str:
    return "" if np.isnan(line) else f"{line:,.0f}"
