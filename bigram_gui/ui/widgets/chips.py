"""A wrapping row of short links."""

import html
import re
from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt, Signal

from bigram_gui.ui.widgets.controls import Text, described
from bigram_gui.ui.widgets.formats import isolated
from bigram_gui.ui.widgets.theme import ink


def escaped(text: str) -> str:
    return html.escape(isolated(text))


def marked(before: str, middle: str, after: str, separator: str = "") -> str:
    """A word as markup, with a part of it standing out."""
    strong = f'<b style="color: {ink("orange").name()}">{html.escape(middle)}</b>' * bool(middle)
    return isolated(separator.join(filter(None, [html.escape(before), strong, html.escape(after)])))


class Chips(Text):
    picked = Signal(int)

    def __init__(self, name: str, tip: str, scale: float = 1.0) -> None:
        super().__init__(rich=True, scale=scale)
        described(self, name, tip)
        links = Qt.TextInteractionFlag.LinksAccessibleByMouse
        self.setTextInteractionFlags(links | Qt.TextInteractionFlag.LinksAccessibleByKeyboard)
        self.entries: list[tuple[str, str]] = []
        self._empty = ""
        self.linkActivated.connect(lambda target: self.picked.emit(int(target)))

    def show_chips(self, entries: Iterable[tuple[str, str]], empty: str = "") -> None:
        """Each entry is a link, as markup, and a plain note to follow it."""
        self.entries, self._empty = list(entries), empty
        grey = f'<span style="color: {ink("grey").name()}">{{}}</span>'.format
        chips = [
            f'<a href="{index}" style="text-decoration: none; white-space: nowrap">{link}</a>'
            + grey(f"&nbsp;{html.escape(note)}") * bool(note)
            for index, (link, note) in enumerate(self.entries)
        ]
        spaced = any(" " in re.sub("<.*?>", "", link) for link, _ in self.entries)
        gap = grey("&nbsp;&nbsp;·&nbsp; ") if spaced else "&nbsp;&nbsp; "
        self.setText("\u200e" + (gap.join(chips) or grey(html.escape(empty))))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.text():
            self.show_chips(self.entries, self._empty)
