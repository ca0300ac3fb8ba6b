"""Numbers as people type them, in their own locale or as the app's English labels show them."""

import re

from PySide6.QtCore import QLocale

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.numbers import read_number


def could_start_a_number(text: str, locale: QLocale) -> bool:
    marks = f".,eE+- {locale.decimalPoint()}{locale.groupSeparator()}"
    return all(character.isdecimal() or character in marks for character in text)


def typed_decimal(text: str, locale: QLocale) -> float:
    """Takes 1e-3, 0.5 and 0,5 in every locale."""
    text = text.strip()
    if locale.groupSeparator() == "." and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        fraction, whole = text.replace(".", locale.decimalPoint()), text.replace(".", "")
        raise BigramError(f"{text} could mean {fraction} or {whole}. Type one of those.")
    return _value(text, locale)


def typed_whole(text: str, locale: QLocale) -> int:
    value = _value(text, locale)
    has_decimals = re.search(rf"{re.escape(locale.decimalPoint())}\d+$", text)  # German's 2,000
    if has_decimals or not value.is_integer():
        raise BigramError(f"This takes a whole number, not {quoted(text)}.")
    return int(value)


def _value(text: str, locale: QLocale) -> float:
    """Only the locale's own group mark stands for thousands: in French, 1.125 has decimals."""
    plain, group = "".join(text.split()), locale.groupSeparator()
    if group not in (".", ","):
        plain = plain.replace(group, "").replace(locale.decimalPoint(), ",").replace(".", ",")
    value = read_number(plain, decimal="." if group == "," else ",")
    if value is None:
        raise BigramError(f"{quoted(text)} is not a number.")
    if value < 0:
        raise BigramError("This cannot be negative.")
    return value
