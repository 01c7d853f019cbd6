"""An online game from frame to frame: waiting for the others, playing, and leaving."""

import random
import time
from collections.abc import Callable
from typing import Any

from ecs_hyperview.app.gif import STEPS_PER_FRAME
from ecs_hyperview.app.layers import MAX_FRAME_SECONDS, Layers
from ecs_hyperview.app.online import greeting
from ecs_hyperview.app.online.diagnosis import Diagnosis
from ecs_hyperview.app.online.fingerprint import fingerprint
from ecs_hyperview.app.online.lobby import Lobby
from ecs_hyperview.app.online.private import PrivateScene
from ecs_hyperview.app.online.request import CannotPlayError, OnlineRequest
from ecs_hyperview.app.online.smoothing import Corrections
from ecs_hyperview.app.online.start import build_shared, make_common, new_shared_play
from ecs_hyperview.app.online.stepping import RollbackStepper
from ecs_hyperview.app.outputs import say
from ecs_hyperview.app.replay import OnlineStart
from ecs_hyperview.app.session import Session
from ecs_hyperview.components.rich import TextLike, joined, tr
from ecs_hyperview.core.sharing import SharedPlay
from ecs_hyperview.core.world import STEP_SECONDS
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.systems import ui
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.net import (
    CAUGHT_UP_STEPS,
    LEFT,
    RETURNED,
    Match,
    OwnControls,
    Party,
    is_same_game,
)

DELAY = 1
"""Steps by which one's own input is held back. Each makes every rollback a step shorter."""
CATCH_UP_SECONDS = 0.03
"""Of each frame."""
WATCHED_STEPS = 15
"""What a spectator keeps in hand, since the input comes in batches."""
LINGER_SECONDS = 3.0
"""At the end, for the others to confirm the last step."""
NOTICE_SECONDS = 4.0
STALL_NOTICE_SECONDS = 0.5


