"""Gobs that follow paths."""

from ecs_hyperview.systems.spline.paths import path_length, path_point, resume_spline, set_velocity
from ecs_hyperview.systems.spline.system import ArrivalSystem, SplineSystem, install

__all__ = [
    "ArrivalSystem",
    "SplineSystem",
    "install",
    "path_length",
    "path_point",
    "resume_spline",
    "set_velocity",
]
