"""New phrases and full names: a real one's frame, with another word in each of its roles."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.settings import Filters
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.names.blending import Weighted, spread
from bigram_gui.names.distance import Taken, far_from
from bigram_gui.names.everyday import english_words
from bigram_gui.names.inventing import Inventor, inventor_for
from bigram_gui.names.maker import Method, Name
from bigram_gui.names.roles import Frame, Phrasing, Role, Slot, read_phrases
from bigram_gui.names.rules import next_passing, passing
from bigram_gui.names.style import dataset_of_texts
from bigram_gui.names.taste import Taste
from bigram_gui.project.name_patterns import after_an_article
from bigram_gui.project.name_settings import Feedback, NameSettings

T = TypeVar("T")

_TRIED, _CHOSEN, _FRUITLESS_ROUNDS = 500, 25, 6
_IN_STOCK = 50  # invented words for each role
# Costs, in the units of a name's: for a word's each earlier use, and for waiting behind 50 better.
_USED, _BEHIND = 0.5, 0.6
_TASTE = 1.6  # more than for letters, where it has steered the draws too


def recombiner_for(
    lists: Sequence[Weighted], settings: NameSettings, feedback: Feedback
) -> Task["Recombiner"]:
    """Read the lists' phrases into frames, and set up to invent the words that are names."""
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
            keywords=(),
            filters=_filters_at(role, phrasing, settings.filters),
        )
        kept, rejected = _words_at(role, feedback.kept), _words_at(role, feedback.rejected)
        shown = _words_at(role, feedback.shown)
        inventors[role] = yield from inventor_for(
            [(part, 1.0)], own, Feedback(shown, kept, rejected, feedback.taken)
        )
    spelling = Spelling(turkish=lists[0][0].dataset.vocabulary.spelling.turkish)
    dataset = yield from dataset_of_texts([t for each, _ in lists for t in each.spelt], [spelling])
    return Recombiner(lists, dataset, phrasing, inventors, settings, feedback)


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


def _written(words: list[str]) -> str:
    text = words[0]
    for word in words[1:]:
        text = after_an_article(f"{text} ", word, english_words())
    return text


class Recombiner:
    """Makes phrases and full names by filling a real one's frame with other words."""

    def __init__(
        self,
        lists: Sequence[Weighted],
        dataset: Dataset,
        phrasing: Phrasing,
        inventors: dict[Role, Inventor],
        settings: NameSettings,
        feedback: Feedback,
    ) -> None:
        self._phrasing, self._inventors, self._settings = phrasing, inventors, settings
        self.dataset = dataset
        self._spelling = spelling = dataset.vocabulary.spelling
        self._real = [
            [spelling.clean(word) for word in words]
            if each.dataset.vocabulary.spelling.keep_case
            else words
            for each, _ in lists
            for words in (each.dataset.whole.words, each.unlearned)
        ]
        self._taste = Taste(dataset.vocabulary, dataset.whole.words, settings, feedback)
        self._taken = Taken([*feedback.taken, *settings.like], by_word=False)
        self._seen = {spelling.clean(name) for name in feedback.unwanted}
        self._uses = Counter(word for name in feedback.shown[-_CHOSEN:] for word in name.split())
        self._stock: dict[Role, list[str]] = {role: [] for role in inventors}
        self._chance = random.Random(settings.seed)
        method = Method("phrases", "the list's own words, each in its place in a new phrase")
        for inventor in inventors.values():
            own = inventor.methods[0]
            method = Method(own.key, f"{own.description}, part by part")
        self.methods = [method] * len(lists)

    def more(self) -> Task[list[Name]]:
        """The next few names. There are none once the words are used up."""
        for _ in range(_FRUITLESS_ROUNDS):
            for role, stock in self._stock.items():
                yield from self._restock(stock, self._inventors[role])
            yield Progress("Making phrases")
            tried = (self._filled(self._one_of(self._phrasing.frames)) for _ in range(_TRIED))
            found = {_written(words): (main, cost) for words, main, cost in filter(None, tried)}
            usable = yield from self._usable(list(found))
            if chosen := self._choose({text: found[text] for text in usable}):
                return [Name(text) for text in chosen]
            for stock in self._stock.values():  # none of these led anywhere
                stock.clear()
        return []

    def _restock(self, stock: list[str], inventor: Inventor) -> Task[None]:
        only_rudeness = NameSettings(allow_rude=self._settings.allow_rude)
        while len(stock) < _IN_STOCK and (
            new := (yield from next_passing(inventor, only_rudeness))
        ):
            stock += [name.text for name in new]

    def _one_of(self, choices: Sequence[T]) -> T:
        return choices[int(self._chance.random() * len(choices))]  # the same in every Python

    def _filled(self, frame: Frame) -> tuple[list[str], list[str], float] | None:
        """All the words of a new phrase, its main words, and its cost."""
        words, main, cost = [], [], 0.0
        slots = [part for part in frame if isinstance(part, Slot)]
        keyed = self._one_of(slots) if self._settings.keywords and slots else None
        for part in frame:
            if isinstance(part, str):
                words.append(part)
                continue
            if part is keyed:
                word = self._one_of(self._settings.keywords)
                word = word.capitalize() if part.word[0].isupper() else word
                word += "'s" * (part.role.tie == "owner")
            elif stock := self._stock.get(part.role):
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
        names = [Name(clean[word]) for word in words]
        return [name.text for name in (yield from passing(names, self._settings, self.dataset))]

    def _choose(self, found: dict[str, tuple[list[str], float]]) -> list[str]:
        """Each choice makes its words rank lower, so that the names go through the whole list."""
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
