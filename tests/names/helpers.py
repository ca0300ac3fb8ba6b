from functools import cache

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import Filters
from bigram_gui.names.making import gather, maker_for
from bigram_gui.names.style import adapt, examples_of
from bigram_gui.project.name_settings import Feedback, NameSettings
from tests.helpers import FIXTURES, dataset_in, dataset_of

TYPED = FIXTURES / "names"


def no_torch(dataset):
    raise BigramError("No PyTorch.")


@cache
def style(path, learn=adapt, **options):
    return finish(examples_of(dataset_in(path, **options), learn))


def by_counts(words, weights=None, **spelling):
    return finish(examples_of(dataset_of(words, weights, **spelling), no_torch))


def made(*styles, weights=(1, 1), feedback=None, filters=None, count=20, **settings):
    asked = NameSettings(count=count, filters=Filters(**filters or {}), **settings)
    maker = finish(
        maker_for(list(zip(styles, weights, strict=False)), asked, feedback or Feedback())
    )
    return finish(gather(maker, asked))
