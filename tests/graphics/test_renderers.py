"""What both renderers must draw, and how closely they agree."""

import math
import random
import runpy
from pathlib import Path

import numpy as np
import pytest
from pictures import BLACK, BLUE, GREEN, RED, WHITE, box_of, noise, shot, use_renderer
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.components.picture import Region
from ecs_hyperview.graphics.opengl import renderer as opengl
from ecs_hyperview.systems.render.screen import capture


def test_an_empty_scene_is_its_background(renderer, tmp_path):
    image = hv.Scene(size=(31, 17), background=(10, 20, 30)).screenshot(tmp_path / "out.png")
    assert (image.size, image.getcolors()) == ((31, 17), [(31 * 17, (10, 20, 30))])
    assert Image.open(tmp_path / "out.png").tobytes() == image.tobytes()


@pytest.mark.parametrize(("x", "left"), [(50, 42), (50.49, 42), (50.5, 43), (49.5, 42), (9, 1)])
@pytest.mark.parametrize("smooth", [True, False])
def test_an_unturned_gob_matches_its_file_on_whole_pixels(renderer, small, x, left, smooth):
    image = noise(16, 11)
    # A turned Gob below puts the exact one in a bilinear run.
    small.spawn(hv.Gob(hv.box(5, 5), 150, 50, angle=1))
    small.spawn(hv.Gob(small.assets.add("a", image), x, 30.2, smooth=smooth))
    pixels = shot(small)[:, :100]
    assert box_of(pixels) == (left, 25, left + 16, 36)
    assert (pixels[25:36, left : left + 16] == np.asarray(image)).all()


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"flip_x": True}, np.fliplr),
        ({"flip_y": True}, np.flipud),
        ({"angle": math.pi / 2}, lambda a: np.rot90(a, -1)),
        ({"angle": math.pi / 2, "flip_x": True}, lambda a: np.rot90(np.fliplr(a), -1)),
        ({"scale": 3, "smooth": False}, lambda a: a.repeat(3, 0).repeat(3, 1)),
        ({"width": 14, "smooth": False}, lambda a: a.repeat(2, 1)),
    ],
)
def test_flips_quarter_turns_and_nearest_scaling_keep_every_pixel(
    renderer, small, fields, expected
):
    image = noise(7, 5)
    small.spawn(hv.Gob(small.assets.add("a", image), 50, 50, **fields))
    pixels = shot(small)
    left, top, right, bottom = box_of(pixels)
    assert np.array_equal(pixels[top:bottom, left:right], expected(np.asarray(image)))


def test_bilinear_sampling_follows_the_formula(renderer, small):
    ramp = Image.fromarray(np.array([[0, 200]], np.uint8))
    small.spawn(hv.Gob(small.assets.add("a", ramp), anchor=(0, 0), scale=20))
    expected = np.interp(np.arange(40) + 0.5, [10, 30], [0, 200])
    assert np.abs(shot(small)[10, :40, 0] - expected).max() <= 2


def test_a_positive_angle_turns_clockwise_about_the_anchor(renderer, small):
    small.spawn(hv.Gob(hv.box(60, 6, RED), 100, 30, anchor=(0, 0.5), angle=math.radians(30)))
    pixels = shot(small)
    assert tuple(pixels[30 + 25, 100 + 43]) == RED
    assert (pixels == RED).all(axis=2).sum() == pytest.approx(360, abs=6)


def test_larger_z_is_on_top_and_ties_go_to_the_later_entity(renderer, small):
    small.spawn(hv.Gob(hv.box(10, 10, RED), 20, 20, z=1e9 + 1))
    small.spawn(hv.Gob(hv.box(20, 20, GREEN), 20, 20, z=1e9))
    for color in (RED, GREEN) * 20 + (BLUE,):
        small.spawn(hv.Gob(hv.box(30, 30, color), 20, 20, z=-5))
    assert [tuple(shot(small)[20, x]) for x in (20, 28, 33)] == [RED, GREEN, BLUE]


