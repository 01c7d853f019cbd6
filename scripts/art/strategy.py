"""The strategy game: small upright figures and buildings, each over its shadow."""

from random import Random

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
    WOOD,
    YELLOW,
    Canvas,
    Color,
    Files,
    darker,
    lighter,
    oval,
    poly,
    rect,
    star,
    stroke,
)
from PIL import Image

SKIN, MEADOW = "#f6c9a0", "#74b85c"


def standing(width: int, height: int) -> Canvas:
    canvas = Canvas(width, height)
    canvas.fill(oval(width / 2, height * 0.86, width * 0.42, height * 0.12), INK, 0.3, blur=0.5)
    return canvas


def person(coat: Color) -> Canvas:
    canvas = standing(26, 30)
    canvas.solid(rect(7, 14, 19, 27, 4), coat, 1, 1.5)
    canvas.solid(oval(13, 11, 6), SKIN, 1, 1)
    canvas.fill(oval(13.5, 12, 0.9) | oval(16.5, 12, 0.9), INK)
    return canvas


def worker(laden: bool) -> Image.Image:
    canvas = person("#7fb2f0")
    canvas.solid(oval(13, 7.5, 9, 2.6) | oval(13, 5.5, 5, 4), WOOD, 0.9, 1)
    if laden:
        canvas.solid(star(19, 19, 6.8, 5.4, 5), YELLOW, 0.9, 1.5)
    else:
        canvas.solid(stroke(2.6, (19, 25), (22, 13)), WOOD, 0.7, 0.5)
        canvas.solid(stroke(3, (18, 12), (22, 12), (25, 16)), STEEL, 0.7, 0.5)
    return canvas.image()


def knight() -> Image.Image:
    canvas = person(BLUE)
    canvas.solid(oval(11, 3.4, 4, 2.6), BLUE, 0.8, 1)
    canvas.solid(oval(13, 10.5, 7) - rect(11.5, 10.4, 22, 20), STEEL, 0.9, 1.2)
    canvas.solid(poly((20, 22), (20, 8), (22, 4), (24, 8), (24, 22)), STEEL, 0.8, 0.8)
    canvas.solid(rect(18.5, 19.5, 25.5, 22.5, 1), YELLOW, 0.7, 0.5)
    canvas.solid(oval(8, 21, 5, 5.6), BLUE, 1, 1.5)
    canvas.fill(oval(8, 21, 1.6), YELLOW)
    return canvas.image()


def archer() -> Image.Image:
    canvas = person("#35a4c4")
    hood = oval(13, 10.5, 7) | poly((7, 8), (5, 1), (14, 4))
    canvas.solid(hood - oval(15.5, 13, 5, 3.8), "#35a4c4", 0.9, 1.2)
    canvas.fill(stroke(0.7, (20, 9), (20, 27)), STEEL)
    canvas.solid(
        (oval(18, 18, 7.5, 10.5) - oval(17, 18, 5.6, 9.5)) & rect(19, 0, 26, 30), WOOD, 0.6
    )
    return canvas.image()


def monster(size: int, color: Color) -> Image.Image:
    canvas, u = standing(size, size), size / 26
    for side in (-1, 1):
        horn = [((13 + side * x) * u, y * u) for x, y in ((2, 9), (9, 1), (9, 12))]
        canvas.solid(poly(*horn), "#fff1d0", 0.9, 1)
    canvas.solid(oval(13 * u, 15 * u, 9.5 * u, 9 * u), color, 1.1, 2 * u)
    canvas.eye(11.5 * u, 13 * u, 2 * u)
    canvas.eye(17.5 * u, 13 * u, 2 * u)
    canvas.fill(rect(10.5 * u, 17.5 * u, 18.5 * u, 20 * u, u), INK)
    return canvas.image()


