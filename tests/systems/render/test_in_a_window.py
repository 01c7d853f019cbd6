"""Lights, effects, shaders and Views in a real window, which is larger than its scene."""

from xvfb import PATIENCE_SECONDS, virtual_display, wait_for

GAME = """
import ecs_hyperview as hv

def build(seed=0):
    scene = hv.Scene((200, 100), title="Shaded", background="white", assets=".")
    scene.add_resource(hv.Lighting("black"))
    scene.camera.effects = [hv.ColorGrade(tint="yellow")]
    scene.spawn(hv.Gob(None, 0, 20), hv.Light(10_000))
    scene.spawn(hv.Gob(hv.box(10, 20), 30, 20), hv.Occluder())
    look = hv.Material(lit=False, shader="a.glsl")
    scene.spawn(hv.Gob(hv.box(10, 10), 900, 0), look, hv.Pickable())
    scene.spawn(hv.Gob(None, 150, 80), hv.Hud(), hv.View((60, 30), x=900, zoom=2))
    scene.on(hv.Picked, lambda _: print("picked") or scene.stop())
    return scene
"""
SHADER = "out vec4 color;\nvoid main() {{ color = vec4({}); }}"


def test_a_watched_shader_reloads_and_a_click_goes_through_its_view(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    shader = tmp_path / "a.glsl"
    shader.write_text(SHADER.format("1, 0, 1, 1"))
    with virtual_display() as screen:
        game = screen.start(["-m", "ecs_hyperview", "run", "game.py", "--watch"], cwd=tmp_path)
        screen.xdotool("windowsize", screen.window("Shaded"), 600, 400)

        def shows(x, y, color):
            """The scene is three times as large, under a bar of 50 pixels."""
            return lambda: screen.grab().getpixel((3 * x, 50 + 3 * y)) == color

        wait_for(shows(150, 80, (255, 0, 0)), "the shader, tinted")
        assert shows(20, 90, (255, 255, 0))()
        assert shows(100, 20, (0, 0, 0))()
        shader.write_text(SHADER.format("oops"))
        wait_for(lambda: "a.glsl, line 2" in game.stdout.readline(), "the error")
        assert shows(150, 80, (255, 0, 0))()
        shader.write_text(SHADER.format("0, 1, 0, 1"))
        wait_for(shows(150, 80, (0, 255, 0)), "the mended shader")
        screen.click(450, 290)
        assert "picked" in game.communicate(timeout=PATIENCE_SECONDS)[0]
