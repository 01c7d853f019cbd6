"""A real window under Xvfb, with real key presses and clicks."""

import json
import shutil

import pytest
from commands import COMMAND, hyperview
from PIL import Image
from xvfb import PATIENCE_SECONDS, virtual_display, wait_for

import ecs_hyperview as hv

RED, GREEN, SKY, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 80), (0, 0, 0)
GAME = """
import ecs_hyperview as hv

scene = hv.Scene((320, 240), title="test game", background=(0, 0, 80))
scene.camera.x, scene.camera.y, scene.camera.zoom = 1000, 1000, 2
scene.spawn(hv.Gob("dot.png", 1040, 970), hv.Pickable())
walker = scene.spawn(hv.Gob(hv.box(4, 4), 930, 1050))
menu = hv.Scene((320, 240))
menu.add_button("Back", 160, 120)
menu.on_press("Back")(menu.stack.pop)
scene.on_press("m")(lambda: scene.stack.push(menu, overlay=True))
scene.on(hv.Picked, lambda event: print("picked", event.entity))

@scene.add_system
def report(world):
    keys = world.input
    world.get(walker, hv.Gob).x += 0.01 * keys.held("right")
    for name in ("space", "enter", "7", "shift", "right", "mouse_right"):
        if keys.pressed(name):
            print("pressed", name)
    if keys.released("right"):
        print("released right")
    if keys.wheel or keys.text.strip():
        print("got", keys.wheel, keys.text)
    if keys.pressed("delete"):
        raise KeyError("boom")

scene.run()
print("final", scene.state_hash())
"""
DOT = (240, 60)
"""Where the camera puts the dot in the 320x240 picture; it is 12 pixels wide there."""


class Game:
    def __init__(self, screen, folder):
        self.screen, self.folder = screen, folder
        (folder / "game.py").write_text(GAME)
        Image.new("RGB", (6, 6), RED).save(folder / "dot.png")

    def start(self, *arguments, dot=DOT):
        with (self.folder / "log").open("w") as log:
            self.process = self.screen.start(arguments, cwd=self.folder, stdout=log)
        self.window = self.screen.window("test game")
        self.shows(dot, RED)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def says(self, text, times=1):
        wait_for(lambda: self.log.count(text) >= times or self.process.poll() is not None, text)
        assert self.log.count(text) == times, self.log

    def shows(self, point, color):
        def there():
            assert self.process.poll() is None, self.log
            pixel = self.screen.grab().getpixel(point)
            return all(abs(a - b) <= 2 for a, b in zip(pixel, color, strict=True))

        wait_for(there, f"{color} at {point}")

    def corner(self):
        """The bottom left of the window, where the time controls write their status."""
        return self.screen.grab().crop((0, 222, 320, 240))

    def changes_status(self, key):
        before = self.corner().tobytes()
        self.screen.key(key)
        wait_for(lambda: self.corner().tobytes() != before, f"{key} to show")

    def quit(self):
        self.screen.key("Escape")
        assert self.process.wait(90) == 0, self.log


@pytest.fixture
def game(tmp_path):
    with virtual_display((800, 600)) as screen:
        yield Game(screen, tmp_path)


def test_keys_clicks_resizing_and_a_menu_then_the_same_from_a_replay(game):
    screen = game.screen
    game.start(*COMMAND, "run", "game.py", "--save-replay", "r.json", "--watch")
    screen.key("space", "Return", "7", "Shift_R")
    for name in ("space", "enter", "7", "shift"):
        game.says(f"pressed {name}")
    game.says("got 0.0 7")
    screen.click(*DOT)
    game.says("picked 1")
    screen.click(10, 10, button=3)
    game.says("pressed mouse_right")
    screen.click(10, 10, button=4)
    game.says("got 1.0")

    # Twice as high and 800 wide: the picture doubles, between bars of 80 pixels.
    screen.xdotool("windowsize", game.window, 800, 480)
    game.shows((80 + 2 * DOT[0], 2 * DOT[1]), RED)
    game.shows((78, 200), BLACK)
    game.shows((82, 200), SKY)
    screen.click(80 + 2 * DOT[0] + 14, 2 * DOT[1])
    screen.click(80 + 2 * DOT[0] + 10, 2 * DOT[1] + 10)
    game.says("picked 1", 2)

    screen.key("m")
    game.shows((82, 200), (0, 0, 36))
    screen.click(400, 240)
    game.shows((82, 200), SKY)

    Image.new("RGB", (6, 6), GREEN).save(game.folder / "dot.png")
    game.shows((80 + 2 * DOT[0], 2 * DOT[1]), GREEN)
    game.quit()

    again = hyperview("replay", "r.json", "game.py", "--no-window", cwd=game.folder)
    assert again.returncode == 0, again.stderr
    assert again.stdout.count("picked 1") == 2
    assert game.log.splitlines()[-1] in again.stdout


def test_time_controls_and_the_overlay_are_kept_from_the_game_and_replay_in_a_window(game):
    screen = game.screen
    game.start(*COMMAND, "run", "game.py", "--save-replay", "r.json")
    screen.key("F3", "F3")
    screen.xdotool("keydown", "Right", "sleep", 0.7, "keyup", "Right")
    game.says("released right")
    game.says("pressed right")
    for key in ("F5", "F6", "F8"):
        game.changes_status(key)
    plain = screen.grab().tobytes()
    screen.key("F3")
    screen.click(*DOT)
    wait_for(lambda: screen.grab().tobytes() != plain, "the outline of what was clicked")
    screen.key("F3", "F5", "space")
    game.says("pressed space")
    game.quit()
    assert "picked" not in game.log
    replay = json.loads((game.folder / "r.json").read_text())
    assert replay["rewinds"]
    assert "f5" not in json.dumps(replay["input"])

    watching = screen.start([*COMMAND, "replay", "r.json", "game.py"], cwd=game.folder)
    output = watching.communicate(timeout=90)[0]
    assert watching.returncode == 0, output
    assert "without a window" not in output
    assert game.log.splitlines()[-1] in output


