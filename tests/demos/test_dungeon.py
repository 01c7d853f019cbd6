import random

import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos import dungeon
from ecs_hyperview.testing import step_until


@pytest.fixture
def scene():
    with dungeon.build() as scene:
        yield scene


def test_the_pilot_digs_out_every_gem(scene):
    scene.use(dungeon.pilot)
    game = scene.resource(dungeon.Game)
    step_until(scene, lambda: game.ending, limit=5000)
    assert (game.gems, game.ending[:3]) == (dungeon.GEMS, "All")


@pytest.mark.parametrize("seed", range(10))
def test_every_room_can_be_reached_without_digging(seed):
    cells, rooms = dungeon.generate(random.Random(seed))
    grid = hv.Grid([[cell == dungeon.OPEN for cell in row] for row in cells])
    assert all(grid.path(rooms[0], room) for room in rooms)
    assert {*cells[0], *cells[-1], *(row[0] + row[-1] for row in cells)} == {"=", "=="}


def test_the_ghouls_find_a_miner_who_stands_still(scene):
    game = scene.resource(dungeon.Game)
    step_until(scene, lambda: game.ending, limit=1500)
    assert (game.hearts, game.ending[:10]) == (0, "The ghouls")


def test_a_dug_stone_can_be_built_again(scene):
    game, (level,) = scene.resource(dungeon.Game), hv.loaded_levels(scene)
    _, gob, _miner = next(scene.query(hv.Gob, dungeon.Miner))
    scene.input.press("right")
    scene.input.press("action")
    step_until(scene, lambda: game.stones, limit=200)
    scene.input.release("right")
    scene.input.release("action")
    scene.step(5)
    assert level.tile_at(gob.x + 36, gob.y, "walls") is None
    gob.x -= 12
    scene.input.tap("build")
    scene.step()
    assert (level.tile_at(gob.x + 36, gob.y, "walls").value, game.stones) == ("#", 0)
