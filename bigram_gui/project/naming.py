"""Names from a project's lists, for the window, the command line and Python alike."""

from collections.abc import Collection, Sequence
from weakref import WeakKeyDictionary

from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.names.making import Names, make_names
from bigram_gui.core.sampling.names.settings import NameSettings
from bigram_gui.core.sampling.names.style import Style, learn_style
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.kinds.starter import adapt
from bigram_gui.project.project import Project, ProjectList

# A style takes a moment to learn, and is good for as long as its words are: those of the list,
# and those of its held-out files.
_styles: WeakKeyDictionary[WordList, dict[tuple[WordList, ...], Style]] = WeakKeyDictionary()


def mixed_lists(project: Project) -> list[tuple[ProjectList, float]]:
    """The lists that names come from, with their weights: the mix, or else the current list."""
    shares = [(project.find(share.list_id), share.weight) for share in project.naming.mix]
    return [(words, weight) for words, weight in shares if words] or [(project.chosen, 1.0)]


def styles_of(datasets: Sequence[Dataset]) -> Task[list[Style]]:
    styles = []
    for dataset in datasets:
        learned = _styles.setdefault(dataset.listed, {})
        if dataset.given_parts not in learned:
            learned[dataset.given_parts] = yield from learn_style(dataset, adapt)
        styles.append(learned[dataset.given_parts])
    return styles


def names_from(
    lists: Sequence[tuple[Dataset, float]], settings: NameSettings, shown: Collection[str] = ()
) -> Task[Names]:
    styles = yield from styles_of([dataset for dataset, _ in lists])
    weighted = [(style, weight) for style, (_, weight) in zip(styles, lists, strict=True)]
    return (yield from make_names(weighted, settings, shown))
