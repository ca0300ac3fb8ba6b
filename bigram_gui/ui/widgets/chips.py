"""Text in the theme's colours: marked words, and wrapping rows of short links."""

import html
import re
from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt, Signal

from bigram_gui.ui.widgets.controls import Text, described
from bigram_gui.ui.widgets.formats import isolated
from bigram_gui.ui.widgets.theme import ink

_TAG_INKS = {"a": "blue", "b": "orange", "span": "grey"}


def escaped(text: str) -> str:
    return html.escape(isolated(text))


def marked(before: str, middle: str, after: str, separator: str = "") -> str:
    """A word as markup, with a part of it standing out."""
    strong = f"<b>{html.escape(middle)}</b>" if middle else ""
    return isolated(separator.join(filter(None, [html.escape(before), strong, html.escape(after)])))


class Markup(Text):
    """Rich text whose tags take the theme's colours, and follow it when it changes."""

    def __init__(self, *, scale: float, wrap: bool = True) -> None:
        self._markup = ""
        super().__init__(rich=True, scale=scale, wrap=wrap)

    def show_markup(self, markup: str) -> None:
        self._markup = markup
        rules = "".join(f"{tag} {{color: {ink(name).name()}}}" for tag, name in _TAG_INKS.items())
        self.setText(f"<style>{rules}</style>{markup}")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.text():
            self.show_markup(self._markup)


class Chips(Markup):
    """A wrapping row of short links."""

    picked = Signal(int)

    def __init__(self, name: str, tip: str, scale: float = 1.0) -> None:
        super().__init__(scale=scale)
        described(self, name, tip)
        links = Qt.TextInteractionFlag.LinksAccessibleByMouse
        self.setTextInteractionFlags(links | Qt.TextInteractionFlag.LinksAccessibleByKeyboard)
        self.linkActivated.connect(lambda target: self.picked.emit(int(target)))

    def show_chips(self, entries: Iterable[tuple[str, str]], empty: str = "") -> None:
        """Each entry is a link, as markup, and a plain note to follow it."""
        entries, grey = list(entries), "<span>{}</span>".format
        chips = [
            f'<a href="{index}" style="text-decoration: none; white-space: nowrap">{link}</a>'
            + (grey(f"&nbsp;{html.escape(note)}") if note else "")
            for index, (link, note) in enumerate(entries)
        ]
        spaced = any(" " in re.sub("<.*?>", "", link) for link, _ in entries)
        gap = grey("&nbsp;&nbsp;·&nbsp; ") if spaced else "&nbsp;&nbsp; "
        self.show_markup("\u200e" + (gap.join(chips) or grey(html.escape(empty))))
