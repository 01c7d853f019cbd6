import pytest

import ecs_hyperview as hv


def test_it_freezes_the_game_ends_by_itself_and_keeps_a_press(scene):
    scene.spawn(gob := hv.Gob(), hv.Physics(vx=1))
    presses = []
    scene.add_system(lambda _: scene.input.pressed("space") and presses.append(gob.x))
    scene.after(2 / 60, hv.hit_stop, scene, 0.1)
    scene.step(3)
    hv.hit_stop(scene, 0.01)
    scene.input.tap("space")
    scene.step(5)
    assert (gob.x, scene.steps, presses) == (2, 2, [])
    scene.step(2)
    assert (gob.x, presses) == (4, [2])


def test_it_is_saved_and_a_load_ends_it(scene):
    scene.spawn(hv.Gob(), hv.Physics(vx=1))
    before, fresh = scene.snapshot(), hv.Scene()
    hv.hit_stop(scene, 0.1)
    scene.step(2)
    fresh.restore(scene.snapshot())
    scene.restore(before)
    for each in (scene, fresh):
        each.step(10)
    assert [each.get(1, hv.Gob).x for each in (scene, fresh)] == [10, 6]


def test_a_bad_time_is_named(scene):
    with pytest.raises(ValueError, match="hit-stop's seconds are nan"):
        hv.hit_stop(scene, float("nan"))
