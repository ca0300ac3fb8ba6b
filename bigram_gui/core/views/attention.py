"""One head's work on one word, from its queries to its weighted values."""

from dataclasses import dataclass
from typing import TypeAlias

from bigram_gui.core.arrays import Floats
from bigram_gui.core.views.insides import Grid, Stage, Walk

Part: TypeAlias = tuple[int | None, int | None]  # a row and a column. None stands for all
PARTS = ("Queries", "Keys", "Scores", "Mask", "Softmax", "Values", "Weighted values")


@dataclass(frozen=True, eq=False)
class Head:
    """One head of attention, with the numbers of each of its parts."""

    name: str  # of the node of the graph that shares its attention out
    block: int  # both count from 1
    number: int
    # By PARTS: [T, T] from the scores to the softmax, and else [T, size]. A network that makes
    # its scores in a way of its own has only some.
    parts: dict[str, Floats]
    scale: float = 1.0  # of the scores

    @property
    def key(self) -> str:
        return f"{self.block}.{self.number}"

    def stages(self, walk: Walk) -> dict[str, Stage]:
        """A card for each of its parts, by their names."""
        scaled = "" if abs(self.scale - 1) < 1e-4 else f", divided by {1 / self.scale:.3g}"
        abouts = (
            "A token’s query describes what it is looking for.",
            "A token’s key describes it, so that queries can find it.",
            f"A score is the dot product of a query and a key{scaled}.",
            "The mask sets the score of every later token to −∞.",
            "Softmax turns each row into shares that add up to 1.",
            "A token’s value is what it passes on to the tokens that attend to it.",
            "Each value is multiplied by its share, and their sum is the head’s output.",
        )
        length = len(self.parts["Softmax"])
        tokens, stages = walk.read[:length], dict[str, Stage]()
        for name, about in zip(PARTS, abouts, strict=True):
            if (values := self.parts.get(name)) is not None:
                columns = tokens if name in ("Scores", "Mask", "Softmax") else ()
                grids = (Grid("", values, name == "Softmax", columns),)
                title = f"{len(stages) + 1}. {name}  {[*values.shape]}"
                stages[name] = Stage(title, about, tokens, grids, walk.position, range(length))
        return stages

    def linked(self, name: str, row: int, column: int) -> dict[str, Part]:
        """What one number is made from, and what it goes into."""
        links: dict[str, dict[str, Part]] = {
            "Queries": {"Scores": (row, None)},
            "Keys": {"Scores": (None, row)},
            "Scores": {"Queries": (row, None), "Keys": (column, None), "Mask": (row, column)},
            "Mask": {"Scores": (row, column), "Softmax": (row, column)},
            "Softmax": {"Mask": (row, None), "Values": (column, None)},
            "Values": {"Softmax": (None, row), "Weighted values": (None, column)},
            "Weighted values": {"Softmax": (row, None), "Values": (None, column)},
        }
        return links[name]

    def worked_out(self, name: str, row: int, column: int) -> str:
        """The arithmetic behind one number, or "" for a number that comes from a layer."""
        parts = self.parts
        if name == "Scores":
            total = _sum_of_products(parts["Queries"][row], parts["Keys"][column])
            return f"({total}) × {self.scale:.3g}"
        if name == "Softmax":
            return f"exp({parts['Mask'][row, column]:.2f}) / the row’s sum of exp"
        if name == "Weighted values":
            return _sum_of_products(parts["Softmax"][row, : row + 1], parts["Values"][:, column])
        return ""


def _sum_of_products(left: Floats, right: Floats) -> str:
    terms = [f"{a:.2f} × {b:.2f}" for a, b in zip(left, right, strict=False)]
    return " + ".join(terms if len(terms) <= 4 else [*terms[:3], "…"])
