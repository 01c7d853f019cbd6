"""Which shape an entity has, and how it lies on its Gob."""

import weakref
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.spline import End, Spline
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.geometry.transform import Frames, depth_scale, place
from ecs_hyperview.kernel.physics.fitting import Fitter
from ecs_hyperview.kernel.shatter.polygons import are_float_pairs

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

Parts = Mapping[type, Any]

BOX = Shape([(1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0), (1.0, 0.0)])
CIRCLE = Shape.unit_circle()
_COLLIDE = End.COLLIDE

_traced = weakref.WeakKeyDictionary[Picture, dict[tuple[Any, ...], Shape]]()
"""Shared by all scenes, as the pictures of files are."""


class Fit(NamedTuple):
    """A shape on an unturned Gob: its `(x, y)` is at `(left + x * across, top + y * down)`."""

    shape: Shape
    left: float
    top: float
    across: float
    down: float


class Outlines:
    """Works out shapes on first need, and shares each among the entities that have it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._assets = world.resource(Assets)
        self._hand_set = weakref.WeakValueDictionary[tuple[Any, ...], Shape]()
        self.sources: dict[type, Callable[[Any], Shape | None]] = {}
        """For a component type, the shape that one may give, in pixels from the Gob's anchor."""
        kinds = (Gob, Outline, Perspective, Animation)
        self.fitter = Fitter(self, self._assets.get, kinds, BOX, CIRCLE)

    def frame(self, entity: int) -> Frames:
        """Where the entity's picture lies now."""
        parts = self._checked(entity)
        gob = parts[Gob]
        width, height, _, _ = self.size(parts)
        across, down = gob.anchor
        return place(gob.x, gob.y, gob.angle, width, height, across, down, gob.flip_x, gob.flip_y)

    def geometry(self, entity: int) -> "BaseGeometry":
        """The entity's outline now, in scene coordinates; empty if it has no size."""
        import shapely

        parts = self._checked(entity)
        shape, left, top, across, down = self.fit(parts)
        if not across or not down:
            return shapely.Polygon()
        gob = parts[Gob]
        turn = place(gob.x, gob.y, gob.angle, 1, 1, 0, 0, False, False)
        return shapely.transform(
            shape.geometry,
            lambda x, y: turn.to_scene(left + x * across, top + y * down),  # type: ignore[misc,arg-type]
            interleaved=False,
        )

    def fit(self, parts: Parts) -> Fit:
        """The first of: a source's shape, hand-set points, a circle, the traced image, the box."""
        return Fit._make(self.fitter.fit(parts))

    def to_middle(self, gob: Gob) -> tuple[float, float]:
        """From a Gob's anchor to the middle of its picture, at angle 0 and scale 1."""
        across, down = gob.anchor
        if across == down == 0.5:
            return 0.0, 0.0
        width, height, _, _ = self.size({Gob: replace(gob, scale=1.0)})
        return (0.5 - across) * width, (0.5 - down) * height

    def may_stick_out(self, parts: Parts) -> bool:
        """Whether the outline may lie outside the picture's rectangle."""
        return is_hand_set(parts.get(Outline)) or not self.sources.keys().isdisjoint(parts)

    def _checked(self, entity: int) -> Parts:
        self._world.get(entity, Gob)
        parts = self._world.components(entity)
        for kind in (Gob, Outline, Perspective):
            if kind in parts:
                check(entity, parts[kind])
        return parts

    def size(self, parts: Parts) -> tuple[float, float, float, float]:
        """Width and height in the scene, then those of one image pixel."""
        return self.fitter.size(parts)

    def depth_scale(self, parts: Parts) -> float:
        return float(depth_scale(parts[Gob].z, parts[Perspective].distance))

    def shape(self, parts: Parts) -> Shape:
        """That of an Outline which is no circle."""
        outline = parts[Outline]
        if (points := outline.points) is not None:
            if type(points) is not tuple or not are_float_pairs(points):
                points = tuple([(float(x), float(y)) for x, y in points])
            shape = self._hand_set.get(points)
            if shape is None:
                shape = self._hand_set[points] = Shape(points)
            return shape
        if not is_traced(parts):
            return BOX
        picture = self._assets.get(parts[Gob].image)
        settings = (outline.alpha_min, outline.epsilon, outline.max_points, outline.all_pieces)
        traced, known = self._assets.traced(picture, *settings), _traced.setdefault(picture, {})
        if settings not in known:
            known[settings] = BOX if traced.is_empty else Shape(traced)
        return known[settings]


def asks_for_contacts(parts: Parts) -> bool:
    """Whether an entity takes part in collisions even if it is not physical."""
    return Outline in parts or (Spline in parts and parts[Spline].end is _COLLIDE)


def is_hand_set(outline: Outline | None) -> bool:
    """Whether it gives its own points or radius."""
    return outline is not None and (outline.points is not None or outline.radius is not None)


def is_traced(parts: Parts) -> bool:
    """Whether an entity with these components takes its outline from its image."""
    outline = parts.get(Outline)
    return (
        outline is not None
        and not is_hand_set(outline)
        and bool(outline.trace)
        and parts[Gob].image is not None
        and (Animation not in parts or bool(outline.per_frame))
    )
