"""Each component in bulk."""

import math
from collections.abc import Callable
from typing import Any

import ecs_hyperview as hv

DISC, FRAMES = hv.disc(6), [hv.disc(5), hv.disc(6)]
Parts = Callable[[int, float, float], list[Any]]
"""Components beside the Gob, from the entity that was spawned before it, and its place."""


def nothing(*_: object) -> None:
    pass


def body(*more: object) -> list[Any]:
    return [hv.Outline(radius=6), hv.Physics(vx=0.3), *more]


def wall(*more: object) -> list[Any]:
    return [hv.Physics(math.inf), *more]


def joint(kind: Callable[..., object], **fields: Any) -> Parts:
    """Every other entity is a joint, of the rigid body before it."""
    return lambda e, x, y: [hv.RigidBody() if e % 2 == 0 else kind(e, **fields)]


COMPONENTS: dict[str, Parts] = {
    "Gob": lambda e, x, y: [],
    "Animation": lambda e, x, y: [hv.Animation(FRAMES, frame_seconds=0.02)],
    "Bar HitPoints": lambda e, x, y: [hv.Bar(), hv.HitPoints(9)],
    "Boundary": lambda e, x, y: body(hv.Boundary(hv.Edge.WRAP, margin=9000)),
    "Breakable": lambda e, x, y: body(hv.HitPoints(9), hv.Breakable()),
    "Bumper": lambda e, x, y: wall(hv.Bumper(3)),
    "Button Tooltip": lambda e, x, y: [hv.Hud(), hv.Button("go"), hv.Tooltip("Go")],
    "Character": lambda e, x, y: [hv.Character(move=1)],
    "Emitter": lambda e, x, y: [hv.Emitter()],
    "Filter Outline Physics": lambda e, x, y: body(hv.Filter(1 + e % 3)),
    "ForceField UnderForce": lambda e, x, y: (
        body(hv.UnderForce()) if e % 50 else [hv.ForceField(attraction=0.1, radius=99)]
    ),
    "Gate OneWay": lambda e, x, y: wall(hv.Gate() if e % 2 else hv.OneWay()),
    "Hud Icon": lambda e, x, y: [hv.Hud() if e % 2 else hv.Icon()],
    "Ladder": lambda e, x, y: [hv.Ladder() if e % 50 else hv.Character()],
    "Lifetime": lambda e, x, y: [hv.Lifetime(9)],
    "Light Occluder": lambda e, x, y: [hv.Occluder() if e % 20 else hv.Light(90)],
    "Material": lambda e, x, y: [hv.Material(flash=0.5, rim=e % 2)],
    "Orbit": lambda e, x, y: [hv.Orbit(e, radius=9, speed=0.1)] if e % 2 else [],
    "Parallax": lambda e, x, y: [hv.Parallax(0.5)],
    "Parent": lambda e, x, y: [hv.Parent(e, x=9)] if e % 2 else body(),
    "Perspective": lambda e, x, y: [hv.Perspective()],
    "Pickable": lambda e, x, y: body(hv.Pickable()),
    "RigidBody": lambda e, x, y: body(hv.RigidBody()),
    "DistanceJoint": joint(hv.DistanceJoint),
    "MouseJoint": joint(hv.MouseJoint, target=(0, 0)),
    "PrismaticJoint": joint(hv.PrismaticJoint),
    "RevoluteJoint": joint(hv.RevoluteJoint),
    "WeldJoint": joint(hv.WeldJoint),
    "WheelJoint": joint(hv.WheelJoint),
    "SelectionBox": lambda e, x, y: [hv.Pickable() if e else hv.SelectionBox()],
    "Spline": lambda e, x, y: body(hv.Spline([(x, y), (x + 90, y), (x, y + 90)])),
    "StateMachine": lambda e, x, y: [hv.StateMachine("a", timeouts={"a": (9, "b")})],
    "Terrain": lambda e, x, y: body() if e % 20 else [hv.Terrain()],
    "Text": lambda e, x, y: [hv.Text(str(e))],
    "Timer": lambda e, x, y: [hv.Timer(9, callback=nothing)],
    "TouchButton TouchStick": lambda e, x, y: (
        [] if e % 250 else [hv.TouchButton("space", x=x, y=y), hv.TouchStick(x=x, y=y)]
    ),
    "Trail": lambda e, x, y: body(hv.Trail()),
    "Tween": lambda e, x, y: [hv.Tween(e, end={"angle": 9}, seconds=9)] if e else [],
    "View": lambda e, x, y: [] if e % 250 else [hv.View((50, 50), x=x, y=y)],
    "Walker": lambda e, x, y: [hv.Outline(radius=6), hv.Walker(goal=(x + 300, y))],
    "YSort": lambda e, x, y: [hv.YSort()],
}
