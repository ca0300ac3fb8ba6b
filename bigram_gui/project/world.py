"""What a project holds for making names, besides its lists and the settings in view."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bigram_gui.core.errors import BigramError
from bigram_gui.kinds.recipe import new_id
from bigram_gui.project.name_patterns import Pattern, key_of
from bigram_gui.project.name_settings import NameSettings


@dataclass(frozen=True)
class SavedPattern:
    text: str
    id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class World:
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

    def renaming_list(self, old: str, new: str) -> "World":
        """Patterns go on naming the same list."""
        world = self
        for saved in self.patterns:
            with suppress(BigramError):
                pattern = Pattern.read(saved.text)
                places = tuple(
                    replace(place, name=key_of(new)) if key_of(place.name) == key_of(old) else place
                    for place in pattern.places
                )
                world = world.with_pattern(replace(saved, text=str(Pattern(places, pattern.texts))))
        return world
