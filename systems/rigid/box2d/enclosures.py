"""The sides of the scene's bounds, as static shapes that only the bodies bouncing off them meet.

Box2D always collides shapes that share a positive group, whatever their filters. So a set of sides
meets nothing by its filter, and shares a group with bodies that meet each other anyway. A body
whose filter leaves out its own kind gets a set to itself.
"""

from typing import Any

import pyb2d3

from ecs_hyperview.core.settings import Bounds
from ecs_hyperview.systems.rigid.box2d.model import Build, Piece
from ecs_hyperview.systems.rigid.box2d.shapes import shape_of

SIDE = 0
"""Stands for a side in events, in place of an entity."""
_INSET = 0.05
"""Pixels. About what a load sinks in, so that it rests within the bounds."""
_DEPTH = 1024.0
"""Pixels."""

_MOST_SETS = 256
"""Box2D tests each set against each body near a side. BoundarySystem turns back any further one."""

_Key = tuple[float, int, int, bool, int]
"""A margin, flags, a mask, whether the bodies are elastic, and the one entity it is for, or 0."""


class Enclosures:
    """One set of sides for each margin and filter in use."""

    def __init__(self, world: Any, origin: complex, retired: list[Any]) -> None:
        """Bodies that are put in `retired` are destroyed once the next step's events are read."""
        self._world, self._origin, self._retired = world, origin, retired
        self._bounds: Bounds | None = None
        self._keys: dict[int, _Key] = {}
        self._members: dict[_Key, set[int]] = {}
        self._groups: dict[_Key, int] = {}
        self._sides: dict[_Key, Any] = {}
        self._last_group = 0

    def enter(self, entity: int, build: Build) -> int:
        """Returns the group that a new body's shapes are to have, or 0."""
        if build.margin is None or not build.mask:
            return 0
        alone = entity if build.family or not build.flags & build.mask else 0
        key = (build.margin, build.flags, build.mask, build.restitution == 1, alone)
        if alone and key not in self._groups and len(self._groups) >= _MOST_SETS:
            return 0
        self._keys[entity] = key
        if key not in self._groups:
            self._groups[key] = self._last_group = self._last_group + 1
        self._members.setdefault(key, set()).add(entity)
        return self._groups[key]

    def leave(self, entity: int) -> None:
        if (key := self._keys.pop(entity, None)) is not None:
            self._members[key].remove(entity)

    def follow(self, bounds: Bounds, weightless: bool) -> list[int]:
        """Makes and drops sides to suit the bodies. Returns the bodies whose sides have moved.

        An elastic body with no weight never rests on a side. It gets none, as BoundarySystem
        reflects it exactly, where Box2D would lose the rest of the step.
        """
        moved, self._bounds = self._bounds not in (None, bounds), bounds
        for key, members in list(self._members.items()):
            wanted = members and not (weightless and key[3])
            if key in self._sides and (moved or not wanted):
                self._retired.append(self._sides.pop(key))
                self._retired[-1].enabled = False
            if not members:
                del self._members[key], self._groups[key]
            elif wanted and key not in self._sides:
                self._sides[key] = self._make(bounds, key[0] - _INSET, self._groups[key])
        return sorted(self._keys) if moved else []

    def _make(self, bounds: Bounds, margin: float, group: int) -> Any:
        body, definition = self._world.create_body(), pyb2d3.ShapeDef()
        definition.user_data, definition.material.friction = SIDE, 0.0
        definition.filter.mask_bits, definition.filter.group_index = 0, group
        x, y = self._origin.real, self._origin.imag
        left, top = bounds[0] - margin - x, bounds[1] - margin - y
        right, bottom = bounds[2] + margin - x, bounds[3] + margin - y
        if left < right and top < bottom and max(right - left, bottom - top) < 1e9:
            for x0, y0, x1, y1 in (
                (left - _DEPTH, top - _DEPTH, left, bottom + _DEPTH),
                (right, top - _DEPTH, right + _DEPTH, bottom + _DEPTH),
                (left - _DEPTH, top - _DEPTH, right + _DEPTH, top),
                (left - _DEPTH, bottom, right + _DEPTH, bottom + _DEPTH),
            ):
                corners = (complex(x0, y0), complex(x1, y0), complex(x1, y1), complex(x0, y1))
                body.create_shape(definition, shape_of(Piece(corners)))
        return body
