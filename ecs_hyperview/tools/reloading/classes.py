"""Gives a living class the body of its new version, and its instances the new fields."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import wraps
from types import FunctionType, MemberDescriptorType
from typing import Any

from ecs_hyperview.components.rules import CHECKED, bad_value, schema_test
from ecs_hyperview.kernel.fields.schema import SCHEMAS, Schema
from ecs_hyperview.saves.layout import default_of, layout_of
from ecs_hyperview.tools.reloading.functions import Functions

_OWN = frozenset(("__dict__", "__weakref__", "__slots__", "__module__", "_abc_impl"))
_MISSING: Any = dataclasses.MISSING


class _AddedSlot:
    """Stands for a slot that the class was made without. It keeps its instances alive."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._values: dict[int, tuple[object, object]] = {}

    def __get__(self, instance: object, owner: type | None = None) -> object:
        if instance is None:
            return self
        if id(instance) not in self._values:
            raise AttributeError(self._name)
        return self._values[id(instance)][1]

    def __set__(self, instance: object, value: object) -> None:
        self._values[id(instance)] = instance, value

    def __delete__(self, instance: object) -> None:
        self._values.pop(id(instance), None)


class Classes:
    """The changes to the game's classes."""

    def __init__(self, functions: Functions) -> None:
        self.everything: list[Any] = []
        """During a reload, every object that there was before it."""
        self.reshaped: dict[type, set[str]] = {}
        """Those whose fields have changed since this was emptied, each with the ones it lost."""
        self.defaults: dict[tuple[type, str], tuple[Any, dataclasses.Field[Any]]] = {}
        """Since this was emptied, by class and field: the old default, and the new field."""
        self._functions = functions
        self._declared: dict[type, dict[str, Any]] = {}
        self._retired: dict[type, dict[str, Any]] = {}

    def meet(self, kind: type) -> None:
        """Notes the plain attributes of a class, so that those which play changes can be kept."""
        plain = {k: it for k, it in vars(kind).items() if type(it) in (int, float, str, bool)}
        self._declared.setdefault(kind, plain)

    def update(self, old: Any, new: Any, bring: Callable[[Any], Any] = lambda it: it) -> Any:
        """Returns the class to use from now on: `old`, unless that cannot become as `new` is."""
        if type(old) is not type(new) or getattr(old, "_fields", 0) != getattr(new, "_fields", 0):
            return new
        if old.__bases__ != new.__bases__:
            try:
                old.__bases__ = tuple(map(bring, new.__bases__))
            except TypeError:
                return new
        before = _fields(old)
        if issubclass(old, Enum):
            _update_members(old, new)
        self._copy_body(old, new, bring)
        self._update_fields(old, before, _fields(old))
        if new in CHECKED:
            self._update_rules(old, new, before)
        return old

    def _copy_body(self, old: Any, new: Any, bring: Callable[[Any], Any]) -> None:
        declared = self._declared.pop(old, {})
        self.meet(new)
        self._declared[old] = self._declared.pop(new)
        for name, member in list(vars(old).items()):
            is_code = isinstance(member, FunctionType | property | classmethod | staticmethod)
            if name not in vars(new) and not _is_slot(member) and (is_code or name in declared):
                delattr(old, name)
        for name, member in vars(new).items():
            present = vars(old).get(name)
            if name in _OWN or (issubclass(old, Enum) and not self._is_method(member)):
                continue
            if _is_slot(member):
                if not (_is_slot(present) or old.__dictoffset__):
                    setattr(old, name, _AddedSlot(name))
            elif isinstance(member, type) and isinstance(present, type):
                is_inner = member.__qualname__ == f"{new.__qualname__}.{name}"
                setattr(old, name, self.update(present, member, bring) if is_inner else member)
            elif self._is_same_function(present, member):
                present.__defaults__ = member.__defaults__
                present.__kwdefaults__ = member.__kwdefaults__
                self._functions.update(present)
            elif not (_is_slot(present) or (name in declared and declared[name] == member)):
                _repoint(member, new, old)
                setattr(old, name, bring(member) if isinstance(member, FunctionType) else member)

    def _is_method(self, member: Any) -> bool:
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        return isinstance(function, FunctionType) and self._functions.owns(function.__code__)

    def _is_same_function(self, one: Any, other: Any) -> bool:
        if not (isinstance(one, FunctionType) and isinstance(other, FunctionType)):
            return False
        lineage = self._functions.lineage(one)
        same_cells = one.__code__.co_freevars == other.__code__.co_freevars
        return same_cells and lineage is not None and lineage == self._functions.lineage(other)

    def _update_fields(self, kind: type, before: dict[str, Any], after: dict[str, Any]) -> None:
        for name in before.keys() & after.keys():
            if (was := default_of(before[name])) is not _MISSING:
                self.defaults[kind, name] = self.defaults.get((kind, name), (was,))[0], after[name]
        if before.keys() == after.keys():
            return
        layout_of.cache_clear()  # type: ignore[attr-defined]
        lost = before.keys() - after.keys()
        self.reshaped.setdefault(kind, set()).update(lost)
        ruled = CHECKED.get(kind, {})
        for instance in [it for it in self.everything if type(it) is kind]:
            for name in after.keys() - before.keys():
                value = default_of(after[name])
                value = _blank(after[name]) if value is _MISSING else value
                object.__setattr__(instance, name, value)
            for name in lost & ruled.keys():
                self._retired.setdefault(kind, {})[name] = getattr(instance, name)
            for name in lost - ruled.keys():
                with suppress(AttributeError):
                    object.__delattr__(instance, name)
        for name in lost & ruled.keys():
            self._retired.setdefault(kind, {}).setdefault(name, default_of(before[name]))

    def _update_rules(self, kind: Any, new: type, before: dict[str, Any]) -> None:
        """A living world keeps its list of writes, so each field keeps its place in that."""
        rules, fields = CHECKED.pop(new), _fields(kind)
        del SCHEMAS[new]
        if kind not in CHECKED or rules != CHECKED[kind] or before.keys() != fields.keys():
            CHECKED[kind] = rules
            names = dict.fromkeys([*(SCHEMAS[kind].names if kind in SCHEMAS else ()), *fields])
            defaults = {name: field.default for name, field in fields.items()}
            Schema(
                kind,
                [(name, defaults.get(name), *schema_test(rules.get(name))) for name in names],
                lambda entity, part, name: bad_value(entity, part, name, rules[name].wanted),
            )
        if retired := {k: it for k, it in self._retired.get(kind, {}).items() if k not in fields}:
            make = kind.__init__

            @wraps(make)
            def fill(part: object, *args: Any, **named: Any) -> None:
                for name, value in retired.items():  # That list still checks their ranges.
                    object.__setattr__(part, name, value)
                make(part, *args, **named)

            kind.__init__ = fill


