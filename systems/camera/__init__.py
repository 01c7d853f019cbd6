"""The camera: which part of the scene shows, and how it follows and shakes."""

from ecs_hyperview.systems.camera.framing import aim_of, check_views
from ecs_hyperview.systems.camera.state import (
    RULES,
    Camera,
    CameraSystem,
    Unproject,
    ViewFinders,
    install,
)

__all__ = [
    "RULES",
    "Camera",
    "CameraSystem",
    "Unproject",
    "ViewFinders",
    "aim_of",
    "check_views",
    "install",
]
