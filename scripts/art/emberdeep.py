"""Emberdeep's moles, creatures, crystals and village."""

import math
from random import Random

from kit import (
    BLUE,
    INK,
    ORANGE,
    PURPLE,
    RED,
    STEEL,
    STONE,
    TEAL,
    WHITE,
    WOOD,
    YELLOW,
    Canvas,
    Color,
    Files,
    blob,
    darker,
    lighter,
    mirrored,
    mix,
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

FUR, PINK, CREAM = "#8a7396", "#ff9db0", "#fff0c8"
STRIDES = (0.0, 1.0, 0.0, -1.0)
HOUSES = ((130, 468, 1.0), (300, 520, 0.8), (690, 516, 0.85), (850, 462, 1.05))
"""Where each front door stands, and how large it is."""


def mole(helmet: Color, stride: float, zoom: int = 4) -> Canvas:
    canvas, bob = Canvas(44, 48, zoom), -1.5 * abs(stride)
    canvas.fill(oval(22, 43, 14, 4), INK, 0.45)
    for x, way in ((16, 1), (27, -1)):
        canvas.solid(oval(x + 4 * way * stride, 42 - max(way * stride, 0) * 2, 5.5, 3.6), PINK)
    body = canvas.solid(oval(21, 27 + bob, 14.5, 15), FUR, depth=3)
    canvas.fill(rect(0, 32 + bob, 44, 48), darker(helmet, 0.3), within=body)
    canvas.solid(oval(32, 25 + bob, 7.5, 5), lighter(FUR))
    canvas.solid(oval(39, 23.5 + bob, 3.8), PINK, depth=1)
    canvas.eye(22, 21.5 + bob, 3)
    canvas.eye(29.5, 20.5 + bob, 2.4)
    dome = oval(21, 17 + bob, 14, 13) & rect(0, 0, 44, 16 + bob)
    canvas.solid(dome | rect(5, 13 + bob, 39, 18 + bob, 2.4), helmet)
    canvas.solid(oval(31, 9.5 + bob, 4.2, 4.8), CREAM, depth=0.5)
    return canvas


def gran() -> Image.Image:
    canvas = Canvas(96, 96)
    canvas.solid(oval(48, 16, 14, 13), STEEL, 2, 3)
    canvas.solid(oval(48, 96, 44, 30), TEAL, 2, 4)
    canvas.solid(oval(48, 52, 33, 31), mix(FUR, STEEL, 0.3), 2, 5)
    canvas.solid(oval(48, 46, 35, 28) - oval(33, 58, 24, 25) - oval(63, 58, 24, 25), STEEL, 2, 3)
    for x in (34, 62):
        canvas.fill(oval(x, 49, 12), YELLOW)
        canvas.eye(x, 49, 9, 0)
    canvas.solid(oval(48, 66, 14, 10), lighter(FUR, 0.5), 1.5)
    canvas.fill(oval(48, 68, 8, 5) - oval(48, 66, 9, 5), INK)
    canvas.solid(oval(48, 61, 7, 5.5), PINK, 1.5)
    return canvas.image()


def drill(turn: int) -> Image.Image:
    canvas = Canvas(36, 18)
    bit = canvas.solid(poly((10, 1), (36, 9), (10, 17), radius=0.6), STEEL, depth=1.5)
    for x in range(6 + 2 * turn, 36, 6):
        canvas.fill(stroke(1.5, (x, 0), (x + 5, 18)), darker(STEEL, 0.5), within=bit)
    canvas.solid(rect(1, 2, 13, 16, 3), ORANGE)
    return canvas.image()


def mite(stride: float) -> Image.Image:
    canvas = Canvas(30, 30)
    for n, x in enumerate((9, 14, 19)):
        swing = 3 * stride * (-1) ** n + 3 * (n - 1)
        canvas.fill(stroke(1.8, (x, 15), (x + swing, 3)), "#f0a0a8")
        canvas.fill(stroke(1.8, (x, 15), (x + 6 * (n - 1) - swing, 27)), "#f0a0a8")
    canvas.fill(mirrored(stroke(1.6, (23, 12), (28.5, 12.5 + stride)), 15), CREAM)
    canvas.solid(oval(21, 15, 5.5, 6), darker(RED, 0.35))
    shell = canvas.solid(oval(12.5, 15, 9.5, 8), RED)
    canvas.fill(stroke(1, (3, 15), (22, 15)) | mirrored(oval(11, 11, 1.7), 15), INK, 0.6, 0, shell)
    canvas.fill(mirrored(oval(23.5, 12.4, 1.7), 15), YELLOW)
    return canvas.image()


def moth(stride: float) -> Image.Image:
    canvas, span = Canvas(32, 36), 0.72 + 0.28 * stride
    back = blob((17, 18), (10, 18 - 17 * span), (-1, 18 - 10 * span), (6, 18))
    front = blob((12, 18), (12, 18 - 21 * span), (30, 18 - 19 * span), (22, 18))
    canvas.solid(mirrored(back, 18), PURPLE, 1, 1)
    canvas.solid(mirrored(front, 18), lighter(PURPLE, 0.3), 1, 1)
    canvas.fill(mirrored(oval(19, 18 - 11 * span, 2.8, 2.8 * span), 18), "#9ffff0")
    canvas.solid(oval(16, 18, 10, 3.4), darker(PURPLE, 0.4), 1, 1)
    canvas.fill(mirrored(oval(24, 16.3, 1.3), 18), WHITE)
    return canvas.image()


def grub(stride: float) -> Image.Image:
    canvas = Canvas(68, 52)
    for n, x in enumerate((11, 21, 32)):
        canvas.solid(oval(x, 26 + stride * (2 - n) * (-1) ** n, 10 + n, 11 + 4 * n), "#e8d3a0")
    jaw = blob((48, 12), (64, 10 + 3 * stride), (70, 25 + 2 * stride), (58, 19), (50, 24))
    canvas.solid(mirrored(jaw, 26), STEEL)
    canvas.solid(oval(45, 26, 13, 16), ORANGE, depth=3)
    for y in (19, 33):
        canvas.eye(49, y, 3.6)
    return canvas.image()


def toadstool(stride: float) -> Image.Image:
    canvas = Canvas(52, 52)
    canvas.solid(rect(15, 22, 37, 49, 8), CREAM)
    dome = oval(26, 27, 24 + stride, 23 - stride) & rect(0, 0, 52, 29)
    cap = canvas.solid(dome.buffer(-3).buffer(3), "#7fcf3c", depth=3)
    spots = [oval(14, 18, 4), oval(27, 11, 5, 4), oval(39, 20, 4)]
    canvas.fill(union(spots), "#eaffb0", within=cap)
    canvas.fill(stroke(2.4, (19, 32), (23, 34.5)) | stroke(2.4, (33, 32), (29, 34.5)), INK)
    canvas.fill(oval(26, 41, 3, 3 + stride), INK)
    return canvas.image()


def nest() -> Image.Image:
    canvas, chance = Canvas(76, 76), Random(2)
    edge = [polar(38, 38, 31 + 9 * (n % 2), n * 22.5) for n in range(16)]
    canvas.solid(blob(*edge), "#8d3f68", 1.6, 4)
    for n in range(8):
        canvas.solid(oval(*polar(38, 38, 22, n * 45), chance.uniform(6, 8.5)), PINK)
    canvas.fill(oval(38, 38, 13), INK)
    canvas.fill(union(oval(x, y, 1.5) for x, y in ((32, 35), (36, 35), (40, 42), (44, 42))), YELLOW)
    return canvas.image()


def prism(
    canvas: Canvas, x: float, y: float, size: tuple[float, float], degrees: float, color: Color
) -> None:
    """One pointed crystal, which grows from a point."""
    length, width = size
    tip, neck = polar(x, y, length, degrees), polar(x, y, length - 1.3 * width, degrees)
    left, right = (
        (polar(x, y, 0.7 * width, degrees + side), polar(*neck, width, degrees + side))
        for side in (-90, 90)
    )
    face = canvas.solid(poly(*left, tip, *right[::-1]), color, 1.3, 0.1)
    canvas.fill(poly((x, y), neck, *right[::-1]), darker(color, 0.3), within=face)
    canvas.fill(poly(left[1], tip, neck), lighter(color, 0.75), within=face)
    canvas.fill(poly(right[1], tip, neck), lighter(color, 0.3), within=face)


def crystal(color: Color, size: int, has_ember: bool = False) -> Image.Image:
    canvas, middle = Canvas(size, size), size / 2
    for n, degrees in enumerate((95, 150, 35, 205, 335, 245, 290)):
        length = middle * (0.98 - 0.17 * (n % 3 == 0))
        prism(canvas, middle, middle, (length, size / 7.5), degrees, color)
    heart = poly(*(polar(middle, middle, size / 4.6, 60 * n + 10) for n in range(6)))
    canvas.solid(heart, lighter(color, 0.3), 1.2, 3)
    if has_ember:
        canvas.layer.alpha_composite(flame(0).layer, (round(4 * middle) - 56, 4 * size // 2 - 76))
    return canvas.image()


def shard() -> Image.Image:
    canvas = Canvas(40, 64)
    for degrees in (90, 270):
        prism(canvas, 20, 32 - math.sin(math.radians(degrees)) * 6, (37, 15), degrees, "#c58cff")
    return canvas.image()


def queen(stride: float) -> Image.Image:
    canvas = Canvas(168, 150, zoom=3)
    for side in (-1, 1):
        for n in range(3):
            lift = 4 * stride * side * (-1) ** n
            knee, foot = (84 + side * (72 - 7 * n), 72 + 17 * n + lift), 84 + side * (79 - 13 * n)
            leg = stroke(9, (84, 85), knee) | stroke(7, knee, (foot, 104 + 18 * n + lift))
            canvas.solid(leg, darker(PURPLE, 0.2), 1.6)
    for degrees, length in ((-145, 66), (-35, 66), (-118, 72), (-62, 72), (-90, 77)):
        prism(canvas, 84, 78, (length, 12), degrees, "#7ee8ff")
    body = canvas.solid(oval(84, 86, 52, 44), "#7a4fc0", 2, 7)
    canvas.fill(star(84, 112, 28, 19, 9), INK, within=body)
    canvas.fill(star(84, 112, 23, 15, 9), ORANGE, within=body)
    canvas.fill(oval(84, 112, 11), CREAM, blur=3, within=body)
    for side in (-1, 1):
        eye = oval(84 + side * 20, 74, 13, 11) - poly((84, 76), (84 + side * 40, 58), (84, 50))
        canvas.solid(eye, YELLOW, 1.8, 1)
        canvas.fill(oval(84 + side * 18, 76, 2.6, 6), INK, within=eye)
        canvas.solid(oval(84 + side * 39, 86, 5), YELLOW)
    return canvas.image()


def flame(stride: float) -> Canvas:
    canvas = Canvas(28, 34)
    for share, color in ((1, "#ff6a2b"), (0.72, YELLOW), (0.4, WHITE)):
        tip = poly((14 - 9 * share, 18), (14 + 3 * stride, 22 - 22 * share), (14 + 9 * share, 18))
        canvas.fill((oval(14, 22, 11 * share) | tip).convex_hull, color)
    return canvas


def gem() -> Image.Image:
    canvas = Canvas(18, 18)
    face = canvas.solid(poly((4, 2), (14, 2), (18, 7), (9, 18), (0, 7)), "#4df0b0", 1, 0.1)
    canvas.fill(poly((9, 7), (18, 7), (9, 18)), darker("#4df0b0", 0.3), within=face)
    canvas.fill(poly((4, 2), (11, 2), (9, 7), (0, 7)), WHITE, 0.7, within=face)
    return canvas.image()


def heart() -> Image.Image:
    canvas = Canvas(24, 22)
    shape = union([oval(7, 7.5, 6.5), oval(17, 7.5, 6.5), poly((1.6, 11), (22.4, 11), (12, 22))])
    canvas.solid(shape | oval(12, 11, 4), "#ff5470")
    return canvas.image()


def bomb() -> Image.Image:
    canvas = Canvas(24, 24)
    canvas.fill(stroke(2.2, (13, 8), (19, 3)), WOOD)
    canvas.solid(oval(11, 14, 9.5), "#6670a0", depth=3)
    canvas.fill(star(19.5, 4, 4.4, 2, 5), YELLOW)
    return canvas.image()


def keg() -> Image.Image:
    canvas = Canvas(38, 42)
    face = canvas.solid(oval(19, 21, 18.5, 30) & rect(0, 1, 38, 41), "#d8533c", depth=4)
    canvas.fill(rect(0, 6, 38, 10) | rect(0, 32, 38, 36), darker(STONE, 0.4), within=face)
    canvas.fill(star(19, 21, 9, 4.5, 7), YELLOW)
    return canvas.image()


def shaft(is_open: bool) -> Image.Image:
    canvas = Canvas(104, 104)
    for n in range(12):
        canvas.solid(oval(*polar(52, 52, 41, 30 * n), 10.5), STONE)
    hole = oval(52, 52, 36)
    canvas.fill(hole, "#0a0714")
    if is_open:
        canvas.fill(oval(52, 60, 20), ORANGE, blur=9, within=hole)
        rungs = [stroke(3, (42, y), (62, y)) for y in range(22, 70, 10)]
        rails = [stroke(3, (x, 12), (x, 68)) for x in (42, 62)]
        canvas.fill(union(rungs + rails), WOOD)
    else:
        for x in range(16, 88, 15):
            canvas.solid(rect(x, 0, x + 14, 104) & hole, WOOD)
        canvas.solid(rect(14, 46, 90, 58, 2), darker(STONE))
    return canvas.image()


def mushrooms() -> Image.Image:
    canvas = Canvas(34, 28)
    for x, y, size in ((8, 17, 6), (26, 19, 5), (17, 10, 9)):
        canvas.fill(stroke(size / 2.6, (x, y), (x + (17 - x) / 5, 26)), "#b8c4d8")
        canvas.fill(oval(x, y, size, 0.85 * size) & rect(0, 0, 34, y + 1.5), WHITE)
    return canvas.image()


def orb() -> Image.Image:
    canvas = Canvas(22, 22)
    canvas.fill(oval(11, 11, 8), WHITE, 0.7, blur=1.6)
    canvas.fill(oval(11, 11, 7), "#707070")
    canvas.fill(oval(11, 11, 5.5), WHITE)
    return canvas.image()


def spark() -> Image.Image:
    canvas = Canvas(30, 12)
    canvas.fill((oval(23, 6, 5) | oval(2, 6, 0.6)).convex_hull, ORANGE, blur=0.7)
    canvas.fill((oval(23, 6, 3) | oval(10, 6, 0.5)).convex_hull, CREAM)
    return canvas.image()


def village() -> Image.Image:
    canvas, chance = Canvas(960, 600, zoom=2), Random(4)
    canvas.gradient("#0d1030", "#27306a", "#6a5a9a", "#6a5a9a")
    stars = [(chance.uniform(0, 960), chance.uniform(0, 330)) for _ in range(110)]
    canvas.fill(union(oval(*at, chance.uniform(0.6, 1.6)) for at in stars), CREAM, 0.8)
    canvas.fill(oval(830, 96, 36) - oval(814, 86, 32), CREAM)
    for base, color in ((330, "#3b4384"), (385, "#323870")):
        ridge = [(x, base - chance.uniform(0, 80) * (x // 80 % 2)) for x in range(-80, 1121, 80)]
        canvas.fill(poly(*ridge, (1120, 600), (-80, 600), radius=8), color)
    for x in range(10, 960, 31):
        y = 425 + chance.uniform(-14, 14)
        tiers = [poly((x, y - 60 + n), (x + 12 + n / 3, y - 26 + n), (x - 12 - n / 3, y - 26 + n))
                 for n in (0, 16, 32)]  # fmt: skip
        canvas.fill(union(tiers), "#222852")
    snow = mix(BLUE, STEEL, 0.6)
    canvas.solid(blob((-200, 400), (200, 420), (480, 450), (800, 410), (1160, 400), (1160, 900),
                      (-200, 900)), darker(snow, 0.2), 0.1, 6)  # fmt: skip
    for x, y, size in HOUSES:
        mound = oval(x, y, 92 * size, 86 * size) & rect(0, 0, 960, y)
        canvas.solid(rect(x + 34 * size, y - 104 * size, x + 52 * size, y - 50 * size, 2), STONE)
        face = canvas.solid(mound, "#6b4d55", 2, 5)
        canvas.fill(mound - moved(mound, 0, 26 * size), lighter(snow), within=face)
        canvas.solid(oval(x, y - 14 * size, 21 * size, 30 * size) & mound, WOOD, 2)
        for side in (-1, 1):
            canvas.solid(oval(x + side * 50 * size, y - 25 * size, 13 * size), "#2a2c55", 2, 0.1)
        canvas.fill(oval(x, y + 2, 104 * size, 7), snow)
    canvas.solid(poly((462, 545), (470, 505), (490, 505), (498, 545), radius=2), STONE, 2, 4)
    canvas.solid(oval(480, 490, 46, 26) & rect(0, 488, 960, 600), STONE, 2, 4)
    canvas.fill(oval(480, 546, 46, 7), snow)
    return canvas.image().convert("RGB")


def windows() -> Image.Image:
    """Lies over the village once it is warm again."""
    canvas = Canvas(960, 600, zoom=1)
    panes = [oval(x + side * 50 * s, y - 25 * s, 11 * s) for x, y, s in HOUSES for side in (-1, 1)]
    canvas.fill(union(panes).buffer(10), ORANGE, 0.7, blur=12)
    canvas.fill(union(panes), lighter(YELLOW), blur=0.6)
    return canvas.image()


def files() -> Files:
    moles = {"pip": YELLOW, "moss": "#5fd6ff"}
    creatures = {"mite": mite, "moth": moth, "grub": grub, "toadstool": toadstool, "queen": queen}
    made: Files = {f"{name}.png": strip([*map(draw, STRIDES)]) for name, draw in creatures.items()}
    for name, helmet in moles.items():
        made[f"{name}.png"] = strip([mole(helmet, stride).image() for stride in STRIDES])
        made[f"{name}_face.png"] = mole(helmet, 0, zoom=8).layer.reduce(4)
    return made | {
        "gran_face.png": gran(),
        "queen_face.png": queen(0).crop((24, 8, 144, 128)),
        "drill.png": strip([drill(turn) for turn in range(3)]),
        "ember.png": strip([flame(stride).image() for stride in STRIDES]),
        "nest.png": nest(),
        "crystal.png": crystal("#6fd0ff", 64),
        "cage.png": crystal("#ffb066", 92, has_ember=True),
        "shard.png": shard(),
        "gem.png": gem(),
        "heart.png": heart(),
        "bomb.png": bomb(),
        "keg.png": keg(),
        "shaft.png": shaft(False),
        "shaft_open.png": shaft(True),
        "mushrooms.png": mushrooms(),
        "orb.png": orb(),
        "spark.png": spark(),
        "village.png": village(),
        "windows.png": windows(),
    }
