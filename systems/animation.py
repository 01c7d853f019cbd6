"""Stepping Gobs through their frames."""

from collections.abc import Sequence
from dataclasses import replace

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation, AnimationEnded, FrameReached
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import bad_value, check
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.kernel.fields.batches.animating import Animator
from ecs_hyperview.kernel.fields.shortcuts import UsualCase
from ecs_hyperview.systems import basics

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
        world = self.world
        world.use(basics.install)
        self._animator = Animator(
            world, (Animation, Gob), self._check_frame, self._refuse, TIME_TOLERANCE
        )
        self._found: dict[int, tuple[object, ...]] = {}
        """By their `id`, the lists of frames whose pictures have been found since the last step."""
        world.on_add(Animation, UsualCase(self._start, self._start_known), existing=True)

    def process(self) -> None:
        self._found.clear()
        events: list[FrameReached | AnimationEnded] = []
        news = self._animator.play()
        for entity, animation, first, count, ended in news:
            events += _cues(entity, animation, first, count)
            if ended:
                events.append(AnimationEnded(entity))
        for event in events:
            if self.world.alive(event.entity):
                self.world.emit(event)

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, animation in entities.query(Animation):
            self._check(entity, animation)

    def _check(self, entity: int, animation: Animation) -> None:
        frames, each, anchors = tuple(animation.frames), animation.frame_seconds, animation.anchors
        count = len(frames)
        if type(each) is not float and isinstance(each, Sequence) and len(each) != count:
            wanted = f"one number, or {count}: one a frame"
            raise bad_value(entity, animation, "frame_seconds", wanted)
        if anchors is not None and len(anchors) != count:
            raise bad_value(entity, animation, "anchors", f"None, or {count}: one a frame")
        if animation.cues and not all(0 <= index < count for index in animation.cues):
            wanted = f"keyed by frame numbers from 0 to {count - 1}"
            raise bad_value(entity, animation, "cues", wanted)
        if self._found.get(id(animation.frames)) != frames:
            for frame in frames:
                self._check_frame(frame)
            self._found[id(animation.frames)] = frames

    def _check_frame(self, frame: ImageRef) -> None:
        self.world.resource(Assets).check(frame)

    def _refuse(self, entity: int, animation: Animation) -> None:
        check(entity, animation)
        self._check(entity, animation)

    def _start(self, entity: int, animation: Animation) -> None:
        self._check(entity, animation)
        if gob := self.world.find(entity, Gob):
            self._animator.show(entity, animation, gob)

    def _start_known(self, entity: int, animation: Animation) -> bool:
        """Starts a plain clip whose pictures have been found, since that cannot fail halfway."""
        frames = animation.frames
        if (
            type(animation.frame_seconds) is not float
            or animation.anchors is not None
            or animation.cues
            or self._found.get(id(frames)) != tuple(frames)
        ):
            return False
        if gob := self.world.find(entity, Gob):
            self._animator.show(entity, animation, gob)
        return True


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
    if restart or playing is None or not _same(playing.frames, animation.frames):
        fresh = Animation(
            animation.frames,
            frame_seconds=animation.frame_seconds,
            loop=animation.loop,
            speed=animation.speed if speed is None else speed,
            anchors=animation.anchors,
            cues=animation.cues,
        )
        world.add(entity, fresh)
    elif speed is not None and speed != playing.speed:
        check(entity, replace(playing, speed=speed), ("speed",))
        playing.speed = speed


def _same(these: Sequence[ImageRef], those: Sequence[ImageRef]) -> bool:
    return these is those or (len(these) == len(those) and tuple(these) == tuple(those))


def _cues(entity: int, animation: Animation, first: int, count: int) -> list[FrameReached]:
    """Those of `count` frames in the order of play, from `first`."""
    cues, length = animation.cues or {}, len(animation.frames)
    places = (place % length for place in range(first, first + count))
    return [FrameReached(entity, cues[place], place) for place in places if place in cues]
