"""The game's handle to a level."""

import math
from dataclasses import dataclass, field
from typing import Any

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.maps.model import Properties, Tile
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.levels.editing.set_tile import set_tile
from ecs_hyperview.systems.levels.map_object import MapObject, Spawn
from ecs_hyperview.systems.levels.pathfinding.costs import Cost
from ecs_hyperview.systems.levels.pathfinding.grid import Grid
from ecs_hyperview.systems.levels.resource import Levels
from ecs_hyperview.systems.levels.state import LevelState


@dataclass(eq=False, repr=False)
class Level:
    """What `scene.load_map` and `build_level` return: a level's facts, tiles and entities."""

    _levels: Levels
    _key: str
    _last: Any = field(default=None, metadata={"transient": True})
    """The state that it last stood for, whose facts outlive `unload`."""

    def __eq__(self, other: Any) -> bool:
        return type(other) is Level and (other._levels, other._key) == (self._levels, self._key)

    def __hash__(self) -> int:
        return hash(self._levels)

    def __repr__(self) -> str:
        return f"<Level {self._key}>"

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in pixels. Only an infinite map does not start at (0, 0)."""
        return self._state.plan.bounds

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        left, top, right, bottom = self.bounds
        return round(right - left), round(bottom - top)

    @property
    def tile_size(self) -> tuple[int, int]:
        """The width and height of a cell, in pixels."""
        lattice = self._state.plan.lattice
        return lattice.width, lattice.height

    @property
    def background(self) -> tuple[int, int, int] | None:
        """The map's background colour, or `None`."""
        return self._state.plan.background

    @property
    def properties(self) -> Properties:
        """The map's custom properties."""
        return self._state.properties

    @property
    def objects(self) -> list[MapObject]:
        """Every object of the object layers, in the order in which they are drawn."""
        return self._state.objects

    @property
    def identifier(self) -> str:
        """Its name in an LDtk project, or an empty string."""
        return self._state.plan.identifier

    @property
    def neighbours(self) -> dict[str, list[str]]:
        """By direction, the levels of an LDtk project that touch it, as `load_map` takes them."""
        found: dict[str, list[str]] = {}
        for way, name in self._state.plan.neighbours:
            found.setdefault(way, []).append(name)
        return found

    @property
    def world_position(self) -> tuple[float, float] | None:
        """Where its top left lies in an LDtk world whose levels were placed by hand."""
        return self._state.plan.world_position

    @property
    def spawn(self) -> Spawn | None:
        """The game's function, which each new wall goes through. A save cannot hold it."""
        return self._state.spawn

    @spawn.setter
    def spawn(self, function: Spawn | None) -> None:
        self._state.spawn = function

    @property
    def entities(self) -> list[int]:
        """The entities made from the level that are still alive."""
        state = self._levels.loaded.get(self._key)
        return sorted(filter(state.world.alive, state.members.all)) if state else []

    def layer(self, name: str) -> list[int]:
        """Returns the living entities of a layer or group, its colliders included."""
        plan, members = self._state.plan, self._state.members.all
        plan.require_layer(name)
        return [e for e in self.entities if name in plan.layers[members[e].layer].style.names]

    def object(self, name: str | int) -> MapObject:
        """Returns the first object with a name, or the one with an ID."""
        state = self._state
        if name not in state.named:
            alike = nearest(str(name), (each.name for each in state.objects))
            advice = f"; did you mean {alike!r}?" if alike else ""
            raise KeyError(f"{state.plan.name} has no object {name!r}{advice}")
        return state.named[name][1]

    def entity(self, name: str | int) -> int:
        """Returns the entity that was made for an object."""
        self.object(name)
        state = self._state
        if (entity := state.members.things.get(state.named[name][0])) is None:
            raise KeyError(
                f"object {name!r} of {state.plan.name} became no entity; "
                "return components for it from the spawn function"
            )
        return entity

    def spline(self, name: str | int, **fields: Any) -> Spline:
        """Returns a new Spline along an object, as `MapObject.spline` does."""
        return self.object(name).spline(**fields)

    def tile(self, key: Any, tileset: str | None = None) -> Tile:
        """Returns the tile with a value, or in a map the first with a class or an id."""
        return self._state.catalog.find(key, tileset)

    def tile_at(self, x: float, y: float, layer: str | None = None) -> Tile | None:
        """Returns the topmost tile whose cell holds a point, in one layer or in any."""
        if not math.isfinite(x + y):
            raise ValueError(f"tile_at got the point {(x, y)}; give finite numbers")
        for each in reversed(self._state.layers_named(layer)):
            if held := each.held(*each.cell_at(x, y)):
                return held.tile
        return None

    def set_tile(
        self, x: float, y: float, tile: Any, layer: str | None = None, *, autotile: bool = True
    ) -> None:
        """Changes the cell at a point, and with it the picture, the walls and the level's grids.

        `tile` is a Tile, whatever `Level.tile` takes, a terrain's name, or `None` for nothing.
        Without `autotile`, the cells around keep their pictures.
        """
        if self._key not in self._levels.loaded:
            raise ValueError(f"{self._state.plan.name} is not loaded, so it cannot be changed")
        set_tile(self._state, x, y, tile, layer, autotile)

    def grid(self, cost: Cost | None = None, layer: str | None = None) -> Grid:
        """Returns a new Grid in which whatever is solid is a wall. It follows `set_tile`.

        `cost` prices the other cells by their topmost tile, in `layer` or in any; 0, `False` or
        `None` makes a wall. It is called once for each kind of tile, not for each cell.
        """
        state = self._state
        if (orientation := state.plan.lattice.orientation) != "orthogonal":
            raise ValueError(f"{state.plan.name} is {orientation}; a Grid needs square cells")
        if cost:
            state.layers_named(layer)
        return state.cost_map.grid(cost, layer)

    def unload(self) -> None:
        """Despawns every entity that was made from the level. May be repeated."""
        if self._key in self._levels.loaded:
            state = self._state
            for entity in self.entities:
                state.world.despawn(entity)
            if self._key in self._levels.loaded:
                self._levels.remove(state)

    def _follow(self, state: LevelState) -> None:
        self._key, self._last = state.key, state

    @property
    def _state(self) -> LevelState:
        state: LevelState | None = self._levels.loaded.get(self._key, self._last)
        if state is None:
            raise ValueError(f"{self} was unloaded before its save was made")
        self._last = state
        return state


def loaded_levels(world: World) -> list[Level]:
    """Returns the world's levels, oldest first: those of a save, once one has been loaded."""
    if (levels := world.find_resource(Levels)) is None:
        return []
    for state in levels.loaded.values():
        if not state.handles:
            state.handles.append(Level(levels, state.key, state))
    return [state.handles[0] for state in levels.loaded.values()]


declare(Level)
