"""The replay file: the seeds and the input of a run, as versioned JSON. See docs/replays.md."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.assets.text import read_json
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.systems.input import (
    ACTION_PREFIX,
    CONTROLS,
    MAX_COORDINATE,
    MAX_PASTE,
    MAX_PLAYERS,
    POINTER_SIGNALS,
    Signal,
    owner,
)

FORMAT = "hyperview-replay"
VERSION = 2
SOLVER = 2
"""Rises with each change to the framework that gives the same game other hashes."""
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda document: document | {"solver": 1, "reads": [], "files": []},
}
"""`MIGRATIONS[n]` turns a document of version n into one of version n + 1."""

MAX_STEPS = 60 * 60 * 60 * 24
"""A day of play."""
MAX_BYTES = 256 * 2**20
_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")


class Read(NamedTuple):
    """One time that the game read a file."""

    step: int
    name: str
    """Without its folder. It is only compared, never opened."""
    file: int | None
    """Its place in `Replay.files`, or None if it was missing."""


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
    stops: list[int] = field(default_factory=list)
    """The steps after which a call of `run` ended."""
    error: str | None = None
    """The exception that ended the last step, if one did."""
    solver: int = SOLVER
    reads: list[Read] = field(default_factory=list)
    """In order."""
    files: list[bytes] = field(default_factory=list)
    """Each content that was read, once, through zlib."""

    def cut(self, step: int) -> None:
        """Forgets all that came after a step."""
        self.steps = step
        self.reads = [read for read in self.reads if read.step <= step]
        for table in (self.input, self.hashes, self.rewinds):
            for later in [key for key in table if key > step]:
                del table[later]


def read_replay(path: Path) -> Replay:
    """Reads a replay file. Raises only MissingFileError and BadFileError."""
    document = read_json(find_file(path, kind="replay"), "replay", MAX_BYTES)
    try:
        return decode(document)
    except ValueError as cause:
        raise BadFileError(f"cannot play {str(path)!r}: {cause}") from None


def encode(replay: Replay) -> bytes:
    """The text of a replay file, with one step to a line."""

    def by_step(table: dict[int, Any]) -> str:
        rows = ",".join(f'\n  "{step}": {json.dumps(value)}' for step, value in table.items())
        return "{" + rows + "\n }"

    head = {"format": FORMAT, "version": VERSION}
    for name in (
        "kind",
        "name",
        "seed",
        "scene_seeds",
        "steps",
        "stops",
        "error",
        "solver",
        "reads",
    ):
        head[name] = getattr(replay, name)
    lines = [f' "{name}": {json.dumps(value)}' for name, value in head.items()]
    lines += [f' "{n}": {by_step(getattr(replay, n))}' for n in ("input", "rewinds", "hashes")]
    lines.append(f' "files": {json.dumps([b64encode(file).decode() for file in replay.files])}')
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def decode(document: object) -> Replay:
    """Checks a parsed file and returns its replay. Raises ValueError with the cause."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError("it is not a replay; record one with --save-replay")
    version = document.get("version")
    if _is_int(version) and version > VERSION:
        raise ValueError(f"its version, {version}, is newer than {VERSION}; upgrade ecs_hyperview")
    if not _is_int(version) or (version != VERSION and version not in MIGRATIONS):
        raise _damaged("version", "a known version number")
    for old in range(version, VERSION):
        document = MIGRATIONS[old](document)
    return _decode_current(document)


def _decode_current(document: dict[str, Any]) -> Replay:
    def read(name: str, valid: Callable[[Any], bool], expected: str) -> Any:
        if not valid(document.get(name)):
            raise _damaged(name, expected)
        return document.get(name)

    def by_step(name: str, valid: Callable[[int, Any], bool], expected: str) -> dict[int, Any]:
        table = {}
        for key, value in read(name, lambda v: isinstance(v, dict), "an object").items():
            if not (key.isdecimal() and len(key) < 10 and int(key) <= steps):
                raise _damaged(name, f"keyed by steps up to {steps}")
            if not valid(int(key), value):
                raise _damaged(f"{name} at step {key}", expected)
            table[int(key)] = value
        return dict(sorted(table.items()))

    steps = read("steps", lambda v: _is_step(v, MAX_STEPS), f"a count up to {MAX_STEPS:,}")
    signals = by_step("input", lambda _, v: _all(v, _is_signal), "a list of input signals")
    files = read("files", lambda v: _all(v, _is_base64), "a list of texts in base64")

    def is_read(row: object) -> bool:
        match row:
            case [step, name, file] if _is_step(step, steps) and _is_label(name):
                return file is None or _is_step(file, len(files) - 1)
        return False

    reads = read("reads", lambda v: _all(v, is_read), "a list of [step, name, file]")
    return Replay(
        solver=read("solver", _is_int, "a whole number"),
        reads=[Read(*row) for row in reads],
        files=list(map(b64decode, files)),
        kind=read("kind", _is_label, "a short text"),
        name=read("name", _is_label, "a short text"),
        seed=read("seed", _is_int, "a whole number"),
        scene_seeds=read("scene_seeds", lambda v: _all(v, _is_int), "a list of whole numbers"),
        steps=steps,
        input={step: [tuple(signal) for signal in row] for step, row in signals.items()},
        hashes=by_step("hashes", lambda _, v: _is_label(v), "a hash"),
        rewinds=by_step(
            "rewinds",
            lambda step, v: _all(v, lambda target: _is_step(target, step)),
            "a list of earlier steps",
        ),
        stops=read("stops", lambda v: _all(v, lambda s: _is_step(s, steps)), "a list of steps"),
        error=read("error", lambda v: v is None or _is_label(v), "a short text or null"),
    )


def label(text: str) -> str:
    """Makes any text fit for the `name` or `error` of a replay, which get printed."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:300])


def _damaged(name: str, expected: str) -> ValueError:
    return ValueError(f"it is damaged: {name} must be {expected}; record it again")


def _all(values: object, valid: Callable[[Any], bool]) -> bool:
    return isinstance(values, list) and all(map(valid, values))


def _is_int(value: object) -> TypeGuard[int]:
    return type(value) is int


def _is_step(value: object, last: int) -> bool:
    return _is_int(value) and 0 <= value <= last


def _is_label(value: object) -> bool:
    return isinstance(value, str) and value == label(value)


def _is_base64(value: object) -> bool:
    return isinstance(value, str) and len(value) % 4 == 0 and bool(_BASE64.fullmatch(value))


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
        case ["fullscreen", state]:
            return _is_step(state, 1)
        case ["pads", players]:
            return _all(players, lambda player: _is_step(player, MAX_PLAYERS - 1))
        case ["layout", dict(labels)]:
            return all(key in CONTROLS and _is_label(text) for key, text in labels.items())
        case [str(name), level]:
            control = owner(name)[1]
            known = control in CONTROLS or control.startswith(ACTION_PREFIX)
            return known and _is_number(level) and 0 <= level <= 1
    return False
