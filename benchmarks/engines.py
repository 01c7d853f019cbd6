"""The libraries that the scenes run on. Each is imported on first use.

No one Python has them all, and the one that reads the list of scenes needs none.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["ENGINES", "arcade", "esper", "hv", "np", "pyb2d3", "pymunk"]

ENGINES = {
    "hyperview": ("ecs_hyperview", "ecs_hyperview"),
    "arcade": ("arcade", "arcade"),
    "pymunk": ("pymunk", "pymunk"),
    "box2d": ("Box2D", "pyb2d3"),
    "esper": ("esper", "esper"),
    "pygame": ("pygame-ce", "pygame"),
    "scipy": ("scipy", "scipy"),
    "tcod": ("tcod", "tcod"),
    "python": ("plain Python", "json"),
}
"""Each engine's title and package."""

os.environ["ARCADE_HEADLESS"] = "True"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"


class LazyModule:
    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(import_module(self._package), name)
        return value


if TYPE_CHECKING:
    import arcade
    import esper
    import numpy as np
    import pyb2d3
    import pymunk

    import ecs_hyperview as hv
else:
    arcade, esper, np, pyb2d3, pymunk, hv = map(
        LazyModule, ("arcade", "esper", "numpy", "pyb2d3", "pymunk", "ecs_hyperview")
    )
