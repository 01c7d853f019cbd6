"""Steps Animations through their frames."""

from collections.abc import Callable, Sequence
from math import fsum
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, whole
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.slots import address
from ecs_hyperview.kernel.fields.table import RowCursor, Table
from ecs_hyperview.kernel.fields.values import as_number, is_plain_number

MAX_LAPS = 100.0
"""The most whole rounds in one step whose cues are emitted, so that any speed ends."""

CLIP_SECONDS, CLIP_SPEED, CLIP_FRAMES, CLIP_EACH, CLIP_INDEX = range(5)
CLIP_FINISHED, CLIP_ANCHORS, CLIP_CUES, CLIP_CUED, CLIP_LOOP = range(5, 10)
SHOWN_IMAGE, SHOWN_ANCHOR, SHOWN_FLIP_X, SHOWN_FLIP_Y = range(4)


@final
@cclass
class Animator:
    """Plays the Animations of one world."""

    _clips: NumberFields
    _gobs: NumberFields
    _check_frame: Callable[[Any], object]
    _refuse: Callable[[Any, Any], object]
    _tolerance: float

    def __init__(
        self,
        kinds: tuple[type, ...],
        check_frame: Callable[[Any], object],
        refuse: Callable[[Any, Any], object],
        tolerance: float,
    ) -> None:
        """The kinds are Animation and Gob. `refuse(entity, animation)` raises for a bad field."""
        names = "seconds speed frames frame_seconds index finished anchors cues cued loop"
        self._clips = fields_named(kinds[0], names)
        self._gobs = fields_named(kinds[1], "image anchor flip_x flip_y")
        self._check_frame, self._refuse, self._tolerance = check_frame, refuse, tolerance

    def play(self, table: Table, seconds: float) -> list[tuple[int, Any, int, int, bool]]:
        """Gives each row of Animations and Gobs this much time.

        Lists those with cues to emit or that have ended: the entity, the Animation, the first
        frame that it reached, how many it reached, and whether it ended.
        """
        clips: NumberFields = self._clips
        rows: RowCursor = table.cursor()
        news: list[Any] = []
        checked: set[int] = set()
        while rows.advance():
            clip = rows.part(0)
            if self._waits(clip, rows.part(1), seconds):
                continue
            if not clips.get(clip, CLIP_FINISHED):
                cues = clips.get(clip, CLIP_CUES)
                index: int = clips.get(clip, CLIP_INDEX)
                if cues and not clips.get(clip, CLIP_CUED):
                    clip.cued = True
                    news.append((rows.entity, clip, index, 1, False))
                moves: int = self._advance(rows.entity, clip, index, seconds)
                ended: bool = clips.get(clip, CLIP_FINISHED) is True
                if ended or (moves > 0 and cues):
                    news.append((rows.entity, clip, index + 1, moves, ended))
            self._show(rows.entity, clip, rows.part(1), checked)
        return news

    def show(self, entity: Any, clip: object, gob: object) -> None:
        """Gives a Gob the Animation's present frame, which must have been checked."""
        self._show(entity, clip, gob, None)

    @cfunc
    def _waits(self, clip: object, gob: object, given: float) -> bool:
        """The commonest case: if only the time of the frame that shows goes on, sees to that."""
        clips: NumberFields = self._clips
        if not (
            clips.holds(clip, CLIP_FINISHED, False)
            and clips.holds(clip, CLIP_CUES, None)
            and clips.holds(clip, CLIP_ANCHORS, None)
        ):
            return False
        each, frames = clips.get(clip, CLIP_EACH), clips.get(clip, CLIP_FRAMES)
        shown: float = clips.number(clip, CLIP_SECONDS) + given * clips.number(clip, CLIP_SPEED)
        index: int = clips.get(clip, CLIP_INDEX)
        if type(each) is not float or not 0 <= index < len(frames):
            return False
        duration: float = each
        if shown + self._tolerance < duration and self._gobs.holds(gob, SHOWN_IMAGE, frames[index]):
            clips.set(clip, CLIP_SECONDS, shown)
            return True
        return False

    @cfunc
    def _advance(self, entity: Any, clip: Any, index: int, given: float) -> int:
        """Returns how many times it went on to another frame."""
        clips: NumberFields = self._clips
        speed: float = clips.number(clip, CLIP_SPEED)
        shown: float = clips.number(clip, CLIP_SECONDS) + given * speed
        each = clips.get(clip, CLIP_EACH)
        count: int = len(clips.get(clip, CLIP_FRAMES))
        even: bool = is_plain_number(each)
        if not even and type(each) is not tuple and type(each) is not list:
            even = not isinstance(each, Sequence)
        if not (shown >= 0 and count > 0 and (even or len(each) == count)):
            self._refuse(entity, clip)
            return 0
        index %= count
        left: float = shown + self._tolerance
        duration: float = as_number(each if even else each[index])
        if left < duration:
            clips.set(clip, CLIP_SECONDS, shown)
            return 0
        moves = 0
        loops: bool = bool(clips.get(clip, CLIP_LOOP))
        lap: float = duration * count if even else fsum(each)
        if loops and left >= lap > 0:
            divided: Any = left
            laps, rest = divmod(divided, lap)
            left, moves = rest, whole(min(as_number(laps), MAX_LAPS)) * count
        while not left < duration:
            if not (duration > 0 and left >= 0):
                self._refuse(entity, clip)
                return 0
            left -= duration
            if not loops and index + 1 == count:
                clip.finished, left = True, 0.0
                break
            index, moves = (index + 1) % count, moves + 1
            duration = as_number(each if even else each[index])
        clip.index = index
        clips.set(clip, CLIP_SECONDS, max(left - self._tolerance, 0.0))
        return moves

    @cfunc
    def _show(self, entity: Any, clip: object, gob: Any, checked: set[int] | None) -> None:
        frames, anchors = self._clips.get(clip, CLIP_FRAMES), self._clips.get(clip, CLIP_ANCHORS)
        count: int = len(frames)
        if count == 0 or (anchors is not None and len(anchors) != count):
            self._refuse(entity, clip)
        index: int = self._clips.get(clip, CLIP_INDEX)
        frame = frames[index % count]
        if frame is not self._gobs.get(gob, SHOWN_IMAGE):
            if checked is not None and address(frame) not in checked:
                self._check_frame(frame)
                checked.add(address(frame))
            gob.image = frame
        if anchors is not None:
            # A flip mirrors the picture within its rectangle, so the pivot must cross over with it.
            x, y = anchors[index % count]
            x = 1 - x if self._gobs.get(gob, SHOWN_FLIP_X) else x
            y = 1 - y if self._gobs.get(gob, SHOWN_FLIP_Y) else y
            if self._gobs.get(gob, SHOWN_ANCHOR) != (x, y):
                gob.anchor = (x, y)
