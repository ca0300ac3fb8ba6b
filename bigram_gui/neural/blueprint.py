"""How to build a module, said without loading torch."""

import importlib
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from bigram_gui.neural.own_code import Code

MAX_WINDOW = 32
MAX_WEIGHTS = 30_000_000


@dataclass(frozen=True)
class Blueprint:
    """A module's class and the arguments to build it with."""

    source: str | Code  # one of ours, such as "mlp.MLP", or the user's own
    size: int  # V
    seed: int
    arguments: dict[str, Any] = field(default_factory=dict, hash=False)

    @property
    def is_own(self) -> bool:
        return isinstance(self.source, Code)

    def module_class(self) -> Any:
        if isinstance(self.source, Code):
            return self.source.module_class()
        file, name = self.source.split(".")
        return getattr(importlib.import_module(f"bigram_gui.networks.{file}"), name)

    def source_text(self) -> str:
        """The file that holds the class, or "" if Python cannot find it."""
        if isinstance(self.source, Code):
            return self.source.text if isinstance(self.source.text, str) else ""
        file = files("bigram_gui.networks") / f"{self.source.split('.')[0]}.py"
        return file.read_text("utf-8")
