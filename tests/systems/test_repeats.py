"""A repeated Gob looks and is picked as the same Gobs would be if they were laid out one by one."""

import numpy as np
import pytest
from pictures import BLUE, GREEN, RED, box_of, shot
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.components.tiles import TileLayer
from ecs_hyperview.systems.particles import Particles

PARTS = {
    "text": lambda: [hv.Text("ab", size=14)],
    "bar": lambda: [hv.Bar(0.5, width=20, offset=(0, 20))],
    "material": lambda: [hv.Material(rim=2, rim_color=GREEN, flash=0.5)],
    "light": lambda: [hv.Light(70, intensity=0.4)],
    "shadow": lambda: [hv.Occluder()],
    "particles": lambda: [hv.Emitter(6000, speed=1, spread=0, life_seconds=0.1, opacity=1, z=1)],
    "trail": lambda: [hv.Trail(1, width=4, color=GREEN, z=1), hv.Physics(vy=1)],
    "y_sort": lambda: [hv.YSort(), hv.Text("ab", size=14)],
}


def drawn(name, places, *layer, on_rider, scroll=0):
    with hv.Scene(size=(200, 100), background=(90, 90, 90)) as scene:
        scene.camera.x += scroll
        if name in ("light", "shadow"):
            scene.add_resource(hv.Lighting())
            scene.spawn(hv.Gob(None, 95 + scroll, 75), hv.Light(90))
        image = Image.new("RGBA", (50, 50))
        image.paste(RED, (10, 10, 40, 40))
        tile = scene.assets.add("tile", image)
        for x, y in places:
            gob = hv.Gob(tile, x, y)
            parts = PARTS[name]()
            carrier = scene.spawn(gob, *layer, *([] if on_rider else parts))
            rider = [hv.Gob(hv.box(8, 8, BLUE)), hv.Parent(carrier, x=10, y=-6, z=0.5)]
            scene.spawn(*rider, *(parts[:1] if on_rider else []))
        scene.step(8)
        return shot(scene)


@pytest.mark.parametrize("on_rider", [False, True])
@pytest.mark.parametrize("name", PARTS)
def test_every_copy_is_whole(renderer, name, on_rider):
    layer = hv.Parallax(0.5, repeat_x=True)
    repeated = drawn(name, [(-1030, 40)], layer, on_rider=on_rider, scroll=400)
    laid = drawn(name, [(x, 40) for x in range(320, 750, 50)], on_rider=on_rider, scroll=400)
    # Each Emitter has random draws of its own.
    assert (np.abs(repeated - laid).max(axis=2) > 4).mean() <= (name == "particles") * 0.01


def test_each_copy_is_y_sorted_and_picked_by_its_own_place(renderer, small):
    hero = small.spawn(hv.Gob(hv.box(10, 30, GREEN), 100, 50), hv.YSort(), hv.Pickable())
    layer = hv.Parallax(1, repeat_y=True)
    wall = small.spawn(hv.Gob(hv.box(40, 20, RED), 100, 1010), layer, hv.YSort(), hv.Pickable())
    assert box_of(shot(small), GREEN) == (95, 35, 105, 60)
    assert [small.pick(100, 58), small.pick(100, 62), small.pick(130, 62)] == [hero, wall, None]


def test_a_burst_is_not_repeated_with_the_next_gob(small):
    small.burst(100, 50, 1, speed=0, size=10, opacity=1, image=hv.box(4, 4, GREEN), z=1)
    small.spawn(hv.Gob(hv.box(20, 20, RED)), hv.Parallax(1, repeat_x=True), hv.Emitter(0))
    small.step()
    left, _, right, _ = box_of(shot(small), GREEN)
    assert right - left < 16


@pytest.mark.parametrize("repeat", [False, True])
@pytest.mark.parametrize("on_rider", [False, True])
def test_particles_keep_their_parallax_when_the_emitter_has_gone(repeat, on_rider):
    def build():
        return hv.Scene(size=(200, 100), background=(0, 0, 0))

    scene = build()
    emitter = hv.Emitter(600, speed=0, life_seconds=0.5, opacity=1, size=8, colors=[GREEN])
    carrier = scene.spawn(hv.Gob(None, 130, 50, width=80), hv.Parallax(0.5, repeat_x=repeat))
    scene.add(scene.spawn(hv.Gob(None), hv.Parent(carrier)) if on_rider else carrier, emitter)
    scene.step(5)
    scene.despawn(carrier)
    scene.step(2)
    scene.camera.x += 40
    loaded = build()
    loaded.restore(scene.snapshot())
    for each in (scene, loaded):
        row = np.asarray(shot(each))[50, :, 1]
        assert [x for x in range(10, 200, 20) if row[x]] == ([30, 110, 190] if repeat else [110])
    scene.step(40)
    assert not scene.resource(Particles).save_state()["scrolling"]


@pytest.mark.parametrize("layer", [[], [hv.Parallax(1, repeat_x=True)]])
def test_a_rim_pokes_into_view(layer):
    scene = hv.Scene(size=(200, 100), background=(0, 0, 0))
    scene.spawn(hv.Gob(hv.box(10, 10, RED), 100, -12), hv.Material(rim=12, rim_color=GREEN), *layer)
    assert tuple(np.asarray(shot(scene))[2, 100, :3]) == GREEN[:3]


def test_the_rim_of_a_copy_just_off_screen_pokes_into_view():
    scene = hv.Scene(size=(200, 100), background=(0, 0, 0))
    image = Image.new("RGBA", (100, 20))
    image.paste(RED, (0, 0, 10, 20))
    gob = hv.Gob(scene.assets.add("post", image), 52, 50)
    scene.spawn(gob, hv.Material(rim=6, rim_color=GREEN), hv.Parallax(1, repeat_x=True))
    assert tuple(np.asarray(shot(scene))[50, 198, :3]) == GREEN[:3]


def test_a_rider_repeats_with_a_tile_layer():
    scene = hv.Scene(size=(200, 100), background=(0, 0, 0))
    hv.build_level(scene, ["####"], {"#": hv.box(20, 20, RED)})
    ((layer, _),) = scene.query(TileLayer)
    scene.add(layer, hv.Parallax(1, repeat_x=True))
    scene.spawn(hv.Gob(hv.box(6, 6, GREEN)), hv.Parent(layer, x=30, y=50))
    scene.step()
    row = np.asarray(shot(scene))[50, :, 1]
    assert [x for x in range(10, 200, 20) if row[x]] == [30, 110, 190]
