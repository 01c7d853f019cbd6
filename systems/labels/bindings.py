"""The functions that labels and bars ask for their values."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.api import name_function
from ecs_hyperview.saves.names import OPTIONAL, adopted_name

_KINDS: dict[str, type] = {"Text": Text, "Bar": Bar}


class Bindings:
    """A world resource. A save holds its functions by name, as it does a timer's."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._functions: dict[tuple[int, type], Callable[[], Any]] = {}
        self._state: tuple[Any, ...] | None = ()
        for kind in _KINDS.values():
            world.on_remove(kind, self._unbind)

    def __len__(self) -> int:
        return len(self._functions)

    def bind(self, entity: int, kind: type, function: Callable[[], Any]) -> None:
        """Gives the entity's component of this type a function."""
        self._functions[entity, kind], self._state = function, None
        gob, name = (
            self._world.get(entity, Gob),
            getattr(function, "__name__", type(function).__name__),
        )
        name_function(self._world, function, *_marks(kind.__name__, name, gob.x, gob.y, entity))

    def find(self, entity: int, kind: type) -> Callable[[], Any] | None:
        return self._functions.get((entity, kind))

    def of_kind(self, kind: type) -> list[tuple[int, Callable[[], Any]]]:
        """Each entity whose component of this type has a function, with that function."""
        return [(entity, it) for (entity, own), it in self._functions.items() if own is kind]

    def save_state(self) -> tuple[Any, ...]:
        if self._state is None:
            rows = ((entity, kind.__name__, it) for (entity, kind), it in self._functions.items())
            self._state = tuple(sorted(rows, key=lambda row: row[:2]))
        return self._state

    def load_state(self, rows: Any) -> None:
        if rows is not self._state:
            if not all(function is None or callable(function) for _, _, function in rows):
                raise ValueError("a label or bar has something other than a function")
            self._functions = {(int(e), _KINDS[kind]): it for e, kind, it in rows if it is not None}
            self._state = None

    def _unbind(self, entity: int, part: object) -> None:
        if self._functions.pop((entity, type(part)), None) is not None:
            self._state = None


def _marks(kind: str, name: str, x: float, y: float, entity: int) -> list[str]:
    """An id comes last, since it shifts with any entity that is made earlier."""
    place = f"{float(x):g},{float(y):g}"
    return [kind, f"{name} at {place}", place, str(entity)]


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


def name_functions(save: OldSave) -> None:
    """Migration to version 3. Until then a save held only how each label or bar was made."""
    for bindings in save.records("hv.Bindings"):
        turns: Counter[tuple[Any, ...]] = Counter()
        for row in bindings["$state"]:
            entity, kind, name, x, y, first = row
            turns[kind, x, y] += 1
            saved = adopted_name(_marks(kind, name, x, y, first), turns[kind, x, y]) + OPTIONAL
            row[:] = entity, kind, {"$name": saved}
