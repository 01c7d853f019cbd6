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
        world.on_add(Animation, UsualCase(self._start, self._animator.start_plain), existing=True)
        world.add_resource(self._animator)
        world.on_unuse(lambda: world.remove_resource(Animator))

    def process(self) -> None:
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
        frames, each, anchors = animation.frames, animation.frame_seconds, animation.anchors
        count = len(frames)
        if type(each) is not float and isinstance(each, Sequence) and len(each) != count:
            wanted = f"one number, or {count}: one a frame"
            raise bad_value(entity, animation, "frame_seconds", wanted)
        if anchors is not None and len(anchors) != count:
            raise bad_value(entity, animation, "anchors", f"None, or {count}: one a frame")
        if animation.cues and not all(0 <= index < count for index in animation.cues):
            wanted = f"keyed by frame numbers from 0 to {count - 1}"
            raise bad_value(entity, animation, "cues", wanted)
        self._animator.check_frames(frames)

    def _check_frame(self, frame: ImageRef) -> None:
        self.world.resource(Assets).check(frame)

    def _refuse(self, entity: int, animation: Animation) -> None:
        check(entity, animation)
        self._check(entity, animation)

    def _start(self, entity: int, animation: Animation) -> None:
        self._check(entity, animation)
        self._animator.start(entity, animation)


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
    if (animator := world.find_resource(Animator)) is None:
        world.use(install)
        animator = world.resource(Animator)
    playing = animator.switch(entity, animation, restart, speed)
    if speed is not None and playing is not None and speed != playing.speed:
        check(entity, replace(playing, speed=speed), ("speed",))
        playing.speed = speed


def _cues(entity: int, animation: Animation, first: int, count: int) -> list[FrameReached]:
    """Those of `count` frames in the order of play, from `first`."""
    cues, length = animation.cues or {}, len(animation.frames)
    places = (place % length for place in range(first, first + count))
    return [FrameReached(entity, cues[place], place) for place in places if place in cues]
