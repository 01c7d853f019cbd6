"""Words that explain what the pointer rests on."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.rules import NotNegative, component
from ecs_hyperview.components.text import TEXT


@component
@dataclass(slots=True)
class Tooltip:
    """Shows a text beside the pointer while that rests on this Pickable, Button or widget."""

    text: Annotated[TextLike, TEXT]
    """It wraps. An empty one shows nothing."""
    _: KW_ONLY
    delay_seconds: NotNegative = 0.4
    """How long the pointer must stay first. That time passes in a pause too."""
