"""The lists that come with the app."""

from dataclasses import dataclass, field, replace

from bigram_gui.core.text.reading import AS_IT_IS, ReadOptions, Source, open_source
from bigram_gui.paths import DATA


@dataclass(frozen=True)
class BuiltIn:
    title: str
    file: str
    options: ReadOptions = field(default=AS_IT_IS)

    def source(self) -> Source:
        return replace(open_source(DATA / self.file), name=self.title)


BUILT_IN = {
    "names": BuiltIn("US names 2018", "names.txt"),
    "towns": BuiltIn("British towns", "towns.txt"),
    "english": BuiltIn("English words", "english.txt"),
    "phonemes": BuiltIn(
        "English pronunciations",
        "phonemes.txt",
        replace(AS_IT_IS, tokens="spaces", keep_case=True),
    ),
}
