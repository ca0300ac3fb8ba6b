from functools import cache

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import Filters
from bigram_gui.kinds.starter import adapt
from bigram_gui.names.making import NO_PAST, make_names
from bigram_gui.names.style import examples_of
from bigram_gui.project.name_settings import NameSettings
from tests.helpers import FIXTURES, dataset_in, dataset_of

TYPED = FIXTURES / "names"


def no_torch(dataset):
    raise BigramError("No PyTorch.")


@cache
def style(path, learn=adapt, **options):
    return finish(examples_of(dataset_in(path, **options), learn))


def by_counts(words, weights=None, **spelling):
    return finish(examples_of(dataset_of(words, weights, **spelling), no_torch))


def made(*styles, weights=(1, 1), past=NO_PAST, filters=None, count=20, **settings):
    asked = NameSettings(count=count, filters=Filters(**filters or {}), **settings)
    return finish(make_names(list(zip(styles, weights, strict=False)), asked, past))