def house(size: int, walls: Color, roof: Color, flag: bool) -> Image.Image:
    canvas, u = standing(size, size), size / 100
    canvas.solid(rect(14 * u, 46 * u, 86 * u, 90 * u, 3), walls, 1.4, 3)
    if flag:
        canvas.solid(rect(48 * u, 2 * u, 52 * u, 30 * u), WOOD, 0.9, 0.5)
        canvas.solid(poly((51 * u, 2 * u), (74 * u, 9 * u), (51 * u, 17 * u)), YELLOW, 1, 1)
    eaves = [(x * u, y * u) for x, y in ((4, 56), (22, 20), (78, 20), (96, 56))]
    tiles = canvas.solid(poly(*eaves, radius=2), roof, 1.4, 3)
    for y in (30, 39, 48):
        canvas.fill(stroke(1, (0, y * u), (size, y * u)), darker(roof), within=tiles)
    canvas.solid(rect(40 * u, 63 * u, 60 * u, 110 * u, 9 * u) & rect(0, 0, size, 90 * u), DIRT)
    for x in (22, 68):
        canvas.solid(rect(x * u, 64 * u, (x + 10) * u, 77 * u, 1.5), YELLOW, 1, 1)
    return canvas.image()


def turret() -> Image.Image:
    canvas = standing(48, 72)
    canvas.solid(poly((8, 67), (12, 26), (36, 26), (40, 67), radius=2), STONE, 1.4, 3)
    canvas.solid(poly((3, 32), (24, 1), (45, 32), radius=2), BLUE, 1.4, 3)
    canvas.fill(rect(21, 38, 27, 52, 2.8), INK)
    return canvas.image()


def lair() -> Image.Image:
    canvas = standing(110, 100)
    for x, tip, y in ((22, 8, 20), (40, 32, 4), (70, 78, 4), (88, 102, 20)):
        canvas.solid(poly((x - 10, 56), (tip, y), (x + 10, 56)), "#fff1d0", 1.4, 2)
    canvas.solid(oval(55, 76, 49, 52) & rect(0, 0, 110, 90), darker(PURPLE), 1.5, 5)
    canvas.fill(oval(55, 82, 19, 26) & rect(0, 0, 110, 89), INK)
    canvas.fill(oval(55, 84, 11, 12) & rect(0, 0, 110, 88), RED, 0.8, blur=3)
    canvas.fill(poly((31, 42), (48, 50), (35, 54)) | poly((79, 42), (62, 50), (75, 54)), ORANGE)
    return canvas.image()


def gold() -> Image.Image:
    canvas = standing(68, 58)
    canvas.solid(poly((4, 51), (13, 20), (32, 6), (54, 18), (64, 51), radius=5), STONE, 1.4, 4)
    for x, y, size in ((20, 39, 10), (35, 21, 9), (47, 41, 11), (33, 47, 6)):
        canvas.solid(star(x, y, size, size * 0.8, 4), YELLOW, 1.1, 2.5)
    return canvas.image()


def pine() -> Image.Image:
    canvas = standing(52, 68)
    canvas.solid(rect(22, 48, 30, 62, 2), DIRT)
    for top, half, shade in ((22, 24, 0.42), (11, 19, 0.33), (0, 14, 0.24)):
        bough = poly((26 - half, top + 32), (26, top), (26 + half, top + 32), radius=2)
        canvas.solid(bough, darker(GREEN, shade), 1.3, 3)
    return canvas.image()


def meadow() -> Image.Image:
    canvas, random = Canvas(300, 300, 2), Random(3)
    canvas.gradient(MEADOW, MEADOW)
    for tone in (darker, lighter) * 4:
        patch = oval(random.uniform(70, 230), random.uniform(60, 240), 45, 28)
        canvas.fill(patch, tone(MEADOW, 0.05), blur=8)
    for n in range(56):
        x, y = random.uniform(6, 294), random.uniform(6, 294)
        if n % 8:
            tuft = stroke(1.1, (x - 3, y - 3), (x, y), (x, y - 5), (x + 1, y), (x + 4, y - 3))
            canvas.fill(tuft, darker(MEADOW, 0.14))
        else:
            canvas.fill(star(x, y, 3, 1.6, 5), "#fff6dc")
    return canvas.image()


def files() -> Files:
    return {
        "worker.png": worker(laden=False),
        "worker_laden.png": worker(laden=True),
        "knight.png": knight(),
        "archer.png": archer(),
        "imp.png": monster(26, RED),
        "ogre.png": monster(44, PURPLE),
        "hall.png": house(110, "#efe2c4", BLUE, flag=True),
        "barracks.png": house(80, STONE, darker(BLUE), flag=True),
        "depot.png": house(60, WOOD, ORANGE, flag=False),
        "turret.png": turret(),
        "lair.png": lair(),
        "gold.png": gold(),
        "pine.png": pine(),
        "field.png": meadow(),
    }
