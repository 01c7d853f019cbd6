"""What the players of a game exchange: input, acknowledgements, clocks and hashes.

Each sends its input straight to every other. A step is confirmed once all have all of its input,
so whoever is left when a player drops has whatever anyone has confirmed. The lowest seat leads: it
says in a `Roster` after which step a player is gone, or back. Each roster begins an epoch, and
datagrams of another epoch are ignored.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field

from ecs_hyperview.core.world import STEP_SECONDS
from ecs_hyperview.systems.net.messages import NEVER, Inputs, Roster, encode
from ecs_hyperview.systems.net.relay import MAX_PLAYERS
from ecs_hyperview.systems.net.signals import LEFT, RETURNED
from ecs_hyperview.systems.net.timeline import Timeline
from ecs_hyperview.systems.net.transport import MAX_DATAGRAM, Transport

MAX_PREDICTED = 15
"""Steps that a peer plays beyond another's input before it waits."""
MAX_UNCONFIRMED = 45
MAX_DELAY = 30
WINDOW = 90
"""Steps beyond the confirmed one for which input is taken. A roster of so many fits a message."""
SEND_SECONDS = 0.03
"""Every other frame, since a packet's headers are larger than its content."""
RUN_BYTES = 1000
PATIENCE_SECONDS = 10.0
"""How long a player may hold the game up. The leader gets twice as long."""
FORGIVEN_SECONDS = 10 * STEP_SECONDS
"""For each step played, so a player who trickles input is dropped as a silent one is."""
SILENT_SECONDS = 1.5
CHECKS_KEPT = 32
MAX_CLOCK_CHANGE = 0.1


@dataclass(slots=True)
class Opponent:
    heard: float
    acked: int = 0
    have: int = 0
    step: int = 0
    lead: int = 0
    offset: float = 0.0
    """Steps by which our clock is ahead of theirs, smoothed."""
    round_trip: float = 0.0
    """Seconds until our input is acknowledged, smoothed."""
    epoch: int = 0
    checks: dict[int, bytes] = field(default_factory=dict)
    """Their hashes that we cannot compare yet."""
    agreed: int = 0


