"""The glossary: a small window that stays open beside the work."""

import html
import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QDialog, QTextBrowser, QToolTip, QWidget

from bigram_gui.ui.widgets.controls import button, described
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.terms import Term, all_terms, terms_in
from bigram_gui.ui.widgets.theme import em, ink


def terms_pointed_at() -> list[str]:
    """Those that a tooltip links to: the one in view, or of what has the mouse or the focus."""
    tips = [QToolTip.text()] if QToolTip.isVisible() else []
    for start in (QApplication.widgetAt(QCursor.pos()), QApplication.focusWidget()):
        widget = start
        while widget and not widget.toolTip():
            widget = widget.parentWidget()
        if widget:
            tips.append(widget.toolTip())
    linked = (re.findall(r'<a href="(.+?)">', tip) for tip in tips)
    return next((names for names in linked if names), [])


class Glossary(QDialog):
    """The searchable window of terms and their meanings."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Glossary")
        self.search = text_field("Search", "Show the entries that contain this text.", "Search")
        self.search.textEdited.connect(self._find)
        self.entries = described(QTextBrowser(openLinks=False), "Entries", "")
        self.entries.document().setDocumentMargin(10)
        self.entries.anchorClicked.connect(self._follow)
        close = button("Close", "Close the glossary (Esc).", self.close)
        self.setLayout(column(row((self.search, 1), close), self.entries, margin=10))
        self.resize(28 * em(), 30 * em())

    def show_terms(self, names: list[str]) -> None:
        """These come first, and all the others after them."""
        by_name = {term.name: term for term in all_terms()}
        wanted = [by_name.pop(name) for name in names if name in by_name]
        self.search.clear()
        self._list(wanted, list(by_name.values()))
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.setFocus(Qt.FocusReason.OtherFocusReason)

    def _follow(self, link: QUrl) -> None:
        self.show_terms([link.path()])

    def _find(self) -> None:
        typed = self.search.text().strip().lower()
        named = [term for term in all_terms() if any(typed in form for form in term.forms)]
        others = [t for t in all_terms() if t not in named and typed in t.meaning.lower()]
        self._list(named, others)

    def _list(self, *groups: list[Term]) -> None:
        parts = ["".join(map(_entry, group)) for group in groups if group]
        style = f"<style>a {{color: {ink('blue').name()}}}</style>"
        self.entries.setHtml(style + ("<hr>".join(parts) or "No entry contains that text."))


def _entry(term: Term) -> str:
    text = f"<b>{term.name}</b><br>{html.escape(term.meaning)}"
    if others := [other.name for other in terms_in(term.meaning) if other != term]:
        links = ", ".join(f'<a href="{name}">{name}</a>' for name in others)
        text += f"<br><small>See {links}</small>"
    return f"<p>{text}</p>"
