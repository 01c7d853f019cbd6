"""The ship, rocks, planets and night sky."""

import random

from kit import (
    BLUE,
    ORANGE,
    PURPLE,
    RED,
    STEEL,
    TEAL,
    WHITE,
    YELLOW,
    Canvas,
    Color,
    Files,
    Shape,
    Spot,
    blob,
    darker,
    lighter,
    mirrored,
    moved,
    oval,
    polar,
    poly,
    rect,
    star,
    stroke,
    union,
)
from PIL import Image
from shapely import affinity


def ship() -> Image.Image:
    canvas = Canvas(48, 40)
    canvas.solid(mirrored(rect(11, 2, 29, 6, 1.5), 20), STEEL, 1, 1)
    wings = mirrored(poly((1, 0), (14, 1), (31, 16), (31, 21), (10, 21), (9, 11), radius=1), 20)
    face = canvas.solid(wings, RED)
    canvas.fill(face & mirrored(stroke(2, (9, 1), (25, 16)), 20), WHITE, 0.85)
    canvas.solid(rect(3, 15, 12, 25, 1.5), "#66708f", depth=1.5)
    hull = blob((7, 14), (10, 12), (28, 11), (49, 19), (49, 21), (28, 29), (10, 28), (7, 26))
    face = canvas.solid(hull, STEEL, depth=3)
    canvas.fill(face & rect(40, 0, 48, 40), RED)
    canvas.fill(face & rect(14, 0, 15, 40), darker(STEEL, 0.4))
    canvas.solid(oval(28, 20, 8, 4.6), "#3fb8f0", 1, 2)
    canvas.fill(oval(29, 18.4, 3.2, 0.9), WHITE, 0.9)
    return canvas.image()


def flame() -> Image.Image:
    canvas = Canvas(32, 16)
    for length, half, color, blur in (
        (31, 6, RED, 1),
        (25, 5, ORANGE, 0.4),
        (17, 3.6, YELLOW, 0.3),
        (10, 2, WHITE, 0.3),
    ):
        tongue = (oval(25, 8, half) | oval(32 - length, 8, 0.3)).convex_hull
        canvas.fill(tongue, color, blur=blur)
    return canvas.image()


def shot() -> Image.Image:
    canvas = Canvas(18, 8)
    canvas.fill(oval(9, 4, 8, 2.8), "#40e0ff", 0.9, blur=0.8)
    canvas.fill(stroke(2.2, (5, 4), (14, 4)), WHITE)
    return canvas.image()


def crater(canvas: Canvas, face: Shape, x: float, y: float, radius: float, color: Color) -> None:
    bowl = oval(x, y, radius, radius * 0.88)
    canvas.fill(moved(bowl.buffer(0.6), 0.5, 0.8) & face, lighter(color, 0.3))
    canvas.fill(bowl & face, darker(color, 0.42))
    canvas.fill(bowl & moved(bowl, radius * 0.25, radius * 0.35) & face, darker(color, 0.22))


def craters(canvas: Canvas, face: Shape, chance: random.Random, size: int, color: Color) -> None:
    taken: list[Shape] = []
    for attempt in range(70):
        radius = size * (0.125 - attempt * 0.0015)
        x, y = chance.uniform(0, size), chance.uniform(0, size)
        room = oval(x, y, radius + size * 0.04)
        if len(taken) < 9 and face.contains(room) and not room.intersects(union(taken)):
            taken.append(room)
            crater(canvas, face, x, y, radius, color)


def rock(seed: int, size: int, color: Color, bites: set[int]) -> Image.Image:
    chance = random.Random(seed)
    middle = size / 2
    reach = [0.6 if n in bites else chance.uniform(0.84, 1.0) for n in range(13)]
    corners = [
        polar(0, 0, r, (n + chance.uniform(-0.25, 0.25)) * 360 / 13) for n, r in enumerate(reach)
    ]
    shape = poly(*corners, radius=0.12)
    left, top, right, bottom = shape.bounds
    zoom = (size - 1) / max(right - left, bottom - top)
    shift = middle - zoom * (left + right) / 2, middle - zoom * (top + bottom) / 2
    shape = affinity.affine_transform(shape, [zoom, 0, 0, zoom, *shift])
    canvas = Canvas(size, size)
    face = canvas.solid(shape, color, 1.5, size * 0.05)
    for _ in range(size):
        speck = oval(chance.uniform(0, size), chance.uniform(0, size), chance.uniform(0.4, 1.3))
        canvas.fill(speck & face, chance.choice([darker(color), lighter(color)]), 0.45)
    craters(canvas, face, chance, size, color)
    canvas.fill(face - moved(face, -size * 0.13, -size * 0.17), "#241a45", 0.22)
    return canvas.image()


def night(canvas: Canvas, ball: Shape, size: float) -> None:
    canvas.fill(ball - moved(ball, -size * 0.12, -size * 0.13), "#1a1440", 0.42, size * 0.015, ball)


