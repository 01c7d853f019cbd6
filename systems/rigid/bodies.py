"""The life cycle of rigid bodies."""

import logging
from collections.abc import Callable
from typing import Any

from ecs_hyperview.assets.library import Assets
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
from ecs_hyperview.kernel.fields.schema import Constructor
from ecs_hyperview.kernel.fields.shortcuts import UsualCase
from ecs_hyperview.systems.bodies import Movement, Outlines, Parts
from ecs_hyperview.systems.rigid.box2d.model import BodyError
from ecs_hyperview.systems.rigid.builds import Record, Start
from ecs_hyperview.systems.rigid.handle import BodyHandle
from ecs_hyperview.systems.rigid.joint_sync import JointSync, require_two_bodies
from ecs_hyperview.systems.rigid.likeness import Likeness, can_be_copied
from ecs_hyperview.systems.rigid.registry import RigidRegistry

MOST_SUBSTEPS = 256

_new_physics, _new_outline = Constructor(Physics, "restitution"), Constructor(Outline, "")
_log = logging.getLogger("ecs_hyperview")


class Bodies:
    """A scene's rigid bodies: `scene.bodies`. Its length is how many are loaded."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._registry = world.add_resource(RigidRegistry(world))
        self._substeps: int | None = None
        self._loading: set[int] = set()
        self._saved: tuple[dict[int, Any], Any] = ({}, {})
        world.on_add(RigidBody, UsualCase(self._added, self._added), existing=True)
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

    def _load_pending(self) -> None:
        """Loads the bodies that are new, but for those whose pictures are not ready."""
        world, registry = self._world, self._registry
        assets, sources = world.resource(Assets), world.resource(Outlines).sources
        waits = assets.progress < 1
        likenesses: dict[int, Likeness] = {}  # By the id of the image, as a first guess.
        model, copies = 0, list[tuple[int, Parts]]()
        for entity in sorted(registry.pending):
            parts = world.components(entity)
            image = parts[Gob].image if Gob in parts else None
            if entity not in registry.pending or (waits and image and not assets.ready(image)):
                continue
            record, like = registry.records[entity], likenesses.get(id(image))
            if like and not (record.definition or record.is_absent) and like.fits(parts):
                if like.entity != model:
                    registry.copy(model, copies)
                    model, copies = like.entity, []
                copies.append((entity, parts))
                continue
            registry.copy(model, copies)
            copies = []
            self._load(entity, record, None, None)
            if (
                record.handle is not None
                and world.components(entity).keys() == parts.keys()
                and can_be_copied(parts, sources)
                and not world.listens(BodyLoaded)
            ):
                if registry.in_space.is_dynamic(entity):
                    likenesses[id(image)] = Likeness(entity, parts)
            else:
                likenesses.clear()
        registry.copy(model, copies)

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

    def _added(self, entity: int, body: RigidBody) -> bool:
        if entity in self._registry.records:
            self._removed(entity, body)
        self._registry.enrol(entity, body)
        try:
            self._complete(entity, body, self._world.components(entity))
        except BaseException:
            self._removed(entity, body)
            raise
        return True

    def _removed(self, entity: int, _: RigidBody) -> None:
        if entity in self._registry.records:
            loaded = self.is_loaded(entity)
            self._registry.dismiss(entity)
            if loaded and entity not in self._loading:
                self._world.emit(BodyUnloaded(entity))

    def _complete(self, entity: int, body: RigidBody, parts: Parts) -> bool:
        """Adds any components without which the entity would not be the body that it looks."""
        missing: list[object] = [] if Physics in parts else [_new_physics(0.0)]
        if Outline not in parts and Gob in parts and body.shapes is None:
            image = parts[Gob].image
            if image is not None and not isinstance(image, BoxPicture):
                missing.append(_new_outline())
        try:
            for part in missing:  # One at a time is the quick way.
                self._world.add(entity, part)
        except BaseException:
            for part in missing:
                self._world.remove(entity, type(part))
            raise
        return bool(missing)

    def _load(self, entity: int, record: Record, kept: Start | None, at: Point | None) -> None:
        if entity in self._loading:
            return
        parts = self._registry.check(entity)
        if self._registry.awaits_size(parts):
            self._registry.pending.add(entity)
            return
        self._loading.add(entity)
        try:
            loaded = self._create(entity, record, parts, kept, at)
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
        self, entity: int, record: Record, parts: Parts, kept: Start | None, at: Point | None
    ) -> bool:
        """False if a hook took the entity or its body away."""
        registry, body = self._registry, record.body
        if (record.definition is None or Physics not in parts) and self._complete(
            entity, body, parts
        ):
            parts = registry.check(entity)
        gob, physics = _gob_and_physics(parts)
        start = before = Start(gob.x, gob.y, gob.angle, physics.vx, physics.vy, physics.spin)
        if kept is not None:
            start = kept
        elif body.configure_def is not None:
            start = self._configured(entity, body.configure_def, start)
            parts = registry.check(entity)
        if registry.records.get(entity) is not record:
            return False
        record.definition = start
        if start is not before or at is not None:
            gob, physics = _gob_and_physics(parts)
            before = Start(gob.x, gob.y, gob.angle, physics.vx, physics.vy, physics.spin)
            _set_motion(gob, physics, start if at is None else start._replace(x=at[0], y=at[1]))
        if body.friction is not None and physics.friction not in (None, body.friction):
            _log.warning(
                "entity %d: RigidBody.friction hides Physics.friction; give only one", entity
            )
        try:
            handle = registry.create(entity, start.awake)
            if body.configure_body is not None:
                self._call(entity, "configure_body", body.configure_body, handle)
            if record.handle is handle and not registry.in_space.builds[entity].pieces:
                raise BodyError("its shape has no area")
        except BodyError:
            _set_motion(gob, physics, before)
            raise
        if gob.x != before.x or gob.y != before.y:
            self._world.resource(Movement).placed(entity)
        return record.handle is handle

    def _configured(self, entity: int, hook: Callable[[Any], object], start: Start) -> Start:
        definition = BodyDefinition(**start._asdict())
        self._call(entity, "configure_def", hook, definition)
        try:
            return _start_of(entity, definition)
        except ValueError as error:
            raise BodyError(str(error).removeprefix(f"entity {entity}: ")) from error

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
                start = record.definition and list(record.definition)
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
                fields = BodyDefinition(**dict(zip(Start._fields, start, strict=True)))
                definition = _start_of(entity, fields)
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
                    registry.check(entity)
                    try:
                        registry.create(entity)
                    except BodyError:
                        # It tries again in the next step, where a failure can be reported.
                        registry.pending.add(entity)
                    else:
                        if force or torque:
                            registry.apply(entity, force, torque)


def _gob_and_physics(parts: Parts) -> tuple[Gob, Physics]:
    if Gob not in parts or Physics not in parts:
        raise BodyError(f"it has no {'Physics' if Gob in parts else 'Gob'}")
    return parts[Gob], parts[Physics]


def _set_motion(gob: Gob, physics: Physics, start: Start) -> None:
    gob.x, gob.y, gob.angle, physics.vx, physics.vy, physics.spin = start[:6]


def _start_of(entity: int, definition: BodyDefinition) -> Start:
    """Raises ValueError for a field that is out of range."""
    check(entity, definition)
    values = [getattr(definition, name) for name in Start._fields]
    return Start._make([*values[:-2], *map(bool, values[-2:])])


def _checked_substeps(count: Any) -> int | None:
    if count is not None and not (is_whole(count) and 1 <= count <= MOST_SUBSTEPS):
        raise ValueError(f"substeps is {count!r}; it must be None or from 1 to {MOST_SUBSTEPS}")
    return None if count is None else int(count)
