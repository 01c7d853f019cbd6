"""The on-screen stick and buttons. They press ordinary controls, and a replay holds only those."""

import math
from collections.abc import Callable, Iterator

from ecs_hyperview.components.rules import Point, bad_value
from ecs_hyperview.components.touch import TouchButton, TouchStick
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import CONTROLS, GAMEPAD, Input
from ecs_hyperview.systems.render import RenderSystem

__all__ = ["Fingers", "TouchSystem", "install"]

DEAD_ZONE = 0.15
"""Share of a stick's radius that counts as rest."""
REACH = 1.2
"""A thumb is not exact, so a press counts this many radii from the centre."""
LEVEL_DIGITS = 2

_Control = TouchStick | TouchButton
_FILL, _HELD, _RIM = (20, 20, 20, 90), (255, 255, 255, 130), (255, 255, 255, 170)
_ON_TOP = 1e9


@declare(TouchButton, TouchStick)
def install(world: World) -> None:
    """The on-screen stick and buttons are drawn."""
    world.ensure_system(TouchSystem)


class TouchSystem(System):
    """Draws each as the controls that it presses stand, so that a replay shows them move."""

    phase, priority = RenderSystem.phase, RenderSystem.priority + 1
    each_frame = True
    needs = (TouchButton, TouchStick)

    was_touched = False
    """Whether the screen ever has been. That is the machine's, and no state of a game."""

    def process(self) -> None:
        from ecs_hyperview.systems.canvas import Canvas  # Every window imports this module.

        for control in _shown(self.world):
            canvas, level = self.world.resource(Canvas), self.world.resource(Input).devices.level
            x, y, radius = control.x, control.y, control.radius
            is_held = isinstance(control, TouchButton) and level([control.control]) > 0
            canvas.circle(x, y, radius, _HELD if is_held else _FILL, hud=True, z=_ON_TOP)
            canvas.circle(x, y, radius, _RIM, width=2, hud=True, z=_ON_TOP)
            if isinstance(control, TouchStick):
                left, right, up, down = (level([name]) for name in _ways(control))
                x, y = x + (right - left) * radius * 0.6, y + (down - up) * radius * 0.6
                canvas.circle(x, y, radius * 0.4, _HELD, hud=True, z=_ON_TOP)
            elif control.label:
                size = round(radius / 2) + 1
                canvas.text(control.label, x, y, anchor=(0.5, 0.5), size=size, hud=True, z=_ON_TOP)


class Fingers:
    """Knows which finger holds what, and calls `report(control, level)` as that changes."""

    def __init__(self, report: Callable[[str, float], None]) -> None:
        self._report = report
        self._held: dict[int, tuple[_Control, Point]] = {}
        self._levels: dict[str, float] = {}

    def grab(self, world: World, finger: int, at: Point) -> bool:
        """Whether a finger that has come down is on a stick or a button, which it then holds."""
        distances = [(math.dist(at, (it.x, it.y)) / it.radius, it) for it in _shown(world)]  # noqa: TID251
        distance, nearest = min(distances, key=lambda pair: pair[0], default=(math.inf, None))
        if nearest is None or distance > REACH:
            return False
        self._held[finger] = nearest, at
        return self.move(finger, at, True)

    def move(self, finger: int, at: Point, is_down: bool) -> bool:
        """Whether this finger was holding something."""
        if finger not in self._held:
            return False
        self._held[finger] = self._held[finger][0], at
        if not is_down:
            del self._held[finger]
        levels = dict.fromkeys(self._levels, 0.0)
        for control, place in self._held.values():
            for name, level in _levels(control, place).items():
                levels[name] = max(levels.get(name, 0.0), level)
        before, self._levels = self._levels, levels
        for name, level in levels.items():
            if level != before.get(name, 0):
                self._report(name, level)
        return True


def _shown(world: World) -> Iterator[_Control]:
    for entity, button in world.query(TouchButton):
        if button.control not in CONTROLS or button.control.startswith("mouse"):
            raise bad_value(entity, button, "control", f"a key, or such as {GAMEPAD[0]!r}")
        if TouchSystem.was_touched or not button.touch_only:
            yield button
    yield from (
        it for _, it in world.query(TouchStick) if TouchSystem.was_touched or not it.touch_only
    )


def _ways(stick: TouchStick) -> list[str]:
    return [f"{'right_' * stick.right}stick_{way}" for way in ("left", "right", "up", "down")]


def _levels(control: _Control, at: Point) -> dict[str, float]:
    if isinstance(control, TouchButton):
        return {control.control: 1.0}
    tilt = complex(at[0] - control.x, at[1] - control.y) / control.radius
    tilt = 0j if abs(tilt) < DEAD_ZONE else tilt / max(abs(tilt), 1)
    shares = (-tilt.real, tilt.real, -tilt.imag, tilt.imag)
    return {
        way: round(max(0.0, it), LEVEL_DIGITS)
        for way, it in zip(_ways(control), shares, strict=True)
    }
