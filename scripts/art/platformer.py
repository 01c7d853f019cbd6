"""The platformer's tiles, characters and backdrops."""

import json
import math

from kit import (
    BLUE,
    DIRT,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    RED,
    STEEL,
    STONE,
    WHITE,
    WOOD,
    YELLOW,
    Canvas,
    Color,
    Files,
    Shape,
    blob,
    darker,
    lighter,
    moved,
    oval,
    polar,
    poly,
    rect,
    star,
    strip,
    stroke,
    union,
)
from PIL import Image
from shapely import affinity
from toys import cloud, crate, stone

TILE = 32
HERO = (32, 44)
SKIN = "#ffd2a6"


def ground(shape: Shape) -> Image.Image:
    """One tile of a larger piece of land, so that grass and ink run on across the seams."""
    canvas = Canvas(TILE, TILE)
    canvas.fill(shape, DIRT)
    for x, y, radius in ((7, 17, 2.2), (22, 25, 2.6), (26, 13, 1.4), (12, 28, 1.2), (15, 6, 1.8)):
        canvas.fill(oval(x, y, radius * 1.3, radius) & shape, darker(DIRT, 0.14))
        canvas.fill(oval(x + 3, y - 3, 0.8) & shape, lighter(DIRT, 0.2))
    turf = shape - moved(shape, 0, 8)
    for x in range(-4, 44, 8):
        column = turf & rect(x - 0.01, -60, x + 0.01, 60)
        if not column.is_empty:
            turf |= oval(x, column.bounds[3] - 1, 4)
    canvas.fill(moved(turf, 0, 2) & shape, darker(DIRT, 0.3))
    canvas.fill(turf & shape, GREEN)
    canvas.fill(shape - moved(shape, 0, 3.5), lighter(GREEN))
    canvas.fill(shape - shape.buffer(-1.1), darker(GREEN, 0.7))
    return canvas.image()


def ledge(left: float, right: float) -> Image.Image:
    canvas = Canvas(TILE, TILE)
    canvas.solid(poly((11, 8), (21, 8), (18, 18), (14, 18)), darker(WOOD), 1, 1)
    canvas.solid(rect(left, 0, right, 11, 3), WOOD)
    canvas.fill(
        oval(7, 5.5, 1) | oval(25, 5.5, 1) | stroke(0.6, (12, 5), (20, 5)), darker(WOOD, 0.5)
    )
    return canvas.image()


def water(surface: float) -> Image.Image:
    canvas = Canvas(TILE, TILE)
    wave = [(x, surface + 2 * math.sin(x * math.tau / TILE)) for x in range(-2, 35)]
    canvas.fill(poly(*wave, (34, 40), (-2, 40)), BLUE, 0.85)
    canvas.fill(stroke(2, *wave), WHITE, 0.9)
    canvas.fill(stroke(1, (6, 20), (12, 20)) | stroke(1, (20, 27), (25, 27)), WHITE, 0.3)
    return canvas.image()


def prop(*parts: tuple[Shape, Color]) -> Image.Image:
    canvas = Canvas(TILE, TILE)
    for shape, color in parts:
        canvas.solid(shape, color, 0.9, 1.6)
    return canvas.image()


def tiles() -> Image.Image:
    rise = poly((-64, 96), (96, -64), (96, 200), (-64, 200))
    fall = affinity.scale(rise, -1, 1, origin=(16, 0))
    spikes = [(poly((x, 33), (x + 5.3, 14), (x + 10.6, 33)), STEEL) for x in (0, 10.7, 21.4)]
    blades = union(
        poly((x - 3, 34), (x + lean, top), (x + 3, 34))
        for x, lean, top in ((11, -4, 20), (16, 0, 16), (21, 4, 21))
    )
    petals = union(oval(*polar(16, 16, 4, angle), 3.2) for angle in range(-90, 270, 72))
    spots = [(oval(x, y, 2.3), WHITE) for x, y in ((12, 20), (19, 18.5))]
    arrow = poly((8, 11), (17, 11), (17, 8), (25, 13), (17, 18), (17, 15), (8, 15))
    posts = [
        (poly((x, 34), (x, 14), (x + 3.5, 10), (x + 7, 14), (x + 7, 34)), WOOD) for x in (4.5, 20.5)
    ]
    return strip(
        [
            ground(rect(0, 0, 96, 96, 4)),
            ground(rect(-64, 0, 96, 96)),
            ground(rect(-64, 0, 32, 96, 4)),
            ground(rect(-64, -64, 96, 96)),
            ground(rise),
            ground(fall),
            ground(moved(rise, 0, -32) & rect(-64, -64, 96, 96)),
            ground(moved(fall, 0, -32) & rect(-64, -64, 96, 96)),
            ledge(0, 48),
            ledge(-16, 48),
            ledge(-16, 32),
            stone(TILE),
            crate(TILE),
            prop(*spikes),
            water(6),
            water(-10),
            prop((blades, GREEN)),
            prop(
                (stroke(3, (16, 18), (16, 34)) | oval(20, 27, 4, 2.2), GREEN),
                (petals, "#ff9ec4"),
                (oval(16, 16, 3), YELLOW),
            ),
            prop(
                (oval(8, 28, 8) | oval(16, 22, 9) | oval(24, 28, 8), "#45a852"),
                (oval(12, 24, 2), RED),
                (oval(21, 26, 2), RED),
            ),
            prop(
                (rect(13, 16, 19, 34), darker(WOOD)), (rect(3, 4, 29, 22, 2), WOOD), (arrow, WHITE)
            ),
            prop(
                (rect(13, 22, 19, 34, 1), SKIN),
                (oval(16, 25, 10, 11) & rect(0, 0, 32, 25), RED),
                *spots,
            ),
            prop((rect(-4, 18, 36, 23), darker(WOOD, 0.15)), *posts),
            prop((blob((2, 38), (7, 19), (20, 17), (30, 38)), STONE)),
            ground(rect(0, -64, 96, 96)),
            ground(rect(-64, -64, 32, 96)),
        ],
        columns=8,
    )


