import math

import numpy as np
import pytest
from pictures import BLUE, GREEN, RED, box_of, noise, shot

import ecs_hyperview as hv
from ecs_hyperview.systems.render import capture, frames_of, remember


def split(scene, **right):
    scene.spawn(hv.Gob(None, 50, 50), hv.Hud(), hv.View((100, 100), x=1000, y=0))
    return scene.spawn(hv.Gob(None, 150, 50), hv.Hud(), hv.View((100, 100), **right))


def test_each_view_shows_its_own_part_and_no_hud(renderer, small):
    small.spawn(hv.Gob(hv.box(10, 10, RED), 1045, 0))
    small.spawn(hv.Gob(hv.box(40, 10, RED), 1065, 0))
    hero = small.spawn(hv.Gob(hv.box(10, 10, GREEN), -500, 7))
    split(small, target=hero, zoom=2)
    small.spawn(hv.Gob(hv.box(4, 4, BLUE), 2, 2), hv.Hud())
    pixels = shot(small)
    assert box_of(pixels, RED) == (90, 45, 100, 55)
    assert box_of(pixels, GREEN) == (140, 40, 160, 60)
    assert box_of(pixels, BLUE) == (0, 0, 4, 4)


def test_a_view_of_what_the_camera_sees_gives_the_same_pixels(renderer, small):
    small.add_resource(hv.Lighting())
    small.spawn(hv.Gob(small.assets.add("noise", noise(150, 70)), 100, 50), hv.Light(90))
    small.spawn(hv.Gob(hv.disc(9), 130, 50), hv.Occluder(), hv.Text("hi"), hv.Emitter())
    small.step(9)
    alone = shot(small)
    small.spawn(hv.Gob(None, 0, 0, anchor=(0, 0)), hv.Hud(), hv.View((200, 100), x=100, y=50))
    assert len(frames_of(small)[0].quads) == 1
    assert np.abs(shot(small) - alone).max() <= 1


@pytest.mark.parametrize(
    "look", [{}, {"angle": 0.3, "scale": 0.8}, {"flip_x": True, "anchor": (0.4, 0.6)}]
)
def test_the_pointer_finds_what_is_drawn_under_it(renderer, small, look):
    small.spawn(hv.Gob(hv.box(6, 6, RED), 708, -296))
    inset = hv.View((80, 60), x=700, y=-300, zoom=2, angle=1)
    entity = small.spawn(hv.Gob(None, 120, 50, **look), hv.Hud(), inset)
    left, top, right, bottom = box_of(shot(small), RED)
    middle = (left + right) / 2, (top + bottom) / 2
    assert small.camera.to_scene(*middle) == pytest.approx((708, -296), abs=0.8)
    assert (hv.view_at(small, *middle), hv.view_at(small, 5, 5)) == (entity, None)
    assert small.camera.to_scene(5, 5) == (5, 5)
    assert small.camera.rect == (0, 0, 200, 100)


def test_a_click_picks_through_the_topmost_view(small):
    coin = small.spawn(hv.Gob(hv.box(10, 10), 1020, 0), hv.Pickable())
    gem = small.spawn(hv.Gob(hv.box(10, 10), -300, 0), hv.Pickable())
    small.spawn(hv.Gob(hv.box(200, 100), 100, 50), hv.Pickable())
    split(small)
    minimap = hv.Gob(None, 70, 50, z=1)
    small.spawn(minimap, hv.Hud(), hv.View((20, 20), target=gem))
    assert small.pick(*small.camera.to_scene(70, 50)) == gem
    minimap.visible = False
    assert small.pick(*small.camera.to_scene(70, 50)) == coin


def drag_between(scene, start, end):
    scene.input.move_pointer(*start, screen=True)
    scene.input.press("mouse_left")
    scene.step()
    scene.input.move_pointer(*end, screen=True)
    scene.step()
    return scene.input.drag


