"""Takes the manual's pictures from its own programs: python scripts/manual_pictures.py [NAME...]"""

import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.systems.render import capture
from ecs_hyperview.testing import play_script

DOCS = Path(__file__).resolve().parents[1] / "docs"
PICTURES = DOCS / "pictures" / "manual"
WIDTH = 640


@dataclass(frozen=True)
class Shot:
    """Which program is photographed, and when."""

    page: str
    steps: int
    keys: Mapping[int, str | tuple[float, float]] = field(default_factory=dict)
    """The input, as `play_script` takes it."""
    program: int = 1
    """Its place among the page's Python blocks."""
    edit: tuple[str, str] | None = None
    """A text of the program, and what it is changed to under `--watch` after the steps."""
    retake: bool = False
    """Whether F9 is pressed then. Otherwise the game goes on until it fails."""


SHOTS = {
    "bricks-1": Shot("tutorial.md", 50),
    "bricks-2": Shot("tutorial.md", 70, program=2),
    "bricks-3": Shot("tutorial.md", 150, program=3),
    "bricks-4": Shot("tutorial.md", 150, {60: "+left", 63: "-left"}, program=4),
    "bricks-error": Shot("tutorial.md", 100, program=4, edit=("score += 1", "scroe += 1")),
    "bricks-retake": Shot("tutorial.md", 140, program=4, edit=("/ 60", "/ 20"), retake=True),
    "retake": Shot(
        "reloading.md",
        130,
        {5: "+right", 58: "+action", 125: "-right -action"},
        edit=("jump_height=60", "jump_height=180"),
        retake=True,
    ),
    "top-down": Shot("guides/top-down.md", 130, {0: "+right", 35: "-right"}),
    "platformer": Shot(
        "guides/platformer.md", 72, {5: "+right +action", 45: "-action", 52: "+action"}
    ),
    "coins": Shot("pygame-and-arcade.md", 40, {0: "+right +up"}),
    "menu": Shot("guides/menu.md", 5),
    "bullet-hell": Shot("guides/bullet-hell.md", 225),
    "lights": Shot("guides/lights.md", 70, {0: (250, 200)}),
    "digging": Shot(
        "guides/digging.md",
        125,
        {40 + 5 * n: (315 + 11 * n, 185 + 14 * n - n * n / 3) for n in range(17)},
    ),
    "saving": Shot(
        "guides/saving.md", 20, {1: "enter", 5: (175, 170), 9: (475, 310), 13: (325, 450)}
    ),
    "plugin": Shot("guides/plugin.md", 110),
    "shipping": Shot("guides/shipping.md", 330),
}


def photograph(shot: Shot) -> Image.Image:
    """Runs the program as it is printed, with the shot's input in place of a player's."""
    text = (DOCS / shot.page).read_text("utf-8")
    program = re.findall(r"^```python\n(.*?)^```$", text, re.S | re.M)[shot.program - 1]
    taken = []

    def play(scene: hv.Scene, **_: object) -> None:
        play_script(scene, shot.keys, shot.steps)
        *below, top = scene.stack.layers.visible()
        taken.append(capture(top, below=below))

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        patch.dict(os.environ, HYPERVIEW_PLAYER_FOLDER=folder),
        contextlib.nullcontext() if shot.edit else patch.object(hv.Scene, "run", play),
    ):
        if shot.edit:
            taken.append(photograph_edit(shot, program, Path(folder)))
        else:
            exec(compile(program, shot.page, "exec"), {"__name__": "__main__"})
    [picture] = taken
    picture.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    return picture


def photograph_edit(shot: Shot, program: str, folder: Path) -> Image.Image:
    """Plays under `--watch`, as its tests do, and edits the program."""
    sys.path.insert(0, str(DOCS.parent))
    from tests.support.watching import watching

    with watching(folder, program) as game:
        for step in range(shot.steps):
            for word in str(shot.keys.get(step, "")).split():
                (game.scene.input.press if word[0] == "+" else game.scene.input.release)(word[1:])
            game.play(1)
        game.edit(*shot.edit or ())
        if not shot.retake:
            game.play(60, fails=True)
            return capture(game.watcher.panel, below=[game.scene])
        game.retake()
        game.scene.overlay.status = game.watcher.status
        return capture(game.scene)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    for name in sys.argv[1:] or SHOTS:
        photograph(SHOTS[name]).save(PICTURES / f"{name}.png", optimize=True)
