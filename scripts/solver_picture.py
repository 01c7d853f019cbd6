"""Draws the picture of docs/solver.md from a real step: python scripts/solver_picture.py"""

import math
from pathlib import Path

import shapely
from PIL import Image, ImageDraw, ImageFont
from shapely.affinity import translate

import ecs_hyperview as hv

TARGET = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "solver.png"
PANEL, ZOOM = (300, 290), 3
INK, GREY, BLUE, PALE, RED = "#222222", "#b8bec8", "#2f6fce", "#c5d8f3", "#d03a2f"
START, VELOCITY = (60.0, 80.0), (190.0, 130.0)
TITLES = (
    "1. Broad phase: the AABBs overlap",
    "2. Shape cast: the time of impact",
    "3. An impulse, and a new segment",
)

Point = tuple[float, float]


class Panel:
    def __init__(self, image: Image.Image, number: int) -> None:
        self.draw, self.left = ImageDraw.Draw(image), number * PANEL[0]
        self.text((12, 10), TITLES[number], INK, 15)

    def at(self, point: Point) -> Point:
        return (self.left + point[0]) * ZOOM, point[1] * ZOOM

    def text(self, point: Point, words: str, color: str, size: int = 13) -> None:
        self.draw.text(self.at(point), words, color, ImageFont.load_default(size * ZOOM))

    def shape(self, shape: shapely.Geometry, fill: str | None, line: str | None = None) -> None:
        corners = [self.at((x, y)) for x, y in shapely.get_coordinates(shape)]
        self.draw.polygon(corners, fill, line, ZOOM)

    def arrow(self, start: Point, end: Point, color: str) -> None:
        tip, way = complex(*end), complex(*end) - complex(*start)
        for tail in (complex(*start), *(tip - way / abs(way) * (8 + k * 4j) for k in (-1, 1))):
            self.draw.line([self.at((tail.real, tail.imag)), self.at(end)], color, 2 * ZOOM)


def main() -> None:
    scene, hits = hv.Scene(), list[hv.Collided]()
    gob = hv.Gob(hv.box(36, 36), *START, angle=0.5)
    body = scene.spawn(gob, hv.Physics(vx=VELOCITY[0], vy=VELOCITY[1]))
    wall = scene.outline(scene.spawn(hv.Gob(hv.box(10, 200), 200, 160), hv.Physics(math.inf)))
    first = scene.outline(body)
    scene.on(hv.Collided, hits.append)
    scene.step()
    (x, y), (nx, ny) = hits[0].point, hits[0].normal
    time = (x - first.bounds[2]) / VELOCITY[0]
    touch, aim = ((START[0] + t * VELOCITY[0], START[1] + t * VELOCITY[1]) for t in (time, 1))
    touching = translate(first, touch[0] - START[0], touch[1] - START[1])

    image = Image.new("RGB", (3 * PANEL[0] * ZOOM, PANEL[1] * ZOOM), "white")
    broad, cast, bounce = panels = [Panel(image, number) for number in range(3)]
    for panel in panels:
        panel.shape(wall, GREY)
        panel.shape(first, BLUE if panel is broad else PALE)
    broad.shape(first.union(translate(first, *VELOCITY)).buffer(6).envelope, None, BLUE)
    broad.shape(wall.buffer(3).envelope, None, INK)
    broad.arrow(START, aim, INK)
    broad.text((34, 220), "fat AABB", BLUE)
    cast.shape(touching, BLUE)
    cast.arrow(START, touch, INK)
    cast.arrow((x, y), (x + 40 * nx, y + 40 * ny), RED)
    cast.text((x + 16, y + 8), "normal", RED)
    cast.text((105, 185), f"t = {time:.2f}", BLUE)
    bounce.shape(touching, PALE)
    bounce.shape(scene.outline(body), BLUE)
    bounce.arrow(START, touch, GREY)
    bounce.arrow(touch, (gob.x, gob.y), INK)
    bounce.text((gob.x - 14, gob.y + 30), "t = 1", BLUE)
    image.reduce(ZOOM).quantize(64).save(TARGET, optimize=True)


if __name__ == "__main__":
    main()
