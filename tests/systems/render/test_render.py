import copy
import math
import random
import threading

import numpy as np
import pytest
import shapely
from pictures import BLUE, GREEN, RED, box_of, shot
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.assets.images import cache as files
from ecs_hyperview.errors import MissingFileError
from ecs_hyperview.systems.render import frames_of


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("x", math.nan),
        ("y", "3"),
        ("z", None),
        ("angle", math.inf),
        ("scale", -1),
        ("width", math.nan),
        ("height", -2),
        ("anchor", (0.5,)),
        ("anchor", 3),
        ("tint", (300, 0, 0)),
        ("tint", [1, 2]),
        ("opacity", 1.5),
        ("x", 10**400),
        ("image", 7),
        ("image", Image.new("RGB", (2, 2))),
    ],
)
def test_a_bad_gob_gets_the_error_that_spawn_gives(scene, name, value):
    scene.spawn(hv.Gob(hv.box(5, 5), 9, 9))
    gob = hv.Gob(hv.box(5, 5), 50, 50)
    entity = scene.spawn(gob)
    scene.draw()
    good = getattr(gob, name)
    setattr(gob, name, value)
    other = hv.Scene()
    other.spawn()
    with pytest.raises(ValueError, match=f"entity {entity}: Gob.{name}") as at_spawn:
        other.spawn(copy.copy(gob))
    for _ in range(2):
        with pytest.raises(ValueError, match="Gob") as at_drawing:
            scene.screenshot()
        assert str(at_drawing.value) == str(at_spawn.value)
    setattr(gob, name, good)
    assert box_of(shot(scene)) == (7, 7, 53, 53)


def test_an_image_changed_to_a_missing_file_is_named(scene):
    scene.get(scene.spawn(hv.Gob()), hv.Gob).image = "gone.png"
    with pytest.raises(MissingFileError, match=r"gone\.png"):
        scene.screenshot()


def test_every_write_shows_in_the_next_frame(scene):
    gob = hv.Gob(scene.assets.add("a", Image.new("RGB", (10, 10), "white")), 50, 50)
    entity = scene.spawn(gob)
    gob.tint = list(RED)
    assert box_of(shot(scene), RED) == (45, 45, 55, 55)
    gob.tint[:] = GREEN
    assert box_of(shot(scene), GREEN) == (45, 45, 55, 55)
    gob.tint, gob.anchor, gob.x = (255, 255, 255), np.zeros(2), np.float32(20)
    scene.assets.add("a", Image.new("RGB", (4, 6), BLUE))
    assert box_of(shot(scene), BLUE) == (20, 50, 24, 56)
    scene.add(entity, hv.Gob(hv.box(2, 2), 1, 1))
    assert box_of(shot(scene)) == (0, 0, 2, 2)
    scene.despawn(entity)
    assert box_of(shot(scene)) is None


def test_drawing_changes_no_game_state(scene):
    scene.spawn(hv.Gob(hv.disc(9), 50, 50), hv.Physics(vx=1), hv.Emitter(), hv.Text("a"), hv.Bar(1))
    scene.label(lambda: scene.steps, 0, 0)
    scene.camera.shake()
    scene.step(3)
    before = scene.state_hash()
    assert scene.screenshot().tobytes() == scene.screenshot().tobytes()
    scene.overlay.visible = True
    scene.overlay.inspect(53, 50)
    scene.screenshot()
    assert scene.state_hash() == before


def test_the_render_system_can_be_removed(scene):
    scene.spawn(hv.Gob(hv.box(5, 5), 9, 9))
    scene.remove_system(hv.RenderSystem)
    assert box_of(shot(scene)) is None
    scene.add_system(hv.RenderSystem())
    assert box_of(shot(scene)) == (7, 7, 12, 12)


