"""Numbers as people type them, in their own locale or as the app's English labels show them."""

import re

from PySide6.QtCore import QLocale

from bigram_gui.core.errors import BigramError, quoted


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
    has_decimals = re.search(r"[.,]\d+$", _ungrouped(text, locale))  # in German, so has 2,000
    if has_decimals or not value.is_integer():
        raise BigramError(f"This takes a whole number, not {quoted(text)}.")
    return int(value)


def _value(text: str, locale: QLocale) -> float:
    plain = _ungrouped(text, locale).replace(locale.decimalPoint(), ".").replace(",", ".")
    try:
        value = float(plain)
    except ValueError:
        raise BigramError(f"{quoted(text)} is not a number.") from None
    if value < 0:
        raise BigramError("This cannot be negative.")
    return value


def _ungrouped(text: str, locale: QLocale) -> str:
    """The group mark counts as one only before three digits: in English, 1,125 but not 1,5."""
    text, group = "".join(text.split()), locale.groupSeparator()
    if not text.startswith("0") and re.search(rf"\d{re.escape(group)}\d{{3}}(?!\d)", text):
        return text.replace(group, "")
    return text
