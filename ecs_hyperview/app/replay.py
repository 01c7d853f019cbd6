"""The replay file: the seeds and the input of a run, as versioned JSON. See docs/replays.md."""

import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.text import decode_json, read_bytes
from ecs_hyperview.systems.input import (
    ACTION_PREFIX,
    BACK,
    CONTROLS,
    GONE,
    MAX_COORDINATE,
    MAX_PASTE,
    MAX_PLAYERS,
    POINTER_SIGNALS,
    Signal,
    owner,
)

FORMAT = "hyperview-replay"
VERSION = 3
SOLVER = 3
"""Rises with each change to the framework that gives the same game other hashes."""
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda document: document | {"solver": 1, "reads": [], "files": []},
    2: lambda document: document | {"online": [], "edits": {}},
}
"""`MIGRATIONS[n]` turns a document of version n into one of version n + 1."""

MAX_STEPS = 60 * 60 * 60 * 24
"""A day of play."""
MAX_BYTES = 4 * 2**30


class Read(NamedTuple):
    """One time that the game read a file."""

    step: int
    name: str
    """Without its folder. It is only compared, never opened."""
    file: int | None
    """Its place in `Replay.files`, or None if it was missing."""


class OnlineStart(NamedTuple):
    """The game went online."""

    step: int
    players: int
    seed: int
    """What Python's `random` module then got."""
    from_launch: bool
    """Whether all of it was built for online play, as with `--host`."""


@dataclass(slots=True)
class Replay:
    """All that is needed to repeat a run. Steps count from 1, over every scene of the run."""

    kind: str = "script"
    """The command that built the game: "demo", "sandbox", "map", or "script" for a user's own."""
    name: str = ""
    """The demo's or script's name. A script is never opened by it."""
    seed: int = 0
    """What the game's `build` and Python's `random` module were seeded with."""
    scene_seeds: list[int] = field(default_factory=list)
    """The seed of each scene, in the order in which they were made."""
    steps: int = 0
    input: dict[int, list[Signal]] = field(default_factory=dict)
    """The signals that each step read."""
    hashes: dict[int, str] = field(default_factory=dict)
    """The start of the state hash after a step; step 0 is the state before the first."""
    rewinds: dict[int, list[int]] = field(default_factory=dict)
    """After a step, the earlier steps whose states were restored, in order."""
    edits: dict[int, list[list[Any]]] = field(default_factory=dict)
    """After a step, what the author changed. Each begins with how many rewinds came before it."""
    stops: list[int] = field(default_factory=list)
    """The steps after which a call of `run` ended."""
    error: str | None = None
    """The exception that ended the last step, if one did."""
    solver: int = SOLVER
    reads: list[Read] = field(default_factory=list)
    """In order."""
    files: Sequence[bytes] = field(default_factory=list)
    """Each content that was read, once, through zlib."""
    online: list[OnlineStart] = field(default_factory=list)

    def cut(self, step: int) -> None:
        """Forgets all that came after a step."""
        self.steps = step
        self.reads = [read for read in self.reads if read.step <= step]
        for table in (self.input, self.hashes, self.rewinds, self.edits):
            for later in [key for key in table if key > step]:
                del table[later]


def read_replay(path: Path) -> Replay:
    """Reads a replay file. Raises only MissingFileError and BadFileError."""
    data = read_bytes(find_file(path, kind="replay"), "replay", MAX_BYTES)
    with reading(f"cannot play {str(path)!r}"):
        return decode(decode_json(data, f"replay {str(path)!r}"))


