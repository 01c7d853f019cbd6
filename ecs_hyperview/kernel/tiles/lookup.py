"""Finding the walls at a place among those of one block, before the body table has read them."""

from typing import Any


def walls_near(
    entities: list[Any], find: Any, kind: Any, left: float, top: float, right: float, bottom: float
) -> list[Any]:
    """Returns the entity and Gob of each that may reach a box. `find` gives an entity's Gob."""
    found = []
    for entity in entities:
        gob = find(entity, kind)
        if gob is None:
            continue
        if is_bare(gob) and gob.width is not None and gob.height is not None:
            width: float = gob.width
            height: float = gob.height
            across: float = gob.anchor[0]
            down: float = gob.anchor[1]
            x: float = gob.x
            y: float = gob.y
            x, y = x - across * width, y - down * height
            if x > right or x + width < left or y > bottom or y + height < top:
                continue
        found.append((entity, gob))
    return found


def is_bare(gob: Any) -> bool:
    """Whether the Gob is only a box, which may be changed to suit an outline."""
    return gob.image is None and gob.scale == 1 and not (gob.angle or gob.flip_x or gob.flip_y)


def surrounds(points: Any, x: float, y: float) -> bool:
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
