"""Everyone in a room: greets newcomers, feeds those who watch or catch up, and lets players in."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ecs_hyperview.systems.net import messages
from ecs_hyperview.systems.net.match import CHECKS_KEPT, PATIENCE_SECONDS, Match
from ecs_hyperview.systems.net.messages import (
    MAX_RUN_STEPS,
    Confirmed,
    DigestReply,
    DigestRequest,
    Fetch,
    Hello,
    Message,
    Roster,
)
from ecs_hyperview.systems.net.relay import MESSAGE_COST
from ecs_hyperview.systems.net.transport import SeatLeft, SeatTaken, Transport

FETCH_SECONDS = 0.1
FEED_BYTES_A_SECOND = 64 * 1024
"""To all newcomers together, so that they cannot make the leader pass the relay's limit."""
FEED_RUN_BYTES = 1000
CAUGHT_UP_STEPS = 30
ADMIT_SECONDS = 1.0
MAX_PROBES = 128


@dataclass(slots=True)
class Newcomer:
    """A peer who is not playing, as the leader sees them."""

    greeted: bool = False
    answered: bool = False
    hello: Hello | None = None
    """Theirs, if it is of the same game."""
    fetch: Fetch | None = None
    fed_at: float = -math.inf
    fed: int = 0


class Party:
    """Call `poll` once a frame."""

    def __init__(self, transport: Transport, clock: Callable[[], float], hosts: bool) -> None:
        self.transport, self.clock, self.hosts = transport, clock, hosts
        self.match: Match | None = None
        """From when the relay has given a seat."""
        self.hello: Hello | None = None
        """This peer's game, once it is built."""
        self.offered: Hello | None = None
        """The leader's, for one who joins."""
        self.strangers: deque[tuple[int, Hello]] = deque(maxlen=8)
        """Those who came with another game."""
        self.probes: deque[tuple[int, DigestRequest | DigestReply]] = deque(maxlen=MAX_PROBES)
        self.newcomers: dict[int, Newcomer] = {}
        self._greeters: dict[int, bool] = {}
        """Who has claimed to lead, and whether we have answered. We follow the first."""
        self._claims: dict[int, bytes] = {}
        self._fetched_at = self._admitted_at = -math.inf
        self._heard_at = self._polled_at = clock()
        self._budget = float(FEED_BYTES_A_SECOND)

    @property
    def has_begun(self) -> bool:
        return self.match is not None and (
            self.match.is_playing or self.match.timeline.confirmed > 0
        )

    @property
    def is_abandoned(self) -> bool:
        """Whether this peer is not playing, and nobody is left who could let it."""
        if self.match and self.match.is_playing:
            return False
        silence = self.clock() - self._heard_at
        if self.transport.ended:
            return self.match is None or silence > 1
        if self.hosts or self._greeters:
            return self.has_begun and silence > 3 * PATIENCE_SECONDS
        return silence > (PATIENCE_SECONDS if self.offered else 6 * PATIENCE_SECONDS)

    def poll(self) -> None:
        events, now = self.transport.poll(), self.clock()
        if self.match is None and self.transport.seat is not None:
            self.match = Match(self.transport, self.transport.seat, self.clock)
        if (match := self.match) is None:
            return
        for event in events:
            if isinstance(event, SeatTaken):
                self.newcomers[event.seat] = Newcomer()
            elif isinstance(event, SeatLeft):
                self.newcomers.pop(event.seat, None)
                self._greeters.pop(event.seat, None)
                match.lose(event.seat)
            elif (message := messages.decode(event.data)) is not None:
                self._receive(match, event.seat, message)
        match.update()
        for seat in match.staying:
            self.newcomers.pop(seat, None)
        earned = (now - self._polled_at) * FEED_BYTES_A_SECOND
        self._budget, self._polled_at = min(self._budget + earned, FEED_BYTES_A_SECOND), now
        if self.hello is None:
            return
        if match.leader == match.seat or (self.hosts and not match.is_playing):
            self._lead(match, self.hello, now)
        elif not match.is_playing:
            self._follow(match, self.hello, now)

    def send(self, seat: int, message: Message) -> None:
        data = messages.encode(message)
        self._budget -= len(data) + MESSAGE_COST
        self.transport.send(seat, data, reliable=True)

    def all_agree(self, step: int) -> bool:
        """Whether the players have confirmed this step's hash, and the rest have its input."""
        match = self.match
        if match is None or not match.is_playing:
            return True
        fed = (
            it.fed for seat, it in self.newcomers.items() if it.hello and seat not in match.others
        )
        return min((*fed, *(it.agreed for it in match.others.values())), default=step) >= step

    def close(self) -> None:
        if self.match and self.match.is_playing:
            self.match.send(last_words=True)
        self.transport.close()

    def _receive(self, match: Match, seat: int, message: Message) -> None:
        newcomer, is_source = self.newcomers.get(seat), seat == next(iter(self._greeters), None)
        if isinstance(message, DigestRequest | DigestReply):
            if seat in match.others:
                self.probes.append((seat, message))
        elif isinstance(message, Fetch):
            if newcomer:
                newcomer.fetch = message
        elif isinstance(message, Hello):
            self._greet(match, seat, message)
        elif isinstance(message, Confirmed):
            if is_source and not match.is_playing:
                self._take(match, message)
        elif match.is_playing:
            match.receive(seat, message)
        elif isinstance(message, Roster) and is_source and self.hello:
            match.adopt(message)

    def _greet(self, match: Match, seat: int, hello: Hello) -> None:
        newcomer = self.newcomers.get(seat)
        if not (self.hosts or match.is_playing):
            if seat < self.transport.players and seat not in self._greeters:
                self._greeters[seat], self.offered = False, self.offered or hello
                self._heard_at = self.clock()
        elif newcomer and newcomer.greeted and not newcomer.answered and self.hello:
            newcomer.answered = True
            if is_same_game(self.hello, hello):
                newcomer.hello = hello
            else:
                self.strangers.append((seat, hello))

    def _lead(self, match: Match, hello: Hello, now: float) -> None:
        waiting = [(seat, it) for seat, it in self.newcomers.items() if seat not in match.others]
        for seat, newcomer in sorted(waiting, key=lambda it: it[1].fed_at):
            if self._budget <= 0:
                break
            if not newcomer.greeted:
                newcomer.greeted, newcomer.fed_at = True, now
                self.send(seat, hello)
            elif match.is_playing and newcomer.hello and now - newcomer.fed_at > FETCH_SECONDS / 2:
                self._feed(match, seat, newcomer, now)
        seats = range(self.transport.players)
        ready = {match.seat, *(seat for seat, it in waiting if it.hello)}
        if not match.is_playing and ready.issuperset(seats):
            match.announce(seats)

    def _feed(self, match: Match, seat: int, newcomer: Newcomer, now: float) -> None:
        fetch, timeline, players = newcomer.fetch, match.timeline, self.transport.players
        if fetch is None or fetch.after > timeline.confirmed:
            return
        first, last = fetch.after + 1, min(timeline.confirmed, fetch.after + MAX_RUN_STEPS)
        for player in range(players):
            last = timeline.run(player, first, last, FEED_RUN_BYTES).last
        self.send(
            seat, Confirmed([timeline.run(n, first, last) for n in range(players)], match.check)
        )
        newcomer.fetch, newcomer.fed_at, newcomer.fed = None, now, last
        # One who keeps holding the game up waits longer each time.
        pause = ADMIT_SECONDS + 3 * PATIENCE_SECONDS * max(match.timeouts[seat] - 1, 0)
        is_due = now - self._admitted_at > pause and last == timeline.confirmed
        if fetch.ready and seat < players and is_due:
            self._admitted_at = now
            match.announce([seat])

    def _follow(self, match: Match, hello: Hello, now: float) -> None:
        if len(self._greeters) > 1 and now - self._heard_at > PATIENCE_SECONDS:
            del self._greeters[next(iter(self._greeters))]
            self._heard_at = now
        if (source := next(iter(self._greeters), None)) is None:
            return
        if not self._greeters[source]:
            self._greeters[source] = True
            self.send(source, hello)
        behind = match.timeline.confirmed - match.step
        if now - self._fetched_at >= FETCH_SECONDS and behind < MAX_RUN_STEPS:
            self._fetched_at = now
            self.send(source, Fetch(match.timeline.confirmed, behind < CAUGHT_UP_STEPS))
        elif behind >= MAX_RUN_STEPS:
            self._heard_at = now
        for step in sorted(self._claims.keys() & match.checks.keys()):
            if self._claims.pop(step) != match.checks[step]:
                match.desync = match.desync or (source, step)

    def _take(self, match: Match, message: Confirmed) -> None:
        timeline, self._heard_at = match.timeline, self.clock()
        if len(message.runs) != len(timeline.known):
            return
        with suppress(ValueError):
            for seat, run in enumerate(message.runs):
                timeline.extend(seat, run, match.step + 3 * MAX_RUN_STEPS, roster=True)
        timeline.confirmed = min(timeline.known)
        self._claims[message.check[0]] = message.check[1]
        if len(self._claims) > CHECKS_KEPT:
            del self._claims[next(iter(self._claims))]


def differing_files(one: Hello, other: Hello) -> list[int]:
    """A file that only one has is no difference: it may be a screenshot, or a draft."""
    return [name for name, it in one.files.items() if other.files.get(name, it) != it]


def is_same_game(one: Hello, other: Hello) -> bool:
    return (one.version, one.state) == (other.version, other.state) and not differing_files(
        one, other
    )