def test_a_click_on_a_2x_display(game):
    (game.folder / "game.py").write_text(
        "import pyglet.display.xlib\npyglet.display.xlib.XlibScreen.get_dpi = lambda _: 192" + GAME
    )
    game.start("game.py", dot=(2 * DOT[0], 2 * DOT[1]))
    game.screen.click(2 * DOT[0] + 10, 2 * DOT[1] - 10)
    game.says("picked 1")
    game.quit()


def test_full_screen_then_a_crash_that_writes_its_replay(game):
    game.start("game.py")
    game.screen.key("F11")
    game.shows((600, 150), RED)
    game.screen.window("test game")
    game.screen.click(600, 150)
    game.says("picked 1")
    game.screen.key("Delete")
    assert game.process.wait(90) == 1
    assert "in report" in game.log
    again = hyperview(
        "replay", *hv.player_folder("test game").glob("crash-*"), "game.py", cwd=game.folder
    )
    assert "picked 1" in again.stdout
    assert "KeyError: 'boom'" in again.stderr


def test_leaving_full_screen_returns_to_the_size_that_the_player_chose(game):
    game.start("game.py")
    game.screen.xdotool("windowsize", game.window, 640, 480)
    game.shows((480, 120), RED)
    game.screen.key("F11")
    game.shows((600, 150), RED)
    game.screen.window("test game")
    game.screen.key("F11")
    game.shows((600, 150), SKY)
    assert "640x480" in game.screen.xdotool("getwindowgeometry", game.screen.window("test game"))


@pytest.mark.parametrize("asks", [False, True])
def test_a_frozen_game_has_the_developers_keys_only_if_it_asks(game, asks):
    script = GAME.replace("run()", "run(tools=True)" if asks else "run()")
    (game.folder / "game.py").write_text("import sys; sys.frozen = True" + script)
    game.start("game.py")
    game.screen.key("F3", "F5", "F8", "Escape")
    if asks:
        assert game.process.wait(PATIENCE_SECONDS) == 0
    else:
        game.screen.key("space")
        game.says("pressed space")
        game.shows((5, 5), SKY)


def test_a_frozen_game_without_opengl_shows_why_and_fails(tmp_path):
    if not shutil.which("xmessage") or shutil.which("zenity") or shutil.which("kdialog"):
        pytest.skip("needs xmessage to be the system's message box")
    with virtual_display((800, 240), "-extension", "GLX") as screen:
        Game(screen, tmp_path)
        (tmp_path / "game.py").write_text("import sys; sys.frozen = True" + GAME)
        process = screen.start(["game.py"], cwd=tmp_path)
        box = wait_for(lambda: screen.xdotool("search", "--class", "xmessage", check=False), "it")
        screen.xdotool("windowkill", box.split()[0])
        output = process.communicate(timeout=PATIENCE_SECONDS)[0]
    assert (process.returncode, "cannot open its window" in output) == (1, True)
    assert not list(tmp_path.glob("hyperview-*"))


def test_a_display_without_opengl_still_plays_and_writes_a_picture(tmp_path):
    with virtual_display((320, 240), "-extension", "GLX") as screen:
        Game(screen, tmp_path)
        output = screen.start(["game.py"], cwd=tmp_path).communicate(timeout=90)[0]
    assert "OpenGL" in output
    assert Image.open(tmp_path / "hyperview-game.png").getpixel(DOT) == RED


def test_a_game_keeps_the_keys_it_uses_and_losing_the_focus_lets_go(game):
    own_keys = 'scene.on_press("escape")(lambda: print("menu"))\nscene.on_press("f5")(scene.stop)\n'
    (game.folder / "game.py").write_text(GAME.replace("scene.run()", own_keys + "scene.run()"))
    game.start(*COMMAND, "run", "game.py", "--record", "a.gif")
    game.screen.key("Escape")
    game.says("menu")
    game.screen.xdotool("keydown", "Right")
    game.says("pressed right")
    game.screen.xdotool("windowunmap", "--sync", game.window, "keyup", "Right")
    game.says("released right")
    game.screen.xdotool("windowmap", "--sync", game.window)
    game.screen.window("test game")
    game.screen.key("F5")
    assert game.process.wait(90) == 0
    assert Image.open(game.folder / "a.gif").convert("RGB").getpixel(DOT) == RED


def test_a_window_that_opens_under_the_pointer_knows_where_it_is():
    program = (
        "import ecs_hyperview as hv\n"
        "scene = hv.Scene((320, 240))\n"
        "scene.add_system(lambda _: any(scene.input.pointer) and scene.stop())\n"
        "scene.run()\n"
        "print(*map(round, scene.input.pointer))"
    )
    with virtual_display((320, 240)) as screen:
        screen.xdotool("mousemove", 200, 100)
        output = screen.start(["-c", program]).communicate(timeout=PATIENCE_SECONDS)[0]
    assert tuple(map(int, output.split())) == pytest.approx((200, 100), abs=1)
