"""One Box2D world, addressed by entity, so that no raw handle can outlive what it stands for.

Touching a destroyed body, joint or world kills the process. Every raw handle therefore stays in
this module's tables, and leaves them before Box2D destroys its object.
"""

import gc
import math
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pyb2d3

from ecs_hyperview.components.joints import Joint
from ecs_hyperview.components.rigid_body import BodyKind
from ecs_hyperview.geometry.arrays import Floats, Vectors
from ecs_hyperview.systems.rigid.box2d import joints
from ecs_hyperview.systems.rigid.box2d.bounces import Faces, Hit, rebound
from ecs_hyperview.systems.rigid.box2d.model import BodyError, Build, Events, Link, Motion, Touch
from ecs_hyperview.systems.rigid.box2d.shapes import give_shapes
from ecs_hyperview.systems.rigid.box2d.units import (
    FORCE,
    INERTIA,
    LENGTH,
    MOST_SPEED,
    SPEED,
    SPIN,
    STEP,
    TORQUE,
    clamp,
    pair,
)

_ORIGIN_GRID = 2**16
"""Pixels. The origin is the multiple of this nearest to the first bodies, to spare precision."""
_CONTACT_HERTZ = 1000.0
"""As stiff as can be: Box2D lowers it to what the number of substeps allows."""
_MOST_SPIN = math.pi
_MOST_DAMPING = 1 - 1e-9
_SLOWEST_BOUNCE = 1e-4
"""Pixels per step."""
_SLOWEST_HIT = 0.05
"""Pixels per step. Slower hits would be reported all through a pile, in every step."""

_P = ParamSpec("_P")
_R = TypeVar("_R")
_lock = threading.RLock()


