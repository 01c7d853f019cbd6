import math
import random
from dataclasses import dataclass

import numpy as np
import pytest
import shapely
from pictures import BLACK, RED, WHITE, shot, use_renderer
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.lighting import Casters
from ecs_hyperview.systems.render import capture

YS, XS = np.mgrid[:100, :200] + 0.5
FAR = 10_000
"""A radius with which a light is in full all over the picture."""


@pytest.fixture
def dark(small):
    small.background = WHITE
    small.add_resource(hv.Lighting(BLACK, detail=1))
    return small


def light(scene, x, y, radius=FAR, **look):
    return scene.spawn(hv.Gob(None, x, y, angle=look.pop("angle", 0)), hv.Light(radius, **look))


def red_at(scene, *points):
    pixels = shot(scene)
    return [pixels[y, x, 0] for x, y in points]


def test_a_lit_pixel_is_its_colour_times_ambient_plus_each_lights_share(renderer, small):
    color = np.array([100, 200, 60])
    small.spawn(hv.Gob(hv.box(200, 100, tuple(color.tolist())), 100, 50))
    small.add_resource(hv.Lighting())
    light(small, 70, 50, 60, intensity=2)
    light(small, 120, 40, 90, color=(255, 0, 128))
    first, second = (
        np.maximum(1 - ((XS - x) ** 2 + (YS - y) ** 2) / radius**2, 0)[..., None] ** 2
        for x, y, radius in ((70, 50, 60), (120, 40, 90))
    )
    expected = np.minimum(color * (40 / 255 + 2 * first + second * (1, 0, 128 / 255)), 255)
    assert np.abs(shot(small) - expected)[1:-1, 1:-1].max() <= 2


def test_the_hud_and_unlit_things_keep_their_colours_and_their_order(renderer, dark):
    dark.spawn(hv.Gob(hv.box(9, 9, RED), 10, 50), hv.Hud())
    dark.spawn(hv.Gob(hv.box(30, 9, RED), 50, 50), hv.Material(lit=False))
    dark.spawn(hv.Gob(hv.box(9, 9, RED), 60, 50))
    dark.resource(hv.Canvas).circle(100, 50, 5, RED, lit=False)
    dark.resource(hv.Canvas).circle(120, 50, 5, RED)
    assert red_at(dark, *((x, 50) for x in (10, 40, 60, 100, 120, 190))) == [255, 255, 0, 255, 0, 0]


def test_without_the_resource_lights_do_nothing_and_it_is_saved(small):
    small.background = (90, 90, 90)
    light(small, 9, 9, 5)
    unlit = small.snapshot()
    small.add_resource(hv.Lighting((51, 51, 51)))
    lit = small.snapshot()
    small.restore(unlit)
    assert (shot(small) == 90).all()
    small.restore(lit)
    assert red_at(small, (100, 50)) == [18]


def test_a_cone_points_along_its_gob(renderer, dark):
    light(dark, 100, 10, cone=math.pi / 2, angle=math.pi / 2)
    assert red_at(dark, (100, 60), (140, 60), (160, 60), (100, 2), (40, 60)) == [255, 255, 0, 0, 0]


@pytest.mark.parametrize("seed", range(4))
def test_a_pixel_is_dark_when_its_ray_has_come_out_of_an_outline(renderer, dark, seed):
    chance, image = random.Random(seed), Image.new("RGBA", (24, 24))
    image.paste((255,) * 4, (0, 0, 6, 24))
    image.paste((255,) * 4, (0, 18, 24, 24))
    dark.assets.add("ell", image)
    shapes = []
    for x, y in ((30, 25), (60, 75), (100, 18), (140, 80), (170, 35)):
        gob = hv.Gob("ell", x, y, angle=chance.uniform(0, 7), flip_x=chance.random() < 0.5)
        entity = dark.spawn(gob, hv.Occluder(), hv.Outline())
        shapes.append(dark.outline(entity))
        dark.remove(entity, hv.Outline)
    source, solid = (chance.uniform(90, 110), 50), shapely.union_all(shapes)
    light(dark, *source, 400, intensity=2, softness=0)
    ends = np.stack([XS, YS], axis=2)[::2, ::2]
    rays = shapely.linestrings(np.stack([np.broadcast_to(source, ends.shape), ends], axis=2))
    red, outside = shot(dark)[::2, ::2, 0], ~shapely.contains_xy(solid.buffer(1.5), *ends.T).T
    hidden = shapely.intersects(rays, solid.buffer(-1.2)) & outside
    assert hidden.sum() > 200
    assert (red[hidden] == 0).all()
    assert (red[~shapely.intersects(rays, solid.buffer(1.2))] == 255).all()


