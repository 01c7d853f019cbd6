"""What the commands that play have in common: their flags, and the launch that those describe."""

import argparse
import contextlib
import os
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PIL import Image

from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.loop import LaunchFinished, run
from ecs_hyperview.app.online.request import NetOptions
from ecs_hyperview.app.outputs import check_output, image_format, say
from ecs_hyperview.app.playback import Playback, ReplayDiffersError
from ecs_hyperview.app.replay import Replay, label, read_replay
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.profiler.profile import Profile
from ecs_hyperview.tools.profiler.report import report

DIFFERS_STATUS = 1
PROFILED_STEPS = 600
MAX_LAG_MS = 2000


def add_play_flags(parser: argparse.ArgumentParser, *, replay: bool = True) -> None:
    """Adds the flags that `play` and `launch_game` read."""
    add = parser.add_argument_group("playing").add_argument
    add("--steps", type=step_count, metavar="N", help="take N steps without a window")
    add("--screenshot", type=Path, metavar="OUT.png", help="write a picture of the last step")
    add("--record", type=Path, metavar="OUT.gif", help="write an animation, 20 frames a second")
    add("--seed", type=int, metavar="N", help="seed the game's chance")
    add("--save-replay", type=Path, metavar="FILE", help="write the seed and the input")
    if replay:
        add("--replay", type=Path, metavar="FILE", help="take the seed and the input from a replay")
    add("--watch", action="store_true", help="take in the game's code and files as they are saved")
    add("--profile", action="store_true", help="print what takes the time, with no window")
    add("--fullscreen", action="store_true", help="start in full screen")
    add = parser.add_argument_group("playing online").add_argument
    add("--host", action="store_true", help="open a room, and print its invitation")
    add("--join", metavar="INVITATION", help="enter a room")
    add("--players", type=int, metavar="N", help="how many the host waits for, 2 to 8")
    add("--address", metavar="HOST[:PORT]", help="where the host listens; by default on the LAN")
    add("--relay", metavar="URL", help="host at a `hyperview relay`, and listen nowhere")
    add("--stun", metavar="URL", action="append", default=[], help="a STUN server to ask")
    add("--lag", type=float, default=0, metavar="MS", help="add this to the round trip")
    add("--loss", type=float, default=0, metavar="SHARE", help="lose this share of the packets")


def play(
    args: argparse.Namespace,
    build: Callable[[int], World],
    *,
    name: str,
    kind: str | None = None,
    pilot: Plugin | None = None,
    picture: Callable[[Any], Image.Image] | None = None,
    inputs: Iterable[Path] = (),
) -> int:
    """Plays `build(seed)` as the flags ask, and returns the exit status.

    `kind` is the command, if that is not `name`. `picture(scene)` draws the screenshot, if given.
    """
    game = Replay(kind=kind or name, name=label(name), seed=args.seed or 0)
    launch = Launch(recording=game, picture=picture)
    return launch_game(args, launch, lambda: run(build(game.seed), pilot=pilot), inputs)


def launch_game(
    args: argparse.Namespace, launch: Launch, start: Callable[[], object], inputs: Iterable[Path]
) -> int:
    """Calls `start`, which makes and runs scenes, under the flags. Returns the exit status.

    No flag may write over one of the `inputs`, the files that the game is made from.
    """
    _apply_outputs(args, launch, inputs)
    _apply_playback(args, launch)
    profile = Profile()
    if args.profile:
        launch.around_frame = profile.frame
        if args.steps is None:
            args.steps = launch.playback.replay.steps if launch.playback else PROFILED_STEPS
    launch.steps, launch.fullscreen = args.steps, args.fullscreen
    online = _apply_online(args, launch)
    if args.watch and args.steps is None:
        from ecs_hyperview.tools.reloading import Watcher

        launch.watcher = Watcher(start, is_script=launch.recording.kind == "script")
        start = launch.watcher.start
    # Many games draw from the `random` module itself. Seeding it lets those replay too.
    random.seed(launch.recording.seed)
    try:
        with launched(launch), online, contextlib.suppress(LaunchFinished):
            start()
        if launch.playback is not None:
            _report(launch, launch.playback)
    except ReplayDiffersError as difference:
        say(f"the replay does not match: {difference}")
        return DIFFERS_STATUS
    if args.profile:
        print(report(profile))
    return 0


def _apply_outputs(args: argparse.Namespace, launch: Launch, inputs: Iterable[Path]) -> None:
    used = [*inputs] if args.replay is None else [*inputs, args.replay]
    outputs = {
        "screenshot": args.screenshot,
        "record": args.record,
        "save_replay": args.save_replay,
    }
    for flag, path in outputs.items():
        if path is not None:
            check_output(path, used)
            used.append(path)
            # The game may change the working directory before the file is written.
            setattr(launch, flag, Path(os.path.abspath(path)))
    if args.screenshot is not None:
        image_format(args.screenshot)
    if args.record is not None and args.record.suffix.lower() != ".gif":
        raise HyperViewError(f"--record writes a GIF, so {str(args.record)!r} must end in .gif")


def _apply_playback(args: argparse.Namespace, launch: Launch) -> None:
    if args.replay is None:
        return
    replay, game = read_replay(args.replay), launch.recording
    if replay.kind != game.kind or (game.kind == "demo" and replay.name != game.name):
        raise HyperViewError(
            f"{str(args.replay)!r} is a replay of {_describe(replay)}, not of {_describe(game)}"
        )
    if args.seed not in (None, replay.seed):
        raise HyperViewError(f"this replay has its own seed, {replay.seed}; leave out --seed")
    game.seed = replay.seed
    launch.playback = Playback(replay)


def _apply_online(
    args: argparse.Namespace, launch: Launch
) -> contextlib.AbstractContextManager[None]:
    is_live = args.host or args.join is not None
    if args.host and args.join is not None:
        raise HyperViewError("give either --host or --join")
    if is_live and (args.replay or args.watch):
        raise HyperViewError("an online game cannot follow a replay, or be reloaded with --watch")
    if args.join is not None and (args.players, args.seed) != (None, None):
        raise HyperViewError("the host chooses --players and --seed; leave them out")
    if not (0 <= args.lag <= MAX_LAG_MS and 0 <= args.loss < 1):
        raise HyperViewError(f"--lag is from 0 to {MAX_LAG_MS}, and --loss a share such as 0.05")
    launch.net = NetOptions(
        players=2 if args.players is None else args.players,
        relay=args.relay,
        address=args.address,
        stun=args.stun,
        lag_seconds=args.lag / 1000,
        loss=args.loss,
    )
    starts = launch.playback.replay.online if launch.playback else []
    if not (is_live or (starts and starts[0].from_launch)):
        return contextlib.nullcontext()
    from ecs_hyperview.app.online.flags import online_from_launch

    return online_from_launch(launch, args.join)


def _report(launch: Launch, playback: Playback) -> None:
    replay, steps = playback.replay, launch.recording.steps
    if playback.checking and not launch.closed_by_player:
        if steps < launch.last_step:
            raise ReplayDiffersError(f"the game ended at step {steps}, not at {replay.steps}")
        if replay.error is not None and steps == replay.steps:
            say(f"the recording ended in {replay.error!r}, which did not happen this time")
    print(playback.summary(steps))


def _describe(game: Replay) -> str:
    return f"the {game.kind}" if game.kind == game.name else f"the {game.kind} {game.name!r}"


def step_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)
