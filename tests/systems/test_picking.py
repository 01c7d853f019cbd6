import copy
import math

import numpy as np
import pytest
from PIL import Image

import ecs_hyperview as hv


@pytest.fixture
def ring(scene):
    image = Image.new("RGBA", (40, 40), "red")
    image.paste((0, 0, 0, 0), (10, 10, 30, 30))
    image.paste((255, 0, 0, 60), (0, 0, 5, 5))
    return scene.assets.add("ring", image)


@pytest.fixture
def log(scene):
    events = []
    for kind in (hv.Picked, hv.Selected, hv.Deselected):
        scene.on(kind, events.append)
    return events


def square(scene, x=100, **gob):
    return scene.spawn(hv.Gob(hv.box(40, 40), x, 100, **gob), hv.Pickable())


def test_a_click_through_a_hole_picks_what_lies_behind(scene, ring):
    behind = square(scene)
    front = scene.spawn(hv.Gob(ring, 100, 100), hv.Outline(), hv.Pickable())
    assert (scene.pick(100, 100), scene.pick(115, 100)) == (behind, front)
    assert scene.pick(82, 82) == behind
    scene.get(front, hv.Pickable).alpha_min = 60
    assert scene.pick(82, 82) == front


@pytest.mark.parametrize("outline", [lambda: (), lambda: [hv.Outline(trace=False)]])
def test_without_a_trace_the_turned_rectangle_counts(scene, ring, outline):
    entity = scene.spawn(hv.Gob(ring, 100, 100, angle=math.pi / 4), *outline())
    assert scene.contains(entity, 100, 100)
    assert scene.contains(entity, 127, 100)
    assert not scene.contains(entity, 118, 118)


def test_a_hand_set_polygon_comes_first_even_outside_the_picture(scene, ring):
    outline = hv.Outline([(0, 0), (400, 0), (0, 40)])
    entity = scene.spawn(hv.Gob(ring, 20, 20), outline, hv.Pickable())
    assert [scene.pick(*at) for at in ((20, 20), (350, 2), (39, 39))] == [entity, entity, None]


def test_the_topmost_visible_enabled_one_is_picked(scene):
    high, low, later = square(scene, z=1), square(scene), square(scene)
    scene.spawn(hv.Gob(hv.box(40, 40), 100, 100, z=9))
    scene.add(square(scene, z=9), hv.Hud())
    assert scene.pick(100, 100) == high
    scene.get(high, hv.Gob).visible = False
    assert scene.pick(100, 100) == later
    scene.get(later, hv.Pickable).enabled = False
    assert scene.pick(100, 100) == low


def test_size_anchor_and_perspective_move_what_is_picked(scene):
    far = square(scene, anchor=(-3, 0.5), scale=2)
    assert scene.pick(419, 139) == far
    near = square(scene, z=450)
    scene.add(near, hv.Perspective())
    assert scene.pick(-99, 299) == near
    scene.get(near, hv.Gob).z = 500
    square(scene, scale=0)
    assert scene.pick(100, 100) is None


def test_clicks_emit_picked_and_then_the_change_of_selection(scene, log):
    a, b = square(scene), square(scene, 200)
    assert [scene.click(x, 100) for x in (100, 100, 200, 300, 300)] == [a, a, b, None, None]
    assert log == [
        *(hv.Picked(a), hv.Selected(a)),
        hv.Picked(a),
        *(hv.Picked(b), hv.Deselected(a), hv.Selected(b)),
        hv.Deselected(b),
    ]


def test_select_keeps_one_selection(scene, log):
    a, b = square(scene), square(scene)
    scene.select(a)
    scene.select(b)
    assert [scene.get(e, hv.Pickable).selected for e in (a, b)] == [False, True]
    with pytest.raises(KeyError, match="Pickable"):
        scene.select(scene.spawn(hv.Gob()))
    assert scene.selected == b
    scene.select(None)
    assert scene.selected is None
    assert log == [hv.Selected(a), hv.Deselected(a), hv.Selected(b), hv.Deselected(b)]


def test_a_handler_may_despawn_what_was_picked(scene, log):
    entity = square(scene)
    scene.on(hv.Picked, lambda event: scene.despawn(event.entity))
    scene.click(100, 100)
    assert log == [hv.Picked(entity)]


def test_a_bad_value_is_named_when_asked_about(scene):
    scene.get(square(scene), hv.Gob).x = math.nan
    with pytest.raises(ValueError, match=r"entity 1: Gob\.x"):
        scene.pick(100, 100)


