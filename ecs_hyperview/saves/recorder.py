"""Captures, hashes and brings back a world's state, at the cost of what has changed."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.core.collector import without_collections
from ecs_hyperview.core.entities import patch_entities
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World, present_resources
from ecs_hyperview.kernel.fields.changes import Changes
from ecs_hyperview.kernel.fields.records import assign
from ecs_hyperview.kernel.state.heap import Heap
from ecs_hyperview.kernel.state.mementos import put_back
from ecs_hyperview.kernel.state.pages import EntityPages
from ecs_hyperview.kernel.state.scanning import Scanner
from ecs_hyperview.saves.forms import form_of
from ecs_hyperview.saves.layout import UNSET, is_transient
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.patching import KEPT
from ecs_hyperview.saves.problems import at, refusing
from ecs_hyperview.saves.resources import (
    PLAY_SETTINGS,
    WINDOW_SETTINGS,
    ResourceList,
    blank_state,
    give_state,
    is_empty,
)

COUNT_BYTES = 48
"""A float, and a place in each of three lists."""
_SETTINGS = PLAY_SETTINGS + WINDOW_SETTINGS
_read_settings = attrgetter(*(name.replace("paused", "paused_by_game") for name in _SETTINGS))
_read_play_settings = attrgetter(*PLAY_SETTINGS)


class CountColumn(NamedTuple):
    """The field that counts time in all components of one class, which so need no new mementos."""

    kind: type
    name: str
    entities: list[int]
    parts: list[Any]
    values: list[Any]


@dataclass(slots=True, eq=False)
class Capture:
    """A world's state at one time: the very objects, and a memento of what each held."""

    world: World
    steps: int
    next_entity: int
    settings: tuple[Any, ...]
    """PLAY_SETTINGS, and then WINDOW_SETTINGS."""
    pages: dict[int, list[Any]]
    mementos: list[Any]
    """Of the mutable objects that the pages do not cover."""
    counts: list[CountColumn]
    resources: ResourceList
    states: dict[str, Any]
    """What `save_state` gave, by the resource's name."""
    pictures: dict[str, Picture]
    is_whole: bool
    """False if the state holds an object that nothing could bring back."""
    size: int
    """About how many bytes it holds that the capture before it does not."""


