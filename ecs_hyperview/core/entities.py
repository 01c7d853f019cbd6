"""Entities and their components."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast, overload

from ecs_hyperview.components.rules import CHECKED, check, report_assignments
from ecs_hyperview.core.query import Query, Table
from ecs_hyperview.core.query_cache import QueryCache, difference
from ecs_hyperview.core.store import Parts, Store
from ecs_hyperview.kernel.fields.changes import Changes

_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")
_E = TypeVar("_E")
_Without = type | Iterable[type]
_Hook = Callable[[int, _A], object]


class Entities:
    """The part of a World that stores entities."""

    def __init__(self) -> None:
        self._store = Store()
        self._cache = QueryCache(self._store)
        self._add_hooks: dict[type, tuple[_Hook[Any], ...]] = {}
        self._remove_hooks: dict[type, tuple[_Hook[Any], ...]] = {}
        self._undoing: list[Callable[[], object]] | None = None
        """The calls that undo what the plugin that is being installed has added."""
        self._closed = False

    def __len__(self) -> int:
        return len(self._fresh().parts)

    def __bool__(self) -> bool:
        return True

    def spawn(self, *components: object) -> int:
        """Makes an entity of these components, and returns it."""
        self._require_open()
        with self._store:
            self._fresh()
            entity = self._store.next_id
            try:
                parts = self._admit(entity, components)
                self._change(entity, None, parts, parts)
            except BaseException:
                if self._store.next_id == entity + 1:
                    self._store.skip_to(entity)
                raise
        return entity

    def despawn(self, entity: int) -> None:
        """Removes an entity at once. Safe anywhere, and may be repeated."""
        with self._store:
            old = self._fresh().parts.get(entity)
            if old is not None:
                self._put(int(entity), old, None)
                self._call_remove_hooks(int(entity), old.items())
                self._fresh()

    def alive(self, entity: int) -> bool:
        """Whether the entity exists."""
        return entity in self._fresh().parts

    def add(self, entity: int, *components: object) -> None:
        """Gives an entity components. Each replaces one of the same type."""
        with self._store:
            old = self._fresh().parts.get(entity)
            if old is None:
                raise KeyError(f"entity {entity} is not alive, so nothing can be added to it")
            given = self._admit(entity, components)
            self._change(int(entity), old, old | given, given)

    def remove(self, entity: int, kind: type[_A]) -> _A | None:
        """Takes a component from an entity and returns it, or None if there was none."""
        with self._store:
            old = self._fresh().parts.get(entity)
            if old is None or kind not in old:
                return None
            self._change(
                int(entity), old, {k: part for k, part in old.items() if k is not kind}, {}
            )
            part: _A = old[kind]
            return part

    def get(self, entity: int, kind: type[_A]) -> _A:
        """The entity's component of this type. Raises KeyError if there is none."""
        parts = self._fresh().parts.get(entity)
        if parts is None:
            raise KeyError(f"entity {entity} is not alive, so it has no {kind.__name__}")
        if kind not in parts:
            raise KeyError(f"entity {entity} has no {kind.__name__}")
        part: _A = parts[kind]
        return part

    def find(self, entity: int, kind: type[_A]) -> _A | None:
        """The entity's component of this type, or None."""
        parts = self._fresh().parts.get(entity)
        return None if parts is None else parts.get(kind)

    def has(self, entity: int, *kinds: type) -> bool:
        """Whether the entity is alive and has every one of these types."""
        parts = self._fresh().parts.get(entity)
        return parts is not None and all(map(parts.__contains__, kinds))

    def components(self, entity: int) -> Mapping[type, Any]:
        """The entity's components by type; none if it is not alive."""
        return dict(self._fresh().parts.get(entity, {}))

    def component_types(self) -> set[type]:
        """The types that some living entity has."""
        return self._fresh().types()

    @overload
    def query(self, *, without: _Without = ()) -> Query[tuple[int]]: ...
    @overload
    def query(self, a: type[_A], /, *, without: _Without = ()) -> Query[tuple[int, _A]]: ...
    @overload
    def query(
        self, a: type[_A], b: type[_B], /, *, without: _Without = ()
    ) -> Query[tuple[int, _A, _B]]: ...
    @overload
    def query(
        self, a: type[_A], b: type[_B], c: type[_C], /, *, without: _Without = ()
    ) -> Query[tuple[int, _A, _B, _C]]: ...
    @overload
    def query(
        self, a: type[_A], b: type[_B], c: type[_C], d: type[_D], /, *, without: _Without = ()
    ) -> Query[tuple[int, _A, _B, _C, _D]]: ...
    @overload
    def query(
        self,
        a: type[_A],
        b: type[_B],
        c: type[_C],
        d: type[_D],
        e: type[_E],
        /,
        *,
        without: _Without = (),
    ) -> Query[tuple[int, _A, _B, _C, _D, _E]]: ...
    @overload
    def query(self, *kinds: type, without: _Without = ()) -> Query[tuple[Any, ...]]: ...
    def query(self, *kinds: type, without: _Without = ()) -> Query[tuple[Any, ...]]:
        """Rows `(entity, a, b, ...)` in id order. A loop over them may spawn and despawn."""
        barred = (without,) if isinstance(without, type) else tuple(without)
        return Query(self._fresh().table(kinds, barred))

    def table(self, *kinds: type, without: _Without = ()) -> Table:
        """The live lists behind a query, for a system that caches by their version."""
        barred = (without,) if isinstance(without, type) else tuple(without)
        return self._fresh().table(kinds, barred)

    def watch(self, *kinds: type, writes: bool = False) -> set[int]:
        """A live set of the entities that gained, lost or replaced one of these types.

        It starts with those that have one. A system empties it as it catches up. With `writes`
        it also gets each entity whose `@component` of such a type had a field changed.
        """
        journals = [self._fresh().journal(kind) for kind in kinds if writes]
        changed = self._fresh().watch(kinds)
        for journal in journals:
            report_assignments(journal.schema)
            journal.watch(changed)
        self.on_unuse(lambda: self._cache.unwatch(changed))
        return changed

    def changes(
        self, kind: type, *fields: str, numbers: tuple[str, ...] = (), checked: bool = True
    ) -> Changes:
        """A list of which fields of which entities' `@component` of this type have changed.

        It follows the `fields` named, by default all, and the `numbers`, which it copies to and
        from arrays. Unless `checked` is false, reading it raises for a value out of range.
        """
        journal = self._fresh().journal(kind)
        changes = Changes(journal, fields or journal.schema.names, numbers, checked)
        self.on_unuse(changes.close)
        return changes

    def check_fields(self) -> None:
        """Raises ValueError for a field that was written out of its range, until it is mended."""
        for journal in list(self._fresh().journals.values()):
            journal.check()

    def owner_of(self, component: object) -> int | None:
        """The entity that has this very `@component`, or None."""
        return self._cache.owner(component)

    def on_unuse(self, undo: Callable[[], object]) -> None:
        """Has `unuse` call `undo()` for the plugin that is being installed now, if one is."""
        if self._undoing is not None:
            self._undoing.append(undo)

    @overload
    def on_add(self, kind: type[_A]) -> Callable[[_Hook[_A]], _Hook[_A]]: ...
    @overload
    def on_add(self, kind: type[_A], hook: _Hook[_A], *, existing: bool = False) -> _Hook[_A]: ...
    def on_add(self, kind: type[_A], hook: Any = None, *, existing: bool = False) -> Any:
        """Calls `hook(entity, component)` after each add. If it raises, the add is cancelled.

        With `existing` it is first called for each that is there already, as a plugin needs.
        """
        if existing:
            for entity, part in self.query(kind):
                hook(entity, part)
        return self._enlist(self._add_hooks, kind, hook)

    @overload
    def on_remove(self, kind: type[_A]) -> Callable[[_Hook[_A]], _Hook[_A]]: ...
    @overload
    def on_remove(self, kind: type[_A], hook: _Hook[_A]) -> _Hook[_A]: ...
    def on_remove(self, kind: type[_A], hook: _Hook[_A] | None = None) -> Any:
        """Calls `hook(entity, component)` after each removal, replacement or despawn."""
        return self._enlist(self._remove_hooks, kind, hook)

    @property
    def next_entity(self) -> int:
        """The entity that the next `spawn` returns."""
        self._fresh()
        return self._store.next_id

    def replace_entities(self, entities: Mapping[int, Iterable[object]], next_entity: int) -> None:
        """Swaps in another set of entities, ids included, as loading does. No hook runs."""
        with self._store:
            old = dict.fromkeys(self._fresh().parts)
            new = {e: {type(part): part for part in parts} for e, parts in entities.items()}
            written: dict[type, list[int]] = {}
            for entity, parts in new.items():
                for kind in parts:
                    written.setdefault(kind, []).append(entity)
            self._patch(old | new, written, next_entity)

    def _patch(
        self,
        changes: Mapping[int, Parts | None],
        written: Mapping[type, list[int]],
        next_entity: int,
    ) -> None:
        """As `replace_entities`, but leaves alone the entities that are not in `changes`.

        None removes an entity. `written` names components that the caller has set in place, which
        `watch` then reports as replaced.
        """
        self._require_open()
        with self._store:
            cache = self._fresh()
            if self._store.can_go_back:
                for entity, parts in sorted(changes.items()):
                    self._store.write(entity, cache.parts.get(entity), parts)
                self._store.skip_to(next_entity)
            else:
                after = {e: it for e, it in {**cache.parts, **changes}.items() if it is not None}
                self._store.replace(after, next_entity)
            for entity in sorted((e for e, it in changes.items() if it is None), reverse=True):
                cache.put(entity, None)
            for entity in sorted(e for e, it in changes.items() if it is not None):
                cache.put(entity, changes[entity])
            for kind, entities in written.items():
                cache.touch(kind, entities)

    def _catch_up(self) -> None:
        """Tells the sets that watch writes of those that no barrier sees."""
        for journal in list(self._cache.journals.values()):
            if journal.watchers:
                journal.catch_up()

    def _require_open(self) -> None:
        if self._closed:
            raise RuntimeError("this world is closed")

    def _fresh(self) -> QueryCache:
        """The cache, once it has caught up with any raw esper calls."""
        if self._store.changed():
            stored, known = self._store.read(), self._cache.parts
            changes = [
                (entity, known.get(entity), stored.get(entity))
                for entity in sorted(stored.keys() | known.keys())
                if _differ(known.get(entity), stored.get(entity))
            ]
            for entity, _, new in changes:
                self._cache.put(entity, new)
            for entity, old, new in changes:
                self._call_remove_hooks(entity, difference(old, new))
                for kind, part in difference(new, old):
                    check(entity, part)
                    for hook in self._add_hooks.get(kind, ()):
                        hook(entity, part)
        return self._cache

    def _admit(self, entity: int, components: Iterable[object]) -> Parts:
        """Checks components that are about to be added."""
        parts = {}
        for part in components:
            parts[kind := type(part)] = part
            if kind in CHECKED:
                owner = self._cache.owner(part) or entity
                if owner != entity:
                    raise ValueError(
                        f"entity {entity}: this {kind.__name__} already belongs to entity {owner}; "
                        "give each entity its own, for instance with dataclasses.replace"
                    )
                check(entity, part)
            elif isinstance(part, type):
                raise TypeError(
                    f"entity {entity}: got the class {part.__name__}; write {part.__name__}(...)"
                )
            elif not CHECKED.keys().isdisjoint(kind.__mro__):
                name, base = kind.__name__, next(b for b in kind.__mro__ if b in CHECKED)
                raise TypeError(
                    f"entity {entity}: {name} is a subclass of {base.__name__}, which no system "
                    f"would find; use a plain {base.__name__} and add a tag component beside it"
                )
            elif kind in (tuple, list) and any(map(is_dataclass, cast(Iterable[object], part))):
                raise TypeError(
                    f"entity {entity}: got a {kind.__name__} of components, as one; "
                    "put * in front of it"
                )
        return parts

    def _enlist(self, listeners: dict[type, tuple[Any, ...]], kind: type, listener: Any) -> Any:
        """Appends a listener for a type. Without one, returns a decorator that does."""
        if not isinstance(kind, type):
            raise TypeError(f"expected a class to listen for, not {kind!r}")
        if listener is None:
            return lambda decorated: self._enlist(listeners, kind, decorated)

        def leave() -> None:
            left = list(listeners.get(kind, ()))
            if listener in left:
                left.remove(listener)
                listeners[kind] = tuple(left)

        listeners[kind] = (*listeners.get(kind, ()), listener)
        self.on_unuse(leave)
        return listener

    def _put(self, entity: int, old: Parts | None, new: Parts | None) -> None:
        self._store.write(entity, old, new)
        self._cache.put(entity, new)

    def _change(self, entity: int, old: Parts | None, new: Parts, given: Parts) -> None:
        """Changes an entity and runs the hooks. If an add hook raises, all of it is undone."""
        added = given.items()
        removed = [it for it in old.items() if it[0] in given or it[0] not in new] if old else []
        hooked = old is not None and any(kind in self._add_hooks for kind, _ in added)
        values = _field_values(old.values()) if old and hooked else []
        self._put(entity, old, new)
        if removed:
            self._call_remove_hooks(entity, removed)
        done: list[tuple[type, Any]] = []
        try:
            for kind, part in added:
                for hook in self._add_hooks.get(kind, ()):
                    if self._cache.parts.get(entity, {}).get(kind) is part:
                        hook(entity, part)
                        if not done or done[-1][1] is not part:
                            done.append((kind, part))
        except BaseException:
            if self.alive(entity):
                self._put(entity, self._cache.parts[entity], old)
                self._call_remove_hooks(entity, done)
                for kind, part in removed:
                    for hook in self._add_hooks.get(kind, ()):
                        hook(entity, part)
                for part, field, value in values:
                    setattr(part, field, value)
            raise
        self._fresh()

    def _call_remove_hooks(self, entity: int, removed: Iterable[tuple[type, Any]]) -> None:
        """Runs every hook even if one raises, so that no system keeps a stale row."""
        failure = None
        for kind, part in removed:
            for hook in self._remove_hooks.get(kind, ()):
                try:
                    hook(entity, part)
                except Exception as error:
                    failure = failure or error
        if failure is not None:
            raise failure


patch_entities = Entities._patch  # noqa: SLF001 - for saves, and no member of a World


def _differ(old: Parts | None, new: Parts | None) -> bool:
    return old is None or new is None or len(old) != len(new) or bool(difference(old, new))


def _field_values(parts: Iterable[Any]) -> list[tuple[object, str, object]]:
    checked = [part for part in parts if type(part) in CHECKED]
    return [(part, f.name, getattr(part, f.name)) for part in checked for f in fields(part)]
