import math

import numpy as np
import pytest
import shapely
from pictures import GREEN, RED, WHITE, box_of, shot
from PIL import Image
from tiled_maps import layer, sheet, sheet_pixels, write_map

import ecs_hyperview as hv

BEHIND, FRONT = np.array([200, 100, 40]), np.array([100, 200, 50])
MIXED = {
    "normal": FRONT,
    "add": BEHIND + FRONT,
    "multiply": BEHIND * FRONT / 255,
    "screen": 255 - (255 - BEHIND) * (255 - FRONT) / 255,
}


@pytest.mark.parametrize("blend", MIXED)
@pytest.mark.parametrize("opacity", [1, 0.4])
def test_blend_modes(renderer, small, blend, opacity):
    small.background, color = tuple(BEHIND.tolist()), tuple(FRONT.tolist())
    small.spawn(hv.Gob(hv.box(20, 20, color), 20, 50, opacity=opacity), hv.Material(blend))
    spray = hv.Emitter(1, image=hv.box(9, 9, color), speed=0, size=20, opacity=opacity, owed=1)
    source = small.spawn(hv.Gob(None, 60, 50), spray, hv.Material(blend, flash=1))
    small.step()
    small.despawn(source)
    small.restore(small.snapshot())
    small.resource(hv.Canvas).circle(100, 50, 9, (*color, round(255 * opacity)), blend=blend)
    expected = np.minimum(BEHIND + (MIXED[blend] - BEHIND) * opacity, 255)
    pixels = shot(small)
    assert np.abs(pixels[50, (20, 60, 100)] - expected).max() <= 1.5
    assert (pixels[0, 0] == BEHIND).all()


def test_a_tile_layer_takes_its_material(renderer, small, tmp_path):
    small.background = (0, 255, 0)
    (entity,) = small.load_map(write_map(tmp_path, sheet(), layer([[1]]))).entities
    small.add(entity, hv.Material("multiply"))
    assert np.array_equal(shot(small)[:16, :16], sheet_pixels()[:16, :16, :3] * (0, 1, 0))


def test_a_flash_mixes_the_colour_and_keeps_the_alpha(renderer, small):
    image = Image.new("RGBA", (30, 10))
    image.paste((200, 0, 100, 255), (0, 0, 10, 10))
    image.paste((200, 0, 100, 128), (10, 0, 20, 10))
    material = hv.Material(flash=0.5, flash_color=(0, 200, 100))
    small.spawn(hv.Gob(small.assets.add("a", image), 15, 50), material, hv.Bar(1, color=RED))
    small.spawn(hv.Gob("a", 115, 50))
    pixels = shot(small)
    expected = [(100, 100, 100), (50, 50, 50), (0, 0, 0), (200, 0, 100)]
    assert np.abs(pixels[50, (5, 15, 25, 105)] - expected).max() <= 1
    assert box_of(pixels, RED)
    material.flash = 0
    assert shot(small)[50, 5].tolist() == [200, 0, 100]


def test_a_burst_does_not_take_the_next_entitys_material(small):
    small.burst(50, 50, 1, image=hv.box(9, 9, RED), speed=0, size=20, opacity=1)
    small.spawn(hv.Gob(), hv.Material("multiply"))
    small.step()
    assert tuple(shot(small)[50, 50]) == RED


@pytest.mark.parametrize(("scale", "angle"), [(1, 0), (2, 0), (1.5, 0.6)])
def test_a_rim_follows_the_shape_at_its_width(renderer, small, scale, angle):
    image = Image.new("RGBA", (30, 30))
    image.paste((*RED, 255), (0, 0, 10, 30))
    image.paste((*RED, 255), (0, 20, 30, 30))
    gob = hv.Gob(small.assets.add("ell", image), 100, 50, scale=scale, angle=angle, smooth=False)
    entity = small.spawn(gob, hv.Outline(), hv.Material(rim=4, rim_color=GREEN))
    ys, xs = np.mgrid[:100, :200] + 0.5
    away = shapely.distance(small.outline(entity), shapely.points(xs, ys))
    pixels = shot(small)
    assert (pixels[away == 0] == RED).all(axis=1).mean() > 0.99
    assert (pixels[(away > 0.1) & (away < 2.9)] == GREEN).all()
    assert not pixels[away > 5].any()


def test_a_rim_round_a_plain_box_is_exact_and_fades_with_it(renderer, small):
    small.spawn(hv.Gob(hv.box(20, 10, RED), 50, 50), hv.Material(rim=2))
    small.spawn(hv.Gob(hv.box(20, 10, RED), 150, 50, opacity=0.5), hv.Material(rim=2))
    pixels = shot(small)
    assert box_of(pixels[:, :100]) == box_of(pixels, WHITE) == (38, 43, 62, 57)
    assert np.abs(pixels[50, (138, 150)] - [(128, 128, 128), (128, 0, 0)]).max() <= 1


@pytest.mark.parametrize(
    "bad",
    [{"blend": "mix"}, {"flash": 2}, {"rim": -1}, {"shader": 3}, {"uniforms": {"a": math.nan}}],
)
def test_a_bad_field_is_refused_at_spawn_and_in_a_frame(small, bad):
    [(name, value)] = bad.items()
    with pytest.raises(ValueError, match=f"Material.{name}"):
        small.spawn(hv.Gob(), hv.Material(**bad))
    material = hv.Material()
    small.spawn(hv.Gob(hv.box(5, 5), 9, 9), material)
    small.screenshot()
    setattr(material, name, value)
    with pytest.raises(ValueError, match=f"Material.{name}"):
        small.screenshot()


@pytest.mark.parametrize("words", ["", " ", "\n"])
def test_a_label_without_ink_has_no_rim(renderer, small, words):
    small.spawn(hv.Gob(None, 50, 50), hv.Text(words), hv.Material(rim=2))
    assert not shot(small).any()
