"""Steps Animations through their frames."""

from collections.abc import Callable, Sequence
from math import fsum
from operator import itemgetter
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, whole
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.index import EntityIndex, TypeIndex
from ecs_hyperview.kernel.fields.journal import DirtyRows, Journal
from ecs_hyperview.kernel.fields.locking import lock_worlds, unlock_worlds
from ecs_hyperview.kernel.fields.queue import DueQueue, Sleeper
from ecs_hyperview.kernel.fields.schema import Constructor
from ecs_hyperview.kernel.fields.slots import (
    address,
    fetch_item,
    is_item,
    is_plain_number,
    same_items,
)
from ecs_hyperview.kernel.fields.store import Store
from ecs_hyperview.kernel.fields.values import DEPTH, any_edited, as_number, contents_of

MAX_LAPS = 100.0
"""The most whole rounds in one step whose cues are emitted, so that any speed ends."""

COPIED_FIELDS = "frames frame_seconds loop anchors cues speed"
CLIP_FIELDS = "frames frame_seconds loop anchors cues speed index finished cued"
CLIP_FRAMES, CLIP_EACH, CLIP_LOOP, CLIP_ANCHORS, CLIP_CUES, CLIP_SPEED = range(6)
CLIP_INDEX, CLIP_FINISHED, CLIP_CUED = range(6, 9)
RECENT_FRAMES = 61
CLIPS_AT_MOST = 1024
"""So much is remembered of what has been checked, in a scene that takes no step."""
SHOWN_FIELDS = "image anchor flip_x flip_y"
SHOWN_IMAGE, SHOWN_ANCHOR, SHOWN_FLIP_X, SHOWN_FLIP_Y = range(4)


