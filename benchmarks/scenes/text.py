"""Frames of text. Our time is that of the game's writes and of making the frame's vertices.

pygame's is that of rendering what changed, and of blitting everything. A GPU does that part for
us, so the rasteriser's time is given apart.
"""

import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

import layout
from catalogue import Benchmark, Step, faster_than
from engines import hv

SIZE = 20
WRAP = 1200
WORDS = "the old keeper of a lighthouse counts every ship that passes, and writes it down."
AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def _places(count: int) -> list[tuple[int, int]]:
    chance, (width, height) = Random(1), layout.SCREEN
    return [(chance.randrange(width - 90), chance.randrange(height - 30)) for _ in range(count)]


def _numbers(count: int, most: int) -> Callable[[], list[str]]:
    chance = Random(2)
    return lambda: [str(int(chance.random() * most)) for _ in range(count)]


def _passages(count: int) -> Callable[[], str]:
    chance = Random(3)
    start = " ".join(chance.choices(WORDS.split(), k=count))[:count]
    return lambda: f"{start} {chance.randrange(10**6)}"


def _timed(scene: "hv.Scene", write: Callable[[], object] = int) -> Step:
    from frame_time import time_frame

    def frame() -> dict[str, float]:
        start = time.process_time()
        write()
        writing = time.process_time() - start
        python, rasteriser = time_frame(scene)
        return {"time": writing + python, "rasteriser ms": rasteriser}

    return frame


def _pygame() -> tuple[Any, Any]:
    pygame = import_module("pygame")
    pygame.font.init()
    return pygame.Surface(layout.SCREEN), pygame.font.Font(pygame.font.get_default_font(), SIZE)


def numbers(most: int, count: int) -> Step:
    scene, values = hv.Scene(layout.SCREEN), _numbers(count, most)
    texts = [scene.get(scene.label("", x, y, stroke=1), hv.Text) for x, y in _places(count)]

    def write() -> None:
        for text, value in zip(texts, values(), strict=True):
            text.text = value

    return _timed(scene, write)


def numbers_on_pygame(most: int, count: int) -> Step:
    """A stroke is the text in black, blitted eight times around its place."""
    (screen, font), values, places = _pygame(), _numbers(count, most), _places(count)

    def frame() -> None:
        for (x, y), value in zip(places, values(), strict=True):
            black = font.render(value, True, "black")
            screen.fblits([(black, (x + right, y + below)) for right, below in AROUND])
            screen.blit(font.render(value, True, "white"), (x, y))

    return frame


def still(count: int, moving: bool = False) -> Step:
    scene = hv.Scene(layout.SCREEN)
    for number, (x, y) in enumerate(_places(count)):
        scene.label(f"Unit {number}", x, y)
    gob = scene.get(scene.spawn(hv.Gob(hv.box(9, 9))), hv.Gob)

    def move() -> None:
        if moving:
            gob.x = (gob.x + 1) % 500

    return _timed(scene, move)


def still_on_pygame(count: int) -> Step:
    screen, font = _pygame()
    labels = [(font.render(f"Unit {n}", True, "white"), at) for n, at in enumerate(_places(count))]
    return lambda: screen.fblits(labels)


def passage(count: int) -> Step:
    scene, words = hv.Scene(layout.SCREEN), _passages(count)
    text = scene.get(scene.label("", 0, 0, wrap=WRAP), hv.Text)
    return _timed(scene, lambda: setattr(text, "text", words()))


def passage_on_pygame(count: int) -> Step:
    (screen, font), words = _pygame(), _passages(count)
    return lambda: screen.blit(font.render(words(), True, "white", None, WRAP), (0, 0))


def _numbers_below(most: int, title: str) -> Benchmark:
    builders = {"hyperview": partial(numbers, most), "pygame": partial(numbers_on_pygame, most)}
    return Benchmark(title, 100, dict(builders), warm_up=30)


SCENES = {
    "text-numbers": _numbers_below(1000, "100 stroked numbers of three digits change"),
    "text-new-numbers": _numbers_below(10**6, "The same with six digits, so that each is new"),
    "text-still": Benchmark(
        "2,000 still labels", 2000, {"hyperview": still, "pygame": still_on_pygame}, warm_up=2
    ),
    "text-still-moving": Benchmark(
        "The same, while a sprite moves",
        2000,
        {"hyperview": partial(still, moving=True), "pygame": still_on_pygame},
        warm_up=2,
    ),
    "text-passage": Benchmark(
        "The last word of 5,000 wrapped characters changes",
        5000,
        {"hyperview": passage, "pygame": passage_on_pygame},
        warm_up=5,
    ),
}
TARGETS = [faster_than("pygame", scene, 2) for scene in SCENES]
