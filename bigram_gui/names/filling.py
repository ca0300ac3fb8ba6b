"""Filling a pattern: a name or a word for each of its fields."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.models.starter import is_latin
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.settings import Filters, between_commas
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.names.blending import Weighted
from bigram_gui.names.distance import Taken
from bigram_gui.names.everyday import english_words, share_in
from bigram_gui.names.maker import Method, Name, NameMaker
from bigram_gui.names.roles import has_phrases
from bigram_gui.names.rules import WIDE_COMMA, next_passing, passing
from bigram_gui.names.style import LONG_LIST, Examples, dataset_of_texts
from bigram_gui.names.taste import Taste
from bigram_gui.project.name_patterns import Pattern, after_an_article
from bigram_gui.project.name_settings import Feedback, NameSettings

MakerFor: TypeAlias = Callable[[Sequence[Weighted], NameSettings, Feedback], Task[NameMaker]]

_ROWS, _FRUITLESS_ROUNDS = 25, 12
_POOL_OF_WORDS = 0.8  # the share of everyday words that makes a list one


@dataclass(frozen=True)
class PartSource:
    """What fills one field: a list, with its own settings and marks, or else some given texts."""

    examples: Examples | None
    texts: tuple[str, ...] = ()
    settings: NameSettings = field(default_factory=NameSettings)
    feedback: Feedback = field(default_factory=Feedback)

    @property
    def words(self) -> Sequence[str]:
        return self.examples.spelt if self.examples else self.texts


def is_a_pool(examples: Examples, choice: bool | None, *, known: bool) -> bool:
    """Whether a join takes a list's words as they stand: Dalion the Bold is not to be the Bread."""
    words = examples.dataset.whole.words
    if choice is not None:
        return choice and not has_phrases(examples, None)
    are_words = share_in(english_words(), words) >= _POOL_OF_WORDS
    return known or (are_words and len(words) <= LONG_LIST)


def filler_for(
    pattern: Pattern,
    sources: Sequence[PartSource],
    settings: NameSettings,
    feedback: Feedback,
    maker_for: MakerFor,
) -> Task["PatternFiller"]:
    """Set up a maker for each field. `maker_for` makes one that invents names."""
    if any(settings.hold[len(sources) :]):
        raise BigramError(
            f"That part cannot be held: these names have {counted(len(sources), 'part')}."
        )
    held = [*settings.hold, *[""] * len(sources)]
    sources = [PartSource(None, (h,)) if h else s for s, h in zip(sources, held, strict=False)]
    spellings = {each.examples.dataset.vocabulary.spelling for each in sources if each.examples}
    dataset = yield from dataset_of_texts([w for each in sources for w in each.words], spellings)
    columns = []
    for index, source in enumerate(sources):
        own = _settings_at(index, pattern, sources, settings)
        own_feedback = Feedback(
            pattern.parts_at(index, feedback.shown),
            [*source.feedback.kept, *pattern.parts_at(index, feedback.kept)],
            [*source.feedback.rejected, *pattern.parts_at(index, feedback.rejected)],
            feedback.taken,
        )
        if source.examples and not pattern.fields[index].mark:
            maker = yield from maker_for([(source.examples, 1.0)], own, own_feedback)
        else:
            # Only a list's words are narrowed by taste. Given texts are all wanted.
            taste = own_feedback if pattern.fields[index].takes_a_list else Feedback()
            maker = WordDealer(source.words, dataset, own, taste)
        columns.append(_Column(maker, own))
    given = {text for each in sources for text in each.texts}  # which a name may well contain
    taken = [name for name in feedback.taken if name not in given]
    whole = for_whole_names(pattern, settings)
    return PatternFiller(pattern, columns, dataset, whole, replace(feedback, taken=taken))


def for_whole_names(pattern: Pattern, settings: NameSettings) -> NameSettings:
    """In `Sir {elves}`, a start that cannot be the whole name's is that of the part after “Sir”."""
    before, after = (pattern.texts[at].lower().replace(",", WIDE_COMMA) for at in (0, -1))
    starts = [
        each if each[: len(before)] == before[: len(each)] else after_an_article(before, each, ())
        for each in between_commas(settings.filters.starts_with.lower())
    ]
    ends = [
        each if each.endswith(after) or after.endswith(each) else each + after
        for each in between_commas(settings.filters.ends_with.lower())
    ]
    settings = settings.changed(starts_with=",".join(starts)) if before else settings
    return settings.changed(ends_with=",".join(ends)) if after else settings


def _settings_at(
    index: int, pattern: Pattern, sources: Sequence[PartSource], whole: NameSettings
) -> NameSettings:
    """The list's own settings, under the pattern's."""
    own, usual = sources[index].settings, NameSettings().values()
    shared = ["boldness", "allow_rude", "phrases", "real"]
    if index == pattern.first_invented:
        shared += ["keywords", "sex", "popularity"]
    chosen = {name: getattr(whole, name) for name in shared if getattr(whole, name) != usual[name]}
    steering = _steering_at(index, pattern, sources, whole.filters)
    return own.changed(
        **chosen,
        **{name: value for name, value in steering.items() if value},
        seed=(whole.seed + 7919 * index) % 2**63,
        like=own.like + pattern.parts_at(index, whole.like),
        unlike=own.unlike + pattern.parts_at(index, whole.unlike),
    )