@final
@cclass
class CheckedClip:
    """The fields of an Animation of which a copy has just been started, so others need no check."""

    values: tuple[Any, ...]
    contents: list[Any]
    """The Contents of those that can be edited in place."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values, self.contents = values, []
        for value in values:
            contents = contents_of(value, DEPTH)
            if contents is not None:
                self.contents.append(contents)

    @cfunc
    def describes(self, clips: NumberFields, clip: object) -> bool:
        """Whether an Animation has these very fields, but for its speed."""
        for column in range(CLIP_SPEED):
            if not clips.holds(clip, column, self.values[column]):
                return False
        return not any_edited(self.contents)


@final
@cclass
class Animator(DueQueue):
    """Plays a world's Animations. One is due when its frame ends, or it or its Gob changes."""

    _clips: NumberFields
    _gobs: NumberFields
    _world: Any
    _make: Constructor
    _record: TypeIndex
    _checked: dict[Any, CheckedClip]
    """Since the last step, by the address of the Animation that was copied."""
    _latest_checked: CheckedClip | None
    _speed_field: int
    _index_field: int
    _image_field: int
    _news: list[Any]
    _found: dict[Any, Any]
    """By address, the frames and the lists of them that have been checked since the last step."""
    _recent: list[Any]
    """A direct-mapped cache of those frames."""
    _unequal: dict[Any, Any]
    """Pairs of frames that have proved so, by the first one's address, as `==` is slow."""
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
        DueQueue.__init__(self, world, kinds[0], CLIP_FIELDS, tolerance)
        self._clips = fields_named(kinds[0], CLIP_FIELDS)
        self._gobs = fields_named(kinds[1], SHOWN_FIELDS)
        self._check_frame, self._refuse = check_frame, refuse
        self._gob_journal = self.index.journal(kinds[1])
        self._shown = DirtyRows(self._gob_journal.schema.mask(SHOWN_FIELDS.split()))
        self._gob_journal.subscribe(self._shown)
        self._world, self.lead, self._news, self._found = world, 1, [], {}
        self._unequal, self._checked, self._record = {}, {}, self.index.record(kinds[0])
        self._recent = [None] * RECENT_FRAMES
        self._latest_checked = None
        self._make = Constructor(kinds[0], COPIED_FIELDS)
        self._speed_field = self.journal.schema.names.index("speed")
        self._index_field = self.journal.schema.names.index("index")
        self._image_field = self._gob_journal.schema.names.index("image")

    def close(self) -> None:
        DueQueue.close(self)
        self._gob_journal.unsubscribe(self._shown)

    def play(self) -> list[tuple[int, Any, int, int, bool]]:
        """Takes each Animation that has a Gob one step further.

        Lists those with cues to emit or that have ended: the entity, the Animation, the first
        frame that it reached, how many it reached, and whether it ended.
        """
        self._forget_checks()
        changed: list[Any] = []
        self._gob_journal.compare(self._shown.fields)
        self._gob_journal.drain(self._shown, changed)
        self.wake_known(changed)
        self.compare()
        news: list[Any] = []
        self._news = news
        self.dirty.muted = self._shown.muted = True
        try:
            self.begin()
            self.end()
        finally:
            self.dirty.muted = self._shown.muted = False
            self._news = []
        return news if len(news) < 2 else sorted(news, key=itemgetter(0))

    def switch(self, entity: Any, clip: Any, restart: Any, speed: Any) -> Any:
        """Starts a copy of a clip, unless the entity plays those frames. If so, returns that."""
        store: Store = self._world
        parts: dict[Any, Any] | None = store._fresh().parts.get(entity)  # noqa: SLF001
        playing = None if parts is None else parts.get(self._record.kind)
        checked: CheckedClip | None = self._check_of(clip)
        frames = clip.frames if checked is None else checked.values[CLIP_FRAMES]
        if playing is not None and not restart:  # noqa: SIM102
            if self._are_same(self._clips.get(playing, CLIP_FRAMES), frames):
                return playing
        if speed is None:
            speed = clip.speed if checked is None else self._clips.get(clip, CLIP_SPEED)
        if checked is not None and parts is not None and playing is not None:  # noqa: SIM102
            if type(entity) is int and self._swap(entity, parts, playing, checked, speed):
                return None
        values = (frames, clip.frame_seconds, clip.loop, clip.anchors, clip.cues, speed)
        fresh = CheckedClip(values) if checked is None and playing is not None else None
        store.add_one(entity, self._make.make(values))
        if len(self._checked) + len(self._found) + len(self._unequal) > CLIPS_AT_MOST:
            self._forget_checks()
        if fresh is not None and type(clip) is self._record.kind:
            self._checked[address(clip)] = fresh
        return None

    def start_plain(self, entity: Any, clip: object) -> bool:
        """As `start`, for a clip whose fields cannot be at odds with one another."""
        clips: NumberFields = self._clips
        plain: bool = clips.holds(clip, CLIP_ANCHORS, None) and clips.holds(clip, CLIP_CUES, None)
        if not (plain and type(clips.get(clip, CLIP_EACH)) is float):
            return False
        return self._is_found(clips.get(clip, CLIP_FRAMES)) and self._start(entity, clip, -1)

    def start(self, entity: Any, clip: object) -> None:
        """Gives the entity's Gob the present frame of an Animation that has been checked."""
        self._start(entity, clip, -1)

    def check_frames(self, frames: Any) -> None:
        """Raises for a frame that cannot be found."""
        if not self._is_found(frames):
            for frame in frames:
                self._find(frame)
            self._found[address(frames)] = frames if type(frames) is tuple else list(frames)

    @cfunc
    def plan(self, part: object) -> bool:
        sleeper: Sleeper = self.sleeper
        sleeper.other_row = self.row_in(self._gob_journal, sleeper.entity, sleeper.other_row)
        if sleeper.other_row >= 0:
            if not self._clips.get(part, CLIP_FINISHED):
                self._step(sleeper.entity, part)
            self._show(sleeper.entity, part, sleeper.other_row)
        return True

    @cfunc
    def fetch(self, sleeper: Sleeper) -> None:
        fetch_item(self.journal.parts, sleeper.row)
        fetch_item(self._gob_journal.parts, sleeper.other_row)

    @cfunc
    def _check_of(self, clip: object) -> CheckedClip | None:
        checked: CheckedClip | None = self._latest_checked
        if checked is None or not checked.describes(self._clips, clip):
            checked = self._checked.get(address(clip))
            if checked is None or not checked.describes(self._clips, clip):
                return None
            self._latest_checked = checked
        return checked

    @cfunc
    def _swap(
        self, entity: Any, parts: dict[Any, Any], playing: object, checked: CheckedClip, speed: Any
    ) -> bool:
        """Does what `add` would with a copy, if no hook but ours would run. Returns whether so."""
        index: EntityIndex = self.index
        kind = self._record.kind
        if len(index.add_hooks.get(kind, ())) != 1 or index.remove_hooks.get(kind):
            return False
        if not self.journal.schema.passes(self._speed_field, speed):
            return False
        clip = self._make.make(checked.values)
        self.journal.schema.stored.put(clip, self._speed_field, speed)
        lock_worlds()
        try:
            if self.journal.row_of(playing, entity) < 0:
                return False  # A finalizer or another thread has taken it away.
            sleeper: Sleeper | None = self.release(entity)
            self.journal.approve(clip)
            index.replace(entity, parts, self._record, playing, clip)
            index.settle()
            self._shown.muted = True  # The new Animation wakes it anyway.
            self._start(entity, clip, -1 if sleeper is None else sleeper.other_row)
        finally:
            self._shown.muted = False
            unlock_worlds()
        return True

    @cfunc
    def _forget_checks(self) -> None:
        self._checked.clear()
        self._latest_checked = None
        if self._found:
            self._found.clear()
            self._recent = [None] * RECENT_FRAMES
        self._unequal.clear()

    @cfunc
    def _start(self, entity: Any, clip: object, guess: int) -> bool:
        row: int = self.row_in(self._gob_journal, entity, guess)
        if row >= 0:
            self._show(entity, clip, row)
        return True

    @cfunc
    def _are_same(self, these: Any, those: Any) -> bool:
        count: int = len(these)
        if these is those or count != len(those):
            return these is those
        for place in range(count):
            this, that = these[place], those[place]
            if this is not that:
                pair: tuple[Any, ...] | None = self._unequal.get(address(this))
                if pair is not None and pair[1] is that:
                    return False
                if this != that:
                    self._unequal[address(this)] = this, that
                    return False
        return True

    @cfunc
    def _is_found(self, frames: Any) -> bool:
        known = self._found.get(address(frames))
        if type(frames) is list and type(known) is list:
            return same_items(frames, known)
        return known is frames

    @cfunc
    def _find(self, frame: Any) -> None:
        place: int = address(frame) % RECENT_FRAMES
        if is_item(self._recent, place, frame):
            return
        if self._found.get(address(frame)) is not frame:
            self._check_frame(frame)
            self._found[address(frame)] = frame
        self._recent[place] = frame

    @cfunc
    def _step(self, entity: Any, clip: Any) -> None:
        clips: NumberFields = self._clips
        cues = clips.get(clip, CLIP_CUES)
        index: int = clips.get(clip, CLIP_INDEX)
        if cues and not clips.get(clip, CLIP_CUED):
            clip.cued = True
            self._news.append((entity, clip, index, 1, False))
        moves: int = self._advance(entity, clip, index)
        ended: bool = clips.get(clip, CLIP_FINISHED) is True
        if ended or (moves > 0 and cues):
            self._news.append((entity, clip, index + 1, moves, ended))

    @cfunc
    def _rest(self, clip: object, shown: float, duration: float, rate: float) -> None:
        """Sets how long the frame has shown, and sleeps while only that goes on."""
        limit: float = duration - self.tolerance
        if not (rate >= 0 and self.count_from(self.counted, clip, shown, None, rate, limit)):
            self.counted.write(clip, shown)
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
        self.journal.assign(self.sleeper.row, self._index_field, index)
        self._rest(clip, max(left - self.tolerance, 0.0), duration, rate)
        return moves

    @cfunc
    def _show(self, entity: Any, clip: object, row: int) -> None:
        gob = self._gob_journal.parts[row]
        frames, anchors = self._clips.get(clip, CLIP_FRAMES), self._clips.get(clip, CLIP_ANCHORS)
        count: int = len(frames)
        if count == 0 or (anchors is not None and len(anchors) != count):
            self._refuse(entity, clip)
        index: int = self._clips.get(clip, CLIP_INDEX)
        frame = frames[index % count]
        if frame is not self._gobs.get(gob, SHOWN_IMAGE):
            self._find(frame)
            self._gob_journal.assign(row, self._image_field, frame)
        if anchors is not None:
            # A flip mirrors the picture within its rectangle, so the pivot must cross over with it.
            x, y = anchors[index % count]
            x = 1 - x if self._gobs.get(gob, SHOWN_FLIP_X) else x
            y = 1 - y if self._gobs.get(gob, SHOWN_FLIP_Y) else y
            if self._gobs.get(gob, SHOWN_ANCHOR) != (x, y):
                gob.anchor = (x, y)
