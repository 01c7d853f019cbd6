"""The names by which a save refers to classes and callbacks. Nothing is ever imported by one."""

import dataclasses
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from enum import Enum
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any, get_args, get_type_hints

from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.registry import (
    RESOURCE_NAMES,
    declaration_of,
    declared_name,
    prefix_in,
    prefix_of,
)
from ecs_hyperview.saves.layout import layout_of, lists_fields

ADOPTED = "~"
"""Starts the name of a function that a label or a widget was given, and parts its marks."""
MARKS = 4
OPTIONAL = "~?"
"""Ends such a name if a migration could only guess that there was a function."""


class Names:
    """What a game has registered, over what plugins have declared. A world resource."""

    def __init__(
        self,
        uses: Callable[[Plugin], bool] = lambda _: False,
        kinds: Callable[[], Collection[type]] = tuple,
    ) -> None:
        self.kinds = kinds
        """Gives the world's types of component, which decide between marked classes of one name."""
        self.uses = uses
        """Whether the world uses a plugin, which decides between two that declare one name."""
        self.auto_names = False
        """Whether `name_of` names what it has not met. Such names last only in this process."""
        self.version = 0
        """Rises when a class or an object gets a name."""
        self.stack_origins: dict[type, dict[str, Any]] = {}
        """By the class of a stack's resource, the objects that it began with."""
        self._things: dict[str, Any] = {}
        self._names: dict[Hashable, str] = {}
        self._implied: set[str] = set()
        self._clashes: dict[str, int] = {}

    def expose(self, method: Callable[..., object]) -> None:
        """Names a method of the scene that is harmless to call with whatever a file gives."""
        self._put(prefix_of(method) + method.__name__, method)

    def adopt(self, function: object, marks: Sequence[str]) -> None:
        """Names a function by its marks, unless it has a name."""
        if self.name_of(function) is None:
            stem = adopted_name(marks[:2])
            self._clashes[stem] = self._clashes.get(stem, 0) + 1
            name = adopted_name(marks, self._clashes[stem])
            self._put(name, function)
            self._implied.add(name)

    def register(self, *things: Any, **named: Any) -> Any:
        """Gives each thing its own name, or its keyword. Returns the first, for a decorator."""
        wanted = [_unnamed(thing) for thing in things] + list(named.items())
        draft = self.copy()
        for name, thing in wanted:
            draft.claim(name, thing)
        for _, thing in wanted:
            draft.register_field_types(thing)
        vars(self).update(vars(draft))
        return things[0] if things else None

    def copy(self, auto_names: bool = False) -> "Names":
        other = Names(self.uses, self.kinds)
        vars(other).update(
            version=self.version,
            stack_origins=self.stack_origins,
            _clashes=dict(self._clashes),
            auto_names=auto_names,
            _things=dict(self._things),
            _names=dict(self._names),
            _implied=set(self._implied),
        )
        return other

    def claim(self, name: str, thing: Any) -> None:
        if isinstance(thing, type) and not issubclass(thing, Enum) and layout_of(thing) is None:
            raise TypeError(
                f"{thing.__name__} holds more than its attributes, so it cannot be registered; "
                "keep its data in a dataclass"
            )
        if prefix_in(self.name_of(thing) or ""):
            return
        if prefix := prefix_in(name):
            raise ValueError(f"names that start with {prefix!r} are a plugin's; choose another")
        if name in self._things and _key(self._things[name]) != _key(thing):
            if name not in self._implied:
                raise ValueError(
                    f"something else is already registered as {name!r}; "
                    "give this one a name of its own, with register(other_name=thing)"
                )
            del self._names[_key(self._things[name])]
        if (earlier := self._names.get(_key(thing), "")) in self._implied:
            self._implied.discard(earlier)
            if not earlier.startswith(ADOPTED):
                del self._things[earlier]
        self._implied.discard(name)
        self._put(name, thing)

    def register_field_types(self, thing: Any) -> None:
        """Registers the dataclasses and enums that a class's fields mention."""
        for kind in _field_types(thing) if isinstance(thing, type) else ():
            self._imply(kind)

    def find(self, name: str) -> Any:
        """The thing of this name, or None."""
        if name in self._things:
            return self._things[name]
        if name.startswith(ADOPTED):
            return self._most_alike(name.split(ADOPTED)[1:])
        if declaration := declaration_of(name, self.uses):
            return declaration.values.get(name)
        if not prefix_in(name):
            self._imply_marked(name)
        return self._things.get(name)

    def _most_alike(self, marks: list[str]) -> Any:
        ours = {name: name.split(ADOPTED)[1:] for name in self._things if name.startswith(ADOPTED)}
        ours = {name: theirs for name, theirs in ours.items() if theirs[0] == marks[0]}
        for place in range(1, min(len(marks), MARKS)):
            alike = [name for name, it in ours.items() if it[place : place + 1] == [marks[place]]]
            if alike and marks[place]:
                # Equally alike ones pair in their order.
                turn = marks[MARKS] if len(marks) > MARKS and marks[MARKS].isdecimal() else "1"
                return self._things[alike[min(int(turn[:9]), len(alike)) - 1]]
        return None

    def _imply_marked(self, wanted: str) -> None:
        """Names the marked class of this name, or else one that has such a class in its fields."""
        own = [kind for kind in reversed(CHECKED) if not prefix_of(kind)]
        in_use = self.kinds()
        own.sort(key=lambda it: (default_name(it) != wanted, it not in in_use))
        for kind in own:
            trial = Names(self.uses)
            trial._imply(kind)
            if wanted in trial._things and (kind in in_use or not _has_rival(kind)):
                self._imply(kind)
                return

    def _imply(self, kind: type) -> None:
        name = default_name(kind)
        if not prefix_of(kind) and _key(kind) not in self._names and name not in self._things:
            self._put(name, kind)
            self._implied.add(name)
            self.register_field_types(kind)

    def name_of(self, thing: Any, auto_name: bool = False) -> str | None:
        key = _key(thing)
        name = self._names.get(key)
        if name is None and (declared := declared_name(thing)):
            name = declared if self.find(declared) is thing else None
        if name is None and isinstance(thing, type) and thing in CHECKED and not _has_rival(thing):
            self._imply(thing)
            name = self._names.get(key)
        if name is None and auto_name and self.auto_names:
            name = default_name(thing)
            if self.find(name) is not None:
                self._clashes[name] = self._clashes.get(name, 1) + 1
                name = f"{name}#{self._clashes[name]}"
            self._put(name, thing)
        return name

    def added_since(self, other: "Names") -> dict[str, Any]:
        """What has a name here and none there."""
        return {name: thing for name, thing in self._things.items() if other.name_of(thing) is None}

    @property
    def classes(self) -> list[str]:
        """The names of the game's classes."""
        return sorted(name for name, thing in self._things.items() if isinstance(thing, type))

    @property
    def objects(self) -> set[int]:
        """The `id` of each registered thing."""
        return set(map(id, self._things.values()))

    @property
    def named_objects(self) -> dict[int, str]:
        """By `id`, the names of the registered things that are neither classes nor functions."""
        named = self._things.items()
        return {id(it): name for name, it in named if not hasattr(it, "__qualname__")}

    def _put(self, name: str, thing: Any) -> None:
        self.version += not isinstance(thing, FunctionType | MethodType)
        self._things[name], self._names[_key(thing)] = thing, name


