"""The functions that labels and bars ask for their values."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.text import Text
from ecs_hyperview.core import slips
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.core.world import Restored, World

SPARE = 256
"""How many functions of despawned entities may be kept, for a load that brings them back."""

_KINDS: dict[str, type] = {"Text": Text, "Bar": Bar}


class _Origin(NamedTuple):
    """How a label or bar was made. A save holds this in place of the function."""

    kind: str
    name: str
    """Of the function. Empty if a migration could only guess that there was one."""
    x: float
    y: float
    entity: int


_LIKENESSES: tuple[Callable[[_Origin], Hashable], ...] = (
    lambda origin: (origin.kind, origin.name, origin.x, origin.y),
    lambda origin: (origin.kind, origin.x, origin.y),
    lambda origin: (origin.kind, origin.entity),
)
"""What two origins may share, the surest first. An id alone shifts with any entity made earlier."""


class Bindings:
    """A world resource. Like event handlers, its functions are not saved, and outlast a load."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._functions: dict[_Origin, Callable[[], Any]] = {}
        self._origins: dict[tuple[int, type], _Origin] = {}
        """Of each living label or bar that has a function, or had one where it was saved."""
        self._aliases: dict[_Origin, _Origin] = {}
        """For an origin from a save, the one of this scene that stands for it."""
        self._loaded: dict[tuple[int, type], _Origin] = {}
        self._limit = SPARE
        world.on(Restored, self._rebind)
        for kind in _KINDS.values():
            world.on_remove(kind, lambda entity, part: self._origins.pop((entity, type(part)), 0))

    def __len__(self) -> int:
        return len(self._functions)

    def bind(self, entity: int, kind: type, function: Callable[[], Any]) -> None:
        """Gives the entity's component of this type a function."""
        if len(self._functions) >= self._limit:
            used = {*self._origins.values(), *self._aliases.values()}
            self._functions = {key: f for key, f in self._functions.items() if key in used}
            self._limit = 2 * len(self._functions) + SPARE
        name = str(getattr(function, "__name__", type(function).__name__))
        origin = self._origins[entity, kind] = self._origin(entity, kind, name)
        self._functions[origin] = function
        self._aliases.pop(origin, None)

    def find(self, entity: int, kind: type) -> Callable[[], Any] | None:
        origin = self._origins.get((entity, kind))
        return origin and self._functions.get(self._aliases.get(origin, origin))

    def of_kind(self, kind: type) -> list[tuple[int, Callable[[], Any]]]:
        """Each entity whose component of this type has a function, and that function."""
        found = ((entity, self.find(entity, kind)) for entity, own in self._origins if own is kind)
        return [(entity, function) for entity, function in found if function]

    def save_state(self) -> list[list[Any]]:
        return sorted([entity, *origin] for (entity, _), origin in self._origins.items())

    def load_state(self, data: list[list[Any]]) -> None:
        self._loaded = {
            (int(entity), _KINDS[kind]): _Origin(kind, str(name), float(x), float(y), int(first))
            for entity, kind, name, x, y, first in data
        }

    def _origin(self, entity: int, kind: type, name: str) -> _Origin:
        gob = self._world.get(entity, Gob)
        return _Origin(kind.__name__, name, float(gob.x), float(gob.y), entity)

    def _rebind(self, _: Restored) -> None:
        saved, self._loaded = self._loaded, {}
        self._origins = {key: origin for key, origin in saved.items() if self._world.has(*key)}
        self._aliases = _pair(list(self._origins.values()), list(self._functions))
        for (entity, kind), origin in list(self._origins.items()):
            if origin in self._aliases:
                continue
            if not origin.name:
                del self._origins[entity, kind]
            else:
                slips.warn(
                    f"entity {entity}: its {origin.kind} at ({origin.x:g}, {origin.y:g}) showed "
                    "the result of a function that this scene lacks; make that label or bar "
                    "before loading"
                )


def note_origins(save: OldSave) -> None:
    """Migration to version 2. Version 1 had no origins, so any blank label or bar may have one."""
    shared, origins = save.document["shared"], []
    blanks = {"hv.Text": ("Text", "text"), "hv.Bar": ("Bar", "value")}
    for row in save.document["entities"]:
        nodes = (shared[node["$ref"]] if "$ref" in node else node for node in row["components"])
        parts = {node.get("$type"): node for node in nodes if isinstance(node, dict)}
        for name, (kind, field) in blanks.items():
            if {name, "hv.Gob", "hv.Hud"} <= parts.keys() and not parts[name].get(field):
                gob = parts["hv.Gob"]
                origins.append([row["id"], kind, "", gob["x"], gob["y"], row["id"]])
    if origins and not save.records("hv.Bindings"):
        save.document["resources"].append({"$type": "hv.Bindings", "$state": origins})


def _pair(saved: list[_Origin], ours: list[_Origin]) -> dict[_Origin, _Origin]:
    """Gives each saved origin the most alike of ours. Equally alike ones pair in their order."""
    if set(saved) <= set(ours):
        return {origin: origin for origin in saved}
    pairs: dict[_Origin, _Origin] = {}
    for likeness in _LIKENESSES:
        taken = set(pairs.values())
        free: dict[Hashable, list[_Origin]] = {}
        for origin in reversed(ours):
            if origin not in taken:
                free.setdefault(likeness(origin), []).append(origin)
        for origin in saved:
            if origin not in pairs and (alike := free.get(likeness(origin))):
                pairs[origin] = alike.pop()
    return pairs
