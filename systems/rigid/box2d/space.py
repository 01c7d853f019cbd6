"""One Box2D world, addressed by entity, so that no raw handle can outlive what it stands for.

Touching a destroyed body, joint or world kills the process. Every raw handle therefore stays in
this module's tables, and leaves them before Box2D destroys its object.
"""

import atexit
import gc
import math
import threading
import weakref
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pyb2d3

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.joints import Joint
from ecs_hyperview.components.outline import ALL
from ecs_hyperview.core.settings import Bounds
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.systems.rigid.box2d.bounces import Faces, rebound
from ecs_hyperview.systems.rigid.box2d.enclosures import SIDE, Enclosures
from ecs_hyperview.systems.rigid.box2d.events import collect
from ecs_hyperview.systems.rigid.box2d.linkage import Linkage
from ecs_hyperview.systems.rigid.box2d.model import (
    BodyError,
    Build,
    Events,
    JointLink,
    Motion,
    Moving,
)
from ecs_hyperview.systems.rigid.box2d.shapes import BodyTemplate, rotation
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
    vector_of,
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
_SETTLING = 16
"""Times the resting speed. A slower hit with no bounce is left to Box2D, as in a pile."""
_BLOW = 1 / 4
"""The share of the fastest body's speed that joints must be ready to be hit with."""
_MOST_TEMPLATES = 256

