"""The replay that an exception leaves."""

import sys
import zlib
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ecs_hyperview.app.game_files import UNREADABLE, make_folder
from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.layers import Layers
from ecs_hyperview.app.outputs import say, write_file
from ecs_hyperview.app.replay import Replay, encode, label
from ecs_hyperview.backends.console import shell_command
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.systems.options import FILE_NAME, Options, player_folder, without_typed_text

MAX_CRASH_FILES = 20
"""Of one game. The oldest give way."""


def keep_crash_replay(launch: Launch, layers: Layers, error: BaseException) -> None:
    """Writes the replay that was asked for, or else a crash file. It never hides `error`."""
    recording = launch.recording
    recording.stops.append(recording.steps)
    if launch.playback is not None:
        return
    name, kind = recording.name or label(Path(sys.argv[0]).name), type(error).__name__
    try:
        if (path := launch.save_replay) is not None:
            write_file(path, encode(replace(recording, name=name, error=label(f"{kind}: {error}"))))
        else:
            # The exception's message may quote what was typed.
            evidence = replace(launch.redaction.apply(recording), name=name, error=label(kind))
            _mask_options(evidence)
            path = _next_path(_folder(launch, layers))
            write_file(path, encode(evidence), private=True)
    except Exception as failure:
        say(f"no replay of the failure was kept: {failure}")
        return
    if not isinstance(error, HyperViewError):  # Its one line says all that is needed.
        script = [sys.argv[0]] if recording.kind == "script" else []
        command = shell_command(["hyperview", "replay", str(path), *script])
        say(f"the game failed at step {recording.steps}; to see it again: {command}")


def game_name(launch: Launch) -> str:
    """The name of the demo, or of the script without its extension."""
    return Path(launch.recording.name or sys.argv[0]).stem.strip("-_. ") or "game"


def _mask_options(evidence: Replay) -> None:
    """They may hold what an earlier run's player typed."""
    evidence.files = files = list(evidence.files)
    for place in {read.file for read in evidence.reads if read.name == FILE_NAME}:
        if place is not None and (data := zlib.decompress(files[place])) != UNREADABLE:
            files[place] = zlib.compress(without_typed_text(data))


def _folder(launch: Launch, layers: Layers) -> Path:
    """That of the options, or else of a game that is called as its first scene or its script is."""
    if options := layers.top.find_resource(Options):
        return options.path.parent
    if (title := layers.items[0].scene.resource(Settings).title) != Settings().title:
        with suppress(ValueError):
            return player_folder(title)
    return player_folder(game_name(launch))


def _next_path(folder: Path) -> Path:
    make_folder(folder)
    for old in sorted(folder.glob("crash-????????-??????-??????.json"))[: 1 - MAX_CRASH_FILES]:
        old.unlink(missing_ok=True)
    return folder / f"crash-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.json"
