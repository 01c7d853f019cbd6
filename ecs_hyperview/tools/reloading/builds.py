"""What a build gave, as a description that later builds are compared with."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cache
from types import CellType
from typing import Any

from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.scene import Scene
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World, present_resources
from ecs_hyperview.saves.names import ADOPTED, Names
from ecs_hyperview.saves.resources import ResourceList
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.labels import Bindings
from ecs_hyperview.systems.rooms import Rooms
from ecs_hyperview.tools.reloading.functions import Variable, cells_of
from ecs_hyperview.tools.reloading.levels import level_marks
from ecs_hyperview.tools.reloading.values import Describer, content_of, fields_of, name_of
from ecs_hyperview.tools.reloading.wiring import wires_of

# ruff: noqa: SLF001 - these tables are no game's affair, and so have no public names.

_MATCHED_BY = (
    ("kinds", "place", "words", "look"),
    ("kinds", "place", "words"),
    ("kinds", "words", "look"),
    ("place", "look"),
    ("kinds", "place"),
    ("kinds", "words"),
    ("kinds", "look"),
    ("kinds",),
)
"""How an entity is known again in another build, the surest way first."""


class SceneBuild:
    """It goes by living entities, and holds none of the scene's state."""

    def __init__(self, world: World, describe: Describer) -> None:
        self.traits = {describe(e): traits_of(world, e) for e in world.table().entities}
        self.entities = {
            describe(entity): {
                name_of(kind): describe.content(part)
                for kind, part in world.components(entity).items()
            }
            for entity in world.table().entities
        }
        self.holders = {name: describe.content(it) for name, it in holders_of(world).items()}
        self.attributes = {name: describe(it) for name, it in attributes_of(world).items()}
        self.labels = {(describe(e), kind): describe(it) for e, kind, it in labels_of(world)}
        self.wires = [wire.key(describe) for wire in wires_of(world)]
        self.names = {name: describe(it) for name, it in names_of(world).items()}
        self.pictures = {k: it.pixels for k, it in world.resource(Assets).added.items()}
        self.levels = level_marks(world)
        self.cells = _cells_met(describe)
        """The variables of the scene's closures, but for any that each of several has apart."""
        self.variables = {name: describe(content_of(it)) for name, it in self.cells.items()}
        self.classes = describe.classes


def holders_of(world: World) -> dict[str, Any]:
    """By name, the objects other than components that are merged field by field."""
    resources = ResourceList(world, world.resource(Names))
    kept = [*resources.with_fields.values(), world.resource(Settings), world.resource(Camera)]
    kept += [it for it in resources.with_state.values() if fields_of(it) is not None]
    kept += [it for it in present_resources(world) if type(it).__name__ == "Theme"]
    found = {f"resource {name_of(type(it))}": it for it in kept if not isinstance(it, Rooms)}
    for wire in wires_of(world):
        if wire.entry and fields_of(wire.entry.system) is not None:
            found[f"system {name_of(type(wire.entry.system))}"] = wire.entry.system
    for player in world.resource(Input).players:
        found[f"controls {player.number}"] = player._table
    if rooms := world.find_resource(Rooms):
        found["rooms"] = rooms._builders
    return found


def attributes_of(world: World) -> dict[str, Any]:
    """Those that the game has given the scene itself, as a subclass of Scene does."""
    return {name: it for name, it in vars(world).items() if name not in _own_attributes()}


@cache
def _own_attributes() -> frozenset[str]:
    with launched(Launch()), Scene() as scene:
        return frozenset(vars(scene))


def labels_of(world: World) -> Iterator[tuple[int, type, Any]]:
    for bindings in present_resources(world):
        if isinstance(bindings, Bindings):
            for kind in (Text, Bar):
                yield from ((entity, kind, it) for entity, it in bindings.of_kind(kind))


def names_of(world: World) -> dict[str, Any]:
    things = world.resource(Names)._things
    return {name: it for name, it in things.items() if not name.startswith((ADOPTED, "hv."))}


def traits_of(world: World, entity: int) -> dict[str, Any]:
    parts = world.components(entity)
    gob, others = parts.get(Gob), (it for kind, it in parts.items() if kind is not Gob)
    values = (value for it in others for value in (fields_of(it) or {}).values())
    return {
        "kinds": frozenset(kind.__qualname__ for kind in parts),
        "place": gob and (gob.x, gob.y),
        "look": gob and repr(gob.image),
        "words": tuple(it for it in values if type(it) is str),
    }


def match_entities(before: SceneBuild, trial: World) -> dict[int, int]:
    """The living entity for each of the trial's that the build before had too."""
    old, ids = dict(before.traits), {}
    new = {entity: traits_of(trial, entity) for entity in trial.table().entities}
    for names in _MATCHED_BY:
        alike: dict[tuple[Any, ...], deque[int]] = defaultdict(deque)
        for entity, traits in old.items():
            alike[tuple(map(traits.get, names))].append(entity)
        for entity, traits in list(new.items()):
            if waiting := alike.get(tuple(map(traits.get, names))):
                ids[entity] = waiting.popleft()
                del new[entity], old[ids[entity]]
    return ids


def _cells_met(describe: Describer) -> dict[Variable, CellType]:
    found: dict[Variable, dict[int, CellType]] = defaultdict(dict)
    done: set[int] = set()
    while waiting := [key for key in describe.functions if key not in done]:
        done.update(waiting)
        for key in waiting:
            for name, cell in cells_of(describe.functions[key]):
                found[name][id(cell)] = cell
                describe(content_of(cell))
    return {name: next(iter(it.values())) for name, it in found.items() if len(it) == 1}