def hero(
    stride: float = 0.0,
    bob: float = 0.0,
    lift: tuple[float, float] = (0, 0),
    hands: float = 0.0,
    blink: bool = False,
) -> Image.Image:
    """`stride` swings the limbs from -1 to 1; `lift` raises the far and the near foot."""
    canvas = Canvas(*HERO)

    def leg(hip: float, swing: float, raised: float, shade: float) -> None:
        x, y = hip + 6.5 * swing, 41 - raised
        canvas.solid(stroke(5.5, (hip, 32 + bob), (x, y - 1)), darker("#3d4a8c", shade), 1, 1)
        canvas.solid(rect(x - 3.2, y - 2.2, x + 4.8, y + 3, 2), darker(RED, shade), 1, 1)

    def arm(shoulder: float, swing: float, shade: float) -> None:
        hand = shoulder + 6 * swing, 31 + bob - 2 * abs(swing) - hands
        canvas.solid(stroke(5, (shoulder, 25 + bob), hand), darker(BLUE, shade), 1, 1)
        canvas.solid(oval(*hand, 2.8), darker(SKIN, shade), 0.9, 0.5)

    arm(20, stride, 0.25)
    leg(18, -stride, lift[0], 0.25)
    leg(13.5, stride, lift[1], 0)
    canvas.solid(rect(5, 22 + bob, 12, 32 + bob, 2), ORANGE, 1, 1)
    canvas.solid(rect(9.5, 20 + bob, 22.5, 35 + bob, 4), BLUE, 1)
    arm(13.5, -stride, 0)
    head = rect(6, 3 + bob, 27, 22.5 + bob, 8)
    face = canvas.solid(head, SKIN, 1, 1.5)
    canvas.fill(face & oval(7, 11 + bob, 5, 7), "#7a4630")
    cap = (oval(16, 10.5 + bob, 11, 10) & rect(0, 0, 32, 10.5 + bob)) | rect(
        16, 7 + bob, 31, 11 + bob, 1.8
    )
    canvas.solid(cap, RED, 1, 1.5)
    for x in (17, 23):
        canvas.fill(oval(x, 14.3 + bob, 1.25, 0.4 if blink else 2), INK)
    canvas.fill(oval(14, 17.5 + bob, 2, 1.2), RED, 0.35)
    canvas.fill(stroke(0.7, (18, 18.4 + bob), (20, 19.1 + bob), (21.8, 18.4 + bob)), INK)
    return canvas.image()


def hero_moves() -> dict[str, list[tuple[Image.Image, int]]]:
    """Each animation's frames, with their times in milliseconds."""
    phases = [step * math.tau / 6 for step in range(6)]
    run = [
        hero(
            math.sin(phase),
            abs(math.sin(phase)),
            (max(0, -3.5 * math.cos(phase)), max(0, 3.5 * math.cos(phase))),
        )
        for phase in phases
    ]
    return {
        "idle": [(hero(), 600), (hero(bob=0.8), 600), (hero(), 500), (hero(blink=True), 120)],
        "run": [(frame, 80) for frame in run],
        "jump": [(hero(0.9, 0, (1, 5), 4), 100)],
        "fall": [(hero(-0.7, 0, (3, 0), 7), 100)],
    }


