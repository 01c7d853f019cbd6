from itertools import product

import numpy as np
import pytest
from PIL import Image
from tiled_maps import H, export_json, layer, sheet, tag, write_map

import ecs_hyperview as hv

CORNERS = [(0, a, 0, b, 0, c, 0, d) for a, b, c, d in product([0, 1], repeat=4)][1:]
SIDES = [(a, 0, b, 0, c, 0, d, 0) for a, b, c, d in product([0, 1], repeat=4)][1:]
BLOB = [
    marks
    for marks in product([1, 2], repeat=8)
    if all(marks[i] == 2 or marks[i - 1] == marks[i - 7] == 1 for i in (1, 3, 5, 7))
]


def terrain_map(folder, marks, rows):
    Image.new("RGB", (128, 128)).save(folder / "big.png")
    colors = (tag("wangcolor", name=name, color="#ff0000") for name in ("Rock", "Air"))
    tiles = (tag("wangtile", tileid=n, wangid=",".join(map(str, m))) for n, m in enumerate(marks))
    sets = tag("wangsets", tag("wangset", *colors, *tiles, name="all", type="mixed"))
    return write_map(folder, sheet(sets, source="big.png"), layer(rows), size=(5, 5))


def marks_of(level, marks):
    tiles = ([level.tile_at(x * 16, y * 16) for x in range(5)] for y in range(5))
    return [[tile and marks[tile.id] for tile in row] for row in tiles]


@pytest.mark.parametrize("as_json", [False, True])
def test_a_corner_terrain_is_painted_and_dug_at_the_corners(scene, tmp_path, as_json):
    file = terrain_map(tmp_path, CORNERS, np.zeros((5, 5), int))
    level = scene.load_map(export_json(file) if as_json else file)
    chance, rock = np.random.default_rng(0), np.zeros((6, 6), int)
    for x, y, value in chance.integers(0, (5, 5, 2), (40, 3)).tolist():
        rock[y : y + 2, x : x + 2] = value
        level.set_tile(x * 16, y * 16, "Rock" if value else None)
        for y, x in product(range(5), repeat=2):
            (a, b), (c, d) = rock[y : y + 2, x : x + 2]
            wanted = (0, b, 0, d, 0, c, 0, a) if a + b + c + d else None
            assert marks_of(level, CORNERS)[y][x] == wanted


def test_a_dug_wall_of_47_tiles_gets_edges_and_loses_them_when_filled(scene, tmp_path):
    level = scene.load_map(terrain_map(tmp_path, BLOB, np.ones((5, 5), int)), solid="ground")
    whole = marks_of(level, BLOB)
    for filling in "Rock", level.tile_at(32, 32):
        level.set_tile(32, 32, None)
        found = marks_of(level, BLOB)
        assert found[2][2] is None
        assert found[1][1:4] == [
            (1, 1, 1, 2, 1, 1, 1, 1),
            (1, 1, 1, 2, 2, 2, 1, 1),
            (1, 1, 1, 1, 1, 2, 1, 1),
        ]
        level.set_tile(32, 32, filling)
        assert marks_of(level, BLOB) == whole
    level.set_tile(32, 32, None, autotile=False)
    assert marks_of(level, BLOB)[1] == whole[1]


def test_a_fence_joins_only_the_fence_beside_it(scene, tmp_path):
    rows = np.zeros((5, 5), np.int64)
    # The second is a post that points right, flipped so that it points left.
    rows[0, :2] = SIDES.index((0, 0, 1, 0, 0, 0, 0, 0)) + 1
    rows[0, 1] |= H
    level = scene.load_map(terrain_map(tmp_path, SIDES, rows))
    level.set_tile(16, 16, "Rock")
    found = marks_of(level, SIDES)
    assert (found[0][1], found[1][1]) == ((0, 0, 0, 0, 1, 0, 1, 0), (1, 0, 0, 0, 0, 0, 0, 0))
    assert sum(marks is not None for row in found for marks in row) == 3


def test_the_terrains_of_an_early_tileset(scene, tmp_path):
    terrains = tag("terraintypes", tag("terrain", name="Rock"))
    tiles = tag("tile", id=0, terrain="0,0,0,0"), tag("tile", id=1, terrain="0,,0,")
    level = scene.load_map(write_map(tmp_path, sheet(terrains, *tiles), layer([[1, 1]])))
    level.set_tile(16, 0, None)
    assert level.tile_at(0, 0).id == 1


def test_a_faulty_terrain_set_is_only_a_warning(scene, tmp_path):
    with pytest.warns(UserWarning, match="terrains are"):
        scene.load_map(terrain_map(tmp_path, [(1, 2, 3)], [[1]]))


def test_bricks_in_tileds_own_desert(shared_data, tmp_path):
    tileset = tag("tileset", firstgid=1, source=shared_data / "tiled/desert.tsx")
    file = write_map(tmp_path, tileset, layer(np.full((3, 3), 30)), tilewidth=32, tileheight=32)
    level = hv.Scene().load_map(file)
    level.set_tile(40, 40, "Brick")
    found = [[level.tile_at(x, y).id for x in (0, 32, 64)] for y in (0, 32, 64)]
    assert found == [[0, 1, 2], [8, 9, 10], [16, 17, 18]]
