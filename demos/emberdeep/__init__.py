"""A whole game for one or two: dig through dark caves, and bring your village's fire home."""

from functools import partial

import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep import cave, screens
from ecs_hyperview.demos.emberdeep.parts import NAME, THEME, Run
from ecs_hyperview.demos.emberdeep.story import CHAPTERS
from ecs_hyperview.demos.pilots.emberdeep import pilot

__all__ = ["build", "pilot"]


def build(seed: int = 0) -> hv.Scene:
    """The title screen, on a stack that knows the way to all the rest."""
    run, scene = Run(seed), screens.village(warm=False)
    scene.stack.add_resource(run)
    scene.stack.add_resource(THEME)
    caves = {chapter.name: partial(cave.build, run, n) for n, chapter in enumerate(CHAPTERS)}
    hv.Rooms(scene, caves)
    hv.load_options(scene, NAME)
    return screens.title(scene)
