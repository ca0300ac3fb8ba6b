"""Packages where adding a module is all that it takes: kinds of model, and commands."""

import importlib
import pkgutil
from types import ModuleType


def modules_in(package: str, only: str = "") -> list[ModuleType]:
    """Import a package's modules in the order of their names, or `only` one if it exists."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    names = sorted(module.name for module in found)
    chosen = [only] if only in names else names
    return [importlib.import_module(f"{package}.{name}") for name in chosen]