def encode(replay: Replay) -> bytes:
    """The text of a replay file, with one step to a line."""

    def by_step(table: dict[int, Any]) -> str:
        rows = ",".join(f'\n  "{step}": {json.dumps(value)}' for step, value in table.items())
        return "{" + rows + "\n }"

    head = {"format": FORMAT, "version": VERSION}
    tables = ("input", "rewinds", "edits", "hashes")
    names = [each.name for each in fields(replay) if each.name not in (*tables, "files")]
    head |= {name: getattr(replay, name) for name in names}
    lines = [f' "{name}": {json.dumps(value)}' for name, value in head.items()]
    lines += [f' "{n}": {by_step(getattr(replay, n))}' for n in tables]
    lines.append(f' "files": {json.dumps([b64encode(file).decode() for file in replay.files])}')
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def decode(document: object) -> Replay:
    """Checks a parsed file and returns its replay. Raises FormatError with the cause."""
    from ecs_hyperview.assets.schema import checked  # On first use, with msgspec.

    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FormatError("it is not a replay; record one with --save-replay")
    version = checked(document.get("version"), int, "its version", strict=True)
    if version > VERSION:
        raise FormatError(f"its version, {version}, is newer than {VERSION}; upgrade ecs_hyperview")
    if version != VERSION and version not in MIGRATIONS:
        raise _damaged("version", "a known version number")
    for old in range(version, VERSION):
        document = MIGRATIONS[old](document)
    if lost := [it.name for it in fields(Replay) if it.name not in ("error", *document)]:
        raise _damaged(lost[0], "present")
    replay = checked(document, Replay, "it is damaged", strict=True)
    for name in ("input", "hashes", "rewinds", "edits"):
        setattr(replay, name, dict(sorted(getattr(replay, name).items())))
    _check_ranges(replay)
    return replay


def _check_ranges(replay: Replay) -> None:
    if not 0 <= replay.steps <= MAX_STEPS:
        raise _damaged("steps", f"a count up to {MAX_STEPS:,}")
    steps = [*replay.input, *replay.hashes, *replay.rewinds, *replay.stops]
    if not all(0 <= it <= replay.steps for it in steps + [read.step for read in replay.reads]):
        raise _damaged(
            "its input, hashes, rewinds, stops and reads", f"at steps up to {replay.steps}"
        )
    for step, signals in replay.input.items():
        if not all(map(_is_signal, signals)):
            raise _damaged(f"input at step {step}", "a list of input signals")
    if not all(0 <= it <= step for step, targets in replay.rewinds.items() for it in targets):
        raise _damaged("rewinds", "to earlier steps")
    for step, edits in replay.edits.items():
        most = len(replay.rewinds.get(step, ()))
        if not (_is_step(step, replay.steps) and all(it and _is_step(it[0], most) for it in edits)):
            raise _damaged(f"edits at step {step}", "a list of edits")
    if not all(it.file is None or 0 <= it.file < len(replay.files) for it in replay.reads):
        raise _damaged("reads", "of files that it holds")
    if not all(2 <= it.players <= MAX_PLAYERS for it in replay.online):
        raise _damaged("online", f"for 2 to {MAX_PLAYERS} players")
    names = [replay.kind, replay.name, replay.error or "", *(read.name for read in replay.reads)]
    if not all(map(_is_label, [*names, *replay.hashes.values()])):
        raise _damaged("its names, error and hashes", "short texts")


def label(text: str) -> str:
    """Makes any text fit for the `name` or `error` of a replay, which get printed."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:300])


def _damaged(name: str, expected: str) -> FormatError:
    return FormatError(f"it is damaged: {name} must be {expected}; record it again")


def _is_step(value: object, last: int) -> bool:
    return type(value) is int and 0 <= value <= last


def _is_label(value: object) -> bool:
    return isinstance(value, str) and value == label(value)


def _is_number(value: Any) -> TypeGuard[float]:
    return type(value) in (int, float) and abs(value) <= MAX_COORDINATE


def _is_signal(signal: object) -> bool:
    match signal:
        case [str(name), x, y] if name in POINTER_SIGNALS:
            return _is_number(x) and _is_number(y)
        case ["wheel", notches]:
            return _is_number(notches)
        case ["text", str()]:
            return True
        case ["hide" | "drop", str(control)]:
            return owner(control)[1] in CONTROLS
        case ["paste", str(text)]:
            return len(text) <= MAX_PASTE
        case [str(name), player] if name in (GONE, BACK):
            return _is_step(player, MAX_PLAYERS - 1)
        case ["fullscreen", state]:
            return _is_step(state, 1)
        case ["pads", list(players)]:
            return all(_is_step(player, MAX_PLAYERS - 1) for player in players)
        case ["layout", dict(labels)]:
            return all(key in CONTROLS and _is_label(text) for key, text in labels.items())
        case [str(name), level]:
            control = owner(name)[1]
            known = control in CONTROLS or control.startswith(ACTION_PREFIX)
            return known and _is_number(level) and 0 <= level <= 1
    return False