def _fields(kind: type) -> dict[str, Any]:
    return (
        {it.name: it for it in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else {}
    )


def _blank(field: dataclasses.Field[Any]) -> object:
    """For a new field that has no default."""
    kinds = (int, float, complex, bool, str, list, dict, set, tuple)
    written = getattr(field.type, "__name__", str(field.type)).partition("[")[0]
    return next((kind() for kind in kinds if kind.__name__ == written), None)


def _is_slot(member: object) -> bool:
    slot = getattr(member, "slot", member) if hasattr(member, "__set__") else member
    return isinstance(slot, MemberDescriptorType | _AddedSlot)


def _repoint(member: Any, new: type, old: type) -> None:
    """`super()`, and a frozen dataclass's methods, find their class in a cell."""
    parts = (getattr(member, name, None) for name in ("__func__", "fget", "fset", "func"))
    for function in (member, *parts):
        for cell in function.__closure__ or () if isinstance(function, FunctionType) else ():
            with suppress(ValueError):
                if cell.cell_contents is new:
                    cell.cell_contents = old


def _update_members(old: Any, new: Any) -> None:
    """Members that the state holds stay the ones that the code names."""
    for name, member in new.__members__.items():
        if name in old.__members__:
            old[name]._value_ = member._value_
        else:
            member.__class__ = old
            type.__setattr__(old, name, member)
            old._member_map_[name] = member
    old._member_names_[:] = new._member_names_
    old._value2member_map_.clear()
    with suppress(TypeError):  # Values that have no hash are searched for.
        old._value2member_map_.update({it._value_: it for it in old})
