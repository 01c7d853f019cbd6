import numpy as np
import pytest
from pictures import shot
from PIL import Image

import ecs_hyperview as hv


def stripes(scene, period):
    row = (np.arange(256) // period % 2 * 255).astype(np.uint8)
    return scene.assets.add("stripes", Image.fromarray(np.tile(row, (256, 1))))


@pytest.mark.parametrize("scale", [0.07, 0.13, 0.3, 0.45])
def test_fine_stripes_drawn_small_are_a_steady_grey(renderer, small, scale):
    gob = hv.Gob(stripes(small, 1), 100, 50, scale=scale)
    small.spawn(gob)
    for gob.x in (100, 100.3, 100.6):
        assert np.abs(shot(small)[45:55, 95:105] - 127.5).max() <= 1


@pytest.mark.parametrize("look", [{"scale": 0.55}, {"scale": 0.3, "smooth": False}, {"height": 20}])
def test_detail_is_kept_from_half_size_up_and_for_nearest_sampling(renderer, small, look):
    small.spawn(hv.Gob(stripes(small, 1), 100, 50, **look))
    assert np.ptp(shot(small)[50, 90:110]) > 200


def test_a_small_picture_takes_no_colour_from_neighbours_or_clear_pixels(renderer, small):
    pixels = np.full((99, 99, 4), (255, 0, 0, 0), np.uint8)
    pixels[10:, 10:] = (0, 255, 0, 255)
    small.assets.add("green", Image.fromarray(pixels))
    for number, name in enumerate("abc"):
        small.assets.add(name, Image.new("RGB", (99, 99), "red"))
        small.spawn(hv.Gob(name, 20 + 30 * number, 10, scale=0.06))
        small.spawn(hv.Gob("green", 20 + 30 * number, 70, scale=0.06, angle=number))
    assert shot(small)[50:].max(axis=(0, 1)).tolist() == [0, 255, 0]
