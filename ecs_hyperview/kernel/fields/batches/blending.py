"""Easing, and writing one field some share of the way from one value to another."""

import math
from collections.abc import Callable
from typing import Any, final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc, floor, whole
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.fields.journal import Journal
from ecs_hyperview.kernel.fields.schema import SCHEMAS, bit_of
from ecs_hyperview.kernel.fields.slots import DECLINED, STORED, Slots, is_plain_number, plain_number
from ecs_hyperview.kernel.fields.values import NESTING, alike, as_number

EASE_LINEAR, EASE_IN, EASE_OUT, EASE_IN_OUT, EASE_BACK, EASE_ELASTIC, EASE_BOUNCE = range(7)
OVERSHOOT = 1.70158
"""Makes EASE_BACK go a tenth too far."""
TURN = math.tau
LARGEST_TWEENED = 1e30
COLORS_AT_MOST = 64
BLACK = (0, 0, 0)


@cfunc
def eased(ease: int, t: float, power: Any) -> float:
    """The share of the way gone, at a share of the time. `power` is `hv.math.pow`."""
    if ease == EASE_IN:
        return t * t
    if ease == EASE_OUT:
        return t * (2 - t)
    if ease == EASE_IN_OUT:
        return t * t * (3 - 2 * t)
    if ease == EASE_BACK:
        return 1 + (t - 1) * (t - 1) * ((OVERSHOOT + 1) * (t - 1) + OVERSHOOT)
    if ease == EASE_ELASTIC:
        cos, _ = cos_sin(t * TURN / 0.3)
        return 1 - (1 - t) * as_number(power(2, -8 * t)) * cos
    return _bounced(t * 2.75) if ease == EASE_BOUNCE else t


@cfunc
def _bounced(t: float) -> float:
    """One fall, then three hops, each a quarter as high as the one before."""
    if t < 1:
        return t * t
    middle: float = 1.5 if t < 2 else 2.25 if t < 2.5 else 2.625
    half: float = 0.5 if t < 2 else 0.25 if t < 2.5 else 0.125
    return 1 - half * half + (t - middle) * (t - middle)


