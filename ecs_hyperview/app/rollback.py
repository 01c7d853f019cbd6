"""The state of a whole stack of scenes, as rolling back needs it."""

import hashlib
from typing import Any

from ecs_hyperview.app.layers import Arrival, Layers, is_still
from ecs_hyperview.core.listeners import Listeners
from ecs_hyperview.core.world import World, present_resources, present_systems
from ecs_hyperview.kernel.state.heap import Heap
from ecs_hyperview.kernel.state.mementos import put_back
from ecs_hyperview.kernel.state.scanning import Scanner
from ecs_hyperview.saves.api import state_hash
from ecs_hyperview.saves.forms import rollback_form_of
from ecs_hyperview.saves.memory import capture, go_back
from ecs_hyperview.systems.transitions import Dimmer, set_dimmed


class SceneState:
    """A scene's state, and what a player's undo leaves out of it."""

    def __init__(self, scene: World) -> None:
        self.capture = capture(scene)
        self._listeners = Listeners(scene)
        self._dimmed = scene.find_resource(Dimmer) is not None
        self._paused_steps = scene.paused_steps
        notes = scene.find_resource(_RollbackHeap) or scene.add_resource(_RollbackHeap())
        holders = (*present_resources(scene), *present_systems(scene))
        self._mementos = notes.heap.walk([it for it in holders if hasattr(it, "__rollback__")])

    def restore_wiring(self) -> None:
        """Brings back all but the state that a save holds."""
        self._listeners.restore()
        put_back(self._mementos)

    def restore(self) -> None:
        scene = self.capture.world
        self.restore_wiring()
        go_back(self.capture, rollback=True)
        put_back(self._mementos)  # Again, for what the handlers of Restored have let go of.
        scene.paused_steps = self._paused_steps
        if self._dimmed != (scene.find_resource(Dimmer) is not None):
            set_dimmed(scene, self._dimmed)


class _RollbackHeap:
    """A world resource. It reads the attributes that classes name in `__rollback__`."""

    def __init__(self) -> None:
        self.heap = Heap(Scanner(rollback_form_of))


class StackSnapshot:
    """Every scene of a stack at one time, with its input, menus and handlers."""

    def __init__(self, layers: Layers) -> None:
        _require_idle(layers, "snapshot")
        self.layers = layers
        scenes = dict.fromkeys([*(layer.scene for layer in layers.items), layers.focused])
        self._states = list(map(SceneState, scenes))
        self._count = len(layers.items)
        layers.latest_arrival = self._arrival = layers.latest_arrival or Arrival(None)

    @property
    def captures(self) -> list[Any]:
        """Of the scenes, from the bottom up. Not for games."""
        return [state.capture for state in self._states[: self._count]]

    def restore(self) -> None:
        """Not for games, which call `stack.restore`."""
        _require_idle(self.layers, "restore")
        # A scene that has been played since, and may be again, goes back to how it arrived.
        states = {state.capture.world: state for state in self._states}
        arrival = self._arrival.next
        while arrival is not None:
            states.setdefault(arrival.state.capture.world, arrival.state)
            arrival = arrival.next
        for state in [*list(states.values())[len(self._states) :], *self._states]:
            state.restore()


def stack_hash(layers: Layers) -> str:
    parts = [(state_hash(it.scene), it.overlay, is_still(it.scene)) for it in layers.items]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _require_idle(layers: Layers, verb: str) -> None:
    if layers.focused.stepping or any(layer.scene.stepping for layer in layers.items):
        raise RuntimeError(f"stack.{verb} was called inside a step; use stack.between_steps")
