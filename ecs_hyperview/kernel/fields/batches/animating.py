"""Steps Animations through their frames."""

from collections.abc import Callable, Sequence
from math import fsum
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, whole
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.journal import DirtyRows, Journal
from ecs_hyperview.kernel.fields.queue import DueQueue
from ecs_hyperview.kernel.fields.slots import address
from ecs_hyperview.kernel.fields.values import as_number, is_plain_number

MAX_LAPS = 100.0
"""The most whole rounds in one step whose cues are emitted, so that any speed ends."""

CLIP_FIELDS = "speed frames frame_seconds index finished anchors cues cued loop"
CLIP_SPEED, CLIP_FRAMES, CLIP_EACH, CLIP_INDEX, CLIP_FINISHED = range(5)
CLIP_ANCHORS, CLIP_CUES, CLIP_CUED, CLIP_LOOP = range(5, 9)
SHOWN_FIELDS = "image anchor flip_x flip_y"
SHOWN_IMAGE, SHOWN_ANCHOR, SHOWN_FLIP_X, SHOWN_FLIP_Y = range(4)


@final
@cclass
class Animator(DueQueue):
    """Plays a world's Animations. One is due when its frame ends, or it or its Gob changes."""

    _clips: NumberFields
    _gobs: NumberFields
    _gob: type
    _gob_journal: Journal
    _shown: DirtyRows
    _check_frame: Callable[[Any], object]
    _refuse: Callable[[Any, Any], object]

    def __init__(
        self,
        world: Any,
        kinds: tuple[type, ...],
        check_frame: Callable[[Any], object],
        refuse: Callable[[Any, Any], object],
        tolerance: float,
    ) -> None:
        """The kinds are Animation and Gob. `refuse(entity, animation)` raises for a bad field."""
        DueQueue.__init__(self, world, kinds[0], "seconds", CLIP_FIELDS, tolerance)
        self._clips = fields_named(kinds[0], CLIP_FIELDS)
        self._gob, self._gobs = kinds[1], fields_named(kinds[1], SHOWN_FIELDS)
        self._check_frame, self._refuse = check_frame, refuse
        self._gob_journal = self.index.journal(self._gob)
        self._shown = DirtyRows(self._gob_journal.schema.mask(SHOWN_FIELDS.split()))
        self._gob_journal.subscribe(self._shown)

    def close(self) -> None:
        DueQueue.close(self)
        self._gob_journal.unsubscribe(self._shown)

    def play(self) -> list[tuple[int, Any, int, int, bool]]:
        """Takes each Animation that has a Gob one step further.

        Lists those with cues to emit or that have ended: the entity, the Animation, the first
        frame that it reached, how many it reached, and whether it ended.
        """
        news: list[Any] = []
        checked: set[int] = set()
        changed: list[Any] = []
        self._gob_journal.compare(self._shown.fields)
        self._gob_journal.drain(self._shown, changed)
        self.wake_known(changed)
        self.compare()
        self.begin()
        self.dirty.muted = self._shown.muted = True
        try:
            while self.advance():
                parts: dict[Any, Any] = self.index.parts[self.sleeper.entity]
                gob = parts.get(self._gob)
                if gob is not None:
                    if not self._clips.get(self.part, CLIP_FINISHED):
                        self._step(self.sleeper.entity, self.part, news)
                    self._show(self.sleeper.entity, self.part, gob, checked)
        finally:
            self.dirty.muted = self._shown.muted = False
        return news

    def show(self, entity: Any, clip: object, gob: object) -> None:
        """Gives a Gob the Animation's present frame, which must have been checked."""
        self._show(entity, clip, gob, None)

    @cfunc
    def _step(self, entity: Any, clip: Any, news: list[Any]) -> None:
        clips: NumberFields = self._clips
        cues = clips.get(clip, CLIP_CUES)
        index: int = clips.get(clip, CLIP_INDEX)
        if cues and not clips.get(clip, CLIP_CUED):
            clip.cued = True
            news.append((entity, clip, index, 1, False))
        moves: int = self._advance(entity, clip, index)
        ended: bool = clips.get(clip, CLIP_FINISHED) is True
        if ended or (moves > 0 and cues):
            news.append((entity, clip, index + 1, moves, ended))

    @cfunc
    def _rest(self, clip: object, shown: float, duration: float, rate: float) -> None:
        """Sets how long the frame has shown, and sleeps while only that goes on."""
        self.counted.write(clip, shown)
        if rate >= 0 and self.count(self.counted, clip, rate, duration - self.tolerance):
            self.set_alarm()
        else:
            self.stay_awake()

    @cfunc
    def _advance(self, entity: Any, clip: Any, index: int) -> int:
        """Returns how many times it went on to another frame."""
        clips: NumberFields = self._clips
        rate: float = self.seconds * clips.number(clip, CLIP_SPEED)
        shown: float = as_number(self.counted.read(clip)) + rate
        each = clips.get(clip, CLIP_EACH)
        count: int = len(clips.get(clip, CLIP_FRAMES))
        even: bool = is_plain_number(each)
        if not even and type(each) is not tuple and type(each) is not list:
            even = not isinstance(each, Sequence)
        if not (shown >= 0 and count > 0 and (even or len(each) == count)):
            self._refuse(entity, clip)
            return 0
        index %= count
        left: float = shown + self.tolerance
        duration: float = as_number(each if even else each[index])
        if left < duration:
            self._rest(clip, shown, duration, rate)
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
                clip.index, clip.finished, clip.seconds = index, True, 0.0
                return moves
            index, moves = (index + 1) % count, moves + 1
            duration = as_number(each if even else each[index])
        clip.index = index
        self._rest(clip, max(left - self.tolerance, 0.0), duration, rate)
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
