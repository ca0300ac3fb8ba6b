"""The glossary's terms, and which of them a text uses."""

import re
from dataclasses import dataclass
from functools import cache

from bigram_gui.paths import RESOURCES

GLOSSARY_KEY = "Shift+F1"


@dataclass(frozen=True)
class Term:
    """One entry of the glossary."""

    name: str
    forms: tuple[str, ...]  # every way in which it is written, in lower case
    meaning: str


@cache
def all_terms() -> tuple[Term, ...]:
    """In the file, a heading is a term's name and then its other forms, with | between them."""
    terms = []
    for section in (RESOURCES / "glossary.md").read_text("utf-8").split("# ")[1:]:
        heading, meaning = section.strip().split("\n\n")
        forms = heading.split(" | ")
        terms.append(Term(forms[0], tuple(form.lower() for form in forms), meaning))
    return tuple(terms)


def terms_in(text: str) -> list[Term]:
    """In the order of their first use."""
    by_form, pattern = _index()
    return list(dict.fromkeys(by_form[form] for form in pattern.findall(text.lower())))


@cache
def _index() -> tuple[dict[str, Term], re.Pattern[str]]:
    by_form = {form: term for term in all_terms() for form in term.forms}
    longest_first = sorted(by_form, key=len, reverse=True)
    return by_form, re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
