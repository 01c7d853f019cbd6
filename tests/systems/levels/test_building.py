import enum
import math
from itertools import product

import numpy as np
import pytest
import shapely

import ecs_hyperview as hv
from ecs_hyperview.errors import MissingFileError

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
TILES = {"#": hv.box(8, 8, RED), ".": hv.box(8, 8, GREEN), "~": hv.box(8, 8, BLUE)}
AROUND = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]


def colors(scene, columns, rows=1):
    picture = scene.screenshot()
    return [
        [picture.getpixel((x * 8 + 4, y * 8 + 4))[:3] for x in range(columns)] for y in range(rows)
    ]


def wall_area(scene):
    return shapely.union_all([scene.outline(entity) for entity, _ in scene.query(hv.Physics)])


def test_text_becomes_pictures_walls_and_a_grid():
    scene = hv.Scene(size=(32, 16))
    level = hv.build_level(scene, ["#. ~", "##.."], TILES, solid="#")
    assert (level.size, level.tile_size, level.bounds) == ((32, 16), (8, 8), (0, 0, 32, 16))
    assert colors(scene, 4, 2) == [[RED, GREEN, BLACK, BLUE], [RED, RED, GREEN, GREEN]]
    assert wall_area(scene).equals(shapely.box(0, 0, 8, 8) | shapely.box(0, 8, 16, 16))
    assert (level.tile_at(25, 0).value, level.tile_at(17, 0)) == ("~", None)
    assert [level.grid().walkable(x, 0) for x in (0, 8, 16)] == [False, True, True]


class Ground(enum.Enum):
    AIR, ROCK = range(2)


@pytest.mark.parametrize(
    ("cells", "rock"),
    [
        (np.array([[0, 7], [7, 7]], np.uint8), 7),
        (np.array([[0, 1], [1, 1]]) > 0, True),
        (np.array([list(".#"), list("##")]), "#"),
        ([["air", "rock"], ["rock", "rock"]], "rock"),
        ([[Ground.AIR, Ground.ROCK], [Ground.ROCK] * 2], Ground.ROCK),
        ("\n.#\n##\n", "#"),
    ],
)
def test_every_form_of_cells(scene, cells, rock):
    level = hv.build_level(scene, cells, {rock: hv.box(8, 8)}, solid=rock)
    assert wall_area(scene).area == 3 * 64
    level.set_tile(0, 0, rock)
    assert wall_area(scene).equals(shapely.box(0, 0, 16, 16))


def test_a_bare_world_will_do():
    world = hv.World()
    level = hv.build_level(world, ["##"], TILES, solid="#")
    level.set_tile(0, 0, None)
    assert len(level.entities) == 2


def test_a_solid_value_with_no_picture_is_an_unseen_wall():
    scene = hv.Scene(size=(16, 8))
    hv.build_level(scene, ["X."], TILES, solid="#X")
    assert (colors(scene, 2), wall_area(scene).bounds) == ([[BLACK, GREEN]], (0, 0, 8, 8))


def test_an_edit_goes_to_the_layer_that_has_such_tiles_and_shows():
    scene = hv.Scene(size=(24, 8))
    level = hv.build_level(scene, {"floor": ["..."], "walls": ["#  "]}, TILES, solid="#")
    assert colors(scene, 3) == [[RED, GREEN, GREEN]]
    level.set_tile(0, 0, None)
    level.set_tile(8, 0, "#")
    level.set_tile(16, 0, "~")
    assert colors(scene, 3) == [[GREEN, RED, BLUE]]
    assert [level.tile_at(x, 0, "floor").value for x in (0, 8, 16)] == list("..~")
    level.set_tile(8, 0, " ", "floor")
    assert (level.tile_at(8, 0, "floor"), level.tile_at(8, 0)) == (None, level.tile("#"))


def test_a_layer_may_lie_in_front_of_the_gobs():
    scene = hv.Scene(size=(16, 8))
    hv.build_level(scene, {"floor": [".."], "roof": ["# "]}, TILES, z={"roof": 5})
    scene.spawn(hv.Gob(hv.box(16, 8, BLUE), 8, 4))
    assert colors(scene, 2) == [[RED, BLUE]]


def test_an_animation_is_an_animated_tile():
    scene = hv.Scene(size=(8, 8))
    waves = hv.Animation([TILES["~"], TILES["."]], frame_seconds=[0.1, 0.2])
    hv.build_level(scene, ["~"], {"~": waves})
    for step, color in (0, BLUE), (6, GREEN), (17, GREEN), (18, BLUE):
        scene.step(step - scene.steps)
        assert colors(scene, 1) == [[color]]


