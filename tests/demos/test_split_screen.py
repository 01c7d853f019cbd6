import numpy as np

import ecs_hyperview as hv
from ecs_hyperview.demos import split_screen
from ecs_hyperview.testing import step_until


def test_a_pilot_reaches_the_beacon_and_each_ship_stays_in_the_middle_of_its_half():
    scene = split_screen.build()
    scene.use(split_screen.pilot)
    racers = list(scene.query(hv.Gob, split_screen.Racer))
    step_until(scene, lambda: any(racer.score for _, _, racer in racers), limit=1200)
    for _, gob, racer in racers:
        assert np.allclose(scene.camera.to_scene(200 + 400 * racer.number, 300), (gob.x, gob.y))


def test_each_player_has_their_own_keys():
    scene = split_screen.build()
    scene.input.hold("w", True)
    scene.input.hold("right", True)
    scene.step(10)
    first, second = (gob for _, gob, _ in scene.query(hv.Gob, split_screen.Racer))
    assert first.y < second.y == split_screen.SIDE / 2
    assert first.angle < second.angle
