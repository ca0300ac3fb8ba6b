"""A writer's world, for use elsewhere: the cast as a table, and the rest as a Tracery grammar."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.files.atomic import write_text
from bigram_gui.files.exports.table_files import Table
from bigram_gui.names.built_in_lists import key_in_patterns, lists_of, names_for
from bigram_gui.names.filling import Dealer
from bigram_gui.names.making import gather
from bigram_gui.names.request import Named, Request, all_named, cast_of, examples_for
from bigram_gui.project.name_patterns import Pattern, in_a_word
from bigram_gui.project.name_settings import MAX_NAMES, NameSettings, Past
from bigram_gui.project.project import Project

POOL_SIZE = 200
Grammar = dict[str, list[str]]


def cast_table(project: Project, styled: Callable[[str], str] = str) -> Table:
    cast = cast_of(project).items()
    rows = [(styled(pick.text), title, pick.note) for title, picks in cast for pick in picks]
    return Table("cast", lambda: [("name", "list", "note"), *rows], len(rows), "list")


def grammar_of_work(
    project: Project, more_patterns: Sequence[str] = (), count: int = POOL_SIZE
) -> Task[Grammar]:
    patterns = [*(each.text for each in project.world.patterns), *more_patterns]
    return tracery_grammar(all_named(project), patterns, count)


def tracery_grammar(lists: Sequence[Named], patterns: Sequence[str], count: int) -> Task[Grammar]:
    """`origin` gives a name from any pattern or, with none, from any list."""
    NameSettings(count=count)  # refuses a count out of range
    writer = _Writer(lists, count)
    rules = []
    for named in lists:
        rules.append(f"#{(yield from writer.symbol(named, as_it_stands=False))}#")
    by_patterns = []
    for text in dict.fromkeys(patterns):
        by_patterns.append((yield from writer.rule(text)))
    symbols = {f"pattern_{number}": [rule] for number, rule in enumerate(by_patterns, 1)}
    return {"origin": [f"#{symbol}#" for symbol in symbols] or rules} | symbols | writer.pools


def write_grammar(path: Path, grammar: Grammar) -> Task[None]:
    return write_text(path, [json.dumps(grammar, ensure_ascii=False, indent=2), "\n"])


class _Writer:
    def __init__(self, lists: Sequence[Named], count: int) -> None:
        self._lists, self._count = lists, count
        self._past = next((each.past for each in lists), Past())
        self._symbols: dict[object, str] = {}
        self.pools: Grammar = {}

    def rule(self, text: str) -> Task[str]:
        pattern, tags = Pattern.read(text), []
        lists = yield from lists_of(Request(self._lists, NameSettings(), pattern=text))
        for index, (place, named) in enumerate(zip(pattern.places, lists, strict=True)):
            symbol = yield from self.symbol(named, as_it_stands=place.as_it_stands)
            if pattern.continues_a_word(index):  # Tracery has no modifier for a small letter
                small = [*map(in_a_word, self.pools[symbol])]
                self.pools[symbol := f"{symbol}_small"] = small
            tags.append(f"#{symbol}#")
        return pattern.written(tags, _escaped)

    def symbol(self, named: Named, *, as_it_stands: bool) -> Task[str]:
        if (key := (named.dataset, named.name, as_it_stands)) not in self._symbols:
            symbol = re.sub(r"\W+", "_", key_in_patterns(named)) + "_words" * as_it_stands
            while symbol in self.pools or re.fullmatch(r"origin|pattern_\d+|.*_small", symbol):
                symbol += "_"
            report = Progress(f"Making names for {named.name}")
            names = yield from as_stage(self._pool(named, as_it_stands), report)
            self._symbols[key], self.pools[symbol] = symbol, [*map(_escaped, names)]
        return self._symbols[key]

    def _pool(self, named: Named, as_it_stands: bool) -> Task[list[str]]:
        settings = replace(named.settings, count=self._count, mix=(), join=None)
        past = replace(named.past, shown=(), taken=self._past.taken, refused=self._past.refused)
        try:
            if as_it_stands:
                dealer = Dealer((yield from examples_for(named.dataset)), settings)
                made = yield from gather(dealer, replace(settings, count=MAX_NAMES))
            else:
                made = yield from names_for(Request([named], settings, past))
        except BigramError as error:
            raise BigramError(f"{named.name}: {error}") from None
        if not made.names:
            raise BigramError(f"{named.name}: {made.shortfall}")
        return made.names


def _escaped(text: str) -> str:
    """Tracery would take these as a symbol or an action."""
    return re.sub(r"([\\#\[\]])", r"\\\1", text)
