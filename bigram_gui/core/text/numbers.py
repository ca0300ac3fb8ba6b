"""Numbers as people write them: `1,5`, `1 200`, `18.688,5`, `85%`, `$2.50` or `1e-3`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

_LONGEST = 400
_PLAIN = re.compile(r"-?\d+(\.(\d{1,2}|\d{4,}))?")  # three decimals might be thousands
_SPACED_GROUP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_CURRENCY = re.compile(r"[$€£¥] ?(?=\d)|(?<=\d)\s?[$€£¥]$")
# A piece of a sheet's number format: "text", \x, [$€-407], what shows nothing, or another sign
_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?<=[0#]),|(.)')


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"([1-9]\d{{0,2}}([{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}|\d+)"
    return re.compile(rf"[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?")


_WAYS = {".": (_pattern(".", ","), ","), ",": (_pattern(",", "."), ".")}


def _meanings(text: str) -> dict[str, float]:
    """The value for each decimal mark that the text could have. `1,200` has two."""
    text = text.strip()
    if len(text) > _LONGEST:
        return {}
    if text.isdecimal():
        return dict.fromkeys(_WAYS, float(text))
    if "." in text and _PLAIN.fullmatch(text):
        return {".": float(text)}
    text = _CURRENCY.sub("", _SPACED_GROUP.sub("", text.replace("−", "-")))
    scale, text = 100 if text.endswith("%") else 1, text.removesuffix("%").rstrip()
    return {
        decimal: float(text.replace(thousands, "").replace(decimal, ".")) / scale
        for decimal, (pattern, thousands) in _WAYS.items()
        if pattern.fullmatch(text)
    }


def read_number(text: str, decimal: str = ".") -> float | None:
    """The number in a text, or None. `decimal` decides only where the text leaves it open."""
    meanings = _meanings(text)
    return meanings.get(decimal, next(iter(meanings.values()), None))


@dataclass
class NumberColumn:
    """Reads a column of numbers. All of it settles whether a comma marks decimals."""

    marks: set[str] = field(default_factory=set)  # the decimal marks that some cell must have
    _sure: dict[str, float] = field(default_factory=dict)
    _open: dict[str, dict[str, float]] = field(default_factory=dict)

    def add(self, cells: Iterable[str]) -> None:
        for cell in cells:
            meanings = _meanings(cell)
            if len(meanings) == 1:
                self.marks.update(meanings)
            if len(values := set(meanings.values())) == 1:
                self._sure[cell] = values.pop()
            elif values:
                self._open[cell] = meanings

    def in_doubt(self, usually_a_point: bool) -> str:
        """A cell such as `1,200` that nothing settles, or "" if there is none."""
        settled = len(self.marks) == 1 or (usually_a_point and not self.marks)
        return "" if settled else next(iter(self._open), "")

    def values(self) -> dict[str, float]:
        """Of the cells that are numbers."""
        decimal = "," if self.marks == {","} else "."
        return self._sure | {cell: meanings[decimal] for cell, meanings in self._open.items()}


def as_formatted(cell: str, code: str) -> str:
    """A sheet's number as its format shows it, such as 85% or S007; never rounded or grouped."""
    value = read_number(cell)
    pieces = _PIECE.findall(code.partition(";")[0][:200])
    signs = "".join(sign for *_, sign in pieces)
    if value is None or re.search(r"[?/@dDeEhmy]", signs):  # a date, a fraction or "General"
        return cell
    whole, _, decimals = signs.partition(".")
    scaled = abs(value) * (100 if "%" in signs else 1)
    integer, _, fraction = f"{scaled:.{decimals.count('0')}f}".partition(".")
    places = whole.count("0") + whole.count("#")
    digits = integer.zfill(whole.count("0")).rjust(places)
    first = len(digits) - places + 1  # the first place takes the digits that have no other
    fill = iter([digits[:first], *digits[first:], *fraction])
    shown = "".join(
        next(fill, "").strip() if sign in ("0", "#") else "".join([*texts, sign])
        for *texts, sign in pieces
    ).strip()
    if not (places and math.isclose(float(f"{integer}.{fraction}"), scaled)):
        return cell
    return "-" * (value < 0) + shown


def format_like(shown: str, cell: str) -> str:
    """The format that shows this number so, or "" if the text is rounded or grouped."""
    shown = shown.replace(",", ".").lstrip("-−")
    code = re.sub(r"\d", "0", re.sub(r"[^\d.%]", r"\\\g<0>", shown))
    return code if as_formatted(cell.lstrip("-"), code) == shown else ""
