"""The places outside the scene where a game can keep state: globals, closures and attributes."""

import ast
import gc
import itertools
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType, GeneratorType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ecs_hyperview.core.world import World
from ecs_hyperview.saves.layout import is_transient
from ecs_hyperview.tools.check.findings import Place
from ecs_hyperview.tools.check.source import GameSource

PLAIN = (bool, int, float, complex, str, bytes, type(None))
_DEEPEST = 6
_ITERATORS = (type(iter([0])), type(iter((0,))), type(iter(range(1))))
_MUTATORS = {"append", "appendleft", "add", "extend", "insert", "update", "pop", "popleft"}
_MUTATORS |= {"remove", "discard", "clear", "setdefault", "sort", "send"}


class Variable(NamedTuple):
    name: str
    label: str
    """Such as "the global `score`"."""
    file: str
    read: Callable[[], Any]


def find_variables(source: GameSource, scenes: Iterable[World]) -> list[Variable]:
    """All that the game's code can reach, but for the scenes' components."""
    files = {module.__name__: str(module.__file__) for module in source.modules()}
    found = [
        Variable(
            name, f"the global `{name}`", str(module.__file__), partial(vars(module).get, name)
        )
        for module in source.modules()
        for name in vars(module)
        if not name.startswith("__")
    ]
    components = {kind for scene in scenes for kind in scene.component_types()}
    cells: dict[int, Variable] = {}
    everything = gc.get_objects()
    kinds = {kind for kind in map(type, everything) if kind.__module__ in files} - components
    for thing in everything:
        if type(thing) is FunctionType and (file := thing.__code__.co_filename) in source.trees:
            for name, cell in zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True):
                cells[id(cell)] = Variable(
                    name, f"the variable `{name}`", file, partial(_held, cell)
                )
            found += _of_function(thing)
        elif type(thing) is type and thing.__module__ in files:
            found += _attributes(thing, thing.__name__, files[thing.__module__])
        elif type(thing) in kinds and not is_transient(type(thing)):
            found += _attributes(thing, type(thing).__name__, files[type(thing).__module__])
    return [*cells.values(), *found]


def fingerprint(value: Any, depth: int = 0) -> Any:
    """A copy of a plain value or a container, to compare. Of any other object, only its type."""
    if isinstance(value, PLAIN):
        return value if value == value else "nan"
    if depth < _DEEPEST:
        inner = partial(fingerprint, depth=depth + 1)
        if isinstance(value, list | tuple | deque):
            return [*map(inner, value)]
        if isinstance(value, dict):
            return [(inner(key), inner(item)) for key, item in value.items()]
        if isinstance(value, SimpleNamespace):
            return inner(vars(value))
        if isinstance(value, GeneratorType) and (frame := value.gi_frame):
            return frame.f_lasti, inner(dict(frame.f_locals))
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, np.ndarray | np.generic | bytearray):
        return bytes(value) if isinstance(value, bytearray) else value.tobytes()
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return value.getstate()
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    if isinstance(value, (itertools.count, *_ITERATORS)):
        return repr(value), getattr(value, "__length_hint__", int)()
    return type(value)


def where_changed(source: GameSource, variable: Variable) -> Place:
    """The line that most likely changes a variable during play."""
    ranked = []
    for file, tree in source.trees.items():
        for function, node in _within_functions(tree):
            if rank := _rank(node, variable.name, function):
                ranked.append((-rank, file != variable.file, Place(file, node.lineno)))
    return min(ranked)[2] if ranked else Place(variable.file, 0)


def _held(cell: CellType) -> Any:
    with suppress(ValueError):
        return cell.cell_contents


def _of_function(function: FunctionType) -> Iterator[Variable]:
    code, defaults = function.__code__, function.__defaults__ or ()
    names = reversed(code.co_varnames[: code.co_argcount])
    for name, value in zip(names, reversed(defaults), strict=False):
        label = f"the default of the parameter `{name}`"
        yield Variable(name, label, code.co_filename, partial(lambda it: it, value))
    yield from _attributes(function, function.__name__, code.co_filename)


def _attributes(thing: Any, owner: str, file: str) -> Iterator[Variable]:
    slots = [name for kind in type(thing).__mro__ for name in vars(kind).get("__slots__", ())]
    # An instance may come to hide a plain value of its class.
    inherited = [name for name, value in vars(type(thing)).items() if isinstance(value, PLAIN)]
    for name in dict.fromkeys([*getattr(thing, "__dict__", ()), *slots, *inherited]):
        if not name.startswith("__"):
            label = f"the attribute `{owner}.{name}`"
            yield Variable(name, label, file, partial(getattr, thing, name, None))


def _within_functions(node: ast.AST, function: Any = None) -> Iterator[tuple[Any, Any]]:
    """Each node, with the innermost function that holds it, or None."""
    for child in ast.iter_child_nodes(node):
        yield function, child
        inner = child if isinstance(child, ast.FunctionDef | ast.Lambda) else function
        yield from _within_functions(child, inner)


def _rank(node: ast.AST, name: str, function: Any) -> int:
    """3 if the node changes this name from within a function, less if it only might, else 0."""
    match node:
        case ast.Name(id=own, ctx=ast.Store()) if own == name:
            shared = [it for it in ast.walk(function or node) if hasattr(it, "names")]
            owned = [it for it in shared if it in getattr(function, "body", ())]
            return 3 if any(name in getattr(it, "names", ()) for it in owned) else 1
        case ast.Attribute(attr=own, ctx=ast.Store()) if own == name:
            return 3 if getattr(function, "name", "__init__") != "__init__" else 1
        case ast.Subscript(inner, ctx=ast.Store() | ast.Del()) | ast.Attribute(
            inner, ctx=ast.Store()
        ):
            return 2 + bool(function) if _names(inner, name) else 0
        case ast.Call(ast.Attribute(inner, method)) if _names(inner, name):
            return 2 + bool(function and method in _MUTATORS) if function else 1
        case ast.Call(ast.Name("next"), [inner, *_]) if _names(inner, name):
            return 3
    return 0


def _names(node: ast.expr, name: str) -> bool:
    while isinstance(node, ast.Subscript):
        node = node.value
    return name in (getattr(node, "id", None), getattr(node, "attr", None))