def test_a_shadows_edge_is_half_lit_and_as_soft_as_asked(renderer, dark):
    dark.spawn(hv.Gob(hv.box(10, 50), 50, 75), hv.Occluder())
    light(dark, 0, 50, softness=0.2)
    column = shot(dark)[:, 150, 0]
    assert (column[49] + column[50]) / 2 == pytest.approx(127.5, abs=3)
    assert (np.diff(column) <= 0).all()
    assert ((column > 0) & (column < 255)).sum() == pytest.approx(0.2 * 150, abs=6)


def test_an_occluder_is_lit_throughout_and_a_wall_to_its_depth(renderer, dark):
    occluder = hv.Occluder()
    dark.spawn(hv.Gob(hv.box(40, 100), 100, 50), occluder)
    light(dark, 10, 50)
    points = (85, 50), (95, 50), (115, 50), (125, 50), (88, 90)
    assert red_at(dark, *points) == [255, 255, 255, 0, 255]
    occluder.depth = 10
    assert red_at(dark, *points) == [255, 0, 0, 0, 255]


def test_a_light_is_not_trapped_in_what_carries_it(dark):
    dark.spawn(hv.Gob(hv.box(20, 20), 100, 50), hv.Occluder(depth=1), hv.Light(FAR, color="lime"))
    dark.spawn(hv.Gob(hv.box(20, 20), 30, 20), hv.Occluder())
    light(dark, 32, 20, color=RED)
    assert shot(dark)[2, 100].tolist() == [255, 255, 0]


def test_what_is_out_of_view_still_shines_and_shades(dark):
    dark.spawn(hv.Gob(hv.box(10, 20), -300, 50), hv.Occluder())
    dark.spawn(
        hv.Gob(None, 5000, 0), hv.Occluder(), hv.Outline([(-5200, 2), (-5100, 2), (-5100, -90)])
    )
    light(dark, -600, 50, softness=0)
    assert red_at(dark, (100, 50), (100, 95)) == [0, pytest.approx(252, abs=1)]


def test_a_shadow_follows_every_change(dark):
    lamp, gob = dark.get(light(dark, 10, 50), hv.Light), hv.Gob(hv.box(10, 10), 50, 50)
    entity, outline = dark.spawn(gob, hv.Occluder()), hv.Outline([(0, 0), (9, 0), (9, 2)])
    solid = Image.new("RGBA", (10, 10), "white")
    corner = Image.new("RGBA", (10, 10))
    corner.paste(solid, (0, -8))
    changes = [
        (lambda: None, 0),
        (lambda: setattr(gob, "y", 80), 255),
        (lambda: setattr(gob, "scale", 7), 0),
        (lambda: setattr(gob, "visible", False), 255),
        (lambda: dark.add(entity, hv.Gob(dark.assets.add("a", solid), 50, 50)), 0),
        (lambda: dark.assets.add("a", corner), 255),
        (lambda: dark.assets.add("a", solid), 0),
        (lambda: dark.add(entity, outline), 255),
        (lambda: outline.points.append((0, 30)), 0),
        (lambda: outline.points.pop(), 255),
        (lambda: dark.remove(entity, hv.Outline), 0),
        (lambda: setattr(lamp, "shadows", False), 255),
        (lambda: setattr(lamp, "shadows", True), 0),
        (lambda: dark.remove(entity, hv.Occluder), 255),
    ]
    for number, (change, expected) in enumerate(changes):
        change()
        assert red_at(dark, (150, 50)) == [expected], number


