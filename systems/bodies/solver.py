"""What the plain solver and Box2D both are to the rest of a world."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from ecs_hyperview.components.rules import Point
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.systems.bodies.table import BodyTable


class Solver(ABC):
    """Moves the entities that have its component. `BodyCache.add_solver` takes one."""

    component: ClassVar[type]
    turns_bodies: ClassVar[bool] = False
    """Whether an impact or a push off the centre turns a body."""

    @abstractmethod
    def solve(self) -> None:
        """Takes its bodies through one step, and leaves their moves and impacts in the table."""

    @abstractmethod
    def push(self, entity: int, ix: float, iy: float, at: Point | None) -> None:
        """Gives a body an impulse, at a point of the scene or else at its centre."""

    def claim(self, rows: BodyTable) -> Ints | None:
        """The rows of plain bodies that it takes for this step, as one solver owns a pair."""
        return None

    def holds_still(self, entity: int) -> bool:
        """Whether no push moves this body, whatever its mass."""
        return False

    def outline(self, component: Any) -> Shape | None:
        """The shape that its component gives an entity, in pixels from the Gob's anchor."""
        return None

    def unloader(self, entity: int) -> Callable[[], None] | None:
        """If the body is loaded, a function that unloads it unless it has been loaded anew."""
        return None

    def for_piece(self, component: Any) -> object | None:
        """The component for a piece of a body that breaks, besides its Physics."""
        return None
