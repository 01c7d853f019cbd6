"""Records the README's moving picture from the pilot's game: python scripts/trailer.py"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.demos import emberdeep
from ecs_hyperview.demos.emberdeep import parts
from ecs_hyperview.demos.emberdeep.story import CHAPTERS

OUTPUT = Path(__file__).parents[1] / "docs" / "pictures" / "emberdeep.gif"
SIZE, STEPS_A_FRAME, COLORS = (512, 320), 4, 160
MOST_BYTES = 2_000_000


def is_drilling(scene: hv.Scene) -> bool:
    return scene.steps > 200 and any(
        hero.walk_at > scene.steps for _, hero in scene.query(parts.Hero)
    )


def is_mobbed(scene: hv.Scene) -> bool:
    moles = parts.standing(scene).values()
    return any(len(scene.within(*parts.xy(at), 210, parts.FOE | parts.FLIER)) > 26 for at in moles)


def is_shelled(scene: hv.Scene) -> bool:
    return sum(shot.hostile for _, shot in scene.query(parts.Shot)) > 24


def clip(cave: int, begins: Callable[[hv.Scene], bool], count: int) -> Iterator[Image.Image]:
    """Two moles in a cave, from the moment that `begins` picks."""
    title = emberdeep.build(1)
    run, stack = title.resource(parts.Run), title.stack
    run.players, run.bought = 2, ["Forked spark"] * (cave > 0)
    title.resource(hv.Rooms).enter(CHAPTERS[cave].name)
    stack.use(emberdeep.pilot)
    while hv.ui.active(stack.top) or not begins(stack.top):
        stack.step(STEPS_A_FRAME)
    for _ in range(count):
        stack.step(STEPS_A_FRAME)
        yield stack.top.screenshot().resize(SIZE, Image.Resampling.BOX)


def main() -> None:
    frames = []
    for pictures in (clip(0, is_drilling, 16), clip(2, is_mobbed, 22), clip(3, is_shelled, 16)):
        shots = list(pictures)
        together = Image.fromarray(np.concatenate([np.asarray(shot) for shot in shots[::4]]))
        palette = together.quantize(COLORS, Image.Quantize.MAXCOVERAGE, kmeans=2)
        frames += [shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots]
    frames[0].save(OUTPUT, save_all=True, append_images=frames[1:], duration=70, loop=0)
    size = OUTPUT.stat().st_size
    print(f"{OUTPUT}: {size:,} bytes")
    if size > MOST_BYTES:
        raise SystemExit(f"that is over {MOST_BYTES:,}; shorten a clip, or use fewer colours")


if __name__ == "__main__":
    main()