def _steering_at(
    index: int, pattern: Pattern, sources: Sequence[PartSource], whole: Filters
) -> dict[str, object]:
    """Filters for one part that let the whole name pass its own sooner."""
    if len(sources) == 1 and not any(pattern.texts):
        return whole.values()
    if not (examples := sources[index].examples):
        return {}
    found: dict[str, object] = {"excludes": whole.excludes, "min_distance": whole.min_distance}
    spelling = examples.dataset.vocabulary.spelling
    if whole.max_length and not spelling.separator:
        others = [each.words for each in sources if each is not sources[index]]
        used = len("".join(pattern.texts)) + sum(min(map(len, words)) for words in others)
        longest = sources[index].settings.filters.max_length or max(map(len, examples.spelt))
        found["max_length"] = min(max(1, whole.max_length - used), longest)
    if index == 0:
        found["starts_with"] = _inside(whole.starts_with, pattern.texts[:2])
    if index == len(sources) - 1:
        backwards = [text[::-1] for text in pattern.texts[:-3:-1]]
        found["ends_with"] = _inside(whole.ends_with[::-1], backwards)[::-1]
    for name in ("contains", "contains_any"):  # a rare run is left to the first invented part
        runs = spelling.fold(getattr(whole, name)).replace(",", "").replace(" ", "")
        is_spelt_so = not examples.dataset.vocabulary.unknown_in(spelling.split(runs))
        is_spelt_so |= runs.isascii() and is_latin(examples.dataset)  # it can borrow a letter
        is_given = spelling.fold(getattr(whole, name)) in spelling.fold(" ".join(pattern.texts))
        if index == pattern.first_invented and is_spelt_so and not is_given:
            found[name] = getattr(whole, name)
    return found


def _inside(starts: str, around: Sequence[str]) -> str:
    """What a first part must begin with. `around` is the pattern's text before and after it."""
    before, after = (text.lower() for text in around)
    found = between_commas(starts)
    if any(before.startswith(start.lower()) for start in found):
        return ""
    found = [start[len(before) :] if start.lower().startswith(before) else start for start in found]
    return ",".join(start.split(after[0])[0] if after else start for start in found)


class WordDealer:
    """Offers some words unchanged, shuffled. It leaves out those least to the user's taste."""

    def __init__(
        self, words: Sequence[str], dataset: Dataset, settings: NameSettings, feedback: Feedback
    ) -> None:
        self.dataset, self.methods = dataset, [Method("words", "its words as they stand")]
        self._words, self._settings, self._feedback = [*dict.fromkeys(words)], settings, feedback

    def more(self) -> Task[list[Name]]:
        settings, feedback = self._settings, self._feedback
        chance = random.Random(settings.seed)
        shuffled = [Name(word) for word in sorted(self._words, key=lambda _: chance.random())]
        self._words = []
        names = yield from passing(shuffled, settings, self.dataset)
        judged = len(feedback.kept) + len(feedback.rejected) + len(settings.unlike)
        if names and (judged or settings.like):
            with suppress(BigramError):  # a liked name may be in another part's script
                words = [name.text for name in names]
                taste = Taste(self.dataset.vocabulary, words, settings, feedback)
                share = 0.25 if settings.like else max(0.5, 1 - judged / 20)
                best = set(sorted(words, key=taste.cost)[: max(3, round(share * len(words)))])
                names = [name for name in names if name.text in best]
        return names


class _Column:
    """The parts for one field. If they run short they come round again, beside other parts."""

    def __init__(self, maker: NameMaker, settings: NameSettings) -> None:
        self.maker, self._settings = maker, settings
        self._made: list[str] = []
        self._waiting: list[str] = []
        self._is_used_up = False

    def take(self, chance: random.Random) -> Task[list[str]]:
        while len(self._waiting) < _ROWS:
            new = [] if self._is_used_up else (yield from next_passing(self.maker, self._settings))
            self._is_used_up = not new
            self._made += [name.text for name in new]
            if not self._made:
                return []
            again = sorted(self._made, key=lambda _: chance.random()) if not new else []
            self._waiting += [name.text for name in new] or again
        taken, self._waiting = self._waiting[:_ROWS], self._waiting[_ROWS:]
        return taken


class PatternFiller:
    """Makes names by putting a part into each field of a pattern."""

    def __init__(
        self,
        pattern: Pattern,
        columns: list[_Column],
        dataset: Dataset,
        settings: NameSettings,
        feedback: Feedback,
    ) -> None:
        self._pattern, self._columns, self._settings = pattern, columns, settings
        self.dataset, self.methods = dataset, [each.maker.methods[0] for each in columns]
        self._seen = set(feedback.unwanted)
        self._taken = Taken(feedback.taken, by_word=False)
        self._chance = random.Random(settings.seed)

    def more(self) -> Task[list[Name]]:
        for _ in range(_FRUITLESS_ROUNDS):
            columns = []
            for column in self._columns:
                columns.append((yield from column.take(self._chance)))
            if not all(columns):
                break
            if names := (yield from self._rows_of(columns)):
                return names
        return []

    def _rows_of(self, columns: list[list[str]]) -> Task[list[Name]]:
        """One name for each invented part. Where a name fails, that part tries other partners."""
        are_dealt = [isinstance(each.maker, WordDealer) for each in self._columns]
        lead = 0 if all(are_dealt) else are_dealt.index(False)
        chosen: dict[int, Name] = {}
        for turn in range(_ROWS if len(columns) > 1 else 1):
            tried = {}
            for row in sorted(set(range(_ROWS)) - set(chosen)):
                places = [(row + turn * (at - lead)) % _ROWS for at in range(len(columns))]
                parts = tuple(each[place] for each, place in zip(columns, places, strict=True))
                name = Name(self._pattern.filled(parts, english_words()), parts)
                if name.text not in self._seen and not self._pattern.repeats(parts):
                    tried[name] = row
            names = yield from passing(list(tried), self._settings, self.dataset)
            clear = set((yield from self._taken.clear_of([name.text for name in names])))
            for name in names:
                if name.text in clear and name.text not in self._seen:
                    self._seen.add(name.text)
                    chosen[tried[name]] = name
        return [chosen[row] for row in sorted(chosen)]
