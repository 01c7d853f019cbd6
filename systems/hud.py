"""Which entities are on the HUD."""

from ecs_hyperview.components.hud import Hud
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.core.world import World


def hud_entities(world: World) -> set[int]:
    """The entities that have a Hud, and all that ride on those, however indirectly."""
    found = set(world.table(Hud).entities)
    if found:
        table = world.table(Parent, without=Hud)
        riders: dict[int, list[int]] = {}
        for entity, parent in zip(table.entities, table.columns[0], strict=True):
            riders.setdefault(parent.entity, []).append(entity)
        waiting = list(found & riders.keys())
        while waiting:
            carried = riders.pop(waiting.pop(), ())
            found.update(carried)
            waiting += carried
    return found
