"""Turns what is on the Canvas into quads."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.graphics.pictures import Drawable, Figures, Formula
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.text.quads import box_of
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.quads.shapes import place_paths, place_shapes
from ecs_hyperview.systems import render
from ecs_hyperview.systems.canvas.lifetimes import DrawLists
from ecs_hyperview.systems.canvas.state import Canvas
from ecs_hyperview.systems.labels import Letterings
from ecs_hyperview.systems.render import BLEND_STYLES, Stage

AFTER_ENTITIES = 2**62
"""Breaks ties in z: the Canvas is over the entities, and a later call over an earlier."""

_BOXES = Figures(Formula.BOX)


def install(world: World) -> None:
    """The world has a Canvas."""
    world.use(render.install)
    draw_lists, letterings = DrawLists(world), Letterings(world)
    canvas = world.add_resource(Canvas(world, draw_lists, letterings))
    world.resource(Stage).add_source(lambda _, view: _quads(view, draw_lists, letterings))
    world.on(Restored, lambda _: canvas.clear())


def _quads(view: Viewpoint, draw_lists: DrawLists, letterings: Letterings) -> Iterator[Quads]:
    first = AFTER_ENTITIES
    for draw_list in draw_lists.shown():
        pictures: list[Drawable] = [_BOXES]
        boxes: list[float] = []
        thing: Any
        for thing, (across, down) in draw_list.stamps:
            picture = letterings.of(thing[0], thing[1]) if type(thing) is tuple else thing
            width, height = picture.width, picture.height
            left, top, *size = (0.0, 0.0, width, height) if picture is thing else box_of(picture)
            pictures.append(picture)
            boxes += left - across * width, top - down * height, *size
        stamps = np.array(boxes, np.float64)
        records, extras = place_shapes(draw_list, first, view.scale, view.zoom, stamps)
        yield Quads.of(records, pictures, BLEND_STYLES, extras)
        if draw_list.point_count:
            records, extras, table = place_paths(draw_list, first, view.scale, view.zoom)
            yield Quads.of(records, [Figures(Formula.PATH, table)], BLEND_STYLES, extras)
        first += draw_list.count
