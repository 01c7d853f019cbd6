"""The bare ECS."""

import inspect
import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar, overload

import esper

from ecs_hyperview.components.rules import is_whole
from ecs_hyperview.core.entities import Entities
from ecs_hyperview.core.plugins import OnDemand, Plugin, find_plugin
from ecs_hyperview.core.randomness import PortableRandom
from ecs_hyperview.core.schedule import Entry, Placement, Schedule
from ecs_hyperview.core.system import AnySystem, Phase, System, name_of, require_plain_function
from ecs_hyperview.kernel.fields.dispatch import Needs

STEP_SECONDS = 1 / 60
NOTES_AT_MOST = 5
_REMEDY = "use the plugin that brings it, or add_resource if it is your own"
_FLAGS = ("each_frame", "while_paused", "defers_errors")

_T = TypeVar("_T")
_S = TypeVar("_S", bound=AnySystem)
_Handler = Callable[[_T], object]
_Names = AnySystem | Iterable[AnySystem] | None


@dataclass(slots=True)
class Restored:
    """A save or snapshot has replaced every entity. No add or remove hook ran for that."""

    rollback: bool = False
    """Whether the whole stack went back, as it may in every frame. Then change no state."""


@dataclass(slots=True)
class HandedOver:
    """This scene has taken the top of a stack from another. A plugin carries over what goes on."""

    previous: "World"
    for_good: bool
    """Whether the previous scene has left the stack."""


class SavedEntities(Mapping[int, Mapping[type, Any]]):
    """What `check_saved` gets: the components that a load is about to bring, by entity and type."""

    @abstractmethod
    def query(self, kind: type[_T]) -> list[tuple[int, _T]]:
        """The entities that have this type, each with its component, in id order."""


