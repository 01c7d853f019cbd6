"""Following paths."""

from functools import partial

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import Rule, bad_value
from ecs_hyperview.components.spline import Curve, End, PathEnded, Spline
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.kernel.curves.followers import (
    END_TOLERANCE,
    Follower,
    advance,
    disturbed,
    give_velocities,
)
from ecs_hyperview.kernel.fields.shortcuts import UsualCase
from ecs_hyperview.systems import check
from ecs_hyperview.systems.bodies import Movement
from ecs_hyperview.systems.spline.paths import Paths, attach

VELOCITY_TOLERANCE = 1e-4
"""A share of a follower's speed, plus pixels per step: Box2D hands a velocity back rounded."""
MAX_ARRIVALS = 64
"""The most PathEnded events in one step for a follower that is faster than its path is long."""

_VELOCITY = Rule(lambda value: value is None or complex(*value) is not None, "None or two numbers")


@declare(End, Curve, Spline, PathEnded)
def install(world: World) -> None:
    """Gobs follow their Splines."""

    def note_velocity(entity: int, physics: Physics) -> bool:
        if spline := world.find(entity, Spline):
            spline.velocity = (physics.vx, physics.vy)
        return True

    world.use(check.install)
    world.add_resource(Paths(world))
    attached = partial(attach, world)
    world.on_add(Spline, UsualCase(attached, attached), existing=True)
    world.on_add(Physics, UsualCase(note_velocity, note_velocity))
    world.ensure_system(SplineSystem)
    world.ensure_system(ArrivalSystem)


class SplineSystem(System):
    """Advances each follower along its path, unless physics has taken it over."""

    phase, priority = Phase.PRE_PHYSICS, 50
    needs = (Spline,)
    defers_errors = True

    def install(self) -> None:
        world = self.world
        world.use(install)
        self._paths = world.resource(Paths)
        self._followers = world.table(Spline, Gob)
        self._bodies = world.table(Spline, Gob, Physics)

    def process(self) -> None:
        paths = self._paths
        paths.update()
        paths.arrivals.clear()
        if not self._followers.entities:
            return
        body_splines, _, bodies = self._bodies.columns
        for row in disturbed(body_splines, bodies):
            entity, spline = self._bodies.entities[row], body_splines[row]
            if spline.physics_owned or _was_written(entity, spline, bodies[row]):
                spline.physics_owned, spline.velocity = True, None
        splines, gobs = self._followers.columns
        moves = advance(paths.column(self._followers), splines, gobs, End.REVERSE, self._arrive)
        give_velocities(paths.column(self._bodies), body_splines, bodies)
        self.world.resource(Movement).travelled(*moves)

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, spline in entities.query(Spline):
            _check_velocity(entity, spline)

    def _arrive(self, follower: Follower, spline: Spline, distance: float) -> tuple[float, bool]:
        distance, arrivals = _pass_end(spline, distance, follower.path.length)
        if arrivals:
            self._paths.arrivals.append((follower.entity, spline, min(arrivals, MAX_ARRIVALS)))
        return distance, spline.end is End.LOOP and not follower.path.closed


class ArrivalSystem(System):
    """Ends the paths of followers that arrived, once the step's impacts have had their say."""

    phase, priority = Phase.COLLISION, 30
    needs = (Spline,)
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        world = self.world
        arrivals = world.resource(Paths).arrivals
        pending = arrivals.copy()
        arrivals.clear()
        for entity, spline, count in pending:
            if world.find(entity, Spline) is not spline or spline.physics_owned:
                continue
            if spline.end is End.COLLIDE:
                spline.arrived = True
            elif spline.end is End.STOP:
                physics = world.find(entity, Physics)
                if physics and not _was_written(entity, spline, physics):
                    physics.vx = physics.vy = 0.0
                world.remove(entity, Spline)
            for _ in range(count):
                if world.alive(entity):
                    world.emit(PathEnded(entity))


def _pass_end(spline: Spline, distance: float, length: float) -> tuple[float, int]:
    """For a step that reaches an end: where on the path it finishes, and how often it arrives."""
    if spline.end in (End.STOP, End.COLLIDE):
        return length, int(spline.end is End.STOP or not spline.arrived)
    if length <= END_TOLERANCE:
        return 0.0, 0
    going_back = spline.end is End.REVERSE and spline.backward
    gone = length - distance if going_back else distance
    laps = max(int((gone + END_TOLERANCE) // length), 1)
    leftover = min(max(gone - laps * length, 0.0), length)
    if spline.end is End.LOOP:
        return leftover, laps
    spline.backward = going_back != bool(laps % 2)
    return length - leftover if spline.backward else leftover, laps


def _check_velocity(entity: int, spline: Spline) -> None:
    if not _VELOCITY.allows(getattr(spline, "velocity", ...)):
        raise bad_value(entity, spline, "velocity", _VELOCITY.wanted)


def _was_written(entity: int, spline: Spline, physics: Physics) -> bool:
    _check_velocity(entity, spline)
    given = spline.velocity
    if given is None:
        return False
    velocity = complex(*given)
    gap = hvmath.length(complex(physics.vx, physics.vy) - velocity)
    return gap > VELOCITY_TOLERANCE * (1 + hvmath.length(velocity))
