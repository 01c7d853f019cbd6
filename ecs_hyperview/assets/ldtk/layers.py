"""The cells of tile, auto and IntGrid layers."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ecs_hyperview.assets.ldtk.schema import (
    LdtkLayer,
    LdtkLayerDef,
    LdtkValue,
)
from ecs_hyperview.assets.ldtk.tilesets import TilesetImage
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import (
    CellLayer,
    CellTile,
    LayerStyle,
    Solidity,
    Tile,
    TileLook,
)
from ecs_hyperview.assets.maps.pose import Pose
from ecs_hyperview.assets.maps.values import to_color
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.components.picture import box
from ecs_hyperview.geometry.lattice import Lattice


def value_names(definition: LdtkLayerDef) -> Iterator[tuple[LdtkValue, set[str | int]]]:
    """Yields each IntGrid value of a layer, with all that `solid` may call it."""
    groups = {each.uid: each.identifier for each in definition.int_grid_values_groups}
    for each in definition.int_grid_values:
        yield each, {it for it in (each.value, each.identifier, groups.get(each.group_uid)) if it}


def read_values(
    layer: LdtkLayer, definition: LdtkLayerDef, place: int, solid: Collection[str | int]
) -> list[Tile]:
    """Returns a tile for each IntGrid value: a square of its colour, unless rules draw it."""
    side, tiles = layer.grid_size, []
    for record, names in value_names(definition):
        value, color = record.value, to_color(record.color) or (0, 0, 0)
        tiles.append(
            Tile(
                id=value,
                kind=record.identifier or "",
                properties={"value": value},
                value=value,
                tileset=place,
                look=TileLook((box(side, side, color),) if layer.tileset_uid is None else ()),
                size=(side, side),
                pose=Pose(side / 2, side / 2, side, side),
                solid=layer.identifier in solid or not names.isdisjoint(solid),
            )
        )
    return tiles


def read_int_grid(
    layer: LdtkLayer, style: LayerStyle, tiles: list[Tile], place: int, budget: limits.Budget
) -> CellLayer:
    """Returns the values of an IntGrid layer. `tiles` are those of the tileset at `place`."""
    rows, columns = _shape(layer, budget)
    values = layer.int_grid_csv
    if len(values) != rows * columns:
        raise FormatError(
            f"{columns} by {rows} cells need {rows * columns:,} values, but it holds "
            f"{len(values):,}; save the project again from LDtk"
        )
    numbers = {tile.id: number for number, tile in enumerate(tiles, 1)} | {0: 0}
    if strangers := set(values).difference(numbers):
        raise FormatError(f"it uses the value {min(strangers)}, which the layer does not define")
    cells = np.array(list(map(numbers.__getitem__, values)), np.min_scalar_type(len(tiles)))
    palette = tuple(CellTile(tile, tile.pose) for tile in tiles)
    shaped, lattice = cells.reshape(rows, columns), Lattice(layer.grid_size, layer.grid_size)
    return CellLayer(style, lattice, 0, 0, shaped, palette, Solidity.MARKED, tileset=place)


def read_tiles(
    layer: LdtkLayer,
    definition: LdtkLayerDef,
    style: LayerStyle,
    tileset: TilesetImage,
    solid: bool,
    budget: limits.Budget,
) -> list[CellLayer]:
    """Returns a layer's pictures, from the bottom: as many layers as its stacks are deep."""
    lattice = Lattice(layer.grid_size, layer.grid_size)
    grid, side = lattice.width, tileset.side
    pivots = definition.tile_pivot_x, definition.tile_pivot_y
    shift_x, shift_y = (round(pivot * (grid - side)) for pivot in pivots)
    records = layer.auto_layer_tiles + layer.grid_tiles
    budget.spend(limits.LDTK_TILES, len(records) * (-(-side // grid)) ** 2)
    rows, columns = _shape(layer, budget)
    depths: list[tuple[dict[tuple[object, ...], tuple[int, CellTile]], np.ndarray]] = []
    tops: dict[tuple[int, ...], tuple[int, int]] = {}
    for record in records:
        x, y = record.px
        column = min(max((x + grid // 2) // grid, 0), columns - 1)
        row = min(max((y + grid // 2) // grid, 0), rows - 1)
        x, y, turn = x + shift_x, y + shift_y, row * columns + column
        spans = (range(edge // grid, (edge + side - 1) // grid + 1) for edge in (x, y))
        covered = [(column, row), *product(*spans)]
        # A layer is drawn row by row, so a tile may share one with an earlier tile that it covers.
        below = (tops[cell] for cell in covered if cell in tops)
        depth = max((deep + (its_turn >= turn) for deep, its_turn in below), default=0)
        tops |= dict.fromkeys(covered, (depth, turn))
        if depth == len(depths):
            budget.spend(limits.LAYERS, 1)
            depths.append(({}, np.zeros(_shape(layer, budget), np.uint32)))
        palette, numbers = depths[depth]
        source, flips, alpha = (record.id, *record.src), record.flips, record.alpha
        twice = solid and any(lower[row, column] for _, lower in depths[:depth])
        key = *source, x - column * grid, y - row * grid, flips, alpha, twice
        if key not in palette:
            budget.spend(limits.FRAMES, 1)
            tile = tileset.tile(*source)
            middle = x - column * grid + side / 2, y - row * grid + side / 2
            pose = Pose(*middle, side, side, 0.0, bool(flips & 1), bool(flips & 2))
            # One wall is enough for a stack.
            tile = replace(tile, solid=False) if twice else tile
            palette[key] = len(palette) + 1, CellTile(tile, pose, opacity=alpha)
        numbers[row, column] = palette[key][0]
    return [
        CellLayer(
            style,
            lattice,
            0,
            0,
            numbers.astype(np.min_scalar_type(len(palette))),
            tuple(held for _, held in palette.values()),
            Solidity.ALL if solid else Solidity.NONE,
        )
        for palette, numbers in depths or [({}, np.zeros((rows, columns), np.uint8))]
    ]


def _shape(layer: LdtkLayer, budget: limits.Budget) -> tuple[int, int]:
    budget.spend(limits.CELLS, layer.rows * layer.columns)
    return layer.rows, layer.columns
