"""The life cycle of rigid bodies."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ecs_hyperview.components.body_shapes import SHAPES
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.joints import JOINTS
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.picture import BoxPicture
from ecs_hyperview.components.rigid_body import (
    BodyDefinition,
    BodyFailed,
    BodyLoaded,
    BodyUnloaded,
    RigidBody,
)
from ecs_hyperview.components.rules import POINT, Point, check, is_whole
from ecs_hyperview.core.world import Restored, SavedEntities, World
from ecs_hyperview.systems.bodies import Movement
from ecs_hyperview.systems.rigid.box2d.model import BodyError
from ecs_hyperview.systems.rigid.builds import Record
from ecs_hyperview.systems.rigid.handle import BodyHandle
from ecs_hyperview.systems.rigid.joint_sync import JointSync, require_two_bodies
from ecs_hyperview.systems.rigid.registry import RigidRegistry

MOST_SUBSTEPS = 256

_log = logging.getLogger("ecs_hyperview")


class Bodies:
    """A scene's rigid bodies: `scene.bodies`. Its length is how many are loaded."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._registry = world.add_resource(RigidRegistry(world))
        self._substeps: int | None = None
        self._loading: set[int] = set()
        self._saved: tuple[dict[int, Any], Any] = ({}, {})
        world.on_add(RigidBody, self._added, existing=True)
        world.on_remove(RigidBody, self._removed)
        world.on(Restored, self._restore)

    def __len__(self) -> int:
        return len(self._registry.loaded)

    @property
    def substeps(self) -> int | None:
        """Box2D's substeps in a step. More are stiffer and slower. None suits them to the scene."""
        return self._substeps

    @substeps.setter
    def substeps(self, count: int | None) -> None:
        self._substeps = _checked_substeps(count)

    def load(self, entity: int) -> None:
        """Creates the body where the entity is now. Does nothing if it is loaded already."""
        record = self._record(entity)
        if record.handle is None:
            self._load(entity, record, None, None)

    def unload(self, entity: int) -> None:
        """Destroys the body. The entity stays where it is, and touches nothing. May be repeated."""
        if entity in self._registry.records:
            loaded = self.is_loaded(entity)
            self._registry.destroy(entity)
            if loaded and entity not in self._loading:
                self._world.emit(BodyUnloaded(entity))

    def reload(self, entity: int, at: Point | None = None) -> None:
        """Replaces the body from its kept definition, at its first place or at `at`."""
        record = self._record(entity)
        if at is not None and not POINT.allows(at):
            raise ValueError(f"entity {entity}: cannot reload at {at!r}; it must be {POINT.wanted}")
        self._registry.check(entity)
        if entity not in self._loading:
            self.unload(entity)
            # A handler may have loaded it again, or despawned it.
            if self._registry.records.get(entity) is record and record.handle is None:
                self._load(entity, record, record.definition, at)

    def is_loaded(self, entity: int) -> bool:
        """Whether the entity has a body now."""
        return entity in self._registry.loaded

    def inertia(self, entity: int) -> float:
        """About the centre of mass, in mass times pixels squared; 0 when unloaded."""
        handle = self._registry.handle(entity)
        return handle.inertia if handle else 0.0

    def handle(self, entity: int) -> BodyHandle:
        """The handle of a loaded body. Raises BodyError if it is not loaded."""
        handle = self._registry.handle(entity)
        if handle is None:
            raise BodyError(
                f"entity {entity} has no rigid body loaded; "
                "one loads at the step after RigidBody is added, or by scene.bodies.load"
            )
        return handle

    def entity_of(self, handle: BodyHandle) -> int | None:
        """The entity whose body this is; None if the body is gone, or is another scene's."""
        if isinstance(handle, BodyHandle) and handle.is_valid:
            return handle.entity if self._registry.handle(handle.entity) is handle else None
        return None

    def fail(self, entity: int, reason: str) -> None:
        """Unloads a body that cannot go on, and says why."""
        self.unload(entity)
        if not self._world.listens(BodyFailed):
            _log.warning("entity %d: its rigid body failed, as %s", entity, reason)
        self._world.emit(BodyFailed(entity, reason))

    def _record(self, entity: int) -> Record:
        self._world.get(entity, RigidBody)
        return self._registry.records[entity]

    def _added(self, entity: int, body: RigidBody) -> None:
        self._removed(entity, body)
        self._registry.enrol(entity, body)
        self._complete(entity, body)

    def _removed(self, entity: int, _: RigidBody) -> None:
        if entity in self._registry.records:
            loaded = self.is_loaded(entity)
            self._registry.dismiss(entity)
            if loaded and entity not in self._loading:
                self._world.emit(BodyUnloaded(entity))

    def _complete(self, entity: int, body: RigidBody) -> None:
        """Adds the components without which the entity would not be the body that it looks."""
        world, missing = self._world, list[object]()
        if not world.has(entity, Physics):
            missing.append(Physics(restitution=0.0))
        gob = world.find(entity, Gob)
        traceable = gob and gob.image is not None and not isinstance(gob.image, BoxPicture)
        if traceable and body.shapes is None and not world.has(entity, Outline):
            missing.append(Outline())
        if missing:
            world.add(entity, *missing)

    def _load(
        self, entity: int, record: Record, kept: BodyDefinition | None, at: Point | None
    ) -> None:
        if entity in self._loading:
            return
        self._registry.check(entity)
        if self._registry.awaits_size(entity):
            self._registry.pending.add(entity)
            return
        self._loading.add(entity)
        try:
            loaded = self._create(entity, record, kept, at)
        except BodyError as error:
            self.unload(entity)
            self._loading.remove(entity)
            self.fail(entity, str(error))
            return
        finally:
            self._loading.discard(entity)
        if loaded:
            self._world.emit(BodyLoaded(entity))

    def _create(
        self, entity: int, record: Record, kept: BodyDefinition | None, at: Point | None
    ) -> bool:
        """False if a hook took the entity or its body away."""
        registry, body = self._registry, record.body
        if record.definition is None or not self._world.has(entity, Physics):
            self._complete(entity, body)
        definition = kept or self._define(entity, body)
        if registry.records.get(entity) is not record:
            return False
        record.definition = definition
        gob, physics = self._parts(entity)
        if None not in (body.friction, physics.friction) and body.friction != physics.friction:
            _log.warning(
                "entity %d: RigidBody.friction hides Physics.friction; give only one", entity
            )
        fields = ((gob, ("x", "y", "angle")), (physics, ("vx", "vy", "spin")))
        before = [(part, name, getattr(part, name)) for part, names in fields for name in names]
        start = definition if at is None else replace(definition, x=at[0], y=at[1])
        for part, name, _ in before:
            setattr(part, name, getattr(start, name))
        try:
            handle = registry.create(entity, definition.awake)
            if body.configure_body is not None:
                self._call(entity, "configure_body", body.configure_body, handle)
            if handle.is_valid and not registry.in_space.builds[entity].pieces:
                raise BodyError("its shape has no area")
        except BodyError:
            for part, name, value in before:
                setattr(part, name, value)
            raise
        if any(getattr(part, name) != value for part, name, value in before[:2]):
            self._world.resource(Movement).placed(entity)
        return handle.is_valid

    def _parts(self, entity: int) -> tuple[Gob, Physics]:
        gob, physics = self._world.find(entity, Gob), self._world.find(entity, Physics)
        if gob is None or physics is None:
            raise BodyError(f"it has no {'Physics' if gob else 'Gob'}")
        return gob, physics

    def _define(self, entity: int, body: RigidBody) -> BodyDefinition:
        gob, physics = self._parts(entity)
        definition = BodyDefinition(
            x=gob.x, y=gob.y, angle=gob.angle, vx=physics.vx, vy=physics.vy, spin=physics.spin
        )
        if body.configure_def is not None:
            self._call(entity, "configure_def", body.configure_def, definition)
            try:
                check(entity, definition)
            except ValueError as error:
                raise BodyError(str(error).removeprefix(f"entity {entity}: ")) from error
        return replace(
            definition, can_sleep=bool(definition.can_sleep), awake=bool(definition.awake)
        )

    def _call(self, entity: int, name: str, hook: Callable[[Any], object], given: object) -> None:
        try:
            hook(given)
        except Exception as error:
            _log.exception("entity %d: RigidBody.%s raised", entity, name)
            raise BodyError(f"{name} raised {type(error).__name__}: {error}") from error

    # Saving

    def save_state(self) -> dict[str, Any]:
        registry, bodies = self._registry, []
        for entity, record in sorted(registry.records.items()):
            if entity not in registry.pending:
                force, torque = registry.forces.get(entity, (0j, 0.0))
                start = record.definition and [getattr(record.definition, n) for n in _DEFINED]
                loaded = record.handle is not None
                bodies.append(
                    [entity, loaded, start, record.shapes, force.real, force.imag, torque]
                )
        return {"bodies": bodies, "joints": registry.joints.save(), "substeps": self._substeps}

    def check_saved(self, entities: SavedEntities) -> None:
        for kind in JOINTS:
            for entity, joint in entities.query(kind):
                require_two_bodies(entity, joint)

    def load_state(self, data: dict[str, Any]) -> None:
        bodies = {}
        for entity, loaded, start, shapes, fx, fy, torque in data["bodies"]:
            definition = None
            if start is not None or loaded:
                definition = BodyDefinition(**dict(zip(_DEFINED, start, strict=True)))
                check(entity, definition)
                definition.can_sleep, definition.awake = map(bool, start[-2:])
            pushes = POINT.allows((fx, fy)) and POINT.allows((torque, 0))
            if not pushes or not (shapes is None or SHAPES.allows(shapes)):
                raise ValueError(f"entity {entity}: a rigid body's shapes or forces are not valid")
            bodies[int(entity)] = (bool(loaded), definition, shapes, complex(fx, fy), float(torque))
        saved = (bodies, JointSync.decode(data["joints"]))
        self.substeps, self._saved = data["substeps"], saved

    def _restore(self, _: Restored) -> None:
        """Builds the bodies anew. Their hooks have had their effect, so none is called."""
        registry, (bodies, joints) = self._registry, self._saved
        self._saved = ({}, {})
        if not (registry.records or registry.joints.any):
            return
        registry.close()
        registry.joints.restore(joints)
        for entity, body in self._world.query(RigidBody):
            record = registry.enrol(entity, body)
            if entity in bodies:
                loaded, record.definition, shapes, force, torque = bodies[entity]
                registry.destroy(entity)
                if loaded:
                    record.shapes = None if shapes is None else tuple(shapes)
                    try:
                        registry.create(entity)
                    except BodyError:
                        # It tries again in the next step, where a failure can be reported.
                        registry.pending.add(entity)
                    else:
                        if force or torque:
                            registry.apply(entity, force, torque)


_DEFINED = (
    *("x", "y", "angle", "vx", "vy", "spin"),
    *("linear_damping", "angular_damping", "can_sleep", "awake"),
)
"""The order of a definition's fields in a save."""


def _checked_substeps(count: Any) -> int | None:
    if count is not None and not (is_whole(count) and 1 <= count <= MOST_SUBSTEPS):
        raise ValueError(f"substeps is {count!r}; it must be None or from 1 to {MOST_SUBSTEPS}")
    return None if count is None else int(count)
