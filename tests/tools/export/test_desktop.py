"""`hyperview export desktop`, and the window's icon and cursor."""

import subprocess
import sys

import pytest
from xvfb import virtual_display, wait_for

import ecs_hyperview as hv
from ecs_hyperview.tools.cli.main import main

pytestmark = pytest.mark.desktop


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    pytest.importorskip("PyInstaller")
    folder = tmp_path_factory.mktemp("export")
    assert main(["new", str(folder / "star catcher")]) == 0
    (folder / "star catcher" / "secret.txt").write_text("mine")
    assert (
        main(["export", "desktop", str(folder / "star catcher"), "--out", str(folder / "out")]) == 0
    )
    return folder / "out"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it opens the window under X11")
def test_the_template_is_packed_with_its_licences_and_nothing_else_and_opens_a_window(exported):
    names = {path.name for path in exported.rglob("*")}
    assert {"star catcher", "ship.png", "hyperview-icon.png"} <= names
    assert names.isdisjoint({"secret.txt", "test_game.py", "pyb2d3", "aiortc", "babel", "cli"})
    for library in ("python", "numpy", "pyglet", "shapely", "ecs_hyperview"):
        assert any("LICEN" in it.name.upper() for it in (exported / "licences" / library).iterdir())
    with virtual_display() as screen:
        environment = {**screen.env, "PYTHONPATH": "", "HYPERVIEW_KERNEL_CACHE": ""}
        screen.processes.append(subprocess.Popen([exported / "star catcher"], env=environment))
        screen.window(".")
        wait_for(lambda: len(screen.grab().getcolors(2**24)) > 100, "the title screen")


def test_it_overwrites_nothing_but_an_earlier_export(tmp_path, capsys):
    pytest.importorskip("PyInstaller")
    (tmp_path / "game.py").write_text("import ecs_hyperview as hv\nhv.Scene().run()\n")
    (tmp_path / "licences").write_text("mine")
    assert main(["export", "desktop", str(tmp_path / "game.py"), "--out", str(tmp_path)]) == 2
    assert "exists already" in capsys.readouterr().err
    assert (tmp_path / "licences").read_text() == "mine"


CURSORS = """
import ecs_hyperview as hv
scene = hv.Scene((200, 100), title="Cursors")
scene.set_icon(hv.disc(16, "red"))
cursors = ["crosshair", "hand", "text", "hidden", hv.box(9, 9, "red"), "default"]
scene.every(0.05, lambda: scene.set_cursor(cursors.pop(0)) if cursors else scene.stop())
import pyglet
seen = []
def note(_):
    (window,) = pyglet.app.windows
    look = window._mouse_visible and type(window._mouse_cursor).__name__
    seen.extend([] if seen[-1:] == [look] else [look])
scene.add_system(note)
scene.real_time_step = False
scene.run()
print(*seen)
"""


def test_the_window_follows_the_cursor_that_the_game_sets():
    with virtual_display() as screen:
        output, _ = screen.start(["-c", CURSORS]).communicate(timeout=90)
    wanted = "DefaultMouseCursor XlibMouseCursor False ImageMouseCursor DefaultMouseCursor"
    assert output.strip() == wanted


def test_a_cursor_is_checked_and_is_no_part_of_the_state(scene):
    before = scene.state_hash()
    scene.set_cursor(hv.disc(8), (8, 8))
    assert scene.state_hash() == before
    with pytest.raises(ValueError, match="limit is 128"):
        scene.set_cursor(hv.box(200, 8))
    with pytest.raises(ValueError, match="outside the cursor"):
        scene.set_cursor(hv.box(8, 8), (8, 0))
