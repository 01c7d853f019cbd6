"""Rollback, as in GGPO: steps on a prediction, and goes back when that proves wrong."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ecs_hyperview.app.online.smoothing import corrected
from ecs_hyperview.app.playback import short_hash
from ecs_hyperview.app.rollback import StackSnapshot
from ecs_hyperview.app.session import Session
from ecs_hyperview.app.stack import SceneStack
from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.core.sharing import SharedPlay, StepEffects, sharing
from ecs_hyperview.systems.audio import Audio, AudioMemento, settle_audio
from ecs_hyperview.systems.input import Input, Rumble, Signal
from ecs_hyperview.systems.net import MAX_UNCONFIRMED, NEVER, Match, signals_of
from ecs_hyperview.systems.render import remember
from ecs_hyperview.systems.translation import Language

HASH_STEPS = 8
"""The state is hashed and compared after every so many."""
KEPT_STEPS = 2 * MAX_UNCONFIRMED + 4 * HASH_STEPS
"""For long enough that a desync can be traced to its first step."""


@dataclass(slots=True)
class PlayedStep:
    """All that is needed to go on from after one step, and what that step did."""

    snapshot: StackSnapshot | None
    """None where there can be no going back: in catching up, and after an error."""
    audio: list[AudioMemento]
    chance: Any
    files: dict[str, bytes]
    scenes_made: int
    effects: StepEffects
    digest: str = ""


class RollbackStepper:
    """Steps count from the start of the online game."""

    def __init__(self, session: Session, shared: SharedPlay, match: Match) -> None:
        self.session, self.shared, self.match = session, shared, match
        self.settled = 0
        """The last step that is confirmed and played, and has had its effects."""
        self.rumbles: list[Rumble] = []
        """For this player's pads."""
        self.on_copy: Callable[[str], object] = lambda _: None
        self._layers, self._timeline = session.layers, match.timeline
        self._base = session.recording.steps
        self._error: Exception | None = None
        """Raised by the latest step. It counts only if that is confirmed."""
        self.played = {0: self._note(shared.effects, random.getstate(), True)}
        self._run_deferred(shared.effects)

    @property
    def is_at_end(self) -> bool:
        """Whether the latest step is the game's last, unless it is taken back."""
        at_limit = self._base + self.match.step >= self.session.last_step
        return self._layers.stopped or at_limit or self._error is not None

    @property
    def is_lockstep(self) -> bool:
        """Box2D's state cannot be restored exactly, so no prediction starts from one."""
        return any(RigidBody in layer.scene.component_types() for layer in self._layers.items)

    @property
    def can_step(self) -> bool:
        match = self.match
        if self.is_at_end:
            return False
        if match.step < self._timeline.confirmed:
            return True
        return match.is_playing and match.step < match.horizon and not self.is_lockstep

    def advance(self, *, drawn: bool = False) -> list[Signal]:
        """Plays the next step, and returns what a pilot supplied in it."""
        session, shared, layers = self.session, self.shared, self._layers
        step = self.match.step = self.match.step + 1
        effects = shared.effects = StepEffects()
        shared.actor = None
        random.setstate(self.played[step - 1].chance)
        if drawn:
            remember(layers.top)
        with sharing(shared):
            scene = layers.focus()
            keys = scene.resource(Input)
            signals = keys.devices.notices + keys.devices.queue
            for seat, data in self._timeline.row(step):
                signals += signals_of(seat, data, keys)
            keys.devices.dictated = signals
            try:
                session.play_step(scene)
                layers.focus()
            except Exception as error:
                self._error = error
                for it in (scene, *(layer.scene for layer in layers.items)):
                    it.resource(Input).devices.dictated = None
        self._take_effects(keys)
        is_needed = self._error is None and (self.match.is_playing or not shared.catching_up)
        played = self.played[step] = self._note(effects, random.getstate(), is_needed)
        if self._error is None and (step % HASH_STEPS == 0 or self.is_at_end):
            played.digest = short_hash(scene)
        return effects.supplied

    def correct(self, *, drawn: bool = False) -> None:
        """Plays again from the first step whose input was mispredicted, if there is one."""
        first, self._timeline.changed, last = self._timeline.changed, NEVER, self.match.step
        if first > last:
            return
        shared, heard = self.shared, self._audios()
        voices = [voice for audio in heard for voice in audio.voices()]
        for step in range(first, last + 1):
            for key, effect in self.played[step].effects.begun:
                shared.unrepeated.setdefault(key, []).append(effect)
        with corrected(self._layers, drawn):
            self.go_back(first - 1)
            while self.match.step < last and self.can_step:
                self.advance(drawn=drawn and self.match.step == last - 1)
        unrepeated = [effect for left in shared.unrepeated.values() for effect in left]
        shared.unrepeated = {}
        if any(isinstance(it, Rumble) for it in unrepeated):
            self.rumbles.insert(0, Rumble(None, 0.0, 0.0))
        settle_audio(self._audios(), voices, unrepeated)

    def go_back(self, step: int) -> None:
        played, recording = self.played[step], self.session.recording
        for later in range(step + 1, self.match.step + 1):
            self.played.pop(later, None)
            recording.input.pop(self._base + later, None)
        self.match.step, recording.steps, self._error = step, self._base + step, None
        del recording.scene_seeds[played.scenes_made :]
        self.shared.files.written = played.files
        language = self._layers.top.find_resource(Language)
        self.restore(step)
        for memento in played.audio:
            memento.restore()
        if language is not self._layers.top.find_resource(Language) and language is not None:
            self._layers.top.resource(SceneStack).add_resource(language)

    def restore(self, step: int) -> None:
        snapshot = self.played[step].snapshot
        assert snapshot is not None
        with sharing(self.shared):
            snapshot.restore()

    def settle(self) -> None:
        """Does for good what the confirmed steps did. Raises the error that one of them raised."""
        match = self.match
        while self.settled < min(match.step, self._timeline.confirmed):
            step = self.settled = self.settled + 1
            played = self.played[step]
            self.played.pop(step - KEPT_STEPS, None)
            self._run_deferred(played.effects)
            if played.digest:
                self.session.recording.hashes[self._base + step] = played.digest
                match.add_check(step, bytes.fromhex(played.digest))
        if self._error is not None and self.settled == match.step:
            raise self._error

    def forget_predictions(self) -> None:
        """Leaves the confirmed game, as a run must at its end."""
        if self.match.step > self.settled:
            stopped = self._layers.stopped
            self.go_back(self.settled)
            self._layers.stopped = stopped

    def _note(self, effects: StepEffects, chance: Any, restorable: bool) -> PlayedStep:
        return PlayedStep(
            StackSnapshot(self._layers) if restorable else None,
            [AudioMemento(audio) for audio in self._audios()] if restorable else [],
            chance,
            self.shared.files.written,
            len(self.session.recording.scene_seeds),
            effects,
        )

    def _audios(self) -> list[Audio]:
        return [layer.scene.resource(Audio) for layer in self._layers.items]

    def _take_effects(self, keys: Input) -> None:
        shared, rumbles = self.shared, keys.devices.rumbles
        while rumbles:
            rumble = rumbles.popleft()
            if rumble.player in (None, shared.seat) and shared.once(rumble, rumble) is None:
                self.rumbles += [] if shared.catching_up else [rumble._replace(player=None)]
        if (copied := keys.copied) is not None:
            keys.copied = None
            if shared.actor == shared.seat:
                shared.when_confirmed(lambda: self.on_copy(copied))

    def _run_deferred(self, effects: StepEffects) -> None:
        while effects.deferred:
            effects.deferred.pop(0)()
