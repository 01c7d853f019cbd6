"""The levels of a world, and what a load does to them."""

from typing import Any
from weakref import WeakValueDictionary

from ecs_hyperview.assets.maps.model import Reference
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import Restored, SavedEntities, World
from ecs_hyperview.systems import tiles
from ecs_hyperview.systems.levels.map_object import Spawn
from ecs_hyperview.systems.levels.pathfinding.grid import Grid
from ecs_hyperview.systems.levels.saving import migrations, records
from ecs_hyperview.systems.levels.saving.grids import add_grid_codec
from ecs_hyperview.systems.levels.saving.records import PendingLevel
from ecs_hyperview.systems.levels.state import LevelState
from ecs_hyperview.systems.tiles import LevelWalls

add_grid_codec()


class Levels:
    """A world resource."""

    def __init__(self, world: World) -> None:
        self.loaded: dict[str, LevelState] = {}
        """By key, in the order of loading."""
        self._world = world
        self._made = 0
        self._pending: tuple[int, list[PendingLevel]] | None = None
        self._gone = WeakValueDictionary[str, LevelState]()
        """Levels that a rewind may bring back, with the grids that follow them."""
        self._spawns: dict[str, Spawn | None] = {}
        """The game's function for each name of a level. A save cannot hold it."""

    def add(self, state: LevelState) -> None:
        """Takes in a level whose entities have been made."""
        for old in list(self.loaded.values()):
            # A game may despawn a level's entities itself, and never call `unload`.
            if old.members.all and not any(map(self._world.alive, old.members.all)):
                self.remove(old)
        self._made += 1
        state.key = f"{self._made} {state.plan.name}"
        self.loaded[state.key], self._spawns[state.plan.name] = state, state.spawn
        self.publish()

    def remove(self, state: LevelState) -> None:
        self._gone[state.key] = self.loaded.pop(state.key)
        self.publish()

    def publish(self) -> None:
        """Tells the systems where the levels' cells lie."""
        walls, states = self._world.resource(LevelWalls), self.loaded.values()
        walls.grids = [
            s.cost_map.cells for s in states if s.plan.lattice.orientation == "orthogonal"
        ]

    def save_state(self) -> dict[str, Any]:
        return {"levels": list(map(records.describe, self.loaded.values())), "made": self._made}

    def check_saved(self, entities: SavedEntities) -> None:
        """Forgets what a refused load left waiting."""
        self._pending = None

    def load_state(self, data: dict[str, Any]) -> None:
        """Only reads, since the load may yet be refused. `commit` makes the change."""
        if data["levels"] is None:
            self._pending = None
            return
        pending: list[PendingLevel] = []
        free = [*self.loaded.values(), *self._gone.values()]
        keys = [record["key"] for record in data["levels"]]
        for record in data["levels"]:
            alike = (s for s in free if s.key == record["key"] or s.key not in keys)
            ranked = sorted(alike, key=lambda state: state.key != record["key"])
            state = next((s for s in ranked if records.is_record_of(s, record)), None)
            if state is not None:
                free.remove(state)
            pending.append(records.read(self._world, record, state))
        self._pending = int(data["made"]), pending

    def commit(self, _: Restored) -> None:
        """Puts the levels of the save that was just loaded in place of these."""
        if self._pending is None:
            made, pending = self._made, list(map(migrations.as_loaded, self.loaded.values()))
        else:
            (made, pending), self._pending = self._pending, None
        before, restored = list(self.loaded.values()), self._world.find_resource(Grid)
        fresh = [each.state for each in pending if not each.state.key]
        for each in pending:
            self._gone.pop(each.state.key, None)
            each.commit(restored)
        self._made, self.loaded = made, {each.key: each.state for each in pending}
        for state in fresh:
            state.spawn = self._spawns.get(state.plan.name)
        arrived = [state for state in self.loaded.values() if state not in before]
        for old in (state for state in before if self.loaded.get(state.key) is not state):
            if arrived:
                successor = min(arrived, key=lambda state: state.key != old.key)
                arrived.remove(successor)
                _hand_over(old, successor, restored)
            else:
                self._gone[old.key] = old
        for state in self.loaded.values():
            for level in state.handles:
                level._follow(state)  # noqa: SLF001  (It is no part of Level's interface.)
        for each in pending:
            each.state.cost_map.restore_edits(each.grids, restored)
        self.publish()


def _hand_over(old: LevelState, successor: LevelState, restored: Grid | None) -> None:
    """Makes the game's variables for a level mean the one that a load has put in its place."""
    successor.handles, old.handles = successor.handles + old.handles, []
    successor.spawn = successor.spawn or old.spawn
    if successor.plan.lattice.orientation == "orthogonal":
        successor.cost_map.take_over(old.cost_map, restored)


@declare(
    Reference,
    resources=[Grid, Levels],
    migrations={2: migrations.add_levels, 3: migrations.add_variables},
)
def install(world: World) -> None:
    """Levels can be loaded, built and edited, and a save holds them."""
    world.use(tiles.install)
    world.use(tiles.install_walls)
    world.on(Restored, world.add_resource(Levels(world)).commit)
