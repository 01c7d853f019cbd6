"""A far-off layer that is baked, beside the same layer drawn tile by tile."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.components.tiles import TileLayer
from ecs_hyperview.systems.render import frames_of
from ecs_hyperview.systems.tiles import painter

TURNS = [
    (0, 0, 16, 0, 0, 16),
    (16, 0, -16, 0, 0, 16),
    (16, 0, 0, 16, -16, 0),
    (0, 16, 0, -16, 16, 0),
]


@pytest.fixture
def level(scene):
    random = np.random.default_rng(0)
    art = [
        scene.assets.add(str(n), Image.fromarray(pixels).resize((16, 16), Image.Resampling.NEAREST))
        for n, pixels in enumerate(random.integers(0, 256, (6, 2, 2, 3), np.uint8))
    ]
    tiles = {**dict(enumerate(art[:4])), 4: hv.Animation(art[4:])}
    cells = random.choice(6, (70, 90), p=[0.24, 0.24, 0.24, 0.2, 0.01, 0.07])
    level = hv.build_level(scene, cells, tiles)
    ((_, layer),) = scene.query(TileLayer)
    layer.stamps = tuple(replace(it, quad=TURNS[n % 4]) for n, it in enumerate(layer.stamps))
    scene.camera.zoom = 0.25
    return level


def test_a_baked_layer_looks_as_its_tiles_do_through_every_change(scene, level, monkeypatch):
    before = scene.snapshot()
    for change in (
        int,
        lambda: level.set_tile(40, 40, None),
        lambda: level.set_tile(1030, 1030, 2),
        lambda: scene.step(7),
        lambda: scene.assets.update("1", np.zeros((8, 8), np.uint8)),
        lambda: scene.restore(before),
    ):
        change()
        baked = np.asarray(scene.screenshot(), int)
        assert len(frames_of(scene)[0].quads) < 200
        with monkeypatch.context() as patch:
            patch.setattr(painter, "LEAST_BAKED", 10**9)
            assert np.abs(baked - np.asarray(scene.screenshot())).max() <= 2


def test_tiles_that_are_sorted_one_by_one_are_not_baked(scene, level):
    ((entity, _),) = scene.query(TileLayer)
    scene.add(entity, hv.YSort())
    assert len(frames_of(scene)[0].quads) > 5000
