"""Tiled's rarer objects and tilesets come out whole."""

import base64
import io

import numpy as np
import pytest
from pictures import shot
from PIL import Image
from tiled_maps import (
    H,
    layer,
    objects,
    properties,
    read,
    shaped_tile,
    sheet,
    sheet_pixels,
    tag,
    write_map,
)

import ecs_hyperview as hv


def again(scene):
    loaded = hv.Scene(size=(64, 64), background=(0, 0, 0))
    loaded.restore(scene.snapshot())
    return loaded


@pytest.mark.parametrize(
    ("flip", "solid"), [(0, [1, 3, 5, 7, 29, 31]), (H, [1, 3, 25, 27, 29, 31])]
)
def test_separate_collision_shapes_leave_their_gap_open(tmp_path, scene, flip, solid):
    posts = tag("object", width=4, height=16), tag("object", x=14, width=2, height=16)
    gate = tag("object", properties(solid=True), gid=1 | flip, y=32, width=32, height=32)
    scene.load_map(write_map(tmp_path, sheet(shaped_tile(0, *posts)), objects(gate)))
    for each in (scene, again(scene)):
        assert [x for x in range(1, 32, 2) if each.raycast((x, -10), (x, 50))] == solid


@pytest.mark.parametrize(
    ("halign", "valign", "quarter"), [("left", "top", (0, 0)), ("right", "bottom", (1, 1))]
)
def test_a_text_object_is_drawn_where_it_is_aligned(tmp_path, halign, valign, quarter):
    text = tag("text", "Hi", color="#00ff00", halign=halign, valign=valign)
    scene = hv.Scene(size=(64, 64), background=(0, 0, 0))
    scene.load_map(write_map(tmp_path, objects(tag("object", text, width=64, height=64))))
    pixels = np.asarray(shot(scene))
    assert {tuple(at) for at in np.argwhere(pixels[..., 1]) // 32} == {quarter}
    assert not pixels[..., 0].any()


def test_an_embedded_image_is_drawn_and_saved(tmp_path):
    Image.fromarray(sheet_pixels()).save(file := io.BytesIO(), "PNG")
    data = tag("data", base64.encodebytes(file.getvalue()).decode(), encoding="base64")
    tiles = tag(
        "tileset", tag("image", data, format="png"), firstgid=1, tilewidth=16, tileheight=16
    )
    scene = hv.Scene(size=(64, 64), background=(0, 0, 0))
    scene.load_map(write_map(tmp_path, tiles, layer([[2]])))
    for each in (scene, again(scene)):
        assert np.array_equal(np.asarray(shot(each))[:16, :16, :3], sheet_pixels()[:16, 16:32, :3])


def test_a_wang_set_from_before_tiled_1_5_is_read(tmp_path):
    colors = [tag("wangedgecolor", name="road")]
    colors += [tag("wangcornercolor", name=name) for name in ("grass", "sand")]
    marked = tag("wangtile", tileid=3, wangid="0x10101021")
    plan = read(write_map(tmp_path, sheet(tag("wangsets", tag("wangset", *colors, marked)))))
    (found,) = plan.tilesets[0].wang_sets
    assert found.terrains == ("road", "grass", "sand")
    assert found.marks == ((3, (1, 3, 0, 2, 0, 2, 0, 2)),)
