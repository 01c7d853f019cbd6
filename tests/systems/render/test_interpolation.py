"""Frames that fall between two steps."""

import math

import pytest
from pictures import box_of

import ecs_hyperview as hv
from ecs_hyperview.systems.render.screen import capture, frames_of, remember


def step(scene, times=1):
    for _ in range(times):
        remember(scene)
        scene.step()


def drawn_x(scene, fraction):
    left, _, right, _ = box_of(capture(scene, fraction=fraction))
    return (left + right) / 2


def test_a_frame_lies_part_way_through_the_latest_step(small):
    gob = hv.Gob(hv.box(10, 10), 20, 50)
    small.spawn(gob, hv.Physics(vx=8))
    step(small)
    assert [drawn_x(small, fraction) for fraction in (0, 0.25, 1)] == [20, 22, 28]
    assert gob.x == 28


def test_a_fast_mover_is_interpolated_once_its_pace_is_known(small):
    small.spawn(hv.Gob(hv.box(10, 10), 20, 50), hv.Physics(vx=20))
    step(small, 2)
    assert drawn_x(small, 0.5) == 50


@pytest.mark.parametrize("jump", [20, 150])
def test_a_teleport_is_not_smeared(small, jump):
    gob = hv.Gob(hv.box(10, 10), 20, 50)
    small.spawn(gob, hv.Physics(vx=1))
    step(small, 3)
    remember(small)
    gob.x += jump
    small.step()
    assert drawn_x(small, 0.5) == gob.x


def test_a_wrap_is_not_smeared(small):
    gob = hv.Gob(hv.box(4, 4), 150, 50)
    small.spawn(gob, hv.Physics(vx=10), hv.Boundary(hv.Edge.WRAP))
    for _ in range(9):
        step(small)
        left = frames_of(small, fraction=0.5)[0].quads.origin[:, 0]
        assert ((left < 50) | (left > 140)).all()
    assert gob.x < 50


def test_a_new_entity_is_drawn_where_it_is(small):
    small.spawn(hv.Gob(None, 45, 50))
    step(small)
    small.spawn(hv.Gob(hv.box(10, 10), 50, 50))
    assert drawn_x(small, 0) == 50


def test_an_angle_turns_the_short_way_round(small):
    gob = hv.Gob(hv.box(10, 10), 50, 50, angle=math.tau - 0.1)
    small.spawn(gob)
    step(small)
    gob.angle = 0.3
    [(x, y)] = frames_of(small, fraction=0.5)[0].quads.across
    assert math.atan2(y, x) == pytest.approx(0.1)


def test_the_camera_is_interpolated_with_what_it_follows(small):
    small.camera.follow(small.spawn(hv.Gob(hv.box(10, 10), 20, 50), hv.Physics(vx=8)))
    step(small, 2)
    assert [drawn_x(small, fraction) for fraction in (0, 0.4, 1)] == [100, 100, 100]


def test_places_from_an_older_step_are_not_used(small):
    small.spawn(hv.Gob(hv.box(10, 10), 20, 50), hv.Physics(vx=2))
    step(small)
    small.step()
    assert drawn_x(small, 0) == 24


def test_particles_hold_still_during_a_hit_stop(small):
    small.burst(50, 50, 1, speed=10, spread=0, size=4, life_seconds=1)
    small.step(3)
    hv.hit_stop(small, 0.1)
    remember(small)
    small.step()
    places = [frames_of(small, fraction=f)[0].quads.origin.tolist() for f in (0, 0.5, 1)]
    assert places[0] == places[1] == places[2]
