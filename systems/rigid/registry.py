"""Which entities have a RigidBody, and which of those are loaded. Calls no hook, emits nothing."""

from dataclasses import replace

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.body_shapes import SHAPES, BodyShape
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.physics import Gate, Physics
from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.components.rules import is_point
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.kernel.fields.schema import SCHEMAS
from ecs_hyperview.systems.bodies import BodyCache, Outlines, Parts
from ecs_hyperview.systems.rigid import pieces
from ecs_hyperview.systems.rigid.box2d.model import REACH, BodyError
from ecs_hyperview.systems.rigid.builds import Record, Start
from ecs_hyperview.systems.rigid.handle import BodyHandle
from ecs_hyperview.systems.rigid.joint_sync import JointSync
from ecs_hyperview.systems.rigid.simulation import Simulation
from ecs_hyperview.systems.rigid.space_bodies import SpaceBodies

_CHECKED = {
    kind: SCHEMAS[kind] for kind in (Gob, Physics, Outline, Filter, Perspective, RigidBody, Gate)
}


class RigidRegistry:
    """The state that `scene.bodies`, the handles and BodySystem share. A world resource."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.records: dict[int, Record] = {}
        self.pending: set[int] = set()
        """The entities that will load by themselves."""
        self.loaded: set[int] = set()
        self.forces: dict[int, tuple[complex, float]] = {}
        """Force and torque for the next step."""
        self.simulation: Simulation | None = None
        self.joints = JointSync(world)
        self._by_component: dict[int, Record] = {}
        self._cache = world.resource(BodyCache)

    @property
    def in_space(self) -> SpaceBodies:
        if self.simulation is None:
            raise BodyError("this scene has no rigid body loaded")
        return self.simulation.in_space

    def enrol(self, entity: int, body: RigidBody) -> Record:
        record = self.records[entity] = self._by_component[id(body)] = Record(body)
        self.pending.add(entity)
        return record

    def dismiss(self, entity: int) -> None:
        """Forgets an entity that has lost its RigidBody."""
        self.destroy(entity)
        self._by_component.pop(id(self.records.pop(entity).body), None)
        self._cache.set_absent(entity, False)

    def handle(self, entity: int) -> BodyHandle | None:
        record = self.records.get(entity)
        handle: BodyHandle | None = record.handle if record else None
        return handle

    def check(self, entity: int) -> Parts:
        """The entity's components. Raises ValueError for a field that is out of range."""
        parts = self.world.components(entity)
        for kind, part in parts.items():
            if kind in _CHECKED:
                _CHECKED[kind].check(entity, part)
        return parts

    def awaits_size(self, parts: Parts) -> bool:
        """Whether it would have a shape, but for a scale, width or height of next to nothing."""
        gob, body = parts.get(Gob), parts[RigidBody]
        if gob is None or body.shapes is not None:
            return False
        width, height = gob.width, gob.height
        if gob.scale >= 1 and (width is None or width >= 1) and (height is None or height >= 1):
            return False
        outlines = self.world.resource(Outlines)
        if pieces.of_outline(outlines.fit(parts), parts):
            return False
        # A hook may be what gives its shape to a Gob that has none at any scale.
        whole = {**parts, Gob: replace(gob, scale=1.0)}
        return body.configure_body is None or bool(pieces.of_outline(outlines.fit(whole), whole))

    def create(self, entity: int, awake: bool = True) -> BodyHandle:
        """Makes the body from the checked components. Raises BodyError if it cannot."""
        if self.simulation is None:
            self.simulation = Simulation(self.world, self.records, self._middle())
        in_space = self.simulation.in_space
        if entity in in_space.builds:
            in_space.drop(entity)
        in_space.refresh(entity, awake=awake)
        record = self.records[entity]
        handle = record.handle = BodyHandle(self, entity)
        self.pending.discard(entity)
        self.loaded.add(entity)
        if record.is_absent:
            record.is_absent = False
            self._cache.set_absent(entity, False)
        else:
            self.simulation.sync.stale.discard(entity)  # Its body is as its components are.
        return handle

    def copy(self, model: int, copies: list[tuple[int, Parts]]) -> None:
        """Makes the bodies of new entities that are just like a loaded, dynamic one."""
        if not copies or self.simulation is None:
            return
        records, motions, rest = self.records, {}, tuple(Start._field_defaults.values())
        for entity, parts in copies:
            record, gob, physics = records[entity], parts[Gob], parts[Physics]
            x, y, angle, vx, vy, spin = (
                gob.x,
                gob.y,
                gob.angle,
                physics.vx,
                physics.vy,
                physics.spin,
            )
            record.definition = tuple.__new__(Start, (x, y, angle, vx, vy, spin, *rest))
            record.handle, record.friction = BodyHandle(self, entity), physics.friction
            motions[entity] = complex(x, y), float(angle), complex(vx, vy), float(spin)
        self.in_space.copy(model, motions)
        self.pending.difference_update(motions)
        self.loaded.update(motions)
        self.simulation.sync.stale.difference_update(motions)

    def destroy(self, entity: int) -> None:
        """Leaves the entity unloaded, and out of all collisions."""
        record = self.records[entity]
        record.handle = record.shapes = None
        self.pending.discard(entity)
        self.loaded.discard(entity)
        self.forces.pop(entity, None)
        record.is_absent = True
        self._cache.set_absent(entity, True)
        if self.simulation is not None:
            self.in_space.drop(entity)

    def add_shape(self, entity: int, shape: BodyShape) -> None:
        if not SHAPES.allows([shape]) or not pieces.of_shapes([shape]):
            raise ValueError(
                f"entity {entity}: cannot add {shape!r}; it must be a CircleShape, BoxShape, "
                "CapsuleShape or PolygonShape that has area"
            )
        self.check(entity)
        record = self.records[entity]
        before = record.shapes
        whole = record.body.shapes if before is None else before
        if whole is None:
            whole = pieces.as_shapes(self.in_space.builds[entity].pieces)
        record.shapes = (*whole, shape)
        try:
            self.in_space.refresh(entity)
        except BaseException:
            record.shapes = before
            raise
        self._cache.set_absent(entity, False)

    def apply(self, entity: int, force: complex, torque: float) -> None:
        pushed, twisted = self.forces.get(entity, (0j, 0.0))
        self.forces[entity] = (pushed + force, twisted + torque)

    def release(self) -> None:
        """Frees Box2D's world. No body may stay loaded."""
        if self.simulation is not None:
            self.simulation.close()
            self.simulation = None
            self.joints.reset()

    def close(self) -> None:
        self.release()
        for entity in list(self.records):
            self.dismiss(entity)

    def _middle(self) -> complex:
        """A place amid most of the bodies, whatever a stray one does."""
        gobs = self.world.table(Gob, RigidBody).columns[0]
        places = [complex(gob.x, gob.y) for gob in gobs if is_point((gob.x, gob.y))]
        middle = sorted(places, key=hvmath.length)[(len(places) - 1) // 2] if places else 0j
        return middle if hvmath.length(middle) <= REACH else 0j

    def outline(self, body: RigidBody) -> Shape | None:
        record = self._by_component.get(id(body))
        if body.shapes is None and (record is None or record.shapes is None):
            return None
        composite = (record or Record(body)).compose()
        return composite[1] if composite else None
