import warnings

import numpy as np
import pytest
from pictures import BLUE, GREEN, RED, noise, shot, use_renderer

import ecs_hyperview as hv
from ecs_hyperview.errors import BadFileError, MissingFileError
from ecs_hyperview.graphics.opengl.programs import _explained
from ecs_hyperview.graphics.styles import ShaderSource
from ecs_hyperview.systems.materials import Shaders


@pytest.fixture
def scene(monkeypatch, tmp_path):
    use_renderer(monkeypatch, "opengl")
    with hv.Scene(size=(40, 20), assets=tmp_path) as scene:
        yield scene


@pytest.fixture
def write(tmp_path):
    def write(color, declarations=""):
        lines = ["#version 330", "in vec2 uv; uniform sampler2D image; /* out vec4 not_this;", "*/"]
        lines += [declarations, "out vec4 color;", "void main() {", f"color = {color};", "}"]
        (tmp_path / "a.glsl").write_text("\r\n".join(lines), "utf-8-sig")

    return write


def square(scene, x=10, **look):
    return scene.spawn(hv.Gob(hv.box(20, 20), x, 10), hv.Material(shader="a.glsl", **look))


def test_a_shader_sees_its_whole_picture_and_no_other(scene, write):
    write("texture(image, vec2(1.0 - uv.x, uv.y)).bgra")
    picture = noise(40, 20)
    scene.spawn(hv.Gob(scene.assets.add("a", picture), 20, 10), hv.Material(shader="a.glsl"))
    assert np.array_equal(shot(scene), np.asarray(picture)[:, ::-1, ::-1])


def test_uniforms_of_each_kind_reach_only_their_own_entity(scene, write):
    write(
        "vec4(level * pair[1].y, texture(other, uv).g * float(times), on ? 1.0 : 0.0, 1.0)",
        "uniform float level = 0.2; uniform vec2 pair[2]; uniform int times; uniform bool on;"
        "uniform sampler2D other;",
    )
    given = {"pair": [(0, 0), (0, 1)], "other": hv.box(1, 1, (0, 50, 0)), "times": 3}
    first = square(scene, uniforms={**given, "level": 0.8, "on": True})
    square(scene, 30, uniforms=given)
    assert shot(scene)[10, (10, 30)].tolist() == [[204, 150, 255], [51, 150, 0]]
    scene.get(first, hv.Material).uniforms["times"] = 1
    scene.restore(scene.snapshot())
    assert shot(scene)[10, 10].tolist() == [204, 50, 255]


def test_a_shader_gets_the_game_time_and_then_tint_flash_and_light(scene, write):
    write("vec4(seconds, 1.0, 0.0, 0.5)", "uniform float seconds;")
    scene.get(square(scene, flash=0.5, flash_color=BLUE), hv.Gob).tint = (255, 204, 255)
    scene.add_resource(hv.Lighting((255, 255, 51)))
    scene.step(24)
    assert shot(scene)[10, 10] == pytest.approx((0.4 * 255 / 4, 204 / 4, 51 / 4), abs=1)


def test_an_error_names_its_file_and_line(scene, write):
    with pytest.raises(MissingFileError, match=r"a\.glsl"):
        square(scene)
    write("vec4(no_such_name)")
    square(scene)
    for _ in range(2):
        with pytest.raises(BadFileError, match=r"a\.glsl, line 7: .*no_such_name"):
            scene.screenshot()


@pytest.mark.parametrize(
    "log", ["0:2(9): error: oops", "0(2) : error: oops", "WARNING: 0:1: hm\nERROR: 0:2: oops"]
)
def test_each_drivers_log_is_read(log):
    assert _explained(ShaderSource("a", "1\n2\n3"), log) == "shader a, line 2: oops"


def test_a_wrong_uniform_is_named(scene, write):
    write("vec4(hue, 1.0)", "uniform vec3 hue;")
    material = scene.get(square(scene, uniforms={"hue": (1, 0)}), hv.Material)
    with pytest.raises(BadFileError, match="uniform hue takes numbers 3 at a time"):
        scene.screenshot()
    material.uniforms = {"hew": (1, 0, 0)}
    with pytest.warns(RuntimeWarning, match="no uniform called 'hew'"):
        scene.screenshot()


def test_reloading_keeps_the_last_good_shader(scene, write):
    shaders = scene.resource(Shaders)
    write("vec4(1, 0, 0, 1)")
    square(scene)
    assert (tuple(shot(scene)[10, 10]), shaders.reload_changed()) == (RED, [])
    write("vec4(0, 1, 0, 1)")
    assert [path.name for path in shaders.reload_changed()] == ["a.glsl"]
    assert tuple(shot(scene)[10, 10]) == GREEN
    for broken in ("vec4(", "half_way"):
        write(broken)
        shaders.reload_changed()
        with pytest.warns(RuntimeWarning, match=r"a\.glsl, line 7") as caught:
            assert tuple(shot(scene)[10, 10]) == tuple(shot(scene)[10, 10]) == GREEN
        assert len(caught) == 1
    write("vec4(0, 0, 1, 1)")
    shaders.reload_changed()
    assert tuple(shot(scene)[10, 10]) == BLUE


def test_pillow_skips_shaders_with_one_warning(monkeypatch, tmp_path, write):
    use_renderer(monkeypatch, "pillow")
    write("vec4(1, 0, 0, 1)")
    scene = hv.Scene(size=(40, 20), assets=tmp_path)
    square(scene, flash=1, flash_color=GREEN)
    scene.camera.effects = ["a.glsl"]
    with warnings.catch_warnings(record=True, action="always") as caught:
        for _ in range(2):
            assert shot(scene)[10, (10, 21)].tolist() == [list(GREEN), [0, 0, 0]]
    assert ["need OpenGL" in str(warning.message) for warning in caught] == [True]
