"""What this part adds to a Scene and to the public names."""

from ecs_hyperview.components.character import Character, Jumped, OneWay
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.character import CharacterSystem

__all__ = ["Character", "CharacterSystem", "Jumped", "OneWay"]


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    scene.add_system(CharacterSystem)


class Facet(World):
    """This part's Scene methods."""
