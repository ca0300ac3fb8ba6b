"""The lists that come with the app: four large ones, and many small styles to make names in."""

from dataclasses import dataclass, field, replace

from bigram_gui.core.text.reading import AS_IT_IS, ReadOptions, Source, open_source
from bigram_gui.paths import DATA

LARGE, PLACES, PEOPLE, THINGS = "Large lists", "Places", "People", "Myth and science"


@dataclass(frozen=True)
class BuiltIn:
    title: str
    file: str
    options: ReadOptions = field(default=AS_IT_IS)
    group: str = LARGE
    origin: str = ""  # what scripts/make_styles.py looks up, such as a country's code

    def source(self) -> Source:
        return replace(open_source(DATA / self.file), name=self.title)


LARGE_LISTS = {
    "names": BuiltIn("US names 2018", "names.txt"),
    "towns": BuiltIn("British towns", "towns.txt"),
    "english": BuiltIn("English words", "english.txt"),
    "phonemes": BuiltIn(
        "English pronunciations",
        "phonemes.txt",
        replace(AS_IT_IS, tokens="spaces", keep_case=True),
    ),
}

_COUNTRIES = {
    "American": "US",
    "Australian": "AU",
    "Brazilian": "BR",
    "Chinese": "CN",
    "Dutch": "NL",
    "Finnish": "FI",
    "French": "FR",
    "German": "DE",
    "Greek": "GR",
    "Indian": "IN",
    "Iranian": "IR",
    "Irish": "IE",
    "Italian": "IT",
    "Japanese": "JP",
    "Mexican": "MX",
    "Nigerian": "NG",
    "Norwegian": "NO",
    "Polish": "PL",
    "Russian": "RU",
    "Spanish": "ES",
    "Swedish": "SE",
    "Turkish": "TR",
}
_LANGUAGES = {
    "Dutch": "nl",
    "English": "en_US",
    "Finnish": "fi",
    "French": "fr",
    "German": "de",
    "Greek": "el",
    "Icelandic": "is",
    "Indian": "en_IN",
    "Irish": "ga",
    "Italian": "it",
    "Kenyan": "en_KE",
    "Polish": "pl",
    "Russian": "ru",
    "Spanish": "es",
    "Swedish": "sv",
    "Turkish": "tr",
}
_PARTS = {"women": "women's names", "men": "men's names", "surnames": "surnames"}
_THINGS = {
    "gods": ("Gods and goddesses", "deity 09528550"),
    "dinosaurs": ("Dinosaurs", "dinosaur 01702472"),
    "birds": ("Genera of birds", "bird genus 01509816"),
    "plants": ("Genera of plants", "dicot genus 11587862"),
    "minerals": ("Minerals", "mineral 14686753"),
    "medicines": ("Brands of medicine", "medicine 03745652"),
}


def _styles() -> dict[str, BuiltIn]:
    rows = [
        (f"{adjective.lower()}-{part}", f"{adjective} {noun}", PEOPLE, f"{language} {part}")
        for adjective, language in _LANGUAGES.items()
        for part, noun in _PARTS.items()
    ]
    rows += [
        (f"{adjective.lower()}-places", f"{adjective} places", PLACES, country)
        for adjective, country in _COUNTRIES.items()
    ]
    rows += [(key, title, THINGS, origin) for key, (title, origin) in _THINGS.items()]
    return {
        key: BuiltIn(title, f"styles/{key}.txt", AS_IT_IS, group, origin)
        for key, title, group, origin in rows
    }


STYLES = _styles()
BUILT_IN = LARGE_LISTS | STYLES


def matching(query: str) -> list[str]:
    """The keys of the lists where each word of the query starts a word of the title or group."""
    found = []
    for key, built_in in BUILT_IN.items():
        words = f"{built_in.title} {built_in.group} {key.replace('-', ' ')}".lower().split()
        wanted = query.lower().replace("-", " ").replace("’", "'").split()
        if all(any(word.startswith(start) for word in words) for start in wanted):
            found.append(key)
    return found
