"""One function for each command."""

import sys
from argparse import Namespace
from dataclasses import asdict, fields, replace

from bigram_gui.cli.loading import MODEL_OPTIONS, given, load_dataset, load_work, with_validation
from bigram_gui.cli.terminal import note, print_json, print_lines, print_table, run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.measures.oddities import rare_tokens
from bigram_gui.core.measures.scoring import UNITS, perplexity, score_word, score_words
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.views.tables import Tables
from bigram_gui.files.atomic import write_text
from bigram_gui.files.exports.arpa import arpa_lines
from bigram_gui.files.exports.notebook import as_notebook, bigram_script
from bigram_gui.files.exports.tables import table_rows, write_csv, write_npy
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.saved.project_file import Work, save_work
from bigram_gui.files.shortcut import add_shortcut, remove_shortcut
from bigram_gui.files.spreadsheet_text import csv_lines
from bigram_gui.recipes import fitting
from bigram_gui.recipes.comparison import summarise
from bigram_gui.recipes.settings import Counts
from bigram_gui.recipes.sweep import best_of_each_kind, sweep_counts

EXPORT_FORMATS = ("csv", "npy", "arpa", "notebook", "script")


def words(args: Namespace) -> None:
    listed_words = load_dataset(args)[0].listed.words
    if args.json:
        print_json({"words": list(listed_words)})
    else:
        print_lines(listed_words)


def info(args: Namespace) -> None:
    dataset, reading = load_dataset(args)
    facts: dict[str, object] = dict(dataset.facts())
    if dataset.validation:
        parts = {"train": dataset.train, "validation": dataset.validation, "test": dataset.test}
        facts |= {f"{name}_distinct": len(part) for name, part in parts.items() if part}
    facts["read_as"] = "; ".join(reading.summary())
    rare = rare_tokens(dataset)
    if args.json:
        print_json(facts | {"rare_tokens": {token.label: token.words for token in rare}})
        return
    print_table(list(facts.items()))
    for token in rare:
        note(f"{quoted(token.label)} is very rare: only in {listed([*map(quoted, token.words)])}.")


def fit(args: Namespace) -> None:
    work = load_work(args)
    fitted = work.models[work.current]
    losses = {
        "model": fitted.name,
        "train_nll": fitted.train_nll,
        "loss": fitted.loss,
        "validation_nll": fitted.validation_nll,
        "test_nll": run(fitted.test_nll()),
        "seconds": fitted.seconds,
    }
    if args.output:
        run(save_work(work, args.output))
    if fitted.model.context > 1 and fitted.validation_nll is None:
        note("A longer context can memorise its training words. Add --holdout to judge it.")
    present = {name: value for name, value in losses.items() if value is not None}
    if args.json:
        print_json(present)
    else:
        print_table(list(present.items()))


def _tables(work: Work, view: str | None) -> tuple[Tables, str]:
    fitted = work.models[work.current]
    smoothings = (m.recipe.smoothing for m in work.models if isinstance(m.recipe, Counts))
    tables = run(fitting.tables_of(fitted.model, fitted.dataset, next(smoothings, 1.0)))
    view = view or ("counts" if isinstance(fitted.recipe, Counts) else "probabilities")
    if not tables.offers(view):
        raise BigramError(f"--show {view} needs a network: --model neural or --model mlp.")
    return tables, view


def table(args: Namespace) -> None:
    tables, view = _tables(load_work(args), args.show)
    rows = table_rows(tables, view, tables.all_contexts())
    if args.json:
        print_json(
            {"tokens": next(rows)[1:], "rows": [{"context": r[0], "values": r[1:]} for r in rows]}
        )
    else:
        sys.stdout.writelines(csv_lines(rows))


def sample(args: Namespace) -> None:
    chosen = given(args, (field.name for field in fields(SampleSettings)))
    SampleSettings(**chosen)  # refuse a mistake before a long fit
    work = load_work(args)
    samples = run(
        sample_words(work.models[work.current].model, work.dataset, replace(work.sampler, **chosen))
    )
    if args.json:
        rows = zip(samples.words, samples.nll.tolist(), samples.cut.tolist(), strict=True)
        real = work.dataset.part_of
        found = [{"word": w, "nll": nll, "new": w not in real, "cut": cut} for w, nll, cut in rows]
        print_json({"words": found, "shortfall": samples.shortfall})
    else:
        print_lines(samples.words)
    if cut_words := int(samples.cut.sum()):
        note(f"{cut_words:,} of the words ran on, and were cut at {MAX_WORD_TOKENS} tokens.")
    if not samples.words:
        raise BigramError(samples.shortfall)
    note(samples.shortfall)


