"""Terrains for tests, and what the engine says of them."""

import numpy as np
import shapely
from PIL import Image, ImageDraw

import ecs_hyperview as hv

BROWN = (150, 100, 50, 255)


def painted(size, *boxes, holes=()):
    """A picture with these solid rectangles, each (left, top, right, bottom), less round holes."""
    image = Image.new("RGBA", size)
    draw = ImageDraw.Draw(image)
    for left, top, right, bottom in boxes:
        draw.rectangle((left, top, right - 1, bottom - 1), BROWN)
    for x, y, radius in holes:
        draw.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), (0, 0, 0, 0))
    return image


def land(scene, image=None, *others, loose=False, **gob):
    """With its top left at the origin. By default 600 by 400, and solid below y = 200."""
    image = image or painted((600, 400), (0, 200, 600, 400))
    name = scene.assets.add(f"land{scene.next_entity}", image)
    return scene.spawn(hv.Gob(name, **{"anchor": (0, 0), **gob}), hv.Terrain(loose), *others)


def walls(scene):
    """All that collides of the scene's Terrains."""
    outlines = [scene.outline(wall) for wall, _ in scene.query(hv.TerrainWall)]
    return shapely.union_all(outlines, grid_size=1e-6)


def shown(scene):
    """Which pixels of the screen are more ground than background."""
    return np.asarray(scene.screenshot())[..., 0] > BROWN[0] / 2
