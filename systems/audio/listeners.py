"""How a sound at a place is heard: by the camera, and by Views that a player looks through."""

import cmath
import math
from typing import NamedTuple

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.view import View
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.views import split_screen, viewpoint_of

SILENT_AT = 3.0
"""Half-diagonals of the view from its centre. Within one, a sound has its full volume."""


class _Listener(NamedTuple):
    center: complex
    lens: complex
    """Turns and scales an offset from the centre into half-diagonals of the view."""
    half_width: float
    """In those."""


class Hearing:
    """A scene's listeners. They are found once for all the sounds of a system, or of a frame."""

    def __init__(self) -> None:
        self._stamp: object = None
        self._camera: list[_Listener] = []
        self._views: list[_Listener] = []

    def hear(self, world: World, point: complex, frame: object) -> tuple[float, float]:
        """The gain and pan of a place. `frame` stands for the frame that is being tuned, if any."""
        stamp = frame
        if frame is None and world.stepping:
            camera = world.resource(Camera)
            stamp = world.revision, camera.x, camera.y, camera.zoom, camera.angle
        if stamp is None or stamp != self._stamp:
            self._find(world)
            self._stamp = stamp
        nearest, pan = math.inf, 0.0
        for listeners in (self._views, self._camera):
            for center, lens, half_width in listeners:
                offset = (point - center) * lens
                distance = abs(offset)
                if distance < nearest or (listeners is self._camera and distance <= 1):
                    nearest, pan = distance, offset.real / half_width
        if not nearest < SILENT_AT:
            return 0.0, 0.0
        gain = 1.0 if nearest <= 1 else (SILENT_AT - nearest) / (SILENT_AT - 1)
        return gain, -1.0 if pan < -1 else 1.0 if pan > 1 else pan

    def _find(self, world: World) -> None:
        split, views = split_screen(world), []
        for entity, gob, inset in world.query(Gob, View):
            if entity in split or (gob.visible and inset.target and world.find(inset.target, Gob)):
                view = viewpoint_of(world, entity)
                # Or a minimap would bring the whole level within earshot.
                views.append(_listener(view, max(view.zoom, 1)))
        own = None if split else viewpoint_of(world, None)
        self._views, self._camera = views, [] if own is None else [_listener(own, own.zoom)]


def _listener(view: Viewpoint, zoom: float) -> _Listener:
    diagonal = math.hypot(*view.size)
    lens = cmath.rect(2 * zoom / diagonal, -view.angle)
    return _Listener(complex(view.x, view.y), lens, view.size[0] / diagonal)
