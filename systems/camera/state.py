"""Which part of the scene shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import (
    ENTITY,
    FINITE,
    NOT_NEGATIVE,
    POINT,
    Point,
    Rule,
    check,
    optional,
)
from ecs_hyperview.components.screen_effects import ScreenEffect, check_effects
from ecs_hyperview.components.view import LIMITS, SLACK, STEPS, ZOOM, View
from ecs_hyperview.core.registry import OldSave, declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.view import Rect, turned_size
from ecs_hyperview.systems import basics
from ecs_hyperview.systems.camera import framing

RULES = {
    "x": FINITE,
    "y": FINITE,
    "zoom": ZOOM,
    "angle": FINITE,
    "limits": optional(LIMITS),
    "pixel_art": Rule(lambda flag: flag in (True, False), "True or False"),
    "target": optional(ENTITY),
    "lag_seconds": NOT_NEGATIVE,
    "slack": SLACK,
    "offset": POINT,
    "shake_pixels": NOT_NEGATIVE,
    "shake_steps": STEPS,
}


Unproject = Callable[[float, float], Point]
"""Turns any HUD point into a scene point, as one view does."""


class ViewFinders(list[Callable[[float, float], Unproject | None]]):
    """A resource. Each gives the Unproject of some other view that lies at a HUD point."""


@dataclass(slots=True, init=False, eq=False)
class Camera:
    """Looks at the scene: `scene.camera`. A value out of range is refused as it is written."""

    _world: World
    x: float
    """The scene point at the centre of the picture, before `limits`."""
    y: float
    zoom: float
    """Picture pixels to one scene pixel."""
    limits: Rect | None
    """`(left, top, right, bottom)` that the view stays inside, or is centred on if too large."""
    pixel_art: bool
    """Samples every Gob by nearest pixel, and enlarges to a window only by whole numbers."""
    target: int | None
    """The entity that is followed."""
    lag_seconds: float
    """The time in which the camera closes 63% of its distance to the target."""
    slack: tuple[float, float]
    """How far the target may stray sideways and up or down, in pixels, before the camera moves."""
    offset: tuple[float, float]
    """The point that is followed, in pixels from the target."""
    shake_pixels: float
    """State: how far the view is thrown now."""
    shake_steps: int
    """State: the steps of shaking that are left."""
    angle: float
    """Turns the view clockwise about its centre, in radians, and so the scene the other way."""
    effects: list[ScreenEffect]
    """Whole-screen effects, or shader files, applied in order to the scene under the HUD."""

    def __init__(self, world: World) -> None:
        self._world = world
        width, height = self._size
        self.x, self.y, self.zoom, self.limits = width / 2, height / 2, 1.0, None
        self.pixel_art = False
        self.target, self.lag_seconds, self.slack, self.offset = None, 0.0, (0, 0), (0, 0)
        self.shake_pixels, self.shake_steps = 0.0, 0
        self.angle, self.effects = 0.0, []

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value if name == "_world" else _checked(name, value))

    def follow(
        self,
        entity: int | None,
        *,
        lag_seconds: float = 0.0,
        slack: tuple[float, float] = (0.0, 0.0),
        offset: tuple[float, float] = (0.0, 0.0),
        limits: Rect | None = None,
    ) -> None:
        """Jumps to an entity's Gob and keeps up with it. With None, stays where it is."""
        changes = {"target": entity, "lag_seconds": lag_seconds, "slack": slack, "offset": offset}
        if limits is not None:
            changes["limits"] = limits  # type: ignore[assignment]
        gob = None if entity is None else self._world.get(entity, Gob)
        self._assign(changes)
        if gob is not None:
            x, y = gob.x + self.offset[0], gob.y + self.offset[1]
            self.x, self.y = framing.confine(self, self._size, x, y, self.zoom)

    def shake(self, pixels: float = 8.0, seconds: float = 0.3, *, view: int | None = None) -> None:
        """Throws the view about, less and less. A weaker shake does not cut a stronger short.

        With `view`, only that entity's View shakes.
        """
        if not (NOT_NEGATIVE.allows(pixels) and NOT_NEGATIVE.allows(seconds)):
            raise ValueError(f"shake takes pixels and seconds, 0 or more, not {pixels, seconds}")
        steps = round(seconds / self._world.step_seconds)
        camera: framing.Framing = self if view is None else self._world.get(view, View)
        if steps and pixels >= camera.shake_pixels:
            camera.shake_steps, camera.shake_pixels = _checked("shake_steps", steps), float(pixels)

    @property
    def rect(self) -> Rect:
        """`(left, top, right, bottom)` around the scene that shows, shake included."""
        x, y = self.center(self.x, self.y, self.zoom)
        width, height = turned_size(self._size, self.angle)
        left, top = x - width / 2 / self.zoom, y - height / 2 / self.zoom
        return left, top, left + width / self.zoom, top + height / self.zoom

    def to_scene(self, x: float, y: float) -> tuple[float, float]:
        """The scene point that shows at a HUD point, in a View if one lies there."""
        return self.unproject_at(x, y)(x, y)

    def unproject_at(self, x: float, y: float) -> Unproject:
        """The Unproject of the View at a HUD point, or else the camera's own. Not for games."""
        for find in self._world.find_resource(ViewFinders) or ():
            if unproject := find(x, y):
                return unproject
        return self._unproject

    def to_hud(self, x: float, y: float, *, view: int | None = None) -> tuple[float, float]:
        """The HUD point at which the camera shows a scene point, or else that entity's View."""
        if view is not None:
            origin, across, down = self.axes_of(view)
            point = origin + x * across + y * down
            return point.real, point.imag
        left, top = self._corner()
        return self._turned((x - left) * self.zoom, (y - top) * self.zoom, -self.angle)

    def axes_of(self, view: int) -> tuple[complex, complex, complex]:
        """Where on the HUD a View puts the scene's origin and its unit vectors. Not for games."""
        gob, inset = self._world.get(view, Gob), self._world.get(view, View)
        check(view, gob)
        check(view, inset)
        turn, lens = hvmath.rect(gob.scale, gob.angle), hvmath.rect(inset.zoom, -inset.angle)
        across, down = (
            turn * complex(-it.real if gob.flip_x else it.real, -it.imag if gob.flip_y else it.imag)
            for it in (lens, 1j * lens)
        )
        arm = complex((0.5 - gob.anchor[0]) * inset.size[0], (0.5 - gob.anchor[1]) * inset.size[1])
        x, y = self.center(*framing.aim_of(self._world, inset), inset.zoom, inset)
        return complex(gob.x, gob.y) + turn * arm - x * across - y * down, across, down

    def center(self, x: float, y: float, zoom: float, inset: View | None = None) -> Point:
        """The centre that the camera or a View draws for this place: confined, then shaken."""
        if inset is None:
            return framing.shaken(self, *framing.confine(self, self._size, x, y, zoom), zoom)
        x, y = framing.shaken(inset, *framing.confine(inset, inset.size, x, y, zoom), zoom)
        return framing.shaken(self, x, y, zoom) if inset.effects else (x, y)

    def save_state(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return {name: list(v) if isinstance(v, tuple | list) else v for name, v in values.items()}

    def load_state(self, data: Mapping[str, Any]) -> None:
        held = self.effects
        self._assign({field.name: data[field.name] for field in fields(self)[1:]})
        # A game may hold on to an effect, to change it later.
        for place, (old, new) in enumerate(zip(held, self.effects, strict=False)):
            if old is not new and type(old) is type(new) and is_dataclass(new):
                for field in fields(new):
                    setattr(old, field.name, getattr(new, field.name))
                self.effects[place] = old

    @property
    def _size(self) -> tuple[int, int]:
        return self._world.resource(Settings).size

    def _unproject(self, x: float, y: float) -> Point:
        left, top = self._corner()
        x, y = self._turned(x, y, self.angle)
        return left + x / self.zoom, top + y / self.zoom

    def _corner(self) -> tuple[float, float]:
        (x, y), (width, height) = self.center(self.x, self.y, self.zoom), self._size
        return x - width / 2 / self.zoom, y - height / 2 / self.zoom

    def _turned(self, x: float, y: float, angle: float) -> tuple[float, float]:
        """A HUD point, turned about the middle of the picture."""
        if not angle:
            return x, y
        middle = complex(*self._size) / 2
        point = middle + (complex(x, y) - middle) * hvmath.rect(1, angle)
        return point.real, point.imag

    def _assign(self, changes: Mapping[str, Any]) -> None:
        """Writes all of the fields or, if one is bad, none."""
        for name, value in [(name, _checked(name, value)) for name, value in changes.items()]:
            object.__setattr__(self, name, value)


def _checked(name: str, value: Any) -> Any:
    """The value as plain Python data, which a save can hold."""
    if name == "effects":
        check_effects(value)
        return list(value)
    if name not in RULES:
        raise AttributeError(f"the camera has no {name!r} that can be set")
    if not RULES[name].allows(value):
        raise ValueError(f"the camera's {name} is {value!r}; it must be {RULES[name].wanted}")
    if value is None:
        return None
    if name in ("limits", "slack", "offset"):
        return tuple(map(float, value))
    return {"pixel_art": bool, "target": int, "shake_steps": int}.get(name, float)(value)


class CameraSystem(System):
    """Moves the camera and the Views after their targets, and runs their shakes down."""

    phase, priority = Phase.LATE, 10
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        world = self.world
        framing.advance(world, world.resource(Camera), world.resource(Settings).size)
        framing.check_views(world)
        for _, inset in world.query(View):
            (inset.x, inset.y), inset.followed = framing.aim_of(world, inset), inset.target
            framing.advance(world, inset, inset.size)


def _add_angle(save: OldSave) -> None:
    """Migration to version 3. Until then an unused angle and effects were left out."""
    for camera in save.records("hv.Camera"):
        camera["$state"] = {"angle": 0.0, "effects": []} | camera["$state"]


@declare(resources=[Camera], migrations={3: _add_angle})
def install(world: World) -> None:
    """The world has a Camera."""
    world.use(basics.install)
    world.add_resource(Camera(world))
    world.add_resource(ViewFinders())
    world.ensure_system(CameraSystem)
