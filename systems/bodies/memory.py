"""What the body table knows that no component says, as a save holds it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.physics.saving import (
    CONTACT_WIDTH,
    LAST_WIDTH,
    SLEEP_WIDTH,
    TURN_WIDTH,
    load_solver_state,
    save_solver_state,
)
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

    @classmethod
    def of(cls, rows: BodyTable) -> "BodyMemory":
        return cls(*save_solver_state(rows.store))

    @classmethod
    def read(cls, data: Any) -> "BodyMemory":
        """From what `state` gave. A list alone, as format 1 has it, is `last`."""
        tables = data if isinstance(data, dict) else {"last": data}
        return cls(*(_table(tables.get(name, []), name, width) for name, width in _WIDTHS.items()))

    def state(self) -> Any:
        if not (len(self.contacts) or len(self.calm) or len(self.turns)):
            return [[int(entity), x, y] for entity, x, y in self.last.tolist()]
        return {name: getattr(self, name) for name in _WIDTHS}

    def apply(self, rows: BodyTable) -> None:
        """To a table that has read the restored components."""
        load_solver_state(rows.store, self.last, self.contacts, self.calm, self.turns)


def _table(rows: Any, name: str, width: int) -> Floats:
    table = np.array(rows, dtype=float).reshape(len(rows), width)
    entities = table[:, : 2 if name == "contacts" else 1]
    if not (np.abs(table) <= LARGEST**2).all() or (np.abs(entities) > 2**53).any():
        what = "a body's last place" if name == "last" else f"a number in the bodies' {name}"
        raise ValueError(f"{what} is not finite")
    return table
