"""Reads Gobs into arrays, as they appear in one frame."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.hud import Hud, Parallax
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.world import World
from ecs_hyperview.display.columns import Column, Images, few, flags, numbers
from ecs_hyperview.display.quads import Flags, Floats, Ints
from ecs_hyperview.display.stage import Stage
from ecs_hyperview.display.view import View
from ecs_hyperview.geometry.transform import Frames, depth_scale, place


@dataclass(slots=True)
class Poses:
    """The Gobs that may show, after interpolation, parallax and perspective. One row each."""

    rows: Ints
    """Each one's row in the table that was read."""
    entity: Ints
    pictures: list[Picture]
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
    flip_x: Flags
    flip_y: Flags
    tint: Floats
    """(n, 3)"""
    opacity: Floats
    """0 for a hidden Gob."""
    smooth: Flags
    hud: Flags

    def frames(self) -> Frames:
        size = (self.width, self.height)
        return place(self.x, self.y, self.angle, *size, *self.anchor.T, self.flip_x, self.flip_y)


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
        self._ids: Ints = np.empty(0, np.intp)
        self._ids_of: tuple[Table, int] | None = None

    def read(self, world: World, view: View, table: Table, margin: Any = 0.0) -> Poses | None:
        """The table's Gobs (its first column) that come within `margin` of the view, if any."""
        with _naming_errors(table):
            self._images.read([g.image for g in table.columns[0]], world.resource(Assets))
            return self._read(world, view, table, margin) if table.entities else None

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

    def _read(self, world: World, view: View, table: Table, margin: Any) -> Poses | None:
        # A comprehension for each field is the quickest way that Python has to read slots.
        gobs, column, images = table.columns[0], self._columns, self._images
        entity, history = self._entities(table), world.resource(Stage).history
        x, y = column["x"]([g.x for g in gobs]), column["y"]([g.y for g in gobs])
        x, y = history.blend(world.steps, view.fraction, entity, x, y)
        scale = _in_perspective(world, entity, column["scale"]([g.scale for g in gobs]))
        width, height = (
            column["width"]([g.width for g in gobs]),
            column["height"]([g.height for g in gobs]),
        )
        width = np.where(np.isnan(width), images.width, width) * scale
        height = np.where(np.isnan(height), images.height, height) * scale
        anchor = column["anchor"]([g.anchor for g in gobs])
        hud = np.zeros(len(gobs), np.bool_)
        hud[rows_among(entity, world.table(Gob, Hud))[0]] = True
        x, y, repeats = _in_parallax(world, view, entity, hud, x, y)

        off_center = np.abs(anchor - 0.5) + 0.5
        reach = width * off_center[:, 0] + height * off_center[:, 1] + margin * np.maximum(scale, 1)
        left, top, right, bottom = view.rect
        near = (
            (x + reach >= left) & (x - reach <= right) & (y + reach >= top) & (y - reach <= bottom)
        )
        rows = np.flatnonzero(near | hud | repeats)
        if not len(rows):
            return None
        index = images.index
        if len(rows) < len(gobs):
            gobs = [gobs[row] for row in rows.tolist()]
            everything = (entity, index, x, y, scale, width, height, anchor, hud)
            entity, index, x, y, scale, width, height, anchor, hud = (
                array.take(rows, axis=0) for array in everything
            )
        angle = column["angle"]([g.angle for g in gobs])
        visible = column["visible"]([g.visible for g in gobs])
        return Poses(
            rows=rows,
            entity=entity,
            pictures=images.pictures,
            index=index,
            x=x,
            y=y,
            z=column["z"]([g.z for g in gobs]),
            angle=history.blend_angle(world.steps, view.fraction, entity, angle),
            scale=scale,
            width=width,
            height=height,
            anchor=anchor,
            flip_x=column["flip_x"]([g.flip_x for g in gobs]),
            flip_y=column["flip_y"]([g.flip_y for g in gobs]),
            tint=column["tint"]([g.tint for g in gobs]),
            opacity=column["opacity"]([g.opacity for g in gobs]) * (visible & (scale > 0)),
            smooth=column["smooth"]([g.smooth for g in gobs]),
            hud=hud,
        )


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


def _in_perspective(world: World, entities: Ints, scale: Floats) -> Floats:
    table = world.table(Gob, Perspective)
    rows, theirs = rows_among(entities, table)
    if not len(rows):
        return scale
    gobs, perspectives = table.columns
    for row in {id(p.distance): row for row, p in enumerate(perspectives)}.values():
        check(table.entities[row], perspectives[row])
    depth = depth_scale(numbers("z", [g.z for g in gobs]), [p.distance for p in perspectives])
    scale = scale.copy()
    scale[rows] *= depth[theirs]
    return scale


def _in_parallax(
    world: World, view: View, entities: Ints, hud: Flags, x: Floats, y: Floats
) -> tuple[Floats, Floats, Flags]:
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
