"""Rigid bodies and joints: all that knows Box2D."""

from ecs_hyperview.systems.rigid.bodies import Bodies
from ecs_hyperview.systems.rigid.box2d.availability import box2d_problem
from ecs_hyperview.systems.rigid.box2d.model import BodyError
from ecs_hyperview.systems.rigid.dragging import drag_bodies
from ecs_hyperview.systems.rigid.handle import BodyHandle
from ecs_hyperview.systems.rigid.solver import BodySystem, install

__all__ = [
    "Bodies",
    "BodyError",
    "BodyHandle",
    "BodySystem",
    "box2d_problem",
    "drag_bodies",
    "install",
]