_P = ParamSpec("_P")
_R = TypeVar("_R")
_lock = threading.RLock()
_spaces = weakref.WeakSet["Space"]()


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
        self.riders: dict[int, int] = {}
        """For a character, the body that passes through it. It counts when either is next `put`."""
        self._world = _new_world()
        self._free = weakref.finalize(self, self._world.destroy)
        self._free.atexit = False
        self.is_open = True
        self._templates: dict[tuple[Build, int], BodyTemplate] = {}
        self._bodies: dict[int, Any] = {0: self._world.create_body()}
        self._damping: dict[int, tuple[float, float]] = {}
        self._joints = Linkage(self._world, self._bodies, self.origin)
        self._made_bullets: set[int] = set()
        self._retired: list[Any] = []
        self._enclosures = Enclosures(self._world, self.origin, self._retired)
        self.at_sides: list[int] = []
        """The entities that hit a side of the bounds in the last step."""
        self._forces: list[tuple[int, tuple[float, float], float]] = []
        self._batch: tuple[list[int], Any] | None = None
        self._gravity: complex | None = None
        self._substeps = 1
        self._faces = Faces()
        _spaces.add(self)

    def close(self) -> None:
        """Frees the world, and lets go of every object of the binding."""
        with _lock:
            if self.is_open:
                self.is_open = False
                self._free()
                del self._world, self._bodies, self._joints, self._retired, self._batch
                del self._enclosures, self._templates

    @_guarded
    def put(self, build: Build, motions: Mapping[int, Motion], awake: bool) -> None:
        """Makes each entity's body, in place of any that it has."""
        bodies, template = self._bodies, None
        for entity, (position, angle, velocity, spin) in motions.items():
            if entity in bodies:
                self.drop(entity)
            group = 0 if build.margin is None else self._enclosures.enter(entity, build)
            if template is None or template.group != group:
                template = self._template(build, group)
            place = pair(position - self.origin, LENGTH)
            bodies[entity] = template.make(self._world, entity, place, angle, awake)
            for rider, ground in self.riders.items():
                if entity in (rider, ground) and rider in bodies and ground in bodies:
                    # No handle is kept: the joint goes with either body.
                    self._world.create_filter_joint(body_a=bodies[rider], body_b=bodies[ground])
            if build.linear_damping or build.angular_damping:
                self._damping[entity] = (build.linear_damping, build.angular_damping)
                self._damp(entity)
            if awake and (velocity or spin):
                self.set_velocity(entity, velocity, spin)

    def _template(self, build: Build, group: int) -> BodyTemplate:
        if (template := self._templates.get((build, group))) is None:
            if len(self._templates) == _MOST_TEMPLATES:
                self._templates.clear()
            template = self._templates[build, group] = BodyTemplate(build, group)
        return template

    @_guarded
    def drop(self, entity: int) -> None:
        """Takes away the entity's body, if it has one, and that body's joints."""
        if entity not in self._bodies:
            return
        for key in self._joints.keys_of(entity):
            self._joints.part(key)
            self.loosened.add(key)
        self._damping.pop(entity, None)
        self._made_bullets.discard(entity)
        self._enclosures.leave(entity)
        self._batch = None
        # The next step's events name its shapes, so it is destroyed only once those are read.
        body = self._bodies.pop(entity)
        body.enabled = False
        self._retired.append(body)

    @_guarded
    def enclose(self, bounds: Bounds, weightless: bool) -> None:
        """Puts the sides that bodies bounce off at these bounds, before a step."""
        for entity in self._enclosures.follow(bounds, weightless):
            self._bodies[entity].awake = True

    @_guarded
    def place(self, entity: int, position: complex, angle: float) -> None:
        body = self._bodies[entity]
        body.set_transform(pair(position - self.origin, LENGTH), rotation(angle))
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
        return vector_of(self._bodies[entity].local_center_of_mass()) / LENGTH

    @_guarded
    def is_awake(self, entity: int) -> bool:
        return bool(self._bodies[entity].awake)

    @_guarded
    def set_awake(self, entity: int, awake: bool) -> None:
        self._bodies[entity].awake = awake

    @_guarded
    def join(self, key: Hashable, joint: Joint, link: JointLink, fresh: bool) -> None:
        """Makes a joint, in place of any with this key."""
        self._joints.join(key, joint, link, fresh)

    @_guarded
    def drive(self, key: Hashable, joint: Joint) -> None:
        self._joints.drive(key, joint)

    @_guarded
    def part(self, key: Hashable) -> None:
        """Takes away a joint, if there is one with this key."""
        self._joints.part(key)

    @_guarded
    def is_jointed(self, entity: int) -> bool:
        return bool(self._joints.keys_of(entity))

    @_guarded
    def partners(self, entity: int) -> list[tuple[int, bool]]:
        """The other end of each of its joints, and whether that joint is a mere tether."""
        return self._joints.partners(entity)

    @_guarded
    def jointed(self) -> Collection[int]:
        """The entities that have a joint, and 0 if the scene has one."""
        return self._joints.jointed()

    @_guarded
    def sweep_as_bullets(self, fast: set[int]) -> None:
        """Makes these bodies bullets until the next call, besides those that were built as such."""
        for entity in sorted(self._made_bullets - fast):
            self._bodies[entity].bullet = False
        self._made_bullets &= fast
        for entity in sorted(fast - self._made_bullets):
            if not self._bodies[entity].bullet:
                self._bodies[entity].bullet = True
                self._made_bullets.add(entity)

    @_guarded
    def ignores(self, entity: int, other: int) -> bool:
        """Whether a joint, or one's standing on the other, lets the two pass through each other."""
        return other in self._joints.ignored_by(entity) or self.riders.get(other) == entity

    @_guarded
    def strain(self, reach: float) -> float:
        """How many passes the joints need in a step in which the fastest body moves this far."""
        return self._joints.passes(_BLOW * reach * SPEED)

    @_guarded
    def sleepers_near(self, entity: int) -> list[int]:
        """The sleeping bodies whose boxes meet this body's."""
        found: set[int] = set()

        def note(shape: Any) -> bool:
            if shape.body.mass and not shape.body.awake:
                found.add(shape.user_data)
            return True

        everything = pyb2d3.query_filter(category_bits=ALL, mask_bits=ALL)
        self._world.overlap_aabb(self._bodies[entity].compute_aabb(), note, everything)
        return sorted(found & self._bodies.keys())

    @_guarded
    def step(
        self,
        gravity: complex,
        resting_speed: float,
        substeps: int,
        passes: int,
        movers: Moving,
    ) -> tuple[Events, Floats]:
        """Takes one step, looking for contacts `passes` times, which must divide `substeps`.

        Bodies that close more slowly than `resting_speed` do not bounce. Besides the events it
        returns the movers' trail, (passes - 1, n, 3): each place and angle between the passes.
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
        self._joints.ease_motors()
        trail = np.empty((passes - 1, len(movers.entities), 3))
        for done in range(passes):
            if done:
                batch, look = self._batch_of(movers.entities), trail[done - 1]
                _read_poses(batch, look[:, :2], look[:, 2])
                look[:, :2] += (self.origin.real, self.origin.imag)
            for entity, force, torque in forces:
                self._bodies[entity].apply_force_to_center(force)
                self._bodies[entity].apply_torque(torque)
            world.step(STEP / passes, substeps // passes)
            for hit in collect(world.get_contact_events(), events, self._faces, self.origin):
                ends = self._faces.take(hit, STEP)
                if ends and (hit.restitution or hit.speed > _SETTLING * resting_speed * SPEED):
                    before = [(*pair(v, SPEED), w * SPIN) for v, w in map(movers.motion, hit.pair)]
                    rebound(hit, ends, [self._bodies[e] for e in hit.pair], np.ravel(before))
        while self._retired:
            self._retired.pop().destroy()
        self.at_sides = [hit.b for hit in events.hits if hit.a == SIDE]
        events = Events(
            [touch for touch in events.neared if touch.a != SIDE],
            [ends for ends in events.parted if ends[0] != SIDE],
            [hit for hit in events.hits if hit.a != SIDE],
        )
        return events, trail

    @_guarded
    def read(self, entities: list[int]) -> Floats:
        """(n, 6): place from the origin, velocity, angle within half a turn, and spin."""
        batch, motions = self._batch_of(entities), np.empty((len(entities), 6))
        _read_poses(batch, motions[:, :2], motions[:, 4])
        _scale(batch.get_linear_velocities(), 1 / SPEED, motions[:, 2:4])
        motions[:, 5] = batch.get_angular_velocities() * (1 / SPIN)
        return motions

    def _batch_of(self, entities: list[int]) -> Any:
        """Quick for the same list."""
        if self._batch is None or self._batch[0] is not entities:
            batch = pyb2d3.Bodies()
            for entity in entities:
                batch.append(self._bodies[entity])
            self._batch = (entities, batch)
        return self._batch[1]

    def _damp(self, entity: int) -> None:
        # In each substep of h seconds, Box2D divides the velocity by 1 + h * damping.
        body, count = self._bodies[entity], self._substeps
        body.linear_damping, body.angular_damping = (
            (hvmath.pow(1 - min(share, _MOST_DAMPING), -1 / count) - 1) * count / STEP
            for share in self._damping[entity]
        )


@atexit.register
def _close_all() -> None:
    # The binding prints a line for each of its objects that outlives the interpreter.
    for space in list(_spaces):
        space.close()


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


def _read_poses(batch: Any, places: Floats, angles: Floats) -> None:
    # Bodies.get_transforms would do both at once, but it corrupts the heap.
    _scale(batch.get_positions(), 1 / LENGTH, places)
    facing = batch.get_rotations().T.astype(float, order="C")
    angles[:] = hvmath.atan2(facing[1], facing[0])


def _scale(pairs: Any, scale: float, into: Floats) -> None:
    # As complex numbers, so that numpy runs one loop and not one for each pair.
    into.view(complex)[:] = (pairs * scale).view(np.complex64)
