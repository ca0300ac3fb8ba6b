"""The paragraph on a study's materials, written from its methods record, for a paper."""

from collections.abc import Iterator

from bigram_gui.core.errors import counted, listed
from bigram_gui.study.methods import Record
from bigram_gui.study.pseudowords.real_words import stray_rule

_PHRASES = {
    "length": "length",
    "nll": "mean negative log-likelihood",
    "total_nll": "total negative log-likelihood",
    "neighbours": "number of neighbours",
    "old20": "OLD20",
    "zipf": "Zipf frequency",
    "neighbour_zipf": "neighbours' mean Zipf frequency",
    "coltheart_n": "Coltheart's N",
    "positional_segment": "positional segment probability",
    "positional_biphone": "positional biphone probability",
}
_CITED = {
    "old20": "Yarkoni et al., 2008",
    "zipf": "van Heuven et al., 2014",
    "coltheart_n": "Coltheart et al., 1977",
    "positional_segment": "Vitevitch & Luce, 2004",
    "positional_biphone": "Vitevitch & Luce, 2004",
}


def paragraph(record: Record) -> str:
    """The design, the lexicon, the rules and the balance, in whole sentences."""
    sentences = [*_lexicon(record)]
    if "matching" in record:
        sentences += _matching(record["matching"])
    if "pseudowords" in record:
        sentences += _pseudowords(record)
    if "trials" in record:
        sentences += _trials(record["trials"])
    return " ".join(sentences)


def means_in(row: Record) -> str:
    """One row of a balance, as "words, M = 5.75, SD = 1.26; pseudowords, …"."""
    return "; ".join(f"{name}: M = {mean}, SD = {sd}" for name, mean, sd in _moments(row))


def _moments(row: Record) -> list[tuple[str, str, str]]:
    """Each group's name, mean and SD in one row of a balance."""
    groups = [key.removeprefix("mean_") for key in row if key.startswith("mean_")]
    return [(name, _number(row[f"mean_{name}"]), _number(row[f"sd_{name}"])) for name in groups]


def _number(value: float | str | None) -> str:
    if value is None:
        return "none"
    return f"{round(float(value), 2) + 0.0:.2f}".replace("-", "−")


def _phrase(name: str) -> str:
    return _PHRASES.get(name, name)


def _lexicon(record: Record) -> Iterator[str]:
    words, model = record["list"], record["models"][0]
    source = f"; source: {words['source']}" if "source" in words else ""
    yield (
        f"The stimuli were made with {record['app']} {record['version']}, from the lexicon "
        f"“{words['name']}” ({words['distinct']:,} distinct words{source})."
    )
    if cited := [f"{_phrase(n)} ({by})" for n, by in _CITED.items() if n in _variables(record)]:
        yield f"We computed {listed(cited)}."
    if "neighbours" in _variables(record):
        yield "A neighbour was a word one substitution, insertion or deletion away."
    if frequencies := record["sources"].get("frequencies"):
        named = frequencies.partition(", by Robyn")[0]
        yield f"Frequencies were {named}{' (Speer, 2022)' * (named != frequencies)}."
    if {"nll", "total_nll"} & _variables(record):
        default = "a Kneser-Ney trigram model (Chen & Goodman, 1998) of the lexicon's words"
        yield f"Likelihoods came from {default if 'each_word_once' in model else model['name']}."


def _variables(record: Record) -> set[str]:
    parts = [record[part] for part in ("matching", "pseudowords") if part in record]
    return {row["variable"] for part in parts for row in part["balance"]}


