import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos.platformer import Game, Thing, build, pilot
from ecs_hyperview.testing import step_until


@pytest.fixture
def scene():
    with build() as scene:
        yield scene


def words(scene):
    return [text.text for _, text in scene.stack.top.query(hv.Text)]


def start(scene):
    scene.stack.top.input.tap("enter")
    scene.stack.step(5)
    return next(scene.query(hv.Gob, hv.Character))[1]


def first(scene, kind):
    return next((e, gob) for e, gob, thing in scene.query(hv.Gob, Thing) if thing.kind == kind)


def test_the_pilot_wins_from_the_title_screen(scene):
    assert "Meadow Run" in words(scene)
    scene.stack.use(pilot)
    step_until(scene, lambda: "Play again" in words(scene), limit=3000)
    assert "You win!" in words(scene)
    assert scene.resource(Game).lives == 5
    assert scene.resource(Game).coins >= 10


@pytest.mark.parametrize(("height", "lives", "lives_on"), [(60, 5, False), (10, 4, True)])
def test_a_slime_is_beaten_from_above_and_hurts_from_the_side(scene, height, lives, lives_on):
    hero, (slime, gob) = start(scene), first(scene, "slime")
    hero.x, hero.y = gob.x - 25, gob.y - height
    scene.step(20)
    assert (scene.resource(Game).lives, scene.alive(slime)) == (lives, lives_on)


def test_five_falls_in_the_water_end_the_game_and_it_starts_again(scene):
    hero = start(scene)
    for lives in (4, 3, 2, 1, 0):
        hero.x, hero.y = 34.5 * 32, 380
        step_until(scene, lambda: hero.x < 200, limit=30)
        assert scene.resource(Game).lives == lives
    assert "Game over" in words(scene)
    scene.stack.top.input.tap("enter")
    scene.stack.step()
    assert "Meadow Run" in words(scene)
    assert next(iter(scene.stack)).resource(Game).lives == 5


def test_the_level_has_an_edge(scene):
    hero = start(scene)
    scene.input.press("left")
    scene.step(60)
    assert hero.x == pytest.approx(8)
