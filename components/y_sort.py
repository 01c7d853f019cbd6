"""Drawing in order of height on the screen."""

from dataclasses import dataclass

from ecs_hyperview.components.rules import component


@component
@dataclass(slots=True)
class YSort:
    """Among such Gobs of one `z`, the one whose bottom edge is lower on the screen is in front.

    On a tile layer, each tile is sorted by its own bottom edge.
    """
