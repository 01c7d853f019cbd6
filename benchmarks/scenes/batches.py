"""Features in bulk: what waits, and what does a little for each of many entities in every step."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count as counting
from random import Random

import layout
from catalogue import Benchmark, Figure, Step, Trial, against, faster_than
from engines import LazyModule, arcade, hv

pygame = LazyModule("pygame")

FRAMES = 8
FLOOR = 400
"""The height of the ground that characters walk on."""


@dataclass(slots=True)
class Sprite:
    """What a game without a framework would keep."""

    x: float
    y: float
    seconds: float = 0.0
    index: int = 0
    image: object = None


@dataclass(slots=True)
class Signal:
    number: int


def _gobs(count: int) -> tuple[hv.Scene, list[int]]:
    scene, picture = hv.Scene(layout.SCREEN), hv.box(12, 12)
    return scene, [scene.spawn(hv.Gob(picture, it.x, it.y)) for it in layout.on_screen(count)]


def _nothing() -> None:
    pass


def _frame(scene: hv.Scene) -> Step:
    """A step and the gathering of what to draw, without the rasteriser."""
    from frame_time import time_frame

    def frame() -> dict[str, float]:
        start = time.process_time()
        scene.step()
        return {"time": time.process_time() - start + time_frame(scene)[0]}

    return frame


def tweens(count: int) -> Step:
    scene, entities = _gobs(count)
    for entity in entities:
        scene.tween(entity, 1000, x=5.0, y=7.0, ease=hv.Ease.IN_OUT)
    return scene.step


def tweens_by_hand(count: int) -> Step:
    rows = [(Sprite(it.x, it.y), it.x, it.y, 5.0, 7.0) for it in layout.on_screen(count)]

    def step() -> None:
        for sprite, x, y, end_x, end_y in rows:
            sprite.seconds += 1 / 60
            t = min(sprite.seconds / 1000, 1.0)
            share = t * t * (3 - 2 * t)
            sprite.x, sprite.y = x + (end_x - x) * share, y + (end_y - y) * share

    return step


def flashes(count: int) -> Trial:
    """The calls, and the step in which the tweens start."""
    scene, entities = _gobs(count)

    def flash() -> None:
        for entity in entities:
            scene.tween(entity, 0.1, tint="white", start={"tint": "red"})
        scene.step()

    return Trial(flash, before=lambda: scene.step(8))


def cancels(count: int) -> Trial:
    scene, entities = _gobs(count)

    def start() -> None:
        for entity in entities:
            scene.tween(entity, 10, x=0)
        scene.step()

    def cancel() -> None:
        for entity in entities:
            hv.cancel_tweens(scene, entity)

    return Trial(cancel, before=start)


def events(count: int) -> Trial:
    """A twentieth of the waiters get an event each."""
    scene = hv.Scene()
    for number in range(count):
        hv.sequence(scene, hv.Repeat(hv.WaitFor(Signal, number=number)))

    def emit() -> None:
        for number in range(0, count, 20):
            scene.emit(Signal(number))

    return Trial(emit, before=scene.step)


def _waiting(count: int, start: Callable[[hv.Scene, float], object]) -> hv.Scene:
    """Each is due after 5 to 15 seconds, again and again."""
    scene, random = hv.Scene(), Random(3)
    for _ in range(count):
        start(scene, random.uniform(5, 15))
    return scene


def _sequence(scene: hv.Scene, seconds: float) -> None:
    scene.register(_nothing)
    hv.sequence(scene, hv.Repeat(hv.Wait(seconds), hv.Call(_nothing)))


def sequences(count: int) -> Step:
    return _waiting(count, _sequence).step


def sequence_snapshot(count: int) -> Trial:
    scene = _waiting(count, _sequence)
    return Trial(scene.snapshot, before=scene.step)


def timers(count: int) -> Step:
    return _waiting(count, lambda scene, seconds: scene.every(seconds, _nothing)).step


def machines(count: int) -> Step:
    def start(scene: hv.Scene, seconds: float) -> None:
        timeouts = {"idle": (seconds, "roam"), "roam": (seconds, "idle")}
        scene.spawn(hv.StateMachine("idle", timeouts=timeouts))

    return _waiting(count, start).step


def timers_by_hand(count: int) -> Step:
    random = Random(3)
    sprites = [Sprite(0, 0, random.uniform(5, 15)) for _ in range(count)]

    def step() -> None:
        for sprite in sprites:
            sprite.seconds -= 1 / 60
            if sprite.seconds <= 0:
                sprite.seconds += 10
                _nothing()

    return step


def _clip(shade: int) -> hv.Animation:
    return hv.Animation([hv.box(12, 12, (shade, 20 * frame, 0)) for frame in range(FRAMES)])


def animations(count: int) -> Step:
    (scene, entities), clip, random = _gobs(count), _clip(0), Random(4)
    for entity in entities:
        scene.add(entity, hv.Animation(clip.frames, seconds=random.uniform(0, 0.1)))
    return scene.step


def animations_on_pygame(count: int) -> Step:
    frames, random = [pygame.Surface((12, 12)) for _ in range(FRAMES)], Random(4)

    class Animated(pygame.sprite.Sprite):  # type: ignore[misc, name-defined]
        index: int

        def update(self, seconds: float) -> None:
            self.seconds += seconds
            if self.seconds >= 0.1:
                self.seconds -= 0.1
                self.index = (self.index + 1) % FRAMES
                self.image = frames[self.index]

    group = pygame.sprite.Group([Animated() for _ in range(count)])
    for sprite in group:
        sprite.seconds, sprite.index = random.uniform(0, 0.1), 0
    return lambda: group.update(1 / 60)


def switches(count: int) -> Trial:
    (scene, entities), clips, turns = _gobs(count), (_clip(0), _clip(200)), counting()

    def switch() -> None:
        clip = clips[next(turns) % 2]
        for entity in entities:
            scene.animate(entity, clip)

    return Trial(switch, before=scene.step)


def bars(count: int) -> Step:
    scene, entities = _gobs(count)
    for entity in entities:
        scene.add(entity, hv.HitPoints(1 + entity % 10, maximum=10), hv.Bar())
    return _frame(scene)


def bars_on_pygame(count: int) -> Step:
    screen, places = pygame.Surface(layout.SCREEN), layout.on_screen(count)

    def frame() -> None:
        for number, it in enumerate(places):
            pygame.draw.rect(screen, (60, 60, 60), (it.x, it.y, 12, 5))
            pygame.draw.rect(screen, (90, 210, 90), (it.x, it.y, 1.2 * (1 + number % 10), 5))

    return frame


def emitters(count: int) -> Step:
    scene, entities = _gobs(count)
    for entity in entities:
        scene.add(entity, hv.Emitter(colors=(("red", "gold", "white")[entity % 3],)))
    return scene.step


def _pentagons(count: int) -> list[list[tuple[float, float]]]:
    turns = [math.tau * corner / 5 for corner in range(5)]
    return [
        [
            (it.x + 9 * math.cos(it.angle + turn), it.y + 9 * math.sin(it.angle + turn))
            for turn in turns
        ]
        for it in layout.on_screen(count)
    ]


def polygons(count: int) -> Step:
    scene, shapes = hv.Scene(layout.SCREEN), _pentagons(count)
    canvas = scene.resource(hv.Canvas)

    @scene.add_system
    def draw(_: hv.Scene) -> None:
        for points in shapes:
            canvas.polygon(points, (255, 200, 80))

    return _frame(scene)


def polygons_on_pygame(count: int) -> Step:
    screen, shapes = pygame.Surface(layout.SCREEN), _pentagons(count)
    return lambda: [pygame.draw.polygon(screen, (255, 200, 80), points) for points in shapes]


def characters(count: int) -> Step:
    """They pace up and down a floor of tiles, and one in thirty is jumping."""
    scene = hv.Scene(layout.SCREEN)
    for tile in range(count + 8):
        scene.spawn(hv.Gob(hv.box(32, 32), 32 * tile, FLOOR + 16), hv.Physics(math.inf))
    crowd = [hv.Character(move=1) for _ in range(count)]
    for number, character in enumerate(crowd):
        scene.spawn(hv.Gob(hv.box(16, 24), 32 * number + 64, FLOOR - 12), character)

    def step() -> None:
        for character in crowd[scene.steps % 30 :: 30]:
            character.move, character.jump = -character.move, not character.jump
        scene.step()

    return step


def characters_on_arcade(count: int) -> Step:
    walls, turns = arcade.SpriteList(use_spatial_hash=True, lazy=True), counting()
    for tile in range(count + 8):
        walls.append(arcade.SpriteSolidColor(32, 32, 32 * tile, -16))
    crowd = []
    for number in range(count):
        sprite = arcade.SpriteSolidColor(16, 24, 32 * number + 64, 12)
        sprite.change_x = 4
        crowd.append(arcade.PhysicsEnginePlatformer(sprite, walls=walls, gravity_constant=0.5))

    def step() -> None:
        for engine in crowd[next(turns) % 30 :: 30]:
            engine.player_sprite.change_x *= -1
            if engine.player_sprite.change_x < 0 and engine.can_jump():
                engine.jump(10)
        for engine in crowd:
            engine.update()

    return step


def _benchmark(title: str, size: int, **builders: Callable[[int], Step | Trial]) -> Benchmark:
    return Benchmark(title, size, dict(builders), warm_up=3, burst=4)


SCENES = {
    "tweens": _benchmark("2,000 running tweens", 2000, hyperview=tweens, python=tweens_by_hand),
    "flashes": _benchmark("Starting 500 hit flashes", 500, hyperview=flashes),
    "tween-cancels": _benchmark("cancel_tweens on each of 2,000", 2000, hyperview=cancels),
    "wait-fors": _benchmark("100 events among 2,000 WaitFors", 2000, hyperview=events),
    "sequences": _benchmark("2,000 sequences", 2000, hyperview=sequences, python=timers_by_hand),
    "sequences-snapshot": _benchmark(
        "Snapshot with 1,000 sequences", 1000, hyperview=sequence_snapshot
    ),
    "timers": _benchmark("2,000 timers", 2000, hyperview=timers, python=timers_by_hand),
    "machines": _benchmark("2,000 state machines", 2000, hyperview=machines, python=timers_by_hand),
    "animations": _benchmark(
        "10,000 animations", 10_000, hyperview=animations, pygame=animations_on_pygame
    ),
    "clip-switches": _benchmark("Switching 2,000 clips", 2000, hyperview=switches),
    "bars": _benchmark("Frame with 2,000 bars", 2000, hyperview=bars, pygame=bars_on_pygame),
    "emitters": Benchmark("1,000 emitters", 1000, {"hyperview": emitters}),
    "polygons": _benchmark(
        "Frame with 1,000 Canvas polygons", 1000, hyperview=polygons, pygame=polygons_on_pygame
    ),
    "characters": _benchmark(
        "1,000 Characters", 1000, hyperview=characters, arcade=characters_on_arcade
    ),
}
TARGETS = [
    against("a plain loop", "tweens", Figure("tweens", "python"), 0.5),
    faster_than("pygame", "animations", 2),
    faster_than("pygame", "bars", 2),
    faster_than("pygame", "polygons", 1),
    faster_than("arcade", "characters", 50),
]
