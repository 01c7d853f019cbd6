"""Advances Tweens."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc, floor
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.batches.blending import TweenedField, eased
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.journal import DirtyRows, announce
from ecs_hyperview.kernel.fields.queue import DueQueue, Sleeper
from ecs_hyperview.kernel.fields.values import as_number

TWEEN_FIELDS = "elapsed_seconds target owner of start end seconds yoyo times ease begin"
TWEEN_ELAPSED, TWEEN_TARGET, TWEEN_OWNER, TWEEN_OF, TWEEN_START, TWEEN_END = range(6)
TWEEN_SECONDS, TWEEN_YOYO, TWEEN_TIMES, TWEEN_EASE, TWEEN_BEGIN = range(6, 11)
GOES_ON, DONE, CANCELLED = range(3)
RECENT_FIELDS = 8


@final
@cclass
class Tweener(DueQueue):
    """Plays the Tweens of one world. One is due when it has waited out its delay."""

    moves: list[tuple[int, Any, Any, bool]]
    """For each body whose Gob a tween has moved or turned: how far, and whether it jumped."""
    _world: Any
    _tweens: NumberFields
    _gob: Any
    _bodies: tuple[type, ...]
    _eases: tuple[Any, ...]
    _power: Any
    _find_part: Callable[[Any], Any]
    _make_field: Callable[[type, str], TweenedField]
    _check: Callable[[Any, Any, Any], object]
    _kinds: dict[str, Any]
    """The class that each name has last stood for."""
    _fields: dict[type, dict[str, TweenedField]]
    _recent: list[Any]
    """The field that was last met at each place of a tween's `end`."""
    _playing: list[Sleeper]
    """Those that have started, and perhaps some that have stopped."""
    _in_order: bool
    _tidied_in: int
    _aimed: DirtyRows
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
        DueQueue.__init__(self, world, kinds[0], "delay_seconds", "target owner start", tolerance)
        self._world, self._tweens = world, fields_named(kinds[0], TWEEN_FIELDS)
        self._gob, self._bodies, self._eases, self._power = kinds[1], kinds[2:], eases, power
        self._find_part, self._make_field, self._check = find_part, make_field, check
        self.moves, self._kinds, self._fields = [], {}, {}
        self._recent, self._playing, self._in_order = [None] * RECENT_FIELDS, [], True
        self._aimed = DirtyRows(self.journal.schema.mask(["target"]))
        self._targets, self._by_target, self._tidied_in = {}, {}, 0
        self.journal.subscribe(self._aimed)

    def close(self) -> None:
        DueQueue.close(self)
        self.journal.unsubscribe(self._aimed)

    def changed_by(self, tween: object) -> Any:
        """What a tween changes, or None if that is gone."""
        return self._part(tween, self.index.parts.get(self._tweens.get(tween, TWEEN_TARGET)))

    def is_plain(self, _: Any, tween: Any) -> bool:
        """Whether a new tween is of an entity, and plainly a good one."""
        parts: dict[Any, Any] | None = self.index.parts.get(tween.target)
        part = None if parts is None else parts.get(self._kinds.get(tween.of, type))
        return part is not None and self._fits(tween, part)

    def play(self) -> Iterator[tuple[int, Any, bool]]:
        """Takes every tween one step further. Yields each that stops, and whether it is done."""
        self._index_targets()
        self.begin()
        while self.advance():
            self.stay_awake()
            if self._wait(self.sleeper.entity, self.part):
                self._enlist()
        sleeper: Sleeper
        for sleeper in self._tidy():
            tween = self.part_of(sleeper)
            if tween is not None:
                outcome: int = self._play(tween)
                if outcome != GOES_ON:
                    yield sleeper.entity, tween, outcome == DONE

    def play_only(self, entities: list[Any], kind: type) -> Iterator[tuple[int, Any, bool]]:
        """As `play`, for these entities alone."""
        for entity in entities:
            tween = self._world.find(entity, kind)
            if tween is not None and tween.start is None:
                self._wait(entity, tween)
        for entity in entities:
            tween = self._world.find(entity, kind)
            outcome: int = GOES_ON if tween is None else self._play(tween)
            if outcome != GOES_ON:
                yield entity, tween, outcome == DONE

    def finish(self, entity: Any, tween: Any) -> bool:
        """Sets a tween's fields to where it ends. Returns whether there are any."""
        part = self.changed_by(tween)
        if part is None or (tween.start is None and not self._start(entity, tween)):
            return False
        self._write(tween, part, 0.0 if tween.yoyo else 1.0)
        return True

    def cancel(self, target: Any, of: Any, names: tuple[Any, ...]) -> None:
        """Stops these fields, or all, in the tweens of a target. `of` may name their type."""
        for entity, tween in self._aimed_at(target):
            if of is None or tween.of == of:
                if names:
                    _give_up(tween, names)
                if not (names and tween.end):
                    self._world.despawn(entity)

    @cfunc
    def plan(self, part: object) -> bool:
        if not self._tweens.holds(part, TWEEN_START, None):
            self._enlist()
            return True
        return (
            self.count(self.counted, part, -self.seconds, self.tolerance)
            and self.outlived_by(self._tweens.get(part, TWEEN_TARGET))
            and self.outlived_by(self._tweens.get(part, TWEEN_OWNER))
        )

    @cfunc
    def _enlist(self) -> None:
        if not self.sleeper.is_playing:
            if self._playing:
                last: Sleeper = self._playing[len(self._playing) - 1]
                self._in_order = self._in_order and last.number < self.sleeper.number
            self._playing.append(self.sleeper)
            self.sleeper.is_playing = True

    @cfunc
    def _tidy(self) -> list[Sleeper]:
        """The tweens that have started, in id order."""
        if self._tidied_in != self.round:
            playing: list[Sleeper] = []
            sleeper: Sleeper
            for sleeper in self._playing:
                if sleeper.number >= 0:
                    playing.append(sleeper)
            if not self._in_order:
                playing.sort(key=attrgetter("number"))
            self._playing, self._in_order, self._tidied_in = playing, True, self.round
        return self._playing

    @cfunc
    def _wait(self, entity: Any, tween: Any) -> bool:
        """Gives a step to a tween that has yet to start. Returns whether it starts."""
        delay: float = as_number(self.counted.read(tween))
        owned: bool = not self._has_lost(tween, TWEEN_OWNER)
        if owned and delay > self.tolerance and not self._has_lost(tween, TWEEN_TARGET):
            self.counted.write(tween, max(delay - self.seconds, 0.0))
        elif owned and self._start(entity, tween):
            return True
        else:
            self._world.despawn(entity)
        return False

    @cfunc
    def _start(self, entity: Any, tween: Any) -> bool:
        """Takes its fields over from older tweens. Returns whether there is anything to tween."""
        target, ends = tween.target, tween.end
        part = self._part(tween, self.index.parts.get(target))
        if part is None:
            return False
        if not self._fits(tween, part):
            self._check(entity, tween, part)
        for _, older in self._aimed_at(target):
            if older.start and older.of == tween.of:
                _give_up(older, ends)
        starts = {name: getattr(part, name) for name in ends}
        if tween.begin:
            starts.update(tween.begin)
        tween.start = starts
        return True

    @cfunc
    def _aimed_at(self, target: Any) -> list[Any]:
        """Each entity and tween of an entity or, with None, of the resources; in id order."""
        self._index_targets()
        entities: list[Any] | None = self._by_target.get(target)
        if entities is None:
            return []
        entities.sort()
        return [(it, self.index.parts[it][self.journal.schema.kind]) for it in entities]

    @cfunc
    def _index_targets(self) -> None:
        changed: list[Any] = []
        self.journal.drain(self._aimed, changed)
        entities: list[Any] | None
        for entity in changed:
            if entity in self._targets:
                target = self._targets.pop(entity)
                entities = self._by_target[target]
                entities.remove(entity)
                if not entities:
                    del self._by_target[target]
            parts: dict[Any, Any] | None = self.index.parts.get(entity)
            tween = None if parts is None else parts.get(self.journal.schema.kind)
            if tween is not None:
                target = self._targets[entity] = tween.target
                self._by_target.setdefault(target, []).append(entity)

    @cfunc
    def _fits(self, tween: object, part: object) -> bool:
        """Whether a tween that has yet to start is plainly a good one. False if in doubt."""
        ends, begin = self._tweens.get(tween, TWEEN_END), self._tweens.get(tween, TWEEN_BEGIN)
        if self._tweens.get(tween, TWEEN_START) is not None or type(ends) is not dict:
            return False
        if begin is not None and type(begin) is not dict:
            return False
        begun = 0
        for name, end in ends.items():
            if type(name) is not str or name.startswith("_") or not name.isidentifier():
                return False
            field: TweenedField = self._field(part, name)
            if not field.can_reach(part, end):
                return False
            if begin is not None and name in begin:
                if not field.can_reach(part, begin[name]):
                    return False
                begun += 1
        return begin is None or begun == len(begin)

    @cfunc
    def _play(self, tween: object) -> int:
        tweens: NumberFields = self._tweens
        if tweens.holds(tween, TWEEN_START, None):
            return GOES_ON
        parts: dict[Any, Any] | None = self.index.parts.get(tweens.get(tween, TWEEN_TARGET))
        part = self._part(tween, parts)
        if part is None or self._has_lost(tween, TWEEN_OWNER) or not tweens.get(tween, TWEEN_END):
            return CANCELLED
        return DONE if self._advance(tween, part, self._moves_body(tween, part, parts)) else GOES_ON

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
    def _moves_body(self, tween: object, part: object, parts: dict[type, Any] | None) -> bool:
        if type(part) is self._gob and parts is not None and len(parts) > 1:
            for kind in self._bodies:
                if kind in parts:
                    ends = self._tweens.get(tween, TWEEN_END)
                    return "x" in ends or "y" in ends or "angle" in ends or "degrees" in ends
        return False

    @cfunc
    def _advance(self, tween: object, part: Any, moves_body: bool) -> bool:
        """Writes the fields for one step further on, and says whether the tween is done."""
        tweens: NumberFields = self._tweens
        before: float = tweens.number(tween, TWEEN_ELAPSED)
        elapsed: float = before + self.seconds
        tweens.set(tween, TWEEN_ELAPSED, elapsed)
        length: float = max(tweens.number(tween, TWEEN_SECONDS), self.tolerance)
        legs: float = 2.0 if tweens.get(tween, TWEEN_YOYO) else 1.0
        done: bool = not tweens.holds(tween, TWEEN_TIMES, None) and (
            elapsed + self.tolerance >= length * legs * tweens.number(tween, TWEEN_TIMES)
        )
        passes: float = elapsed / length
        time: float = legs if done else passes if passes < legs else passes % legs
        time = min(time, 2 - time)
        share: float = time if time == 0 or time == 1 else self._ease(tween, time)
        if not moves_body:
            self._write(tween, part, share)
            return done
        x, y = part.x, part.y
        self._write(tween, part, share)
        # It jumps to the values at which it is told to begin, and back there for each new play.
        jumped: bool = legs == 1 and not done and floor(passes) != floor(before / length)
        if before == 0:
            begin = tweens.get(tween, TWEEN_BEGIN) or {}
            jumped = length < self.seconds / 2 or begin.get("x", x) != x or begin.get("y", y) != y
        self.moves.append((tweens.get(tween, TWEEN_TARGET), part.x - x, part.y - y, jumped))
        return done

    @cfunc
    def _ease(self, tween: object, time: float) -> float:
        ease = self._tweens.get(tween, TWEEN_EASE)
        for code in range(len(self._eases)):
            if self._eases[code] is ease:
                return eased(code, time, self._power)
        return time

    @cfunc
    def _write(self, tween: object, part: object, share: float) -> None:
        """Sets the fields to this share of the way from their start to their end."""
        starts: dict[str, Any] = _as_dict(self._tweens.get(tween, TWEEN_START))
        field: TweenedField | None = None
        mask: Bits = 0
        place = 0
        for name, end in _as_dict(self._tweens.get(tween, TWEEN_END)).items():
            field = self._recent[place]
            if field is None or field.name is not name or field.kind is not type(part):
                field = self._recent[place] = self._field(part, name)
            mask |= field.write(part, starts.get(name, end), end, share)
            place = (place + 1) % RECENT_FIELDS
        if mask:
            announce(part, mask)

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