class OnlinePlay:
    def __init__(self, session: Session, request: OnlineRequest, drawn: bool) -> None:
        self.session, self.request, self.party = session, request, request.party
        self.private = PrivateScene(session.layers)
        self.stepper: RollbackStepper | None = None
        self.finished = False
        self.frames = self.stalls = 0
        """Of play, and those of them in which a step had to wait."""
        self.drawn = drawn
        self._game: tuple[Layers, SharedPlay, int] | None = None
        self._files: dict[str, int] = {}
        self._scenes_made = 0 if request.shared else len(session.recording.scene_seeds)
        self._controls = OwnControls(0)
        self._diagnosis: Diagnosis | None = None
        self.failure: HyperViewError | None = None
        """What has ended the game, while the player is reading it."""
        self._is_invited = request.shared is not None or bool(self.party and self.party.match)
        self._lingered = self._waited = self._idle = self._notice_left = 0.0
        self._notice: TextLike = ""
        self._paced_at = time.perf_counter()
        self._lobby = Lobby(self) if request.party is None else None

    def pace(self) -> float:
        """Sleeps until a frame is due, as a window's refresh would. Returns the seconds passed."""
        time.sleep(max(self._paced_at + STEP_SECONDS - time.perf_counter(), 0))
        before, self._paced_at = self._paced_at, time.perf_counter()
        return self._paced_at - before

    def frame(self, seconds: float) -> None:
        was_open = self.private.is_open
        signals = self.private.step()
        if self.failure is not None:
            self.finished = not self.private.is_open
            return
        if (party := self.party) is None:
            self._idle += seconds
            steps_left = self.session.last_step - self.session.recording.steps
            self.finished = self._idle >= steps_left * STEP_SECONDS
            return
        party.poll()
        if self.stepper is None:
            self._wait(party)
        if (stepper := self.stepper) is None:
            return
        if was_open or self.private.is_open:
            self._controls.let_go()
            signals = []
        self._controls.hear(signals, *self._listeners())
        self._play(party, stepper, stepper.match, seconds)

    def leave(self) -> None:
        """Leaves the room. Before play has begun, another may be entered."""
        if self.party is not None:
            self.party.close()
        if self.stepper is None:
            del self.session.recording.scene_seeds[self._scenes_made :]
        self.party, self._game, self._is_invited = None, None, False

    def close(self) -> None:
        """The run is over."""
        if self.party is not None:
            self.party.close()
        if self.stepper is not None and self._diagnosis is None:
            self.stepper.forget_predictions()
        if self.stepper is None:
            # The game has not seen the release of the key that opened the lobby.
            devices = self.session.layers.focus().resource(Input).devices
            for control in devices.levels:
                devices.set_level(control, 0)
        if self.failure is not None:
            raise self.failure

    def _wait(self, party: Party) -> None:
        match = party.match
        if party.is_abandoned:
            return self._give_up(greeting.why_abandoned(party))
        if match is None:
            return None
        if party.hosts and not self._is_invited:
            self._is_invited = True
            greeting.print_invitation(party)
        if party.hello is None and (party.hosts or party.offered):
            self._prepare(party, match)
            party.poll()  # Which tells the other what this game is.
        if (hello := party.hello) is None or self._game is None:
            return None
        if party.offered and not is_same_game(hello, party.offered):
            reason = greeting.difference(hello, party.offered, self._files)
            return self._give_up(f"cannot join: the host {reason}")
        self._report_strangers(party)
        if party.has_begun:
            self._begin(match, *self._game)
        elif self._lobby is None:
            invitation = greeting.invitation_of(party)
            waiting = tr("Waiting for the other players")
            self.private.tell(joined("\n", [waiting, invitation]))
        return None

    def _prepare(self, party: Party, match: Match) -> None:
        session, request = self.session, self.request
        launch, layers, players = session.launch, session.layers, party.transport.players
        shared = request.shared or new_shared_play(players, match.seat)
        seed = launch.recording.seed
        if request.shared is None and party.offered:
            seed = greeting.take_seeds(party.offered, launch, shared)
        elif not launch.commanded:
            seed = random.SystemRandom().getrandbits(31)
        if request.build is not None:
            layers = build_shared(shared, request.build, seed, layers)
        self._game, self._files = (layers, shared, seed), fingerprint(layers)
        seeds = launch.recording.scene_seeds[self._scenes_made :]
        party.hello = greeting.describe(layers, launch, seed, seeds, self._files)

    def _begin(self, match: Match, layers: Layers, shared: SharedPlay, seed: int) -> None:
        session, is_whole = self.session, self.request.shared is not None
        if self._lobby is not None:
            self._lobby.close()
        session.switch_to(layers)
        session.launch.is_online = True
        make_common(layers, shared, seed)
        start = OnlineStart(session.recording.steps, shared.players, seed, is_whole)
        session.recording.online.append(start)
        shared.open_privately = lambda screen: self._open(shared, screen)
        self.private.keys.devices.preferences = layers.top.resource(Input).devices.preferences
        self._controls = OwnControls(match.seat)
        self.stepper = RollbackStepper(session, shared, match)
        self.stepper.on_copy = self.private.keys.copy
        is_player = match.seat < shared.players
        self._announce(
            tr("You are player {n}", n=match.seat + 1) if is_player else tr("You are watching")
        )

    def _open(self, shared: SharedPlay, screen: Callable[[Any], object]) -> None:
        if self.drawn and not shared.catching_up:
            self.private.open(self.session.layers, screen)

    def _listeners(self) -> tuple[Input, Input, bool]:
        top = self.session.layers.top
        return top.resource(Input), self.private.keys, ui.active(top) is not None

    def _play(self, party: Party, stepper: RollbackStepper, match: Match, seconds: float) -> None:
        if self._diagnosis is None and (match.desync or party.probes):
            seat, step = match.desync or (party.probes[0][0], stepper.settled)
            stepper.forget_predictions()
            self._diagnosis = Diagnosis(party, stepper, seat, step)
        if self._diagnosis is not None:
            if (report := self._diagnosis.poll()) is not None:
                self._fail(report)
            return
        if match.was_dropped:
            advice = "join again with the same invitation"
            self._fail(HyperViewError(f"the others waited too long, and went on; {advice}"))
            return
        self._report_strangers(party)
        settled = stepper.settled
        stepper.correct(drawn=self.drawn)
        self._take_steps(stepper, match, min(seconds, MAX_FRAME_SECONDS))
        stepper.settle()
        if match.is_playing:
            match.send()
        self._show(stepper, match, range(settled + 1, stepper.settled + 1), seconds)
        if stepper.is_at_end and stepper.settled == match.step:
            self._lingered += seconds
            is_agreed = party.all_agree(match.step)
            self.finished = is_agreed or self._lingered > LINGER_SECONDS
        elif party.is_abandoned and match.step == match.timeline.confirmed:
            say(greeting.why_abandoned(party))
            self.finished = True

    def _take_steps(self, stepper: RollbackStepper, match: Match, seconds: float) -> None:
        timeline, shared, played = match.timeline, stepper.shared, 0
        spare = timeline.confirmed - match.step
        shared.catching_up = spare > CAUGHT_UP_STEPS and match.step >= match.joined_at
        shared.catching_up &= not match.is_playing
        if shared.catching_up or match.step < match.joined_at - DELAY:
            until, goal = (
                time.perf_counter() + CATCH_UP_SECONDS,
                max(
                    match.joined_at - DELAY,
                    0 if match.is_playing else timeline.confirmed - WATCHED_STEPS,
                ),
            )
            while match.step < goal and stepper.can_step and time.perf_counter() < until:
                stepper.advance()
                stepper.settle()
                played += 1
        speed = match.speed if match.is_playing else 1 + (spare - WATCHED_STEPS) / 100
        due = self.session.layers.steps_for(seconds, min(max(speed, 0.5), 1.5))
        is_stalled = False
        for left in reversed(range(due)):
            self._add_input(stepper, match)
            if is_stalled := not stepper.can_step:
                break
            self._controls.supply(
                stepper.advance(drawn=self.drawn and not left), *self._listeners()
            )
            played += 1
            if self.session.launch.record and match.step % STEPS_PER_FRAME == 0:
                self.session.launch.gif.add(self.session.picture())
        if stepper.is_at_end:
            is_stalled = timeline.confirmed < match.step
        else:
            self.frames, self.stalls = self.frames + 1, self.stalls + is_stalled
        if due:
            self._waited = self._waited + seconds if is_stalled and not played else 0.0
        match.note_frame(played, seconds if self._waited else 0.0)

    def _add_input(self, stepper: RollbackStepper, match: Match) -> None:
        delay = match.lockstep_delay if stepper.is_lockstep else DELAY
        while match.is_playing and match.timeline.known[match.seat] <= match.step + delay:
            match.add_input(self._controls.take())

    def _show(self, stepper: RollbackStepper, match: Match, settled: range, seconds: float) -> None:
        top, keys = self.session.layers.top, self.private.keys
        for seat, data in (entry for step in settled for entry in match.timeline.row(step)):
            if data == LEFT:
                self._announce(tr("Player {n} has left", n=seat + 1))
            elif data == RETURNED:
                self._announce(tr("Player {n} is back", n=seat + 1))
        keys.devices.rumbles += stepper.rumbles
        stepper.rumbles.clear()
        if not self.drawn:
            return
        if not self.private.is_open:
            keys.typing = top.resource(Input).typing
        if corrections := top.find_resource(Corrections):
            corrections.fade(seconds)
        self._notice_left -= seconds
        if stepper.shared.catching_up:
            self.private.tell(tr("Catching up"))
        elif self._waited > STALL_NOTICE_SECONDS:
            self.private.tell(tr("Waiting for the other players"))
        else:
            self.private.tell(self._notice if self._notice_left > 0 else "")

    def _announce(self, notice: TextLike) -> None:
        self._notice, self._notice_left = notice, NOTICE_SECONDS

    def _report_strangers(self, party: Party) -> None:
        while party.strangers and party.hello:
            seat, hello = party.strangers.popleft()
            reason = f"someone who joined {greeting.difference(party.hello, hello, self._files)}"
            if (
                not (party.has_begun or self.drawn or self._lobby)
                and seat < party.transport.players
            ):
                party.close()
                raise CannotPlayError(f"cannot play: {reason}")
            say(reason)
            if self._lobby is not None and not party.has_begun:
                self._lobby.warn(reason)

    def _give_up(self, reason: str) -> None:
        if self._lobby is None:
            self._fail(CannotPlayError(reason))
        else:
            self.leave()
            self._lobby.start_over(reason)

    def _fail(self, error: HyperViewError) -> None:
        """A player reads why, and then the run ends."""
        if self.party is not None:
            self.party.close()
        if not self.drawn:
            raise error
        self.failure, scene = error, self.private.scene
        self.private.tell("")
        reason = ui.label(str(error), width=scene.size[0] * 0.8)
        ui.menu(scene, reason, ui.back(tr("Quit")), overlay=True)
