"""What this part adds to a Scene and to the public names."""

from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import picking

__all__ = ["Deselected", "Pickable", "Picked", "Selected"]


def install(scene: World) -> None:
    """Adds this part's resources and systems."""


class Facet(World):
    """This part's Scene methods."""

    def contains(self, entity: int, x: float, y: float) -> bool:
        """Whether a point of the scene is on the entity: its polygon, its pixels or its box."""
        return picking.contains(self, entity, x, y)

    def pick(self, x: float, y: float) -> int | None:
        """The topmost visible, enabled Pickable at a point of the scene, or None."""
        return picking.pick(self, x, y)

    def click(self, x: float, y: float) -> int | None:
        """Picks and selects what is at a point, and returns it. A click on nothing deselects."""
        return picking.click(self, x, y)

    def select(self, entity: int | None) -> None:
        """Makes an entity the only selected one. None deselects."""
        picking.select(self, entity)

    @property
    def selected(self) -> int | None:
        """The selected entity, or None."""
        return picking.selection(self)
