"""Finds the code that would mean one thing in Python and, with no error, another in C."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator

from .lowering import Constant

_Trap = tuple[int, str]
"""A line, and what is wrong there."""

_NUMBERS = ("bool", "int", "float")
"""Each holds every value of those before it."""
_ITEMS = {"Doubles": "float", "Longs": "int", "Masks": "int", "Bytes": "int"}
_BUILT_IN = {"float": "float", "int": "int", "bool": "bool", "len": "int", "sqrt": "float"}


class Traps:
    """Checks a unit's modules. It infers types from literals and annotations, or knows none."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        declared: dict[str, set[str]] = {}
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.FunctionDef):
                declared.setdefault(node.name, set()).add(_written(node.returns))
            for field in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(field, ast.AnnAssign):
                    name = ast.unparse(field.target)
                    declared.setdefault(name, set()).add(_written(field.annotation))
        self._members = _BUILT_IN | {k: v.pop() for k, v in declared.items() if len(v) == 1}
        """The type of each field, and of each function's result, where its name settles that."""
        self._constants: dict[str, Constant] = {}
        self._locals: dict[str, str] = {}

    def find(self, tree: ast.Module, constants: dict[str, Constant]) -> list[_Trap]:
        """The traps of a module in which these constants become literals, in order."""
        self._constants = constants
        found = list(self._rebound_constants(tree))
        for function in ast.walk(tree):
            if isinstance(function, ast.FunctionDef):
                found += self._in_function(function)
        return sorted(set(found))

    def _rebound_constants(self, tree: ast.Module) -> Iterator[_Trap]:
        definitions = Counter[str]()
        for statement in tree.body:
            for node in ast.walk(statement):
                if isinstance(node, ast.arg):
                    name = node.arg
                elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    name = node.id
                else:
                    continue
                definitions[name] += 1 if isinstance(statement, ast.Assign | ast.AnnAssign) else 2
                if name in self._constants and definitions[name] > 1:
                    yield node.lineno, f"{name} is a constant, and becomes a literal; rename this"

    def _in_function(self, function: ast.FunctionDef) -> Iterator[_Trap]:
        nodes = [node for node in ast.walk(function) if isinstance(node, ast.stmt | ast.expr)]
        self._locals = {
            node.arg: _written(node.annotation)
            for node in ast.walk(function.args)
            if isinstance(node, ast.arg)
        }
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            yield from ((node.lineno, problem) for problem in self._problems(node))

    def _problems(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.AnnAssign(target=ast.Name(name) as target, value=value):
                self._locals[name] = _written(node.annotation)
                yield from self._assign(target, value) if value else ()
            case ast.Assign(targets, value):
                for each in targets:
                    yield from self._assign(each, value)
            case ast.AugAssign(changed, operator, value):
                yield from self._problems(result := ast.BinOp(changed, operator, value))
                yield from self._assign(changed, result)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"))):
                self._locals.setdefault(name, "int")
            case ast.Subscript(slice=index) if any(map(self._is_negative, _parts(index))):
                yield "a negative index reads outside a view; count from the length"
            case ast.BinOp(left, ast.Pow(), right) if not self._is_constant(node):
                if self._type(left) in _NUMBERS:
                    yield "`**` rounds differently in C; multiply, or take `sqrt`"
            case ast.BinOp(left, ast.LShift(), right):
                if self._is_constant(left) and not self._is_constant(right):
                    yield "a literal has 32 bits in C; shift a local that is an `int` or `Bits`"

    def _assign(self, target: ast.expr, value: ast.expr) -> Iterator[str]:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                yield from self._assign(*pair)
            return
        given = self._type(value)
        if isinstance(target, ast.Name):
            self._locals.setdefault(target.id, given)
        held = self._type(target)
        if held in _NUMBERS and given in _NUMBERS[_NUMBERS.index(held) + 1 :]:
            yield (
                f"{ast.unparse(target)} is of type {held}, and C would cut this {given} down to "
                f"that; start or annotate it as {given}"
            )

    def _type(self, node: ast.expr) -> str:
        """The name of an expression's type, or "" if that is not known."""
        match node:
            case ast.Constant(value):
                return type(value).__name__
            case ast.Name(name) if name in self._constants:
                return type(self._constants[name]).__name__
            case ast.Name(name):
                return self._locals.get(name, "")
            case ast.Call(ast.Name("abs" | "min" | "max"), arguments):
                return self._widest(*arguments)
            case ast.Attribute(attr=name) | ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                return self._members.get(name, "")
            case ast.Subscript(view):
                return _ITEMS.get(self._type(view), "")
            case ast.UnaryOp(ast.Not()):
                return "bool"
            case ast.UnaryOp(operand=operand):
                return self._type(operand)
            case ast.IfExp(_, left, right) | ast.BinOp(
                left, ast.BitOr() | ast.BitAnd() | ast.BitXor(), right
            ):
                return self._widest(left, right)
            case ast.BinOp(left, operator, right):
                kind = self._widest(left, right)
                return "float" if isinstance(operator, ast.Div) else kind.replace("bool", "int")
        return ""

    def _widest(self, *nodes: ast.expr) -> str:
        kinds = set(map(self._type, nodes))
        if "float" in kinds or (kinds and kinds <= set(_NUMBERS)):
            return next(kind for kind in reversed(_NUMBERS) if kind in kinds)
        return ""

    def _is_constant(self, node: ast.expr) -> bool:
        return all(n.id in self._constants for n in ast.walk(node) if isinstance(n, ast.Name))

    def _is_negative(self, index: ast.expr) -> bool:
        if isinstance(index, ast.UnaryOp) and isinstance(index.op, ast.USub):
            return True
        if self._is_constant(index) and self._type(index) == "int":
            return bool(eval(ast.unparse(index), dict(self._constants)) < 0)
        return False


def _parts(index: ast.expr) -> list[ast.expr]:
    return index.elts if isinstance(index, ast.Tuple) else [index]


def _written(annotation: ast.expr | None) -> str:
    return "" if annotation is None else ast.unparse(annotation).replace("Bits", "int")