def score(args: Namespace) -> None:
    if bool(args.words) == bool(args.file):
        raise BigramError("Give either the words to score, or --file FILE.")
    layout = {"column": args.file_column}
    if args.file and not args.data:  # the only file in play, so these options are about it
        names = ["column", "encoding", "skip_lines", "header", "separator", "sheet"]
        layout = given(args, names) | ({"column": args.file_column} if args.file_column else {})
        vars(args).update(dict.fromkeys(names))
    source = open_source(args.file) if args.file else None
    work = load_work(args)
    model, typed = work.models[work.current].model, args.words
    if source:
        try:
            options = ReadOptions(**layout, **asdict(model.vocabulary.spelling))
            listed_words, reading = run(read_words(source, options))
        except AmbiguousFile as error:
            flag = "--file-column" if args.data else "--column"
            raise BigramError(str(error).replace("--column", flag)) from error
        typed = listed_words.words
        for text in reading.notes:
            note(f"{source.name}: {text}")
    scores = run(score_words(model, typed))
    if args.words and len(scores.problems) == len(typed):
        raise BigramError(f"Cannot score {quoted(typed[0])}: {scores.problems[0]}")
    unit, rows = UNITS[args.unit], []
    for row, word in enumerate(scores.words):
        nll, total = float(scores.nll[row]), float(scores.totals[row])
        problem = scores.problems.get(row, "")
        if total == float("inf"):
            problem = score_word(model, word).why_infinite(model.vocabulary)
        rows.append(
            {"word": word, "nll": nll / unit, "total": total / unit}
            | {"perplexity": float(perplexity(nll)), "note": problem}
        )
    if args.json:
        print_json({"unit": args.unit, "words": rows})
    else:
        print_table([list(rows[0]), *(list(row.values()) for row in rows)])
    if scores.problems:
        note(f"No score for {len(scores.problems):,} of the words; each one's row says why.")


def compare(args: Namespace) -> None:
    """Saved work's models, or else the bigram, the best count models and any model asked for."""
    work = load_work(args)
    dataset, models = work.dataset, list(work.models)
    if not args.open:
        dataset = with_validation(dataset)
        asked = [models[0].recipe] if given(args, MODEL_OPTIONS) else []
        recipes = [
            Counts(),
            *(trial.recipe for trial in best_of_each_kind(run(sweep_counts(dataset)))),
        ]
        ready = {m.recipe: m for m in models if m.dataset is dataset}
        models = [
            ready.get(r) or run(fitting.fit(r, dataset)) for r in dict.fromkeys(recipes + asked)
        ]
    seed = work.sampler.seed if args.seed is None else args.seed
    rows = [asdict(run(summarise(fitted, dataset, seed, args.show_test))) for fitted in models]
    for row in rows:
        if not args.show_test:
            del row["test_nll"]
    if args.json:
        print_json({"models": rows})
    else:
        lines = ([*(row | {"samples": ", ".join(row["samples"])}).values()] for row in rows)
        print_table([list(rows[0]), *lines])


def export(args: Namespace) -> None:
    work = load_work(args)
    if args.format == "arpa":
        run(write_text(args.output, arpa_lines(work.models[work.current].model)))
    elif args.format in ("notebook", "script"):
        script = bigram_script(work.dataset, work.current_first, work.sampler)
        run(write_text(args.output, [script if args.format == "script" else as_notebook(script)]))
    else:
        tables, view = _tables(work, args.show)
        contexts = tables.all_contexts()
        if args.format == "npy":
            run(write_npy(args.output, tables, view, contexts))
        else:
            run(write_csv(args.output, table_rows(tables, view, contexts)))


def shortcut(args: Namespace) -> None:
    if not args.remove:
        print(f"Added {run(add_shortcut())}")
    elif removed := run(remove_shortcut()):
        print(f"Removed {removed}")
    else:
        print("There was no launcher to remove.")