def test_what_rides_on_the_hud_is_not_picked_in_the_scene(scene):
    panel = scene.spawn(hv.Gob(None, 50, 50), hv.Hud())
    scene.spawn(hv.Gob(hv.box(20, 20)), hv.Parent(panel), hv.Pickable())
    assert scene.pick(50, 50) is None


@pytest.mark.parametrize("radius", [8, 90])
def test_a_circle_is_picked_within_its_radius(scene, radius):
    ball = scene.spawn(hv.Gob(hv.box(20, 20), 200, 200), hv.Outline(radius=radius), hv.Pickable())
    inside, outside = (200 + radius * share / math.sqrt(2) for share in (0.98, 1.02))
    assert (scene.pick(inside, inside), scene.pick(outside, outside)) == (ball, None)


@pytest.mark.parametrize("seed", range(6))
def test_what_is_drawn_in_front_is_what_the_pointer_finds(small, seed):
    chance, colors = np.random.default_rng(seed), {(0, 0, 0): None}
    small.camera.x, small.camera.angle = 130, seed % 2 * math.pi
    for number in range(1, 25):
        x, y, width, height = chance.integers((0, 0, 5, 5), (100, 50, 25, 25)).tolist()
        color = (number * 10, 9, 9)
        gob = hv.Gob(hv.box(2 * width, 2 * height, color), 2 * x, 2 * y, z=number % 2)
        kinds = [
            [hv.YSort()],
            [hv.YSort(), hv.Parallax(0.5)],
            [hv.Parallax(0, repeat_y=True), hv.YSort()],
            [hv.Parent(max(filter(None, colors.values()), default=0) or 1, x=8)] * (number > 1),
            [hv.Hud()],
            [],
        ]
        colors[color] = small.spawn(gob, hv.Pickable(), *kinds[chance.integers(6)])
    small.step()
    image = small.screenshot()
    for x, y in chance.integers(0, (200, 100), (40, 2)).tolist():
        small.input.move_pointer(x + 0.5, y + 0.5, screen=True)
        small.step()
        assert small.input.hovered == colors[image.getpixel((x, y))]


def test_a_gob_on_the_hud_is_dragged_in_its_own_coordinates(small):
    card = small.spawn(hv.Gob(hv.box(20, 20), 50, 50), hv.Hud(), hv.Pickable())
    small.camera.x, small.camera.zoom = 900, 3
    small.input.move_pointer(53, 50, screen=True)
    small.input.press("mouse_left")
    small.step()
    small.input.move_pointer(83, 60, screen=True)
    small.step()
    assert (small.selected, small.input.drag.target) == (card, (80, 60))


def test_the_button_in_front_is_the_one_that_is_hovered(small):
    near, far = hv.Button("near"), hv.Button("far")
    small.spawn(hv.Gob(hv.box(40, 40), 100, 60), hv.YSort(), near)
    small.spawn(hv.Gob(hv.box(40, 40), 100, 50), hv.YSort(), far)
    small.input.move_pointer(100, 55)
    small.step()
    assert (near.hovered, far.hovered) == (True, False)


@pytest.mark.parametrize("seed", range(3))
def test_picking_follows_every_change_of_place_and_shape(scene, seed):
    random = np.random.default_rng(seed)
    entities = [scene.spawn(hv.Gob(hv.box(20, 8)), hv.Pickable()) for _ in range(8)]
    spike = [(0, 0), (70, 4), (0, 8)]
    parts = [hv.Outline(radius=30), hv.Outline(spike), hv.Outline(), hv.Perspective(4)]
    for _ in range(150):
        entity = int(random.choice(entities))
        gob, size = scene.get(entity, hv.Gob), float(random.uniform(0.2, 3))
        changes = {
            "x": 30 * size,
            "y": 30 * size,
            "z": size,
            "angle": 2 * size,
            "scale": size,
            "width": 30 * size,
            "anchor": (size, -size),
            "flip_x": not gob.flip_x,
            "image": hv.disc(15 * size),
        }
        name = random.choice(list(changes))
        setattr(gob, name, changes[name])
        part = parts[random.integers(len(parts))]
        if random.random() < 0.3:
            scene.add(entity, copy.copy(part))
        elif random.random() < 0.3 and scene.has(entity, type(part)):
            scene.remove(entity, type(part))
        for x, y in random.uniform(-60, 140, (6, 2)).tolist():
            hits = [(scene.get(it, hv.Gob).z, it) for it in entities if scene.contains(it, x, y)]
            assert scene.pick(x, y) == max(hits, default=(0, None))[1]
