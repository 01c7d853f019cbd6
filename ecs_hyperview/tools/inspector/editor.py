"""What the inspector does to a game, whatever shows it. Each change is recorded."""

from collections.abc import Callable, Sequence
from typing import Any

from ecs_hyperview.app.edits.applying import EditError
from ecs_hyperview.app.edits.patches import StateDocument
from ecs_hyperview.app.edits.values import write_value
from ecs_hyperview.app.rollback import StackSnapshot
from ecs_hyperview.app.session import Session
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.prefab import FromPrefab
from ecs_hyperview.core.listeners import Listeners
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.api import state_hash
from ecs_hyperview.saves.memory import RewindState
from ecs_hyperview.saves.names import default_name
from ecs_hyperview.saves.problems import Fault
from ecs_hyperview.systems.prefabs import prefabs_of


class Editor:
    """Edits the top scene, between steps. An edit that is refused raises HyperViewError."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def scene(self) -> World:
        return self._session.layers.top

    def set(self, entity: int | None, owner: str, path: Sequence[Any], value: object) -> None:
        """Sets a field of the component of that name or, with no entity, of the resource."""
        if path:
            self._edit("set", entity, owner, list(map(self._node, path)), self._node(value))
        else:
            self.add(entity, value)

    def add(self, entity: int | None, component: object) -> None:
        self._edit("add", entity, self._node(component))

    def remove(self, entity: int, kind: type) -> None:
        self._edit("remove", entity, default_name(kind))

    def despawn(self, entity: int) -> None:
        self._edit("despawn", entity)

    def spawn(self, file: str, name: str, x: float, y: float) -> int:
        entity = self.scene.next_entity
        self._edit("spawn", file, name, x, y)
        return entity

    def move(self, entity: int, x: float, y: float) -> None:
        gob, parent = self.scene.get(entity, Gob), self.scene.find(entity, Parent)
        for axis, to in (("x", x), ("y", y)):
            if shift := to - getattr(gob, axis):
                self.set(entity, "hv.Gob", [axis], to)
                if parent:  # Or the next step would put it back.
                    self.set(entity, "hv.Parent", [axis], round(getattr(parent, axis) + shift, 2))

    def write_back(self, entity: int, kind: type, field: str) -> str:
        """Writes a field to the entity's prefab, and returns what to tell the author."""
        self._require_live()
        origin = self.scene.get(entity, FromPrefab)
        prefabs_of(self.scene)[origin.file].write_back(entity, kind, field)
        told = f"wrote {kind.__name__}.{field} to [{origin.name}] in {origin.file}"
        if self._session.launch.save_replay:
            told += "; that changes the game, so this run's replay will differ"
        return told

    def record(self, action: Callable[[], object]) -> str:
        """Calls `action`, and records what it changed. Returns a warning, or an empty text.

        A change that no replay can hold is undone if one is being saved, and otherwise kept.
        """
        self._require_live()
        self._session.end()
        scene, layers = self.scene, self._session.layers
        try:
            document, before = StateDocument(scene), RewindState(scene)
        except HyperViewError as error:
            if self._session.launch.save_replay:
                raise EditError(f"the replay could not hold a change: {error}") from None
            action()
            return ""
        stack, listeners, scenes = StackSnapshot(layers), Listeners(scene), list(layers.items)
        action()
        try:
            if layers.items != scenes or not listeners.are_current():
                raise EditError("it changes the scenes, systems or handlers")
            self._record_patch(document, before)
        except HyperViewError as error:
            if not self._session.launch.save_replay:
                return f"kept, but no replay can repeat it: {error}"
            stack.restore()
            self._session.edit(["patch", []])  # Box2D feels a restore, so the replay needs one too.
            return f"undone, since the replay cannot hold it: {error}"
        return ""

    def _record_patch(self, document: StateDocument, before: RewindState) -> None:
        """Takes the change back, and makes it again just as a replay will."""
        if not (patch := document.changes_since()):
            return
        after, wanted = RewindState(self.scene), state_hash(self.scene)
        before.restore()
        try:
            self._session.edit(["patch", patch], lambda: state_hash(self.scene) == wanted)
        except HyperViewError:
            after.restore()
            raise

    def _edit(self, *edit: Any) -> None:
        self._require_live()
        self._session.edit(list(edit))

    def _node(self, value: object) -> Any:
        try:
            return write_value(self.scene, value)
        except Fault as fault:
            raise EditError(f"the value{fault.place} {fault.reason}") from None

    def _require_live(self) -> None:
        if self._session.playback is not None:
            raise EditError("a replay is playing, so nothing can be changed")
