"""Choosing, dragging and placing entities with the mouse. Its points are on the HUD."""

import math
from dataclasses import dataclass

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.systems.render import hud_entities
from ecs_hyperview.tools.inspector.editor import Editor

DRAG_PIXELS = 4
"""A click that moves less is no drag."""


@dataclass(slots=True)
class _Grab:
    scene: World
    entity: int
    pressed: tuple[float, float]
    offset: complex
    """From the pointer to the Gob."""
    goal: complex | None = None


class MousePicker:
    def __init__(self, editor: Editor) -> None:
        self.placing: tuple[str, str] | None = None
        """The file and the name of the prefab that a click spawns."""
        self._editor = editor
        self._grab: _Grab | None = None

    def press(self, x: float, y: float) -> None:
        scene = self._editor.scene
        overlay = scene.resource(Overlay)
        if self.placing:
            at = self._place(None, x, y)
            overlay.choose(self._editor.spawn(*self.placing, round(at.real), round(at.imag)))
        elif (entity := overlay.inspect(x, y)) is not None:
            gob = scene.get(entity, Gob)
            offset = complex(gob.x, gob.y) - self._place(entity, x, y)
            self._grab = _Grab(scene, entity, (x, y), offset)

    def drag(self, x: float, y: float) -> None:
        grab = self._grab
        if grab and (grab.goal is not None or math.dist(grab.pressed, (x, y)) >= DRAG_PIXELS):
            grab.goal = self._place(grab.entity, x, y) + grab.offset

    def hold(self) -> None:
        """Keeps what is being dragged where it was put, though the game runs on."""
        grab, self._grab = self._grab, None
        if grab and grab.scene is self._editor.scene and grab.scene.find(grab.entity, Gob):
            if grab.goal is not None:
                self._editor.move(grab.entity, round(grab.goal.real, 2), round(grab.goal.imag, 2))
            self._grab = grab

    def release(self) -> None:
        self.hold()
        self._grab = None

    def _place(self, entity: int | None, x: float, y: float) -> complex:
        scene = self._editor.scene
        if entity in hud_entities(scene):
            return complex(x, y)
        return complex(*scene.resource(Camera).to_scene(x, y))
