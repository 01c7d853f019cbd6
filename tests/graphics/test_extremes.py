"""Any values that the components accept can be drawn."""

import random
import warnings

import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.render.screen import capture, remember

SIZES = (0, 1e-300, 1e-9, 0.4, 1, 1, 1, 7, 90, 1e5, 1e9, 1e30)


@pytest.mark.parametrize("seed", [*range(10), 13, 27])
def test_extreme_values_draw_without_error_or_warning(renderer, seed):
    chance = random.Random(seed)

    def size():
        return chance.choice(SIZES)

    def number():
        return chance.choice((size(), -size(), 20, 20))

    scene = hv.Scene(size=(48, 32))
    for _ in range(25):
        gob = hv.Gob(chance.choice((None, hv.box(9, 3), hv.disc(5))), number(), number())
        gob.z, gob.angle, gob.scale, gob.anchor = number(), number(), size(), (number(), 0.5)
        gob.width, gob.smooth = chance.choice((None, size())), chance.random() < 0.5
        motion = {"speed": number(), "gravity": (number(), 0), "radius": size(), "spin": size()}
        extras = [
            hv.Hud(),
            hv.Perspective(size() or 1),
            hv.Parallax(number(), repeat_x=chance.random() < 0.1),
            hv.Text(chance.choice(("", " ", ".")), wrap=size() or None, offset=(number(), 0)),
            hv.Bar(number(), maximum=size() or None, width=size() or None),
            hv.Emitter(size=(size(), size()), drag=chance.choice((0, 1e-300, 1)), **motion),
        ]
        scene.spawn(gob, *chance.sample(extras, 2))
    scene.camera.zoom = chance.choice((1e-6, 1, 1, 1, 1e6))
    scene.camera.x = chance.choice((24, 24, 1e30))
    scene.overlay.visible = seed % 3 == 0
    with warnings.catch_warnings(action="error"):
        remember(scene)
        scene.step()
        assert capture(scene, fraction=0.5).size == (48, 32)
