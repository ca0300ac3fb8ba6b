"""How alike some groups of items are, variable by variable."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.measures.results import Column, Results, empty_columns, filled
from bigram_gui.study.statistics import summary_of

GOOD_DIFFERENCE = 0.1  # standardised; the usual bound for a negligible one
_GOOD_SD_RATIO = 2.0
_COLUMNS = empty_columns(
    variable=("Variable", "The variable in which the groups are compared.", "text"),
    standardised_difference=(
        "Standardised\ndifference",
        "It is the later group's mean minus the earlier group's, divided by their pooled standard "
        "deviation. With more than two groups, it is that of the two that differ most.",
        "number",
        2,
    ),
)


def balance(
    variables: Sequence[str],
    groups: Mapping[str, Sequence[Floats]],
    compared: Sequence[Sequence[tuple[int, int]]] = (),
) -> Results:
    """A table with one row for each variable: its mean and SD in each group, and their difference.

    Each group has its values of each variable, and missing ones are left out. For the first
    variables, `compared` can name the pairs of groups that should be alike. By default all should.
    The table's notes name what is not alike, in phrases such as "zipf (by 0.13 SD)".
    """
    fields = filled(_COLUMNS, variable=variables)
    moments = []  # for each group, [variables, 2]
    for name, columns in groups.items():
        moments.append(np.array([summary_of(values)[1:3] for values in columns]))
        for title, values in zip(("Mean", "SD"), moments[-1].T, strict=True):
            fields.append(Column.named(f"{title.lower()}_{name}", title, "", values, digits=2))
    differences, uneven = [], []
    for row, name in enumerate(variables):
        places = compared[row] if row < len(compared) else combinations(range(len(groups)), 2)
        pairs = [(moments[a][row], moments[b][row]) for a, b in places]
        differences.append(max((_difference(*pair) for pair in pairs), key=abs, default=math.nan))
        if abs(differences[-1]) > GOOD_DIFFERENCE:
            uneven.append(f"{name} (by {abs(differences[-1]):.2f} SD)")
        elif any(max(a[1], b[1]) > _GOOD_SD_RATIO * min(a[1], b[1]) + 1e-9 for a, b in pairs):
            uneven.append(f"the spread of {name}")
    fields += filled(_COLUMNS, standardised_difference=differences)
    return Results(tuple(fields), tuple(uneven))


def _difference(one: Floats, other: Floats) -> float:
    """Each is a mean and a standard deviation."""
    apart, pooled = float(other[0] - one[0]), math.hypot(one[1], other[1]) / math.sqrt(2)
    if math.isclose(one[0], other[0], rel_tol=1e-12):
        return 0.0
    return apart / pooled if pooled else math.copysign(math.inf, apart)
