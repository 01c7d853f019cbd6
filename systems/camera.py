"""Which part of the scene shows."""

import cmath
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import (
    ENTITY,
    FINITE,
    NOT_NEGATIVE,
    POINT,
    Point,
    Rule,
    check,
    is_finite,
    is_whole,
    optional,
)
from ecs_hyperview.components.screen_effects import ScreenEffect, check_effects
from ecs_hyperview.components.view import ZOOM
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.view import Rect
from ecs_hyperview.systems import basics

_SHAKE_TURN = math.pi * (3 - math.sqrt(5))
"""Radians between one step's jolt and the next: the golden angle, which never repeats."""

_LIMITS = Rule(
    lambda r: len(r) == 4 and all(map(is_finite, r)) and r[0] <= r[2] and r[1] <= r[3],
    "(left, top, right, bottom), finite and in that order",
)
RULES = {
    "x": FINITE,
    "y": FINITE,
    "zoom": ZOOM,
    "angle": FINITE,
    "limits": optional(_LIMITS),
    "pixel_art": Rule(lambda flag: flag in (True, False), "True or False"),
    "target": optional(ENTITY),
    "lag_seconds": NOT_NEGATIVE,
    "slack": Rule(lambda pair: POINT.accepts(pair) and min(pair) >= 0, "two numbers, 0 or more"),
    "offset": POINT,
    "shake_pixels": NOT_NEGATIVE,
    "shake_steps": Rule(lambda steps: is_whole(steps) and 0 <= steps < 2**53, "a count of steps"),
}


Lens = Callable[[float, float], Point]
"""Turns any HUD point into a scene point, as one view does."""


class Lenses(list[Callable[[float, float], Lens | None]]):
    """A resource. Each gives the lens of some other view that lies at a HUD point."""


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
            self.x, self.y = self.confine(gob.x + self.offset[0], gob.y + self.offset[1], self.zoom)

    def shake(self, pixels: float = 8.0, seconds: float = 0.3) -> None:
        """Throws the view about, less and less. A weaker shake does not cut a stronger short."""
        if not (NOT_NEGATIVE.allows(pixels) and NOT_NEGATIVE.allows(seconds)):
            raise ValueError(f"shake takes pixels and seconds, 0 or more, not {pixels, seconds}")
        steps = round(seconds / self._world.step_seconds)
        if steps and pixels >= self.shake_pixels:
            self._assign({"shake_pixels": pixels, "shake_steps": steps})

    @property
    def rect(self) -> Rect:
        """`(left, top, right, bottom)` around the scene that shows, shake included."""
        (x, y), (width, height) = self.center(self.x, self.y, self.zoom), self._spans()
        left, top = x - width / 2 / self.zoom, y - height / 2 / self.zoom
        return left, top, left + width / self.zoom, top + height / self.zoom

    def to_scene(self, x: float, y: float) -> tuple[float, float]:
        """The scene point that shows at a HUD point, in a View if one lies there."""
        return self.lens_at(x, y)(x, y)

    def lens_at(self, x: float, y: float) -> Lens:
        """The lens of the View at a HUD point, or else the camera's own. Not for games."""
        for find in self._world.find_resource(Lenses) or ():
            if lens := find(x, y):
                return lens
        return self._own_lens

    def to_hud(self, x: float, y: float) -> tuple[float, float]:
        """The HUD point at which the camera shows a scene point."""
        left, top = self._corner()
        return self._turned((x - left) * self.zoom, (y - top) * self.zoom, -self.angle)

    def confine(self, x: float, y: float, zoom: float) -> tuple[float, float]:
        """The nearest centre whose view keeps to the limits."""
        if self.limits is None:
            return x, y
        left, top, right, bottom = self.limits
        width, height = self._spans()
        return _between(x, left, right, width / zoom), _between(y, top, bottom, height / zoom)

    def center(self, x: float, y: float, zoom: float) -> tuple[float, float]:
        """The centre that is drawn for this place: confined, then shaken."""
        x, y = self.confine(x, y, zoom)
        turn, reach = self.shake_steps * _SHAKE_TURN, self.shake_pixels / zoom
        return x + reach * math.cos(turn), y + reach * math.sin(turn)

    def advance(self) -> None:
        """One step of following and shaking."""
        if self.shake_steps:
            self.shake_pixels *= 1 - 1 / self.shake_steps
            self.shake_steps -= 1
        if self.target is not None and (gob := self._world.find(self.target, Gob)):
            check(self.target, gob)
            lag = self.lag_seconds / self._world.step_seconds
            share = 1 - math.exp(-1 / lag) if lag else 1.0
            x = _chase(self.x, gob.x + self.offset[0], self.slack[0], share)
            y = _chase(self.y, gob.y + self.offset[1], self.slack[1], share)
            self.x, self.y = self.confine(x, y, self.zoom)

    def save_state(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        kept = {name: v for name, v in values.items() if v or name not in ("angle", "effects")}
        return {name: list(v) if isinstance(v, tuple | list) else v for name, v in kept.items()}

    def load_state(self, data: Mapping[str, Any]) -> None:
        held, given = self.effects, {name: data[name] for name in RULES if name in data}
        self._assign({"angle": 0.0, "effects": data.get("effects", ()), **given})
        # A game may hold on to an effect, to change it later.
        for place, (old, new) in enumerate(zip(held, self.effects, strict=False)):
            if type(old) is type(new) and is_dataclass(new):
                for field in fields(new):
                    setattr(old, field.name, getattr(new, field.name))
                self.effects[place] = old

    @property
    def _size(self) -> tuple[int, int]:
        return self._world.resource(Settings).size

    def _own_lens(self, x: float, y: float) -> Point:
        left, top = self._corner()
        x, y = self._turned(x, y, self.angle)
        return left + x / self.zoom, top + y / self.zoom

    def _corner(self) -> tuple[float, float]:
        x, y = self.center(self.x, self.y, self.zoom)
        return x - self._size[0] / 2 / self.zoom, y - self._size[1] / 2 / self.zoom

    def _spans(self) -> tuple[float, float]:
        """The width and height of an upright box around the turned picture."""
        (width, height), turn = self._size, cmath.rect(1, self.angle)
        cos, sin = abs(turn.real), abs(turn.imag)
        return width * cos + height * sin, width * sin + height * cos

    def _turned(self, x: float, y: float, angle: float) -> tuple[float, float]:
        """A HUD point, turned about the middle of the picture."""
        if not angle:
            return x, y
        middle = complex(*self._size) / 2
        point = middle + (complex(x, y) - middle) * cmath.rect(1, angle)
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


def _between(center: float, low: float, high: float, span: float) -> float:
    if span >= high - low:
        return (low + high) / 2
    return min(max(center, low + span / 2), high - span / 2)


def _chase(now: float, target: float, slack: float, share: float) -> float:
    goal = min(max(now, target - slack), target + slack)
    return goal if share == 1 else now + (goal - now) * share


class CameraSystem(System):
    """Follows the camera's target and runs its shake down, after everything has moved."""

    reports_writes = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(Camera).advance()


def install(world: World) -> None:
    """The world has a Camera."""
    world.use(basics.install)
    world.add_resource(Camera(world))
    world.add_resource(Lenses())
    world.ensure_system(CameraSystem)
