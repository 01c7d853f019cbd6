"""Which fields a class of objects has, and how one is put together again."""

import dataclasses
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass
from functools import cached_property, lru_cache
from typing import Any

from ecs_hyperview.core.registry import declared_name, prefix_of
from ecs_hyperview.kernel.state.mementos import UNSET as UNSET
from ecs_hyperview.saves.problems import Fault, shown

_FROM_CLASS_STATEMENT = 1 << 9
_CLASS_FLAGS = 0b111 << 7
"""CPython's flags for a type that cannot be instantiated, is immutable, and is on the heap."""


@dataclass(frozen=True, slots=True)
class Layout:
    """A dataclass, a named tuple or a plain class, as a save sees it."""

    kind: Any
    names: tuple[str, ...]
    """The fields that are saved."""
    left_out: frozenset[str]
    """Transient fields and cached properties."""
    is_value: bool
    """Whether an equal copy is as good as the object itself."""
    has_dict: bool
    checks_itself: bool
    """Whether it is made by calling its class. A game's `__init__` is never run on a load."""

    @property
    def cached(self) -> list[str]:
        """The cached properties, which go stale when the fields change."""
        return [n for n in self.left_out if isinstance(getattr(self.kind, n, 0), cached_property)]

    def extras(self, instance: object) -> dict[str, Any]:
        """The attributes that the instance has beyond its declared fields."""
        if not self.has_dict:
            return {}
        held = vars(instance)
        return {name: held[name] for name in self.undeclared(held)}

    def undeclared(self, attributes: Iterable[str]) -> list[str]:
        """Those that are neither fields nor Python's own, such as a generic's `__orig_class__`."""
        others = set(attributes).difference(self.names, self.left_out)
        return sorted(name for name in others if not name.startswith("__"))

    def require_known(self, given: Mapping[str, Any]) -> None:
        if unknown := sorted(given.keys() - self.names - self.left_out):
            raise Fault(
                f"has the field {shown(unknown[0])}, which {self.kind.__name__} does not; "
                "if it was renamed or removed, add a migration"
            )

    def defaults(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A new default for each field that the save lacks."""
        if issubclass(self.kind, tuple):
            offered = dict(getattr(self.kind, "_field_defaults", {}))
        elif dataclasses.is_dataclass(self.kind):
            absent = [field for field in dataclasses.fields(self.kind) if field.name not in given]
            offered = {field.name: default_of(field) for field in absent}
        else:
            offered = dict.fromkeys(self.names, UNSET)
        for name in self.names:
            if name not in given and offered.get(name, MISSING) is MISSING:
                raise Fault(f"lacks the field {name!r}; give it a default, or add a migration")
        return {k: v for k, v in offered.items() if k not in given and v is not MISSING}

    def build(self, values: dict[str, Any]) -> Any:
        """A new instance from a value for each field."""
        if issubclass(self.kind, tuple):
            return tuple.__new__(self.kind, [values[name] for name in self.names])
        if self.checks_itself:
            return self.kind(
                **{f.name: values[f.name] for f in dataclasses.fields(self.kind) if f.init}
            )
        instance = object.__new__(self.kind)
        fill(instance, values)
        return instance


def fill(instance: object, values: Mapping[str, Any]) -> None:
    """Sets fields, of a frozen object too."""
    for name, value in values.items():
        if value is not UNSET:
            object.__setattr__(instance, name, value)


def lists_fields(kind: type) -> bool:
    """Whether the class lists its fields: a dataclass or a named tuple."""
    return dataclasses.is_dataclass(kind) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def is_open(kind: type) -> bool:
    """Whether the attributes of its instances are the game's state, and no library's affair."""
    if lists_fields(kind) or prefix_of(kind):
        return lists_fields(kind) or declared_name(kind) is not None
    return kind.__module__.partition(".")[0] not in sys.stdlib_module_names


def is_transient(kind: type) -> bool:
    return bool(getattr(kind, "__transient__", False))


def _find_layout(kind: Any) -> Layout | None:
    if issubclass(kind, tuple) and lists_fields(kind):
        return Layout(kind, tuple(kind._fields), frozenset(), True, False, False)
    bases = kind.__mro__[:-1]
    if not bases or not all(map(_is_pure_python, bases)):
        return None
    members = {name: member for base in reversed(bases) for name, member in vars(base).items()}
    cached = frozenset(k for k, member in members.items() if isinstance(member, cached_property))
    has_dict = "__dict__" in members
    if not dataclasses.is_dataclass(kind):
        slots = tuple(name for name, member in members.items() if type(member) is _SLOT)
        return Layout(kind, slots, cached, False, has_dict, False)
    fields = dataclasses.fields(kind)
    transient = frozenset(field.name for field in fields if field.metadata.get("transient"))
    names = tuple(field.name for field in fields if field.name not in transient)
    options = members["__dataclass_params__"]
    is_value = options.frozen and options.eq
    checks_itself = is_value and declared_name(kind) is not None
    return Layout(kind, names, cached | transient, is_value, has_dict, checks_itself)


# Bounded, so that classes defined inside functions are not kept for ever.
layout_of: Callable[[type], Layout | None] = lru_cache(maxsize=1024)(_find_layout)
"""None for a class whose instances hold more than their attributes."""

_SLOT = type(vars(Layout)["kind"])


def _is_pure_python(base: type) -> bool:
    """Whether the class adds nothing to an instance but slots, a dict and weak references."""
    return "__new__" not in vars(base) and base.__flags__ & _CLASS_FLAGS == _FROM_CLASS_STATEMENT


def default_of(field: dataclasses.Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()
