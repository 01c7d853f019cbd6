"""The camera: which part of the scene shows, and how it follows and shakes."""

from ecs_hyperview.systems.camera.framing import aim_of
from ecs_hyperview.systems.camera.state import RULES, Camera, CameraSystem, Lens, Lenses, install

__all__ = ["RULES", "Camera", "CameraSystem", "Lens", "Lenses", "aim_of", "install"]
