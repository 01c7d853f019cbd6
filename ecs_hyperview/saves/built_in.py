"""The names of the features that do not declare their own."""

from functools import cache
from importlib import import_module
from typing import Any

from ecs_hyperview.core.registry import declare

_VALUES = {
    "components.body_shapes": "CircleShape BoxShape CapsuleShape PolygonShape ",
    "components.joints": "RevoluteJoint DistanceJoint PrismaticJoint WeldJoint "
    "WheelJoint MouseJoint Grab ",
    "components.rigid_body": "BodyKind BodyDefinition RigidBody BodyLoaded BodyUnloaded "
    "BodyFailed ",
}
_RESOURCES = {
    "systems.rigid": "Bodies ",
}


@cache
def declare_rest() -> None:
    values, resources = _look_up(_VALUES), _look_up(_RESOURCES)
    declare(*values, resources=resources, names=values | resources)


def _look_up(table: dict[str, str]) -> dict[Any, str]:
    return {
        getattr(import_module(f"ecs_hyperview.{module}"), name.rpartition("=")[2]): name.partition(
            "="
        )[0]
        for module, names in table.items()
        for name in names.split()
    }
