"""Moves the camera."""

from ecs_hyperview.core.system import System
from ecs_hyperview.display.camera import Camera


class CameraSystem(System):
    """Follows the camera's target and runs its shake down, after everything has moved."""

    reports_writes = True

    def process(self) -> None:
        self.world.resource(Camera).advance()