def _matching(made: Record) -> Iterator[str]:
    pool = made["pool"]
    source = f"a pool of {pool['rows']:,} ({pool['name']})" if pool else "that lexicon"
    factors = [f"{_phrase(name)} ({'; '.join(levels)})" for name, levels in made["factors"].items()]
    factors += [f"list ({made['lists']} matched lists)"] * (made["lists"] > 1)
    yield (
        f"We chose {made['words']:,} words from {source}, {made['count']:,} for each of "
        f"{made['words'] // made['count']} conditions that "
        f"{'crossed' if len(factors) > 1 else 'differed in'} {listed(factors)}."
    )
    on = [*dict.fromkeys(_phrase(name.partition(" = ")[0]) for name in made["on"])]
    if made["within"]:
        limits = [f"{limit:g} in {_phrase(name)}" for name, limit in made["within"].items()]
        yield f"They were matched item by item, to within {listed(limits)} (seed {made['seed']})."
    elif on:
        yield (
            f"From random lists (seed {made['seed']}), words were swapped until the conditions "
            f"were as alike as could be found in the mean and the spread of {listed(on)}."
        )
    for row in made["balance"]:
        if row["variable"] in made["factors"]:
            means = "; ".join(f"{mean} (SD {sd}) for “{name}”" for name, mean, sd in _moments(row))
            yield f"Their {_phrase(row['variable'])} was as follows: {means}."
    compared = [row for row in made["balance"] if row["standardised_difference"] is not None]
    gaps = [
        f"{_number(abs(float(row['standardised_difference'])))} in {_phrase(row['variable'])}"
        + " within a range" * (row["variable"] in made["factors"])
        for row in compared
    ]
    if gaps:
        yield f"The largest standardised difference between two conditions was {listed(gaps)}."
    if rejected := len(made["rejected"]):
        yield f"We rejected {counted(rejected, 'word')} by hand and took the next best."


def _pseudowords(record: Record) -> Iterator[str]:
    made, count = record["pseudowords"], record["items"]["rows"]
    if own := count - record.get("matching", {}).get("words", 0):
        yield f"We supplied {counted(own, 'word')} of our own."
    share = "about two thirds" if made["share"] is None else f"{100 * made['share']:g} %"
    tokens = "symbols" if record["list"]["spelling"]["tokens"] in ("spaces", "dots") else "letters"
    nuclei = "syllables" if tokens == "symbols" else "written syllables, or runs of vowel letters"
    yield (
        f"For each word we generated {counted(made['per_word'], 'pseudoword')} of the same length "
        f"and number of {nuclei} (seed {made['seed']}), which kept {share} of its {tokens} where "
        "that was possible, used only consonant and vowel clusters that occur in the lexicon, and "
        "was chosen for a close likelihood and number of neighbours."
    )
    lists = [
        "the lexicon",
        *(each["name"] for each in (*made["checked_against"], *made["also_not_in"])),
    ]
    yield (
        f"A candidate was discarded if it was in {listed(lists).replace(' and ', ' or ')}, if it "
        "was an inflected, clipped or compounded form of a listed word, or if it was on a list of "
        "offensive words."
    )
    if rule := stray_rule([each["name"] for each in made["checked_against"]]):
        yield rule
    if replaced := len(made["rejected"]) + len(made["redrawn"]):
        yield f"We replaced {counted(replaced, 'pseudoword')} by hand with the next best."
    if "trials" in record and (lone := count - record["trials"]["words"]):
        yield f"We left out {counted(lone, 'word')} for which no pseudoword was found."
    figures = [
        f"{_phrase(row['variable'])} {listed([f'{m} ({sd})' for _, m, sd in _moments(row)])}, "
        f"d = {_number(row['standardised_difference'])}"
        for row in made["balance"]
    ]
    yield f"The means (SDs) of words and pseudowords were: {'; '.join(figures)}."


def _trials(made: Record) -> Iterator[str]:
    words, pseudowords = counted(made["words"], "word"), counted(made["pseudowords"], "pseudoword")
    stimuli = f"The {words} and {pseudowords}"
    if made["lists"] > 1:
        yield (
            f"{stimuli} were divided among {made['lists']} counterbalanced lists, so that no "
            "participant saw both a word and its pseudoword. Each list had half of each "
            "condition's words, chosen to be as like the other half as could be found."
        )
    rules = f"at most {counted(made['longest_run'], 'trial')} in a row of one kind"
    if apart := made["least_apart"]:
        rules += f", and each word at least {counted(apart, 'trial')} from its pseudoword"
    subject = "Each list was" if made["lists"] > 1 else f"{stimuli} were"
    yield f"{subject} put in a pseudorandom order, with {rules}."
