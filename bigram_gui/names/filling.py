"""Filling a pattern: a name or a word from each of its lists."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from bigram_gui.core.progress import Task
from bigram_gui.core.text.rude import is_rude
from bigram_gui.names.distance import Taken
from bigram_gui.names.everyday import english_words, share_in
from bigram_gui.names.making import Maker, maker_for
from bigram_gui.names.roles import has_phrases
from bigram_gui.names.sifting import passing
from bigram_gui.names.style import LONG_LIST, Examples
from bigram_gui.project.name_patterns import Pattern, in_a_word
from bigram_gui.project.name_settings import NameSettings, Past

_ROWS, _FRUITLESS_ROUNDS = 25, 20
_POOL_OF_WORDS = 0.8  # the share of everyday words that makes a list one


@dataclass(frozen=True)
class Part:
    """A list, with the settings and the judgements that are its own."""

    examples: Examples
    settings: NameSettings
    past: Past


def is_a_pool(examples: Examples, choice: bool | None, *, known: bool) -> bool:
    """Whether a join takes its words as they stand. Dalion the Bold is not to be the Bread."""
    words = examples.dataset.whole.words
    if choice is not None:
        return choice and not has_phrases(examples, None)
    are_words = share_in(english_words(), words) >= _POOL_OF_WORDS
    return known or (are_words and len(words) <= LONG_LIST)


def filler_for(
    pattern: Pattern, parts: Sequence[Part], settings: NameSettings, past: Past
) -> Task["Filler"]:
    makers: list[Maker] = []
    for index, (place, part) in enumerate(zip(pattern.places, parts, strict=True)):
        own = _settings_at(index, pattern, part.settings, settings)
        if place.as_it_stands:
            makers.append(Dealer(part.examples, own))
            continue
        own_past = Past(
            pattern.parts_at(index, past.shown),
            [*part.past.kept, *pattern.parts_at(index, past.kept)],
            [*part.past.rejected, *pattern.parts_at(index, past.rejected)],
            past.taken,
        )
        makers.append((yield from maker_for([(part.examples, 1.0)], own, own_past)))
    return Filler(pattern, makers, settings, past)


def _settings_at(
    index: int, pattern: Pattern, own: NameSettings, whole: NameSettings
) -> NameSettings:
    """The list's own, under the pattern's. The last part takes its ending, the first the rest."""
    names = {"excludes", *(whole.filters.values() if index == 0 else ())} - {"ends_with"}
    names |= {"ends_with"} if index == len(pattern.places) - 1 else set()
    asked = {name: value for name in names if (value := getattr(whole.filters, name))}
    defaults = {each.name: each.default for each in fields(whole)}
    chosen = {
        name: value
        for name in ("boldness", "allow_rude", "phrases")
        if (value := getattr(whole, name)) != defaults[name]
    }
    return replace(
        own,
        **chosen,
        seed=(whole.seed + 7919 * index) % 2**63,
        like=own.like + pattern.parts_at(index, whole.like),
        unlike=own.unlike + pattern.parts_at(index, whole.unlike),
        filters=replace(own.filters, **asked),
    )


class Dealer:
    """A list's words as they stand, shuffled."""

    def __init__(self, examples: Examples, settings: NameSettings) -> None:
        self._examples, self._settings, self._is_dealt = examples, settings, False
        self.sources, self.models = ["its words as they stand"], ["words"]

    def more(self) -> Task[list[str]]:
        if self._is_dealt:
            return []
        self._is_dealt, chance = True, random.Random(self._settings.seed)
        words = sorted(dict.fromkeys(self._examples.spelt), key=lambda _: chance.random())
        spelling = self._examples.dataset.vocabulary.spelling
        return (yield from passing(words, self._settings, spelling))


class Filler:
    def __init__(
        self, pattern: Pattern, makers: list[Maker], settings: NameSettings, past: Past
    ) -> None:
        self._pattern, self._makers, self._settings = pattern, makers, settings
        self._made: list[list[str]] = [[] for _ in makers]
        self._waiting: list[list[str]] = [[] for _ in makers]
        self._used_up: set[int] = set()
        self._seen = set(past.unwanted)
        self._taken = Taken(past.taken, by_word=False)
        self._chance = random.Random(settings.seed)
        self.sources = [maker.sources[0] for maker in makers]
        self.models = [maker.models[0] for maker in makers]

    def more(self) -> Task[list[str]]:
        for _ in range(_FRUITLESS_ROUNDS):
            columns = []
            for index in range(len(self._makers)):
                columns.append((yield from self._column(index)))
            rows = zip(*columns, strict=False)
            names = [self._pattern.written(row) for row in rows if len(set(row)) == len(row)]
            names = [name for name in dict.fromkeys(names) if name not in self._seen]
            names = [name for name in names if self._settings.allow_rude or not is_rude(name)]
            if names := (yield from self._taken.clear_of(names)):
                self._seen.update(names)
                return names
        return []

    def _column(self, index: int) -> Task[list[str]]:
        """A part that runs short comes round again, beside other parts."""
        made, waiting = self._made[index], self._waiting[index]
        while len(waiting) < _ROWS:
            if index not in self._used_up and (new := (yield from self._makers[index].more())):
                made += new
                waiting += new
            elif made:
                self._used_up.add(index)
                waiting += sorted(made, key=lambda _: self._chance.random())
            else:
                self._used_up.add(index)
                return []
        column, waiting[:] = waiting[:_ROWS], waiting[_ROWS:]
        if self._settings.join is None and self._pattern.continues_a_word(index):
            return list(map(in_a_word, column))
        return column
