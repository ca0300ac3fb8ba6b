"""Numbers and users' words as they are shown."""

import html

from bigram_gui.core.views.numbers import loss as loss  # noqa: PLC0414
from bigram_gui.core.views.numbers import number as number  # noqa: PLC0414
from bigram_gui.core.views.numbers import percent as percent  # noqa: PLC0414
from bigram_gui.ui.widgets.terms import GLOSSARY_KEY, terms_in

_MOST_TERMS = 3


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:,.1f} s"
    return f"{1000 * seconds:.0f} ms" if seconds >= 0.001 else "< 1 ms"


def compact(value: float) -> str:
    """A count in five characters at most."""
    for unit, size in (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= size * (10 if unit == "k" else 1):
            return f"{value / size:.3g}{unit}"
    return f"{value:.0f}" if value >= 10 or value % 1 == 0 else f"{value:.1f}"


def isolated(text: str) -> str:
    """Keeps right-to-left text from reordering the arrows and numbers around it."""
    return text if text.isascii() else f"\u2068{text}\u2069"


def arrow(context: str, target: str) -> str:
    return f"\u200e{isolated(context)} → {isolated(target)}".replace("\u200e →", "→")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so say that it is. That also makes it wrap."""
    return f"<qt>{html.escape(text)}{_glossary_line(text)}</qt>" if text else ""


def _glossary_line(text: str) -> str:
    """A tooltip vanishes when the mouse goes for it, so a key follows its links."""
    is_sentence = " " in text and text.endswith(".")  # and not one of the user's words
    terms = terms_in(text)[:_MOST_TERMS] if is_sentence else []
    if not terms:
        return ""
    links = ", ".join(f'<a href="{term.name}">{term.name}</a>' for term in terms)
    return f"<br><small>{GLOSSARY_KEY} explains: {links}</small>"


def caption(text: str) -> str:
    """For buttons and menus, where & marks a shortcut."""
    return text.replace("&", "&&")
