"""Changing how much each word of a list counts, without reading it again."""

from dataclasses import replace

from bigram_gui.core.measures.weighting import Weighting, weighed
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import build_dataset
from bigram_gui.core.text.reading import ReadOptions
from bigram_gui.project.edits import rewrite
from bigram_gui.project.project import ListEdit, ProjectList


def reweigh(words: ProjectList, weighting: Weighting) -> Task[ListEdit]:
    """Change a list's weighting. Count models are counted again, and networks stay as they are."""

    def chosen(options: ReadOptions) -> ReadOptions:
        return replace(options, weighting=weighting.scheme, rescale_weights=weighting.rescale)

    yield Progress("Weighing")
    listed = weighed(words.dataset.listed, weighting)
    dataset = yield from build_dataset(listed, words.dataset.vocabulary.spelling)
    reading = replace(words.reading, options=chosen(words.reading.options))
    origin = words.origin and replace(words.origin, options=chosen(words.origin.options))
    move = yield from rewrite(words, dataset, reading, origin)
    # The choice is kept even where it changes no weight, as in a list with no repeats.
    return lambda now: replace(move(now), reading=reading, origin=origin)
