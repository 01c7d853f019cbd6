"""A particle's number gives its random draws, and its age gives its place and look by formula."""

from math import pi
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.birth_layout import (
    BIRTH_COUNT,
    BIRTH_ENTITY,
    BIRTH_FIRST,
    BIRTH_HEADING,
    BIRTH_HUD,
    BIRTH_STAGGERED,
    BIRTH_STEP,
    BIRTH_WIDTH,
    BIRTH_X,
    BIRTH_Y,
    BIRTH_Z,
)
from ecs_hyperview.kernel.common.native import (
    Bits,
    Doubles,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.common.quad_layout import (
    IS_HUD,
    IS_SMOOTH,
    premultiplied,
    reals_of,
    write_quad,
)
from ecs_hyperview.kernel.common.splitmix import ALL_BITS, GOLDEN_GAMMA, scramble
from ecs_hyperview.kernel.common.trigonometry import cos_sin

LEAST_DRAG = 1e-7
"""Less drag than this is flown as none, where the formula with drag would divide by nothing."""
RGB_BITS = 0xFFFFFF


@final
@cclass
class Flight:
    """The living particles of a table of batches, (n, BIRTH_WIDTH), at a moment."""

    count: int
    _table: NDArray[np.float64]
    _numbers: NDArray[np.int64]
    """(2, n) Each one's place in the flattened table, and its number."""
    _times: NDArray[np.float64]
    """(2, n) Each one's age in steps, and the share of its life that has gone."""
    _params: Any

    def __init__(
        self, params: Any, table: NDArray[np.float64], now: float, seconds: float, layers: Any
    ) -> None:
        """`params` is a ParticleParams, and `now` is in steps of so many `seconds`.

        Unless `layers` is None, it takes only the batches whose z is in one of those ranges.
        """
        batches, total = doubles_of(table), 0
        for row in range(len(table)):
            total += whole(batches[BIRTH_WIDTH * row + BIRTH_COUNT])
        self._table, self._params = table, params
        self._numbers, self._times = np.empty((2, total), np.int64), np.empty((2, total))
        numbers, times = longs_of(self._numbers), doubles_of(self._times)
        lives: tuple[float, float] = params.life_seconds
        count = 0
        for row in range(len(table)):
            at = BIRTH_WIDTH * row
            if layers is not None and not _is_among(batches[at + BIRTH_Z], layers):
                continue
            first = whole(batches[at + BIRTH_FIRST])
            for number in range(first, first + whole(batches[at + BIRTH_COUNT])):
                draws = _draws(number, 1)
                age = max(
                    now
                    - batches[at + BIRTH_STEP]
                    - _share(draws, 0) * batches[at + BIRTH_STAGGERED],
                    0.0,
                )
                spent = age * seconds / _mix(lives, _share(draws, 1))
                numbers[count], numbers[total + count] = at, number
                times[count], times[total + count] = age, spent
                count += spent < 1
        self.count = count

    def write(self, records: NDArray[np.int64], aspect: float, picture: int, style: int) -> None:
        """Fills the records of their quads.

        `aspect` is the picture's height over its width, or 0 for a dot, which does not turn.
        """
        params = self._params
        count: int = self.count
        total: int = self._times.shape[1]
        speeds: tuple[float, float] = params.speed
        sizes: tuple[float, float] = params.size
        opacities: tuple[float, float] = params.opacity
        gravity: tuple[float, float] = params.gravity
        spread: float = params.spread
        radius: float = params.radius
        spin: float = params.spin
        drag: float = params.drag
        additive: bool = params.additive
        stops: int = len(params.colors)
        ramp_array = np.array(params.colors, np.float64)
        dragged = self._times[0, : count if drag >= LEAST_DRAG else 0]
        kept_array = np.power(1 - drag, dragged)  # noqa: TID251 - it is only drawn
        ramp, kept = doubles_of(ramp_array), doubles_of(kept_array)
        real, word = reals_of(records), longs_of(records)
        batches, numbers = doubles_of(self._table), longs_of(self._numbers)
        times = doubles_of(self._times)
        for i in range(count):
            at, age, spent = numbers[i], times[i], times[total + i]
            early, late = _draws(numbers[total + i], 1), _draws(numbers[total + i], 2)
            # Each step adds gravity to the velocity, takes drag off it, and moves by it.
            coasted, fallen = age, age * (age + 1) / 2
            if drag >= LEAST_DRAG:
                ratio = (1 - drag) / drag
                coasted = ratio * (1 - kept[i])
                fallen = ratio * (age - coasted)
            heading = batches[at + BIRTH_HEADING] + (_share(early, 3) - 0.5) * spread
            reach = _mix(speeds, _share(early, 2)) * coasted
            cos, sin = cos_sin(heading)
            x = batches[at + BIRTH_X] + reach * cos + gravity[0] * fallen
            y = batches[at + BIRTH_Y] + reach * sin + gravity[1] * fallen
            if radius:
                cos, sin = cos_sin(_share(late, 0) * (2 * pi))
                reach = radius * sqrt(_share(late, 1))
                x, y = x + reach * cos, y + reach * sin
            cos, sin = cos_sin(heading + (2 * _share(late, 2) - 1) * spin * age if aspect else 0.0)
            width = _mix(sizes, spent)
            height = width * aspect if aspect else width
            x, y = x - (cos * width - sin * height) / 2, y - (sin * width + cos * height) / 2
            edges = x, y, cos * width, sin * width, -sin * height, cos * height
            paint = _tint(ramp, stops, spent, _mix(opacities, spent))
            if additive:
                paint &= RGB_BITS
            paint |= IS_SMOOTH | IS_HUD if batches[at + BIRTH_HUD] else IS_SMOOTH
            entity = whole(batches[at + BIRTH_ENTITY])
            write_quad(real, word, i, edges, batches[at + BIRTH_Z], entity, picture, paint, style)

    def emitted(self) -> NDArray[np.bool_]:
        """Whether each is an Emitter's, and not a burst's."""
        return np.asarray(self._table.take(self._numbers[0, : self.count] + BIRTH_STAGGERED) > 0)


@cfunc
def _is_among(z: float, layers: Any) -> bool:
    low: float
    high: float
    for low, high in layers:  # noqa: SIM110 - a generator would be no C loop
        if low <= z <= high:
            return True
    return False


@cfunc
def _tint(ramp: Doubles, stops: int, spent: float, opacity: float) -> int:
    """The premultiplied colour at that share of a ramp of RGBA stops."""
    along = spent * (stops - 1)
    low = whole(along)
    share, high = along - low, 4 * min(low + 1, stops - 1)
    low *= 4
    red, green = _mix((ramp[low], ramp[high]), share), _mix((ramp[low + 1], ramp[high + 1]), share)
    blue = _mix((ramp[low + 2], ramp[high + 2]), share)
    alpha = _mix((ramp[low + 3], ramp[high + 3]), share)
    return premultiplied(red, green, blue, opacity * alpha / 255)


@cfunc
def _draws(number: int, half: int) -> Bits:
    """Four of the eight uniform draws that depend only on a particle's number, by SplitMix64."""
    index: Bits = 2 * number + half
    return scramble((index * GOLDEN_GAMMA) & ALL_BITS)


@cfunc
def _share(draws: Bits, which: int) -> float:
    bits: int = (draws >> (16 * which)) & 0xFFFF
    return bits / 65536.0


@cfunc
def _mix(ends: tuple[float, float], share: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * share
