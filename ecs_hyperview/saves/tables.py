"""A save's components of one class, kept as columns until an object is needed."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.saves.columns import unpack, unpack_floats
from ecs_hyperview.saves.decoding import SaveDecoder
from ecs_hyperview.saves.layout import UNSET, Layout
from ecs_hyperview.saves.problems import at, expect


@dataclass(slots=True)
class SavedTable:
    """Most of these will prove equal to a live component, and so are never made."""

    layout: Layout
    entities: list[int]
    columns: dict[str, list[Any]]
    """For each field, a value for each entity, or one value for all."""
    floats: dict[str, Floats]
    """The other fields: those that hold a float for each entity."""
    _made: dict[int, Any] = field(default_factory=dict)

    def as_lists(self) -> dict[str, list[Any]]:
        """Every field, in the form of `columns`."""
        return self.columns | {name: numbers.tolist() for name, numbers in self.floats.items()}

    def parts(self, rows: Sequence[int]) -> list[Any]:
        """The components of these rows. Each is made only once."""
        new = [row for row in rows if row not in self._made]
        self._made.update(zip(new, self._make(new), strict=True))
        return list(map(self._made.__getitem__, rows))

    def _make(self, rows: list[int]) -> list[Any]:
        layout = self.layout
        columns = {
            name: column * len(rows) if len(column) == 1 else [column[row] for row in rows]
            for name, column in self.columns.items()
        }
        columns |= {name: numbers[rows].tolist() for name, numbers in self.floats.items()}
        if layout.is_value:
            return [layout.build({k: c[i] for k, c in columns.items()}) for i in range(len(rows))]
        parts = list(map(object.__new__, repeat(layout.kind, len(rows))))
        plain = layout.kind.__setattr__ is object.__setattr__
        for name, values in columns.items():
            deque(map(setattr if plain else object.__setattr__, parts, repeat(name), values), 0)
        return parts


def read_table(name: str, entities: list[int], fields: Any, decoder: SaveDecoder) -> SavedTable:
    layout, packed = decoder.layout(name), expect(fields, dict, "fields")
    layout.require_known(packed)
    columns, floats = {}, {}
    for key, column in packed.items():
        with at(f", field {key},"):
            if type(column) is dict and column.keys() == {"float64"}:
                floats[key] = unpack_floats(column, len(entities))
            else:
                columns[key] = decoder.decode_column(unpack(column, len(entities)))
    first, second = layout.defaults(packed), layout.defaults(packed)
    if any(first[key] is not second[key] for key in first):
        made = [layout.defaults(packed) for _ in entities]
        columns |= {key: [row[key] for row in made] for key in first}
    else:
        columns |= {key: [value] for key, value in first.items() if value is not UNSET}
    table = SavedTable(layout, entities, columns, floats)
    if layout.checks_itself or not hasattr(layout.kind, "__dataclass_fields__"):
        # Making these can fail, which must not wait until the world is half changed.
        table.parts(range(len(entities)))
    return table
