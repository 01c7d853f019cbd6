"""One call of `run`: takes the steps, and records or replays them. It needs no window."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from PIL import Image

from ecs_hyperview.app.gif import STEPS_PER_FRAME
from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.layers import MAX_FRAME_SECONDS, Layers
from ecs_hyperview.app.playback import ReplayDiffersError, short_hash
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.sharing import SharedPlay, StepEffects, sharing
from ecs_hyperview.core.world import HandedOver, World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.memory import RewindState
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.render import capture, remember

if TYPE_CHECKING:
    from ecs_hyperview.app.online.play import OnlinePlay

HASH_BUDGET_SECONDS = 0.004
"""What hashing may add to an average step in a window. A large scene is hashed less often."""
MAX_HASH_INTERVAL_STEPS = 60
STEPPING_SECONDS = 1 / 30
"""About the longest that the steps of one frame may take."""


class Session:
    """Steps a stack of scenes on behalf of a launch."""

    def __init__(self, layers: Layers, launch: Launch) -> None:
        self.layers = layers
        self.launch = launch
        self.recording = launch.recording
        self.playback = launch.playback
        self.hash_budget_seconds = math.inf
        self.last_step = launch.last_step
        self.clock: Callable[[], float] | None = None
        """The real time, where a player is waiting."""
        self._stepped_at, self._step_cost = math.inf, 0.0
        self.around_step: Callable[[], AbstractContextManager[object]] = nullcontext
        """Encloses each step of a frame."""
        self.after_rewind: Callable[[int], object] = lambda step: None
        self.online: OnlinePlay | None = None
        """While it is set, that takes the steps, and nothing else may change the game."""
        self.shared: SharedPlay | None = None
        """Set in the replay of an online game."""
        self._pilot: Plugin | None = None
        self._next_hash = 0
        self._unhashed: World | None = None
        if self.playback is not None:
            stops = self.playback.replay.stops[len(self.recording.stops) :]
            self.last_step = min([self.last_step, *stops[:1]])

    @property
    def finished(self) -> bool:
        if self.online is not None:
            return self.online.finished or self.launch.closed_by_player
        return self.layers.stopped or self.recording.steps >= self.last_step

    def use_pilot(self, pilot: Plugin) -> None:
        self._pilot = pilot
        self.layers.use(pilot)

    def follow_request(self, *, drawn: bool) -> None:
        """Goes online, if that has been asked for."""
        request = self.launch.online_request or self.layers.online_request
        self.launch.online_request = self.layers.online_request = None
        if request is not None and self.playback is not None:
            from ecs_hyperview.app.online.start import replay_request

            replay_request(self, self.playback.replay, request)
        elif request is not None and self.online is None:
            from ecs_hyperview.app.online.play import OnlinePlay

            self.online = OnlinePlay(self, request, drawn)

    def go_offline(self) -> None:
        online, self.online = self.online, None
        if online is not None:
            online.close()

    def switch_to(self, layers: Layers) -> None:
        """Goes on with another stack, which takes over the speaker and the pilot."""
        old, self.layers = self.layers, layers
        if layers is not old:
            old.running, layers.running = False, True
            layers.focus().emit(HandedOver(old.focused, for_good=True))
            if self._pilot is not None:
                layers.use(self._pilot)

    def stop_after(self, steps: int) -> None:
        self.last_step = min(self.last_step, self.recording.steps + steps)

    def begin(self) -> None:
        if not self.recording.stops:
            self._note_state(self.layers.focus())
            self._repeat_authors_changes(0)

    def take(
        self, steps: int, *, drawn: bool = False, after_each: Callable[[], None] | None = None
    ) -> None:
        """Takes a frame's steps, or fewer if the session ends. A `drawn` frame blends the last.

        With a `clock`, it gives up the steps that would keep the player waiting: the game then
        runs slower than it should, but goes on drawing and reading its input.
        """
        clock = self.clock or float
        start = clock()
        # Where drawing is slow, the steps may take as long, or the game could not keep its pace.
        budget = min(max(STEPPING_SECONDS, start - self._stepped_at), MAX_FRAME_SECONDS)
        for done in range(steps):
            if self.finished or self.layers.online_request:
                break
            before = clock()
            is_last = done == steps - 1 or before - start + self._step_cost > budget
            if drawn and is_last:
                remember(self.layers.top)
            with self.around_step():
                self.step()
            if after_each:
                after_each()
            self._step_cost = clock() - before
            if is_last:
                break
        self._stepped_at = clock()

    def step(self) -> None:
        scene, step = self.layers.focus(), self.recording.steps + 1
        if self.playback is not None:
            self.playback.dictate(scene, step)
        if self.shared is None:
            self.play_step(scene)
        else:
            self.shared.effects = StepEffects()
            with sharing(self.shared):
                self.play_step(scene)
                self.layers.focus()
        self._note_state(scene)
        self._repeat_authors_changes(step)

    def play_step(self, scene: World) -> None:
        """Steps the scene that has the focus, and records its input."""
        self.recording.steps = step = self.recording.steps + 1
        devices = scene.resource(Input).devices
        devices.consumed, self._unhashed = [], None
        self.launch.redaction.before_step(scene)
        try:
            self.layers.step()
        finally:
            if devices.consumed:
                self.recording.input[step] = devices.consumed
                self.launch.redaction.after_step(scene, step)

    def end(self) -> None:
        """Hashes the last step, if the budget passed it over."""
        if self._unhashed is not None:
            self.recording.hashes[self.recording.steps] = short_hash(self._unhashed)
            self._unhashed = None

    def rewind(self, step: int, snapshot: RewindState) -> None:
        """Restores the top scene as it was after `step`.

        A recording keeps the rewind as one more thing that the player did. A replay goes back.
        """
        if self.playback is None:
            self._restore(step, snapshot)
        else:
            snapshot.restore()
            self.playback.seek(self.layers.top, step)
            self.recording.cut(step)
            self._unhashed = None
        self.after_rewind(step)

    def edit(self, edit: list[Any], is_right: Callable[[], bool] = lambda: True) -> None:
        """Changes the top scene between steps, and records that. Raises EditError."""
        from ecs_hyperview.app.edits.applying import EditError, apply_edit  # On first use.

        if self.online is not None:
            raise EditError("an online game cannot be edited")
        self.end()
        apply_edit(self.layers.top, edit)
        if not is_right():
            raise EditError("it changes what a save leaves out")
        step, recording = self.recording.steps, self.recording
        recording.edits.setdefault(step, []).append([len(recording.rewinds.get(step, ())), *edit])

    def picture(self) -> Image.Image:
        """What a window would show now."""
        *below, top = self.layers.drawn()
        return capture(top, below=below)

    def _repeat_authors_changes(self, step: int) -> None:
        """The rewinds and the edits that a replay holds after this step, in their order."""
        if self.playback is None:
            return
        rewinds, done = self.playback.rewinds_after(self.layers.top, step), 0
        for due, *edit in self.playback.replay.edits.get(step, ()):
            for rewind in rewinds[done:due]:
                self._restore(*rewind)
            done = max(done, due)
            try:
                self.edit(edit)
            except HyperViewError as error:
                raise ReplayDiffersError(f"an edit after step {step} fails: {error}") from None
        for rewind in rewinds[done:]:
            self._restore(*rewind)

    def _restore(self, step: int, snapshot: RewindState) -> None:
        self.end()
        snapshot.restore()
        self.recording.rewinds.setdefault(self.recording.steps, []).append(step)

    def _note_state(self, scene: World) -> None:
        step = self.recording.steps
        if self.launch.record is not None and step % STEPS_PER_FRAME == 0:
            self.launch.gif.add(self.picture())
        if self.playback is not None:
            self.playback.check(scene, step)
        if self.launch.save_replay is None:
            return
        if step < self._next_hash:
            self._unhashed = scene
            return
        start = time.perf_counter()
        self.recording.hashes[step] = short_hash(scene)
        interval = math.ceil((time.perf_counter() - start) / self.hash_budget_seconds)
        self._next_hash = step + min(interval, MAX_HASH_INTERVAL_STEPS)
