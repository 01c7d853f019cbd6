"""Advances Tweens."""

from collections.abc import Callable, Iterator
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, floor
from ecs_hyperview.kernel.fields.batches.access import components_of, fields_named, has_lost
from ecs_hyperview.kernel.fields.batches.blending import EASE_ELASTIC, TweenedField, eased
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.store import Store
from ecs_hyperview.kernel.fields.table import RowCursor, Table
from ecs_hyperview.kernel.fields.values import as_number

TWEEN_ELAPSED, TWEEN_DELAY, TWEEN_TARGET, TWEEN_OWNER, TWEEN_OF, TWEEN_START = range(6)
TWEEN_END, TWEEN_SECONDS, TWEEN_YOYO, TWEEN_TIMES, TWEEN_EASE, TWEEN_BEGIN = range(6, 12)


@final
@cclass
class Tweener:
    """Plays the Tweens of one world."""

    moves: list[tuple[int, Any, Any, bool]]
    """For each body whose Gob a tween has moved or turned: how far, and whether it jumped."""
    _world: Store
    _tweens: NumberFields
    _gob: Any
    _bodies: tuple[type, ...]
    _eases: tuple[Any, ...]
    _elastic: Callable[[float], float]
    _part_of: Callable[[Any], Any]
    _make_field: Callable[[type, str], TweenedField]
    _tolerance: float
    _kinds: dict[str, Any]
    """The class that each name has last stood for."""
    _fields: dict[type, dict[str, TweenedField]]
    _latest_kind: Any
    _latest: dict[str, TweenedField]

    def __init__(
        self,
        world: Store,
        kinds: tuple[type, ...],
        eases: tuple[Any, ...],
        elastic: Callable[[float], float],
        part_of: Callable[[Any], Any],
        make_field: Callable[[type, str], TweenedField],
        tolerance: float,
    ) -> None:
        """The kinds are Tween, Gob, and those that make an entity a body."""
        names = "elapsed_seconds delay_seconds target owner of start end seconds yoyo times ease"
        self._world, self._tweens = world, fields_named(kinds[0], f"{names} begin")
        self._gob, self._bodies, self._eases, self._elastic = kinds[1], kinds[2:], eases, elastic
        self._part_of, self._make_field, self._tolerance = part_of, make_field, tolerance
        self.moves, self._kinds, self._fields = [], {}, {}
        self._latest_kind, self._latest = None, {}

    def part(self, tween: object) -> Any:
        """What a tween changes, or None if that is gone."""
        return self._part(tween, components_of(self._world, self._tweens.get(tween, TWEEN_TARGET)))

    def fits(self, tween: object, part: object) -> bool:
        """Whether a tween that has yet to start is plainly a good one. False if in doubt."""
        ends, begin = self._tweens.get(tween, TWEEN_END), self._tweens.get(tween, TWEEN_BEGIN)
        if self._tweens.get(tween, TWEEN_START) is not None or type(ends) is not dict:
            return False
        if begin is not None and (type(begin) is not dict or not begin.keys() <= ends.keys()):
            return False
        for name, end in ends.items():
            if type(name) is not str or name.startswith("_") or not name.isidentifier():
                return False
            field: TweenedField = self._field(part, name)
            if not field.can_reach(part, end):
                return False
            if begin is not None and name in begin and not field.can_reach(part, begin[name]):
                return False
        return True

    def write(self, tween: object, part: object, share: float) -> None:
        """Sets the fields to this share of the way from their start to their end."""
        self._write(tween, part, share)

    def starting(self, table: Table, only: Any, seconds: float) -> list[tuple[int, Any]]:
        """Counts delays down. Lists the tweens that have yet to start, and need wait no longer.

        With `only`, a set of entities, the others are left alone.
        """
        tweens: NumberFields = self._tweens
        rows: RowCursor = table.cursor()
        found = []
        while rows.advance():
            tween = rows.part(0)
            if tweens.holds(tween, TWEEN_START, None) and (only is None or rows.entity in only):
                delay: float = tweens.number(tween, TWEEN_DELAY)
                if delay > self._tolerance and not self._is_orphan(tween):
                    tweens.set(tween, TWEEN_DELAY, max(delay - seconds, 0.0))
                else:
                    found.append((rows.entity, tween))
        return found

    def play(self, table: Table, only: Any, seconds: float) -> Iterator[tuple[int, Any, bool]]:
        """Advances the tweens that have started. Yields each that stops, and if it is done."""
        tweens: NumberFields = self._tweens
        rows: RowCursor = table.cursor()
        while rows.advance():
            tween = rows.part(0)
            if tweens.holds(tween, TWEEN_START, None) or not (only is None or rows.entity in only):
                continue
            target = tweens.get(tween, TWEEN_TARGET)
            parts: dict[type, Any] | None = components_of(self._world, target)
            part = self._part(tween, parts)
            orphan: bool = has_lost(self._world, tweens, tween, TWEEN_OWNER)
            if part is None or orphan or len(tweens.get(tween, TWEEN_END)) == 0:
                yield rows.entity, tween, False
            elif self._advance(tween, part, self._moves_body(tween, part, parts), seconds):
                yield rows.entity, tween, True

    @cfunc
    def _is_orphan(self, tween: object) -> bool:
        if has_lost(self._world, self._tweens, tween, TWEEN_TARGET):
            return True
        return has_lost(self._world, self._tweens, tween, TWEEN_OWNER)

    @cfunc
    def _part(self, tween: object, parts: dict[type, Any] | None) -> Any:
        name = self._tweens.get(tween, TWEEN_OF)
        part = None if parts is None else parts.get(self._kinds.get(name, type))
        if part is None:
            part = self._part_of(tween)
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
    def _advance(self, tween: object, part: Any, moves_body: bool, seconds: float) -> bool:
        """Writes the fields for one step further on, and says whether the tween is done."""
        tweens: NumberFields = self._tweens
        before: float = tweens.number(tween, TWEEN_ELAPSED)
        elapsed: float = before + seconds
        tweens.set(tween, TWEEN_ELAPSED, elapsed)
        length: float = max(tweens.number(tween, TWEEN_SECONDS), self._tolerance)
        legs: float = 2.0 if tweens.get(tween, TWEEN_YOYO) else 1.0
        done: bool = not tweens.holds(tween, TWEEN_TIMES, None) and (
            elapsed + self._tolerance >= length * legs * tweens.number(tween, TWEEN_TIMES)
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
            jumped = length < seconds / 2 or begin.get("x", x) != x or begin.get("y", y) != y
        self.moves.append((tweens.get(tween, TWEEN_TARGET), part.x - x, part.y - y, jumped))
        return done

    @cfunc
    def _ease(self, tween: object, time: float) -> float:
        ease = self._tweens.get(tween, TWEEN_EASE)
        for code in range(len(self._eases)):
            if self._eases[code] is ease:
                return as_number(self._elastic(time)) if code == EASE_ELASTIC else eased(code, time)
        return time

    @cfunc
    def _write(self, tween: object, part: object, share: float) -> None:
        starts: dict[str, Any] = self._tweens.get(tween, TWEEN_START) or {}
        for name, end in self._tweens.get(tween, TWEEN_END).items():
            self._field(part, name).write(part, starts.get(name, end), end, share)

    @cfunc
    def _field(self, part: object, name: Any) -> TweenedField:
        if type(part) is not self._latest_kind:
            self._latest_kind, self._latest = type(part), self._fields.setdefault(type(part), {})
        field: TweenedField | None = self._latest.get(name)
        if field is None:
            field = self._latest[name] = self._make_field(type(part), name)
        return field
