"""How the command line reaches a game that simply calls `Scene(...).run()`."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image

from ecs_hyperview.app.gif import Gif
from ecs_hyperview.app.held_files import HeldFiles
from ecs_hyperview.app.online.request import NetOptions, OnlineRequest
from ecs_hyperview.app.playback import Playback
from ecs_hyperview.app.redaction import Redaction
from ecs_hyperview.app.replay import Replay
from ecs_hyperview.core.sharing import shared_play

MAX_RECORDED_SEEDS = 10_000
"""Scenes after this many get, in a replay, the seed that the game asks for."""


@dataclass(slots=True, kw_only=True)
class Launch:
    """What was asked of one command. It spans every call of `run` that the game makes."""

    recording: Replay = field(default_factory=Replay)
    """The input so far. It is always kept, since a crash must be able to write it."""
    held: HeldFiles = field(default_factory=HeldFiles)
    """The `files` of the recording."""
    playback: Playback | None = None
    """A recording to follow in place of the player."""
    steps: int | None = None
    """Play this many steps in all, without a window."""
    screenshot: Path | None = None
    picture: Callable[[Any], Image.Image] | None = None
    """Draws the screenshot in place of the renderer."""
    record: Path | None = None
    gif: Gif = field(default_factory=Gif)
    save_replay: Path | None = None
    watcher: Any = None
    """Under `--watch`, the Watcher of the tools, which hears of each new scene."""
    around_frame: Callable[[], contextlib.AbstractContextManager[object]] | None = None
    """Under `--profile`, encloses each step that is taken with no window."""
    fullscreen: bool = False
    first_seed: int | None = None
    """Replaces the first scene's seed. Later scenes' seeds move by the same amount."""
    seed_shift: int = 0
    has_played: bool = False
    closed_by_player: bool = False
    redaction: Redaction = field(default_factory=Redaction)
    """What a crash file must leave out of the recording."""
    driver: Callable[[Any, Any], None] | None = None
    """If set, `run` calls this with its scene and its pilot, and does nothing else."""
    net: NetOptions = field(default_factory=NetOptions)
    online_request: OnlineRequest | None = None
    """That of `--host` or `--join`, until the loop takes it up."""
    is_online: bool = False
    commanded: bool = True
    """Whether the `hyperview` command started the game."""

    def __post_init__(self) -> None:
        self.recording.files = self.held

    def afresh(self) -> "Launch":
        """One for a run of its own, which needs nothing of this one but how its scenes began."""
        old = self.recording
        reads = [read._replace(step=0) for read in old.reads]
        new = Replay(scene_seeds=old.scene_seeds, reads=reads)
        return Launch(
            recording=new, held=self.held, redaction=self.redaction.afresh(), commanded=False
        )

    @property
    def last_step(self) -> float:
        """The step after which nothing more is played; infinite if the player decides."""
        limits = (self.steps, self.playback.replay.steps if self.playback else None)
        return min((limit for limit in limits if limit is not None), default=math.inf)


LAUNCH: ContextVar[Launch] = ContextVar("launch")
_plain_launch = functools.cache(lambda: Launch(commanded=False))
"""Gives the one for a game that was started by `python game.py`."""


def current_launch() -> Launch:
    return LAUNCH.get(None) or _plain_launch()


def is_commanded() -> bool:
    """Whether the `hyperview` command started this game."""
    return current_launch().commanded


@contextlib.contextmanager
def launched(launch: Launch) -> Iterator[None]:
    """Applies `launch` to the scenes that are made and run in the block."""
    token = LAUNCH.set(launch)
    try:
        yield
    finally:
        LAUNCH.reset(token)


def choose_seed(seed: int) -> int:
    """Returns the seed for a new scene that asks for `seed`, and notes it for a replay."""
    launch = current_launch()
    seeds = launch.recording.scene_seeds
    if type(seed) is not int:
        return seed
    if (shared := shared_play()) and shared.seeds:
        seed = shared.seeds.popleft()
    elif launch.playback is not None and len(seeds) < len(launch.playback.replay.scene_seeds):
        seed = launch.playback.replay.scene_seeds[len(seeds)]
    elif launch.first_seed is not None:
        if not seeds:
            launch.seed_shift = launch.first_seed - seed
        seed += launch.seed_shift
    if len(seeds) < MAX_RECORDED_SEEDS:
        seeds.append(seed)
    return seed
