"""What a project holds for making names, besides its lists and the settings in view."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.kinds.recipe import new_id
from bigram_gui.project.name_patterns import Pattern, called, key_of
from bigram_gui.project.name_settings import NameSettings


@dataclass(frozen=True)
class SavedPattern:
    """A pattern that a project holds, and that is chosen like a list."""

    text: str
    id: str = field(default_factory=new_id)
    name: str = ""
    # Its text as the user wrote it, if a list has been renamed since. Its offers go by that.
    before_renaming: str = ""

    @property
    def title(self) -> str:
        return self.name or self.text


@dataclass(frozen=True)
class World:
    """A project's patterns, its names to avoid, and the settings that are out of view."""

    patterns: tuple[SavedPattern, ...] = ()
    pattern_id: str = ""  # of the one that names come from; "" for the chosen list
    # Of each list and pattern that is out of view, by its id, unless they are the defaults.
    settings: Mapping[str, NameSettings] = field(default_factory=dict)
    avoided: tuple[str, ...] = ()  # names that are in use elsewhere

    @property
    def pattern(self) -> SavedPattern | None:
        return next((each for each in self.patterns if each.id == self.pattern_id), None)

    def with_pattern(self, new: SavedPattern) -> "World":
        """In place of the one with its id, if there is one."""
        by_id = {each.id: each for each in (*self.patterns, new)}
        return replace(self, patterns=tuple(by_id.values()))

    def without(self, source_id: str) -> "World":
        """With nothing left of this list or pattern."""
        patterns = tuple(each for each in self.patterns if each.id != source_id)
        settings = {key: each for key, each in self.settings.items() if key != source_id}
        return replace(self, patterns=patterns, settings=settings)

    def renaming_list(self, old: str, new: str, names: Sequence[str]) -> "World":
        """Patterns go on naming the same list or pattern. `names` are those of the others."""
        world = self
        for saved in self.patterns:
            with suppress(BigramError):
                pattern = Pattern.read(saved.text)
                fields = tuple(
                    replace(each, name=key_of(new))
                    if called(each.name, [*{*names, old}]) == [old] and not each.alternatives
                    else each
                    for each in pattern.fields
                )
                if fields != pattern.fields:
                    text, first = str(Pattern(fields, pattern.texts)), saved.before_renaming
                    renamed = replace(saved, text=text, before_renaming=first or saved.text)
                    world = world.with_pattern(renamed)
        return world

    def naming_pattern(self, pattern_id: str, name: str, lists: Sequence[str]) -> "World":
        """With no name, a pattern goes by its text. `lists` are the names of the lists."""
        name = " ".join(name.split())
        others = [*lists, *(each.name for each in self.patterns if each.id != pattern_id)]
        if name and key_of(name) in map(key_of, filter(None, others)):
            raise BigramError(f"{quoted(name)} is the name of another list or pattern.")
        old = next(each for each in self.patterns if each.id == pattern_id)
        world = self.with_pattern(replace(old, name=name))
        return world.renaming_list(old.name, name, others) if name and old.name else world
