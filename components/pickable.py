"""Gobs that the pointer can pick and select."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.rules import BYTE, component


@component
@dataclass(slots=True)
class Pickable:
    """Lets `pick` and `click` find the entity."""

    enabled: bool = True
    _: KW_ONLY
    alpha_min: Annotated[int, BYTE] = 128
    """The least alpha, from 0 to 255, at which a pixel of a traced image is hit."""
    selected: bool = False
    """State: the latest click or `select` chose it."""


@dataclass(slots=True)
class Picked:
    """A click landed on the entity."""

    entity: int


@dataclass(slots=True)
class Selected:
    """The entity became the selection."""

    entity: int


@dataclass(slots=True)
class Deselected:
    """The entity stopped being the selection."""

    entity: int