class Match:
    def __init__(self, transport: Transport, seat: int, clock: Callable[[], float]) -> None:
        self.seat, self.timeline = seat, Timeline(transport.players)
        self.others: dict[int, Opponent] = {}
        self.step = 0
        """The latest that this peer has played."""
        self.joined_at = 0
        self.was_dropped = False
        self.desync: tuple[int, int] | None = None
        """A seat whose hash differs, and the step."""
        self.checks: dict[int, bytes] = {0: b""}
        self.timeouts = Counter[int]()
        self._transport, self._clock = transport, clock
        self.epoch = 0
        self._gone: set[int] = set()
        """Those whom no roster has dropped yet."""
        self._owed = [0.0] * transport.players
        """Seconds for which each seat has held the game up. Leaving does not clear them."""
        self._waited = 0.0
        """The same for all together."""
        self._announced = b""
        self._rosters: dict[int, Roster] = {}
        self._sent_at = self._woke_at = -math.inf
        self._updated_at = clock()
        self._sent: deque[tuple[int, float]] = deque(maxlen=WINDOW)
        """Our latest step of input at each sending, and the time."""

    @property
    def is_playing(self) -> bool:
        return self.seat in self.timeline.present

    @property
    def leader(self) -> int | None:
        return min(self.staying, default=None)

    @property
    def staying(self) -> set[int]:
        return self.timeline.present - self._gone

    @property
    def check(self) -> tuple[int, bytes]:
        return next(reversed(self.checks.items()))

    @property
    def horizon(self) -> int:
        """The last step that may be played on a prediction."""
        known = self.timeline.known_of(self.others)
        return min(known + MAX_PREDICTED, self.timeline.confirmed + MAX_UNCONFIRMED)

    @property
    def speed(self) -> float:
        """What to multiply the time by, so that the clocks come together."""
        offset = max((it.offset for it in self.others.values()), default=0.0)
        change = 0.0 if abs(offset) < 0.75 else offset * 0.02
        return 1 - min(max(change, -MAX_CLOCK_CHANGE), MAX_CLOCK_CHANGE)

    @property
    def lockstep_delay(self) -> int:
        """The input delay, in steps, at which a game that cannot predict seldom waits."""
        slowest = max((it.round_trip for it in self.others.values()), default=0.0)
        trips = 1.0 if len(self.others) > 1 else 0.5
        return min(math.ceil(slowest * trips / STEP_SECONDS) + 3, MAX_DELAY) if self.others else 0

    def add_input(self, data: bytes) -> None:
        self.timeline.append(self.seat, data)
        self._confirm()

    def add_check(self, step: int, digest: bytes) -> None:
        _keep(self.checks, step, digest)
        for seat in self.others:
            self._compare(seat)

    def lose(self, seat: int) -> None:
        self._rosters.pop(seat, None)
        if seat in self.others:
            self._gone.add(seat)

    def receive(self, seat: int, message: Inputs | Roster) -> None:
        if (other := self.others.get(seat)) is None or seat in self._gone:
            return
        if isinstance(message, Roster):
            if (
                message.epoch % MAX_PLAYERS == self.epoch % MAX_PLAYERS
                and message.epoch <= self.epoch
            ):
                return  # A repeat.
            self._rosters[seat] = message
            self._follow_leader()
            return
        other.heard = now = self._clock()
        other.epoch = message.epoch
        if message.epoch != self.epoch:
            return
        with suppress(ValueError):
            self.timeline.extend(seat, message.run, self.timeline.confirmed + WINDOW)
        if other.acked < (ack := min(message.ack, self.timeline.known[self.seat])):
            other.acked = ack
            if (then := next((at for step, at in self._sent if step >= ack), None)) is not None:
                other.round_trip += (now - then - other.round_trip) * 0.1
        other.have = max(other.have, NEVER if message.have is None else message.have)
        if message.step >= other.step:
            other.step, other.lead = message.step, message.lead
            other.offset += ((self._lead(other) - other.lead) / 2 - other.offset) * 0.1
        if message.check[0] > other.agreed:
            _keep(other.checks, *message.check)
            self._compare(seat)
        self._confirm()

    def update(self) -> None:
        """Call once a frame, after the messages."""
        now = self._clock()
        if now - self._updated_at > PATIENCE_SECONDS:
            self._woke_at = now
        self._updated_at = now
        # A leader who has been frozen has reason to believe that another has taken over.
        if now - self._woke_at < PATIENCE_SECONDS:
            self.was_dropped |= any(self.seat not in it.present for it in self._rosters.values())
        for seat, other in self.others.items():
            if self._transport.ended and now - other.heard > SILENT_SECONDS:
                self._gone.add(seat)
        self._follow_leader()
        if self._gone and self.leader == self.seat:
            self.announce()

    def note_frame(self, played: int, waited_seconds: float) -> None:
        """Drops the player for whom the game has waited too long."""
        forgiven = played * FORGIVEN_SECONDS
        self._waited = max(self._waited + waited_seconds - forgiven, 0.0)
        for present in self.others:
            self._owed[present] = max(self._owed[present] - forgiven, 0.0)
        if not waited_seconds or (seat := self.awaited) is None:
            return
        self._owed[seat] += waited_seconds
        if (leader := self.leader) == self.seat:
            if self._owed[seat] > PATIENCE_SECONDS:
                self._gone.add(seat)
                self._owed[seat] = 0.0
                self.timeouts[seat] += 1
        elif leader is not None and self._waited > 2 * PATIENCE_SECONDS:
            self._gone.add(leader)
            self._waited = PATIENCE_SECONDS

    @property
    def awaited(self) -> int | None:
        """The seat that is most likely to be holding the game up."""
        now, known = self._clock(), self.timeline.known

        def standing(seat: int) -> tuple[bool, int]:
            other = self.others[seat]
            is_heard = now - other.heard < SILENT_SECONDS
            return is_heard, min(known[seat], other.have + MAX_UNCONFIRMED - MAX_PREDICTED)

        return min(self.others, key=standing, default=None)

    def send(self, *, last_words: bool = False) -> None:
        now, timeline = self._clock(), self.timeline
        if now - self._sent_at < SEND_SECONDS and not last_words:
            return
        self._sent_at, own = now, timeline.known[self.seat]
        self._sent.append((own, now))
        for seat, other in self.others.items():
            # With the host's relay gone, a roster has to go by the data channel.
            is_behind = self._transport.ended and other.epoch != self.epoch
            if is_behind and 0 < len(self._announced) <= MAX_DATAGRAM:
                self._transport.send(seat, self._announced)
            have = timeline.known_of(self.others.keys() - {seat}) if len(self.others) > 1 else None
            run = timeline.run(
                self.seat, other.acked + 1, min(own, other.acked + WINDOW), RUN_BYTES
            )
            head = self.epoch, self.step, self._lead(other), timeline.known[seat]
            message = Inputs(*head, have, self.check, run)
            self._transport.send(seat, encode(message), reliable=last_words)

    def announce(self, arriving: Collection[int] = ()) -> None:
        """As the leader: drops those who are gone, and lets others in."""
        timeline, told = self.timeline, {*self.others, *arriving} - {self.seat}
        for seat in sorted(self._gone):
            timeline.append(seat, LEFT)
        for seat in arriving if self.is_playing else ():
            timeline.cut(seat, max(timeline.known[self.seat], timeline.known[seat]))
            timeline.append(seat, RETURNED)
        present = sorted(self.staying.union(arriving))
        first = timeline.confirmed + 1
        runs = [timeline.run(seat, first, last) for seat, last in enumerate(timeline.known)]
        epoch = ((self.epoch // MAX_PLAYERS + 1) * MAX_PLAYERS + self.seat) % NEVER
        roster = Roster(epoch, present, runs)
        self._announced = encode(roster)
        for seat in told:
            self._transport.send(seat, self._announced, reliable=True)
        self._begin_epoch(roster)

    def adopt(self, roster: Roster) -> None:
        """Follows the leader, who cannot change the input of a player who stays."""
        timeline, present = self.timeline, set(roster.present)
        confirmed, players = timeline.confirmed, len(timeline.known)
        if len(roster.runs) != players or not present <= set(range(players)):
            return
        if self.seat not in present:
            self.was_dropped = self.is_playing
            return
        for seat, run in enumerate(roster.runs):
            if seat not in present & timeline.present:
                timeline.cut(seat, min(max(confirmed, run.first - 1), confirmed + 2 * WINDOW))
                with suppress(ValueError):
                    timeline.extend(seat, run, confirmed + 3 * WINDOW, roster=True)
        if not self.is_playing:
            self.joined_at = timeline.known[self.seat]
        self._begin_epoch(roster)

    def _follow_leader(self) -> None:
        if self.leader is not None and (roster := self._rosters.pop(self.leader, None)):
            self.adopt(roster)

    def _begin_epoch(self, roster: Roster) -> None:
        timeline, now = self.timeline, self._clock()
        self.epoch, timeline.present = roster.epoch, set(roster.present)
        self._gone &= timeline.present
        seats = sorted(timeline.present - {self.seat})
        self.others = {seat: self.others.get(seat) or Opponent(now) for seat in seats}
        for other in self.others.values():
            other.acked = min(max(roster.runs[0].first - 1, 0), timeline.confirmed)
            other.have = timeline.confirmed
        self._confirm()

    def _confirm(self) -> None:
        timeline = self.timeline
        everywhere = min((it.have for it in self.others.values()), default=NEVER)
        known = min(timeline.known_of(timeline.present), everywhere)
        timeline.confirmed = max(timeline.confirmed, known)

    def _lead(self, other: Opponent) -> int:
        return min(max(self.step - other.step, -127), 127)

    def _compare(self, seat: int) -> None:
        other = self.others[seat]
        for step in sorted(other.checks.keys() & self.checks.keys()):
            if other.checks.pop(step) == self.checks[step]:
                other.agreed = max(other.agreed, step)
            else:
                self.desync = self.desync or (seat, step)


def _keep(checks: dict[int, bytes], step: int, digest: bytes) -> None:
    checks[step] = digest
    if len(checks) > CHECKS_KEPT:
        del checks[next(iter(checks))]
