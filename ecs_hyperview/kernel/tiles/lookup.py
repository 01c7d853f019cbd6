"""Finding the walls at a place among those of one block, before the body table has read them."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import INFINITY, Doubles, cclass, cfunc, doubles_of


@final
@cclass
class WallBoxes:
    """The bounding boxes of some walls, as they were when each was noted."""

    _rows: dict[Any, Any]
    _entities: list[Any]
    _boxes: Doubles
    _array: Any
    _find: Any
    _kinds: tuple[Any, ...]

    def __init__(self, entities: list[Any], find: Any, kinds: tuple[Any, ...]) -> None:
        """`find(entity, kind)` gives a component. The kinds are Gob, Outline and WallPieces."""
        self._rows, self._entities, self._find, self._kinds = {}, [], find, kinds
        self._array = np.zeros(4 * len(entities) + 64)
        self._boxes = doubles_of(self._array)
        for entity in entities:
            gob = find(entity, kinds[0])
            if gob is not None:
                self.note(entity, gob)

    def note(self, entity: Any, gob: Any) -> None:
        row: int = self._rows.setdefault(entity, len(self._entities))
        if row == len(self._entities):
            self._entities.append(entity)
            if 4 * row == len(self._array):
                self._array = np.concatenate([self._array, self._array])
                self._boxes = doubles_of(self._array)
        if not is_bare(gob) or gob.width is None or gob.height is None:
            self._put(row, -INFINITY, -INFINITY, INFINITY, INFINITY)
            return
        width: float = gob.width
        height: float = gob.height
        across: float = gob.anchor[0]
        down: float = gob.anchor[1]
        x: float = gob.x
        y: float = gob.y
        x, y = x - across * width, y - down * height
        self._put(row, x, y, x + width, y + height)

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Any]:
        """Those that may reach a box, in the order in which they were first noted."""
        boxes, found = self._boxes, []
        for row in range(len(self._entities)):
            if boxes[4 * row] > right or boxes[4 * row + 1] > bottom:
                continue
            if boxes[4 * row + 2] >= left and boxes[4 * row + 3] >= top:
                found.append(self._entities[row])
        return found

    def over(self, x: float, y: float) -> dict[Any, Any] | None:
        """The walls over a point, as the tracer takes them. None if one may have another form."""
        find, kinds, found = self._find, self._kinds, {}
        for entity in self.near(x, y, x, y):
            gob, outline = find(entity, kinds[0]), find(entity, kinds[1])
            if gob is None:
                continue
            if not (outline and outline.points and is_bare(gob)) or find(entity, kinds[2]):
                return None
            left: float = gob.x - gob.anchor[0] * (gob.width or 0)
            top: float = gob.y - gob.anchor[1] * (gob.height or 0)
            if _surrounds(outline.points, x - left, y - top):
                found[entity] = outline.points, left, top
        return found

    def reshape(self, entity: Any, shape: Any) -> None:
        """For a wall that `over` has found. In place, it is checked once for all its edits."""
        gob = self._find(entity, self._kinds[0])
        self._find(entity, self._kinds[1]).points = fit(gob, shape)
        self.note(entity, gob)

    @cfunc
    def _put(self, row: int, left: float, top: float, right: float, bottom: float) -> None:
        self._boxes[4 * row], self._boxes[4 * row + 1] = left, top
        self._boxes[4 * row + 2], self._boxes[4 * row + 3] = right, bottom


def is_bare(gob: Any) -> bool:
    """Whether the Gob is only a box, which may be changed to suit an outline."""
    return gob.image is None and gob.scale == 1 and not (gob.angle or gob.flip_x or gob.flip_y)


def shifted(points: Any, across: float, down: float) -> tuple[Any, ...]:
    moved = []
    for point in points:
        x: float = point[0]
        y: float = point[1]
        moved.append((x + across, y + down))
    return tuple(moved)


def fit(gob: Any, shape: Any) -> tuple[Any, ...]:
    """Makes a Gob's box hold a shape, and returns the points of its Outline.

    Its centre stays, since what rides on a wall would follow that.
    """
    left: float = shape[0] - gob.x
    top: float = shape[1] - gob.y
    width: float = shape[2]
    height: float = shape[3]
    across, down = max(left + width, -left), max(top + height, -top)
    gob.width, gob.height, gob.anchor = 2 * across, 2 * down, (0.5, 0.5)
    if left + across == 0 and top + down == 0:
        return tuple(shape[4])
    return shifted(shape[4], left + across, top + down)


@cfunc
def _surrounds(points: Any, x: float, y: float) -> bool:
    """Whether a polygon has a point inside it, by the even-odd rule."""
    count: int = len(points)
    last_x: float = points[count - 1][0]
    last_y: float = points[count - 1][1]
    crossings = 0
    for point in points:
        next_x: float = point[0]
        next_y: float = point[1]
        if (last_y > y) != (next_y > y) and (
            last_x + (y - last_y) / (next_y - last_y) * (next_x - last_x) > x
        ):
            crossings += 1
        last_x, last_y = next_x, next_y
    return crossings & 1 == 1
