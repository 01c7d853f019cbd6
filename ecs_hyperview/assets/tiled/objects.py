"""Reads one object, on top of its template if it has one."""

from collections.abc import Callable
from typing import TypeAlias

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.node import Node
from ecs_hyperview.assets.tiled.files import Files
from ecs_hyperview.assets.tiled.model import FLAGS, Object, TileRecord
from ecs_hyperview.assets.tiled.properties import inherit

FindTile: TypeAlias = Callable[[int, Node], TileRecord]
"""Returns the tile for a number without flags, or blames the record that holds the number."""


def read_object(node: Node, base: Object, find_tile: FindTile, files: Files) -> Object:
    """Returns an object. What its record leaves out comes from `base`."""
    shape, points, text, tile, flags = base.shape, base.points, base.text, base.tile, base.flags
    gid = node.integer("gid", high=2**32 - 1)
    if gid & ~FLAGS:
        shape, tile, flags = "tile", find_tile(gid & ~FLAGS, node), gid & FLAGS
    for name in ("ellipse", "capsule", "point"):
        if node.flag(name):
            shape, points, tile = name, (), None
    for name in ("polygon", "polyline"):
        if name in node:
            corners = node.children(name, "point")
            points = tuple((each.number("x", None), each.number("y", None)) for each in corners)
            shape, tile = name, None
    if "text" in node:
        shape, text, tile = "text", node.child("text").text("text"), None
    files.budget.spend(limits.POINTS, len(points))
    return Object(
        id=node.integer("id"),
        name=node.text("name", base.name),
        kind=node.kind() or base.kind,
        shape=shape,
        x=node.number("x"),
        y=node.number("y"),
        width=node.number("width", base.width),
        height=node.number("height", base.height),
        degrees=node.number("rotation", base.degrees),
        visible=node.flag("visible", base.visible),
        opacity=node.number("opacity", base.opacity, 0, 1),
        points=points,
        text=text,
        tile=tile,
        flags=flags,
        properties=inherit(files.budget, base.properties, files.properties.own(node)),
    )
