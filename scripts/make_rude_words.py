"""Rebuild data/rude.txt from naughty-words and cuss. Needs npm and pip."""

import json
import re

from bigram_gui.core.text.rude import bare
from scripts import name_sources
from scripts.make_lists import DATA, from_npm, spoken_words, write

LANGUAGES = "ar cs da de es fa fi fil fr hi hu it ja ko nl no pl pt ru sv th tr zh"
# Model-labelled: the roots that a reader sees even inside a longer word, or at the start of one.
ANYWHERE = (
    "fuck fuc cunt kunt shit piss nigg nigr niger negro bitch whore slut twat wank jizz porn "
    "penis vagin dildo dick cock pussy boob poop nazi hitler rapist fagg retard molest "
    "хуи хуе хуя пизд бляд ебат ебан ебал говн жоп мудак пидор пидар"
)
AT_THE_START = "anus arse crap fag fart kike rape scrot semen sex sperm spic clit titt turd puke"
# Model-labelled too: what the sources lack, or rate as only sometimes rude.
ALSO = (
    "balls ballsack bellend bum dago jap knockers minge orgies paedo pecker prick pube shag "
    "testicle "
    "bytch cok fuq hore kock niga phuck shyt titz wanc"  # these only sound rude
)
LONG_ENOUGH_TO_BE_A_ROOT = 6


def _words_of(*sources: name_sources.Lists) -> set[str]:
    names = (name for source in sources for words in source.values() for name in words)
    return {part for name in names for part in re.split(r"[ \-']", bare(name))}


def _pronunciations(words: set[str], innocent: set[str]) -> set[str]:
    """Those of the words, unless an innocent word sounds the same."""
    spoken = [(word, re.sub(r"\d", "", sounds).lower()) for word, sounds in spoken_words()]
    rude = {sounds for word, sounds in spoken if word in words}
    return rude - {sounds for word, sounds in spoken if word in innocent and word not in words}


def main() -> None:
    files = [f"{language}.json" for language in ("en", *LANGUAGES.split())]
    english_file, *other_files = from_npm("naughty-words@1.2.0", *files)
    notice, script = from_npm("cuss@2.2.0", "license", "index.js")
    (DATA / "licences" / "cuss.txt").write_bytes(notice)
    rated = re.findall(r"^  '?([^:']+)'?: (\d)", script.decode(), re.MULTILINE)

    levels = name_sources.english()
    common = levels["10"] | levels["20"] | levels["35"]
    names = _words_of(name_sources.people(), {"GB": name_sources.places()["GB"]})
    names |= set((DATA / "names.txt").read_text("utf-8").split())

    english = {bare(word) for word in json.loads(english_file)}
    # cuss rates 2 what is likely to be meant rudely. Some of that is also somebody's name.
    english |= {word for word, rating in rated if rating == "2"} - names
    english |= set(ALSO.split())
    others = {bare(word) for file in other_files for word in json.loads(file)} - names - common
    others = {word for word in others if len(word) > 3 or not word.isascii()}
    words = {word for word in english | others if word.isalpha()}

    real = "\n".join((names | common) - words)
    long_words = {w for w in words & english if len(w) >= LONG_ENOUGH_TO_BE_A_ROOT}
    roots = set(ANYWHERE.split()) | {word for word in long_words if word not in real}
    roots = {root for root in roots if not any(other in root for other in roots - {root})}
    starts = tuple(AT_THE_START.split())

    def holds_a_root(word: str) -> bool:
        return word.startswith(starts) or any(root in word for root in roots)

    # An English word that starts with a root is mostly the rude word itself, inflected.
    candidates = names | {word for word in common if not word.startswith(tuple(roots))}
    candidates -= {start + end for start in starts for end in ("s", "es", "d")} - {"spices"}
    innocent = {word for word in candidates - words - roots - set(starts) if holds_a_root(word)}
    words |= {f"{word}s" for word in words & english if word[-1] != "s"} - names
    whole = {word for word in words if not holds_a_root(word)} | _pronunciations(english, common)
    rules = [f"*{root}*" for root in sorted(roots)] + [f"{start}*" for start in sorted(starts)]
    write("rude.txt", [*rules, *sorted(whole), *(f"!{word}" for word in sorted(innocent))])


if __name__ == "__main__":
    main()