class Recorder:
    """A world resource, from the first time that one is needed. It holds no game state."""

    def __init__(self, world: World) -> None:
        self.restores = 0
        """How often the state has been replaced."""
        self.unwritten: list[Callable[[], object]] = []
        """The saves that wait for the step to end."""
        self.written: dict[bytes, Capture] = {}
        """What the latest few files hold, by their digests."""
        self.scanner = Scanner(form_of)
        self._world, self._names = world, world.resource(Names)
        self._heap = Heap(self.scanner)
        self._pages = EntityPages(self._heap)
        self._rebuilt = world.watch()
        self._kinds: set[type] = set()
        self._transient: list[type] = []
        self._writes: dict[type, Changes] = {}
        self._counting: dict[type, str] = {}
        self._resources: ResourceList | None = None
        self._blank_digests: dict[tuple[type, object], int | None] = {}
        self._counted = 0

    def capture(self) -> Capture:
        world, resources = self._world, self._catch_up()
        states = {name: it.save_state() for name, it in resources.with_state.items()}
        mementos = self._walk(resources, states)
        pages = self._pages.share()
        grown = self._heap.grown + world.resource(Assets).painted_bytes
        size, self._counted = grown - self._counted + 8 * len(mementos) + 40 * len(pages), grown
        counts = [self._count_column(kind, name) for kind, name in self._counting.items()]
        size += COUNT_BYTES * sum(len(it.parts) for it in counts)
        return Capture(
            world,
            int(world.steps),
            world.next_entity,
            _read_settings(world.resource(Settings)),
            pages,
            mementos,
            counts,
            resources,
            states,
            dict(world.resource(Assets).added),
            not self._heap.refused,
            size,
        )

    def digest(self) -> str:
        """It goes by values, and leaves out what a plugin offers and the game does not use."""
        world, heap, resources = self._world, self._heap, self._catch_up()
        settings, states, blanks = world.resource(Settings), {}, {}
        for name, resource in resources.with_state.items():
            if (state := _essence(type(resource), resource.save_state())) is not UNSET:
                states[name], blanks[name] = state, self._blank_digest(type(resource))
        self._walk(resources, states)
        heap.hash_nodes()
        digests = {name: heap.digest(it) for name, it in (states | resources.with_fields).items()}
        parts = (
            (int(world.steps), world.next_entity, self._pages.digest(), heap.digest(world.random)),
            heap.digest(_read_play_settings(settings)),
            sorted((name, it) for name, it in digests.items() if it != blanks.get(name)),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    @without_collections()
    def restore(self, capture: Capture, *, window: bool) -> None:
        """Writes into each object what it held. With `window`, the WINDOW_SETTINGS too."""
        world, then, now = self._world, capture.resources, self._catch_up()
        own = [name for name, it in then.with_state.items() if not prefix_of(type(it))]
        with self._undoing([then.with_state[name] for name in own]):
            changed = put_back(capture.mementos, then.with_fields_ids)
            for name in own:
                with refusing("the snapshot"), at(f"resource {name}"):
                    give_state(then.with_state[name], capture.states[name])
        assets = world.resource(Assets)
        for name, picture in capture.pictures.items():
            if assets.added.get(name) is not picture:
                assets.put(name, picture)
        if now is not then:
            self._restore_resources(then, now)
        for name, resource in then.with_state.items():
            if name not in own:
                give_state(resource, capture.states[name])
        settings = world.resource(Settings)
        names = _SETTINGS if window else PLAY_SETTINGS
        for name, old, new in zip(names, _read_settings(settings), capture.settings, strict=False):
            if old is not new:
                setattr(settings, name, new)
        self._restore_entities(capture, changed)
        world.steps = capture.steps

    @contextmanager
    def _undoing(self, resources: list[Any]) -> Iterator[None]:
        """A game's `load_state` may raise. Then everything gets back what it holds now."""
        states, before = [], []
        with suppress(Exception):  # A scene that has gone wrong must still be able to go back.
            if resources and self._resources is not None:
                states = [it.save_state() for it in resources]
                before = self._walk(self._resources, dict(enumerate(states)))
        try:
            yield
        except BaseException:
            put_back(before, set(map(id, present_resources(self._world))))
            for resource, state in zip(resources, states, strict=False):
                with suppress(Exception):
                    give_state(resource, state)
            raise

    def _restore_entities(self, capture: Capture, changed: list[Any]) -> None:
        world = self._world
        changes, parts = self._pages.go_back(capture.pages)
        for kind in self._transient:
            for entity in world.table(kind).entities:
                if entity not in changes:
                    held = world.components(entity).items()
                    changes[entity] = {k: it for k, it in held if k not in self._transient}
        written: dict[type, list[int]] = {}
        for entity, part in parts + self._pages.owners(changed):
            if type(part) not in KEPT:
                written.setdefault(type(part), []).append(entity)
        for it in capture.counts:
            if rows := assign(it.kind, it.parts, (it.name,), [it.values]):
                written.setdefault(it.kind, []).extend(map(it.entities.__getitem__, rows))
        patch_entities(world, changes, written, capture.next_entity)
        # The pages know all of that already.
        self._rebuilt.clear()
        for writes in self._writes.values():
            writes.take()

    def _restore_resources(self, then: ResourceList, now: ResourceList) -> None:
        world, kinds = self._world, set(map(type, then.saved.values()))
        for name, resource in now.saved.items():
            kind: type = type(resource)
            if kind in kinds:
                continue
            if (blank := blank_state(kind, world.resource(Settings).size)) is not UNSET:
                give_state(resource, blank)
            # A class that was registered since is new to the game, not to the play.
            elif name in then.classes or name not in now.classes:
                world.remove_resource(kind)
        for resource in then.saved.values():
            if world.find_resource(type(resource)) is not resource:
                world.add_resource(resource)

    def _catch_up(self) -> ResourceList:
        """Reads the components that have changed, and returns the resources."""
        world, pages = self._world, self._pages
        if self._rebuilt:
            for kind in world.component_types() - self._kinds:
                self._meet(kind)
        for kind, writes in self._writes.items():
            if written := writes.take():
                pages.reread(kind, written.keys() - self._rebuilt)
        for entity in self._rebuilt:
            pages.put(entity, world.components(entity) if world.alive(entity) else None)
        self._rebuilt.clear()
        if self._resources is None or not self._resources.is_current():
            self._resources = ResourceList(world, self._names)
            self._heap.refer_to(self._resources.references)
        return self._resources

    def _count_column(self, kind: type, name: str) -> CountColumn:
        table = self._world.table(kind)
        parts = table.columns[0][:]
        return CountColumn(kind, name, table.entities[:], parts, list(map(attrgetter(name), parts)))

    def _meet(self, kind: type) -> None:
        self._kinds.add(kind)
        if is_transient(kind):
            self._transient.append(kind)
        elif (form := self.scanner.form_of_class(kind)).noticed:
            names = list(form.names)
            if form.counted >= 0:
                self._counting[kind] = names.pop(form.counted)
            if names:
                self._writes[kind] = self._world.changes(kind, *names, checked=False)

    def _walk(self, resources: ResourceList, states: dict[Any, Any]) -> list[Any]:
        roots = [self._world.random, *resources.with_fields.values(), *states.values()]
        return self._heap.walk(roots + self._pages.loose_parts())

    def _blank_digest(self, kind: type) -> int | None:
        key = kind, self._world.resource(Settings).size
        if key not in self._blank_digests:
            heap, state = Heap(self.scanner), _essence(kind, blank_state(*key))
            heap.walk([state])
            heap.hash_nodes()
            self._blank_digests[key] = None if state is UNSET else heap.digest(state)
        return self._blank_digests[key]


def _essence(kind: type, state: Any) -> Any:
    """A plugin's state without its empty parts, or UNSET if nothing is left."""
    if state is UNSET or not prefix_of(kind):
        return state
    if type(state) is dict and all(type(key) is str for key in state):
        return {key: item for key, item in state.items() if not is_empty(item)} or UNSET
    return UNSET if is_empty(state) else state