def test_a_drag_keeps_the_view_in_which_it_began(small):
    left = small.spawn(hv.Gob(None, 50, 50), hv.Hud(), hv.View((100, 100), x=900, zoom=2))
    small.spawn(hv.Gob(None, 150, 50), hv.Hud(), hv.View((100, 100), x=-900))
    drag = drag_between(small, (50, 50), (110, 70))
    assert (drag.start, drag.position) == ((900, 0), (930, 10))
    assert small.input.pointer == (-940, 20)
    small.despawn(left)
    small.step()
    assert small.input.drag.position == (-940, 20)


def test_a_drag_keeps_its_view_through_a_restore(small):
    split(small, x=-900)
    coin = small.spawn(hv.Gob(hv.box(10, 10), 1000, 0), hv.Pickable())
    drag_between(small, (50, 50), (60, 50))
    snapshot = small.snapshot()
    small.step(3)
    small.restore(snapshot)
    small.input.move_pointer(130, 50, screen=True)
    small.step()
    assert (small.input.drag.entity, small.input.drag.position) == (coin, (1080, 0))


def test_a_drag_from_outside_passes_over_a_view(small):
    small.spawn(hv.Gob(None, 150, 50), hv.Hud(), hv.View((40, 40), x=-900))
    assert drag_between(small, (20, 50), (150, 50)).position == (150, 50)


def test_a_target_holds_still_between_steps_and_may_go(small):
    hero = small.spawn(hv.Gob(hv.box(10, 10, GREEN), 500, 0), hv.Physics(vx=7))
    split(small, target=hero, background=BLUE)
    for _ in range(2):
        remember(small)
        small.step()
    assert box_of(capture(small, fraction=0.3), GREEN) == (145, 45, 155, 55)
    small.despawn(hero)
    assert box_of(shot(small), BLUE) == (100, 0, 200, 100)


def test_a_view_is_as_sharp_as_the_window(small):
    split(small)
    assert frames_of(small, scale=2)[0].quads.pictures[-1].texels == (200, 200)


def test_a_turned_camera_turns_the_scene_the_other_way(renderer, small):
    small.spawn(hv.Gob(hv.box(20, 10, RED), 130, 50))
    small.spawn(hv.Gob(hv.box(10, 10, GREEN), 100, 140))
    small.spawn(hv.Gob(hv.box(4, 4, BLUE), 2, 2), hv.Hud())
    small.camera.angle = math.pi / 2
    pixels = shot(small)
    assert box_of(pixels, RED) == (95, 10, 105, 30)
    assert box_of(pixels, GREEN) == (185, 45, 195, 55)
    assert box_of(pixels, BLUE) == (0, 0, 4, 4)
    assert small.camera.to_hud(130, 50) == pytest.approx((100, 20))
    assert small.camera.to_scene(100, 20) == pytest.approx((130, 50))
    assert small.camera.rect == pytest.approx((50, -50, 150, 150))


def test_the_cameras_turn_is_blended_between_steps_and_saved(small):
    small.spawn(hv.Gob(hv.box(20, 10), 100, 50))
    straight = small.snapshot()
    remember(small)
    small.step()
    small.camera.angle = 0.4
    [(x, y)] = frames_of(small, fraction=0.5)[0].quads.across
    assert math.atan2(y, x) == pytest.approx(-0.2)
    turned = small.snapshot()
    small.restore(straight)
    assert small.camera.angle == 0
    small.restore(turned)
    assert small.camera.angle == 0.4


def test_a_view_that_scrolls_is_blended_between_steps(small):
    small.spawn(hv.Gob(hv.box(10, 10, GREEN), 0, 0))
    inset = small.get(split(small), hv.View)
    remember(small)
    small.step()
    inset.x = 8
    assert box_of(capture(small, fraction=0.5), GREEN) == (141, 45, 151, 55)


