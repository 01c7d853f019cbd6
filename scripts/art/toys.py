"""Things to knock over, throw and drive, and the day sky behind them."""

from kit import (
    GREEN,
    INK,
    RED,
    STEEL,
    STONE,
    WHITE,
    WOOD,
    YELLOW,
    Canvas,
    Files,
    blob,
    darker,
    lighter,
    moved,
    oval,
    polar,
    poly,
    rect,
    stroke,
    union,
)
from PIL import Image


def ball() -> Image.Image:
    canvas = Canvas(32, 32)
    shape = oval(16, 16, 16)
    canvas.fill(shape, "#85858f")
    canvas.fill(oval(14, 13.5, 14), "#ececec", blur=2.4, within=shape)
    canvas.fill(oval(11, 9.5, 4.2, 3.2), WHITE, blur=0.7)
    return canvas.image()


def crate(size: int = 40) -> Image.Image:
    canvas = Canvas(size, size)
    edge = size * 0.17
    canvas.solid(rect(0, 0, size, size, 1), WOOD, depth=1.6)
    inner = rect(edge, edge, size - edge, size - edge)
    canvas.fill(inner.buffer(0.7), darker(WOOD, 0.6))
    canvas.fill(inner, darker(WOOD, 0.22))
    for share in (0.335, 0.5, 0.665):
        canvas.fill(stroke(0.6, (size * share, 0), (size * share, size)) & inner, darker(WOOD, 0.5))
    canvas.solid(stroke(edge * 1.15, (0, size), (size, 0)) & inner.buffer(0.7), WOOD, 0.7, 1)
    nails = (edge * 0.62, size - edge * 0.62)
    canvas.fill(union(oval(x, y, 0.9) for x in nails for y in nails), darker(WOOD, 0.65))
    return canvas.image()


def plank() -> Image.Image:
    canvas = Canvas(96, 16)
    canvas.solid(rect(0, 0, 96, 16, 1), WOOD)
    for left, right, y in ((12, 40, 5.5), (22, 54, 10), (50, 84, 6), (70, 86, 10.5)):
        canvas.fill(stroke(0.6, (left, y), (right, y)), darker(WOOD, 0.3))
    canvas.fill(oval(62, 9.5, 3, 1.5), darker(WOOD, 0.3))
    canvas.fill(oval(6, 8, 1.1) | oval(90, 8, 1.1), darker(WOOD, 0.65))
    return canvas.image()


def stone(size: int = 40) -> Image.Image:
    canvas = Canvas(size, size)
    face = canvas.solid(rect(0, 0, size, size, 1.5), STONE, depth=3.5)
    cracks = stroke(0.8, (25, 0), (22, 8), (26, 13), (24, 17)) | stroke(
        0.8, (0, 26), (7, 24), (11, 28)
    )
    canvas.fill(moved(cracks, 0.6, 0.6) & face, lighter(STONE))
    canvas.fill(cracks & face, darker(STONE, 0.5))
    for x, y, radius in ((10, 11, 1.8), (19, 23, 1.2), (31, 27, 2), (14, 15, 0.8)):
        canvas.fill(oval(x, y, radius) & face, darker(STONE, 0.16))
    return canvas.image()


def slingshot() -> Image.Image:
    canvas = Canvas(48, 96)
    fork = stroke(10, (7, 6), (9, 26), (17, 41), (24, 47), (31, 41), (39, 26), (41, 6))
    canvas.solid(fork | stroke(12, (24, 47), (24, 100)), "#b0733d", depth=2.5)
    for left, top, right in ((1, 10, 14), (34, 10, 47), (17, 60, 31), (17, 65, 31), (17, 70, 31)):
        canvas.solid(rect(left, top, right, top + 6, 2), "#a83f45", 1, 1)
    return canvas.image()


def pebble() -> Image.Image:
    canvas = Canvas(28, 28)
    canvas.solid(oval(14, 14, 14), RED, depth=3)
    canvas.eye(12.5, 12.5, 3.1)
    canvas.eye(20.5, 12.5, 3.1)
    canvas.fill(stroke(1.7, (8.5, 7.5), (16.5, 10.5), (23.5, 7.5)), INK)
    canvas.fill(stroke(1.2, (13, 20), (19, 19.5)), INK)
    return canvas.image()