def _guarded(
    method: Callable[Concatenate["Space", _P], _R],
) -> Callable[Concatenate["Space", _P], _R]:
    @wraps(method)
    def guarded(space: "Space", /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        with _lock:
            if not space.is_open:
                raise BodyError("this scene's Box2D world is closed")
            return method(space, *args, **kwargs)

    return guarded


class Space:
    """Bodies and joints in pixels, steps and radians. Freed when closed or dropped."""

    def __init__(self, near: complex) -> None:
        self.origin = _ORIGIN_GRID * complex(
            round(near.real / _ORIGIN_GRID), round(near.imag / _ORIGIN_GRID)
        )
        self.loosened: set[Any] = set()
        """The keys of joints that went with one of their bodies."""
        self._world = _new_world()
        self._free = weakref.finalize(self, self._world.destroy)
        self._free.atexit = False
        self._bodies: dict[int, Any] = {0: self._world.create_body()}
        self._damping: dict[int, tuple[float, float]] = {}
        self._joints: dict[Hashable, tuple[Any, Link]] = {}
        self._joined: dict[int, dict[Hashable, None]] = {}
        self._retired: list[Any] = []
        self._forces: list[tuple[int, tuple[float, float], float]] = []
        self._batch: tuple[list[int], Any] | None = None
        self._gravity: complex | None = None
        self._substeps = 1
        self._faces = Faces()

    @property
    def is_open(self) -> bool:
        return self._free.alive

    def close(self) -> None:
        with _lock:
            self._free()

    @_guarded
    def put(self, entity: int, build: Build, motion: Motion, awake: bool = True) -> None:
        """Makes the entity's body, in place of any that it has."""
        self.drop(entity)
        definition = pyb2d3.BodyDef()
        definition.type = getattr(pyb2d3.BodyType, build.kind.name)
        definition.position = pair(motion.position - self.origin, LENGTH)
        definition.rotation = _rotation(motion.angle)
        definition.gravity_scale = clamp(build.gravity_scale, 1e6)
        definition.fixed_rotation, definition.is_bullet = build.fixed_rotation, build.bullet
        definition.enable_sleep, definition.is_awake = build.can_sleep, awake
        definition.is_enabled = build.enabled
        if build.kind is BodyKind.KINEMATIC:
            definition.sleep_threshold = 1e-9
        body = self._bodies[entity] = self._world.create_body_from_def(definition)
        give_shapes(body, entity, build)
        if build.linear_damping or build.angular_damping:
            self._damping[entity] = (build.linear_damping, build.angular_damping)
            self._damp(entity)
        if awake:
            self.set_velocity(entity, motion.velocity, motion.spin)

    @_guarded
    def drop(self, entity: int) -> None:
        """Takes away the entity's body, if it has one, and that body's joints."""
        if entity not in self._bodies:
            return
        for key in list(self._joined.get(entity, ())):
            self.part(key)
            self.loosened.add(key)
        self._damping.pop(entity, None)
        self._batch = None
        # The next step's events name its shapes, so it is destroyed only once those are read.
        body = self._bodies.pop(entity)
        body.enabled = False
        self._retired.append(body)

    @_guarded
    def place(self, entity: int, position: complex, angle: float) -> None:
        body = self._bodies[entity]
        body.set_transform(pair(position - self.origin, LENGTH), _rotation(angle))
        body.awake = True

    @_guarded
    def set_velocity(self, entity: int, velocity: complex, spin: float) -> None:
        body = self._bodies[entity]
        body.awake = True
        body.linear_velocity = pair(velocity, SPEED, MOST_SPEED)
        body.angular_velocity = clamp(spin, _MOST_SPIN) * SPIN

    @_guarded
    def apply(self, entity: int, force: complex, torque: float) -> None:
        """Pushes and twists a body for the next step."""
        body = self._bodies[entity]
        twist = clamp(torque, self.inertia(entity) * _MOST_SPIN) * TORQUE if torque else 0.0
        self._forces.append((entity, pair(force, FORCE, body.mass * MOST_SPEED), twist))

    @_guarded
    def inertia(self, entity: int) -> float:
        return float(self._bodies[entity].rotational_inertia()) / INERTIA

    @_guarded
    def centre(self, entity: int) -> complex:
        """The centre of mass in the body's own frame."""
        return complex(*self._bodies[entity].local_center_of_mass()) / LENGTH

    @_guarded
    def is_awake(self, entity: int) -> bool:
        return bool(self._bodies[entity].awake)

    @_guarded
    def set_awake(self, entity: int, awake: bool) -> None:
        self._bodies[entity].awake = awake

    @_guarded
    def join(self, key: Hashable, joint: Joint, link: Link) -> None:
        """Makes a joint, in place of any with this key."""
        self.part(key)
        if link.first == link.second:
            raise BodyError("a joint needs two different bodies")
        first, second = self._bodies[link.first], self._bodies[link.second]
        if not link.first:
            link = link._replace(on_first=link.on_first - self.origin)
        self._joints[key] = (joints.create(self._world, first, second, joint, link), link)
        for end in (link.first, link.second):
            self._joined.setdefault(end, {})[key] = None
        self.drive(key, joint)

    @_guarded
    def drive(self, key: Hashable, joint: Joint) -> None:
        joints.drive(self._joints[key][0], joint, self.origin)

    @_guarded
    def part(self, key: Hashable) -> None:
        """Takes away a joint, if there is one with this key."""
        if key in self._joints:
            made, link = self._joints.pop(key)
            for end in (link.first, link.second):
                del self._joined[end][key]
                if not self._joined[end]:
                    del self._joined[end]
            made.destroy()

    def holds(self, key: Hashable) -> bool:
        return key in self._joints

    @_guarded
    def step(
        self,
        gravity: complex,
        resting_speed: float,
        substeps: int,
        passes: int,
        motion_of: Callable[[int], tuple[complex, float]],
    ) -> Events:
        """Takes one step, looking for contacts `passes` times, which must divide `substeps`.

        Bodies that close more slowly than `resting_speed` do not bounce. `motion_of` gives an
        entity's velocity and spin as the step begins.
        """
        world = self._world
        if gravity != self._gravity:
            if self._gravity is not None:
                for body in self._bodies.values():
                    body.awake = True
            world.gravity, self._gravity = pair(gravity, FORCE, MOST_SPEED), gravity
        if substeps != self._substeps:
            self._substeps = substeps
            for entity in self._damping:
                self._damp(entity)
        resting_speed = clamp(resting_speed, MOST_SPEED)
        world.restitution_threshold = max(resting_speed, _SLOWEST_BOUNCE) * SPEED
        world.hit_event_threshold = max(resting_speed, _SLOWEST_HIT) * SPEED
        events, forces, self._forces = Events([], [], []), self._forces, []
        for _ in range(passes):
            for entity, force, torque in forces:
                self._bodies[entity].apply_force_to_center(force)
                self._bodies[entity].apply_torque(torque)
            world.step(STEP / passes, substeps // passes)
            for hit in self._collect(events):
                if ends := self._faces.take(hit, STEP):
                    before = [(*pair(v, SPEED), w * SPIN) for v, w in map(motion_of, hit.pair)]
                    rebound(hit, ends, [self._bodies[e] for e in hit.pair], np.ravel(before))
        while self._retired:
            self._retired.pop().destroy()
        return events

    @_guarded
    def read(self, entities: list[int]) -> tuple[Vectors, Floats, Vectors, Floats]:
        """Positions, angles within half a turn, velocities and spins. Quick for the same list."""
        if self._batch is None or self._batch[0] is not entities:
            batch = pyb2d3.Bodies()
            for entity in entities:
                batch.append(self._bodies[entity])
            self._batch = (entities, batch)
        batch = self._batch[1]
        # Bodies.get_transforms would do two of these at once, but it corrupts the heap.
        facing = _vectors(batch.get_rotations())
        return (
            _vectors(batch.get_positions()) * (1 / LENGTH) + self.origin,
            np.arctan2(facing.imag, facing.real),
            _vectors(batch.get_linear_velocities()) * (1 / SPEED),
            batch.get_angular_velocities().astype(float) * (1 / SPIN),
        )

    def _damp(self, entity: int) -> None:
        # In each substep of h seconds, Box2D divides the velocity by 1 + h * damping.
        body, count = self._bodies[entity], self._substeps
        body.linear_damping, body.angular_damping = (
            ((1 - min(share, _MOST_DAMPING)) ** (-1 / count) - 1) * count / STEP
            for share in self._damping[entity]
        )

    def _collect(self, events: Events) -> Iterable[Hit]:
        """Copies the contact events out of memory that the next step frees.

        Returns the first hit of each pair since it came near.
        """
        raw, faces = self._world.get_contact_events(), self._faces
        # Ends come first, since a body that was made anew parts and nears in one step.
        for _, event in zip(range(raw.end_count), raw.end_events(), strict=False):
            a, b = event.shape_a.user_data, event.shape_b.user_data
            events.parted.append((a, b) if a < b else (b, a))
            faces.forget(events.parted[-1])
        # Counting spares the C++ exception that ends each of these iterators.
        for _, event in zip(range(raw.begin_count), raw.begin_events(), strict=False):
            manifold = event.manifold
            points = zip(range(manifold.point_count), manifold.points(), strict=False)
            corners = [(_vector(p.point), p.separation) for _, p in points]
            places, gaps = zip(*corners, strict=True)
            touch = self._touch(
                event, sum(places) / len(places), manifold.normal, min(gaps) / LENGTH
            )
            events.neared.append(touch)
            faces.note(touch[:2], touch.normal, corners)
        first: dict[tuple[int, int], Hit] = {}
        for _, event in zip(range(raw.hit_count), raw.hit_events(), strict=False):
            point, speed = _vector(event.point), event.approach_speed
            events.hits.append(touch := self._touch(event, point, event.normal, speed / SPEED))
            if (ends := touch[:2]) in faces:
                one, other = event.shape_a, event.shape_b
                bounce = max(one.restitution, other.restitution)
                grip = math.sqrt(one.friction * other.friction)
                first[ends] = Hit(ends, point, touch.normal, speed, bounce, grip)
        return first.values()

    def _touch(self, event: Any, point: complex, way: Any, amount: float) -> Touch:
        a, b, normal = event.shape_a.user_data, event.shape_b.user_data, _vector(way)
        if a > b:
            a, b, normal = b, a, -normal
        return Touch(a, b, point / LENGTH + self.origin, normal, amount)


def _new_world() -> Any:
    definition = pyb2d3.WorldDef()
    definition.contact_hertz = _CONTACT_HERTZ
    definition.maximum_linear_speed = MOST_SPEED * SPEED
    for _ in range(2):
        with _lock:
            # pyb2d3.World destroys its id again when collected, by which time it may be another's.
            world = pyb2d3.WorldView(pyb2d3.create_world_id(definition))
        if world.is_valid():
            return world
        # A dropped scene is a reference cycle, and keeps its world until it is collected.
        gc.collect()
    raise BodyError(
        "Box2D allows 128 scenes with rigid bodies at once; close() the ones that are finished"
    )


def _rotation(angle: float) -> Any:
    return pyb2d3.Rot(math.remainder(angle, math.tau))


def _vector(value: Any) -> complex:
    return complex(value.x, value.y)


def _vectors(pairs: Any) -> Vectors:
    vectors: Vectors = pairs.astype(float).view(complex).ravel()
    return vectors
