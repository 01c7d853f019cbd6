"""The joints of one Box2D world, and what keeps them steady.

Box2D solves each part of a joint by itself, from masses that it works out once in a pass. That
feeds energy into a small body on a long lever, and lets a motor force its way through a limit.
"""

import math
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.joints import (
    DistanceJoint,
    Joint,
    MouseJoint,
    RevoluteJoint,
    WheelJoint,
)
from ecs_hyperview.systems.rigid.box2d import joints
from ecs_hyperview.systems.rigid.box2d.model import BodyError, JointLink
from ecs_hyperview.systems.rigid.box2d.units import LENGTH, STEP, vector_of

_TETHERS = (DistanceJoint, MouseJoint)
_LEAST_INERTIA = 1 / 50
"""A body's own, as a share of the inertia that the joint's lever gives it."""


@dataclass(slots=True)
class _Held:
    raw: Any
    link: JointLink
    needs: dict[int, float]
    """The least inertia of each end that lacks it."""
    tether: bool
    """Whether it lets its ends swing about, as a rope or a drag does."""


class Linkage:
    """Joints by key. `bodies` are the world's, by entity; 0 is the scene."""

    def __init__(self, world: Any, bodies: Mapping[int, Any], origin: complex) -> None:
        self._maker, self._bodies, self._origin = joints.JointMaker(world), bodies, origin
        self._held: dict[Hashable, _Held] = {}
        self._keys: dict[int, dict[Hashable, None]] = {}
        self._own_inertia: dict[int, float] = {}
        self._motors: dict[Hashable, joints.Stroke] = {}
        self._levers: dict[Hashable, tuple[Any, Any, list[tuple[Any, float]]]] = {}
        """The joints that may need more passes: both bodies, and each that bears a lever with the
        pair's reduced mass."""
        self._apart: set[Hashable] = set()
        """The joints whose bodies pass through each other."""

    def keys_of(self, entity: int) -> list[Hashable]:
        return list(self._keys.get(entity, ()))

    def jointed(self) -> Collection[int]:
        return self._keys.keys()

    def partners(self, entity: int) -> list[tuple[int, bool]]:
        """The other end of each of its joints, and whether that joint is a mere tether."""
        joined = (self._held[key] for key in self.keys_of(entity))
        return [(held.link.first + held.link.second - entity, held.tether) for held in joined]

    def ignored_by(self, entity: int) -> list[int]:
        """The bodies that its joints let it pass through."""
        links = (self._held[key].link for key in self.keys_of(entity) if key in self._apart)
        return [link.first + link.second - entity for link in links]

    def join(self, key: Hashable, joint: Joint, link: JointLink, fresh: bool) -> None:
        """Makes a joint, in place of any with this key. A `fresh` one has not held before."""
        if key in self._held:
            self.part(key)
        if link.first == link.second:
            raise BodyError("a joint needs two different bodies")
        first, second = self._bodies[link.first], self._bodies[link.second]
        if self._origin and not link.first:
            link = link._replace(on_first=link.on_first - self._origin)
        raw = self._maker.create(first, second, joint, link)
        tether = isinstance(joint, _TETHERS)
        held = self._held[key] = _Held(raw, link, self._needs(joint, link), tether)
        for end in link[:2]:
            self._keys.setdefault(end, {})[key] = None
        if held.needs:
            for end, least in held.needs.items() if fresh else ():
                # More inertia must not bring more angular momentum.
                body = self._bodies[end]
                body.angular_velocity *= min(body.rotational_inertia() / least, 1)
            self._set_inertias(held)
        if held.needs or isinstance(joint, WheelJoint):
            # Only the first body of a wheel joint bears a lever.
            bearers = [body for body in (first, second)[: 2 if held.needs else 1] if body.mass]
            if bearers:
                mass = _shared_mass(first, second)
                self._levers[key] = first, second, [(body, mass) for body in bearers]
        if not getattr(joint, "collide", True):
            self._apart.add(key)
        self.drive(key, joint)

    def drive(self, key: Hashable, joint: Joint) -> None:
        """Sets the motor or the target, and wakes the bodies."""
        joints.drive(raw := self._held[key].raw, joint, self._origin)
        if stroke := joints.stroke(raw, joint):
            self._motors[key] = stroke
        else:
            self._motors.pop(key, None)

    def part(self, key: Hashable) -> None:
        """Takes away a joint, if there is one with this key."""
        if (held := self._held.pop(key, None)) is None:
            return
        for end in held.link[:2]:
            del self._keys[end][key]
            if not self._keys[end]:
                del self._keys[end]
        self._motors.pop(key, None)
        self._levers.pop(key, None)
        self._apart.discard(key)
        self._set_inertias(held)
        held.raw.destroy()

    def ease_motors(self) -> None:
        """Slows each motor so that this step ends at its limit, and not beyond."""
        for key, (measure, least, most, speed) in self._motors.items():
            raw = self._held[key].raw
            now = joints.read(raw, measure)
            if math.isfinite(now):
                raw.motor_speed = max((least - now) / STEP, min(speed, (most - now) / STEP))

    def passes(self, blow: float) -> float:
        """How many a step needs, so that no lever changes much within one.

        `blow` is a speed that any body may be given within the step.
        """
        most = 0.0
        for first, second, bearers in self._levers.values():
            arm = vector_of(first.world_center_of_mass()) - vector_of(second.world_center_of_mass())
            parting = vector_of(first.linear_velocity) - vector_of(second.linear_velocity)
            lever, speed = hvmath.length(arm), max(hvmath.length(parting), blow)
            for body, mass in bearers:
                if inertia := body.rotational_inertia():
                    swing = (speed + abs(body.angular_velocity) * lever) * STEP
                    most = max(most, swing * math.sqrt(mass / inertia))
        return most

    def _needs(self, joint: Joint, link: JointLink) -> dict[int, float]:
        if isinstance(joint, _TETHERS):
            return {}
        if isinstance(joint, RevoluteJoint) and not (joint.limits is not None or joint.hertz):
            return {}
        mass = _shared_mass(self._bodies[link.first], self._bodies[link.second])
        needs = {}
        for end, anchor in ((link.first, link.on_first), (link.second, link.on_second)):
            body = self._bodies[end]
            if not body.mass:
                continue
            lever = hvmath.length(anchor * LENGTH - vector_of(body.local_center_of_mass()))
            least = min(mass * lever * lever * _LEAST_INERTIA, 1e30)
            if 0 < self._own_inertia.get(end, body.rotational_inertia()) < least:
                needs[end] = least
        return needs

    def _set_inertias(self, changed: _Held) -> None:
        for end in changed.needs:
            body = self._bodies[end]
            data = body.mass_data
            needs = [self._held[key].needs.get(end, 0.0) for key in self.keys_of(end)]
            own = self._own_inertia.setdefault(end, data.rotational_inertia)
            if not any(needs):
                del self._own_inertia[end]
            data.rotational_inertia = max(own, *needs, 0.0)
            body.mass_data = data


def _shared_mass(first: Any, second: Any) -> float:
    """The reduced mass."""
    one, other = first.mass, second.mass
    return 1 / ((one and 1 / one) + (other and 1 / other) or math.inf)
