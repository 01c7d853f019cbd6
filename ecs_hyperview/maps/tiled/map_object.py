"""An object or a collider of a map, as the game's `spawn` function sees it."""

import math
from dataclasses import dataclass, field
from typing import Any

import shapely

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.spline import Curve, Spline
from ecs_hyperview.maps.tiled.model import Point, Tile
from ecs_hyperview.maps.tiled.placement import Pose, area_of, repaired, tile_area
from ecs_hyperview.maps.tiled.properties import Properties


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class MapObject:
    """Something placed in a map, in scene pixels and radians."""

    id: int
    """Its ID in Tiled, or 0 for a collider made of tiles."""
    name: str
    kind: str
    """Its class in Tiled: its own, or else its template's, its tile's or its layer's."""
    layer: str
    """The name of its layer."""
    shape: str
    """rectangle, ellipse, capsule, point, polygon, polyline, tile or text; tiles for a collider."""
    x: float
    """Its centre, from the left."""
    y: float
    """Its centre, from the top."""
    width: float
    height: float
    angle: float
    """Clockwise, about its centre."""
    points: tuple[Point, ...] = field(repr=False)
    """Its corners in the scene."""
    text: str = field(repr=False)
    """What a text object says."""
    solid: bool
    """Whether it becomes a wall."""
    properties: Properties = field(repr=False)
    """Its custom properties, over those of its template, its tile and its layer."""
    tile: Tile | None = field(repr=False)
    """The tile that a tile object shows."""
    _pose: Pose = field(repr=False)
    _z: float = field(repr=False)
    _look: dict[str, Any] = field(repr=False)

    def gob(self, image: ImageRef | None = None, **fields: Any) -> Gob:
        """Returns a new Gob as the map shows this object, or one of `image` in its place.

        With `image`, only the centre, the angle, the flips and the z come from the map.
        """
        place = {"x": self.x, "y": self.y, "z": self._z, "angle": self.angle}
        flips = {"flip_x": self._pose.flip_x, "flip_y": self._pose.flip_y}
        look: dict[str, Any] = {"image": image}
        if image is None:
            look = {"width": self.width, "height": self.height, **self._look}
            if self.tile is not None:
                look["image"] = (self.tile.frames or [(self.tile.art, 0)])[0][0].picture()
        return Gob(**{**place, **flips, **look, **fields})

    def outline(self) -> Outline:
        """Returns a new Outline for `gob()`: its shape, its tile's collision shapes, or its box."""
        if self.tile is not None:
            area = tile_area(self.tile)
        else:
            area = shapely.transform(area_of(self.shape, self.points), self._pose.to_box)
        area = repaired(area)
        if area.is_empty:
            return Outline(trace=False)
        whole = area if isinstance(area, shapely.Polygon) else area.convex_hull
        corners = shapely.get_coordinates(shapely.get_exterior_ring(whole))[:-1]
        return Outline(tuple(map(tuple, corners.tolist())))

    def spline(self, **fields: Any) -> Spline:
        """Returns a new Spline along a polyline, or once around any other shape.

        Its curve is `LINEAR`, as Tiled draws it, unless `fields` say otherwise.
        """
        if len(set(self.points)) < 2:
            raise ValueError(
                f"object {self.name or self.id!r} is a single point, not a path; "
                "draw it as a polyline"
            )
        points = list(self.points)
        if self.shape != "polyline":
            points.append(points[0])
        return Spline(points, **{"curve": Curve.LINEAR, **fields})


def make_object(pose: Pose, z: float, look: dict[str, Any], **fields: Any) -> MapObject:
    """Returns the MapObject in a pose. `look` is the Gob fields that its layer gives it."""
    return MapObject(
        x=pose.x,
        y=pose.y,
        width=pose.width,
        height=pose.height,
        angle=math.radians(pose.degrees),
        _pose=pose,
        _z=z,
        _look=look,
        **fields,
    )
