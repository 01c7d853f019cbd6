"""Stepping Gobs through their frames."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation, AnimationEnded, FrameReached
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.rules import bad_value, check
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.systems import basics

MAX_LAPS = 100
"""The most whole rounds in one step whose cues are emitted, so that any speed ends."""

__all__ = ["AnimationSystem", "animate", "install"]


@declare(Animation, AnimationEnded, FrameReached)
def install(world: World) -> None:
    """Gobs step through their frames."""
    world.ensure_system(AnimationSystem)


class AnimationSystem(System):
    """Gives each animated Gob the frame that its time calls for."""

    phase, priority = Phase.LATE, 40
    needs = (Animation,)
    defers_errors = True

    def install(self) -> None:
        self.world.use(basics.install)
        self.world.on_add(Animation, self._start, existing=True)

    def process(self) -> None:
        table = self.world.table(Animation, Gob)
        if not table.entities:
            return
        step_seconds, assets = self.world.step_seconds, self.world.resource(Assets)
        events: list[FrameReached | AnimationEnded] = []
        for entity, animation, gob in zip(table.entities, *table.columns, strict=True):
            if not animation.finished:
                if animation.cues and not animation.cued:
                    animation.cued = True
                    events += _cues(entity, animation, animation.index, 1)
                animation.seconds += step_seconds * animation.speed
                each = animation.frame_seconds
                if type(each) is not float or animation.seconds + TIME_TOLERANCE >= each:
                    first = animation.index + 1
                    moves = _advance(animation, _durations(entity, animation))
                    if animation.cues:
                        events += _cues(entity, animation, first, moves)
                    if animation.finished:
                        events.append(AnimationEnded(entity))
            frame = animation.frames[animation.index % len(animation.frames)]
            if frame is not gob.image:
                assets.check(frame)
                gob.image = frame
            if animation.anchors is not None:
                gob.anchor = _anchor(entity, animation, gob)
        for event in events:
            if self.world.alive(event.entity):
                self.world.emit(event)

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, animation in entities.query(Animation):
            self._check(entity, animation)

    def _check(self, entity: int, animation: Animation) -> None:
        _durations(entity, animation)
        if animation.anchors is not None:
            _anchor(entity, animation, Gob())
        if not all(0 <= index < len(animation.frames) for index in animation.cues or ()):
            last = len(animation.frames) - 1
            raise bad_value(entity, animation, "cues", f"keyed by frame numbers from 0 to {last}")
        assets = self.world.resource(Assets)
        for frame in animation.frames:
            assets.check(frame)

    def _start(self, entity: int, animation: Animation) -> None:
        self._check(entity, animation)
        if gob := self.world.find(entity, Gob):
            gob.image = animation.frames[animation.index % len(animation.frames)]
            if animation.anchors is not None:
                gob.anchor = _anchor(entity, animation, gob)


def animate(
    world: World,
    entity: int,
    animation: Animation,
    *,
    restart: bool = False,
    speed: float | None = None,
) -> None:
    """Starts a copy of an Animation, unless the entity already plays those frames.

    `restart` starts it even then. `speed` applies either way, and keeps a playing clip's place.
    """
    world.use(install)
    playing = world.find(entity, Animation)
    if restart or playing is None or tuple(playing.frames) != tuple(animation.frames):
        fresh = replace(animation, index=0, seconds=0.0, finished=False, cued=False)
        world.add(entity, fresh if speed is None else replace(fresh, speed=speed))
    elif speed is not None and speed != playing.speed:
        check(entity, replace(playing, speed=speed), ("speed",))
        playing.speed = speed


def _cues(entity: int, animation: Animation, first: int, count: int) -> list[FrameReached]:
    """Those of `count` frames in the order of play, from `first`."""
    cues, length = animation.cues or {}, len(animation.frames)
    places = (place % length for place in range(first, first + count))
    return [FrameReached(entity, cues[place], place) for place in places if place in cues]


def _anchor(entity: int, animation: Animation, gob: Gob) -> tuple[float, float]:
    """A flip mirrors the picture within its rectangle, so the pivot must cross over with it."""
    anchors, count = animation.anchors or (), len(animation.frames)
    if len(anchors) != count:
        raise bad_value(entity, animation, "anchors", f"None, or {count}: one a frame")
    x, y = anchors[animation.index % count]
    anchor = (1 - x if gob.flip_x else x, 1 - y if gob.flip_y else y)
    return gob.anchor if gob.anchor == anchor else anchor


def _durations(entity: int, animation: Animation) -> Sequence[float]:
    each, count = animation.frame_seconds, len(animation.frames)
    if not isinstance(each, Sequence):
        return [each] * count
    if len(each) != count:
        raise bad_value(entity, animation, "frame_seconds", f"one number, or {count}: one a frame")
    return each


def _advance(animation: Animation, durations: Sequence[float]) -> int:
    """Returns how many times it went on to another frame."""
    index, seconds = animation.index % len(durations), animation.seconds + TIME_TOLERANCE
    if seconds < durations[index]:
        return 0
    moves = 0
    if animation.loop:
        laps, seconds = divmod(seconds, math.fsum(durations))
        moves = int(min(laps, MAX_LAPS)) * len(durations)
    while seconds >= durations[index] and not animation.finished:
        seconds -= durations[index]
        if animation.loop or index + 1 < len(durations):
            index, moves = (index + 1) % len(durations), moves + 1
        else:
            animation.finished, seconds = True, 0.0
    animation.index, animation.seconds = index, max(seconds - TIME_TOLERANCE, 0.0)
    return moves
