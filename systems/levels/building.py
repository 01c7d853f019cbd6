"""Levels made by code."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import (
    CellLayer,
    CellTile,
    Edges,
    LayerStyle,
    Plan,
    Solidity,
    Tile,
    TileLook,
    Tileset,
    shared_copy,
)
from ecs_hyperview.assets.maps.pose import Pose
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.components.rules import FINITE, POSITIVE
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.lattice import MAX_CELLS, Lattice
from ecs_hyperview.systems.levels.catalog import plain_value
from ecs_hyperview.systems.levels.editing.autotile import MASKS, Autotile, masks_of
from ecs_hyperview.systems.levels.level import Level
from ecs_hyperview.systems.levels.loader import add_level
from ecs_hyperview.systems.levels.map_object import Spawn
from ecs_hyperview.systems.levels.resource import install

MAX_VALUES = 65_536


def build_level(
    world: World,
    cells: Any,
    tiles: Mapping[Any, Any],
    *,
    solid: Any = (),
    z: float | Mapping[str, float] = -1.0,
    spawn: Spawn | None = None,
) -> Level:
    """Adds a level whose top left is at (0, 0), whole or not at all.

    `cells` is rows of text or a 2D array, or a dict of such layers by name, from the bottom.
    `tiles` maps a cell's value to its picture, an Animation or an Autotile; other values are
    empty. `solid` has the values that are walls. `spawn` may give each wall components.
    """
    world.use(install)
    named = dict(cells) if isinstance(cells, Mapping) else {"tiles": cells}
    if not named or not all(isinstance(name, str) for name in named):
        raise ValueError("build_level needs at least one layer, and a string to name each")
    if len(named) > limits.LAYERS.most:
        raise ValueError(f"a level may have up to {limits.LAYERS.most:,} layers")
    depths = dict(z) if isinstance(z, Mapping) else dict.fromkeys(named, z)
    if not depths.keys() <= named.keys() or not all(map(FINITE.allows, depths.values())):
        raise ValueError(f"z is {z!r}; it must be a number, or numbers by the names of layers")
    grids = {name: read_rows(name, rows, MAX_CELLS // len(named)) for name, rows in named.items()}
    shapes = {name: index.shape[::-1] for name, (_, index) in grids.items()}
    if len(set(shapes.values())) > 1:
        sizes = ", ".join(f"{name!r} is {x} by {y}" for name, (x, y) in shapes.items())
        raise ValueError(f"the layers of a level must be of one size, but {sizes}")
    known = _read_tiles(world.resource(Assets), tiles, solid)
    width, height = next(iter(known.values())).size
    columns, rows = next(iter(shapes.values()))
    lattice = Lattice(int(width), int(height))
    layers = (
        _layer(LayerStyle((name,), z=float(depths.get(name, -1.0))), lattice, known, *grid)
        for name, grid in grids.items()
    )
    values = dict.fromkeys(
        [*(v for found, _ in grids.values() for v in found), *map(plain_value, tiles)]
    )
    plan = Plan(
        name="the level",
        lattice=lattice,
        extent=(0, 0, columns, rows),
        layers=tuple(layers),
        tilesets=(Tileset("", tuple(known.values())),),
        blanks=tuple(value for value in values if value not in known),
        walls_by_kind=spawn is not None,
    )
    return add_level(world, plan, spawn, draw_empty=True)


def _layer(
    style: LayerStyle,
    lattice: Lattice,
    known: dict[Any, Tile],
    values: list[Any],
    index: NDArray[np.intp],
) -> CellLayer:
    tiles = [known.get(value) for value in values]
    palette: list[CellTile] = []
    firsts = np.zeros(len(tiles), np.uint32)
    for place, tile in enumerate(tiles):
        if tile is not None:
            firsts[place] = len(palette) + 1
            masks = [mask for mask, _ in tile.edges.looks] if tile.edges else [None]
            palette += [CellTile(tile, tile.pose, mask) for mask in masks]
    numbers = firsts.astype(np.min_scalar_type(len(palette)))[index]
    for place, tile in enumerate(tiles):
        if tile is not None and (edges := tile.edges):
            joined = np.array([bool(other and other.id in edges.joins) for other in tiles])[index]
            found = masks_of(edges, np.pad(joined, 1, constant_values=edges.joins_border))
            own = index == place
            numbers[own] += np.searchsorted(MASKS[len(edges.looks)], found[own]).astype(
                numbers.dtype
            )
    return CellLayer(style, lattice, 0, 0, numbers, tuple(palette), Solidity.MARKED)


def _read_tiles(assets: Assets, tiles: Mapping[Any, Any], solid: Any) -> dict[Any, Tile]:
    if not isinstance(tiles, Mapping):
        raise TypeError(f"tiles must be a dict of pictures by value, not a {type(tiles).__name__}")
    given = {plain_value(value): what for value, what in tiles.items()}
    walls = _values(solid, given)
    given = {v: given.get(v) for v in [*given, *walls] if given.get(v) is not None or v in walls}
    for value in given:
        if not isinstance(value, str | int | float):
            raise TypeError(f"a cell's value must be a string, a number or an enum, not {value!r}")
    numbered = all(isinstance(value, int) for value in given)
    ids = {value: int(value) if numbered else place for place, value in enumerate(given)}
    looks = {value: _looks(value, what) for value, what in given.items()}
    width, height = size = _tile_size(assets, looks)
    known = {}
    for value, what in given.items():
        tile = Tile(
            id=ids[value],
            kind=str(value),
            properties={},
            value=value,
            look=looks[value][-1],
            size=size,
            pose=Pose(width / 2, height / 2, width, height),
            solid=value in walls,
        )
        if isinstance(what, Autotile):
            joins = [value, *_values(what.joins, given)]
            if strangers := [each for each in joins if each not in ids]:
                raise ValueError(f"tile {value!r} joins {strangers[0]!r}, which is not in tiles")
            by_mask = tuple(zip(MASKS[len(looks[value])], looks[value], strict=True))
            edges = Edges(by_mask, tuple(ids[each] for each in joins), bool(what.border))
            tile = replace(tile, edges=edges)
        known[value] = tile
    return known


def _values(some: Any, known: Mapping[Any, Any]) -> list[Any]:
    """One value or several. A string that is no value itself lists its letters."""
    some = plain_value(some)
    if not isinstance(some, Iterable) or (isinstance(some, str) and some in known):
        return [] if some is None else [some]
    values = list(map(plain_value, some))
    # A set's order differs between runs, and would make the same game hash differently.
    return sorted(values, key=repr) if isinstance(some, set | frozenset) else values


def _looks(value: Any, what: Any) -> list[TileLook]:
    if not isinstance(what, Autotile):
        return [_look(value, what)]
    given = what.pictures
    pictures = [given[k] for k in sorted(given)] if isinstance(given, Mapping) else list(given)
    if len(pictures) not in MASKS:
        raise ValueError(f"tile {value!r}: an Autotile has 16 or 47 pictures, not {len(pictures)}")
    if isinstance(given, Mapping) and (lacking := set(MASKS[len(pictures)]).difference(given)):
        raise ValueError(f"tile {value!r}: its Autotile has no picture for mask {min(lacking)}")
    return [_look(value, picture) for picture in pictures]


def _look(value: Any, what: Any) -> TileLook:
    if what is None:
        return TileLook()
    frames = list(what.frames) if isinstance(what, Animation) else [what]
    if not frames or not all(map(IMAGE.allows, frames)):
        raise TypeError(
            f"tile {value!r} is {what!r:.60}; it must be an Animation, an Autotile, {IMAGE.wanted}"
        )
    pictures = tuple(os.fspath(it) if isinstance(it, os.PathLike) else it for it in frames)
    if not isinstance(what, Animation):
        return TileLook(pictures)
    times = what.frame_seconds
    seconds = list(times) if isinstance(times, Sequence) else [times] * len(frames)
    if len(seconds) != len(frames) or not all(map(POSITIVE.allows, [*seconds, what.speed])):
        raise ValueError(f"tile {value!r}: its speed, and each frame's time, must be above 0")
    return TileLook(pictures, tuple(max(round(1000 * it / what.speed), 1) for it in seconds))


def _tile_size(assets: Assets, looks: dict[Any, list[TileLook]]) -> tuple[int, int]:
    sizes: dict[tuple[float, float], Any] = {}
    for value, found in looks.items():
        for picture in (assets.get(shared_copy(frame)) for look in found for frame in look.frames):
            sizes.setdefault((picture.width, picture.height), value)
    if not sizes:
        raise ValueError("tiles has no picture, so the size of a cell is unknown")
    told = [f"{value!r} is {width:g} by {height:g}" for (width, height), value in sizes.items()]
    if len(sizes) > 1:
        raise ValueError(f"the tiles of a level must be of one size, but {told[0]} and {told[1]}")
    ((width, height),) = sizes
    if width != math.floor(width) or height != math.floor(height):
        raise ValueError(f"the size of a tile must be whole pixels, but {told[0]}")
    return int(width), int(height)


def read_rows(name: str, cells: Any, most: int) -> tuple[list[Any], NDArray[np.intp]]:
    """Returns a layer's different values, and each cell's place among them as (rows, columns)."""
    if isinstance(cells, str):
        cells = cells.strip("\r\n").splitlines()
    if isinstance(cells, np.ndarray) and cells.ndim == 2 and cells.dtype != object:
        _check_size(name, cells.shape[0], cells.shape[1], most)
        found, index = np.unique(cells, return_inverse=True)
        return _checked(name, found.tolist()), index.reshape(cells.shape)
    rows = list(cells) if isinstance(cells, Iterable) else [cells]
    for number, row in enumerate(rows):
        if not isinstance(row, Sized) or getattr(row, "ndim", 1) != 1:
            raise ValueError(f"the cells of layer {name!r} must be rows of text or a 2D array")
        if len(row) != len(rows[0]):
            raise ValueError(
                f"the rows of layer {name!r} are ragged: row {number} has {len(row)} cells, "
                f"but row 0 has {len(rows[0])}"
            )
    shape = len(rows), len(rows[0]) if rows else 0
    _check_size(name, *shape, most)
    if all(isinstance(row, str) for row in rows):
        letters = np.frombuffer("".join(rows).encode("utf-32-le", "surrogatepass"), "<u4")
        used = np.bincount(letters) > 0
        values = list(map(chr, np.flatnonzero(used).tolist()))
        return _checked(name, values), (used.cumsum() - 1)[letters].reshape(shape)
    places: dict[Any, int] = {}
    try:
        flat = [places.setdefault(value, len(places)) for row in rows for value in row]
    except TypeError:
        raise ValueError(f"the cells of layer {name!r} must be rows of single values") from None
    return _checked(name, list(map(plain_value, places))), np.reshape(flat, shape)


def _check_size(name: str, rows: int, columns: int, most: int) -> None:
    if not 0 < rows * columns <= most:
        raise ValueError(
            f"layer {name!r} has {columns:,} by {rows:,} cells; it must have from 1 to {most:,}"
        )


def _checked(name: str, values: list[Any]) -> list[Any]:
    if len(values) > MAX_VALUES:
        raise ValueError(
            f"layer {name!r} has {len(values):,} different values; the limit is {MAX_VALUES:,}"
        )
    return values