def test_each_value_gets_its_own_walls_if_a_function_is_given(scene):
    def make(wall):
        return [hv.OneWay()] if wall.kind == "~" else None

    level = hv.build_level(scene, ["##~ "], TILES, solid="#~", spawn=make)
    level.set_tile(0, 0, "~")
    assert sorted(scene.outline(e).bounds[0] for e, _ in scene.query(hv.OneWay)) == [0, 16]


def mask_at(joined, x, y, size):
    near = [joined(x + dx, y + dy) for dx, dy in AROUND]
    if size == 16:
        return sum(1 << side for side in range(4) if near[2 * side])
    return sum(
        1 << i for i in range(8) if near[i] and (i % 2 == 0 or (near[i - 1] and near[i - 7]))
    )


@pytest.mark.parametrize("size", [16, 47])
@pytest.mark.parametrize("border", [False, True])
def test_autotiles_match_their_neighbours_when_built_and_when_dug(size, border):
    every = product([False, True], repeat=8)
    masks = {mask_at(lambda x, y, on=on: on[AROUND.index((x, y))], 0, 0, size) for on in every}
    pictures = [hv.box(8, 8, (mask, 9, 9)) for mask in sorted(masks)]
    tiles = {"#": hv.Autotile(pictures, joins="~", border=border), "~": TILES["~"]}
    chance = np.random.default_rng(size)
    cells = chance.choice(list("### ~"), (7, 9))
    scene = hv.Scene(size=(72, 56))
    level = hv.build_level(scene, cells, tiles, solid="#")

    def joined(x, y):
        return cells[y, x] != " " if 0 <= x < 9 and 0 <= y < 7 else border

    for _ in range(3):
        seen = colors(scene, 9, 7)
        for y, x in np.argwhere(cells == "#").tolist():
            assert seen[y][x] == (mask_at(joined, x, y, size), 9, 9)
        for x, y in chance.integers(0, (9, 7), (15, 2)).tolist():
            cells[y, x] = chance.choice(list("# ~"))
            level.set_tile(x * 8, y * 8, cells[y, x])


@pytest.mark.parametrize(
    ("cells", "tiles", "message"),
    [
        (["##", "#"], TILES, "ragged: row 1 has 1 cells, but row 0 has 2"),
        ([[1, 1], [1]], TILES, "ragged"),
        ([], TILES, "0 by 0 cells"),
        (np.zeros((2, 2, 2)), TILES, "2D array"),
        ([1, 2], TILES, "2D array"),
        (np.broadcast_to(np.uint8(0), (40_000, 40_000)), TILES, "from 1 to 33,554,432"),
        ({"a": ["#"], "b": ["##"]}, TILES, "'a' is 1 by 1, 'b' is 2 by 1"),
        (["#"], TILES | {"x": hv.box(8, 9)}, "one size, but '#' is 8 by 8 and 'x' is 8 by 9"),
        (["#"], {"#": hv.box(8.5, 8)}, "whole pixels"),
        (["#"], {}, "no picture"),
        (["#"], {"#": 5}, "tile '#' is 5"),
        (["#"], {"#": "absent.png"}, "absent.png"),
        (["#"], {"#": hv.Autotile([TILES["#"]] * 15)}, "16 or 47 pictures, not 15"),
        (["#"], {"#": hv.Autotile([TILES["#"]] * 16, joins="?")}, r"joins '\?'"),
    ],
)
def test_a_bad_level_is_named_and_changes_nothing(scene, cells, tiles, message):
    before = scene.state_hash()
    with pytest.raises((ValueError, TypeError, MissingFileError), match=message):
        hv.build_level(scene, cells, tiles, solid="#")
    assert scene.state_hash() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((16, 0, "#"), r"\(16, 0\) is outside the level"),
        ((-0.1, 0, None), "outside"),
        ((1e300, 0, None), "outside"),
        ((math.nan, 0, "#"), r"\(nan, 0\) is outside"),
        ((0, 0, "?"), r"no tile '\?'"),
        ((0, 0, 0), "no tile 0"),
        ((0, 0, ["#"]), "no tile"),
        ((0, 0, "#", "top"), "no layer 'top'"),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(scene, arguments, message):
    level = hv.build_level(scene, ["#."], TILES, solid="#")
    before = scene.state_hash()
    with pytest.raises(ValueError, match=message):
        level.set_tile(*arguments)
    assert scene.state_hash() == before


@pytest.mark.parametrize("x", [math.nan, math.inf])
def test_tile_at_names_a_point_that_is_not_finite(scene, x):
    with pytest.raises(ValueError, match="tile_at got the point"):
        hv.build_level(scene, ["#"], TILES).tile_at(x, 4)
