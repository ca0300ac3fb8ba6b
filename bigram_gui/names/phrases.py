"""New phrases and full names: a real one's frame, with another word in each of its roles."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.settings import Filters
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.names.blending import Weighted, spread
from bigram_gui.names.distance import Taken, far_from
from bigram_gui.names.inventing import Inventor, inventor_for
from bigram_gui.names.roles import Frame, Phrasing, Role, Slot, read_phrases
from bigram_gui.names.sifting import passing
from bigram_gui.names.taste import Taste
from bigram_gui.project.name_settings import NameSettings, Past

T = TypeVar("T")

_TRIED, _CHOSEN, _FRUITLESS_ROUNDS = 500, 25, 6
_IN_STOCK = 50  # invented words for each role
# Costs, in the units of a name's: for a word's each earlier use, and for waiting behind 50 better.
_USED, _BEHIND = 0.5, 0.6
_TASTE = 2.5  # more than for letters, where it has steered the draws too


def recombiner_for(
    lists: Sequence[Weighted], settings: NameSettings, past: Past
) -> Task["Recombiner"]:
    total = sum(weight for _, weight in lists)
    texts = lists[0][0].spelt
    if len(lists) > 1:
        texts = [text for each, weight in lists for text in spread(each.spelt, weight / total)]
    phrasing, inventors = read_phrases(texts, settings.phrases), {}
    for number, role in enumerate(sorted(phrasing.invented)):
        part = yield from lists[0][0].part(tuple(dict.fromkeys(phrasing.words[role])))
        own = replace(
            settings,
            seed=(settings.seed + 7919 * number) % 2**63,
            # One odd part spoils a name, so the more are invented, the fewer risks each takes.
            boldness=settings.boldness ** len(phrasing.invented),
            like=_words_at(role, settings.like),
            unlike=_words_at(role, settings.unlike),
            filters=_filters_at(role, phrasing, settings.filters),
        )
        kept, rejected = _words_at(role, past.kept), _words_at(role, past.rejected)
        shown = _words_at(role, past.shown)
        inventors[role] = yield from inventor_for(
            [(part, 1.0)], own, Past(shown, kept, rejected, past.taken)
        )
    return Recombiner(lists, phrasing, inventors, settings, past)


def _words_at(role: Role, names: Sequence[str]) -> tuple[str, ...]:
    place = {"first": slice(1), "middle": slice(1, -1), "last": slice(-1, None)}[
        "first" if role.opens else role.place
    ]
    return tuple(word for name in names for word in name.split()[place])


def _filters_at(role: Role, phrasing: Phrasing, filters: Filters) -> Filters:
    """A start and an ending are too rare to wait for, so the word that has them is told."""

    def opens_or_closes(index: int, text: str) -> bool:
        ends = [frame[index] for frame in phrasing.frames]
        there = sum(isinstance(end, Slot) and end.role == role for end in ends)
        return there > len(ends) / 2 and all(len(each.split()) < 2 for each in text.split(","))

    return Filters(
        starts_with=filters.starts_with.strip() * opens_or_closes(0, filters.starts_with),
        ends_with=filters.ends_with.strip() * opens_or_closes(-1, filters.ends_with),
        excludes=filters.excludes,
    )


class Recombiner:
    def __init__(
        self,
        lists: Sequence[Weighted],
        phrasing: Phrasing,
        inventors: dict[Role, Inventor],
        settings: NameSettings,
        past: Past,
    ) -> None:
        self._phrasing, self._inventors, self._settings = phrasing, inventors, settings
        self._spelling = spelling = Spelling(
            turkish=lists[0][0].dataset.vocabulary.spelling.turkish
        )
        self._real = [
            [spelling.clean(word) for word in words]
            if each.dataset.vocabulary.spelling.keep_case
            else words
            for each, _ in lists
            for words in (each.dataset.whole.words, each.unlearned)
        ]
        examples = spelling.clean_all([text for each, _ in lists for text in each.spelt])
        letters = {token for text in examples for token in spelling.split(text)}
        vocabulary = Vocabulary(("", *sorted(letters)), spelling)
        self._taste = Taste(vocabulary, examples, settings, past)
        self._taken = Taken([*past.taken, *settings.like], by_word=False)
        self._seen = {spelling.clean(name) for name in past.unwanted}
        self._uses = Counter(word for name in past.shown[-_CHOSEN:] for word in name.split())
        self._stock: dict[Role, list[str]] = {role: [] for role in inventors}
        self._chance = random.Random(settings.seed)
        source = "the list's own words, each in its place in a new phrase"
        model = "phrases"
        for inventor in inventors.values():
            source, model = f"{inventor.sources[0]}, part by part", inventor.models[0]
        self.sources, self.models = [source] * len(lists), [model] * len(lists)

    def more(self) -> Task[list[str]]:
        """The next few names. There are none once the words are used up."""
        for _ in range(_FRUITLESS_ROUNDS):
            for role, stock in self._stock.items():
                while len(stock) < _IN_STOCK and (new := (yield from self._inventors[role].more())):
                    stock += new
            yield Progress("Making phrases")
            tried = (self._filled(self._one_of(self._phrasing.frames)) for _ in range(_TRIED))
            found = {" ".join(words): (main, cost) for words, main, cost in filter(None, tried)}
            usable = yield from self._usable(list(found))
            if chosen := self._choose({text: found[text] for text in usable}):
                return chosen
            for stock in self._stock.values():  # none of these led anywhere
                stock.clear()
        return []

    def _one_of(self, choices: Sequence[T]) -> T:
        return choices[int(self._chance.random() * len(choices))]  # the same in every Python

    def _filled(self, frame: Frame) -> tuple[list[str], list[str], float] | None:
        """All the words of a new phrase, its main words, and its cost."""
        words, main, cost = [], [], 0.0
        for part in frame:
            if isinstance(part, str):
                words.append(part)
                continue
            if stock := self._stock.get(part.role):
                # Ending as the real word does keeps the parts in agreement: Анна Петрова.
                fitting = [word for word in stock if word[-1] == part.word[-1]]
                if not fitting and not self._settings.filtered:
                    return None
                word = self._one_of(fitting or stock)
                cost += _BEHIND * stock.index(word) / _IN_STOCK
            elif part.role in self._stock:
                return None
            else:
                word = self._one_of(self._choices(part.role))
            words.append(word)
            main.append(word)
        repeats = len({word.lower()[:5] for word in main}) < len(main)
        return None if repeats else (words, main, cost)

    def _choices(self, role: Role) -> list[str]:
        words, invented = self._phrasing.words, self._phrasing.invented
        if role.takes_plain_words and role.plain in words and role.plain not in invented:
            return words[role.plain if self._chance.random() < 0.7 else role]
        return words[role]

    def _usable(self, texts: list[str]) -> Task[list[str]]:
        clean = {self._spelling.clean(text): text for text in texts}
        least = self._settings.filters.min_distance or 2
        words = [word for word in clean if word not in self._seen]
        for real in self._real:
            words = yield from far_from(real, dict.fromkeys(words, least))
        words = yield from self._taken.clear_of(words)
        return (yield from passing([clean[word] for word in words], self._settings, self._spelling))

    def _choose(self, found: dict[str, tuple[list[str], float]]) -> list[str]:
        """Each choice makes its words dearer, so that the names go through the whole list."""
        costs = {text: cost + _TASTE * self._taste.cost(text) for text, (_, cost) in found.items()}
        chosen: list[str] = []

        def cost(text: str) -> float:
            main = found[text][0]
            return costs[text] + _USED * sum(self._uses[word] for word in main) / (len(main) or 1)

        while costs and len(chosen) < _CHOSEN:
            chosen.append(best := min(costs, key=cost))
            self._seen.add(self._spelling.clean(best))
            self._uses.update(found[best][0])
            spent = {w for stock in self._stock.values() for w in found[best][0] if w in stock}
            for stock in self._stock.values():
                stock[:] = [word for word in stock if word not in spent]
            costs = {t: c for t, c in costs.items() if t != best and spent.isdisjoint(found[t][0])}
        return chosen
