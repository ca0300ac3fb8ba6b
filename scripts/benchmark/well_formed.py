"""Whether a name is well formed in its script. These rules judge the app, which knows none."""

import re
import unicodedata
from collections.abc import Callable


def _greek(name: str) -> bool:
    """One accent, on one of the last three syllables, and ς at the end alone."""
    letters = unicodedata.normalize("NFD", name.lower())
    after = letters.partition("\u0301")[2]
    syllables = len(re.findall("[αεο]ι|[αεο]υ|[αεηιουω]", after))
    return letters.count("\u0301") == 1 and syllables <= 2 and not re.search("ς.|σ$", letters)


def _kana(name: str) -> bool:
    no_start, no_stop = "^[ーッンァィゥェォャュョ]", "ッ($|[ーッンアイウエオナ-ノマ-モ])"
    no_glide = "[^キギシジチヂニヒビピミリテデフヴ][ャュョ]|[ーッンァィゥェォャュョ][ァィゥェォ]"
    return not re.search(f"{no_start}|{no_stop}|{no_glide}|[ーン]ー|ンン", name)


def _vietnamese(name: str) -> bool:
    """Each word is one syllable, with one tone at most."""
    words = unicodedata.normalize("NFD", name.lower()).split()
    syllable = "[^aeiouy]{,3}[aeiouy]{1,4}(c|ch|m|n|ng|nh|p|t|)"
    return all(
        len(re.findall("[\u0300\u0301\u0303\u0309\u0323]", word)) <= 1
        and re.fullmatch(syllable, re.sub("[\u0300-\u036f]", "", word))
        for word in words
    )


def _hebrew(name: str) -> bool:
    return not re.search("[ךםןףץ].|[כמנפצ]$", name)


WELL_FORMED: dict[str, Callable[[str], bool]] = {
    "greek": _greek,
    "kana": _kana,
    "vietnamese": _vietnamese,
    "hebrew": _hebrew,
}
