"""Features in bulk: what waits, and what does a little for each of many entities in every step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count as counting
from random import Random

import layout
from catalogue import Benchmark, Figure, Step, Target, Trial, against, faster_than
from engines import LazyModule, hv

pygame = LazyModule("pygame")

FRAMES = 8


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


def sleepers(count: int) -> Step:
    """Of each kind that waits, none of which comes due."""
    scene, entities = _gobs(count // 5)
    for entity in entities:
        scene.add(entity, hv.Lifetime(1e6), hv.StateMachine("idle", timeouts={"idle": (1e6, "go")}))
        scene.after(1e6, _nothing, owner=entity)
        scene.tween(entity, 1, x=0, delay_seconds=1e6)
        hv.sequence(scene, hv.Wait(1e6))
    return scene.step


def timer_snapshot(count: int) -> Trial:
    scene = _waiting(count, lambda scene, seconds: scene.every(seconds, _nothing))
    return Trial(scene.snapshot, before=scene.step)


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


def _switching(count: int) -> tuple[hv.Scene, Callable[[], None]]:
    (scene, entities), clips, turns = _gobs(count), (_clip(0), _clip(200)), counting()

    def switch() -> None:
        clip = clips[next(turns) % 2]
        for entity in entities:
            scene.animate(entity, clip)

    return scene, switch


def switches(count: int) -> Trial:
    scene, switch = _switching(count)
    return Trial(switch, before=scene.step)


def switches_and_step(count: int) -> Step:
    scene, switch = _switching(count)

    def step() -> None:
        switch()
        scene.step()

    return step


def emitters(count: int) -> Step:
    scene, entities = _gobs(count)
    for entity in entities:
        scene.add(entity, hv.Emitter(colors=(("red", "gold", "white")[entity % 3],)))
    return scene.step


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
    "timers-snapshot": _benchmark("Snapshot with 2,000 timers", 2000, hyperview=timer_snapshot),
    "sleepers": _benchmark("20,000 that wait, of five kinds", 20_000, hyperview=sleepers),
    "machines": _benchmark("2,000 state machines", 2000, hyperview=machines, python=timers_by_hand),
    "animations": _benchmark(
        "10,000 animations", 10_000, hyperview=animations, pygame=animations_on_pygame
    ),
    "clip-switches": _benchmark("Switching 2,000 clips", 2000, hyperview=switches),
    "clip-switches-step": _benchmark(
        "Switching 2,000 clips, and their step", 2000, hyperview=switches_and_step
    ),
    "emitters": Benchmark("1,000 emitters", 1000, {"hyperview": emitters}),
}
TARGETS = [
    against("a plain loop", "tweens", Figure("tweens", "python"), 0.5),
    faster_than("pygame", "animations", 2),
    against("an empty step", "sleepers", Figure("store-empty"), 2),
    Target("ms", 1, Figure("animations")),
    Target("ms", 1.5, Figure("emitters")),
    Target("ms", 3, Figure("flashes")),
    Target("ms", 4, Figure("tween-cancels")),
    Target("ms", 3.4, Figure("clip-switches")),
    Target("ms", 3.4, Figure("clip-switches-step")),
]