def test_another_kind_of_component_can_cast_shadows(dark):
    @dataclass
    class Rock:
        pass

    dark.resource(Casters).add_kind(Rock, depth=2)
    dark.spawn(hv.Gob(hv.box(20, 20), 50, 50), Rock())
    light(dark, 10, 50)
    assert red_at(dark, (40, 50), (50, 50), (150, 50)) == [255, 0, 0]


def test_still_occluders_are_not_measured_again_and_far_ones_never_meet_a_light(dark, monkeypatch):
    for number in range(50):
        dark.spawn(hv.Gob(hv.box(9, 9), 50 + 1000 * number, 50), hv.Occluder())
    light(dark, 10, 50, 100)
    dark.screenshot()
    counts, near = [], Casters.near
    monkeypatch.setattr(Outlines, "fit", None)
    monkeypatch.setattr(Casters, "near", lambda *a: counts.append(near(*a)) or counts[-1])
    dark.screenshot()
    assert [len(found.entities) for found in counts] == [1]


@pytest.mark.parametrize("seed", range(2))
def test_the_renderers_agree(monkeypatch, seed):
    chance, scene = random.Random(seed), hv.Scene(size=(241, 161), background=(150, 160, 170))
    canvas = scene.resource(hv.Canvas)
    scene.add_resource(hv.Lighting())
    for blend in ("normal", "add", "multiply", "screen") * 3:
        x, y, angle = chance.uniform(0, 240), chance.uniform(0, 160), chance.uniform(0, 7)
        material = hv.Material(blend, flash=chance.choice((0, 0.5)), rim=chance.choice((0, 2)))
        scene.spawn(hv.Gob(hv.disc(9, "peru"), x, y, angle=angle), hv.Occluder(), material)
        canvas.arc(y, x, 20, 0, angle, (0, 200, 90, 200), width=3, blend=blend)
        canvas.polygon([(x, y), (y, x), (y + 9, x + 20)], (200, 0, 90, 90))
    for color in ("gold", "blue", "white"):
        light(scene, chance.uniform(0, 240), 80, 120, color=color, cone=chance.choice((2, 7)))
    scene.spawn(hv.Gob(None, 200, 30), hv.Hud(), hv.View((60, 40), x=120, y=80, zoom=0.25))
    scene.camera.angle = 0.2 * seed
    use_renderer(monkeypatch, "opengl")
    first = shot(scene)
    use_renderer(monkeypatch, "pillow")
    difference = np.abs(first - shot(scene))
    assert (difference.max(axis=2) <= 4).mean() >= 0.99
    assert difference.mean() < 1


def test_a_screenshot_larger_than_a_page_is_lit_in_one_piece(renderer):
    scene = hv.Scene(size=(2100, 8), background=WHITE)
    scene.add_resource(hv.Lighting(BLACK))
    light(scene, 2040, 4, 50)
    expected = 255 * np.maximum(1 - ((np.arange(2100) + 0.5 - 2040) / 50) ** 2, 0) ** 2
    assert np.abs(shot(scene)[4, :, 0] - expected).max() <= 2


def test_a_lit_scene_over_another_leaves_that_one_alone(renderer, dark):
    below = hv.Scene(size=(200, 100), background=RED)
    dark.spawn(hv.Gob(hv.box(20, 20), 50, 50))
    image = capture(dark, below=[below])
    assert (image.getpixel((50, 50)), image.getpixel((150, 50))) == (BLACK, RED)
    assert capture(dark, transparent=True).getpixel((150, 50))[3] == 0


def test_a_stain_is_darkened_once_with_what_it_lies_on(renderer, small):
    small.background = (200, 200, 200)
    small.add_resource(hv.Lighting((102, 102, 102)))
    small.spawn(hv.Gob(hv.box(40, 40, (255, 51, 0)), 100, 50), hv.Material("multiply"))
    assert shot(small)[50, 100].tolist() == [80, 16, 0]
