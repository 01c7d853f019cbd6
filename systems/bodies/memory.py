"""What the body table knows that no component says, as a save holds it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.saving import (
    CONTACT_WIDTH,
    LAST_WIDTH,
    SLEEP_WIDTH,
    TURN_WIDTH,
    load_new_walls,
    load_solver_state,
    save_new_walls,
    save_solver_state,
)
from ecs_hyperview.systems.bodies.old_walls import wall_from, wall_state
from ecs_hyperview.systems.bodies.table import BodyTable

_WIDTHS = {"last": LAST_WIDTH, "contacts": CONTACT_WIDTH, "calm": SLEEP_WIDTH, "turns": TURN_WIDTH}


@dataclass(slots=True)
class BodyMemory:
    """Tables whose rows begin with an entity. `kernel.physics.saving` says what follows it."""

    last: Floats
    """Where physics last left the bodies that have been moved since."""
    contacts: Floats
    calm: Floats
    """The sleep counters, under the name that saves have for them."""
    turns: Floats
    new_walls: Floats
    old_walls: list[Body]
    """Those that have gone or changed since the last step, as they were."""

    @classmethod
    def of(cls, rows: BodyTable) -> "BodyMemory":
        store = rows.store
        last, contacts, calm, turns = save_solver_state(store)
        old_walls = sorted(store.removed_walls, key=lambda wall: wall.entity)
        return cls(last, contacts, calm, turns, save_new_walls(store), old_walls)

    @classmethod
    def read(cls, data: Any) -> "BodyMemory":
        """From what `state` gave. A list alone, as format 1 has it, is `last`."""
        tables = data if isinstance(data, dict) else {"last": data}
        last, contacts, calm, turns = (
            _table(tables.get(name, []), name, width) for name, width in _WIDTHS.items()
        )
        new_walls = _table(tables.get("new_walls", []), "new_walls", 1)
        old_walls = [wall_from(state) for state in tables.get("old_walls", [])]
        return cls(last, contacts, calm, turns, new_walls, old_walls)

    def state(self) -> Any:
        walls = {}
        if len(self.new_walls) or self.old_walls:
            walls = {"new_walls": self.new_walls, "old_walls": [*map(wall_state, self.old_walls)]}
        if not (len(self.contacts) or len(self.calm) or len(self.turns) or walls):
            return [[int(entity), x, y] for entity, x, y in self.last.tolist()]
        return {name: getattr(self, name) for name in _WIDTHS} | walls

    def apply(self, rows: BodyTable) -> None:
        """To a table that has read the restored components."""
        load_solver_state(rows.store, self.last, self.contacts, self.calm, self.turns)
        load_new_walls(rows.store, self.new_walls)
        rows.store.removed_walls = self.old_walls


def _table(rows: Any, name: str, width: int) -> Floats:
    table = np.array(rows, dtype=float).reshape(len(rows), width)
    entities = table[:, : 2 if name == "contacts" else 1]
    if not (np.abs(table) <= LARGEST**2).all() or (np.abs(entities) > 2**53).any():
        what = "a body's last place" if name == "last" else f"a number in the bodies' {name}"
        raise ValueError(f"{what} is not finite")
    return table
