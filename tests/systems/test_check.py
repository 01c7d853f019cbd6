import dataclasses
import math

import numpy as np
import pytest
from rocks import block

import ecs_hyperview as hv
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import (
    prefix_of,
)

NAN = math.nan
BAD = [
    (hv.Gob, "x", NAN),
    (hv.Gob, "y", math.inf),
    (hv.Gob, "x", "3"),
    (hv.Gob, "angle", None),
    (hv.Gob, "scale", -1),
    (hv.Gob, "anchor", (0, NAN)),
    (hv.Gob, "tint", (0, 0, 256)),
    (hv.Gob, "opacity", 1.5),
    (hv.Gob, "image", 7),
    (hv.Physics, "mass", -1),
    (hv.Physics, "mass", NAN),
    (hv.Physics, "vx", NAN),
    (hv.Physics, "restitution", 2),
    (hv.Physics, "response", "bounce"),
    (hv.Outline, "points", [(0, 0), (1, 1)]),
    (hv.Outline, "points", [(0, 0), (1, 1), (2, 2)]),
    (hv.Outline, "points", [(0, 0), (9, 9), (9, 0), (0, 9)]),
    (hv.Outline, "points", np.array([(0, 0), (9, NAN), (9, 0)])),
    (hv.Outline, "max_points", 2),
    (hv.Filter, "flags", 0.5),
    (hv.Perspective, "distance", 0),
    (hv.ForceField, "radius", -1),
]


@pytest.mark.parametrize(("kind", "field", "value"), BAD)
def test_a_bad_value_is_refused_at_spawn(scene, kind, field, value):
    with pytest.raises(ValueError, match=rf"entity 1: {kind.__name__}\.{field} is "):
        scene.spawn(kind(**{field: value}))
    assert (len(scene), scene.spawn()) == (0, 1)


@pytest.mark.parametrize(("kind", "field", "value"), BAD)
def test_a_bad_value_written_later_stops_the_step_until_mended(scene, kind, field, value):
    mover, entity = block(scene, 0, 0, vx=1), block(scene, 50, 50)
    if not scene.has(entity, kind):
        scene.add(entity, kind())
    scene.step()
    part = scene.get(entity, kind)
    good = getattr(part, field)
    setattr(part, field, value)
    for _ in range(2):
        with pytest.raises(ValueError, match=rf"entity {entity}: {kind.__name__}\.{field} is "):
            scene.step()
    assert scene.get(mover, hv.Gob).x == 1
    setattr(part, field, good)
    scene.step()
    assert scene.get(mover, hv.Gob).x == 2


def test_a_gob_that_takes_no_part_is_checked_too(scene):
    entity = scene.spawn(hv.Gob(hv.box(4, 4)))
    scene.get(entity, hv.Gob).x = NAN
    for ask in (scene.rect, scene.outline, lambda _: scene.step()):
        with pytest.raises(ValueError, match=r"Gob\.x is nan"):
            ask(entity)


def test_a_missing_image_written_later_can_be_mended(scene):
    entity = block(scene, 0, 0, vx=1)
    scene.step()
    scene.get(entity, hv.Gob).image = "nowhere.png"
    with pytest.raises(FileNotFoundError, match=r"nowhere\.png"):
        scene.step()
    scene.get(entity, hv.Gob).image = hv.box(2, 2)
    scene.step()
    assert scene.get(entity, hv.Gob).x == 2


def test_numpy_values_are_as_good_as_plain_ones(scene):
    gob = hv.Gob(None, np.float32(1), np.int64(2), anchor=np.zeros(2))
    entity = scene.spawn(gob, hv.Outline(np.array([(0, 0), (4, 0), (0, 4)])), hv.Physics(vx=1))
    scene.step()
    scene.get(entity, hv.Outline).points = np.array([(0, 0), (8, 0), (0, 8)])
    scene.step()
    assert scene.outline(entity).bounds == (3, 2, 11, 10)


@pytest.mark.parametrize(
    "setting",
    [{"size": (0, 5)}, {"gravity": (0, NAN)}, {"bounds": (9, 0, 0, 9)}, {"time_scale": -1}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        hv.Scene(**setting)


@pytest.mark.parametrize("kind", list(filter(prefix_of, CHECKED)))
def test_built_in_components_are_plain_slotted_dataclasses(kind):
    assert dataclasses.is_dataclass(kind)
    assert "__dict__" not in dir(kind)


def test_pixel_rounds_halves_upward_and_degrees_follow_the_angle():
    gob = hv.Gob(None, 2.5, -2.5, z=0.49)
    gob.degrees = 90
    assert (gob.pixel, gob.angle, gob.degrees) == ((3, -2, 0), math.pi / 2, 90)
