"""The one command that makes a set of stimuli again, hand-made choices included.

It is tried before it is given. Where options cannot say it all, it opens the saved project.
"""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.setting import Settings, settings_of
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.project.picks import Pick, Picks
from bigram_gui.project.project import Project
from bigram_gui.study.matched_lists import MatchedWords
from bigram_gui.study.methods import Record, matching_record, pseudowords_record
from bigram_gui.study.pseudowords.avoided import copy_of
from bigram_gui.study.sheets import items_of
from bigram_gui.study.stimuli import Stimuli, matched_words, pseudowords_of
from bigram_gui.study.stimulus_set import StimulusSet
from bigram_gui.study.trials import Trials

_MOST_CHARACTERS = 8000  # Windows' command prompt takes few more


def as_typed(words: Iterable[str]) -> str:
    """A command line. Double quotes work in every shell, for all but a few characters."""

    def quote(word: str) -> str:
        if re.fullmatch(r"[\w.,:=/+-]+", word):
            return word
        return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'

    return " ".join(["bigram", *map(quote, words)])


def record_of(project: Project, made: Stimuli, file_name: str) -> Task[Record]:
    """The methods record of a step, with its `command` and any saved file that this `needs`."""
    trials = made if isinstance(made, Trials) else None
    made = made.made if isinstance(made, Trials) else made
    if isinstance(made, MatchedWords):
        name, record = "match", matching_record(made)
    else:
        name, record = "pseudowords", pseudowords_record(made, trials)
    more = ["--trials"] if trials else []
    with suppress(BigramError):  # as when the stored items are not what today's methods can make
        options = yield from _options(project, made, bool(trials))
        if options and len(line := as_typed([name, *options, *more])) < _MOST_CHARACTERS:
            return record | {"command": line}
    return record | {"command": as_typed([name, "--open", file_name, *more]), "needs": file_name}


def _flags(settings: Settings) -> Iterator[str]:
    """Those of the settings that are not at their defaults."""
    for each in settings_of(type(settings)):
        value, flag = getattr(settings, each.name), f"--{each.flag.replace('_', '-')}"
        if value is True:
            yield flag
        elif isinstance(value, tuple):
            texts = value if each.name == "split" else [",".join(value)] * (value != each.default)
            yield from (part for text in texts for part in (flag, text))
        elif value != each.default:
            yield from (flag, "all" if each.name == "count" and not value else str(value))


def _options(
    project: Project, made: MatchedWords | StimulusSet, trials: bool
) -> Task[list[str] | None]:
    """Options that have been tried and give the same items, or None if there are none."""
    study, lexicon = project.study, made.lexicon
    matched = made if isinstance(made, MatchedWords) else made.matched
    if study.lexicon not in BUILT_IN or (matched and not matched.is_from_lexicon):
        return None
    options = ["--built-in", study.lexicon, "--seed", str(study.shared.seed)]
    fresh = replace(project, matched=Picks(), pseudowords=Picks()).with_study(redrawn=())
    if matched:
        rejected = [Pick(pick.text, "", "rejected") for pick in project.matched.having("rejected")]
        for marks in (rejected, [Pick(pick.text, "", "kept") for pick in matched.offer]):
            fresh = replace(fresh, matched=Picks(tuple(marks)))
            if (yield from matched_words(fresh)).offer == matched.offer:
                break
        else:
            return None
        options += [*_flags(study.design), *_marks("words", marks)]
        if study.design.within and study.design.on == ("length",):
            options += ["--on", "length"]  # with --within, that is not the default
    if isinstance(made, StimulusSet):
        own = yield from items_of(project, study.words, lexicon.spelling)
        if study.pseudowords.avoid_other_lists or (own and len(own.header) > 1):
            return None
        turned_down = [*made.by_hand["rejected"], *made.by_hand["redrawn"]]
        rejected = [Pick(text, "", "rejected") for text in turned_down]
        kept = [*map(made.picks.find, made.by_hand["kept"])]
        one_each = trials and not study.trials.every_pseudoword
        shown = _shown(made, one_each)
        for marks in (kept + rejected, [replace(pick, state="kept") for pick in shown]):
            again = yield from pseudowords_of(replace(fresh, pseudowords=Picks(tuple(marks))))
            if _shown(again, one_each) == shown:
                break
        else:
            return None
        options += [*_flags(study.pseudowords), *_marks("pseudowords", marks)]
        # The command has defaults of its own for these two.
        options += ["--per-word", "1"] * (study.pseudowords.per_word == 1 and not trials)
        options += ["--no-every-pseudoword"] * (study.pseudowords.per_word > 1 and one_each)
        options += _flags(study.trials) if trials else []
        options += ["--not-in", str(copy_of(study.dictionary))] * bool(study.dictionary)
        options[:0] = words = [word for word in own.words if word.strip()] if own else []
        if any(word.startswith("-") for word in words):
            return None
    return options


def _shown(made: StimulusSet, one_each: bool) -> list[Pick]:
    firsts = {made.made[place] for place in made.firsts.values()}
    return [pick for pick in made.offer if pick.text in firsts or not one_each]


def _marks(what: str, marks: list[Pick]) -> Iterator[str]:
    for state, verb in (("kept", "keep"), ("rejected", "reject")):
        texts = [f"{p.source}={p.text}" if p.source else p.text for p in marks if p.state == state]
        if texts:
            yield from (f"--{verb}-{what}", *texts)
