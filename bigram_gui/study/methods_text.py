"""A methods record as text, or as JSON."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from bigram_gui.core.errors import counted
from bigram_gui.core.progress import Task, finish
from bigram_gui.core.text.fingerprint import sha256_of
from bigram_gui.files.atomic import write_text
from bigram_gui.files.lists.built_in import built_ins_named
from bigram_gui.files.lists.loading import load
from bigram_gui.study.lexicon import MEASURES
from bigram_gui.study.methods import Record
from bigram_gui.study.paragraph import means_in, paragraph
from bigram_gui.study.pseudowords.real_words import stray_rule

_SUMMARIES = {
    "ratings": (
        "Pearson's r, and Spearman's ρ with mean ranks for ties. The 95 % intervals are by "
        "Fisher's z, with the variance 1 / (n − 3) for r and (1 + ρ² / 2) / (n − 3) for ρ."
    ),
    "conditions": "The mean, the sample standard deviation (n − 1) and the range in each.",
}


def record_writers(
    paths: Iterable[Path], record: Record, table: Path | None
) -> dict[Path, Callable[[Path], Task[None]]]:
    """What writes a record to each path. The record names its table, where that is a file."""
    whole = completed(record) | ({"table": table.name} if table else {})
    return dict.fromkeys(paths, partial(write_record, record=whole))


def completed(record: Record) -> Record:
    """A record with the source of its list and, for stimuli, the paragraph for a paper."""
    whole = record | {"list": record["list"] | _source(record["list"])}
    if "matching" in whole or "pseudowords" in whole:
        whole["paragraph"] = paragraph(whole)
    return whole


def _source(words: Record) -> Record:
    """Where built-in words come from, and whether they are still as this version has them."""
    if not (found := built_ins_named(words["read_from"])):
        return {}
    dataset, _ = finish(load(found[0].source(), found[0].options))
    return {
        "source": "; ".join(dict.fromkeys(each.credit for each in found)),
        "as_built_in": sha256_of(dataset.listed.words) == words["sha256"],
    }


def write_record(path: Path, record: Record) -> Task[None]:
    """As JSON if the name ends in .json, else as text."""
    if path.suffix.lower() == ".json":
        return write_text(path, [json.dumps(record, ensure_ascii=False, indent=2), "\n"])
    return write_text(path, [record_text(record)])


def record_text(record: Record) -> str:
    """A whole record as lines of text."""
    return "".join(f"{line}\n" for line in _lines(record))


def methods_text(record: Record) -> str:
    """The paragraph of a completed record, and the command below it."""
    again = "This command makes the same set again"
    if record.get("needs"):
        again += f", from the project as it is now, saved as {record['needs']}"
    return f"{record['paragraph']}\n\n{again}:\n\n{record['command']}"


def _lines(record: Record) -> Iterator[str]:
    yield f"Made with {record['app']} {record['version']}."
    if "table" in record:
        yield f"This is the record of {record['table']}."
    yield ""
    if "paragraph" in record:
        yield from (methods_text(record), "")
    yield from _list_lines(record)
    for model in record["models"]:
        yield from _model_lines(model)
    yield from _item_lines(record)
    if "matching" in record:
        yield from _matching_lines(record["matching"])
    if "pseudowords" in record:
        yield from _pseudoword_lines(record["pseudowords"])
    yield ""
    yield from _measure_lines(record)
    if record["references"]:
        yield ""
        yield "References:"
        for reference in record["references"]:
            yield f"  {reference}"


def _list_lines(record: Record) -> Iterator[str]:
    words, weighting = record["list"], record["weighting"]
    size = f"{counted(words['words'], 'word')}, {words['distinct']:,} distinct"
    yield f"List: {words['name']}; {size}."
    if "source" in words:
        yield f"  Source: {words['source']}."
        built_in = f"the list that is built into {record['app']} {record['version']}"
        yield f"  It {'is' if words['as_built_in'] else 'differs from'} {built_in}."
    yield f"  SHA-256 of its words as read, one a line: {words['sha256']}"
    if "counts_sha256" in words:
        yield f"  SHA-256 of their counts: {words['counts_sha256']}"
    yield f"  Read as: {'; '.join(words['read_as'])}."
    yield f"  Spelling: {_settings(words['spelling'])}."
    yield f"  Weighting: {weighting['meaning']}; mean weight {weighting['mean_weight']:.4g}."
    if weighting["scale"] != 1:
        scale = f"{weighting['scale']:.6g}"
        yield f"  The frequencies are not whole counts, so they were first multiplied by {scale}."
    if weighting["weightless"]:
        yield (
            f"  Weight 0: {counted(weighting['weightless'], 'distinct word')}. Such words are real "
            "words and neighbours, but add nothing to a model or a positional score."
        )
    yield f"  Split: {_split(record['split'])}."
    for part in ("validation", "test"):
        if checksum := record["split"].get(f"{part}_sha256"):
            yield f"  SHA-256 of the distinct {part} words, sorted: {checksum}"


def _model_lines(model: Record) -> Iterator[str]:
    yield f"Model: {model['name']}. {model['about']}"
    if model["context"] is None:
        yield "  It predicts each token, and the word's end, from all of the word so far."
    else:
        before = counted(model["context"], "token")
        order = "" if "training" in model else f": an n-gram with n = {model['context'] + 1}"
        yield f"  It predicts each token, and the word's end, from the {before} before{order}."
    yield f"  Kind: {model['kind']}, with {_settings(model['settings'])}."
    for context, discounts in enumerate(model.get("discounts", [])):
        shown = ", ".join(f"{discount:.4f}" for discount in discounts)
        yield f"  Kneser-Ney's discounts for {context + 1}-grams seen 1, 2 and 3+ times: {shown}."
    yield f"  Column: {model['column']}. Fitted with {_split(model['split'])}."
    if "training" in model:
        for training in (*model.get("other_training", []), model["training"]):
            yield from _training_lines(training)
    if "shares" in model:
        shares = ", ".join(f"{share:.4f}" for share in model["shares"])
        yield f"  Shares of its parts, with the counts last: {shares}."
    if "each_word_once" in model:
        yield "  It counts each distinct word of the list once, whatever the list's weighting."
    if "lost_words" in model:
        yield "  It was trained on an earlier list, some of whose words have since been removed."
    if "earlier_list" in model:
        earlier = _settings(model["earlier_list"])
        yield f"  It was trained before the list or its weighting changed, on: {earlier}."


def _training_lines(run: Record) -> Iterator[str]:
    steps = counted(run["steps"], "step")
    if run["steps"] < run["steps_planned"]:
        steps += f" of the {run['steps_planned']:,} planned, and then stopped"
    yield f"  Trained for {steps}; the weights are those of step {run['kept_step']:,}."
    if len(run["legs"]) > 1:
        yield "  The run was changed on its way, so one unbroken run gives another model:"
        for leg in run["legs"]:
            plan = f"a plan from step {leg['first']:,} to {leg['last']:,}"
            yield f"    From step {leg['start']:,}: the rate {leg['rate']:g}, in {plan}."


def _item_lines(record: Record) -> Iterator[str]:
    items = record["items"]
    yield f"Items: {items['name']}; {counted(items['rows'], 'row')}, from “{items['column']}”."
    yield f"  SHA-256 of that column, one cell a line: {items['sha256']}"
    for name, method in _SUMMARIES.items():
        if name in record:
            yield f"{name.capitalize()}: from “{record[name]['column']}”. {method}"
            yield "  An item's rows are averaged first. Missing and infinite values are left out."
            yield f"  SHA-256 of that column, one cell a line: {record[name]['sha256']}"


def _pseudoword_lines(made: Record) -> Iterator[str]:
    yield f"Pseudowords: {made['per_word']} for each word."
    yield f"  The seed is {made['seed']}, for the order of any trials too."
    yield (
        "  Each has its word's length in tokens and its number of syllables, only runs of "
        "consonants and vowels that the list has, and no inflectional ending that its word lacks."
    )
    yield "  It was chosen for being close to its word in mean NLL and in its number of neighbours."
    yield f"  A match is good if the two mean NLLs differ by at most {made['good_gap']} nats."
    if made["match_neighbours"]:
        leeway = f"1 or {100 * made['good_neighbour_share']:g} % of the word's, whichever is more"
        yield f"  Their numbers of neighbours must also differ by at most {leeway}."
    always = "" if made["match_pattern"] else ", unless that left too few"
    vowels = " ".join(made["vowels"]) or "none"
    yield f"  Consonants and vowels are in the same places{always}. Vowels: {vowels}."
    if made["share"] is None:
        yield "  About two thirds of the tokens stay in place, or fewer where the match needs it."
    else:
        yield (
            f"  {100 * made['share']:g} % of the tokens stay in place, to the nearest whole token "
            "but never all. The others change."
        )
    yield "  None is in the list or among the items, is used twice, or is a known offensive word."
    for each in made["checked_against"]:
        size = f"; {each['words']:,} words" if each["words"] else ""
        yield f"  Checked against {each['name']}{size}, from {each['source']}."
    if rule := stray_rule([each["name"] for each in made["checked_against"]]):
        yield f"  {rule}"
    yield "  None is a real word with other accents or another ending, a clipping, or a compound."
    for other in made["also_not_in"]:
        size = counted(other["words"], "word") if other["words"] else "a Hunspell dictionary"
        yield f"  None is in {other['name']}; {size}, with SHA-256 {other['sha256']}"
    yield from _choice_lines(made)


def _choice_lines(made: Record) -> Iterator[str]:
    for choice in ("kept", "rejected", "redrawn"):
        if made.get(choice):
            yield f"  {choice.capitalize()} by hand: {'; '.join(made[choice])}."


def _matching_lines(made: Record) -> Iterator[str]:
    conditions = made["conditions"]
    column = f" in “{conditions['column']}”" if conditions else ""
    yield f"Matched lists: {made['count']:,} of each condition{column}."
    yield f"  The seed is {made['seed']}."
    if conditions:
        yield f"  SHA-256 of that column, one cell a line: {conditions['sha256']}"
    for row in made["balance"]:
        yield f"  {row['variable']}: {means_in(row)}."
    yield from _choice_lines(made)
    for note in made["notes"]:
        yield f"  {note}"


def _measure_lines(record: Record) -> Iterator[str]:
    measures = record["measures"]
    yield f"Measures (NLL is in {record['unit']}):"
    for name, meaning in measures.items():
        yield f"  {name}: {meaning}"
    if measures.keys() & MEASURES.keys():
        yield "  The measures that need no model use every word of the list, held out or not."
    if any(name.startswith("positional") for name in measures):
        yield "  Positions count from the word's start, with no boundaries. Shares are by weight."
    for name, source in record["sources"].items():
        yield f"  The {name} are {source}."
    for name, heading in record["renamed"].items():
        yield f"  The sheet has a column {name} of its own, so ours is {heading}."


def _settings(values: Record) -> str:
    parts = []
    for name, value in values.items():
        shown = f"({_settings(value)})" if isinstance(value, dict) else value
        if isinstance(value, bool):
            shown = "yes" if value else "no"
        elif isinstance(value, list):
            shown = " and ".join(map(str, value)) or None
        parts.append(f"{name} = {'none' if shown is None else shown}")
    return ", ".join(parts)


def _split(split: Record) -> str:
    if split["kind"] == "none":
        return "no word held out"
    how = "given in files" if split["kind"] == "files" else f"drawn with seed {split['seed']}"
    if split.get("before_edits"):
        how += " from an earlier state of the list, and kept through its changes"
    return (
        f"{split['train']:,} training, {split['validation']:,} validation "
        f"and {split['test']:,} test words, {how}"
    )