def critter() -> Image.Image:
    canvas = Canvas(36, 36)
    for x in (9, 27):
        canvas.solid(oval(x, 7, 4.5, 6.5), GREEN)
    canvas.solid(rect(0, 5, 36, 36, 13), GREEN, depth=3.5)
    canvas.eye(11, 17, 4.2, -0.3)
    canvas.eye(24, 17, 4.2, -0.3)
    canvas.fill(oval(17.5, 25, 6.5, 5.5) & rect(0, 25, 36, 36), INK)
    canvas.fill(rect(13.5, 25, 16.5, 27.6, 0.5) | rect(18.5, 25, 21.5, 27.6, 0.5), WHITE)
    return canvas.image()


def car() -> Image.Image:
    canvas = Canvas(120, 44)
    canvas.solid(stroke(3.5, (11, 22), (8, 11)), "#555b78", 1, 1)
    canvas.solid(poly((0, 7), (18, 10), (18, 14), (1, 13), radius=1), RED, 1, 1)
    shell = poly(
        (2, 20), (26, 18), (37, 0), (72, 0), (88, 17), (116, 22), (120, 42), (2, 42), radius=4
    )
    face = canvas.solid(shell, RED, depth=3)
    canvas.fill(face & rect(0, 24, 120, 27.5), WHITE, 0.9)
    for window in (
        poly((32, 19), (41, 4), (53, 4), (53, 19)),
        poly((56, 19), (56, 4), (70, 4), (84, 19)),
    ):
        glass = canvas.solid(window, "#9fe0fa", 1, 1.5)
        canvas.fill(
            glass & (stroke(3, (40, 22), (50, 0)) | stroke(3, (62, 22), (72, 0))), WHITE, 0.6
        )
    canvas.fill(shell & (oval(26, 44, 19) | oval(94, 44, 19)), darker(RED, 0.72))
    canvas.solid(rect(47, 38, 73, 44, 1.5), "#555b78", 1, 1)
    canvas.solid(oval(113, 27, 4, 3.6), YELLOW, 0.8, 1)
    return canvas.image()


def wheel() -> Image.Image:
    canvas = Canvas(36, 36)
    canvas.fill(oval(18, 18, 18), INK)
    canvas.fill(oval(18, 18, 16.8), "#3b3f58")
    treads = (stroke(1.4, polar(18, 18, 14.5, a), polar(18, 18, 17, a)) for a in range(0, 360, 24))
    canvas.fill(union(treads), INK)
    canvas.solid(oval(18, 18, 11), STEEL, depth=0.01)
    canvas.fill(union(oval(*polar(18, 18, 6.3, a), 2.1) for a in range(0, 360, 72)), "#555b78")
    canvas.solid(oval(18, 18, 3), YELLOW, 0.8, 0.01)
    return canvas.image()


def cloud(canvas: Canvas, x: float, y: float, size: float, opacity: float = 1.0) -> None:
    puffs = ((-1.5, -0.25, 0.55), (-0.6, -0.7, 0.85), (0.55, -0.55, 0.7), (1.45, -0.2, 0.5))
    shape = union(oval(x + dx * size, y + dy * size, r * size) for dx, dy, r in puffs)
    shape |= stroke(0.7 * size, (x - 1.9 * size, y), (x + 1.9 * size, y))
    canvas.fill(shape, "#dcefff", opacity)
    canvas.fill(shape & moved(shape, -0.08 * size, -0.22 * size), WHITE, opacity)


def sky() -> Image.Image:
    canvas = Canvas(800, 600, 2)
    canvas.gradient("#4da3ec", "#8fd0f7", "#e2f5fb")
    for radius, opacity in ((78, 0.12), (56, 0.2), (38, 1.0)):
        canvas.fill(oval(660, 100, radius), "#fff8d6", opacity)
    for x, y, size in ((130, 130, 30), (430, 80, 20), (560, 230, 24), (280, 270, 15)):
        cloud(canvas, x, y, size, 0.75)
    far = blob(
        (-200, 900),
        (-60, 480),
        (130, 370),
        (300, 520),
        (520, 390),
        (680, 500),
        (860, 380),
        (1000, 900),
    )
    near = blob(
        (-200, 900), (-80, 470), (150, 560), (370, 450), (600, 570), (860, 460), (1000, 900)
    )
    canvas.fill(far, "#b4dcee")
    canvas.fill(near, "#a3d6d4")
    return canvas.image().convert("RGB")


def files() -> Files:
    drawn = (ball, crate, plank, stone, slingshot, pebble, critter, car, wheel, sky)
    return {f"{draw.__name__}.png": draw() for draw in drawn}
