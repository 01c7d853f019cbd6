"""Stepping Gobs through their frames."""

from collections.abc import Sequence
from dataclasses import replace

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation, AnimationEnded
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.rules import bad_value
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.systems import basics


def install(world: World) -> None:
    """Gobs step through their frames."""
    world.ensure_system(AnimationSystem)


class AnimationSystem(System):
    """Gives each animated Gob the frame that its time calls for."""

    def install(self) -> None:
        self.world.use(basics.install)
        self.world.on_add(Animation, self._start, existing=True)

    def process(self) -> None:
        table = self.world.table(Animation, Gob)
        if not table.entities:
            return
        step_seconds, assets = self.world.step_seconds, self.world.resource(Assets)
        ended = []
        for entity, animation, gob in zip(table.entities, *table.columns, strict=True):
            if not animation.finished:
                animation.seconds += step_seconds * animation.speed
                each = animation.frame_seconds
                if type(each) is not float or animation.seconds + TIME_TOLERANCE >= each:
                    _advance(animation, _durations(entity, animation))
                    if animation.finished:
                        ended.append(entity)
            frame = animation.frames[animation.index % len(animation.frames)]
            if frame is not gob.image:
                assets.check(frame)
                gob.image = frame
            if animation.anchors is not None:
                gob.anchor = _anchor(entity, animation, gob)
        for entity in ended:
            if self.world.alive(entity):
                self.world.emit(AnimationEnded(entity))

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, animation in entities.query(Animation):
            self._check(entity, animation)

    def _check(self, entity: int, animation: Animation) -> None:
        _durations(entity, animation)
        if animation.anchors is not None:
            _anchor(entity, animation, Gob())
        assets = self.world.resource(Assets)
        for frame in animation.frames:
            assets.check(frame)

    def _start(self, entity: int, animation: Animation) -> None:
        self._check(entity, animation)
        if gob := self.world.find(entity, Gob):
            gob.image = animation.frames[animation.index % len(animation.frames)]
            if animation.anchors is not None:
                gob.anchor = _anchor(entity, animation, gob)


def animate(world: World, entity: int, animation: Animation) -> None:
    """Starts a copy of an Animation, unless the entity already plays those frames."""
    playing = world.find(entity, Animation)
    if playing is None or tuple(playing.frames) != tuple(animation.frames):
        world.add(entity, replace(animation, index=0, seconds=0.0, finished=False))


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


def _advance(animation: Animation, durations: Sequence[float]) -> None:
    index, seconds = animation.index % len(durations), animation.seconds + TIME_TOLERANCE
    if seconds < durations[index]:
        return
    if animation.loop:
        seconds %= sum(durations)
    while seconds >= durations[index] and not animation.finished:
        seconds -= durations[index]
        if animation.loop or index + 1 < len(durations):
            index = (index + 1) % len(durations)
        else:
            animation.finished, seconds = True, 0.0
    animation.index, animation.seconds = index, max(seconds - TIME_TOLERANCE, 0.0)
