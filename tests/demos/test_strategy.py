import math

import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos import strategy
from ecs_hyperview.demos.strategy import HOME, LAIRS, MINES, Game, Lair, Mine, Worker, build, pilot
from ecs_hyperview.testing import check_game, play_script, step_until

PLOT = (640, 1300)


@pytest.fixture
def scene():
    with build() as scene:
        scene.step()
        yield scene


def named(scene, name):
    return [entity for entity, origin in scene.query(hv.FromPrefab) if origin.name == name]


def order(scene, entities, x, y):
    scene.select(entities)
    scene.input.move_pointer(x, y)
    scene.input.tap("mouse_right")
    scene.step()


@pytest.mark.slow
def test_the_pilot_wins(scene):
    scene.use(pilot)
    game = scene.resource(Game)
    step_until(scene, lambda: game.ending, limit=20_000)
    assert game.ending.startswith("The valley is yours")
    assert not scene.query(Lair)


@pytest.mark.slow
def test_an_idle_player_loses(scene):
    game = scene.resource(Game)
    step_until(scene, lambda: game.ending, limit=12_000)
    assert game.ending.startswith("Your hall has fallen")


@pytest.mark.slow
def test_it_can_be_saved_rewound_and_replayed():
    check_game(strategy.__file__)


def test_no_gold_is_lost_between_the_mine_and_the_hall(scene):
    game = scene.resource(Game)
    order(scene, named(scene, "worker"), *MINES[0])
    step_until(scene, lambda: game.gold >= 150 + 48, limit=900)
    left = sum(mine.gold for _, mine in scene.query(Mine))
    carried = sum(worker.load for _, worker in scene.query(Worker))
    assert game.gold + carried + left == 150 + 1200 * len(MINES)


def test_a_building_needs_free_ground_and_gold(scene):
    play_script(scene, {0: "4", 1: HOME}, steps=3)
    assert not named(scene, "barracks")
    play_script(scene, {0: PLOT, 2: "4", 3: (640, 1440)}, steps=5)
    assert len(named(scene, "barracks")) == 1
    assert scene.resource(Game).gold == 150 - 120


def test_the_hall_trains_workers_but_no_knights(scene):
    play_script(scene, {0: "1", 1: "2"}, steps=125)
    assert (len(named(scene, "worker")), len(named(scene, "knight"))) == (5, 4)
    assert scene.resource(Game).gold == 150 - 40


def test_a_march_lifts_the_fog_and_shows_the_foes(scene):
    explored, (x, y) = scene.resource(Game).explored, LAIRS[0]
    guards = [scene.get(imp, hv.Gob) for imp in named(scene, "imp")]
    assert not explored[(y + 300) // 30, x // 30]
    assert not any(gob.visible for gob in guards)
    scene.select(named(scene, "knight"))
    [(minimap, _)] = scene.query(hv.View)
    scene.input.move_pointer(*scene.camera.to_hud(x, y, view=minimap), screen=True)
    scene.input.tap("mouse_right")
    step_until(scene, lambda: any(gob.visible for gob in guards), limit=900)
    assert explored[(y + 300) // 30, x // 30]
    assert all(math.dist((gob.x, gob.y), (x, y)) < 200 for gob in guards if gob.visible)
