"""An island to shoot to pieces, and the two tanks that do it."""

from random import Random

from kit import (
    BLUE,
    DIRT,
    GREEN,
    INK,
    RED,
    STEEL,
    STONE,
    WOOD,
    YELLOW,
    Canvas,
    Color,
    Files,
    Shape,
    blob,
    darker,
    lighter,
    mix,
    moved,
    oval,
    poly,
    rect,
    stroke,
    union,
)
from PIL import Image


def bedrock() -> Shape:
    """Two plateaus, and a hill between them."""
    return blob(
        *[(-10, 700), (14, 520), (6, 400), (40, 362), (120, 356), (200, 366), (236, 420)],
        *[(286, 440), (318, 372), (350, 318), (440, 308), (486, 360), (516, 446), (566, 426)],
        *[(600, 380), (680, 372), (760, 376), (796, 420), (786, 520), (810, 700)],
    )


def island_shape() -> Shape:
    """With caves, a boulder on a thin neck, and two floating rocks."""
    neck = blob((372, 340), (388, 290), (386, 250), (376, 224), (424, 224), (408, 262), (428, 340))
    boulder = blob((330, 236), (336, 184), (392, 162), (456, 176), (476, 232), (404, 250))
    caves = [
        blob((352, 500), (354, 420), (400, 384), (448, 418), (456, 500), (400, 516)),
        blob((70, 470), (100, 440), (170, 448), (196, 486), (130, 498)),
        blob((620, 490), (650, 456), (724, 452), (738, 492), (680, 508)),
    ]
    floating = [
        blob((14, 190), (64, 178), (126, 188), (100, 226), (60, 242)),
        blob((678, 216), (730, 204), (786, 214), (748, 266), (710, 254)),
    ]
    return union([bedrock(), neck, boulder, *floating]) - union(caves)


def pebbles(canvas: Canvas, shape: Shape, count: int, chance: Random) -> None:
    left, top, right, bottom = shape.bounds
    sizes = [chance.uniform(2, 7) for _ in range(count)]
    places = [(chance.uniform(left, right), chance.uniform(top, bottom)) for _ in sizes]
    stones = union(oval(*at, 1.4 * size, size) for at, size in zip(places, sizes, strict=True))
    canvas.fill(moved(stones, 1, 1.5), darker(DIRT, 0.45), within=shape)
    canvas.fill(stones, mix(STONE, DIRT, 0.45), within=shape)
    canvas.fill(stones - moved(stones, 1, 1.8), lighter(STONE), 0.6, within=shape)


def island() -> Image.Image:
    canvas, shape, chance = Canvas(800, 600, zoom=2), island_shape(), Random(3)
    face = canvas.solid(shape, DIRT, line=2, depth=6)
    for band, top in enumerate(range(200, 600, 44)):
        line = [(x, top + chance.uniform(-16, 16)) for x in range(-150, 951, 100)]
        layer = blob(*line, (950, 800), (-150, 800))
        color = darker(mix(DIRT, WOOD if band % 2 else RED, 0.22), 0.05 * band)
        canvas.fill(layer, color, within=face & moved(face, -3, -6))
    pebbles(canvas, face.buffer(-5), 330, chance)
    sunlit = union(
        [shape, rect(30, 430, 770, 600), rect(340, 370, 470, 600), rect(380, 230, 420, 340)]
    )
    turf = sunlit - moved(sunlit, 0, 13)
    tufts = [oval(x, y, 5) for x in range(0, 800, 9) for y in _undersides(turf, x)]
    turf = union([turf, *tufts])
    canvas.fill(moved(turf, 0, 3), darker(DIRT, 0.4), within=face)
    canvas.fill(turf, GREEN, within=face)
    canvas.fill(sunlit - moved(sunlit, 0, 7), lighter(GREEN), within=face)
    # Fewer colours make the file a third of the size.
    image = canvas.image()
    reduced = image.convert("RGB").quantize(96, dither=Image.Dither.NONE).convert("RGB")
    reduced.putalpha(image.getchannel("A"))
    return reduced


def cave_wall() -> Image.Image:
    """What shows behind the island, in its caves and its deeper craters."""
    canvas, shape = Canvas(800, 600, zoom=2), bedrock() & moved(bedrock().buffer(-8), 0, 14)
    canvas.fill(shape, darker(DIRT, 0.62))
    chance = Random(5)
    spots = (oval(chance.uniform(0, 800), chance.uniform(320, 600), 11, 6) for _ in range(160))
    canvas.fill(union(spots), darker(DIRT, 0.72), within=shape)
    return canvas.image()


def _undersides(turf: Shape, x: float) -> list[float]:
    strips = turf & rect(x, 0, x + 0.1, 600)
    return [part.bounds[3] - 1 for part in getattr(strips, "geoms", [strips]) if part.area > 0.5]


def clod() -> Image.Image:
    canvas = Canvas(84, 84)
    pebbles(canvas, canvas.solid(oval(42, 42, 41), WOOD, line=2, depth=5).buffer(-4), 12, Random(1))
    return canvas.image()


def tank(color: Color) -> Image.Image:
    canvas = Canvas(40, 28)
    canvas.solid(oval(20, 12, 11, 10), color)
    canvas.eye(23, 8.5, 2.6)
    canvas.solid(rect(3, 12, 37, 22, 4), color)
    canvas.solid(rect(0, 18, 40, 28, 4.9), darker(STONE, 0.55), depth=1)
    for x in (6, 15.3, 24.7, 34):
        canvas.fill(oval(x, 23, 2.8), STEEL)
        canvas.fill(oval(x, 23, 1), INK)
    return canvas.image()


def barrel() -> Image.Image:
    canvas = Canvas(26, 9)
    canvas.solid(rect(0, 1.2, 22, 7.8, 1), STEEL, depth=1.2)
    canvas.solid(rect(19, 0, 26, 9, 1.5), STONE, depth=1.2)
    return canvas.image()


def marker() -> Image.Image:
    canvas = Canvas(20, 16)
    canvas.solid(poly((0, 0), (20, 0), (10, 17), radius=1.5), YELLOW)
    return canvas.image()


def sea() -> Image.Image:
    """Its waves repeat every 50 pixels."""
    canvas = Canvas(900, 60, zoom=2)
    water = rect(0, 4, 900, 60) - union(oval(x, -9, 30, 22) for x in range(0, 901, 50))
    canvas.fill(water, BLUE, 0.88)
    canvas.fill(water - moved(water, 0, 4), lighter(BLUE, 0.7))
    glints = [(x + 25 * (y > 30), y) for x in range(0, 900, 50) for y in (26, 42)]
    canvas.fill(union(stroke(2, (x, y), (x + 12, y)) for x, y in glints), lighter(BLUE), 0.7)
    return canvas.image()


def files() -> Files:
    return {
        "island.png": island(),
        "cave_wall.png": cave_wall(),
        "clod.png": clod(),
        "tank_red.png": tank(RED),
        "tank_blue.png": tank(BLUE),
        "barrel.png": barrel(),
        "marker.png": marker(),
        "sea.png": sea(),
    }