def test_tint_and_opacity_multiply(renderer):
    scene = hv.Scene(size=(20, 20), background=(0, 0, 200))
    scene.spawn(hv.Gob(hv.box(40, 40, (200, 100, 0)), tint=(255, 128, 255), opacity=0.25))
    assert tuple(shot(scene)[5, 5]) == pytest.approx((50, 12.5, 150), abs=1.01)


def test_what_is_hidden_or_has_no_area_is_not_drawn(renderer, small):
    for fields in (
        {"visible": False},
        {"scale": 0},
        {"width": 0},
        {"opacity": 0},
        {"scale": 1e-200},
    ):
        small.spawn(hv.Gob(hv.box(20, 20), 50, 50, **fields))
    small.spawn(hv.Gob(None, 50, 50, width=20, height=20))
    small.spawn(hv.Gob(hv.box(20, 20), 50, 50, z=500), hv.Perspective())
    small.spawn(hv.Gob(small.assets.add("clear", Image.new("RGBA", (9, 9))), 50, 50))
    assert box_of(shot(small)) is None


def test_perspective_scales_about_the_anchor(renderer, small):
    small.spawn(hv.Gob(hv.box(10, 10), 50, 50, z=250, anchor=(0, 0)), hv.Perspective())
    assert box_of(shot(small)) == (50, 50, 70, 70)


def test_transparent_margins_leave_no_dark_fringe(renderer):
    image = Image.new("RGBA", (16, 16), (0, 0, 0, 0))
    image.paste((*WHITE, 255), (4, 4, 12, 12))
    scene = hv.Scene(size=(100, 100), background=WHITE)
    scene.spawn(hv.Gob(scene.assets.add("a", image), 50, 50, angle=0.4, scale=4.3))
    assert shot(scene).min() >= 254


@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("zoom", [1.37, 0.61, 2.5])
def test_tiles_from_one_sheet_show_no_seam_and_no_neighbour(renderer, small, zoom, smooth):
    sheet = Image.new("RGB", (30, 30), RED)
    sheet.paste(GREEN, (10, 10, 20, 20))
    name = small.assets.add("sheet", sheet)
    small.spawn(hv.Gob(name, 100, 50, z=-1))
    # Half transparent, so that a pixel drawn twice shows as well as one missed.
    tile = Region(name, 10, 10, 10, 10)
    for x in range(-80, 290, 10):
        for y in range(-50, 160, 10):
            small.spawn(hv.Gob(tile, x, y, smooth=smooth, opacity=0.5))
    small.screenshot()
    small.despawn(1)
    small.camera.zoom = zoom
    for small.camera.x in (100, 100.5, 103.21):
        [(_, color)] = small.screenshot().getcolors()
        assert color == (0, 128, 0)


def test_an_image_larger_than_any_texture_is_exact(renderer):
    image = noise(20_000, 12)
    scene = hv.Scene(size=(4500, 12))
    scene.spawn(hv.Gob(scene.assets.add("wide", image), -15_000, 0, anchor=(0, 0)))
    assert (shot(scene) == np.asarray(image)[:, 15_000:19_500]).all()


def test_a_turned_image_larger_than_the_atlas_has_no_crack(renderer, small):
    name = small.assets.add("big", Image.new("RGB", (2200, 2200), GREEN))
    small.spawn(hv.Gob(name, 100, 50, anchor=(0.93, 0.93), angle=0.3, opacity=0.5))
    assert small.screenshot().getcolors() == [(20_000, (0, 128, 0))]


def test_huge_sizes_and_far_places_stay_sharp(renderer, small):
    small.camera.x += 1e9
    small.spawn(hv.Gob(hv.box(4e9, 4e9, BLUE), 1e9 + 60, 30, anchor=(1, 1)))
    small.spawn(hv.Gob(hv.box(10, 10, RED), 1e9 + 100, 50))
    small.spawn(hv.Gob(hv.box(10, 10), 1e30, -1e30))
    pixels = shot(small)
    assert (box_of(pixels, BLUE), box_of(pixels, RED)) == ((0, 0, 60, 30), (95, 45, 105, 55))


