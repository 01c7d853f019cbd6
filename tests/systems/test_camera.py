import json
import math

import pytest
from pictures import BLUE, GREEN, RED, box_of, noise, shot
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.systems.render.screen import frames_of, viewport_of, window_to_hud


def test_the_camera_starts_on_the_scene(small):
    assert small.camera.rect == (0, 0, 200, 100)


def test_moving_and_zooming_leave_the_hud_alone(renderer, small):
    small.spawn(hv.Gob(hv.box(20, 20, GREEN), 90, 40, z=-9), hv.Hud())
    small.spawn(hv.Gob(hv.box(10, 10, RED), 505, 300, z=9))
    small.camera.x, small.camera.y, small.camera.zoom = 500, 300, 3
    pixels = shot(small)
    assert (box_of(pixels, RED), box_of(pixels, GREEN)) == ((100, 35, 130, 65), (80, 30, 100, 50))
    assert small.camera.to_hud(505, 300) == pytest.approx((115, 50))
    assert small.camera.to_scene(115, 50) == pytest.approx((505, 300))


def test_a_followed_gob_holds_still_in_the_middle(renderer, small):
    gob = hv.Gob(small.assets.add("a", noise(10, 10)), 700.3, -40)
    small.camera.follow(small.spawn(gob, hv.Physics(vx=0.37, vy=1.5)))
    for _ in range(6):
        assert box_of(shot(small)) == (95, 45, 105, 55)
        small.step()
    assert (small.camera.x, small.camera.y) == (gob.x, gob.y)


def test_lag_slack_and_offset(small):
    gob = hv.Gob()
    entity = small.spawn(gob)
    small.camera.follow(entity, lag_seconds=0.5, slack=(20, 30), offset=(0, -10))
    gob.x, gob.y = 120, 25
    small.step(30)
    assert (small.camera.x, small.camera.y) == pytest.approx((100 * (1 - 1 / math.e), -10))
    small.despawn(entity)
    small.step(30)
    assert small.camera.x == pytest.approx(100 * (1 - 1 / math.e))


def test_limits_hold_the_view_and_centre_one_that_is_too_large(small):
    small.camera.follow(small.spawn(hv.Gob(None, 990, 5)), limits=(0, 0, 1000, 60))
    assert small.camera.rect == (800, -20, 1000, 80)
    small.camera.zoom = 2
    small.step()
    assert small.camera.rect == (900, 0, 1000, 50)


def test_a_shake_fades_to_nothing_and_leaves_chance_alone(small):
    before = small.random.getstate()
    small.camera.shake(10, seconds=10 / 60)
    small.camera.shake(1, seconds=5)
    throws = []
    for _ in range(12):
        throws.append(math.hypot(*small.camera.rect[:2]))
        small.step()
    assert throws == pytest.approx([10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0])
    assert (small.camera.x, small.random.getstate()) == (100, before)


@pytest.mark.parametrize(
    ("name", "value"), [("zoom", 0), ("x", math.nan), ("y", "3"), ("limits", (5, 0, 1, 9))]
)
def test_a_bad_value_is_refused_as_it_is_written(small, name, value):
    with pytest.raises(ValueError, match=f"camera's {name}"):
        setattr(small.camera, name, value)
    assert small.camera.rect == (0, 0, 200, 100)


def test_a_refused_follow_changes_nothing(small):
    with pytest.raises(KeyError):
        small.camera.follow(99)
    with pytest.raises(ValueError, match="lag_seconds"):
        small.camera.follow(small.spawn(hv.Gob()), lag_seconds=-1)
    assert small.camera.target is None


def test_the_state_survives_json(small):
    small.camera.follow(small.spawn(hv.Gob(None, 400, 7)), limits=(0, 0, 450, 900))
    small.camera.shake()
    other = hv.Scene(size=(200, 100))
    other.camera.load_state(json.loads(json.dumps(small.camera.save_state())))
    assert (other.camera.rect, other.camera.target) == (small.camera.rect, 1)


def test_parallax_takes_a_share_of_the_scrolling(renderer, small):
    small.spawn(hv.Gob(hv.box(10, 10, RED), 100, 50), hv.Parallax(0))
    small.spawn(hv.Gob(hv.box(10, 10, BLUE), 100, 50), hv.Parallax(0.1, y=0.5))
    small.camera.x, small.camera.y = 600, 90
    pixels = shot(small)
    assert (box_of(pixels, RED), box_of(pixels, BLUE)) == ((95, 45, 105, 55), (45, 25, 55, 35))


def test_a_repeating_picture_fills_the_view(renderer, small):
    image = noise(30, 20)
    gob = hv.Gob(small.assets.add("a", image), 0, 10, anchor=(0, 0))
    small.spawn(gob, hv.Parallax(0.5, repeat_x=True))
    small.camera.x += 2 * 3007
    pixels = shot(small)
    assert box_of(pixels) == (0, 10, 200, 30)
    assert [tuple(p) for p in pixels[10]] == [image.getpixel(((x + 7) % 30, 0)) for x in range(200)]


def test_pixel_art_never_blends(renderer, small):
    small.spawn(hv.Gob(small.assets.add("a", noise(4, 4)), 100, 50, angle=0.5))
    small.camera.zoom, small.camera.pixel_art = 7.3, True
    assert len(small.screenshot().getcolors()) == 17


def test_only_what_is_in_view_reaches_a_renderer(small):
    for x in range(-5000, 5000, 50):
        small.spawn(hv.Gob(hv.box(10, 10), x + 25, 50))
    small.spawn(hv.Gob(hv.box(10, 1), -900, 50, anchor=(-95, 0)))
    assert len(frames_of(small)[0].quads) == 5


@pytest.mark.parametrize(
    ("window", "pixel_art", "expected"),
    [
        ((400, 200), False, (0, 0, 400, 200)),
        ((500, 500), False, (0, 125, 500, 250)),
        ((900, 150), False, (300, 0, 300, 150)),
        ((500, 500), True, (50, 150, 400, 200)),
        ((100, 100), True, (0, 25, 100, 50)),
    ],
)
def test_letterboxing(small, window, pixel_art, expected):
    small.camera.pixel_art = pixel_art
    viewport = viewport_of(small, window)
    left, top, width, height = expected
    assert (viewport.left, viewport.top, viewport.width, viewport.height) == expected
    assert window_to_hud(small, left + width, top + height, window) == (200, 100)


def test_a_point_of_a_resized_window_under_a_zoomed_camera(small):
    small.camera.x, small.camera.zoom = 300, 4
    on_hud = window_to_hud(small, 700, 520, (1000, 1000))
    assert small.camera.to_scene(*on_hud) == pytest.approx((310, 51))


@pytest.mark.parametrize("side", [15, 16])
@pytest.mark.parametrize(("anchor", "offset"), [(0.5, 0), (0.3, 0), (0.5, 0.4), (0, 7.5)])
def test_a_followed_sprite_holds_still_on_screen(small, side, anchor, offset):
    small.assets.add("square", Image.new("RGB", (side, side), "white"))
    gob = hv.Gob("square", anchor=(anchor, anchor))
    small.camera.follow(small.spawn(gob, hv.Physics(vx=1.5, vy=-0.7)), offset=(offset, offset))
    boxes = set()
    for _ in range(12):
        small.step()
        boxes.add(box_of(shot(small)))
    assert len(boxes) == 1
