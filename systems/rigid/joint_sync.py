"""Keeping Box2D's joints equal to the joint components."""

import math
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.joints import JOINTS, DistanceJoint, Grab, Joint, MouseJoint
from ecs_hyperview.components.rules import bad_value, is_finite
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.changes import any_pending
from ecs_hyperview.kernel.fields.shortcuts import UsualCase
from ecs_hyperview.systems.rigid.box2d.model import JointLink
from ecs_hyperview.systems.rigid.space_bodies import SpaceBodies

Key = tuple[int, int]
"""The joint's entity, and the place of its type in JOINTS."""

_FIXING = ("a", "b", "anchor", "anchor_a", "anchor_b", "axis")
"""Writing one of these fixes the joint to its bodies afresh."""
_FIXING_FIELDS = {
    kind: [(place, name) for place, name in enumerate(_FIXING) if name in kind.__slots__]
    for kind in JOINTS
}
_DRIVING = ("motor_speed", "max_torque", "max_force", "target")
"""Writing one of these keeps Box2D's joint, and the load that it has built up."""
_SETUPS = {
    kind: attrgetter(*(name for name in kind.__slots__ if name not in _DRIVING + _FIXING))
    for kind in JOINTS
}
_SCENE = Gob()


class JointSync:
    """A joint holds while both of its ends have a body, and is removed once either is despawned."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._changes = [world.changes(kind) for kind in JOINTS]
        self._fixed: dict[Key, tuple[tuple[Any, ...], JointLink]] = {}
        self._made: dict[Key, tuple[Any, ...]] = {}
        """The rest of the fields, for each joint that Box2D has."""
        self._idle: set[Key] = set()
        for kind in JOINTS:
            world.on_add(kind, UsualCase(require_two_bodies, _has_two_bodies))
            world.on_remove(kind, self._forget)

    @property
    def any(self) -> bool:
        return bool(self._idle or self._made or any_pending(self._changes))

    def reset(self) -> None:
        """Notes that Box2D's world is gone."""
        self._idle |= self._made.keys()
        self._made.clear()

    def tidy(self) -> None:
        """Notices writes, and removes the joints whose bodies have been despawned."""
        world = self._world
        for index, changes in enumerate(self._changes):
            self._idle.update((entity, index) for entity in changes.take())
        for entity, index in sorted(self._idle):
            if (joint := world.find(entity, JOINTS[index])) is None:
                if (entity, index) not in self._made:
                    self._idle.discard((entity, index))
                continue
            require_two_bodies(entity, joint)
            first, second = _ends(joint)
            if not (world.alive(second) and (not first or world.alive(first))):
                world.remove(entity, type(joint))
                if world.components(entity).keys() <= {Grab}:
                    world.despawn(entity)

    def idle_ends(self) -> Iterator[int]:
        """The entities at the ends of the joints that `join` is yet to make or change."""
        for entity, index in self._idle:
            if joint := self._world.find(entity, JOINTS[index]):
                yield from _ends(joint)

    def notice(self, in_space: SpaceBodies) -> None:
        """Takes note of the joints that went with one of their bodies."""
        for key in in_space.space.loosened:
            self._idle.add(key)
            self._made.pop(key, None)
        in_space.space.loosened.clear()

    def join(self, in_space: SpaceBodies) -> None:
        """Makes, changes and drops Box2D's joints."""
        self.notice(in_space)
        space = in_space.space
        for key in sorted(self._idle):
            joint: Any = self._world.find(key[0], JOINTS[key[1]])
            if joint is None or not _can_hold(in_space, *_ends(joint)):
                space.part(key)
                self._made.pop(key, None)
                continue
            fixing, setup = _fixing(joint), _setup(joint)
            refix = key not in self._fixed or self._fixed[key][0] != fixing
            if refix:
                self._fixed[key] = (fixing, self._link(joint))
            if refix or self._made.get(key) != setup:
                space.join(key, joint, self._fixed[key][1], refix)
            else:
                space.drive(key, joint)
            self._made[key] = setup
            self._idle.remove(key)

    def save(self) -> list[Any]:
        return [
            [*key, fixing, link.first, link.second, *_numbers(link)]
            for key, (fixing, link) in sorted(self._fixed.items())
        ]

    @staticmethod
    def decode(rows: list[Any]) -> dict[Key, tuple[tuple[Any, ...], JointLink]]:
        """The inverse of `save`. Raises if the data is not what that gives."""
        fixed = {}
        for entity, index, fixing, first, second, *numbers in rows:
            ax, ay, bx, by, ux, uy, angle, length = map(float, numbers)
            axis = complex(ux, uy)
            ends = (int(first), int(second))
            if not all(map(is_finite, numbers)) or abs(hvmath.length(axis) - 1) > 1e-6:
                raise ValueError(f"entity {entity}: a joint's frame is out of range")
            link = JointLink(*ends, complex(ax, ay), complex(bx, by), axis, angle, length)
            fixed[int(entity), int(index)] = (tuple(fixing), link)
        return fixed

    def restore(self, fixed: Mapping[Key, tuple[tuple[Any, ...], JointLink]]) -> None:
        """Keeps the saved frames that fit the joints which the world has now."""
        self.reset()
        self._fixed = {}
        for index, kind in enumerate(JOINTS):
            for entity, joint in self._world.query(kind):
                saved = fixed.get((entity, index))
                if saved is not None and saved[1][:2] == _ends(joint):
                    self._fixed[entity, index] = saved

    def _forget(self, entity: int, joint: Joint) -> None:
        self._fixed.pop((entity, JOINTS.index(type(joint))), None)

    def _link(self, joint: Any) -> JointLink:
        first, second = _ends(joint)
        one, other = self._world.get(first, Gob) if first else _SCENE, self._world.get(second, Gob)
        here, there = complex(one.x, one.y), complex(other.x, other.y)
        if isinstance(joint, DistanceJoint):
            near, far = (
                (joint.anchor_a, joint.anchor_b) if first else (joint.anchor_b, joint.anchor_a)
            )
            start = (here if first else there) if near is None else complex(*near)
            end = there if far is None else complex(*far)
        else:
            held = isinstance(joint, MouseJoint) and joint.anchor is None
            point = joint.target if held else joint.anchor
            start = end = there if point is None else complex(*point)
        back, axis = hvmath.rect(1, -one.angle), getattr(joint, "axis", None)
        return JointLink(
            first,
            second,
            (start - here) * back,
            (end - there) * hvmath.rect(1, -other.angle),
            (1 + 0j if axis is None else hvmath.rect(1, hvmath.phase(complex(*axis)))) * back,
            math.remainder(other.angle - one.angle, math.tau),
            hvmath.length(end - start),
        )