def test_the_overlay_marks_and_inspects_through_a_view(small):
    small.spawn(hv.Gob(hv.box(20, 20), 30, 70), hv.Outline())
    entity = small.spawn(hv.Gob(hv.box(21, 21), 1000, 0), hv.Outline(), hv.Physics())
    split(small, x=5000)
    small.overlay.visible = True
    frame = frames_of(small)[0].quads
    assert not (frame.color == (0, 200, 255, 255)).all(axis=1).any()
    assert (frame.pictures[frame.index[0]].frame.quads.color == (*GREEN, 255)).all(
        axis=1
    ).sum() == 4
    assert small.overlay.inspect(50, 50) == entity


@pytest.mark.parametrize("scale", [1.004, 1.1667, 1.337])
def test_views_side_by_side_leave_no_gap_in_any_window(small, scale):
    small.spawn(hv.Gob(hv.box(200, 100), 100, 50))
    split(small)
    quads = frames_of(small, scale)[0].quads
    low, high = quads.bounds()
    assert len(quads) == 2
    assert high[0, 0] >= low[1, 0]
    assert high[1, 0] >= round(200 * scale)


@pytest.mark.parametrize(
    "follow",
    [
        {},
        {"lag_seconds": 0.2, "offset": (20, -8)},
        {"slack": (30, 10), "limits": (700, -200, 1130, 200)},
    ],
)
@pytest.mark.parametrize("shakes", ["none", "all", "own"])
def test_a_view_frames_the_scene_as_the_camera_does(follow, shakes):
    def film(viewed):
        with hv.Scene(size=(200, 100)) as scene:
            stars = hv.Gob(scene.assets.add("noise", noise(64, 64)), z=-1)
            scene.spawn(stars, hv.Parallax(0.5, repeat_x=True, repeat_y=True))
            hero = scene.spawn(hv.Gob(hv.box(11, 11, RED), 1000, 0), hv.Physics(vx=4.3, vy=1))
            view = None
            if viewed:
                inset = hv.View((200, 100), target=hero, zoom=2, **follow)
                view = scene.spawn(hv.Gob(None, 100, 50), hv.Hud(), inset)
            else:
                scene.camera.zoom = 2
                scene.camera.follow(hero, **follow)
            scene.get(hero, hv.Physics).vx = scene.get(hero, hv.Physics).vy = 0
            yield shot(scene), scene.camera.to_scene(30, 40)
            scene.step()
            scene.get(hero, hv.Physics).vx = 4.3
            if shakes != "none":
                scene.camera.shake(9, 0.5, view=view if shakes == "own" else None)
            for _ in range(3):
                for _ in range(8):
                    remember(scene)
                    scene.step()
                yield np.asarray(capture(scene, fraction=0.5)), scene.camera.to_scene(30, 40)
            scene.despawn(hero)
            scene.restore(scene.snapshot())
            scene.step()
            yield shot(scene), scene.camera.to_hud(1050, 9, view=view)

    for (seen, point), (expected, same) in zip(list(film(True)), list(film(False)), strict=True):
        assert point == pytest.approx(same)
        assert np.abs(seen.astype(int) - expected).max() <= 4


def test_a_small_view_shows_the_middle_of_what_the_camera_would(small):
    small.spawn(hv.Gob(hv.box(10, 10, RED), 100, 50), hv.Parallax(0))
    split(small, x=-700)
    assert box_of(shot(small)[:, 100:], RED) == (45, 45, 55, 55)


def test_the_pointer_picks_a_far_thing_where_its_own_view_draws_it(small):
    moon = small.spawn(hv.Gob(hv.box(10, 10, RED), 120, 50), hv.Parallax(0), hv.Pickable())
    split(small, x=1015)
    assert box_of(shot(small), RED) == (65, 45, 175, 55)
    for x, found in ((70, moon), (170, moon), (85, None), (155, None)):
        small.input.move_pointer(x, 50, screen=True)
        small.step()
        assert small.input.hovered == found


def test_a_view_hides_the_hud_beneath_it_from_the_pointer(small):
    gob = hv.Gob(hv.box(20, 20), 50, 50)
    card = small.spawn(gob, hv.Hud(), hv.Pickable())
    split(small)
    assert drag_between(small, (50, 50), (50, 50)).entity is None
    gob.z = 1
    assert small.input.hovered == card
