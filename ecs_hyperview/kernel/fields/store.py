"""The calls of a World that spawn, change and find entities."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.context import EsperContext
from ecs_hyperview.kernel.fields.index import EntityIndex, TypeIndex
from ecs_hyperview.kernel.fields.journal import Journal
from ecs_hyperview.kernel.fields.locking import lock_worlds, unlock_worlds
from ecs_hyperview.kernel.fields.schema import SCHEMAS, Schema
from ecs_hyperview.kernel.fields.shortcuts import Shortcut
from ecs_hyperview.kernel.fields.table import Table

_Part = TypeVar("_Part")

Id: TypeAlias = int
"""An entity. It stays a Python object, so that None is simply not alive."""


@cclass
class Store:
    """Checks each change, makes it, and runs its hooks."""

    _index: EntityIndex
    _context: EsperContext
    _vet: Callable[[Any, object], bool]
    _open: bool

    def __init__(
        self, index: EntityIndex, context: EsperContext, vet: Callable[[Any, object], bool]
    ) -> None:
        """`vet(entity, part)` raises for what is no component, and says if all its type are."""
        self._index, self._context, self._vet, self._open = index, context, vet, True

    def __len__(self) -> int:
        return len(self._fresh().parts)

    def spawn(self, *components: object) -> int:
        """Makes an entity of these components, and returns it."""
        if not self._open:
            self._require_open()
        lock_worlds()
        try:
            index: EntityIndex = self._fresh()
            number: int = index.next_id
            entity: Id = number
            parts: dict[Any, Any] = {}
            hooked: bool = self._admit(entity, components, parts)
            if index.next_id != number:  # A rule has spawned.
                return self.spawn(*components)
            index.next_id += 1
            index.put(entity, parts)
            if hooked and not self._take_shortcuts(entity, components, parts):
                try:
                    self._run_hooks(entity, None, [], parts.copy())
                except BaseException:
                    index.next_id -= index.next_id == number + 1
                    raise
        finally:
            unlock_worlds()
        return entity

    def despawn(self, entity: Id) -> None:
        """Removes an entity at once. Safe anywhere, and may be repeated."""
        lock_worlds()
        try:
            index: EntityIndex = self._fresh()
            parts: dict[Any, Any] | None = index.parts.get(entity)
            if parts is not None:
                entity = _plain(entity)
                index.put(entity, None)
                for kind in parts:
                    if index.remove_hooks.get(kind):
                        self._run_hooks(entity, None, list(parts.items()), {})
                        break
        finally:
            unlock_worlds()

    def alive(self, entity: Id) -> bool:
        """Whether the entity exists."""
        return entity in self._fresh().parts

    def add(self, entity: Id, *components: object) -> None:
        """Gives an entity components. Each replaces one of the same type."""
        if len(components) == 1:
            self.add_one(entity, components[0])
            return
        lock_worlds()
        try:
            index: EntityIndex = self._fresh()
            given: dict[Any, Any] = {}
            hooked: bool = entity in index.parts and self._admit(entity, components, given)
            parts: dict[Any, Any] = self._parts_to_add_to(entity)
            entity = _plain(entity)
            old = parts.copy() if hooked else None
            removed: list[Any] = []
            for kind, part in given.items():
                if kind in parts:
                    removed.append((kind, parts[kind]))
                index.insert(entity, parts, index.record(kind), part)
            index.settle()
            if hooked or removed:
                self._run_hooks(entity, old, removed, given)
        finally:
            unlock_worlds()

    def remove(self, entity: Id, kind: type[_Part]) -> _Part | None:
        """Takes a component from an entity and returns it, or None if there was none."""
        lock_worlds()
        try:
            index: EntityIndex = self._fresh()
            parts: dict[Any, Any] | None = index.parts.get(entity)
            if parts is None or kind not in parts:
                return None
            part: _Part = parts[kind]
            record: TypeIndex = index.record(kind)
            index.delete(_plain(entity), parts, record)
            index.settle()
            if index.remove_hooks.get(kind):
                self._run_hooks(_plain(entity), None, [(kind, part)], {})
            return part
        finally:
            unlock_worlds()

    def get(self, entity: Id, kind: type[_Part]) -> _Part:
        """The entity's component of this type. Raises KeyError if there is none."""
        parts: dict[Any, Any] | None = self._fresh().parts.get(entity)
        if parts is None:
            raise KeyError(f"entity {entity} is not alive, so it has no {kind.__name__}")
        part: _Part = parts.get(kind, parts)
        if part is parts:
            raise KeyError(f"entity {entity} has no {kind.__name__}")
        return part

    def find(self, entity: Id, kind: type[_Part]) -> _Part | None:
        """The entity's component of this type, or None."""
        parts: dict[Any, Any] | None = self._fresh().parts.get(entity)
        return None if parts is None else parts.get(kind)

    def has(self, entity: Id, *kinds: type) -> bool:
        """Whether the entity is alive and has every one of these types."""
        parts: dict[Any, Any] | None = self._fresh().parts.get(entity)
        if parts is None:
            return False
        for kind in kinds:  # noqa: SIM110 - a generator would be no C loop
            if kind not in parts:
                return False
        return True

    def components(self, entity: Id) -> Mapping[type, Any]:
        """The entity's components by type; none if it is not alive."""
        parts: dict[Any, Any] | None = self._fresh().parts.get(entity)
        return {} if parts is None else parts.copy()

    def table(self, *kinds: type, without: type | Iterable[type] = ()) -> Table:
        """The live lists behind a query, for a system that caches by their version."""
        barred = (without,) if isinstance(without, type) else tuple(without)
        return self._fresh().table(kinds, barred)

    def owner_of(self, component: object) -> int | None:
        """The entity that has this very `@component`, or None."""
        record: TypeIndex | None = self._fresh().types.get(type(component))
        if record is None or record.journal is None:
            return None
        return record.journal.owner(component)  # type: ignore[no-any-return]

    def check_fields(self) -> None:
        """Raises ValueError for a field that was written out of its range, until it is mended."""
        journal: Journal
        for journal in self._fresh().journals:
            journal.check()

    def _catch_up(self) -> None:
        """Takes in what raw esper calls have done."""
        self._fresh()

    def _shut(self) -> None:
        self._open = False

    def _require_open(self) -> None:
        if not self._open:
            raise RuntimeError("this world is closed")

    @cfunc
    def _fresh(self) -> EntityIndex:
        if self._index is None:
            raise RuntimeError("this world's __init__ has not been called")
        if self._index.is_behind():
            with self._context:
                self._announce_raw(self._index.take_raw())
        return self._index

    @cfunc
    def _announce_raw(self, edits: list[Any]) -> None:
        for entity, old, new in edits:
            self._call_remove_hooks(entity, _difference(old, new))
            for kind, part in _difference(new, old):
                if type(part) in SCHEMAS:
                    SCHEMAS[type(part)].check(entity, part)
                for hook in self._index.add_hooks.get(kind, ()):
                    hook(entity, part)

    @cfunc
    def _admit(self, entity: Any, components: tuple[Any, ...], parts: dict[Any, Any]) -> bool:
        """Checks components that are about to be added. Returns whether any has an add hook."""
        hooked = False
        for part in components:
            self._admit_one(entity, part)
            parts[type(part)] = part
            hooked = hooked or bool(self._index.add_hooks.get(type(part)))
        return hooked

    @cfunc
    def _admit_one(self, entity: Any, part: object) -> TypeIndex:
        kind = type(part)
        record: TypeIndex = self._index.greet(kind)
        journal: Journal | None = self._index.journal_of(record)
        if journal is not None:
            owner = journal.owner(part)
            if owner is not None and owner != entity:
                raise ValueError(
                    f"entity {entity}: this {kind.__name__} already belongs to entity {owner}; "
                    "give each entity its own, for instance with dataclasses.replace"
                )
            journal.require(entity, part)
        elif not record.vetted:
            record.vetted = self._vet(entity, part)
        return record

    @cfunc
    def _parts_to_add_to(self, entity: Any) -> dict[Any, Any]:
        parts: dict[Any, Any] | None = self._index.parts.get(entity)
        if parts is None:
            raise KeyError(f"entity {entity} is not alive, so nothing can be added to it")
        return parts

    @cfunc
    def _take_shortcuts(
        self, entity: Any, components: tuple[Any, ...], parts: dict[Any, Any]
    ) -> bool:
        """Whether the add hooks of these new parts all had a Shortcut, and those were enough."""
        shortcut: Shortcut
        for part in components:
            for hook in self._index.add_hooks.get(type(part), ()):
                if not isinstance(hook, Shortcut):
                    return False
        for part in components:
            for shortcut in self._index.add_hooks.get(type(part), ()):
                # A shortcut may have added to the entity, or replaced what it has.
                if parts.get(type(part)) is part and not shortcut.attempt(entity, part):
                    return False
        return True

    @cfunc
    def add_one(self, entity: Any, part: object) -> None:
        lock_worlds()
        try:
            index: EntityIndex = self._fresh()
            self._parts_to_add_to(entity)
            record: TypeIndex = self._admit_one(entity, part)
            parts: dict[Any, Any] = self._parts_to_add_to(entity)  # A rule may have despawned it.
            entity, kind = _plain(entity), record.kind
            before = parts.get(kind, parts)
            index.insert(entity, parts, record, part)
            index.settle()
            hooked: bool = bool(index.add_hooks.get(kind))
            if (before is not parts and index.remove_hooks.get(kind)) or (
                hooked and not self._take_shortcuts(entity, (part,), parts)
            ):
                removed = [] if before is parts else [(kind, before)]
                old = {k: it for k, it in parts.items() if k is not kind or removed} | dict(removed)
                self._run_hooks(entity, old if hooked else None, removed, {kind: part})
        finally:
            unlock_worlds()

    @cfunc
    def _run_hooks(self, entity: Any, old: Any, removed: list[Any], added: dict[Any, Any]) -> None:
        """If an add hook raises, the entity gets back its `old` components, as they were."""
        self._context.enter()
        try:
            values: list[Any] = _field_values(old) if old else []
            self._call_remove_hooks(entity, removed)
            done: list[Any] = []
            try:
                self._call_add_hooks(entity, added, done)
            except BaseException:
                if entity in self._fresh().parts:
                    self._index.put(entity, old)
                    self._call_remove_hooks(entity, done)
                    for kind, part in removed:
                        for hook in self._index.add_hooks.get(kind, ()):
                            hook(entity, part)
                    for part, name, value in values:
                        setattr(part, name, value)
                raise
            self._fresh()
        finally:
            self._context.leave()

    @cfunc
    def _call_add_hooks(self, entity: Any, added: dict[Any, Any], done: list[Any]) -> None:
        for kind, part in added.items():
            first = True
            for hook in self._index.add_hooks.get(kind, ()):
                parts: dict[Any, Any] | None = self._index.parts.get(entity)
                if parts is not None and parts.get(kind) is part:
                    if not (isinstance(hook, Shortcut) and _attempt(hook, entity, part)):
                        hook(entity, part)
                    if first:
                        done.append((kind, part))
                    first = False

    @cfunc
    def _call_remove_hooks(self, entity: Any, removed: list[Any]) -> None:
        """Runs every hook even if one raises, so that no system keeps a stale row."""
        failure = None
        for kind, part in removed:
            for hook in self._index.remove_hooks.get(kind, ()):
                try:
                    hook(entity, part)
                except Exception as error:
                    failure = failure or error
        if failure is not None:
            raise failure


@cfunc
def _attempt(shortcut: Shortcut, entity: Any, part: object) -> bool:
    return shortcut.attempt(entity, part)


@cfunc
def _plain(entity: Any) -> Any:
    """An entity may come as one of numpy's ints."""
    return entity if type(entity) is int else int(entity)


@cfunc
def _difference(these: Any, those: Any) -> list[Any]:
    """The types and components of `these` that are not in `those`."""
    these, those = these or {}, those or {}
    return [(k, part) for k, part in these.items() if k not in those or those[k] is not part]


@cfunc
def _field_values(parts: dict[Any, Any]) -> list[Any]:
    values = []
    for part in parts.values():
        schema: Schema | None = SCHEMAS.get(type(part))
        if schema is not None:
            for name in schema.names:
                values.append((part, name, getattr(part, name)))
    return values