def test_a_turned_flipped_scaled_child_in_perspective_is_drawn_on_its_outline(scene):
    image = Image.new("RGBA", (40, 30))
    image.paste((*RED, 255), (2, 2, 12, 28))
    image.paste((*RED, 255), (2, 20, 36, 28))
    gob = hv.Gob(scene.assets.add("ell", image), z=100, scale=2, anchor=(0.2, 0.7), flip_x=True)
    gob.smooth = False
    parent = scene.spawn(hv.Gob(None, 300, 300, angle=0.6))
    child = scene.spawn(gob, hv.Outline(), hv.Perspective(), hv.Parent(parent, x=50, angle=0.3))
    scene.step()
    ys, xs = np.mgrid[:600, :800] + 0.5
    inside = shapely.contains_xy(scene.outline(child), xs, ys)
    assert inside.sum() == pytest.approx(452 * 2.5**2, rel=0.01)
    assert (shot(scene).any(axis=2) != inside).sum() < 10


def test_a_picture_that_is_still_loading_is_not_drawn(scene, tmp_path, monkeypatch):
    Image.new("RGB", (4, 4), RED).save(tmp_path / "slow.png")
    go, read_image = threading.Event(), files.read_image
    monkeypatch.setattr(files, "read_image", lambda path: go.wait(60) and read_image(path))
    scene.assets.preload([tmp_path / "slow.png"], background=True)
    scene.spawn(hv.Gob(tmp_path / "slow.png", 2, 2))
    before = box_of(shot(scene))
    go.set()
    scene.assets.wait()
    assert (before, box_of(shot(scene))) == (None, (0, 0, 4, 4))


def test_quads_follow_any_mix_of_spawns_writes_and_despawns(scene):
    chance, gobs = random.Random(4), {}
    pictures = [None, *(hv.box(side, 7) for side in range(1, 9))]
    for _ in range(150):
        for _ in range(chance.randrange(4)):
            gob = hv.Gob(chance.choice(pictures), chance.uniform(50, 700), 300, angle=1.0)
            entity = chance.choice([*gobs, None, None, None, None])
            if entity is None:
                gobs[scene.spawn(gob)] = gob
            elif (roll := chance.random()) < 0.2:
                scene.despawn(entity)
                del gobs[entity]
            elif roll < 0.5:
                scene.remove(entity, hv.Gob)
                gobs[entity] = hv.Gob()
            elif roll < 0.7:
                scene.add(entity, gob)
                gobs[entity] = gob
            else:
                gobs[entity].image, gobs[entity].x = gob.image, gob.x
        shown = {e: gob for e, gob in gobs.items() if gob.image and scene.has(e, hv.Gob)}
        quads = frames_of(scene)[0].quads
        assert quads.entity.tolist() == sorted(shown)
        middles = quads.origin + (quads.across + quads.down) / 2
        assert middles[:, 0] == pytest.approx([gob.x for gob in shown.values()], abs=0.01)
        assert np.hypot(*quads.across.T) == pytest.approx([g.image.width for g in shown.values()])


def test_a_colours_name_works_as_a_tint_and_a_background():
    scene = hv.Scene(size=(40, 10), background="navy")
    entity = scene.spawn(hv.Gob(hv.box(10, 10), 5, 5, tint="gold"))
    scene.resource(hv.Stage).add_source(
        lambda *_: [hv.Quads.lines([(10, 5)], [(20, 5)], 4, tint="#f00")]
    )
    scene.restore(scene.snapshot())
    assert shot(scene)[5, (5, 15, 35)].tolist() == [[255, 215, 0], [255, 0, 0], [0, 0, 128]]
    scene.background = "white"
    assert scene.background == (255, 255, 255)
    scene.tween(entity, 0.1, tint="blue")
    scene.step(9)
    assert tuple(shot(scene)[5, 5]) == BLUE
    for bad in ("reddish", "#ff000080"):
        with pytest.raises(ValueError, match="opaque CSS colour"):
            scene.background = bad
        with pytest.raises(ValueError, match=r"Gob\.tint"):
            scene.spawn(hv.Gob(tint=bad))
