"""The whole of a game at one time: its stack of scenes, and its own variables."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import CellType, ModuleType
from typing import Any

from ecs_hyperview.app.layers import Layers
from ecs_hyperview.app.rollback import SceneState, StackSnapshot
from ecs_hyperview.core.world import present_resources
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.kernel.state.heap import Heap
from ecs_hyperview.kernel.state.mementos import UNSET, put_back
from ecs_hyperview.kernel.state.scanning import Scanner
from ecs_hyperview.saves.api import state_hash
from ecs_hyperview.saves.forms import form_of
from ecs_hyperview.tools.reloading.values import content_of


class Moment:
    """Taken between steps. If the scenes hold what nothing could bring back, it has their order."""

    def __init__(
        self,
        layers: Layers,
        modules: Iterable[ModuleType],
        cells: Iterable[CellType],
        scanner: Scanner | None = None,
    ) -> None:
        self._layers, self._items = layers, layers.items.copy()
        self._stack: StackSnapshot | None = None
        with suppress(HyperViewError, TypeError, ValueError):
            self._stack = StackSnapshot(layers)
        self._variables = [
            (vars(it), {k: v for k, v in vars(it).items() if _is_data(v) and k[:2] != "__"})
            for it in modules
        ]
        self._cells = [(it, value) for it in cells if _is_data(value := content_of(it))]
        heap = Heap(scanner or Scanner(form_of))
        resources = (it for layer in layers.items for it in present_resources(layer.scene))
        heap.refer_to(dict.fromkeys(map(id, resources), ""))
        values = [it for _, held in self._variables for it in held.values()]
        self._mementos = heap.walk(values + [it for _, it in self._cells])

    @property
    def is_whole(self) -> bool:
        return self._stack is not None

    def restore(self) -> None:
        if self._stack is None:
            self._layers.items[:] = self._items
        else:
            self._stack.restore()
        self.restore_variables()

    def restore_variables(self) -> None:
        put_back(self._mementos)
        for namespace, values in self._variables:
            namespace.update(values)
        for cell, value in self._cells:
            cell.cell_contents = value


@contextmanager
def undone(moment: Moment, layers: Layers) -> Iterator[None]:
    """Takes back what the block does to the game, which is as `moment` has it."""
    scenes = [layer.scene for layer in layers.items] if moment.is_whole else []
    states = [(SceneState(scene), state_hash(scene)) for scene in scenes]
    # So that a scene which the block makes is not among those that later restores put back.
    latest, layers.latest_arrival = layers.latest_arrival, None
    try:
        yield
    finally:
        layers.latest_arrival = latest
        for state, _ in states:
            state.restore_wiring()
        if states and all(state_hash(it.capture.world) == then for it, then in states):
            moment.restore_variables()  # A needless restore would disturb rigid bodies.
        else:
            moment.restore()


def _is_data(value: Any) -> bool:
    return not (value is UNSET or callable(value) or isinstance(value, ModuleType))