def test_a_transparent_capture_is_true_source_over(renderer, small):
    small.spawn(hv.Gob(hv.box(20, 20, (*RED, 128)), 10, 10))
    small.spawn(hv.Gob(hv.box(10, 10, (*BLUE, 128)), 5, 5))
    image = capture(small, transparent=True)
    assert image.getpixel((50, 50))[3] == 0
    assert image.getpixel((15, 15)) == pytest.approx((255, 0, 0, 128), abs=1)
    assert image.getpixel((5, 5)) == pytest.approx((85, 0, 170, 192), abs=2)


def test_a_scene_can_be_captured_over_another(renderer, small):
    game = hv.Scene(size=(200, 100), background=BLUE)
    game.spawn(hv.Gob(hv.box(20, 20, RED), 50, 50, z=9))
    small.spawn(hv.Gob(hv.box(10, 10, BLACK), 50, 50))
    image = capture(small, below=[game])
    assert [image.getpixel((x, 50)) for x in (50, 58, 70)] == [BLACK, RED, BLUE]


def blob(seed):
    """Noise with a soft, round edge."""
    image = noise(40, 30, seed).convert("RGBA")
    fade = Image.radial_gradient("L").resize(image.size)
    image.putalpha(fade.point(lambda value: min(255, max(0, 5 * (170 - value)))))
    return image


@pytest.mark.parametrize("seed", range(4))
def test_the_renderers_agree_to_the_documented_tolerance(monkeypatch, seed):
    chance = random.Random(seed)
    scene = hv.Scene(size=(320, 240), background=(30, 40, 50))
    images = [scene.assets.add(str(n), blob(n)) for n in range(3)]
    images += [scene.assets.add("noise", noise(20, 20)), hv.box(30, 8, RED), hv.disc(12, GREEN)]
    for _ in range(120):
        gob = hv.Gob(chance.choice(images), chance.uniform(0, 320), chance.uniform(0, 240))
        gob.z, gob.flip_x, gob.smooth = (
            chance.random(),
            chance.random() < 0.5,
            chance.random() < 0.7,
        )
        gob.angle, gob.scale = (
            chance.choice([0, chance.uniform(0, 7)]),
            chance.choice([1, 0.6, 2.3]),
        )
        gob.tint, gob.opacity = chance.choice([WHITE, (255, 140, 20)]), chance.choice([1, 0.6])
        scene.spawn(gob)
    scene.label("Score 120", 10, 10, stroke=2)
    scene.burst(160, 120, 80, additive=True, colors=["gold", "red"])
    scene.step(10)
    scene.camera.zoom = (1, 1.37)[seed % 2]
    use_renderer(monkeypatch, "opengl")
    first = shot(scene)
    use_renderer(monkeypatch, "pillow")
    difference = np.abs(first - shot(scene))
    assert (difference.max(axis=2) <= 4).mean() >= 0.99
    assert difference.mean() < 1


def test_a_timed_frame_really_draws(monkeypatch, small):
    use_renderer(monkeypatch, "opengl")
    small.spawn(hv.Gob(hv.box(9, 9), 50, 50))
    drawn = []
    monkeypatch.setattr(opengl.GlRenderer, "rasterise", lambda *call: drawn.append(call))
    time_frame = runpy.run_path(Path(__file__).parents[2] / "benchmarks/frame_time.py")[
        "time_frame"
    ]
    assert min(time_frame(small)) >= 0
    assert len(drawn) == 1


def test_real_sprites_match_pillows_own_compositing(renderer, shared_data):
    for path in sorted((shared_data / "kenney").glob("*/*.png")):
        image = Image.open(path).convert("RGBA")
        scene = hv.Scene(size=image.size, background=(40, 90, 200))
        scene.spawn(hv.Gob(path, image.width / 2, image.height / 2))
        expected = Image.alpha_composite(Image.new("RGBA", image.size, (40, 90, 200)), image)
        difference = np.abs(shot(scene) - np.asarray(expected)[..., :3])
        assert difference.max() <= 1
        assert not difference[np.isin(np.asarray(image)[..., 3], (0, 255))].any()
