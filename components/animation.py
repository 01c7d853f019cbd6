"""A Gob whose image changes with time."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import component


@component
@dataclass(slots=True)
class Animation:
    """Steps a Gob through images."""

    frames: Sequence[ImageRef]
    _: KW_ONLY
    frame_seconds: float | Sequence[float] = 0.1
    loop: bool = True
