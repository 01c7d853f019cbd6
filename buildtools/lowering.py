"""Gives ordinary Python its meaning in C, so that one source suits both mypy and Cython.

`int`, `float` and `bool` become C types, numeric constants become literals, and the attributes of
an extension type become as visible as they are uncompiled.
"""

import ast
import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias, TypeGuard

Constant: TypeAlias = int | float
_Edit: TypeAlias = tuple[ast.expr | ast.stmt, str]

_NUMBERS = {"int": "cython.longlong", "float": "cython.double", "bool": "cython.bint"}
_VIEWS = {"Doubles", "Longs", "Masks", "Bytes"}
_BUILT_IN = {"list", "dict", "set", "tuple", "str", "bytes", "Bits"}
_INLINE = "\n@cython.cfunc\n@cython.inline\n@cython.exceptval(check=False)\n"
"""What `@cinline` stands for. It takes the place of the two blank lines above it too."""


def is_extension_type(node: ast.AST) -> TypeGuard[ast.ClassDef]:
    return isinstance(node, ast.ClassDef) and "cclass" in map(ast.unparse, node.decorator_list)


def constants_of(tree: ast.Module, known: dict[str, Constant]) -> dict[str, Constant]:
    """The module's names in capitals whose values are numbers that need no import but `math`."""
    found: dict[str, object] = {}
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            scope = {"math": math, "INFINITY": math.inf, **known, **found}
            try:
                exec(ast.unparse(node), scope, found)
            except NameError:
                continue
    return {
        name: value
        for name, value in found.items()
        if name.isupper() and isinstance(value, Constant) and value == value
    }


def lower(
    text: str,
    tree: ast.Module,
    dropped: Sequence[ast.stmt],
    constants: dict[str, Constant],
    classes: set[str],
) -> str:
    """The module as Cython, line for line, without the `dropped` statements."""
    edits: list[_Edit] = [(node, "pass") for node in dropped]
    edits += _edits(tree, constants, classes)
    data = text.encode()
    starts = [0, 0]
    for line in data.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    for node, new in sorted(edits, key=lambda e: (e[0].lineno, e[0].col_offset), reverse=True):
        start = starts[node.lineno] + node.col_offset
        end = starts[node.end_lineno or 0] + (node.end_col_offset or 0)
        data = data[:start] + new.encode() + b"\n" * data.count(b"\n", start, end) + data[end:]
    return data.decode().replace("\n\n\n@cinline\n", _INLINE)


def _edits(node: ast.AST, constants: dict[str, Constant], classes: set[str]) -> Iterator[_Edit]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in constants:
        yield node, _literal(constants[node.id])
    if isinstance(node, ast.ImportFrom) and node.module == "__future__":
        yield node, "pass"
    if isinstance(node, ast.FunctionDef):
        yield from _locals(node)
    if isinstance(node, ast.JoinedStr):
        return
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child in getattr(node, "decorator_list", ()) and isinstance(child, ast.Name):
            if child.id in ("cfunc", "cclass") or (child.id == "final" and is_extension_type(node)):
                yield child, f"cython.{child.id}"
        elif child is annotation and isinstance(child, ast.expr):
            yield from _annotation(child)
        elif isinstance(child, ast.AnnAssign) and is_extension_type(node):
            yield child, _attribute(child, classes)
        elif isinstance(child, ast.AnnAssign) and isinstance(node, ast.ClassDef | ast.Module):
            yield from _edits(child.value, constants, classes) if child.value else ()
        else:
            yield from _edits(child, constants, classes)


def _locals(function: ast.FunctionDef) -> Iterator[_Edit]:
    """Types each local that starts as a literal number, as mypy does and Cython does not."""
    stores = [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    first = {n.id: n for n in sorted(stores, key=lambda n: (-n.lineno, -n.col_offset))}
    parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and isinstance(name := node.targets[0], ast.Name):
            value = node.value.operand if isinstance(node.value, ast.UnaryOp) else node.value
            kind = type(value.value).__name__ if isinstance(value, ast.Constant) else ""
            new = first[name.id] is name and name.id not in parameters
            if new and kind in _NUMBERS and len(node.targets) == 1:
                yield name, f"{name.id}: {_NUMBERS[kind]}"


def _annotation(node: ast.expr) -> Iterator[_Edit]:
    if ast.unparse(node).partition("[")[0] == "type":
        yield node, "object"  # Cython would refuse a class that has a metaclass.
    names = [node]
    if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "tuple":
        names = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    if all(ast.unparse(name) in _NUMBERS for name in names):
        yield from ((name, _NUMBERS[ast.unparse(name)]) for name in names)


def _attribute(node: ast.AnnAssign, classes: set[str]) -> str:
    name, written = ast.unparse(node.target), ast.unparse(node.annotation).strip("'")
    kind = written.removesuffix(" | None").partition("[")[0]
    if written in _NUMBERS:
        kind = "Flag" if written == "bool" else _NUMBERS[kind]
    elif kind not in _VIEWS | _BUILT_IN | classes or " | " in written.removesuffix(" | None"):
        kind = "object"
    visibility = "private" if kind in _VIEWS or name.startswith("_") else "public"
    return f"{name} = cython.declare({kind}, visibility='{visibility}')"


def _literal(value: Constant) -> str:
    if isinstance(value, float):
        return f"({value!r})".replace("inf", "INFINITY")
    if abs(value) < 2**31:
        return f"({value!r})"
    return f"cython.cast(cython.{'longlong' if value < 2**63 else 'ulonglong'}, {value})"