def adopted_name(marks: Sequence[str], turn: int = 1) -> str:
    """The saved name of the first function with these marks, or of a later one."""
    marks = [*marks, *[""] * MARKS][:MARKS] + [str(turn)] * (turn > 1)
    return "".join(ADOPTED + mark.replace(ADOPTED, "-") for mark in marks)


def _has_rival(kind: type) -> bool:
    """Whether another module has a marked class of the same name, which a file could mean."""
    rivals = (it for it in CHECKED if it.__name__ == kind.__name__ and not prefix_of(it))
    return any(it.__module__ != kind.__module__ for it in rivals)


def default_name(thing: Any) -> str:
    """The name without its module, which differs between running a script and importing it."""
    name = str(getattr(thing, "__qualname__", type(thing).__name__)).rpartition("<locals>.")[2]
    return RESOURCE_NAMES.get(id(thing)) or prefix_of(thing) + name


def _unnamed(thing: Any) -> tuple[str, Any]:
    if not hasattr(thing, "__qualname__"):
        if not (lists_fields(type(thing)) or isinstance(thing, Enum)):
            raise TypeError(
                f"register takes classes and functions; give this {type(thing).__name__} "
                "a name, with register(name=thing)"
            )
        thing = type(thing)
    if (name := default_name(thing)).endswith("<lambda>"):
        raise ValueError("a lambda has no name to be saved by; use register(name=function)")
    # Which of a plugin's classes defines a method is private, so it stays out of saves.
    return (name.rpartition(".")[2] if prefix_of(thing) else name), thing


def _key(thing: Any) -> Hashable:
    # Each look-up of a method makes a new object, equal to the last.
    return thing if isinstance(thing, MethodType | BuiltinMethodType) else id(thing)


def _field_types(kind: type) -> Iterator[type]:
    try:
        pending: list[Any] = list(get_type_hints(kind).values())
    except Exception:  # A name in a quoted annotation is local, or not yet defined.
        pending = list(getattr(kind, "__annotations__", {}).values())
    if dataclasses.is_dataclass(kind):
        for field in dataclasses.fields(kind):
            pending += [type(field.default), field.default_factory]
    while pending:
        hint = pending.pop(0)
        pending += get_args(hint)
        if isinstance(hint, type) and (lists_fields(hint) or issubclass(hint, Enum)):
            yield hint
