"""What the pointer can pick and select."""

from dataclasses import KW_ONLY, dataclass

from ecs_hyperview.components.outline import Alpha
from ecs_hyperview.components.rules import component


@component
@dataclass(slots=True)
class Pickable:
    """Lets a click find this Gob."""

    enabled: bool = True
    """With False, clicks pass through it."""
    _: KW_ONLY
    alpha_min: Alpha = 128
    """Where the Outline is traced, only pixels whose alpha reaches this are hit."""
    selected: bool = False
    """Whether it is in the selection."""


@dataclass(slots=True)
class Picked:
    """A click landed on an entity."""

    entity: int


@dataclass(slots=True)
class Selected:
    """An entity joined the selection."""

    entity: int


@dataclass(slots=True)
class Deselected:
    """An entity left the selection."""

    entity: int
