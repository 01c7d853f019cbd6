import numpy as np
import pytest
from pictures import RED, WHITE, box_of, noise, shot, use_renderer

import ecs_hyperview as hv
from ecs_hyperview.backends.desktop.context import any_context
from ecs_hyperview.graphics.opengl.renderer import renderer_for
from ecs_hyperview.graphics.opengl.textures import IDLE_DRAWS


@pytest.fixture(autouse=True)
def opengl(monkeypatch):
    use_renderer(monkeypatch, "opengl")


def test_a_vignette_darkens_the_corners_and_not_the_hud(small):
    small.background, small.camera.effects = (200, 200, 200), [hv.Vignette(0.5)]
    small.spawn(hv.Gob(hv.box(4, 4, RED), 198, 98), hv.Hud())
    pixels = shot(small)
    assert pixels[(50, 50, 0), (100, 130, 0), 0].tolist() == [200, 200, 100]
    assert box_of(pixels, RED) == (196, 96, 200, 100)


@pytest.mark.parametrize(
    ("grade", "expected"),
    [
        ({}, (200, 100, 0)),
        ({"brightness": 0.5}, (100, 50, 0)),
        ({"contrast": -1}, (55, 155, 255)),
        ({"saturation": 0}, (114, 114, 114)),
        ({"tint": (0, 255, 255)}, (0, 100, 0)),
    ],
)
def test_colour_grading(small, grade, expected):
    small.background, small.camera.effects = (200, 100, 0), [hv.ColorGrade(**grade)]
    assert shot(small)[9, 9] == pytest.approx(expected, abs=1)


def test_pixelate_makes_blocks(small):
    picture = noise(200, 100)
    small.spawn(hv.Gob(small.assets.add("a", picture), 100, 50))
    small.camera.effects.append(hv.Pixelate(5))
    assert np.array_equal(shot(small), np.asarray(picture)[2::5, 2::5].repeat(5, 0).repeat(5, 1))


def test_bloom_spreads_the_light_of_what_is_bright_and_of_nothing_else(small):
    small.spawn(hv.Gob(hv.box(20, 20, RED), 50, 50))
    small.spawn(hv.Gob(hv.box(20, 20, (0, 150, 0)), 150, 50))
    small.camera.effects = [hv.Bloom(radius=20)]
    pixels = shot(small)
    assert box_of(pixels[..., 1:2]) == (140, 40, 160, 60)
    glow = pixels[50, 60:90, 0]
    assert 80 < glow[0] < 128
    assert (np.diff(glow) <= 0).all()
    assert not glow[24:].any()
    assert np.abs(pixels[50, 39:9:-1, 0] - glow).max() <= 3


def test_effects_apply_in_order_and_a_file_is_one(small, tmp_path):
    file = tmp_path / "shift.glsl"
    file.write_text(
        "in vec2 uv; uniform sampler2D image; uniform vec2 image_size, by = vec2(10, 0);"
        "out vec4 c; void main() { c = texture(image, uv - by / image_size); }"
    )
    small.spawn(hv.Gob(hv.box(10, 10), 25, 25))
    small.camera.effects = [file, hv.ShaderEffect(file, uniforms={"by": (0, 30)})]
    assert box_of(shot(small), WHITE) == (30, 50, 40, 60)
    small.camera.effects = [hv.ColorGrade(contrast=-1), hv.ColorGrade(brightness=0.4)]
    assert shot(small)[(0, 25), (0, 25), 0].tolist() == [102, 0]


def test_effects_are_saved_and_one_that_the_game_holds_stays_in_use(small):
    plain, vignette = small.snapshot(), hv.Vignette(0.2)
    small.camera.effects = [vignette, "a.glsl"]
    saved, vignette.strength = small.snapshot(), 0.9
    small.restore(saved)
    assert small.camera.effects == [hv.Vignette(0.2), "a.glsl"]
    assert small.camera.effects[0] is vignette
    small.restore(plain)
    assert small.camera.effects == []


def test_a_bad_effect_is_named(small):
    with pytest.raises(ValueError, match=r"Bloom\(\)"):
        small.camera.effects = [hv.Bloom]
    small.camera.effects.append(hv.Pixelate(0))
    with pytest.raises(ValueError, match=r"Pixelate\.size is 0"):
        small.screenshot()


def test_textures_do_not_pile_up_and_go_when_unused(small):
    def textures_after(draws):
        for _ in range(draws):
            small.screenshot()
        with any_context() as context:
            return len(renderer_for(context).textures)

    before = textures_after(IDLE_DRAWS + 1)
    small.camera.effects = [hv.Bloom()]
    assert textures_after(1) == textures_after(5) > before
    small.camera.effects = []
    assert textures_after(IDLE_DRAWS + 1) <= before
