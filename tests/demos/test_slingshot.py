import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos.slingshot import Critter, Game, build, pilot
from ecs_hyperview.testing import step_until


def shoot(scene, dx, dy):
    keys = scene.input
    keys.move_pointer(300, 300)
    keys.press("mouse_left")
    scene.step()
    keys.move_pointer(300 + dx, 300 + dy)
    keys.release("mouse_left")
    scene.step()


def test_the_pilot_wins():
    with build() as scene:
        scene.use(pilot)
        game = scene.resource(Game)
        step_until(scene, lambda: game.ending, limit=1500)
        assert game.ending == "You win!"


def test_the_towers_stand_unharmed_until_they_are_hit():
    with build() as scene:
        scene.step(200)
        assert all(hp.points == hp.maximum for _, hp in scene.query(hv.HitPoints))
        assert not any(scene.bodies.handle(e).awake for e, _ in scene.query(hv.HitPoints))


def test_a_pebble_flies_against_the_pull_and_a_click_wastes_none():
    with build() as scene:
        game = scene.resource(Game)
        shoot(scene, 2, 0)
        pebble = game.pebble
        shoot(scene, -50, 25)
        physics = scene.get(pebble, hv.Physics)
        assert (physics.vx, physics.vy) == pytest.approx((10, -5 + 0.25), abs=1e-3)
        assert game.pebbles == 3


def test_four_misses_lose():
    with build() as scene:
        for _ in range(4):
            shoot(scene, 80, 0)
            scene.step(50)
        scene.step(300)
        assert (scene.resource(Game).ending, len(scene.query(Critter))) == ("Out of pebbles", 3)