def _has_two_bodies(_: int, joint: Any) -> bool:
    return bool(getattr(joint, "b", None) != joint.a)


def require_two_bodies(entity: int, joint: Any) -> None:
    if not _has_two_bodies(entity, joint):
        raise bad_value(entity, joint, "b", "another entity than a, or None for the scene")


def _ends(joint: Joint) -> tuple[int, int]:
    partner = getattr(joint, "b", None)
    return (0, int(joint.a)) if partner is None else (int(joint.a), int(partner))


def _can_hold(in_space: SpaceBodies, first: int, second: int) -> bool:
    """Whether both ends are rigid bodies or walls, and there is something to move."""
    if not in_space.is_lasting(second) or (first and not in_space.is_lasting(first)):
        return False
    return in_space.is_dynamic(second) or (first != 0 and in_space.is_dynamic(first))


def _fixing(joint: Joint) -> tuple[Any, ...]:
    fixing: list[Any] = [None] * len(_FIXING)
    for place, name in _FIXING_FIELDS[type(joint)]:
        if (value := getattr(joint, name)) is not None:
            fixing[place] = value if place < 2 else tuple(map(float, value))
    return tuple(fixing)


def _setup(joint: Joint) -> tuple[Any, ...]:
    values = _SETUPS[type(joint)](joint)
    limits = getattr(joint, "limits", None)
    return (
        values if limits is None else tuple([tuple(limits) if v is limits else v for v in values])
    )


def _numbers(link: JointLink) -> list[float]:
    vectors = (link.on_first, link.on_second, link.axis)
    return [*(part for v in vectors for part in (v.real, v.imag)), link.angle, link.length]
