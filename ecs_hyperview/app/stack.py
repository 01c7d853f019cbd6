"""`scene.stack`: title, game, pause and game over as scenes on top of each other."""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from ecs_hyperview.app.layers import PARENT, Arrival, Inheritance, Layer, Layers
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.registry import declare, prefix_of
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.saves.layout import is_transient, layout_of
from ecs_hyperview.systems.transitions import Draw, Transition, as_transition, set_dimmed

if TYPE_CHECKING:
    from ecs_hyperview.app.rollback import StackSnapshot

_T = TypeVar("_T")
_S = TypeVar("_S", bound=World)


class SceneStack(Generic[_S]):
    """The stack that a scene is on, or was last on. Only the top scene steps and gets input.

    A change made inside a step lets that step finish.
    """

    __rollback__ = ("layers", "_was_loaded")

    def __init__(self, scene: _S, inheritance: Inheritance) -> None:
        self.inheritance = inheritance
        """What its scene takes from the stack. Not for games."""
        self.layers = Layers(scene, inheritance)
        """Shared by every scene on the stack. Not for games."""
        self._scene, self._was_loaded = scene, False
        scene.on(Restored, self._restored)

    def __len__(self) -> int:
        return len(self.layers.items)

    def __iter__(self) -> Iterator[_S]:
        """The scenes, from the bottom up."""
        return iter([cast(_S, layer.scene) for layer in self.layers.items])

    @property
    def top(self) -> _S:
        return cast(_S, self.layers.top)

    @property
    def resource_types(self) -> Collection[type]:
        """The classes of the resources that are kept above the scenes."""
        return self.layers.resources.keys()

    def push(
        self, scene: _S, *, overlay: bool = False, transition: Transition | Draw | None = None
    ) -> None:
        """Puts a scene on top. An overlay is drawn over the scene below, which is dimmed."""
        self._put(scene, len(self), overlay, as_transition(transition))

    def replace(
        self, scene: _S, *, overlay: bool = False, transition: Transition | Draw | None = None
    ) -> None:
        """Puts a scene in the place of the top one."""
        self._put(scene, len(self) - 1, overlay, as_transition(transition))

    def reset(self, scene: _S, *, transition: Transition | Draw | None = None) -> None:
        """Puts a scene in the place of all."""
        self._put(scene, 0, False, as_transition(transition))

    def pop(self, *, transition: Transition | Draw | None = None) -> None:
        """Returns to the scene below. With none below, it ends `run` and the scene stays."""
        if len(self) == 1:
            self.layers.stopped = True
        else:
            self.layers.begin_transition(as_transition(transition))
            set_dimmed(self.layers.items.pop().scene, False)

    def swap(self, old: _S | None, new: _S, *, transition: Transition | None = None) -> None:
        """Puts a scene in the place of `old` and all over it or, if that is not here, the top."""
        self.layers.begin_transition(transition)
        while old is not None and self.layers.holds(old) and self.top is not old:
            self.pop()
        self.replace(new)

    def build(self, builder: Callable[[], _T]) -> _T:
        """Calls a scene's function. It gets the stack's size, title, assets and resources."""
        outer = PARENT.set(self.layers.origin)
        try:
            scene = builder()
        finally:
            PARENT.reset(outer)
        if isinstance(scene, World):
            self.layers.share_with(scene)
        return scene

    def between_steps(self, action: Callable[[], object]) -> None:
        """Calls `action` once no scene is in a step. That scene may no longer be the top one."""
        scenes = [self.layers.focused, *self]
        next((scene for scene in scenes if scene.stepping), self.top).between_steps(action)

    def use(self, plugin: Plugin | str) -> None:
        """Installs a plugin, such as a pilot, in the top scene and each that comes to the top."""
        self.layers.use(plugin)

    def add_resource(self, resource: _T) -> _T:
        """Keeps state above the scenes: each finds it with `resource`, and saves it."""
        layout = layout_of(type(resource))
        if not is_transient(type(resource)) and (layout is None or layout.is_value):
            raise TypeError(
                f"a load must be able to change a stack's resource, and {type(resource).__name__} "
                "is frozen or no class of yours; keep it in a dataclass"
            )
        self.layers.resources[type(resource)] = resource
        if not (prefix_of(type(resource)) or is_transient(type(resource))):
            from ecs_hyperview.saves.origins import name_contents

            self.layers.origins[type(resource)] = name_contents(resource)
        for layer in self.layers.items:
            self.layers.share_with(layer.scene)
        return resource

    def step(self, n: int = 1) -> None:
        """Steps whichever scene is on top, `n` times. A paused one only reads its input."""
        if n < 0:
            raise ValueError(f"cannot take {n} steps; n must be 0 or more")
        for _ in range(n):
            self.layers.step()
        self.layers.focus()

    def advance(self, seconds: float) -> int:
        """Takes the steps that a display frame of `seconds` calls for, and returns how many."""
        steps = self.layers.steps_for(seconds)
        self.step(steps)
        return steps

    def snapshot(self) -> "StackSnapshot":
        """The state of every scene, with the input, menus and handlers. It lasts for this run."""
        from ecs_hyperview.app.rollback import StackSnapshot

        return StackSnapshot(self.layers)

    def restore(self, snapshot: "StackSnapshot") -> None:
        """Goes back to a snapshot of this stack, from where the same input gives the same game."""
        if getattr(snapshot, "layers", None) is not self.layers:
            raise ValueError("stack.restore takes what this stack's own snapshot gave")
        snapshot.restore()

    def state_hash(self) -> str:
        """A digest of every scene's state, equal in any process."""
        from ecs_hyperview.app.rollback import stack_hash

        return stack_hash(self.layers)

    def _put(self, scene: _S, kept: int, overlay: bool, transition: Transition | None) -> None:
        if not isinstance(scene, World) or scene.find_resource(SceneStack) is None:
            raise TypeError(f"only a Scene can go on the stack, not {scene!r}")
        layers, theirs = self.layers, scene.resource(SceneStack).layers
        arriving = [Layer(scene, overlay)]
        if theirs is not layers and theirs.items[0].scene is scene:
            # A level may arrive with its own "get ready" screen already on top of it.
            arriving += theirs.items[1:]
        if any(old.scene is new.scene for old in layers.items[:kept] for new in arriving):
            raise ValueError("this scene is already on the stack; pop back to it, or build another")
        if (latest := layers.latest_arrival) is not None:
            from ecs_hyperview.app.rollback import SceneState

            for layer in arriving:
                latest.next = layers.latest_arrival = Arrival(SceneState(layer.scene))
                latest = latest.next
        layers.begin_transition(transition)
        layers.items[kept:] = arriving
        layers.resources = theirs.resources | layers.resources
        layers.origins.update(theirs.origins | layers.origins)
        below = layers.items[kept - 1].scene.resource(SceneStack) if kept else None
        for layer in arriving:
            own = layer.scene.resource(SceneStack)
            own.inheritance.take(layer.scene, layers.origin if below is None else below.inheritance)
            own.join(layers)
            below = own
            set_dimmed(layer.scene, layer.overlay)
        for layer in layers.items:
            layers.share_with(layer.scene)

    def join(self, layers: Layers) -> None:
        """Moves its scene to another stack, whose resources take on any that the scene loaded."""
        for kind, resource in layers.resources.items() if self._was_loaded else ():
            if (own := self._scene.find_resource(kind)) is not None and own is not resource:
                from ecs_hyperview.saves.applying import copy_state

                copy_state(own, resource)
        self.layers, self._was_loaded = layers, False

    def _restored(self, event: Restored) -> None:
        self._was_loaded |= not event.rollback
        self.layers.share_with(self._scene)  # The save may be older than one of them.


def layers_of(scene: World) -> Layers:
    """The shared state of the stack that a scene belongs to."""
    return scene.resource(SceneStack).layers


declare(resources=[SceneStack])
