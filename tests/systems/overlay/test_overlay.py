import pytest
from pictures import box_of, shot

import ecs_hyperview as hv
from ecs_hyperview.systems.overlay.marks import CHOSEN, CONTACT, PHYSICAL, SENSOR, VELOCITY
from ecs_hyperview.systems.render.screen import frames_of

TRIANGLE = [(0, 0), (40, 0), (0, 40)]


def test_hidden_it_draws_nothing(scene):
    scene.spawn(hv.Gob(None, 50, 50, width=9, height=9), hv.Physics(vx=1))
    scene.overlay.visible = True
    scene.overlay.visible = False
    scene.step()
    assert len(frames_of(scene)[0].quads) == 0


def test_outlines_and_velocities_lie_where_the_shapes_are(scene):
    turned = hv.Gob(hv.disc(30, "gray"), 200, 300, angle=0.7, width=90, anchor=(0, 1), flip_x=True)
    body = scene.spawn(turned, hv.Outline(), hv.Physics(vy=5))
    sensor = scene.spawn(hv.Gob(None, -30, 400, scale=3), hv.Outline(TRIANGLE))
    scene.spawn(hv.Gob(hv.box(20, 20, "gray"), 400, 500))
    scene.overlay.visible = True
    pixels = shot(scene)
    assert box_of(pixels, PHYSICAL) == pytest.approx(scene.outline(body).bounds, abs=1.5)
    assert box_of(pixels, SENSOR)[2] == pytest.approx(scene.outline(sensor).bounds[2], abs=1.5)
    assert box_of(pixels, VELOCITY) == pytest.approx((200, 300, 200, 350), abs=1)


def test_a_contact_is_marked_under_a_zoomed_camera(scene):
    first = scene.spawn(hv.Gob(hv.box(20, 20), 400, 300), hv.Outline())
    scene.spawn(hv.Gob(hv.box(20, 20), 418, 300), hv.Outline())
    scene.step()
    scene.overlay.visible, scene.camera.zoom = True, 4
    x, y = scene.camera.to_hud(*scene.collision(first).point)
    assert tuple(shot(scene)[int(y), int(x)]) == CONTACT


def test_a_click_inspects_the_topmost_gob_pickable_or_not(scene):
    top = scene.spawn(hv.Gob(hv.box(10, 10), 400, 300, z=1))
    under = scene.spawn(hv.Gob(hv.box(50, 50), 400, 300))
    wall = scene.spawn(hv.Gob(None, 450, 300), hv.Outline(TRIANGLE))
    button = scene.spawn(hv.Gob(hv.box(10, 10), 360, 300, z=-5), hv.Hud())
    scene.overlay.visible, scene.camera.zoom = True, 2
    points = [(360, 300), (505, 305), (575, 375), (440, 300), (408, 300)]
    assert [scene.overlay.inspect(*point) for point in points] == [button, wall, None, under, top]
    pixels = shot(scene)
    assert box_of(pixels, CHOSEN) == pytest.approx((390, 290, 410, 310), abs=1)
    scene.overlay.visible, scene.overlay.shows_chosen = False, True
    assert box_of(shot(scene), CHOSEN) == pytest.approx((390, 290, 410, 310), abs=1)
    scene.despawn(top)
    assert box_of(shot(scene), CHOSEN) is None


def test_a_click_goes_through_what_is_clear_or_faint(scene):
    unit = scene.spawn(hv.Gob(hv.box(10, 10), 310, 210))
    ball = scene.spawn(hv.Gob(hv.disc(100), 400, 300, z=1))  # Its corner lies over the unit.
    mist = scene.spawn(hv.Gob(hv.box(800, 600), 400, 300, z=2, opacity=0.2))
    points = [(310, 210), (400, 300), (10, 10)]
    assert [scene.overlay.inspect(*point) for point in points] == [unit, ball, mist]


def test_the_status_line_shows_by_itself(scene):
    scene.overlay.status = "paused"
    left, top, _, _ = box_of(shot(scene))
    assert left < 20 < 570 < top


def test_a_load_never_leaves_a_stranger_inspected(scene):
    with hv.Scene() as other:
        other.spawn(hv.Gob(hv.box(9, 9), 300, 300), hv.Lifetime(5))
        saved = other.snapshot()
    entity = scene.spawn(hv.Gob(hv.box(20, 20), 50, 50))
    assert scene.overlay.inspect(50, 50) == entity
    scene.restore(saved)
    assert scene.overlay.inspected is None