@final
@cclass
class TweenedField:
    """One field of one class."""

    name: str
    is_public: bool
    """Whether the name is one that may be tweened."""
    slots: Slots
    field: int
    """Its place in the class's Schema, or -1."""
    _allows: Any
    _least: float
    _greatest: float
    _length: int
    _like: Callable[[Any, Any], Any]
    _rgba: Callable[[Any], Any]
    _colors: dict[str, Any]
    """Red, green and blue, by name."""

    def __init__(
        self,
        kind: type,
        name: str,
        test: tuple[Any, ...],
        like: Callable[[Any, Any], Any],
        rgba: Callable[[Any], Any],
    ) -> None:
        """`test` is its rule, as a Schema takes one. `like(now, name)` gives a named colour."""
        self.name, self.slots, schema = name, Slots(kind, (name,)), SCHEMAS.get(kind)
        self.is_public = name.isidentifier() and not name.startswith("_")
        self.field = schema.names.index(name) if schema and name in schema.names else -1
        self._allows, self._least, self._greatest, self._length = test
        self._like, self._rgba, self._colors = like, rgba, {}

    @cfunc
    def lane(self, start: Any, end: Any) -> "Lane":
        lane: Lane = Lane.__new__(Lane)
        lane.field, lane.start, lane.end = self, start, end
        lane.least, lane.greatest, lane.goals = self._least, self._greatest, None
        lane.is_number = self._length == 0 and is_plain_number(start) and is_plain_number(end)
        if lane.is_number:
            lane.first = as_number(start)
            lane.span = as_number(end) - lane.first
        elif self._length == 3 and self.field >= 0:
            start, end = self._numbers(BLACK, start), self._numbers(BLACK, end)
            if _are_ints(start) and _are_ints(end) and self._spans(start) and self._spans(end):
                lane.origins, lane.goals = start, end
        return lane

    @cfunc
    def write(self, part: object, start: Any, end: Any, share: float) -> None:
        now = self.slots.get(part, 0)
        start, end = self._numbers(now, start), self._numbers(now, end)
        value = end if share == 1 else start if share == 0 else self._blend(start, end, share)
        if not (self._allows is None or self._spans(value) or self._allows(value)):
            value = end if share >= 1 else start  # It overshot the field's range.
        setattr(part, self.name, value)

    @cfunc
    def can_reach(self, part: object, value: Any) -> bool:
        """Whether the field can plainly be tweened to or from this value. False if in doubt."""
        now = self.slots.get(part, 0)
        if type(value) is str and type(now) is tuple and len(now) == 3:
            try:
                value = self._numbers(now, value)
            except ValueError:
                return False
        if not self._spans(value) or (type(now) is tuple) != (type(value) is tuple):
            return False
        return self._spans(now) and (type(now) is not tuple or len(now) == len(value))

    @cfunc
    def _spans(self, value: Any) -> bool:
        """Whether it is a number or a tuple of them that is in range at a glance."""
        if type(value) is not tuple:
            return self._length == 0 and self._spans_number(value)
        items: tuple[Any, ...] = value
        for item in items:
            if not self._spans_number(item):
                return False
        return self._allows is None or len(items) == self._length > 0

    @cfunc
    def _spans_number(self, value: Any) -> bool:
        number: float = plain_number(value)
        return self._least <= number <= self._greatest and abs(number) <= LARGEST_TWEENED

    @cfunc
    def _numbers(self, now: Any, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if type(now) is not tuple or len(now) != 3:
            return self._like(now, value)
        color = self._colors.get(value)
        if color is None:
            if len(self._colors) >= COLORS_AT_MOST:
                self._colors.clear()
            color = self._colors[value] = self._like(now, value)
        return color

    @cfunc
    def _blend(self, start: Any, end: Any, share: float) -> Any:
        if not isinstance(end, (tuple, list)):
            return _between(start, end, share)
        if len(start) != len(end):  # One colour has an alpha.
            start, end = self._rgba(start), self._rgba(end)
        firsts: tuple[Any, ...] = tuple(start)
        lasts: tuple[Any, ...] = tuple(end)
        is_color: bool = len(lasts) >= 3
        for index in range(len(lasts)):
            is_color = is_color and isinstance(firsts[index], int) and isinstance(lasts[index], int)
        values: list[Any] = []
        for index in range(len(lasts)):
            value = _between(firsts[index], lasts[index], share)
            values.append(round(value) if is_color else value)
        return tuple(values)


@final
@cclass
class Lane:
    """One field of one tween."""

    field: TweenedField
    start: Any
    end: Any
    is_number: bool
    first: float
    span: float
    least: float
    greatest: float
    origins: tuple[Any, ...]
    goals: tuple[Any, ...] | None
    """The ends of a colour, if both are three ints that are in range."""

    @cfunc
    def write(self, part: object, share: float, journal: Journal | None, row: int) -> Bits:
        """Returns the field's bit, if that has yet to be announced."""
        field: TweenedField = self.field
        if self.is_number and share != 0 and share != 1:
            number: float = self.first + self.span * share
            if self.least <= number <= self.greatest:
                result: int = field.slots.store(part, 0, number, True)
                if result == DECLINED:
                    setattr(part, field.name, number)
                return bit_of(field.field) if result == STORED and field.field >= 0 else 0
        if self.goals is not None and journal is not None and 0 < share < 1:
            red = _channel(self.origins[0], self.goals[0], share)
            green = _channel(self.origins[1], self.goals[1], share)
            color = red, green, _channel(self.origins[2], self.goals[2], share)
            if not alike(color, field.slots.get(part, 0), NESTING):
                journal.assign(row, field.field, color)
        else:
            field.write(part, self.start, self.end, share)
        return 0


@cfunc
def _between(start: Any, end: Any, share: float) -> Any:
    if not (is_plain_number(start) and is_plain_number(end)):
        boxed: Any = share
        return start + (end - start) * boxed
    return plain_number(start) + (plain_number(end) - plain_number(start)) * share


@cfunc
def _channel(start: Any, end: Any, share: float) -> int:
    """The int between two, as `round` gives it: a half goes to the even side."""
    number: float = plain_number(start) + (plain_number(end) - plain_number(start)) * share
    below: int = whole(floor(number))
    rest: float = number - below
    return below + 1 if rest > 0.5 or (rest == 0.5 and below & 1) else below


@cfunc
def _are_ints(values: Any) -> bool:
    if type(values) is not tuple:
        return False
    items: tuple[Any, ...] = values
    for item in items:  # noqa: SIM110 - a generator would be no C loop
        if type(item) is not int:
            return False
    return True
