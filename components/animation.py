"""A Gob whose image changes with time."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import (
    POSITIVE,
    Count,
    NotNegative,
    Rule,
    SpanRule,
    component,
    is_point,
    is_whole,
    optional,
)
from ecs_hyperview.kernel.fields.counting import notices_reads


def _are_frames(frames: Any) -> bool:
    is_list = isinstance(frames, Sequence) and not isinstance(frames, str)
    return is_list and len(frames) > 0 and all(map(IMAGE.accepts, frames))


def _are_durations(seconds: Any) -> bool:
    return all(map(POSITIVE.accepts, seconds if isinstance(seconds, Sequence) else [seconds]))


_DURATIONS = SpanRule(_are_durations, "a number above 0, or one for each frame", POSITIVE.span)
_POINTS = Rule(lambda points: all(map(is_point, points)), "an (x, y) for each frame")


def _are_cues(cues: Any) -> bool:
    return all(is_whole(index) and isinstance(name, str) for index, name in cues.items())


_CUES = Rule(lambda v: isinstance(v, Mapping) and _are_cues(v), "a dict of frame numbers to names")


@component
@notices_reads("frames", "frame_seconds", "anchors", "cues", counted="seconds")
@dataclass(slots=True)
class Animation:
    """Steps a Gob through images. Adding it shows its current frame at once."""

    frames: Annotated[Sequence[ImageRef], Rule(_are_frames, "a list of one or more images")]
    """The images, in order."""
    _: KW_ONLY
    frame_seconds: Annotated[float | Sequence[float], _DURATIONS] = 0.1
    """How long a frame shows, in seconds: one number, or one for each frame."""
    loop: bool = True
    """With False it stays on its last frame."""
    speed: NotNegative = 1.0
    """Multiplies the passing of time. 0 holds the frame."""
    index: Count = 0
    """State: which frame shows."""
    seconds: NotNegative = 0.0
    """State: how long that frame has shown."""
    finished: bool = False
    """State: it does not loop, and its last frame has had its time."""
    anchors: Annotated[Sequence[tuple[float, float]] | None, optional(_POINTS)] = None
    """The Gob's `anchor` for each frame, mirrored when the Gob is flipped. None leaves it alone."""
    cues: Annotated[Mapping[int, str] | None, optional(_CUES)] = None
    """A name for each place in `frames`, from 0, at which it emits `FrameReached`."""
    cued: bool = False
    """State: the frame that it started on has had its cue."""


@dataclass(slots=True)
class AnimationEnded:
    """An Animation that does not loop has finished."""

    entity: int


@dataclass(slots=True)
class FrameReached:
    """An Animation has come to, or passed over, a frame that is among its `cues`."""

    entity: int
    name: str
    """The cue's name."""
    index: int
    """The frame's place in `frames`."""
