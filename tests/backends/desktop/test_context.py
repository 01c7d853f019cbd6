"""Which OpenGL context is used. Each case needs a process of its own."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from pictures import RED, box_of, use_renderer
from xvfb import environment, virtual_display

import ecs_hyperview as hv

SCENE = """
import sys
import ecs_hyperview as hv
from ecs_hyperview.backends.desktop import context
from ecs_hyperview.systems.render import screen

scene = hv.Scene(size=(40, 20), background=(0, 0, 255))
scene.spawn(hv.Gob(hv.box(10, 10, (255, 0, 0)), 10, 5))

def report():
    assert sorted(scene.screenshot().getcolors()) == [(100, (255, 0, 0)), (700, (0, 0, 255))]
    print(screen.renderer_name(), flush=True)
"""


def run(program, env, before=""):
    env = {name: value for name, value in env.items() if name != "HYPERVIEW_RENDERER"}
    command = [sys.executable, "-c", before + SCENE + textwrap.dedent(program)]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture(scope="module")
def display():
    with virtual_display() as screen:
        yield screen


def test_a_window_works_between_screenshots_and_is_letterboxed(monkeypatch, display):
    use_renderer(monkeypatch, "opengl")
    program = """
        import numpy as np
        report()
        gl = context.load_gl()
        import pyglet.window
        for _ in range(2):
            window = pyglet.window.Window(80, 100)
            window.switch_to()
            report()
            screen.draw_frame(scene, context.table_of(window.context), (80, 100))
            pixels = np.zeros((100, 80, 4), np.uint8)
            gl.glReadPixels(0, 0, 80, 100, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
            expected = np.zeros((100, 80, 3))
            expected[30:70] = np.asarray(scene.screenshot()).repeat(2, 0).repeat(2, 1)
            assert (pixels[::-1, :, :3] == expected).all()
            context.release(gl.current_context)
            window.close()
        report()
    """
    assert run(program, display.env) == ["opengl"] * 4


def test_without_egl_a_hidden_window_serves(monkeypatch, display):
    use_renderer(monkeypatch, "opengl")
    program = "sys.modules['pyglet.libs.egl'] = None; report()"
    assert run(program, display.env) == ["opengl"]


def test_a_game_may_import_pyglet_first(monkeypatch):
    use_renderer(monkeypatch, "opengl")
    before = "import pyglet; pyglet.options.shadow_window = False; import pyglet.gl"
    assert run("report()", environment(), before) == ["opengl"]


def test_without_opengl_pillow_draws():
    program = """
        scene.step()
        assert "pyglet.gl" not in sys.modules
        sys.modules["pyglet.gl"] = None
        report()
    """
    assert run(program, environment()) == ["pillow"]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_does_not_touch_its_parents_driver(monkeypatch):
    use_renderer(monkeypatch, "opengl")
    program = """
        import multiprocessing
        report()
        child = multiprocessing.get_context("fork").Process(target=report)
        child.start()
        child.join()
    """
    assert run(program, environment()) == ["opengl", "pillow"]


def test_threads_take_screenshots_of_their_own_scenes():
    def draw(x):
        scene = hv.Scene(size=(60, 20))
        scene.spawn(hv.Gob(hv.box(2, 2, RED), x, 9))
        return box_of(scene.screenshot())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(1, 40))) == [(x - 1, 8, x + 1, 10) for x in range(1, 40)]


def test_a_mistyped_renderer_is_refused(monkeypatch, scene):
    monkeypatch.setenv("HYPERVIEW_RENDERER", "vulkan")
    with pytest.raises(hv.HyperViewError, match="opengl or pillow"):
        scene.screenshot()
