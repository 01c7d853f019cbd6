"""Finds Gobs by where they are, whether or not they collide."""

import math
from collections.abc import Callable
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import is_whole, require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.kernel.physics.places import PLACE_COLUMNS, PlaceTree
from ecs_hyperview.systems.render import Mirror

__all__ = ["PlaceIndex", "nearest"]


class PlaceIndex:
    """A tree over the Gobs that have a component. It follows their writes when it is asked for.

    Each is a point, unless `measure(rows)` gives new and written rows a reach. The `fields` are
    those on which that depends.
    """

    def __init__(
        self,
        world: World,
        kind: type,
        measure: Callable[[Ints], object] | None = None,
        fields: tuple[str, ...] = (),
    ) -> None:
        self._table = world.table(Gob) if kind is Gob else world.table(Gob, kind)
        numbers = ("x", "y") if measure is None else ("x", "y", "scale", "z")
        self.mirror = Mirror(world, self._table, PLACE_COLUMNS, numbers, (*numbers, *fields))
        self._changes, self._measure = self.mirror.changes, measure
        self._tree, self._version, self._count = PlaceTree(), -1, 0

    def tree(self) -> PlaceTree:
        """Raises for a field that is out of range."""
        if self._table.version != self._version or (self._changes.pending and self._count):
            mirror, version = self.mirror, self._table.version
            mirror.update(self._measure)
            if version != self._version:
                self._tree.align(mirror.entities)
            if version != self._version or len(mirror.moved):
                self._tree.place(mirror.entities, mirror.data, mirror.moved)
            if self._measure is not None and len(mirror.written):
                self._tree.place(mirror.entities, mirror.data, mirror.written)
            self._version, self._count = version, len(mirror.entities)
        return self._tree


class PlaceIndexes(dict[type, PlaceIndex]):
    """A world resource: one for each type that `nearest` was given. It holds no game state."""


@overload
def nearest(
    world: World,
    x: float,
    y: float,
    kind: type,
    *,
    radius: float = math.inf,
    besides: int | None = None,
) -> int | None: ...
@overload
def nearest(
    world: World,
    x: NDArray[Any] | list[float],
    y: ArrayLike,
    kind: type,
    *,
    radius: ArrayLike = math.inf,
    besides: ArrayLike | None = None,
) -> NDArray[np.int64]: ...
def nearest(
    world: World, x: Any, y: Any, kind: type, *, radius: Any = math.inf, besides: Any = None
) -> Any:
    """The entity with this component whose Gob is nearest, or None. A tie goes to the lower id.

    It must be within `radius`, and is never the entity `besides`. Given arrays, it answers for
    each place at once: an array of entities, with 0 for none.
    """
    indexes = world.find_resource(PlaceIndexes)
    try:
        index = indexes[kind]  # type: ignore[index]
    except (KeyError, TypeError):
        index = _new_index(world, kind)
    tree = index.tree()
    if type(x) is float and type(y) is float and type(radius) in _PLAIN and type(besides) in _IDS:
        try:
            return tree.nearest(x, y, radius, besides or 0) or None
        except (ValueError, OverflowError):
            pass
    return _nearest_checked(tree, x, y, radius, 0 if besides is None else besides)


_PLAIN, _IDS = frozenset((int, float)), frozenset((int, type(None)))


def _new_index(world: World, kind: type) -> PlaceIndex:
    if not isinstance(kind, type):
        raise TypeError(f"nearest takes the class of a component, such as hv.Gob, not {kind!r}")
    if (indexes := world.find_resource(PlaceIndexes)) is None:
        indexes = world.add_resource(PlaceIndexes())
    indexes[kind] = PlaceIndex(world, kind)
    return indexes[kind]


def _nearest_checked(tree: PlaceTree, x: Any, y: Any, radius: Any, besides: Any) -> Any:
    if not any(hasattr(it, "__len__") for it in (x, y, radius, besides)):
        point = require_point("the centre of a search", (x, y))
        if not radius >= 0:
            raise ValueError(f"the radius of a search is {radius!r}; it must be 0 or more")
        if not (is_whole(besides) and abs(besides) < 2**63):
            raise TypeError(f"besides is {besides!r}; it must be an entity or None")
        return tree.nearest(point.real, point.imag, float(radius), int(besides)) or None
    others = np.asarray(besides)
    if others.size and others.dtype.kind not in "iu":
        raise TypeError(f"besides holds {others.dtype}; it must hold entities, with 0 for none")
    given = [*(np.asarray(it, np.float64) for it in (x, y, radius)), others]
    try:
        shape = np.broadcast(*given).shape
    except ValueError:
        shapes = ", ".join(str(it.shape) for it in given)
        raise ValueError(f"x, y, radius and besides differ in shape: {shapes}") from None
    numbers, entities = np.empty((3, *shape)), np.empty(shape, np.int64)
    numbers[0], numbers[1], numbers[2], entities[...] = given
    xs, ys, radii = numbers.reshape(3, entities.size)
    return tree.nearest_each(xs, ys, radii, entities.ravel()).reshape(shape)
