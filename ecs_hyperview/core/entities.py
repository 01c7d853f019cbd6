"""Entities and their components."""

import math
from bisect import insort
from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass
from typing import Any, TypeAlias, TypeVar, cast, overload

from ecs_hyperview.components.rules import CHECKED, report_assignments
from ecs_hyperview.core.esper_context import context_for
from ecs_hyperview.core.query import Query
from ecs_hyperview.kernel.fields.changes import Changes
from ecs_hyperview.kernel.fields.dispatch import Dispatcher
from ecs_hyperview.kernel.fields.index import EntityIndex

Parts: TypeAlias = dict[type, Any]
"""An entity's components by type."""

_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")
_E = TypeVar("_E")
_Without = type | Iterable[type]
_Hook = Callable[[int, _A], object]


class Entities(Dispatcher):
    """The part of a World that stores entities. The calls made most often are the kernel's."""

    def __init__(self) -> None:
        self._index = EntityIndex(self._meet)
        self._context = context_for(self._index)
        super().__init__(self._index, self._context, _vet)
        self._undoing: list[Callable[[], object]] | None = None
        """The calls that undo what the plugin that is being installed has added."""
        self._lasting: dict[int, object] = {}
        """The listeners and systems that plugins have added, by `id`."""
        self.rank = math.inf
        """Where what is added now goes among its equals, lowest first. It is infinite but while
        an on-demand plugin is being installed, whose place must not depend on when that is."""
        self._ranks: dict[int, tuple[float, object]] = {}
        """Of such a plugin's listeners, by their `id`. Holding each keeps that unique."""

    def __bool__(self) -> bool:
        return True

    def component_types(self) -> set[type]:
        """The types that some living entity has."""
        return {kind for kind, record in self._current().types.items() if record.members}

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
        return Query(self.table(*kinds, without=without) if without else self.table(*kinds))

    def watch(self, *kinds: type, writes: bool = False) -> set[int]:
        """A live set of the entities that gained, lost or replaced one of these types.

        It starts with those that have one. A system empties it as it catches up. With `writes`
        it also gets each entity whose `@component` of such a type had a field changed. With
        no types, it gets every entity that came, went, or had any component come or go.
        """
        index = self._current()
        if not kinds:
            index.watchers.append(everyone := set(index.parts))
            return everyone
        records = [index.of(kind) for kind in kinds]
        journals = [index.journal(kind) for kind in kinds if writes]
        changed = set[int]().union(*(record.members for record in records))
        for record in records:
            record.watchers.append(changed)
        for journal in journals:
            report_assignments(journal.schema)
            journal.watch(changed)

        def unwatch() -> None:
            for sets in [it.watchers for it in records] + [it.watchers for it in journals]:
                sets[:] = [other for other in sets if other is not changed]

        self.on_unuse(unwatch)
        return changed

    def changes(
        self, kind: type, *fields: str, numbers: tuple[str, ...] = (), checked: bool = True
    ) -> Changes:
        """A list of which fields of which entities' `@component` of this type have changed.

        It follows the `fields` named, by default all, and the `numbers`, which it copies to and
        from arrays. Unless `checked` is false, reading it raises for a value out of range.
        """
        journal = self._current().journal(kind)
        changes = Changes(journal, fields or journal.schema.names, numbers, checked)
        self.on_unuse(changes.close)
        return changes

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
        if existing and self._current().of(kind).members:  # A query's table costs every add.
            for entity, part in self.query(kind):
                hook(entity, part)
        return self._enlist(self._index.add_hooks, kind, hook)

    @overload
    def on_remove(self, kind: type[_A]) -> Callable[[_Hook[_A]], _Hook[_A]]: ...
    @overload
    def on_remove(self, kind: type[_A], hook: _Hook[_A]) -> _Hook[_A]: ...
    def on_remove(self, kind: type[_A], hook: _Hook[_A] | None = None) -> Any:
        """Calls `hook(entity, component)` after each removal, replacement or despawn."""
        return self._enlist(self._index.remove_hooks, kind, hook)

    @property
    def next_entity(self) -> int:
        """The entity that the next `spawn` returns."""
        return self._current().next_id

    def replace_entities(self, entities: Mapping[int, Iterable[object]], next_entity: int) -> None:
        """Swaps in another set of entities, ids included, as loading does. No hook runs."""
        with self._context:
            old = dict.fromkeys(self._current().parts)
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
        with self._context:
            index = self._current()
            for entity in sorted(changes):
                index.assign(entity, changes[entity])
            index.next_id = next_entity
            for kind, entities in written.items():
                for changed in index.of(kind).watchers:
                    changed.update(entities)

    def _meet(self, kind: type) -> None:
        """Is called before the first component of a type is stored."""

    def _current(self) -> EntityIndex:
        self._catch_up()
        return self._index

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

        if self._undoing is not None:
            self._lasting[id(listener)] = listener
        if self.rank < math.inf:
            self._ranks[id(listener)] = self.rank, listener
        ordered = list(listeners.get(kind, ()))
        insort(ordered, listener, key=lambda it: self._ranks.get(id(it), (math.inf,))[0])
        listeners[kind] = tuple(ordered)
        self.on_unuse(leave)
        return listener


patch_entities = Entities._patch  # noqa: SLF001 - for saves, and no member of a World


def _vet(entity: int, part: object) -> bool:
    """Refuses what no query would find. Returns whether that is settled for all of its type."""
    kind = type(part)
    if isinstance(part, type):
        raise TypeError(
            f"entity {entity}: got the class {part.__name__}; write {part.__name__}(...)"
        )
    if base := next((base for base in kind.__mro__ if base in CHECKED), None):
        raise TypeError(
            f"entity {entity}: {kind.__name__} is a subclass of {base.__name__}, which no system "
            f"would find; use a plain {base.__name__} and add a tag component beside it"
        )
    if kind in (tuple, list) and any(map(is_dataclass, cast(Iterable[object], part))):
        raise TypeError(
            f"entity {entity}: got a {kind.__name__} of components, as one; put * in front of it"
        )
    return kind not in (tuple, list)
