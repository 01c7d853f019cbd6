"""Reads Gobs into arrays, as they appear in one frame."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.hud import Hud, Parallax
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask
from ecs_hyperview.geometry.transform import Frames, depth_scale, place
from ecs_hyperview.graphics.quads import Bytes, premultiply
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.render.columns import (
    Column,
    Images,
    Memo,
    few,
    flags,
    numbers,
    read_fields,
)
from ecs_hyperview.systems.render.stage import Stage


@dataclass(slots=True)
class Poses:
    """The Gobs that may show, after interpolation, parallax and perspective. One row each."""

    pictures: list[Picture]
    rows: Ints
    """Each one's row in the table that was read."""
    entity: Ints
    index: Ints
    """Into `pictures`, or -1."""
    x: Floats
    y: Floats
    z: Floats
    angle: Floats
    scale: Floats
    width: Floats
    """Times `scale`. 0 with neither an image nor a width."""
    height: Floats
    anchor: Floats
    """(n, 2)"""
    flip_x: Mask
    flip_y: Mask
    tint: Floats
    """(n, 3)"""
    opacity: Floats
    """0 for a hidden Gob."""
    color: Bytes
    """(n, 4) Tint and opacity together, as quads take them."""
    smooth: Mask
    hud: Mask

    def frames(self) -> Frames:
        size, anchor = (self.width, self.height), (self.anchor[:, 0], self.anchor[:, 1])
        return place(self.x, self.y, self.angle, *size, *anchor, self.flip_x, self.flip_y)

    def take(self, rows: Ints) -> "Poses":
        arrays = (getattr(self, field.name) for field in fields(self)[1:])
        return Poses(self.pictures, *(array.take(rows, axis=0) for array in arrays))


class PoseReader:
    """Reads one table each frame. It keeps the arrays of the fields that did not change."""

    def __init__(self) -> None:
        self._columns = {
            name: Column(name, convert)
            for convert, names in (
                (numbers, ("x", "y", "z", "angle", "scale", "opacity")),
                (few, ("width", "height", "anchor", "tint")),
                (flags, ("flip_x", "flip_y", "visible", "smooth")),
            )
            for name in names
        }
        self._images = Images()
        self._sizes, self._colors = Memo(_sizes), Memo(_colors)
        self._ids: Ints = np.empty(0, np.intp)
        self._ids_of: tuple[Table, int] | None = None

    def read(self, world: World, view: Viewpoint, table: Table, margin: Any = 0.0) -> Poses | None:
        """The table's Gobs (its first column) that come within `margin` of the view, if any."""
        images = self._images
        if not table.entities:
            images.read([], world.resource(Assets))
            return None
        with _naming_errors(table):
            values = read_fields(table.columns[0])
            gobs = {name: column(values[name]) for name, column in self._columns.items()}
            images.read(values["image"], world.resource(Assets))
        entity = self._entities(table)
        interpolation, moment = (
            world.resource(Stage).interpolation,
            (world.steps, view.fraction, entity),
        )
        hud = np.zeros(len(entity), np.bool_)
        hud[rows_among(entity, world.table(Gob, Hud))[0]] = True
        x, y = interpolation.blend(*moment, gobs["x"], gobs["y"])
        x, y, repeats = _in_parallax(world, view, entity, hud, x, y)
        scale = _in_perspective(world, entity, gobs["z"], gobs["scale"])
        width, height, reach = self._sizes(
            gobs["width"], gobs["height"], images.width, images.height, scale, gobs["anchor"]
        )
        opacity, color = self._colors(gobs["tint"], gobs["opacity"], gobs["visible"])

        reach = reach + margin * np.maximum(scale, 1)
        left, top, right, bottom = view.rect
        near = (x + reach >= left) & (x - reach <= right)
        near &= (y + reach >= top) & (y - reach <= bottom)
        rows = np.flatnonzero((near | hud | repeats) & (scale > 0))
        poses = Poses(
            pictures=images.pictures,
            rows=np.arange(len(entity)),
            entity=entity,
            index=images.index,
            x=x,
            y=y,
            angle=interpolation.blend_angle(*moment, gobs["angle"]),
            scale=scale,
            width=width,
            height=height,
            opacity=opacity,
            color=color,
            hud=hud,
            **{name: gobs[name] for name in ("z", "anchor", "flip_x", "flip_y", "tint", "smooth")},
        )
        return poses if len(rows) == len(entity) else poses.take(rows) if len(rows) else None

    def places(self, table: Table) -> tuple[Ints, Floats, Floats, Floats]:
        """The entity, x, y and angle of every row, as they are."""
        gobs, column = table.columns[0], self._columns
        with _naming_errors(table):
            x, y = column["x"]([g.x for g in gobs]), column["y"]([g.y for g in gobs])
            return self._entities(table), x, y, column["angle"]([g.angle for g in gobs])

    def _entities(self, table: Table) -> Ints:
        if self._ids_of != (table, table.version):
            self._ids_of, self._ids = (table, table.version), np.array(table.entities, np.intp)
        return self._ids


