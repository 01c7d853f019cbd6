"""Reads one object, on top of its template if it has one."""

from collections.abc import Callable
from pathlib import Path

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import TextLook
from ecs_hyperview.assets.maps.values import to_color
from ecs_hyperview.assets.tiled.files import TiledFiles
from ecs_hyperview.assets.tiled.model import FLAGS, Object, TileRecord
from ecs_hyperview.assets.tiled.properties import inherit
from ecs_hyperview.assets.tiled.schema import (
    TiledObject,
    TiledText,
)

_ALIGNMENTS = {"center": 0.5, "right": 1.0, "bottom": 1.0}


def read_object(
    record: TiledObject,
    file: Path,
    base: Object,
    find: Callable[[int], TileRecord],
    files: TiledFiles,
) -> Object:
    """Returns an object. What its record leaves out comes from `base`."""
    shape, points, text, tile, flags = base.shape, base.points, base.text, base.tile, base.flags
    if record.gid & ~FLAGS:
        shape, tile, flags = "tile", find(record.gid & ~FLAGS), record.gid & FLAGS
    for name in ("ellipse", "capsule", "point"):
        if getattr(record, name):
            shape, points, tile = name, (), None
    for name in ("polygon", "polyline"):
        if (corners := getattr(record, name)) is not None:
            shape, points, tile = name, tuple((each.x, each.y) for each in corners), None
    if record.text is not None:
        shape, text, tile = "text", record.text.text, None
    files.budget.spend(limits.POINTS, len(points))
    return Object(
        id=record.id,
        name=base.name if record.name is None else record.name,
        kind=record.class_ or record.type or base.kind,
        shape=shape,
        x=record.x,
        y=record.y,
        width=base.width if record.width is None else record.width,
        height=base.height if record.height is None else record.height,
        degrees=base.degrees if record.rotation is None else record.rotation,
        visible=base.visible if record.visible is None else record.visible,
        opacity=base.opacity if record.opacity is None else record.opacity,
        points=points,
        text=text,
        text_look=base.text_look if record.text is None else _text_look(record.text),
        tile=tile,
        flags=flags,
        properties=inherit(files.budget, base.properties, files.properties.own(record, file)),
    )


def _text_look(text: TiledText) -> TextLook:
    place = _ALIGNMENTS.get(text.halign, 0.0), _ALIGNMENTS.get(text.valign, 0.0)
    return text.pixelsize, to_color(text.color) or (0, 0, 0, 255), place, text.wrap