class World(Entities):
    """Entities, the systems that step them, and the events and resources that those share."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        self.random = PortableRandom(seed)
        """The only source of chance that a repeatable game may use."""
        self.steps = 0
        """How many steps have been completed."""
        self.steps_begun = 0
        """Names the step under way: unlike `steps`, it never repeats after an error or a load."""
        self.revision = 0
        """Rises whenever a component may have been written, within a step."""
        self.paused_steps = 0
        """How often `step_paused` has been called."""
        self.runs_paused = False
        """Whether the code that runs now is a system that has `while_paused`."""
        self.frozen_steps = 0
        """How many of the coming steps run no system, and do not count."""
        self.system_seconds: dict[str, float] | None = None
        """Set it to a dict, and it gets the time that each system took in its latest run."""
        self._schedule = Schedule()
        self._handlers: dict[type, tuple[_Handler[Any], ...]] = {}
        self._resources: dict[type, Any] = {}
        self._plugins: dict[Plugin, list[Callable[[], object]]] = {}
        """Each with the calls that undo what it added."""
        self._on_demand = OnDemand()
        self._resource_ranks: dict[type, float] = {}
        self._pass: list[Any] = []
        """The systems of the latest step, paused or not."""
        self._stepping = self.step_ended = False
        self._closed = False
        self._waiting: list[Callable[[], object]] = []
        self._starting: list[Callable[[], object]] = []
        self._connect(self._handlers, _note_others)

    @property
    def step_seconds(self) -> float:
        """The game time of one step: always 1/60 s."""
        return STEP_SECONDS

    def step(self, n: int = 1) -> None:
        """Runs each system once, `n` times over."""
        if n < 0:
            raise ValueError(f"cannot take {n} steps; n must be 0 or more")
        if self._stepping:
            raise RuntimeError("step was called from inside a step")
        self._require_open()
        for _ in range(n):
            if self.frozen_steps > 0:
                self.frozen_steps -= 1
                continue
            while self._starting:
                self._starting.pop(0)()
            self._stepping = True
            self.steps_begun += 1
            try:
                self._pass = self._schedule.of_step
                failures = self._run(self._pass, self.steps, self.system_seconds)
                self.steps += not self.step_ended
            finally:
                self._stepping = self.step_ended = False
                while self._waiting:
                    self._waiting.pop(0)()
            if failures:
                _raise_first(failures)

    def step_paused(self) -> None:
        """Runs the systems that have `while_paused`, as a paused scene does in place of a step."""
        self._require_open()
        self.paused_steps += 1
        self._pass = self._schedule.of_pause
        _raise_first(self._run(self._pass, None, self.system_seconds))

    @property
    def stepping(self) -> bool:
        """Whether a step is under way."""
        return self._stepping

    @property
    def mid_step(self) -> bool:
        """Whether a step has got past reading the input, so that the state is not whole."""
        entry = self.running_entry
        if not self._stepping or self.step_ended:
            return False
        return entry is None or entry.place.key[0] is not Phase.INPUT

    def between_steps(self, action: Callable[[], object], *, first: bool = False) -> None:
        """Calls `action` now, or, from inside a step, as soon as that step is over.

        With `first`, it goes before those that wait already.
        """
        if self._stepping:
            self._waiting.insert(0 if first else len(self._waiting), action)
        else:
            action()

    def before_first_step(self, action: Callable[[], object]) -> None:
        """Calls `action` when the scene has been built, unless it has been stepped already."""
        if not self.steps_begun:
            self._starting.append(action)

    def end_step(self) -> None:
        """Drops the rest of any step under way, as a load does. That step does not count."""
        self.step_ended = self._stepping

    def draw(self) -> None:
        """Runs the systems that work once a display frame."""
        self._require_open()
        _raise_first(self._run(self._schedule.of_frame, None, self.system_seconds))

    @property
    def systems(self) -> list[AnySystem]:
        """The systems, in the order in which they run. Asking installs every on-demand plugin."""
        self._use_all()
        return [entry.system for entry in self._schedule.entries]

    def has_system(self, system: AnySystem) -> bool:
        """Whether the world has this system, or one of this class."""
        self._prepare_for_systems([system])
        return bool(self._schedule.named(system))

    @overload
    def add_system(
        self,
        system: _S,
        before: _Names = None,
        after: _Names = None,
        *,
        phase: Phase | None = None,
        every: int = 1,
        when: Callable[[Self], object] | None = None,
    ) -> _S: ...
    @overload
    def add_system(
        self,
        *,
        before: _Names = None,
        after: _Names = None,
        phase: Phase | None = None,
        every: int = 1,
        when: Callable[[Self], object] | None = None,
    ) -> Callable[[_S], _S]: ...
    def add_system(
        self,
        system: Any = None,
        before: _Names = None,
        after: _Names = None,
        *,
        phase: Phase | None = None,
        every: int = 1,
        when: Callable[[Self], object] | None = None,
    ) -> Any:
        """Adds a system to a phase, or directly before or after others. Works as a decorator.

        It runs in one step of `every`, and only while `when(world)` is true.
        """
        if not (phase is None or isinstance(phase, Phase)):
            raise TypeError(f"phase is {phase!r}; it must be a member of Phase")
        if not (is_whole(every) and every >= 1):
            raise ValueError(f"every is {every!r}; it must be a whole number of steps, 1 or more")
        if not (when is None or callable(when)):
            raise TypeError(f"when is {when!r}; it must be a function of the world")
        if system is None:
            place = {"before": before, "after": after, "phase": phase}
            return partial(self.add_system, every=every, when=when, **place)
        entry = self._entry(system)
        entry.every, entry.when = every, when
        entry.place.before, entry.place.after = _listed(before), _listed(after)
        self._prepare_for_systems(entry.place.before + entry.place.after)
        if placed := bool(phase or entry.place.before or entry.place.after):
            entry.place.phase = phase
        kind = entry.place.kind
        twins = [e for e in self._schedule.entries if e.place.ensured and e.place.kind is kind]
        if twins and not placed and twins[0].system is not system:
            self._replace(twins[0].system, entry)
        else:
            self._add(entry, placed)
        return system

    def ensure_system(self, kind: type[System]) -> None:
        """Adds a system of this class unless the world has one. With no `phase` it runs last."""
        self.prepare_for(kind)
        if not any(entry.stands_for(kind) for entry in self._schedule.entries):
            entry = self._entry(kind)
            entry.place.ensured = True
            self._add(entry, placed=False)

    def remove_system(self, system: AnySystem) -> None:
        """Removes a system, named by itself or by its class."""
        self._prepare_for_systems([system])
        self._schedule.remove(system)

    def replace_system(self, old: AnySystem, new: AnySystem) -> None:
        """Puts a system in exactly the place of another."""
        self._prepare_for_systems([old])
        self._replace(old, self._entry(new))

    @overload
    def on(self, kind: type[_T]) -> Callable[[_Handler[_T]], _Handler[_T]]: ...
    @overload
    def on(self, kind: type[_T], handler: _Handler[_T]) -> _Handler[_T]: ...
    def on(self, kind: type[_T], handler: _Handler[_T] | None = None) -> Any:
        """Calls `handler(event)` for each event of this type. Works as a decorator."""
        if isinstance(kind, type):
            self.prepare_for(kind)
        return self._enlist(self._handlers, kind, handler)

    def off(self, kind: type[_T], handler: _Handler[_T]) -> None:
        """Stops calling a handler. May be repeated."""
        self._handlers[kind] = tuple(h for h in self._handlers.get(kind, ()) if h != handler)

    def listens(self, kind: type, handler: Callable[[Any], object] | None = None) -> bool:
        """Whether any handler, or this one, waits for this type, so that such events are wanted."""
        handlers = self._handlers.get(kind, ())
        return bool(handlers) if handler is None else handler in handlers

    def use(self, plugin: Plugin | str) -> None:
        """Installs a plugin, given as a function of the world or by name. Only the first counts."""
        function = find_plugin(plugin) if isinstance(plugin, str) else plugin
        if function not in self._plugins:
            outer = self._undoing, self.rank
            self.rank = self._on_demand.rank_of(function, self.rank)
            self._undoing = self._plugins[function] = []
            try:
                with self._context:
                    function(self)
                    self._catch_up()
            except BaseException:
                self._take_out(function)
                raise
            finally:
                self._undoing, self.rank = outer

    def use_on_demand(self, plugin: str, *modules: str) -> None:
        """Imports and installs a plugin, named as "module:function", when it is first needed.

        That is when a class from its own module or package, or from one of `modules`, is added as
        a component, listened for, or named as a resource or a system.
        """
        for due in self._on_demand.add(plugin, modules):
            self.use(due)

    def prepare_for(self, kind: type) -> None:
        """Installs the on-demand plugins that this class needs."""
        if kind not in self._on_demand.met:
            for plugin in self._on_demand.meet(kind):
                self.use(plugin)

    def uses(self, plugin: Plugin) -> bool:
        """Whether this plugin is installed, or will be on demand."""
        return plugin in self._plugins or self._on_demand.awaits(plugin)

    def unuse(self, plugin: Plugin | str) -> None:
        """Takes out the systems, handlers, hooks and draw sources that a plugin added.

        Its entities and resources stay, and so do the plugins that it used. May be repeated.
        """
        function = find_plugin(plugin) if isinstance(plugin, str) else plugin
        if self._on_demand.rank_of(function, math.inf) < math.inf:
            self._use_all()  # One that came later would bring it back.
        self._take_out(function)

    def add_resource(self, resource: _T) -> _T:
        """Keeps state that belongs to no entity, in place of any of its type, and returns it."""
        self.prepare_for(kind := type(resource))
        self._resource_ranks.setdefault(kind, self.rank)
        self._resources[kind] = resource
        return resource

    def resource(self, kind: type[_T]) -> _T:
        """The resource of this type. Raises KeyError if there is none."""
        if kind not in self._resources and self.find_resource(kind) is None:
            raise KeyError(f"this world has no {kind.__name__} resource: {_REMEDY}")
        resource: _T = self._resources[kind]
        return resource

    def find_resource(self, kind: type[_T]) -> _T | None:
        """The resource of this type, or None."""
        if kind not in self._on_demand.met:
            self.prepare_for(kind)
        return self._resources.get(kind)

    def remove_resource(self, kind: type[_T]) -> _T | None:
        """Takes a resource away and returns it, or None if there was none."""
        self.prepare_for(kind)
        self._resource_ranks.pop(kind, None)
        resource: _T | None = self._resources.pop(kind, None)
        return resource

    @property
    def resources(self) -> list[object]:
        """Every resource, in the order added. Asking installs every on-demand plugin."""
        self._use_all()
        return self.resources_so_far

    @property
    def resources_so_far(self) -> list[object]:
        """The resources, without those of the on-demand plugins that are still to come."""
        kinds = sorted(self._resources, key=self._resource_ranks.__getitem__)
        return [self._resources[kind] for kind in kinds]

    def close(self) -> None:
        """Drops every entity and system, and calls `close` on each resource that has one."""
        if self._closed:
            return
        self._on_demand = OnDemand()
        for resource in reversed(self.resources):
            if callable(close := getattr(resource, "close", None)):
                close()
        self.replace_entities({}, self.next_entity)
        for entry in self._schedule.entries:
            entry.removed = True
        self._schedule = Schedule()
        self._handlers.clear()
        self._closed = True
        self._shut()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _meet(self, kind: type) -> None:
        self.prepare_for(kind)

    def _prepare_for_systems(self, systems: Iterable[AnySystem]) -> None:
        for system in systems:
            self.prepare_for(system if isinstance(system, type) else type(system))

    def _use_all(self) -> None:
        for plugin in self._on_demand.take_all():
            self.use(plugin)

    def _take_out(self, plugin: Plugin) -> None:
        for undo in reversed(self._plugins.pop(plugin, [])):
            undo()

    def _entry(self, system: Any) -> Entry:
        if isinstance(system, type) and issubclass(system, esper.Processor):
            system = system()
        if isinstance(system, System) and getattr(system, "world", self) is not self:
            raise ValueError(f"this {name_of(system)} belongs to another world; make a new one")
        run: Callable[[], object]
        if isinstance(system, esper.Processor):
            wants_seconds = any(
                p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD, p.VAR_POSITIONAL)
                for p in inspect.signature(system.process).parameters.values()
            )
            run = partial(system.process, STEP_SECONDS) if wants_seconds else system.process
        elif callable(system):
            run = partial(system, self)
        else:
            raise TypeError(f"a system is a function of the world or a processor, not {system!r}")
        require_plain_function(name_of(system), getattr(system, "process", system))
        self._prepare_for_systems([system, *getattr(system, "runs_before", ())])
        phase = system.phase if isinstance(system, System) else None
        place = Placement(type(system), phase, getattr(system, "priority", 0), self.rank)
        flags: dict[str, Any] = {name: bool(getattr(system, name, False)) for name in _FLAGS}
        kinds = type(system).needs if isinstance(system, System) else ()
        needs = Needs([self._index.of(kind) for kind in kinds]) if kinds else None
        return Entry(system, run, place, needs, **flags)

    def _add(self, entry: Entry, placed: bool) -> None:
        self._schedule.add(entry, placed=placed)
        try:
            self._install(entry.system)
        except BaseException:
            self._schedule.remove(entry.system)
            raise
        on_demand = self.rank < math.inf and not entry.each_frame
        if on_demand and self.running_entry and (self._stepping or entry.while_paused):
            self._schedule.slip_into(self._pass, self.running_entry, entry)
        if self._undoing is not None:
            self._lasting[id(entry)] = entry
        self.on_unuse(lambda: None if entry.removed else self._schedule.remove(entry.system))

    def _replace(self, old: AnySystem, entry: Entry) -> None:
        replaced = self._schedule.replace(old, entry)
        self._install(entry.system)
        again = replace(replaced, removed=False)
        self.on_unuse(lambda: entry.removed or self._schedule.replace(entry.system, again))

    def _install(self, system: AnySystem) -> None:
        if isinstance(system, System):
            system.world = self
            system.install()


def present_resources(world: World) -> Collection[object]:
    """A quick, live view, in no order and without what on-demand plugins are yet to bring."""
    return world._resources.values()  # noqa: SLF001


def present_systems(world: World) -> list[AnySystem]:
    return [entry.system for entry in world._schedule.entries]  # noqa: SLF001


def _raise_first(errors: list[Exception]) -> None:
    if errors:
        _note_others(errors[0], errors[1:])
        raise errors[0]


def _note_others(error: BaseException, others: list[Exception]) -> None:
    for other in others[:NOTES_AT_MOST]:
        error.add_note(f"Another callback also raised {other!r}")
    if len(others) > NOTES_AT_MOST:
        error.add_note(f"{len(others) - NOTES_AT_MOST} more raised too")


def _listed(names: _Names) -> list[AnySystem]:
    if names is None:
        return []
    if isinstance(names, str):
        raise TypeError(f"before and after take a system or its class, not the string {names!r}")
    return list(names) if isinstance(names, Iterable) else [names]
