"""The styles that need nothing but a Material's `blend` and `lit`."""

from ecs_hyperview.components.material import BLENDS, Material
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.styles import Style

BLEND_STYLES = tuple(Style(blend, lit) for lit in (True, False) for blend in BLENDS)


def blend_code(blend: str, lit: bool) -> int:
    """A place in BLEND_STYLES."""
    return BLENDS.index(blend) + len(BLENDS) * (not lit)


def blend_code_of(world: World, entity: int) -> int:
    """The place in BLEND_STYLES of an entity's Material, or 0 if it has none."""
    material = world.find(entity, Material)
    if material is None:
        return 0
    check(entity, material, ("blend",))
    return blend_code(material.blend, material.lit)
