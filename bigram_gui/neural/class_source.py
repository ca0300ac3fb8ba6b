"""A class in a running program as text that stands alone, so that it can be saved."""

import ast
import dis
import inspect
import linecache
import sys
import textwrap
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any


class _NoSource(Exception):
    pass


def standalone_source(module_class: type) -> str | None:
    """A class's source, as a file that stands alone.

    With the imports, constants and helpers that it uses. None if some have no text.
    """
    pieces: dict[str, str] = {}
    try:
        _add("Net", module_class, module_class.__module__, pieces)
    except _NoSource:
        return None
    imports = [text for text in pieces.values() if text.startswith(("import ", "from "))]
    others = [text for text in pieces.values() if text not in imports]
    return "\n\n\n".join(filter(None, ["\n".join(sorted(imports)), *others])) + "\n"


def _add(name: str, value: Any, home: str, pieces: dict[str, str]) -> None:
    """Each piece comes after those that it uses."""
    if name in pieces:
        return
    if isinstance(value, ModuleType):
        alias = "" if name == value.__name__ else f" as {name}"
        pieces[name] = f"import {value.__name__}{alias}"
    elif not isinstance(value, type | FunctionType) and not inspect.isbuiltin(value):
        pieces[name] = f"{name} = {_literal(value)}"
    elif value.__module__ != home and _is_from_a_library(value):
        alias = "" if name == value.__name__ else f" as {name}"
        pieces[name] = f"from {value.__module__} import {value.__name__}{alias}"
    elif name != value.__name__:
        _add(value.__name__, value, home, pieces)
        pieces.pop(name, None)
        pieces[name] = f"{name} = {value.__name__}"
    else:
        text, known = _definition(value)
        pieces[name] = ""  # so that a use of its own name ends here
        for used in _globals_in(compile(text, "", "exec", dont_inherit=True)):
            if used in known:
                _add(used, known[used], home, pieces)
        del pieces[name]
        pieces[name] = text


def _is_from_a_library(value: Any) -> bool:
    package = (value.__module__ or "").partition(".")[0]
    return package in {"torch", "numpy", *sys.stdlib_module_names} - {"__main__"}


def _literal(value: Any) -> str:
    with suppress(ValueError, SyntaxError):
        ast.literal_eval(text := repr(value))
        return text
    if type(value).__name__ == "device":
        return repr(str(value))
    raise _NoSource


def _definition(value: Any) -> tuple[str, dict[str, Any]]:
    """Its text, and the names around it. `inspect` cannot find a class in a notebook's cell."""
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = [inspect.unwrap(each) for each in members if isinstance(each, FunctionType)]
    known = dict(vars(sys.modules[value.__module__])) if value.__module__ in sys.modules else {}
    for function in functions:
        known |= function.__globals__
    for function in functions:
        known |= inspect.getclosurevars(function).nonlocals
    for function in functions:
        if text := _text_around(function.__code__, value.__name__):
            return text, known
    try:
        return textwrap.dedent(inspect.getsource(value)).strip(), known
    except (OSError, TypeError) as error:
        raise _NoSource from error


def _text_around(code: CodeType, name: str) -> str:
    lines = linecache.getlines(code.co_filename)
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("".join(lines))):
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == name:
                first = min(each.lineno for each in (node, *node.decorator_list))
                if first <= code.co_firstlineno <= (node.end_lineno or 0):
                    return textwrap.dedent("".join(lines[first - 1 : node.end_lineno])).strip()
    return ""


def _globals_in(code: CodeType) -> list[str]:
    loads = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
    names = [each.argval for each in dis.get_instructions(code) if each.opname in loads]
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names += _globals_in(inner)
    return [name for name in names if not name.startswith("__")]