def earth() -> Image.Image:
    canvas = Canvas(64, 64)
    face = canvas.solid(oval(32, 32, 31.5), BLUE, depth=3)
    lands = blob((4, 14), (24, 4), (36, 14), (22, 26), (32, 38), (22, 58), (14, 34), (2, 30))
    lands |= blob((42, 16), (60, 14), (66, 40), (50, 52), (46, 36), (36, 30))
    canvas.fill(lands.buffer(1.5) & face, lighter(BLUE))
    canvas.fill(lands & face, "#5fc46a")
    for x, y, length in ((8, 40, 13), (32, 12, 12), (34, 47, 16), (38, 50, 7)):
        canvas.fill(stroke(3.4, (x, y), (x + length, y)) & face, WHITE, 0.9)
    night(canvas, face, 64)
    return canvas.image()


def banded(canvas: Canvas, x: float, y: float, radius: float, color: Color) -> None:
    face = canvas.solid(oval(x, y, radius), color, depth=3)
    for place, width, tone in (
        (-0.6, 0.16, lighter),
        (-0.2, 0.24, darker),
        (0.2, 0.12, lighter),
        (0.55, 0.2, darker),
    ):
        arc = oval(x, y + (place - 3) * radius, 3 * radius).exterior.buffer(width * radius / 2)
        canvas.fill(arc & face, tone(color, 0.28))
    night(canvas, face, 2 * radius)


def giant() -> Image.Image:
    canvas = Canvas(80, 80)
    banded(canvas, 40, 40, 39.5, ORANGE)
    canvas.solid(oval(27, 50, 8, 5), "#d9573f", 0.5, 1)
    return canvas.image()


def ringed() -> Image.Image:
    canvas = Canvas(104, 60)
    ring = affinity.rotate(oval(52, 30, 52, 15) - oval(52, 29, 37, 8), -14)
    canvas.solid(ring, "#f3d9a4", 1, 1)
    banded(canvas, 52, 30, 27, PURPLE)
    front = affinity.rotate(rect(0, 30, 104, 60), -14, origin=(52, 30)) & oval(52, 30, 28)
    canvas.fill(ring & front, darker("#f3d9a4", 0.72))
    canvas.fill(ring.buffer(-1) & front.buffer(0.5), "#f3d9a4")
    return canvas.image()


def moon() -> Image.Image:
    canvas = Canvas(28, 28)
    face = canvas.solid(oval(14, 14, 13.7), "#cfd3e0", 1)
    for x, y, radius in ((9, 10, 3.2), (18, 17, 3.8), (9, 19, 1.8), (18, 7, 1.7)):
        crater(canvas, face, x, y, radius, "#cfd3e0")
    night(canvas, face, 28)
    return canvas.image()


def sun() -> Image.Image:
    canvas = Canvas(160, 160, 2)
    canvas.fill(oval(80, 80, 58), ORANGE, 0.6, blur=9)
    canvas.fill(star(80, 80, 68, 47, 14), ORANGE, 0.45, blur=1.5)
    canvas.fill(oval(80, 80, 50), "#ffab3d")
    canvas.fill(oval(80, 80, 45), YELLOW, blur=2)
    canvas.fill(oval(76, 76, 29), "#fff6c4", blur=8)
    return canvas.image()


def stars() -> Image.Image:
    chance = random.Random(4)
    sky = Canvas(800, 600, 1)
    sky.gradient("#090b22", "#12133a", "#0b0d26")
    for x, y, across, down, color, opacity in (
        (170, 440, 230, 90, PURPLE, 0.2),
        (420, 300, 200, 70, RED, 0.09),
        (640, 150, 220, 90, TEAL, 0.15),
    ):
        sky.fill(affinity.rotate(oval(x, y, across, down), -28), color, opacity, blur=60)
    lights = Canvas(800, 600, 2)

    def places(count: int) -> list[Spot]:
        return [(chance.uniform(6, 794), chance.uniform(6, 594)) for _ in range(count)]

    for count, radius, color, opacity in (
        (300, 0.4, "#9fb0ff", 0.5),
        (110, 0.7, WHITE, 0.65),
        (30, 1.0, "#ffe2b0", 0.8),
    ):
        lights.fill(union(oval(x, y, radius) for x, y in places(count)), color, opacity)
    bright = places(10)
    lights.fill(union(oval(x, y, 3.5) for x, y in bright), "#8fb8ff", 0.55, blur=3)
    lights.fill(union(star(x, y, 5.5, 1.0, 4) for x, y in bright), WHITE, 0.85)
    sky.layer.alpha_composite(lights.image())
    return sky.image().convert("RGB")


def files() -> Files:
    return {
        "ship.png": ship(),
        "flame.png": flame(),
        "shot.png": shot(),
        "rock1.png": rock(1, 96, "#a08f86", {2, 8}),
        "rock2.png": rock(2, 88, "#8f97ad", {5}),
        "rock3.png": rock(3, 96, "#b5835f", {0, 4, 9}),
        "rock4.png": rock(4, 72, "#9a8aa8", {7, 11}),
        "rock5.png": rock(5, 64, "#a89c82", {3}),
        "planet1.png": earth(),
        "planet2.png": giant(),
        "planet3.png": ringed(),
        "moon.png": moon(),
        "sun.png": sun(),
        "stars.png": stars(),
    }
