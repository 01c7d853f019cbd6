"""Follows each of a game's functions from one version of its file to the next."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple, TypeAlias

_TARGET = "_reloaded_function"

Variable: TypeAlias = tuple[str, str, str]
"""A closure's variable: the file, the outermost function, and its own name."""


class FunctionLineage(NamedTuple):
    """What all versions of one function have in common."""

    name: str
    serial: int


class Functions:
    """The versions of every function in the game's files."""

    def __init__(self) -> None:
        self._lineages: dict[tuple[str, str, CodeType], FunctionLineage] = {}
        self._latest: dict[FunctionLineage, CodeType] = {}
        self._files: dict[str, dict[str, list[FunctionLineage]]] = {}

    def learn(self, module: CodeType) -> None:
        """Takes in a version of a file."""
        before, after = self._files.get(module.co_filename, {}), defaultdict(list)
        for code in _nested(module):
            after[code.co_qualname].append(code)
        now = self._files[module.co_filename] = before.copy()
        for name, codes in after.items():
            old = before.get(name, [])
            pairs = _pair([self._latest[it] for it in old], codes)
            now[name] = []
            for place, code in enumerate(codes):
                lineage = (
                    old[pairs[place]]
                    if place in pairs
                    else FunctionLineage(name, len(self._latest))
                )
                self._lineages[_key(code)], self._latest[lineage] = lineage, code
                now[name].append(lineage)

    def owns(self, code: CodeType) -> bool:
        return code.co_filename in self._files

    def lineage(self, function: FunctionType) -> FunctionLineage | None:
        """None for one that is not the game's."""
        code = target_of(function).__code__
        return self._lineages.get(_key(code)) if self.owns(code) else None

    def update(
        self, function: FunctionType, find: Callable[[Variable], CellType | None] = lambda _: None
    ) -> bool:
        """Gives a function its latest code. False if that needs a variable which `find` lacks."""
        if (lineage := self._lineages.get(_key(function.__code__))) is None:
            return True
        code = self._latest[lineage]
        if code.co_freevars == function.__code__.co_freevars:
            function.__code__ = code
            return True
        own = dict(cells_of(function))
        cells = [own[it] if it in own else find(it) for it in variables_of(code)]
        if any(cell is None for cell in cells):
            return False
        _forward(function, remade(function, code, cells))
        return True


def remade(function: FunctionType, code: CodeType, cells: list[Any]) -> FunctionType:
    new = FunctionType(code, function.__globals__, None, function.__defaults__, tuple(cells))
    new.__kwdefaults__ = function.__kwdefaults__
    vars(new).update(vars(function))
    return new


def variables_of(code: CodeType) -> list[Variable]:
    outermost = code.co_qualname.partition(".<locals>")[0]
    return [(code.co_filename, outermost, name) for name in code.co_freevars]


def cells_of(function: FunctionType) -> Iterator[tuple[Variable, CellType]]:
    function = target_of(function)
    return zip(variables_of(function.__code__), function.__closure__ or (), strict=True)


def target_of(function: FunctionType) -> FunctionType:
    """The function itself, or the one that it has been made to call."""
    while function.__kwdefaults__ and _TARGET in function.__kwdefaults__:
        function = function.__kwdefaults__[_TARGET]
    return function


def _forward(old: FunctionType, new: FunctionType) -> None:
    """A function's number of cells is fixed, so one that needs others passes its calls on."""
    names = ", ".join(f"cell{n}" for n in range(len(old.__closure__ or ())))
    source = (
        f"def outer({names}):\n"
        f" def forward(*args, {_TARGET}, **named):\n"
        f"  if False: [{names}]\n"
        f"  return {_TARGET}(*args, **named)\n"
    )
    *_, old.__code__ = _nested(compile(source, "<reloaded>", "exec"))
    old.__defaults__, old.__kwdefaults__ = None, {_TARGET: new}
    vars(old)["__wrapped__"] = new


def _key(code: CodeType) -> tuple[str, str, CodeType]:
    return code.co_filename, code.co_qualname, code


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _pair(old: list[CodeType], new: list[CodeType]) -> dict[int, int]:
    """For the places of functions of one name, such as lambdas, their places before the edit."""
    if len(old) == len(new) == 1:
        return {0: 0}
    olds, news = list(map(_words, old)), list(map(_words, new))
    likeness = [
        (-SequenceMatcher(None, this, that, autojunk=False).ratio(), abs(i - j), j, i)
        for i, this in enumerate(olds)
        for j, that in enumerate(news)
    ]
    pairs: dict[int, int] = {}
    for _, _, j, i in sorted(likeness):
        if j not in pairs and i not in pairs.values() and old[i].co_argcount == new[j].co_argcount:
            pairs[j] = i
    return pairs


def _words(code: CodeType) -> list[str]:
    constants = [repr(it) for it in code.co_consts if not isinstance(it, CodeType)]
    return [*code.co_names, *code.co_freevars, *code.co_varnames, *constants]
