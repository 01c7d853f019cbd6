import math

import pytest
from xvfb import virtual_display

import ecs_hyperview as hv
from ecs_hyperview.demos.car import BRIDGE, ROAD, Car, Game, build, pilot


@pytest.fixture
def scene():
    with build() as scene:
        yield scene


def chassis(scene):
    [(_, gob, _)] = scene.query(hv.Gob, Car)
    return gob


def test_the_pilot_crosses_the_bridge_and_finishes(scene):
    scene.use(pilot)
    game, car, sags = scene.resource(Game), chassis(scene), []
    while not game.ending and scene.steps < 2000:
        scene.step()
        if BRIDGE[0] < car.x < BRIDGE[1]:
            sags.append(car.y - ROAD)
    assert game.ending == "Finished!"
    assert game.coins > 10
    assert -20 < max(sags) < 60


def test_space_puts_a_rolled_car_back_on_its_wheels(scene):
    scene.step()
    for _, gob in scene.query(hv.Gob):
        if gob.image in ("car.png", "wheel.png"):
            gob.x, gob.y, gob.angle = 400 - gob.x, 2 * (ROAD - 42) - gob.y, math.pi
    scene.step(60)
    assert chassis(scene).angle == pytest.approx(math.pi, abs=0.6)
    scene.input.tap("space")
    scene.step(90)
    assert chassis(scene).angle == pytest.approx(0, abs=0.05)
    assert chassis(scene).y == pytest.approx(ROAD - 42, abs=6)


def test_the_keyboard_drives_it_in_a_real_window():
    code = """
from ecs_hyperview.demos.car import Game, build
scene = build()
game = scene.resource(Game)
scene.add_system(lambda _: game.coins and scene.stop())
scene.run()
raise SystemExit(0 if game.coins else 1)
"""
    with virtual_display() as screen:
        game = screen.start(["-c", code])
        screen.window("Car")
        screen.xdotool("keydown", "Right")
        assert game.wait(60) == 0
