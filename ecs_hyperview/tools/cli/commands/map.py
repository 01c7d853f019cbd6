"""Show a Tiled or LDtk map: the arrow keys or a drag move the view, and the wheel zooms."""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from PIL import Image

from ecs_hyperview.app.scene import Scene
from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.assets.images.decoding import check_size
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps.model import Plan
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError, HyperViewError
from ecs_hyperview.systems.levels import add_level, read_plan
from ecs_hyperview.systems.render import capture
from ecs_hyperview.tools.cli.options import add_play_flags, play

WINDOW_SIZE = (1024, 768)
PAN_SPEED = 10
"""Window pixels a step."""
ZOOM_PER_NOTCH = 1.2
MOST_ZOOM = 16
MOST_CELLS_ACROSS = 256
"""Zooming out stops here, because each cell in view is drawn."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a Tiled map or an LDtk project")
    parser.add_argument("--level", metavar="NAME", help="which level of an LDtk project")
    add_play_flags(parser)


def main(args: Namespace) -> int:
    file = find_file(args.file, kind="map")
    try:
        plan, parts = read_plan(file, Assets(file.parent), (), 0, args.level)
    except HyperViewError:
        raise
    except ValueError as error:
        raise BadFileError(str(error)) from None
    return play(
        args,
        lambda seed: build(plan, file.parent, seed),
        name="map",
        picture=lambda scene: whole_picture(plan, file.parent, args.steps or 0),
        inputs=(file, *parts),
    )


def build(plan: Plan, folder: Path, seed: int = 0) -> Scene:
    """Returns a scene in which to look around a map."""
    background = plan.background or (48, 48, 48)
    scene = Scene(
        WINDOW_SIZE,
        assets=folder,
        title=plan.name,
        background=background,
        seed=seed,
    )
    add_level(scene, plan, spawn=None)
    left, top, right, bottom = _whole_rect(plan)
    camera, keys = scene.camera, scene.input
    least_zoom = min(WINDOW_SIZE[0] / MOST_CELLS_ACROSS / min(plan.lattice.pitch), 1)
    fit = min(WINDOW_SIZE[0] / (right - left), WINDOW_SIZE[1] / (bottom - top), MOST_ZOOM)
    camera.x, camera.y = (left + right) / 2, (top + bottom) / 2
    camera.zoom = math.floor(fit) or max(fit, least_zoom)
    keys.bind_defaults()

    @scene.add_system
    def look_around(world: World) -> None:
        x = camera.x + keys.axis("left", "right") * PAN_SPEED / camera.zoom
        y = camera.y + keys.axis("up", "down") * PAN_SPEED / camera.zoom
        if drag := keys.drag:
            x, y = x + drag.start[0] - drag.position[0], y + drag.start[1] - drag.position[1]
        camera.x, camera.y = min(max(x, left), right), min(max(y, top), bottom)
        camera.zoom = min(max(camera.zoom * ZOOM_PER_NOTCH**keys.wheel, least_zoom), MOST_ZOOM)

    return scene


def whole_picture(plan: Plan, folder: Path, steps: int = 0) -> Image.Image:
    """Returns all of a map one pixel to one, without parallax and transparent where it is empty."""
    left, top, right, bottom = _whole_rect(plan)
    check_size(right - left, bottom - top, f"a picture of the whole of {plan.name}")
    flat = (replace(each, style=replace(each.style, parallax=(1, 1))) for each in plan.layers)
    with Scene((right - left, bottom - top), assets=folder) as scene:
        add_level(scene, replace(plan, layers=tuple(flat)), spawn=None)
        scene.camera.x, scene.camera.y = (left + right) / 2, (top + bottom) / 2
        scene.step(steps)
        return capture(scene, transparent=True)


def _whole_rect(plan: Plan) -> tuple[int, int, int, int]:
    """Returns the map's bounds, widened for layers that are offset, as Tiled's own export does."""
    left, top, right, bottom = plan.bounds
    xs, ys = zip((0.0, 0.0), *(each.style.offset for each in plan.layers), strict=True)
    return (
        math.floor(left + min(xs)),
        math.floor(top + min(ys)),
        math.ceil(right + max(xs)),
        math.ceil(bottom + max(ys)),
    )
