"""A Plan, or a part of one, as the text that a save holds: JSON through zlib and base64.

A Plan never changes, so it is packed once, and costs each later snapshot one string.
"""

import base64
import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ecs_hyperview.assets.maps import model
from ecs_hyperview.assets.maps.pose import Pose
from ecs_hyperview.assets.text import load_json
from ecs_hyperview.components.effect import Effect
from ecs_hyperview.components.picture import BoxPicture, Cut, DiscPicture, Region
from ecs_hyperview.components.pixel_picture import PixelPicture
from ecs_hyperview.geometry.lattice import MAX_CELLS, Lattice
from ecs_hyperview.systems.tiles import unpack_cells

_T = TypeVar("_T")

MAX_BYTES = 256 * 2**20
CLASSES: dict[str, type] = {
    "backdrop": model.Backdrop,
    "box": BoxPicture,
    "cell_tile": model.CellTile,
    "cells": model.CellLayer,
    "cut": Cut,
    "disc": DiscPicture,
    "edges": model.Edges,
    "effect": Effect,
    "lattice": Lattice,
    "look": model.TileLook,
    "pixels": PixelPicture,
    "plan": model.Plan,
    "pose": Pose,
    "reference": model.Reference,
    "region": Region,
    "sheet": model.TileSheet,
    "style": model.LayerStyle,
    "thing": model.PlacedObject,
    "things": model.ObjectGroup,
    "tile": model.Tile,
    "tileset": model.Tileset,
    "wang_set": model.WangSet,
}
"""By their names in saves. No name or field here may change or go; a new field needs a default."""
_NAMES = {kind: name for name, kind in CLASSES.items()}
_PLAIN = frozenset({str, int, float, bool, type(None)})


def compress(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode("ascii")


def decompress(text: str) -> bytes:
    stream = zlib.decompressobj()
    data = stream.decompress(base64.b64decode(text), MAX_BYTES)
    if not stream.eof:
        raise ValueError(f"a level is cut short, or past the limit of {MAX_BYTES:,} bytes")
    return data


def pack(value: object, folder: Path) -> str:
    """Leaves out the cells, and names files from `folder`, so that the text suits any machine."""
    tiles: dict[model.Tile, int] = {}

    def node(item: Any) -> Any:
        kind = type(item)
        if kind in _PLAIN:
            return item
        if kind is tuple:
            return item if _PLAIN.issuperset(map(type, item)) else list(map(node, item))
        if kind is list:
            return {"$": "list", "items": list(map(node, item))}
        if kind is dict:
            return {"$": "dict", "items": [[node(k), node(v)] for k, v in item.items()]}
        if kind is np.ndarray:
            return {"$": "numbers", "shape": item.shape}
        if kind is model.Solidity:
            return {"$": "solidity", "value": item.value}
        if isinstance(item, Path):
            near = os.path.relpath(item, folder) if item.anchor == folder.anchor else item
            return {"$": "path", "name": Path(near).as_posix()}
        if kind is model.Tile and item in tiles:
            return {"$": "again", "tile": tiles[item]}
        if kind not in _NAMES:
            return None  # Something that the game has put among a tile's properties.
        given = ((each, getattr(item, each.name)) for each in fields(item))
        record = {each.name: node(held) for each, held in given if held is not each.default}
        if kind is model.Tile:
            tiles[item] = len(tiles)
        return {"$": _NAMES[kind], **record}

    return compress(json.dumps(node(value), separators=(",", ":")).encode())


def unpack(text: str, kind: type[_T], folder: Path, cells: Sequence[str] = ()) -> _T:
    """The inverse of `pack`. `cells` has each tile layer's, from `pack_cells`."""
    tiles: list[model.Tile] = []
    waiting, room = list(reversed(cells)), MAX_CELLS

    def frozen(item: Any) -> Any:
        if type(item) is list:
            return tuple(map(frozen, item))
        return item.items if type(item) is _Listed else item

    def make(record: dict[str, Any]) -> Any:
        nonlocal room
        tag = record.pop("$")
        given = {name: frozen(item) for name, item in record.items()}
        match tag:
            case "list":
                return _Listed(list(given["items"]))
            case "dict":
                return dict(given["items"])
            case "numbers":
                rows, columns = given["shape"]
                if (room := room - abs(rows * columns)) < 0:
                    raise ValueError(f"a level is past the limit of {MAX_CELLS:,} cells")
                return unpack_cells(waiting.pop(), rows, columns)
            case "solidity":
                return model.Solidity(given["value"])
            case "path":
                return Path(os.path.normpath(folder / given["name"]))
            case "again":
                return tiles[given["tile"]]
        made = CLASSES[tag](**given)
        if isinstance(made, model.Tile):
            tiles.append(made)
        return made

    value = frozen(load_json(decompress(text), object_hook=make))
    if not isinstance(value, kind):
        raise ValueError(f"a level holds a {type(value).__name__} in place of a {kind.__name__}")
    return value


class _Listed:
    """Tells a list from a JSON array, which stands for a tuple."""

    def __init__(self, items: list[Any]) -> None:
        self.items = items
