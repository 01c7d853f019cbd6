"""What this part adds to a Scene and to the public names."""

from ecs_hyperview.core.world import World

__all__: list[str] = []


def install(scene: World) -> None:
    """Adds this part's resources and systems."""


class Facet(World):
    """This part's Scene methods."""
