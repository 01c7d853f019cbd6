import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos import artillery


def shoot(scene, steps):
    scene.input.hold("space", True)
    scene.step(steps)
    scene.input.hold("space", False)
    scene.step(240)


def test_a_shot_leaves_a_crater_and_passes_the_turn():
    scene = artillery.build(0)
    ((island, _),) = scene.query(hv.Terrain)
    scene.step(30)
    area = scene.outline(island).area
    shoot(scene, 25)
    assert 500 < area - scene.outline(island).area < 3.15 * 36**2
    assert (scene.resource(artillery.Game).turn, scene.resource(artillery.Game).wait) == (1, 0)


def test_dirt_adds_ground():
    scene = artillery.build(0)
    ((island, _),) = scene.query(hv.Terrain)
    area = scene.outline(island).area
    for _ in range(2):
        scene.input.hold("tab", True)
        scene.step(15)
        scene.input.hold("tab", False)
        scene.step(15)
    shoot(scene, 25)
    assert scene.outline(island).area > area + 1000


def test_a_tank_that_is_dug_into_the_sea_loses():
    scene = artillery.build(0)
    ((island, _),) = scene.query(hv.Terrain)
    hv.carve(scene, island, 110, 450, picture=hv.box(80, 400))
    scene.step(120)
    assert scene.resource(artillery.Game).ending.startswith("Blue wins")


@pytest.mark.slow
def test_the_pilot_plays_to_an_end():
    scene = artillery.build(1)
    scene.use(artillery.pilot)
    while not scene.resource(artillery.Game).ending:
        assert scene.steps < 6000
        scene.step(50)
