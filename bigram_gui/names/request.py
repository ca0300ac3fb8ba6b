"""A request for names, and the request that a project's Names tab stands for."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import finish
from bigram_gui.core.setting import settings_of
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.kinds.counts import Counts
from bigram_gui.project.name_patterns import Pattern, called, key_of
from bigram_gui.project.name_settings import Feedback, NameSettings
from bigram_gui.project.project import Project, ProjectList

_BUILT_IN_KEYS = {each.title: key for key, each in BUILT_IN.items()}


@dataclass(frozen=True)
class NameList:
    """A list that names may come from."""

    name: str
    dataset: Dataset
    read_from: str = ""  # a file's name, or a built-in list's title, whatever it is called now
    weight: float = 1.0
    # Its own, which count where a pattern names it.
    settings: NameSettings = field(default_factory=NameSettings)
    feedback: Feedback = field(default_factory=Feedback)

    @property
    def built_in_key(self) -> str:
        """Such as `elves`, or "" for a list of the user's."""
        return _BUILT_IN_KEYS.get(self.read_from, "")

    @property
    def key(self) -> str:
        """What a pattern calls it. A built-in list keeps its key until the user renames it."""
        return (self.name == self.read_from and self.built_in_key) or key_of(self.name)


@dataclass(frozen=True)
class NameRequest:
    """All that a batch of names depends on. `making.make_names` answers it."""

    lists: Sequence[NameList]  # to blend or join. With a pattern, those that it may name
    settings: NameSettings
    feedback: Feedback = field(default_factory=Feedback)
    pattern: str | None = None
    kept_by_pattern: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by its name

    def list_called(self, name: str) -> NameList | None:
        """The one of its lists that a pattern means by this name."""
        meant = called(name, [each.name for each in self.lists])
        if len(meant) > 1:
            raise BigramError(
                f"In a pattern, {quoted(name)} could mean two lists. Rename one of them."
            )
        found = [each for each in self.lists if each.name in meant]
        found += [each for each in self.lists if each.built_in_key == key_of(name)]
        return found[0] if found else None

    def kept_from(self, name: str) -> Sequence[str]:
        """The kept names of the list or the pattern that `{*name}` means."""
        if own := self.list_called(name):
            return own.feedback.kept
        meant = called(name, list(self.kept_by_pattern))
        return self.kept_by_pattern[meant[0]] if meant else ()


def request_of(project: Project, *, more: bool) -> NameRequest:
    """What the Names tab asks for: its first names or, with `more`, names that it has not shown.

    The first names for some settings are their best, whatever other settings gave on the way.
    """
    feedback = feedback_on(project, source_of(project))
    feedback = feedback if more else replace(feedback, shown=())
    if pattern := project.world.pattern:
        return replace(pattern_request(project, pattern.text), feedback=feedback)
    lists = [_name_list(project, words, weight) for words, weight in mixed_lists(project)]
    return NameRequest(lists, project.naming, feedback)


def pattern_request(project: Project, text: str) -> NameRequest:
    """A request for a pattern, by its text or its name. A saved one brings settings and marks."""
    patterns = project.world.patterns
    text = next((each.text for each in patterns if each.title == text), text)
    same = [each.id for each in (project.world.pattern, *patterns) if each and each.text == text]
    source = same[0] if same else "no pattern"
    kept = {each.name: feedback_on(project, each.id).kept for each in patterns if each.name}
    settings, feedback = project.naming_of(source), feedback_on(project, source)
    return NameRequest(all_lists(project), settings, feedback, text, kept)


def lists_of_pattern(request: NameRequest, marks: Collection[str] = ("", "=")) -> list[NameList]:
    """The user's lists that a request's pattern names with one of these marks."""
    with suppress(BigramError):  # making the names will say what is wrong
        fields = [each for each in Pattern.read(request.pattern or "").fields if each.takes_a_list]
        found = [request.list_called(each.name) for each in fields if each.mark in marks]
        return [each for each in found if each]
    return []


def inherited_settings(request: NameRequest) -> str:
    """Say which settings of its lists shape a pattern's names, as its own form cannot."""
    usual, notes = NameSettings().values(), {}
    for each in lists_of_pattern(request, marks=[""]):
        values = each.settings.values()
        changed = [s for s in settings_of(NameSettings) if values[s.name] != usual[s.name]]
        if labels := [quoted(s.label) for s in changed if s.in_form]:
            notes[each.name] = f"{each.name} brings its own setting of {listed(labels)}."
    return " ".join(notes.values())


def question_of(project: Project) -> tuple[object, ...]:
    """What an offer answers. Marks are no part of it: they steer the next names, not these.

    Saved offers are found by the digest of this, so what it holds for old work cannot change.
    """
    request, saved = request_of(project, more=False), project.world.pattern
    lists, kept = list(request.lists), []
    if saved:
        lists = lists_of_pattern(request)
        with suppress(BigramError):  # making the names will say what is wrong
            fields = Pattern.read(saved.text).fields
            kept = [request.kept_from(each.name) for each in fields if each.mark == "*"]
    used = [(each.dataset, each.weight, each.settings) for each in lists]
    text = saved and (saved.before_renaming or saved.text)
    return source_of(project), used, text, request.settings, project.world.avoided, *kept


def is_as_it_started(project: Project) -> bool:
    """Whether a project holds only the start-up list, and nothing has been done with that."""
    words = project.chosen
    is_built_in = words.name == words.reading.name == BUILT_IN["names"].title
    usual = finish(Counts().resolved(words.dataset)) if is_built_in else None
    has_no_work = [each.recipe for each in words.models] == [usual] and not words.experiments
    browsed = replace(project, names=replace(project.names, asked_for_more=0))
    return has_no_work and not words.dataset.validation and browsed == Project.of(words)


def mixed_lists(project: Project) -> list[tuple[ProjectList, float]]:
    """The lists that names come from, with their weights: the mix, or else the current list."""
    shares = [(project.find(share.list_id), share.weight) for share in project.naming.mix]
    return [(words, weight) for words, weight in shares if words] or [(project.chosen, 1.0)]


def source_of(project: Project) -> str:
    """What a name that is made now has as its source: the id of its pattern, or of its lists."""
    return project.world.pattern_id or " ".join(words.id for words, _ in mixed_lists(project))


def all_lists(project: Project) -> list[NameList]:
    """Each of the project's lists, with its own settings and marks."""
    return [_name_list(project, words, 1.0) for words in project.lists]


def _name_list(project: Project, words: ProjectList, weight: float) -> NameList:
    settings, feedback = project.naming_of(words.id), feedback_on(project, words.id)
    return NameList(words.name, words.dataset, words.reading.name, weight, settings, feedback)


def feedback_on(project: Project, source: str) -> Feedback:
    """What the user has seen and judged of one list, mix or pattern."""
    picks = project.names
    kept, rejected = picks.having("kept"), picks.having("rejected")
    return Feedback(
        shown=[pick.text for pick in picks.ever_offered if pick.source == source],
        kept=[pick.text for pick in kept if pick.source == source],
        rejected=[pick.text for pick in rejected if pick.source == source],
        taken=[*(pick.text for pick in kept), *project.world.avoided],
        refused=[pick.text for pick in rejected],
    )
