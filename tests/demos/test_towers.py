import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos.towers import Creep, Game, Weapon, build, pilot
from ecs_hyperview.testing import play_script, step_until

PLOT, ROAD, TREE = (185, 135), (100, 100), (20, 20)


@pytest.fixture
def scene():
    with build() as scene:
        yield scene


def test_the_pilot_wins(scene):
    scene.use(pilot)
    game = scene.resource(Game)
    step_until(scene, lambda: game.ending, limit=9000)
    assert game.ending.startswith("You win")
    assert game.wave == 6


def test_towers_stand_on_free_grass_and_cost_money(scene):
    play_script(scene, {0: ROAD, 1: TREE, 2: PLOT, 3: PLOT, 4: "2", 5: (300, 20), 6: (340, 20)})
    towers = [(gob.image, gob.x, gob.y) for _, gob, _weapon in scene.query(hv.Gob, Weapon)]
    assert towers == [("turret1.png", 180, 140), ("turret2.png", 300, 20)]
    assert scene.resource(Game).money == 120 - 40 - 70


def test_upgrading_and_selling_the_selected_tower(scene):
    before = len(scene)
    play_script(scene, {0: PLOT, 1: PLOT, 2: "u", 4: "u"})
    assert scene.get(scene.selected, Weapon).damage == 8
    assert scene.resource(Game).money == 40
    play_script(scene, {0: "s"}, steps=2)
    assert (len(scene), scene.resource(Game).money) == (before, 80)


def test_frost_halves_a_creeps_speed_and_wears_off(scene):
    play_script(scene, {0: "3", 1: PLOT, 2: "space"})
    step_until(scene, lambda: scene.query(Creep))
    _, road = next(scene.query(hv.Spline))
    step_until(scene, lambda: road.speed < 1.6)
    assert road.speed == 0.8
    play_script(scene, {0: PLOT, 1: "s"})
    step_until(scene, lambda: road.speed == 1.6, limit=150)


def test_an_undefended_keep_falls(scene):
    game = scene.resource(Game)
    play_script(scene, {0: "space", 300: "space"})
    step_until(scene, lambda: game.ending, limit=1500)
    assert (game.lives, game.ending) == (0, "The keep has fallen. Press Enter")
