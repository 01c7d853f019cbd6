"""The tower defence, seen from above."""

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
    YELLOW,
    Canvas,
    Color,
    Files,
    Shape,
    Spot,
    darker,
    lighter,
    mirrored,
    moved,
    oval,
    polar,
    poly,
    rect,
    stroke,
    union,
)
from PIL import Image

TILE = 40
GUNMETAL = "#66708f"


def grass() -> Image.Image:
    canvas, color = Canvas(TILE, TILE), "#6dba58"
    canvas.gradient(color, color)
    for x, y, tone in (
        (9, 11, darker),
        (28, 7, lighter),
        (21, 23, darker),
        (7, 32, lighter),
        (33, 34, darker),
    ):
        canvas.fill(
            stroke(0.9, (x - 2, y - 2.5), (x, y), (x + 0.4, y - 3.5), (x + 1, y), (x + 3, y - 2)),
            tone(color, 0.13),
        )
    return canvas.image()


def tower() -> Image.Image:
    canvas = Canvas(TILE, TILE)
    base = poly(*(polar(20, 20, 20, 22.5 + 45 * n) for n in range(8)), radius=2)
    canvas.fill(moved(base, 1, 1.5), INK, 0.3)
    face = canvas.solid(base, STONE, depth=2.5)
    joints = (stroke(0.6, (20, 20), polar(20, 20, 20, 22.5 + 45 * n)) for n in range(8))
    canvas.fill(union(joints) & face, darker(STONE, 0.4))
    canvas.fill(oval(20, 20, 12.5), darker(STONE, 0.5))
    return canvas.image()


def turret(barrels: list[Shape], body: Shape, color: Color) -> Image.Image:
    canvas = Canvas(48, 48)
    for barrel in barrels:
        canvas.solid(barrel, GUNMETAL, 1, 1.5)
    canvas.solid(body, color, depth=2.5)
    canvas.solid(oval(23, 24, 4.5), STEEL, 1, 1.2)
    return canvas.image()


def creep(size: int, color: Color, girth: float, jaws: float) -> Image.Image:
    canvas, unit = Canvas(size, size), size / 32

    def at(*points: Spot) -> list[Spot]:
        return [(x * unit, y * unit) for x, y in points]

    legs = [
        at((x, 16), (x + lean, 15 - girth), (x + 2 * lean, 12.5 - girth))
        for x, lean in ((10, -2), (14, 0.4), (18, 2))
    ]
    canvas.fill(mirrored(union(stroke(1.7 * unit, *leg) for leg in legs), size / 2), INK)
    canvas.fill(
        mirrored(stroke(jaws * unit, *at((25, 13), (29, 11.5), (30.5, 13.5))), size / 2), INK
    )
    canvas.solid(oval(23 * unit, size / 2, 5.5 * unit, 6 * unit), darker(color, 0.4), 1, 1)
    shell = canvas.solid(oval(13 * unit, size / 2, 11 * unit, girth * unit), color, depth=2.5)
    canvas.fill(stroke(0.9, (0, size / 2), (size, size / 2)) & shell, darker(color, 0.7))
    spots = oval(9 * unit, 12.5 * unit, 1.6 * unit) | oval(16 * unit, 12 * unit, 2 * unit)
    canvas.fill(mirrored(spots, size / 2) & shell, darker(color, 0.55))
    for y in (13.4, 18.6):
        canvas.eye(25.3 * unit, y * unit, 1.6 * unit)
    return canvas.image()


def bolt() -> Image.Image:
    canvas = Canvas(14, 10)
    canvas.fill((oval(9, 5, 3.8) | oval(1, 5, 0.5)).convex_hull, ORANGE, blur=0.5)
    canvas.fill(oval(9, 5, 2.7), YELLOW)
    canvas.fill(oval(9.4, 5, 1.5), WHITE)
    return canvas.image()


def files() -> Files:
    prongs = mirrored(poly((26, 16), (46, 20), (46, 23), (26, 23)), 24)
    hexagon = poly(*(polar(24, 24, 12, 60 * n) for n in range(6)), radius=1.5)
    return {
        "grass.png": grass(),
        "tower.png": tower(),
        "turret1.png": turret(
            [rect(24, 21, 44, 27), rect(41, 20, 46, 28, 1)], oval(24, 24, 10.5), BLUE
        ),
        "turret2.png": turret(
            [rect(24, 18.5, 43, 29.5), rect(39, 17, 46, 31, 2)], rect(12, 13, 34, 35, 5), RED
        ),
        "turret3.png": turret([prongs], hexagon, TEAL),
        "creep1.png": creep(28, RED, 9, 1.2),
        "creep2.png": creep(24, YELLOW, 6.5, 1),
        "creep3.png": creep(36, PURPLE, 10.5, 2.4),
        "bolt.png": bolt(),
    }
