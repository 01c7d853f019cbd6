"""Turns what is on the Canvas into quads."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.geometry.arrays import Floats, Ints, longs, owners_of
from ecs_hyperview.graphics.figures import WHOLE_TURN
from ecs_hyperview.graphics.paths import path_quads
from ecs_hyperview.graphics.pictures import Figures, Formula
from ecs_hyperview.graphics.quads import Quads, premultiply
from ecs_hyperview.graphics.text.quads import lettering_quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import render
from ecs_hyperview.systems.canvas.draw_list import (
    COLOR,
    FILL,
    FILLED,
    HUD,
    KIND,
    LINE,
    PICTURE,
    POINT_BYTES,
    RADIUS,
    ROUND,
    STROKE,
    STYLE,
    TEXT,
    THING,
    WIDTH,
    Z,
)
from ecs_hyperview.systems.canvas.lifetimes import DrawLists
from ecs_hyperview.systems.canvas.state import Canvas
from ecs_hyperview.systems.labels import lettering_of
from ecs_hyperview.systems.render import BLEND_STYLES, Stage

AFTER_ENTITIES = 2**62
"""Breaks ties in z: the Canvas is over the entities, and a later call over an earlier."""

_BOXES = Figures(Formula.BOX)

_Made = tuple[Quads, Ints]
"""White quads, and the row that each comes from."""


def install(world: World) -> None:
    """The world has a Canvas."""
    world.use(render.install)
    draw_lists = DrawLists(world)
    world.add_resource(Canvas(world, draw_lists))
    world.resource(Stage).add_source(lambda world, view: _quads(world, view, draw_lists))
    world.on(Restored, lambda _: draw_lists.clear())


def _quads(world: World, view: Viewpoint, draw_lists: DrawLists) -> Iterator[Quads]:
    first = AFTER_ENTITIES
    for draw_list in draw_lists.shown():
        table = draw_list.table()
        for low, high, make in _MAKERS:
            rows = np.flatnonzero((table[:, KIND] >= low) & (table[:, KIND] <= high))
            if not len(rows):
                continue
            chosen = table if len(rows) == len(table) else table[rows]
            quads, sources = make(world, view, chosen, draw_list.things)
            looks, opacity = (
                chosen[sources, Z:],
                1 if low != PICTURE else chosen[:, WIDTH].clip(0, 1),
            )
            quads.z, quads.entity = looks[:, 0], first + longs(rows[sources])
            quads.hud, quads.color = (
                looks[:, HUD - Z] != 0,
                premultiply(looks[:, COLOR - Z :], opacity),
            )
            quads.style, quads.styles = looks[:, STYLE - Z].astype(np.int64), BLEND_STYLES
            yield quads
        first += len(table)


def _boxes(world: World, view: Viewpoint, table: Floats, things: list[Any]) -> _Made:
    """Lines, rectangles, circles and arcs are all rounded boxes."""
    a, b, c, d, radius, width = table[:, : WIDTH + 1].T.copy()
    line, disc = table[:, KIND] == LINE, table[:, KIND] == ROUND
    middle = np.where(disc, a + 1j * b, (a + c + 1j * (b + d)) / 2)
    along = (c - a + 1j * (d - b)) / 2
    length = np.abs(along)
    ahead = np.where(line & (length > 0), along / np.maximum(length, 1e-300), 1)
    half_x = np.where(disc, radius, np.where(line, length, np.abs(along.real)))
    half_y = np.where(disc, radius, np.where(line, width / 2, np.abs(along.imag)))
    corner = np.minimum(radius, np.minimum(half_x, half_y))
    rim = ~line & (width < FILLED)
    grown = width / 2 * rim
    half_x, half_y, corner = half_x + grown, half_y + grown, corner + grown * (disc | (corner > 0))
    thickness = np.minimum(np.where(rim, width, np.inf), 2 * np.minimum(half_x, half_y))
    magnify = view.magnify(table[:, HUD] != 0)
    extra = np.empty((len(table), 8))
    for column, size in enumerate((half_x, half_y, corner, thickness), 2):
        extra[:, column] = np.minimum(size * magnify, 1e18)
    extra[:, 0], extra[:, 1], extra[:, 6:] = extra[:, 2] + 1, extra[:, 3] + 1, (WHOLE_TURN, 0)
    if len(arcs := np.flatnonzero(disc & (np.abs(d - c) < math.tau))):
        half_arc = np.abs(d[arcs] - c[arcs]) / 2
        ahead[arcs] = np.exp(0.5j * (c[arcs] + d[arcs]))
        extra[arcs, 6], extra[arcs, 7] = np.cos(half_arc), np.sin(half_arc)
        extra[arcs[half_arc == 0], 5] = 0
    across, down = ahead * (2 * extra[:, 0] / magnify), ahead * (2j * extra[:, 1] / magnify)
    quads = Quads.build([_BOXES], 0, _xy(middle - (across + down) / 2), _xy(across), _xy(down))
    quads.extra = extra
    return quads, np.arange(len(table))


def _paths(world: World, view: Viewpoint, table: Floats, things: list[Any]) -> _Made:
    paths = [things[index] for index in table[:, THING].astype(int).tolist()]
    counts = np.fromiter(map(len, paths), np.int64, len(paths)) // POINT_BYTES - 1
    points, owners = np.frombuffer(b"".join(paths)).reshape(-1, 2), owners_of(counts)
    starts = np.arange(len(owners)) + owners  # Each path has one more point than it has edges.
    edges = np.ones((len(owners), 8))
    edges[:, :2], edges[:, 2:4] = points.take(starts, axis=0), points.take(starts + 1, axis=0)
    edges[:, 4:6] = table[owners, WIDTH, None] / 2
    return path_quads(edges, counts, table[:, KIND] == FILL, view.magnify(table[:, HUD] != 0))


def _pictures(world: World, view: Viewpoint, table: Floats, things: list[Any]) -> _Made:
    used, index = np.unique(table[:, THING].astype(int), return_inverse=True)
    pictures, anchors = zip(*(things[each] for each in used.tolist()), strict=True)
    sizes, anchor = (
        np.array([(p.width, p.height) for p in pictures])[index],
        np.array(anchors)[index],
    )
    turn = np.exp(1j * table[:, 2]) * table[:, RADIUS]
    across, down = turn * sizes[:, 0], 1j * turn * sizes[:, 1]
    origin = table[:, 0] + 1j * table[:, 1] - across * anchor[:, 0] - down * anchor[:, 1]
    return Quads.build(pictures, index, _xy(origin), _xy(across), _xy(down)), np.arange(len(table))


def _texts(world: World, view: Viewpoint, table: Floats, things: list[Any]) -> _Made:
    texts, anchors = zip(*(things[at] for at in table[:, THING].astype(int).tolist()), strict=True)
    letterings = [lettering_of(world, text) for text in texts]
    sizes = [(it.width, it.height) for it in letterings]
    corners = table[:, :2] - np.multiply(anchors, sizes)
    return lettering_quads(letterings, corners), np.arange(len(table))


def _xy(points: Any) -> Floats:
    return np.ascontiguousarray(points).view(float).reshape(-1, 2)


_MAKERS = (
    (LINE, ROUND, _boxes),
    (FILL, STROKE, _paths),
    (PICTURE, PICTURE, _pictures),
    (TEXT, TEXT, _texts),
)
