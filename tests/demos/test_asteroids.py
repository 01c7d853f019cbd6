import math

import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos.asteroids import WAVES, Game, Rock, Shot, build, pilot
from ecs_hyperview.testing import step_until


@pytest.fixture
def scene():
    with build() as scene:
        scene.step()
        yield scene


def ship_of(scene):
    return next(gob for _, gob in scene.query(hv.Gob) if gob.image == "ship.png")


def lone_rock(scene, x, y):
    """Leaves one rock, at rest."""
    (rock, gob, _), *others = scene.query(hv.Gob, Rock)
    for other, *_ in others:
        scene.despawn(other)
    gob.x, gob.y = x, y
    scene.add(rock, hv.Physics())
    return rock


def test_the_pilot_wins(scene):
    scene.use(pilot)
    game = scene.resource(Game)
    step_until(scene, lambda: game.ending, limit=12_000)
    assert (game.ending, game.wave) == ("You win!", WAVES)


def test_the_ship_turns_thrusts_and_wraps(scene):
    lone_rock(scene, 100, 100)
    scene.input.press("up")
    step_until(scene, lambda: ship_of(scene).y > 500)
    assert ship_of(scene).x == pytest.approx(400)
    scene.input.press("right")
    scene.step(10)
    assert ship_of(scene).angle == pytest.approx(-math.pi / 2 + 0.8)


def test_two_shots_break_a_rock_into_pieces_that_are_rocks(scene):
    rock = lone_rock(scene, 400, 40)
    scene.input.press("space")
    scene.step(12)
    scene.input.release("space")
    assert len(scene.query(Shot)) == 2
    step_until(scene, lambda: not scene.alive(rock), limit=30)
    assert 5 <= len(scene.query(Rock)) <= 12
    assert scene.resource(Game).score == 10


def test_rocks_cost_lives_once_the_shield_is_down_and_enter_starts_again(scene):
    game, gob = scene.resource(Game), scene.get(lone_rock(scene, 400, 300), hv.Gob)
    for lives in (3, 2, 1, 0):
        gob.x = 400
        scene.step()
        assert game.lives == lives
        gob.x = 100
        scene.step(120)
    assert game.ending == "Game over"
    scene.input.tap("enter")
    scene.stack.step()
    assert scene.stack.top.resource(Game) == Game()
