"""The pairs that touch: which go on, which begin and which end."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Bytes,
    Doubles,
    bytes_of,
    cclass,
    cfunc,
    doubles_of,
    floor,
    whole,
)
from ecs_hyperview.kernel.physics.contacts.history import ContactHistory
from ecs_hyperview.kernel.physics.contacts.hits import (
    HELD,
    HIT_A,
    HIT_B,
    HIT_ENERGY,
    HIT_NX,
    HIT_NY,
    HIT_SPEED,
    HIT_TIME,
    HIT_WIDTH,
    HIT_X,
    HIT_Y,
    HitList,
)
from ecs_hyperview.kernel.physics.shapes.tolerances import SAME_FACE
from ecs_hyperview.kernel.physics.solver.response import HARDER

_BIRTH, _ENTRY = 7, 8
"""An entry is a hit's pair, point, normal and speed, then the step in which the contact began."""


@final
@cclass
class ContactPairs:
    """The contacts that have been announced and have not ended, sorted by pair."""

    count: int
    ending: int
    """How many of them `update` found no more sign of."""
    begun: HitList
    """This step's new contacts, in order of time."""
    damaging: HitList
    """This step's impacts that cost hit points, one a pair."""
    history: ContactHistory
    owners: dict[int, int]
    """For an entity that is a part of another, that other, in whose name its contacts go."""
    _fresh: HitList
    _entry: Doubles
    _goes_on: Bytes
    _entries: NDArray[np.float64]
    _marks: NDArray[np.uint8]
    _hint: int
    _clock: float
    _resting: object
    """The `HitList.resting` that `_rests` stands for, or None."""
    _rests: Bytes
    _rest_marks: NDArray[np.uint8]
    _quiet: bool
    """Whether every contact is of dormant bodies, and goes on."""

    def __init__(self) -> None:
        self.begun, self.damaging, self._fresh = HitList(), HitList(), HitList()
        self.history, self.owners = ContactHistory(), {}
        self.load(np.zeros((0, _ENTRY)))

    @property
    def table(self) -> NDArray[np.float64]:
        """Each contact's pair, point, normal and speed: a view, good until they change."""
        return self._entries[: self.count, :_BIRTH]

    @property
    def ages(self) -> NDArray[np.float64]:
        """For each, the steps since it began."""
        return self._clock - self._entries[: self.count, _BIRTH]

    def load(self, table: NDArray[np.float64]) -> None:
        """Takes sorted rows of `table`, each with its age, in place of its own."""
        self.count, self._entries, self._clock = len(table), table, 0.0
        self._resting, self._quiet = None, False
        self.begun.count = self.damaging.count = self.ending = self._hint = 0
        self._reserve(self.count)
        self._entries[:, _BIRTH] *= -1

    def name_parts_by(self, owners: dict[int, int]) -> None:
        self.owners = owners

    def begin_step(self) -> None:
        self.begun.count = self.damaging.count = self._fresh.count = 0
        self._clock += 1
        goes_on = self._goes_on
        for place in range(0 if self._quiet else self.count):
            goes_on[place] = 0

    def hold_all(self, pairs: NDArray[np.float64]) -> None:
        """Says that these pairs, as (n, 2), go on touching."""
        pair = doubles_of(pairs)
        for i in range(len(pairs)):
            self.hold(pair[2 * i], pair[2 * i + 1])

    def hold_resting(self, pairs: NDArray[np.float64]) -> None:
        """As `hold_all`, and at no cost while the array is the same. It comes before the rest."""
        goes_on, rests = self._goes_on, self._rests
        if pairs is not self._resting:
            self._resting, self._quiet = pairs, False
            for place in range(self.count):
                goes_on[place] = 0
            self.hold_all(pairs)
            for place in range(self.count):
                rests[place] = goes_on[place]
        elif len(pairs) and not self._quiet:
            resting = 0
            for place in range(self.count):
                goes_on[place] = rests[place]
                resting += rests[place]
            self._quiet = resting == self.count

    def update(self, hits: HitList) -> None:
        """Takes each pair's hardest hit, or else its first, as its news."""
        if self.owners:
            self._rename(hits)
        data = hits.data
        count = 0
        for row in range(hits.count):
            if data[row * HIT_WIDTH + HIT_ENERGY] == HELD:
                self.hold(data[row * HIT_WIDTH + HIT_A], data[row * HIT_WIDTH + HIT_B])
            else:
                hits.order[count] = row
                count += 1
        hits.sort(count, HIT_A, HIT_B)
        done = 0
        while done < count:
            best = hits.order[done] * HIT_WIDTH
            done += 1
            while done < count:
                at = hits.order[done] * HIT_WIDTH
                if data[at + HIT_A] != data[best + HIT_A] or data[at + HIT_B] != data[best + HIT_B]:
                    break
                more = data[at + HIT_ENERGY] - data[best + HIT_ENERGY]
                if more > 0 or (more == 0 and data[at + HIT_TIME] < data[best + HIT_TIME]):
                    best = at
                done += 1
            self._take(data, best)
        self.ending = 0
        for place in range(0 if self._quiet else self.count):
            self.ending += not self._goes_on[place]
        fresh = self._fresh
        for row in range(fresh.count):
            fresh.order[row] = row
        fresh.sort(fresh.count, HIT_TIME, HIT_TIME)
        for row in range(fresh.count):
            self.begun.add_row(fresh.data, fresh.order[row])

    def ended(self) -> list[tuple[int, int]]:
        entry = self._entry
        return [
            (whole(entry[place * _ENTRY]), whole(entry[place * _ENTRY + 1]))
            for place in range(self.count)
            if not self._goes_on[place]
        ]

    def partners(self, entity: float) -> list[int]:
        """In order."""
        entry = self._entry
        return [
            whole(entry[at] + (entry[at + 1] - entity))
            for at in range(0, self.count * _ENTRY, _ENTRY)
            if entry[at] == entity or entry[at + 1] == entity
        ]

    def due(self, period: float) -> list[int]:
        """The places of the contacts whose age has passed another multiple of so many steps."""
        places: list[int] = []
        for place in range(self.count):
            age = self._clock - self._entry[place * _ENTRY + _BIRTH] + 1e-6
            if age > 1 and floor(age / period) > floor((age - 1) / period):
                places.append(place)
        return places

    def drop_ended(self, most: int) -> None:
        """Drops the first so many of those that ended."""
        entry = self._entry
        kept = 0
        for place in range(self.count):
            if not self._goes_on[place] and place - kept < most:
                continue
            if kept != place:
                for column in range(_ENTRY):
                    entry[kept * _ENTRY + column] = entry[place * _ENTRY + column]
            self._goes_on[kept] = 1
            kept += 1
        self.count, self.ending, self._resting, self._quiet = kept, 0, None, False

    def add_begun(self) -> None:
        fresh = self._fresh
        if self.count + fresh.count > len(self._marks):
            self._reserve(self.count + fresh.count)
        entry, data, old = self._entry, fresh.data, self.count
        self.count += fresh.count
        for row in range(fresh.count - 1, -1, -1):
            at = row * HIT_WIDTH
            while old and not self._precedes(old - 1, data[at + HIT_A], data[at + HIT_B]):
                old -= 1
                for column in range(_ENTRY):
                    entry[(old + row + 1) * _ENTRY + column] = entry[old * _ENTRY + column]
            for column in range(_BIRTH):
                entry[(old + row) * _ENTRY + column] = data[at + column]
            entry[(old + row) * _ENTRY + _BIRTH] = self._clock
        fresh.count, self._resting, self._quiet = 0, None, False

    def count_begun(self) -> None:
        """Adds all of `begun` to the history of both sides."""
        for row in range(self.begun.count):
            self._count(row)

    def announce(self, event: Any, emit: Any, alive: Any) -> None:
        """Counts each of `begun`, and emits `event(a, b, point, normal, speed)` for it.

        One is taken back if either side is not alive by its turn, or if an error comes first.
        """
        begun = self.begun
        told = [False] * begun.count
        count = 0
        try:
            for row in range(len(told)):
                if row >= begun.count:  # A handler has restored another state.
                    break
                data, at = begun.data, row * HIT_WIDTH
                a: Any = whole(data[at + HIT_A])
                b: Any = whole(data[at + HIT_B])
                if alive(a) and alive(b):
                    told[row] = True
                    count += 1
                    self._count(row)
                    point = (data[at + HIT_X], data[at + HIT_Y])
                    emit(
                        event(
                            a,
                            b,
                            point,
                            (data[at + HIT_NX], data[at + HIT_NY]),
                            data[at + HIT_SPEED],
                        )
                    )
        finally:
            if count < len(told):
                self.retract(told)

    @cfunc
    def _count(self, row: int) -> None:
        data, at = self.begun.data, row * HIT_WIDTH
        a, b = whole(data[at + HIT_A]), whole(data[at + HIT_B])
        self.history.note(a, b, data[at + HIT_X], data[at + HIT_Y])
        self.history.note(b, a, data[at + HIT_X], data[at + HIT_Y])

    def retract(self, told: list[bool]) -> None:
        """Takes back the rows of `begun` that were never announced. They cost nothing."""
        for place in range(self.count):
            self._goes_on[place] = 1
        data = self.begun.data
        for row in range(self.begun.count):
            place = self.find(data[row * HIT_WIDTH + HIT_A], data[row * HIT_WIDTH + HIT_B])
            if place >= 0 and row < len(told) and not told[row]:
                self._goes_on[place] = 0
        self.drop_ended(self.count)
        self._keep_known(self.begun)
        self._keep_known(self.damaging)

    @cfunc
    def find(self, a: float, b: float) -> int:
        """The pair's place, or -1. Asking in order is quickest."""
        if self.owners:
            a, b = self._owner(a), self._owner(b)
            a, b = min(a, b), max(a, b)
        entry, low, high = self._entry, self._hint + 1, self.count
        if low >= high or entry[low * _ENTRY] != a or entry[low * _ENTRY + 1] != b:
            low = 0
            while low < high:
                middle = (low + high) >> 1
                if self._precedes(middle, a, b):
                    low = middle + 1
                else:
                    high = middle
            if low == self.count or entry[low * _ENTRY] != a or entry[low * _ENTRY + 1] != b:
                return -1
        self._hint = low
        return low

    @cfunc
    def hold(self, a: float, b: float) -> bool:
        """Says that a pair touches. Returns whether that has been announced."""
        place = self.find(a, b)
        if place >= 0:
            self._goes_on[place] = 1
        return place >= 0

    @cfunc
    def _owner(self, entity: float) -> float:
        owner: float = self.owners.get(whole(entity), entity)
        return owner

    @cfunc
    def _rename(self, hits: HitList) -> None:
        """Gives each part's hits to its owner, and drops those between parts of one."""
        data, count = hits.data, hits.count
        hits.count = 0
        for row in range(count):
            at = row * HIT_WIDTH
            data[at + HIT_A] = self._owner(data[at + HIT_A])
            data[at + HIT_B] = self._owner(data[at + HIT_B])
            if data[at + HIT_A] != data[at + HIT_B]:
                hits.add_row(data, row)

    @cfunc
    def _take(self, data: Doubles, at: int) -> None:
        costs: bool = data[at + HIT_ENERGY] > 0
        data[at + HIT_ENERGY] = max(data[at + HIT_ENERGY], 0.0)
        known: bool = self.hold(data[at + HIT_A], data[at + HIT_B])
        if known:
            entry, ours = self._entry, self._hint * _ENTRY
            likeness = data[at + HIT_NX] * entry[ours + HIT_NX]
            likeness += data[at + HIT_NY] * entry[ours + HIT_NY]
            if likeness > SAME_FACE and data[at + HIT_SPEED] <= HARDER * entry[ours + HIT_SPEED]:
                costs = False
            for column in range(HIT_X, _BIRTH):
                entry[ours + column] = data[at + column]
        else:
            self._fresh.add_row(data, at // HIT_WIDTH)
        if costs:
            self.damaging.add_row(data, at // HIT_WIDTH)

    @cfunc
    def _keep_known(self, hits: HitList) -> None:
        count, hits.count = hits.count, 0
        for row in range(count):
            if (
                self.find(hits.data[row * HIT_WIDTH + HIT_A], hits.data[row * HIT_WIDTH + HIT_B])
                >= 0
            ):
                hits.add_row(hits.data, row)

    @cfunc
    def _precedes(self, place: int, a: float, b: float) -> bool:
        first = self._entry[place * _ENTRY]
        return first < a or (first == a and self._entry[place * _ENTRY + 1] < b)

    @cfunc
    def _reserve(self, count: int) -> None:
        entries = np.zeros((2 * count + 16, _ENTRY))
        entries[: self.count] = self._entries[: self.count]
        self._entries, self._marks = entries, np.ones(len(entries), np.uint8)
        self._entry, self._goes_on = doubles_of(entries), bytes_of(self._marks)
        self._rest_marks = np.zeros(len(entries), np.uint8)
        self._rests = bytes_of(self._rest_marks)
