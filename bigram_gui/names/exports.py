"""A writer's lists and patterns as a Tracery grammar, which makes more names inside a game."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.files.atomic import write_text
from bigram_gui.names.making import lists_in, make_names
from bigram_gui.names.request import NameList, NameRequest, all_lists, pattern_request
from bigram_gui.project.name_patterns import Pattern, PatternField, key_of
from bigram_gui.project.name_settings import MAX_NAMES, POOL_SIZE, Feedback, NameSettings
from bigram_gui.project.project import Project

Grammar = dict[str, list[str]]

_PAIRS_FOR_A_NAME = 10  # joined words are cheap, so their pool is this many times as large
_STEERING = ("count", "seed", "boldness", "like", "unlike", "phrases", "allow_rude")
# A word of a pattern with any article before it, where braces may hold spaces.
_WORD = re.compile(r"(?i)((?:(?<!\S)(?:an?|the) )?)((?:\{\{|\}\}|\{[^{}]*\}|\S)+)")


def grammar_of_work(
    project: Project, more_patterns: Sequence[str] = (), count: int = POOL_SIZE
) -> Task[Grammar]:
    """The grammar of a project's lists and patterns, with `count` unused names for each list."""
    titles = {each.text: each.name for each in project.world.patterns}
    titles = titles | {text: "" for text in more_patterns if text not in titles}
    patterns = [(title, pattern_request(project, text)) for text, title in titles.items()]
    lists = all_lists(project)
    first = lists[0]
    is_unused = first.settings == NameSettings() and not first.feedback.kept
    if first.key == first.built_in_key == "names" and is_unused and (lists[1:] or patterns):
        lists = lists[1:]  # the start-up list is no part of the user's world
    return _Writer(count).grammar(lists, patterns, first.feedback)


def tracery_grammar(
    lists: Sequence[NameList], patterns: Sequence[str], count: int
) -> Task[Grammar]:
    """The grammar of some lists and patterns, with `count` names for each list."""
    requests = [NameRequest(lists, NameSettings(), pattern=t) for t in dict.fromkeys(patterns)]
    return _Writer(count).grammar(lists, [("", request) for request in requests], Feedback())


def write_grammar(path: Path, grammar: Grammar) -> Task[None]:
    """Write a grammar as JSON."""
    return write_text(path, [json.dumps(grammar, ensure_ascii=False, indent=2), "\n"])


class _Writer:
    """Tracery joins parts blindly, so whatever a rule must judge is put together beforehand."""

    def __init__(self, count: int) -> None:
        self._count = NameSettings(count=count).count  # which refuses a count out of range
        self._symbols: dict[object, str] = {}
        self._pools: Grammar = {}
        self._in_use = Feedback()

    def grammar(
        self,
        lists: Sequence[NameList],
        patterns: Sequence[tuple[str, NameRequest]],
        feedback: Feedback,
    ) -> Task[Grammar]:
        """`origin` gives a name from any pattern or, with none, from any list."""
        self._in_use = Feedback(taken=feedback.taken, refused=feedback.refused)
        of_lists, of_patterns = [], []
        for each in lists:
            of_lists.append((yield from self._of_a_list(each, "")))
        for number, (title, request) in enumerate(patterns, 1):
            rules = yield from self._rules(request)
            of_patterns.append(self._add(key_of(title) if title else f"pattern_{number}", rules))
        return {"origin": of_patterns or of_lists} | self._pools

    def _rules(self, request: NameRequest) -> Task[list[str]]:
        text, settings = str(request.pattern), request.settings
        usual = NameSettings().values()
        if settings.changed(**{name: usual[name] for name in _STEERING}) != NameSettings():
            return (yield from self._names(request, self._count, text))  # it has its own rules
        pattern, tags = Pattern.read(text), []
        lists = iter((yield from lists_in(pattern, request)))
        for each in pattern.fields:
            if each.takes_a_list:
                tags.append((yield from self._of_a_list(next(lists), each.mark)))
            else:
                tags.append((yield from self._of_a_piece(request, str(each))))
        rule, done = "", 0
        for word in _WORD.finditer(text):
            rule += text[done : word.start()]
            done = word.end()
            piece = Pattern.read(word[0] + "{-}")  # with a last field, since it may have none
            own, tags = tags[: len(piece.fields) - 1], tags[len(piece.fields) - 1 :]
            if own and self._needs_joining(word[1], piece, own):
                rule += yield from self._of_a_piece(request, word[0])
            else:
                rule += piece.written([*own, ""], _escaped)
        return [rule + text[done:]]

    def _needs_joining(self, article: str, piece: Pattern, tags: list[str]) -> bool:
        """Whether parts touch each other or a letter, or an article has to suit one."""
        before, after = piece.texts[0][-1:], piece.texts[1][:1]
        pool = self._pools[tags[0].strip("#")]
        has_articles = any(re.match("(?i)(the|an?) ", name) for name in pool)
        must_agree = bool(article) and (article.lower() != "the " or has_articles)
        return len(tags) > 1 or before.isalpha() or after.isalpha() or must_agree

    def _of_a_list(self, own: NameList, mark: str) -> Task[str]:
        if (key := (own.dataset, own.name, mark)) not in self._symbols:
            settings = replace(own.settings, mix=(), join=None, hold=())
            feedback = replace(self._in_use, kept=own.feedback.kept, rejected=own.feedback.rejected)
            request, count = NameRequest([own], settings, feedback), self._count
            if mark:
                text, count = str(PatternField(key_of(own.name), mark)), MAX_NAMES
                request = NameRequest([own], NameSettings(), pattern=text)
            names = yield from self._names(request, count, own.name)
            self._symbols[key] = self._add(own.key + "_words" * bool(mark), names)
        return self._symbols[key]

    def _of_a_piece(self, request: NameRequest, text: str) -> Task[str]:
        if text not in self._symbols:
            fields = Pattern.read(text).fields
            is_invented = any(each.takes_a_list and not each.mark for each in fields)
            count = min(self._count * (1 if is_invented else _PAIRS_FOR_A_NAME), MAX_NAMES)
            feedback = self._in_use if is_invented else Feedback()
            piece = replace(request, settings=NameSettings(), feedback=feedback, pattern=text)
            names = yield from self._names(piece, count, text)
            symbol = "_".join("kept_" * (each.mark == "*") + each.name for each in fields)
            self._symbols[text] = self._add(key_of(symbol), names)
        return self._symbols[text]

    def _names(self, request: NameRequest, count: int, title: str) -> Task[list[str]]:
        feedback = replace(request.feedback, shown=())
        request = replace(request, settings=replace(request.settings, count=count))
        try:
            making = make_names(replace(request, feedback=feedback))
            made = yield from as_stage(making, Progress(f"Making names for {title}"))
        except BigramError as error:
            raise BigramError(f"{title}: {error}") from None
        if not made.names:
            raise BigramError(f"{title}: {made.shortfall}")
        return [_escaped(name) for name in made.names]

    def _add(self, name: str, rules: list[str]) -> str:
        """Give the rules a symbol of their own, and return its tag."""
        symbol = re.sub(r"\W+", "_", name)
        while symbol in self._pools or symbol == "origin":
            symbol += "_"
        self._pools[symbol] = rules
        return f"#{symbol}#"


def _escaped(text: str) -> str:
    """Tracery would take these as a symbol or an action."""
    return re.sub(r"([\\#\[\]])", r"\\\1", text)
