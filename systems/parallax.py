"""Which entities scroll and repeat with a Parallax."""

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.world import World


def parallax_layers(world: World) -> dict[int, tuple[int, Parallax]]:
    """For each Gob with a Parallax, and all that ride on it: that Gob's entity and its Parallax."""
    table = world.table(Gob, Parallax)
    layers = {}
    for entity, layer in zip(table.entities, table.columns[1], strict=True):
        check(entity, layer)
        layers[entity] = entity, layer
    if layers:
        table = world.table(Parent, Gob, without=Parallax)
        riders: dict[int, list[int]] = {}
        for entity, parent in zip(table.entities, table.columns[0], strict=True):
            riders.setdefault(parent.entity, []).append(entity)
        waiting = list(layers.keys() & riders.keys())
        while waiting:
            carrier = waiting.pop()
            carried = riders.pop(carrier, [])
            layers.update(dict.fromkeys(carried, layers[carrier]))
            waiting += carried
    return layers
