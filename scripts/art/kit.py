"""The shared style: shapely shapes, inked and lit from the top left, drawn large and reduced."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter
from shapely import LineString, Point, Polygon, affinity
from shapely.geometry.base import BaseGeometry

Channels = tuple[int, ...]
"""Red, green and blue, each from 0 to 255."""
Color = str | Channels
Shape = BaseGeometry
Spot = tuple[float, float]
Files = dict[str, Image.Image | bytes]
"""Each file's content, by its name."""

INK = "#1d1f36"
WHITE = "#ffffff"
RED, ORANGE, YELLOW = "#ee4d5a", "#f78f3c", "#ffd34e"
GREEN, TEAL, BLUE, PURPLE = "#6cc551", "#35c4c0", "#4a90e8", "#9b6be0"
WOOD, DIRT, STONE, STEEL = "#d49a56", "#a5693f", "#9aa3b5", "#d5deee"


def rgb(color: Color) -> Channels:
    return ImageColor.getrgb(color) if isinstance(color, str) else tuple(color)


def mix(first: Color, second: Color, share: float) -> Channels:
    return tuple(round(a + (b - a) * share) for a, b in zip(rgb(first), rgb(second), strict=True))


def darker(color: Color, share: float = 0.25) -> Channels:
    return mix(color, "#241a45", share)


def lighter(color: Color, share: float = 0.35) -> Channels:
    return mix(color, "#fffbe8", share)


def oval(x: float, y: float, across: float, down: float | None = None) -> Polygon:
    return affinity.scale(Point(x, y).buffer(1, quad_segs=24), across, down or across)


def rounded(shape: Shape, radius: float) -> Shape:
    return shape.buffer(-radius).buffer(radius) if radius else shape


def rect(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Shape:
    return rounded(shapely.box(left, top, right, bottom), radius)


def poly(*points: Spot, radius: float = 0) -> Shape:
    return rounded(Polygon(points), radius)


def stroke(width: float, *points: Spot) -> Shape:
    return LineString(points).buffer(width / 2)


def blob(*points: Spot) -> Shape:
    """A polygon with every corner cut until it is smooth."""
    ring = np.array(points, dtype=float)
    for _ in range(3):
        ahead = np.roll(ring, -1, axis=0)
        ring = np.stack([0.75 * ring + 0.25 * ahead, 0.25 * ring + 0.75 * ahead], 1).reshape(-1, 2)
    return Polygon(ring).buffer(0)


def polar(x: float, y: float, radius: float, degrees: float) -> Spot:
    angle = math.radians(degrees)
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


def star(x: float, y: float, outer: float, inner: float, tips: int) -> Shape:
    corners = range(2 * tips)
    return poly(*(polar(x, y, inner if n % 2 else outer, n * 180 / tips - 90) for n in corners))


def moved(shape: Shape, x: float, y: float) -> Shape:
    return affinity.translate(shape, x, y)


def mirrored(shape: Shape, y: float) -> Shape:
    """The shape and its reflection in a horizontal line."""
    return shape | affinity.scale(shape, 1, -1, origin=(0, y))


def union(shapes: Iterable[Shape]) -> Shape:
    return shapely.union_all(list(shapes))


def strip(images: Sequence[Image.Image], columns: int | None = None) -> Image.Image:
    """Pictures of one size, laid out as a grid."""
    columns = columns or len(images)
    width, height = images[0].size
    sheet = Image.new("RGBA", (width * columns, height * math.ceil(len(images) / columns)))
    for index, image in enumerate(images):
        sheet.paste(image, (index % columns * width, index // columns * height))
    return sheet


class Canvas:
    """A picture in the making. Coordinates are in pixels of the finished picture."""

    def __init__(self, width: int, height: int, zoom: int = 4) -> None:
        self.zoom = zoom
        self.layer = Image.new("RGBA", (width * zoom, height * zoom))

    def mask(self, shape: Shape) -> Image.Image:
        mask = Image.new("L", self.layer.size)
        draw = ImageDraw.Draw(mask)
        parts = [part for part in shapely.get_parts(shape) if part.area > 0]
        for part in sorted(parts, key=lambda part: -Polygon(part.exterior).area):
            for ring, value in [(part.exterior, 255), *((hole, 0) for hole in part.interiors)]:
                draw.polygon([(x * self.zoom, y * self.zoom) for x, y in ring.coords], value)
        return mask

    def fill(
        self,
        shape: Shape,
        color: Color,
        opacity: float = 1.0,
        blur: float = 0.0,
        within: Shape | None = None,
    ) -> None:
        mask = self.mask(shape)
        if blur:
            mask = mask.filter(ImageFilter.GaussianBlur(blur * self.zoom))
        if within is not None:
            mask = ImageChops.multiply(mask, self.mask(within))
        paint = Image.new("RGBA", self.layer.size, rgb(color))
        paint.putalpha(mask.point(lambda value: round(value * opacity)))
        self.layer.alpha_composite(paint)

    def gradient(self, *stops: Color) -> None:
        """Covers the canvas with colours spaced evenly from top to bottom."""
        rows = np.linspace(0, len(stops) - 1, self.layer.height)
        channels = np.array([rgb(stop) for stop in stops]).T
        column = np.stack([np.interp(rows, range(len(stops)), c) for c in channels], axis=1)
        image = Image.fromarray(column.round().astype(np.uint8)[:, None])
        self.layer = image.resize(self.layer.size).convert("RGBA")

    def solid(self, shape: Shape, color: Color, line: float = 1.2, depth: float = 2.0) -> Shape:
        """Draws an inked, shaded shape and returns its face: the part inside the ink."""
        face = shape.buffer(-line)
        self.fill(shape, darker(color, 0.72))
        self.fill(face, color)
        self.shade(face, color, depth)
        return face

    def shade(self, face: Shape, color: Color, depth: float) -> None:
        self.fill(face - moved(face, -0.6 * depth, -depth), darker(color))
        self.fill(face - moved(face, 0.35 * depth, 0.55 * depth), lighter(color))

    def eye(self, x: float, y: float, radius: float, look: float = 0.3) -> None:
        self.fill(oval(x, y, radius + 0.6), INK)
        self.fill(oval(x, y, radius), WHITE)
        self.fill(oval(x + look * radius, y, radius * 0.55), INK)
        self.fill(oval(x + (look - 0.15) * radius, y - radius * 0.25, radius * 0.2), WHITE)

    def image(self) -> Image.Image:
        return self.layer.reduce(self.zoom)
