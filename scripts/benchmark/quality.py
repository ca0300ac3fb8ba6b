"""How well the default models do on words that they have never seen."""

from collections.abc import Iterator
from pathlib import Path

from bigram_gui import MLP, Blend, Counts, KneserNey
from bigram_gui.core.progress import finish
from bigram_gui.paths import DATA
from scripts.benchmark.measure import Row, read, split_files

_PUBLIC_AIMS = {"mlp": 1.96, "blend": 1.90}


def rows(split: Path) -> Iterator[Row]:
    datasets = {"public split": read(*split_files(split))} if split.is_dir() else {}
    datasets["leak-free split"] = finish(read(DATA / "names.txt").with_validation())
    for name, dataset in datasets.items():
        models = [finish(recipe.fit(dataset)) for recipe in (Counts(), KneserNey(), MLP())]
        for fitted in (*models, finish(Blend().built_on(models[-1]))):
            nll = finish(fitted.test_nll())
            assert nll is not None
            aim = _PUBLIC_AIMS.get(fitted.recipe.kind) if dataset.given_parts else None
            measured = f"{nll:.4f}" + f", in {fitted.seconds:.0f} s" * fitted.trained
            work = f"Test NLL on the {name}: {fitted.name}"
            yield Row(work, measured, f"{aim:.2f}", nll <= aim) if aim else Row(work, measured)
