"""Writes docs/gallery.md and its pictures: python scripts/gallery.py [DEMO...]

With names, only those demos' pictures are taken again.
"""

import importlib
import sys
from pathlib import Path

from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.tools.cli.commands.demo import demo_files, list_demos

DOCS = Path(__file__).parents[1] / "docs"
GAMES = (
    "emberdeep",
    "strategy",
    "versus",
    "artillery",
    "asteroids",
    "dungeon",
    "survivors",
    "platformer",
    "towers",
)
MOMENTS = {
    "emberdeep": 2400,
    "strategy": 10700,
    "dungeon": 690,
    "asteroids": 325,
    "artillery": 130,
    "survivors": 1700,
    "platformer": 400,
    "towers": 4300,
    "versus": 100,
}
"""The step at which a demo's picture is taken, where that is not USUAL_MOMENT."""
USUAL_MOMENT = 180
WIDTH = 400

INTRODUCTION = """\
# Gallery

`hyperview demo NAME` plays a demo. With `--steps N` it plays itself, without a window. Each uses
the public API alone, and all but [Emberdeep](emberdeep.md) are one file.
`python scripts/gallery.py` makes this page and its pictures.
"""
SANDBOX = """
## Your own pictures

`hyperview sandbox IMAGE...` throws pictures into a box, where they collide by their traced outlines
and break. Click one to pick it, drag to throw it, and press space to break the picked one. Each is
scaled so that its longer side is from 40 to 120 pixels. Up to 20 start in the box, and the rest
follow in turn as those break.
"""


def photograph(name: str) -> Image.Image:
    demo = importlib.import_module(f"ecs_hyperview.demos.{name}")
    scene: hv.Scene = demo.build()
    stack = scene.stack
    if hasattr(demo, "pilot"):
        stack.use(demo.pilot)
    stack.step(MOMENTS.get(name, USUAL_MOMENT))
    image = stack.top.screenshot()
    image.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    return image


def source(name: str) -> str:
    return name if demo_files()[name].stem == "__init__" else f"{name}.py"


def section(heading: str, demos: dict[str, str]) -> str:
    rows = [
        f'| <img src="pictures/{name}.png" width="{WIDTH}" alt="The {name} demo"> '
        f"| [`{name}`](../demos/{source(name)}): {summary} |\n"
        for name, summary in demos.items()
    ]
    return f"\n## {heading}\n\n| Picture | Demo |\n|---|---|\n" + "".join(rows)


def main(names: list[str]) -> None:
    demos = list_demos()
    (DOCS / "pictures").mkdir(exist_ok=True)
    for name in names or demos:
        photograph(name).save(DOCS / "pictures" / f"{name}.png", optimize=True)
    games = section("Games", {name: demos.pop(name) for name in GAMES})
    page = INTRODUCTION + games + section("One idea each", demos) + SANDBOX
    (DOCS / "gallery.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