def rows_among(entities: Ints, table: Table) -> tuple[Ints, Ints]:
    """For the entities that are also in `table`: their rows here, and their rows there."""
    if not table.entities:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    theirs = np.array(table.entities, np.intp)
    rows = np.searchsorted(entities, theirs).clip(max=len(entities) - 1)
    found = np.flatnonzero(entities[rows] == theirs)
    return rows[found], found


@contextlib.contextmanager
def _naming_errors(table: Table) -> Iterator[None]:
    """Turns a failure over whole arrays into the error that spawning the bad Gob would give."""
    try:
        yield
    except (TypeError, ValueError):
        try:
            for entity, gob in zip(table.entities, table.columns[0], strict=True):
                check(entity, gob)
        except ValueError as error:
            raise error from None
        raise


def _sizes(
    width: Floats,
    height: Floats,
    image_width: Floats,
    image_height: Floats,
    scale: Floats,
    anchor: Floats,
) -> tuple[Floats, Floats, Floats]:
    """Width and height in the scene, and how far from its anchor each picture can reach."""
    width = np.where(np.isnan(width), image_width, width) * scale
    height = np.where(np.isnan(height), image_height, height) * scale
    longer_side = np.abs(anchor - 0.5) + 0.5
    return width, height, width * longer_side[:, 0] + height * longer_side[:, 1]


def _colors(tint: Floats, opacity: Floats, visible: Mask) -> tuple[Floats, Bytes]:
    opacity = opacity * visible
    return opacity, premultiply(tint, opacity)


def _in_perspective(world: World, entities: Ints, z: Floats, scale: Floats) -> Floats:
    table = world.table(Gob, Perspective)
    rows, theirs = rows_among(entities, table)
    if not len(rows):
        return scale
    distances = [perspective.distance for perspective in table.columns[1]]
    for row in dict(zip(map(id, distances), range(len(distances)), strict=True)).values():
        check(table.entities[row], table.columns[1][row])
    scale = scale.copy()
    scale[rows] *= depth_scale(z[rows], np.array(distances, float)[theirs])
    return scale


def _in_parallax(
    world: World, view: Viewpoint, entities: Ints, hud: Mask, x: Floats, y: Floats
) -> tuple[Floats, Floats, Mask]:
    """The shifted places, and which Gobs repeat and so are never out of view."""
    table = world.table(Gob, Parallax)
    rows, theirs = rows_among(entities, table)
    repeats = np.zeros(len(entities), np.bool_)
    if not len(rows):
        return x, y, repeats
    layers = [table.columns[1][row] for row in theirs.tolist()]
    for entity, layer in zip(entities[rows].tolist(), layers, strict=True):
        check(entity, layer)
    shifts = np.array([view.parallax_shift(p.x, p.x if p.y is None else p.y) for p in layers])
    x, y = x.copy(), y.copy()
    x[rows] += shifts[:, 0] * ~hud[rows]
    y[rows] += shifts[:, 1] * ~hud[rows]
    repeats[rows] = [bool(layer.repeat_x or layer.repeat_y) for layer in layers]
    return x, y, repeats
