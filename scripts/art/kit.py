"""The shared style: shapely shapes, inked and lit from the top left, drawn large and reduced."""

import math

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter
from shapely import LineString, Point, Polygon, affinity

INK = "#1d1f36"
WHITE = "#ffffff"
RED, ORANGE, YELLOW = "#ee4d5a", "#f78f3c", "#ffd34e"
GREEN, TEAL, BLUE, PURPLE = "#6cc551", "#35c4c0", "#4a90e8", "#9b6be0"
WOOD, DIRT, STONE, STEEL = "#d49a56", "#a5693f", "#9aa3b5", "#d5deee"


def rgb(color):
    return ImageColor.getrgb(color) if isinstance(color, str) else tuple(color)


def mix(first, second, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(rgb(first), rgb(second), strict=True))


def darker(color, share=0.25):
    return mix(color, "#241a45", share)


def lighter(color, share=0.35):
    return mix(color, "#fffbe8", share)


def oval(x, y, across, down=None):
    return affinity.scale(Point(x, y).buffer(1, quad_segs=24), across, down or across)


def rounded(shape, radius):
    return shape.buffer(-radius).buffer(radius) if radius else shape


def rect(left, top, right, bottom, radius=0):
    return rounded(shapely.box(left, top, right, bottom), radius)


def poly(*points, radius=0):
    return rounded(Polygon(points), radius)


def stroke(width, *points):
    return LineString(points).buffer(width / 2)


def blob(*points):
    """A polygon with every corner cut until it is smooth."""
    ring = np.array(points, dtype=float)
    for _ in range(3):
        ahead = np.roll(ring, -1, axis=0)
        ring = np.stack([0.75 * ring + 0.25 * ahead, 0.25 * ring + 0.75 * ahead], 1).reshape(-1, 2)
    return Polygon(ring).buffer(0)


def polar(x, y, radius, degrees):
    angle = math.radians(degrees)
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


def star(x, y, outer, inner, tips):
    corners = range(2 * tips)
    return poly(*(polar(x, y, inner if n % 2 else outer, n * 180 / tips - 90) for n in corners))


def moved(shape, x, y):
    return affinity.translate(shape, x, y)


def mirrored(shape, y):
    """The shape and its reflection in a horizontal line."""
    return shape | affinity.scale(shape, 1, -1, origin=(0, y))


def union(shapes):
    return shapely.union_all(list(shapes))


def strip(images, columns=None):
    """Pictures of one size, laid out as a grid."""
    columns = columns or len(images)
    width, height = images[0].size
    sheet = Image.new("RGBA", (width * columns, height * math.ceil(len(images) / columns)))
    for index, image in enumerate(images):
        sheet.paste(image, (index % columns * width, index // columns * height))
    return sheet


class Canvas:
    """A picture in the making. Coordinates are in pixels of the finished picture."""

    def __init__(self, width, height, zoom=4):
        self.zoom = zoom
        self.layer = Image.new("RGBA", (width * zoom, height * zoom))

    def mask(self, shape):
        mask = Image.new("L", self.layer.size)
        draw = ImageDraw.Draw(mask)
        parts = [part for part in shapely.get_parts(shape) if part.area > 0]
        for part in sorted(parts, key=lambda part: -Polygon(part.exterior).area):
            for ring, value in [(part.exterior, 255), *((hole, 0) for hole in part.interiors)]:
                draw.polygon([(x * self.zoom, y * self.zoom) for x, y in ring.coords], value)
        return mask

    def fill(self, shape, color, opacity=1.0, blur=0.0, within=None):
        mask = self.mask(shape)
        if blur:
            mask = mask.filter(ImageFilter.GaussianBlur(blur * self.zoom))
        if within is not None:
            mask = ImageChops.multiply(mask, self.mask(within))
        paint = Image.new("RGBA", self.layer.size, rgb(color))
        paint.putalpha(mask.point(lambda value: round(value * opacity)))
        self.layer.alpha_composite(paint)

    def gradient(self, *stops):
        """Covers the canvas with colours spaced evenly from top to bottom."""
        rows = np.linspace(0, len(stops) - 1, self.layer.height)
        channels = np.array([rgb(stop) for stop in stops]).T
        column = np.stack([np.interp(rows, range(len(stops)), c) for c in channels], axis=1)
        image = Image.fromarray(column.round().astype(np.uint8)[:, None])
        self.layer = image.resize(self.layer.size).convert("RGBA")

    def solid(self, shape, color, line=1.2, depth=2.0):
        """Draws an inked, shaded shape and returns its face: the part inside the ink."""
        face = shape.buffer(-line)
        self.fill(shape, darker(color, 0.72))
        self.fill(face, color)
        self.shade(face, color, depth)
        return face

    def shade(self, face, color, depth):
        self.fill(face - moved(face, -0.6 * depth, -depth), darker(color))
        self.fill(face - moved(face, 0.35 * depth, 0.55 * depth), lighter(color))

    def eye(self, x, y, radius, look=0.3):
        self.fill(oval(x, y, radius + 0.6), INK)
        self.fill(oval(x, y, radius), WHITE)
        self.fill(oval(x + look * radius, y, radius * 0.55), INK)
        self.fill(oval(x + (look - 0.15) * radius, y - radius * 0.25, radius * 0.2), WHITE)

    def image(self):
        return self.layer.reduce(self.zoom)
