"""Advances Tweens."""

from collections.abc import Callable, Iterator
from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc, floor
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.batches.blending import TweenedField, eased
from ecs_hyperview.kernel.fields.batches.tracks import TweenTrack
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.index import TypeIndex
from ecs_hyperview.kernel.fields.journal import DirtyRows
from ecs_hyperview.kernel.fields.queue import DueQueue
from ecs_hyperview.kernel.fields.schema import bit_of
from ecs_hyperview.kernel.fields.slots import DECLINED, DELETED, STORED
from ecs_hyperview.kernel.fields.values import as_number

TWEEN_FIELDS = "elapsed_seconds target owner of start end seconds yoyo times ease begin"
TWEEN_ELAPSED, TWEEN_TARGET, TWEEN_OWNER, TWEEN_OF, TWEEN_START, TWEEN_END = range(6)
TWEEN_SECONDS, TWEEN_YOYO, TWEEN_TIMES, TWEEN_EASE, TWEEN_BEGIN = range(6, 11)
POSE_FIELDS = frozenset({"x", "y", "angle", "degrees"})
GOES_ON, DONE, CANCELLED = range(3)


@final
@cclass
class Tweener(DueQueue):
    """Plays the Tweens of one world. One is due when it has waited out its delay."""

    moves: list[tuple[int, Any, Any, bool]]
    """For each body whose Gob a tween has moved or turned: how far, and whether it jumped."""
    _world: Any
    _tweens: NumberFields
    _gob: Any
    _bodies: list[TypeIndex]
    _bodies_version: int
    _eases: tuple[Any, ...]
    _power: Any
    _find_part: Callable[[Any], Any]
    _make_field: Callable[[type, str], TweenedField]
    _check: Callable[[Any, Any, Any], object]
    _kinds: dict[str, Any]
    """The class that each name has last stood for."""
    _fields: dict[type, dict[str, TweenedField]]
    _elapsed: int
    """The place of `elapsed_seconds` in the Schema."""
    _tracks: dict[Any, TweenTrack]
    """Of the tweens that have started."""
    _playing: list[TweenTrack] | None
    """The same in id order, or None after a change."""
    _newest: int
    _in_order: bool
    """Whether the dict of tracks is."""
    _written: DirtyRows
    _targets: dict[Any, Any]
    _by_target: dict[Any, list[Any]]

    def __init__(
        self,
        world: Any,
        kinds: tuple[type, ...],
        eases: tuple[Any, ...],
        power: Callable[[float, float], float],
        find_part: Callable[[Any], Any],
        make_field: Callable[[type, str], TweenedField],
        check: Callable[[Any, Any, Any], object],
        tolerance: float,
    ) -> None:
        """The kinds are Tween, Gob, and those that make an entity a body.

        `check(entity, tween, part)` raises unless a tween can be played.
        """
        DueQueue.__init__(self, world, kinds[0], "target owner start", tolerance, False)
        self._world, self._tweens = world, fields_named(kinds[0], TWEEN_FIELDS)
        self._gob, self._eases, self._power = kinds[1], eases, power
        self._bodies = [self.index.record(kind) for kind in kinds[2:]]
        self._elapsed = self.journal.schema.names.index("elapsed_seconds")
        self._find_part, self._make_field, self._check = find_part, make_field, check
        self.moves, self._kinds, self._fields = [], {}, {}
        self._tracks, self._playing, self._newest, self._in_order = {}, None, 0, True
        self._targets, self._by_target, self._bodies_version = {}, {}, 0
        self._written = DirtyRows(self.journal.schema.mask(TWEEN_FIELDS.split()[1:]))
        self._written.is_deep = False
        self.journal.subscribe(self._written)

    def close(self) -> None:
        DueQueue.close(self)
        self.journal.unsubscribe(self._written)

    def changed_by(self, tween: object) -> Any:
        """What a tween changes, or None if that is gone."""
        return self._part(tween, self.index.parts.get(self._tweens.get(tween, TWEEN_TARGET)))

    def is_plain(self, _: Any, tween: Any) -> bool:
        """Whether a new tween is of an entity, and plainly a good one."""
        parts: dict[Any, Any] | None = self.index.parts.get(self._tweens.get(tween, TWEEN_TARGET))
        kind = self._kinds.get(self._tweens.get(tween, TWEEN_OF), type)
        part = None if parts is None else parts.get(kind)
        return part is not None and self._fits(tween, part)

    def play(self) -> Iterator[tuple[int, Any, bool]]:
        """Takes every tween one step further. Yields each that stops, and whether it is done."""
        self._catch_up()
        self.begin()
        while self.advance():
            self._wait(self.sleeper.entity, self.part)
        self._catch_up()
        track: TweenTrack
        for track in self._in_id_order():
            if self._written.count:  # One tween has changed another.
                self._catch_up()
            outcome: int = self._play(track)
            if outcome != GOES_ON:
                yield track.entity, self._tween_of(track.entity), outcome == DONE
                self._catch_up()

    def play_only(self, entities: list[Any]) -> Iterator[tuple[int, Any, bool]]:
        """As `play`, for these entities alone."""
        self._catch_up()
        for entity in entities:
            tween = self._tween_of(entity)
            if tween is not None:
                self._wait(entity, tween)
        for entity in entities:
            self._catch_up()
            outcome: int = self._play(self._tracks[entity]) if entity in self._tracks else GOES_ON
            if outcome != GOES_ON:
                yield entity, self._tween_of(entity), outcome == DONE

    def finish(self, entity: Any, tween: Any) -> bool:
        """Sets a tween's fields to where it ends. Returns whether there are any."""
        self._catch_up()
        part = self.changed_by(tween)
        if part is None or (tween.start is None and not self._start(entity, tween)):
            return False
        for name, end in tween.end.items():
            start = tween.start.get(name, end)
            self._field(part, name).write(part, start, end, 0.0 if tween.yoyo else 1.0)
        return True

    def cancel(self, target: Any, of: Any, names: tuple[Any, ...]) -> None:
        """Stops these fields, or all, in the tweens of a target. `of` may name their type."""
        self._catch_up()
        for entity in self._aimed_at(target).copy():
            tween = self._tween_of(entity)
            if tween is not None and (of is None or tween.of == of):
                if names:
                    _give_up(tween, names)
                if not (names and tween.end):
                    self._world.despawn(entity)

    @cfunc
    def plan(self, part: object) -> bool:
        return not self._tweens.holds(part, TWEEN_START, None) or (
            self.count(self.counted, part, -self.seconds, self.tolerance)
            and self.outlived_by(self._tweens.get(part, TWEEN_TARGET))
            and self.outlived_by(self._tweens.get(part, TWEEN_OWNER))
        )

    @cfunc
    def _in_id_order(self) -> list[TweenTrack]:
        if self._playing is None:
            if not self._in_order:
                self._tracks, self._in_order = dict(sorted(self._tracks.items())), True
            self._playing = list(self._tracks.values())
        return self._playing

    @cfunc
    def _wait(self, entity: Any, tween: Any) -> None:
        """Gives a step to a tween, if it has yet to start."""
        if not self._tweens.holds(tween, TWEEN_START, None):
            return
        delay: float = as_number(self.counted.read(tween))
        owned: bool = not self._has_lost(tween, TWEEN_OWNER)
        if owned and delay > self.tolerance and not self._has_lost(tween, TWEEN_TARGET):
            self.counted.write(tween, max(delay - self.seconds, 0.0))
        elif not (owned and self._start(entity, tween)):
            self._world.despawn(entity)

    @cfunc
    def _start(self, entity: Any, tween: Any) -> bool:
        """Takes its fields over from older tweens. Returns whether there is anything to tween."""
        target, ends = self._tweens.get(tween, TWEEN_TARGET), self._tweens.get(tween, TWEEN_END)
        part = self._part(tween, self.index.parts.get(target))
        if part is None:
            return False
        if not self._fits(tween, part):
            self._check(entity, tween, part)
        for other in self._aimed_at(target):
            older = None if other == entity else self._tween_of(other)
            if older is not None and self._tweens.get(older, TWEEN_START) and older.of == tween.of:
                _give_up(older, ends)
        starts: dict[str, Any] = {name: getattr(part, name) for name in _as_dict(ends)}
        begin = self._tweens.get(tween, TWEEN_BEGIN)
        if begin:
            starts.update(begin)
        tween.start = starts
        return True

    @cfunc
    def _aimed_at(self, target: Any) -> list[Any]:
        """The tweens of an entity or, with None, of the resources; in id order."""
        entities: list[Any] | None = self._by_target.get(target)
        if entities is None:
            return []
        if len(entities) > 1:
            entities.sort()
        return entities

    @cfunc
    def _tween_of(self, entity: Any) -> Any:
        parts: dict[Any, Any] | None = self.index.parts.get(entity)
        return None if parts is None else parts.get(self.journal.schema.kind)

    @cfunc
    def _catch_up(self) -> None:
        """Follows the tweens that have come, gone or been written."""
        record: TypeIndex
        self._bodies_version = 0
        for record in self._bodies:
            self._bodies_version += record.version
        if self._written.count or self._written.gone:
            changed: list[Any] = []
            self.journal.drain(self._written, changed)
            for entity in changed:
                tween = self._tween_of(entity)
                self._aim(
                    entity, DELETED if tween is None else self._tweens.get(tween, TWEEN_TARGET)
                )
                self._track(
                    entity, not (tween is None or self._tweens.holds(tween, TWEEN_START, None))
                )

    @cfunc
    def _aim(self, entity: Any, target: Any) -> None:
        before = self._targets.get(entity, DELETED)
        if before is target:
            return
        if before is not DELETED:
            del self._targets[entity]
            entities: list[Any] = self._by_target[before]
            if len(entities) > 1:
                entities.remove(entity)
            else:
                del self._by_target[before]
        if target is not DELETED:
            self._by_target.setdefault(target, []).append(entity)
            self._targets[entity] = target

    @cfunc
    def _track(self, entity: Any, has_started: bool) -> None:
        track: TweenTrack | None = self._tracks.get(entity)
        if track is not None:
            track.tween = None
            if not has_started:
                del self._tracks[entity]
                self._playing = None
        elif has_started:
            number: int = entity
            self._tracks[entity], self._playing = TweenTrack(entity), None
            self._in_order = self._in_order and number > self._newest
            self._newest = max(self._newest, number)

    @cfunc
    def _fits(self, tween: object, part: object) -> bool:
        """Whether a tween that has yet to start is plainly a good one. False if in doubt."""
        ends, begin = self._tweens.get(tween, TWEEN_END), self._tweens.get(tween, TWEEN_BEGIN)
        if self._tweens.get(tween, TWEEN_START) is not None or type(ends) is not dict:
            return False
        if begin is not None and type(begin) is not dict:
            return False
        begun = 0
        for name, end in _as_dict(ends).items():
            if type(name) is not str:
                return False
            field: TweenedField = self._field(part, name)
            if not (field.is_public and field.can_reach(part, end)):
                return False
            if begin is not None and name in begin:
                if not field.can_reach(part, begin[name]):
                    return False
                begun += 1
        return begin is None or begun == len(begin)

    @cfunc
    def _play(self, track: TweenTrack) -> int:
        """Takes a tween one step further."""
        if track.tween is None or not self._serves(track):
            tween = self._tween_of(track.entity)
            if tween is None or self._tweens.holds(tween, TWEEN_START, None):
                return GOES_ON
            if not self._lay(track, tween):
                return CANCELLED
        if track.owner is not None and track.owner not in self.index.parts:
            return CANCELLED
        if track.moves and track.bodies_seen != self._bodies_version:
            track.bodies_seen, track.is_body = self._bodies_version, self._is_body(track.target)
        return DONE if self._advance(track) else GOES_ON

    @cfunc
    def _serves(self, track: TweenTrack) -> bool:
        return track.is_unedited() and (
            track.holds_its_part()
            or (
                track.journal is None
                and self._part(track.tween, self.index.parts.get(track.target)) is track.part
            )
        )

    @cfunc
    def _lay(self, track: TweenTrack, tween: Any) -> bool:
        """Works a track out afresh. Returns whether there is anything to tween."""
        tweens: NumberFields = self._tweens
        track.tween, track.target = None, tweens.get(tween, TWEEN_TARGET)
        track.owner = tweens.get(tween, TWEEN_OWNER)
        part = self._part(tween, self.index.parts.get(track.target))
        track.ends = _as_dict(tweens.get(tween, TWEEN_END))
        if part is None or not track.ends:
            return False
        record: TypeIndex | None = self.index.types.get(type(part))
        track.part, track.journal = part, None if record is None else record.journal
        track.row = -1 if track.journal is None else track.journal.row_of(part, track.target)
        if track.row < 0:
            track.journal = None
        elif track.journal is not None:
            track.holder = track.journal.entities[track.row]
        track.starts, track.lanes = _as_dict(tweens.get(tween, TWEEN_START)), []
        track.moves, track.is_body, track.bodies_seen = False, False, -1
        for name, end in track.ends.items():
            track.lanes.append(self._field(part, name).lane(track.starts.get(name, end), end))
            track.moves = track.moves or (type(part) is self._gob and name in POSE_FIELDS)
        track.entries = []
        _list_entries(track.ends, track.entries)
        _list_entries(track.starts, track.entries)
        if not (
            tweens.holds(tween, TWEEN_END, track.ends)
            and tweens.holds(tween, TWEEN_START, track.starts)
        ):
            track.entries.clear()  # A copy shows no edit, so the track serves for one step.
        track.length = max(tweens.number(tween, TWEEN_SECONDS), self.tolerance)
        track.legs, track.total = 2.0 if tweens.get(tween, TWEEN_YOYO) else 1.0, INFINITY
        if not tweens.holds(tween, TWEEN_TIMES, None):
            track.total = track.length * track.legs * tweens.number(tween, TWEEN_TIMES)
        track.ease, ease = 0, tweens.get(tween, TWEEN_EASE)
        for code in range(len(self._eases)):
            if self._eases[code] is ease:
                track.ease = code
        track.tween, track.tween_row = tween, self.journal.row_of(tween, track.entity)
        return True

    @cfunc
    def _has_lost(self, tween: object, column: int) -> bool:
        entity = self._tweens.get(tween, column)
        return entity is not None and entity not in self.index.parts

    @cfunc
    def _part(self, tween: object, parts: dict[type, Any] | None) -> Any:
        name = self._tweens.get(tween, TWEEN_OF)
        part = None if parts is None else parts.get(self._kinds.get(name, type))
        if part is None:
            part = self._find_part(tween)
            if part is not None:
                self._kinds[name] = type(part)
        return part

    @cfunc
    def _is_body(self, entity: Any) -> bool:
        record: TypeIndex
        for record in self._bodies:  # noqa: SIM110 - a generator would be no C loop
            if entity in record.members:
                return True
        return False

    @cfunc
    def _advance(self, track: TweenTrack) -> bool:
        """Writes the fields for one step further on, and says whether the tween is done."""
        tween, part = track.tween, track.part
        before: float = self._tweens.number(tween, TWEEN_ELAPSED)
        elapsed: float = before + self.seconds
        result: int = self.journal.schema.slots.store(tween, self._elapsed, elapsed, True)
        if result == DECLINED:
            tween.elapsed_seconds = elapsed
        elif result == STORED and self.journal.schema.heard & bit_of(self._elapsed):
            self.journal.announce(track.tween_row, bit_of(self._elapsed))
        length: float = track.length
        legs: float = track.legs
        done: bool = elapsed + self.tolerance >= track.total
        passes: float = elapsed / length
        time: float = legs if done else passes if passes < legs else passes % legs
        time = min(time, 2 - time)
        share: float = time if time == 0 or time == 1 else eased(track.ease, time, self._power)
        if not track.is_body:
            track.write(share)
            return done
        x, y = part.x, part.y
        track.write(share)
        # It jumps to the values at which it is told to begin, and back there for each new play.
        jumped: bool = legs == 1 and not done and floor(passes) != floor(before / length)
        if before == 0:
            begin = tween.begin or {}
            jumped = length < self.seconds / 2 or begin.get("x", x) != x or begin.get("y", y) != y
        self.moves.append((track.target, part.x - x, part.y - y, jumped))
        return done

    @cfunc
    def _field(self, part: object, name: Any) -> TweenedField:
        fields: dict[str, TweenedField] | None = self._fields.get(type(part))
        if fields is None:
            fields = self._fields[type(part)] = {}
        field: TweenedField | None = fields.get(name)
        if field is None:
            field = fields[name] = self._make_field(type(part), name)
        return field


@cfunc
def _list_entries(entries: dict[Any, Any], items: list[Any]) -> None:
    for key in entries:
        items.append(key)
    for value in entries.values():
        items.append(value)


@cfunc
def _as_dict(values: Any) -> dict[str, Any]:
    return values if type(values) is dict else dict(values or {})


@cfunc
def _give_up(tween: Any, names: Any) -> None:
    """Has a tween leave these fields alone from now on. A Gob's `degrees` is its `angle`."""
    if tween.of == "Gob" and ("angle" in names or "degrees" in names):
        names = (*names, "angle", "degrees")
    ends = {name: end for name, end in tween.end.items() if name not in names}
    tween.end = ends
    tween.begin = tween.begin and {name: it for name, it in tween.begin.items() if name in ends}
