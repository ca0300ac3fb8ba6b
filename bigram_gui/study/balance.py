"""How alike some groups of items are, variable by variable."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.measures.results import Field, Results
from bigram_gui.study.statistics import summary_of

_DIFFERENCE = (
    "The later group's mean minus the earlier's, in their pooled standard deviation. "
    "Of several pairs, the one furthest apart."
)


def balance(variables: Sequence[str], groups: Mapping[str, Sequence[Floats]]) -> Results:
    """One row a variable. Each group has its values of each, and missing ones are left out."""
    fields = [Field("variable", "Variable", "What is compared.", list(variables), "text")]
    moments = []  # for each group, [variables, 2]
    for name, columns in groups.items():
        moments.append(np.array([summary_of(values)[1:3] for values in columns]))
        mean, deviation = moments[-1].T
        about = "The sample standard deviation, with n − 1."
        fields.append(Field(f"mean_{name}", f"Mean\n{name}", "Of its items.", mean, digits=2))
        fields.append(Field(f"sd_{name}", f"SD\n{name}", about, deviation, digits=2))
    differences = [
        max((_difference(one[row], other[row]) for one, other in combinations(moments, 2)), key=abs)
        for row in range(len(variables))
    ]
    title = "Standardised\ndifference"
    fields.append(
        Field("standardised_difference", title, _DIFFERENCE, np.array(differences), digits=2)
    )
    return Results(tuple(fields))


def _difference(one: Floats, other: Floats) -> float:
    """Each is a mean and a standard deviation."""
    apart, pooled = float(other[0] - one[0]), math.hypot(one[1], other[1]) / math.sqrt(2)
    if math.isclose(one[0], other[0], rel_tol=1e-12):
        return 0.0
    return apart / pooled if pooled else math.copysign(math.inf, apart)