def hero_files() -> Files:
    """The sheet, and its description in Aseprite's JSON."""
    images: list[Image.Image] = []
    frames, tags = [], []
    for name, move in hero_moves().items():
        tags.append({"name": name, "from": len(images), "to": len(images) + len(move) - 1})
        for image, duration in move:
            place = {"x": len(images) * HERO[0], "y": 0, "w": HERO[0], "h": HERO[1]}
            frames.append({"filename": f"hero {len(images)}", "frame": place, "duration": duration})
            images.append(image)
    sheet = {"frames": frames, "meta": {"image": "hero.png", "frameTags": tags}}
    return {"hero.png": strip(images), "hero.json": (json.dumps(sheet, indent=1) + "\n").encode()}


def slime(squash: float) -> Image.Image:
    canvas = Canvas(32, 24)
    body = oval(16, 21, 14 + 1.8 * squash, 18.5 - 2.2 * squash) & rect(0, 0, 32, 24)
    canvas.solid(body.buffer(-2.5).buffer(2.5), PURPLE, depth=3)
    canvas.fill(oval(10, 9 + 2 * squash, 2.2, 1.4), WHITE, 0.7)
    y = 14 + squash
    canvas.eye(15.5, y, 2.6)
    canvas.eye(23, y, 2.6)
    canvas.fill(stroke(1.3, (12.5, y - 4.4), (19.3, y - 2), (25.5, y - 4.4)), INK)
    return canvas.image()


def coin(turn: float) -> Image.Image:
    canvas = Canvas(24, 24)
    across = max(abs(math.cos(turn)), 0.2)
    rim = 1.2 * math.sin(turn)
    canvas.solid(oval(12 + rim, 12, 11 * across, 11), ORANGE, 1)
    canvas.solid(oval(12 - rim, 12, 11 * across, 11), YELLOW, 1)
    emblem = affinity.scale(star(12 - rim, 12.3, 6.5, 3, 5), across, 1)
    canvas.fill(moved(emblem, 0.5, 0.8), lighter(YELLOW, 0.7))
    canvas.fill(emblem, "#e59a28")
    return canvas.image()


def flag() -> Image.Image:
    canvas = Canvas(48, 96)
    top = [(x, 11 + 2.5 * math.sin(x / 6)) for x in range(8, 48)]
    bottom = [(x, y + 27) for x, y in reversed(top)]
    canvas.solid(poly(*top, (39, 25), *bottom), RED)
    canvas.fill(star(24, 23.5, 8, 3.5, 5), WHITE)
    canvas.solid(rect(5, 6, 11, 92), STEEL)
    canvas.solid(oval(8, 5.5, 5), YELLOW)
    canvas.solid(rect(0, 87, 16, 96, 2), STONE)
    return canvas.image()


def hills() -> Image.Image:
    """Repeats from left to right."""
    canvas = Canvas(800, 300, 2)
    for level, swell, shift, color in (
        (85, 42, 0.5, "#a5d5dc"),
        (150, 32, 2.4, "#8fcfae"),
        (215, 22, 4.3, "#74bf8a"),
    ):
        turns = [(x, x * math.tau / 800) for x in range(-8, 812, 4)]
        ridge = [
            (x, level + swell * (math.sin(2 * t + shift) + 0.45 * math.sin(3 * t + 2 * shift)))
            for x, t in turns
        ]
        if level > 100:
            spots = [ridge[int(10 + (n * 47 + level) % 180)] for n in range(9)]
            pines = (
                poly(
                    (x - 11 + 2 * n, y + 4 - 10 * n),
                    (x, y - 18 - 9 * n),
                    (x + 11 - 2 * n, y + 4 - 10 * n),
                )
                for x, y in spots
                for n in range(3)
            )
            canvas.fill(moved(union(pines), 0, 5), darker(color, 0.12))
        land = poly(*ridge, (812, 310), (-8, 310))
        canvas.fill(land, color)
        canvas.fill(land - moved(land, 0, 4), lighter(color, 0.25))
    return canvas.image()


def clouds() -> Image.Image:
    """Repeats from left to right."""
    canvas = Canvas(800, 200, 2)
    for x, y, size in ((100, 80, 32), (310, 160, 20), (500, 65, 26), (700, 140, 30)):
        cloud(canvas, x, y, size)
    return canvas.image()


def files() -> Files:
    return {
        "tiles.png": tiles(),
        **hero_files(),
        "slime.png": strip([slime(squash) for squash in (0, 1, 0, -1)]),
        "coin.png": strip([coin(step * math.pi / 6) for step in range(6)]),
        "flag.png": flag(),
        "hills.png": hills(),
        "clouds.png": clouds(),
    }
