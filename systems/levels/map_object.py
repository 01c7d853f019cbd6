"""An object or a collider of a map, as the game's `spawn` function sees it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.maps.areas import area_of
from ecs_hyperview.assets.maps.model import (
    LayerStyle,
    PlacedObject,
    Properties,
    Reference,
    TextLook,
    Tile,
    shared_copy,
)
from ecs_hyperview.assets.maps.pose import Point, Pose
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.character import OneWay
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.light import WALL_DEPTH, Occluder
from ecs_hyperview.components.markup import MAX_SIZE
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.spline import Curve, Spline
from ecs_hyperview.components.text import MAX_CHARACTERS, Text
from ecs_hyperview.components.tiles import WallPieces
from ecs_hyperview.geometry.colliders import corners_of, repaired, without_holes


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class MapObject:
    """Something placed in a map, in scene pixels and radians."""

    id: int
    """Its ID in the editor, or 0 for a collider made of tiles."""
    name: str
    kind: str
    """Its class: its own, or else its template's, its tile's or its layer's."""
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
    iid: str = field(repr=False)
    """What LDtk calls it for good, across levels."""
    tags: tuple[str, ...] = field(repr=False)
    """Its tags in LDtk."""
    _pose: Pose = field(repr=False)
    _text_look: TextLook | None = field(repr=False)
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
            if self.tile is not None and self.tile.look.frames:
                look["image"] = shared_copy(self.tile.look.frames[0])
        return Gob(**{**place, **flips, **look, **fields})

    def outline(self) -> Outline:
        """Returns a new Outline for `gob()`: its shape, its tile's collision shapes, or its box."""
        if self.shape == "tiles":
            left, top = self.x - self.width / 2, self.y - self.height / 2
            return Outline(tuple([(x - left, y - top) for x, y in self.points]))
        area = self._area()
        if area.is_empty:
            return Outline(trace=False)
        whole = area if isinstance(area, shapely.Polygon) else area.convex_hull
        return Outline(corners_of(shapely.get_rings(whole)[0]))

    def spline(self, **fields: Any) -> Spline:
        """Returns a new Spline along a polyline, or once around any other shape.

        Its curve is `LINEAR`, as the editor draws it, unless `fields` say otherwise.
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

    def _area(self) -> BaseGeometry:
        """In the pixels of its tile, or else of its box."""
        if self.tile is not None:
            return repaired(
                shapely.from_wkb(self.tile.shape) if self.tile.shape else shapely.Polygon()
            )
        area = shapely.transform(
            area_of(self.shape, self.points),
            lambda points: np.reshape(self._pose.to_box(points.tolist()), (-1, 2)),
        )
        return repaired(area)

    def _pieces(self, gob: Gob) -> dict[type, Any]:
        """What stands in for `outline()` where shapes lie apart, or round a hole."""
        if (tile := self.tile) is None or not (tile.shape and gob.width and gob.height):
            return {}
        area = self._area()
        if area.is_empty or (isinstance(area, shapely.Polygon) and not area.interiors):
            return {}
        size, flips = np.multiply((gob.width, gob.height), gob.scale), (gob.flip_x, gob.flip_y)
        area = shapely.transform(area, lambda at: at / tile.size)
        area = shapely.transform(area, lambda at: (np.where(flips, 1 - at, at) - gob.anchor) * size)
        pieces = without_holes(area) if gob.scale else []
        return (
            {WallPieces: WallPieces(tuple(corners_of(p.exterior) for p in pieces))}
            if pieces
            else {}
        )

    def _label(self) -> dict[type, Any]:
        """A text object's Text, on a Gob at the point of its box to which it is aligned."""
        if self._text_look is None or self.shape != "text":
            return {}
        size, color, anchor, wraps = self._text_look
        align: Any = ("left", "center", "right")[round(2 * anchor[0])]
        wrap = self.width if wraps and self.width > 0 else None
        text = Text(
            self.text[:MAX_CHARACTERS],
            size=min(max(size, 1), MAX_SIZE),
            color=color,
            align=align,
            wrap=wrap,
        )
        if self.solid:
            return {Text: text}
        ((x, y),) = self._pose.map([anchor])
        return {
            Text: text,
            Gob: self.gob(x=x, y=y, width=None, height=None, anchor=anchor, smooth=True),
        }


Spawn: TypeAlias = Callable[[MapObject], Iterable[object] | Literal[False] | None]
"""The game's function: components for an object, `None` for the usual, `False` for nothing."""


def make_object(thing: PlacedObject, style: LayerStyle) -> MapObject:
    """Returns the game's view of a thing, with properties of its own."""
    pose, look = thing.pose, {} if thing.shape == "tiles" else style.gob_fields()
    if look:
        look["opacity"] *= thing.opacity
        look["visible"] &= thing.visible
    if thing.overhang:
        left, top, right, bottom = thing.overhang
        width, height = left + pose.width + right, top + pose.height + bottom
        anchor = (left + pose.width / 2) / width, (top + pose.height / 2) / height
        look |= {"width": width, "height": height, "anchor": anchor}
    return MapObject(
        id=thing.id,
        name=thing.name,
        kind=thing.kind,
        layer=style.name,
        shape=thing.shape,
        x=pose.x,
        y=pose.y,
        width=pose.width,
        height=pose.height,
        angle=math.radians(pose.degrees),
        points=thing.points,
        text=thing.text,
        solid=thing.solid,
        properties=dict(thing.properties),
        tile=thing.tile,
        iid=thing.iid,
        tags=thing.tags,
        _pose=pose,
        _text_look=thing.text_look,
        _z=style.z,
        _look=look,
    )


def resolved(value: Any, objects: Mapping[int, MapObject]) -> Any:
    """Returns a copy of a property in which each Reference is its object, or `None`."""
    if isinstance(value, dict):
        return {name: resolved(each, objects) for name, each in value.items()}
    if isinstance(value, list):
        return [resolved(each, objects) for each in value]
    return objects.get(value.id) if isinstance(value, Reference) else value


def components_for(thing: MapObject, spawn: Spawn | None) -> dict[type, Any]:
    """Returns what the game's function makes of an object. It is empty for no entity."""
    wanted = spawn(thing) if spawn else None
    label = thing._label() if wanted is None else {}  # noqa: SLF001
    if wanted is False or (wanted is None and not (thing.solid or thing.tile or label)):
        return {}
    if wanted is not None and (not isinstance(wanted, Iterable) or isinstance(wanted, str)):
        raise TypeError(
            f"the spawn function returned {wanted!r} for {thing!r}; return a list of "
            "components, None for the usual entity, or False for none"
        )
    own: dict[type, Any] = {type(each): each for each in wanted or ()}
    usual: dict[type, Any] = {Gob: thing.gob()} | label
    if thing.solid:
        usual |= {Outline: thing.outline(), Physics: Physics(mass=math.inf)}
    if thing.tile is not None and thing.tile.look.milliseconds and Gob not in own:
        look = thing.tile.look
        seconds = tuple(milliseconds / 1000 for milliseconds in look.milliseconds)
        usual[Animation] = Animation(tuple(map(shared_copy, look.frames)), frame_seconds=seconds)
    parts = usual | own
    pieces = thing._pieces(parts[Gob]) if Outline in parts else {}  # noqa: SLF001
    if pieces and parts[Outline] == thing.outline():
        parts |= pieces
    if thing.solid and parts[Physics].mass > 0 and OneWay not in parts:
        parts.setdefault(Occluder, Occluder(depth=WALL_DEPTH))
    return parts
