"""Packs a game into a program for this system, with PyInstaller, and sees that it starts."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.backends.interface import PACKED_ICON
from ecs_hyperview.components.picture import disc
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.kernel import loader
from ecs_hyperview.tools.export.contents import PACKAGE, GameContents, find_contents
from ecs_hyperview.tools.export.licences import write_licences
from ecs_hyperview.tools.freezing import hook_folders

TRIAL_SECONDS = 300
RUN_WHAT_IS_BUILT = b"""
from ecs_hyperview.app.loop import run_unless_played as _run_unless_played
_run_unless_played(globals().get("build"))
"""
ICON_SIDE = 256

_NEVER_USED = (
    "Cython babel doctest hypothesis mypy numpy.f2py numpy.testing pdb pip pydoc pytest readline "
    "setuptools sqlite3 tkinter tomlkit unittest PIL._imagingcms PIL._imagingft PIL._imagingtk "
    "PIL.ImageQt PIL.ImageTk"
)
"""Modules that the framework's libraries mention, but that no game needs unless it says so."""
_USED_FOR = {
    rb"RigidBody": "pyb2d3",
    rb"\b(lobby|net)\b": "aioice aiortc av cryptography ifaddr websockets ssl _ssl _hashlib",
    rb"\b(np|numpy)\b": "numpy.random",
    rb"\.avif": "PIL._avif",
    rb"\.webp": "PIL._webp",
}
"""What must be in a game's code, text files or file names for these modules to go in."""

TESTERS_TOOLS = ("__init__.py", "profiler", "time_controls.py", "workbench.py")
"""What `run(tools=True)` uses."""


def export(game: str, out: Path, include: Sequence[str] = (), icon: Path | None = None) -> Path:
    """Returns the program. What an earlier export left in `out` is replaced once this one runs."""
    contents = find_contents(game, include, [out])
    program = _program(contents.name)
    if not (out / "licences" / PACKAGE).is_dir():
        for name in (program.parts[0], "_internal", "licences"):
            if os.path.lexists(out / name):
                raise HyperViewError(f"{str(out / name)!r} exists already; choose another folder")
    if loader.UNCOMPILED in loader.loaded.values():
        raise HyperViewError(f"the game would be slow, as the kernel is uncompiled. {loader.fix()}")
    print(contents.listing(), flush=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        _icon(contents, icon).save(scratch / PACKED_ICON)
        packed = _pack(contents, scratch)
        _try(packed / program, scratch)
        size = sum(it.stat().st_size for it in packed.rglob("*") if not it.is_symlink())
        out.mkdir(parents=True, exist_ok=True)
        for part in sorted(packed.iterdir()):
            _delete(out / part.name)
            shutil.move(part, out / part.name)
    print(f"Wrote {out / program}, which starts. Hand out all of {out} ({size / 1e6:.0f} MB).")
    return out / program


def _icon(contents: GameContents, path: Path | None) -> Image.Image:
    """The one asked for, or else the game's icon.png, or else a disc. Square."""
    own = next((it for name, it in contents.files.items() if Path(name).name == "icon.png"), None)
    if path or not own:
        picture = Image.fromarray(Assets().get(path or disc(ICON_SIDE / 2, "#4678f0")).pixels)
    else:
        picture = Image.open(io.BytesIO(own)).convert("RGBA")
    scale = ICON_SIDE / max(picture.size)
    width, height = (max(round(side * scale), 1) for side in picture.size)
    way = Image.Resampling.NEAREST if scale >= 2 else Image.Resampling.LANCZOS
    square = Image.new("RGBA", (ICON_SIDE, ICON_SIDE))
    corner = (ICON_SIDE - width) // 2, (ICON_SIDE - height) // 2
    square.paste(picture.resize((width, height), way), corner)
    return square


def _pack(contents: GameContents, scratch: Path) -> Path:
    game, framework = scratch / "game", scratch / "framework"
    for name, data in contents.files.items():
        (game / name).parent.mkdir(parents=True, exist_ok=True)
        (game / name).write_bytes(data)
    code = {name: data for name, data in contents.files.items() if name.endswith(".py")}
    (game / contents.script).write_bytes(contents.files[contents.script] + RUN_WHAT_IS_BUILT)
    datas = [(game / name, Path(name).parent) for name in contents.files if name not in code]
    datas += [(scratch / PACKED_ICON, Path()), *_copy_framework(framework, contents)]
    settings: dict[str, Any] = {
        "name": contents.name,
        "script": str(game / contents.script),
        "paths": [str(game), str(framework)],
        "datas": [(str(source), str(target)) for source, target in datas],
        "modules": [
            name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            for name in code
            if name != contents.script
        ],
        "excludes": _unused(contents),
        "hooks": hook_folders(),
        "icon": str(scratch / PACKED_ICON),
    }
    (scratch / "settings.json").write_text(json.dumps(settings), "utf-8")
    spec = shutil.copy(Path(hook_folders()[0], "game.spec"), scratch)
    print("Packing; this takes a minute.", flush=True)
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=ERROR", str(spec)]
    done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise HyperViewError(f"PyInstaller failed: {done.stderr[-2000:]}")
    packed = scratch / "dist" / contents.name
    if sys.platform == "darwin":  # The application has a copy of all that.
        shutil.rmtree(packed)
        packed = scratch / "dist"
    write_licences(json.loads((scratch / "modules.json").read_bytes()), packed / "licences")
    return packed


def _copy_framework(folder: Path, contents: GameContents) -> list[tuple[Path, Path]]:
    """PyInstaller cannot follow an editable install. Returns the demos' files that are needed."""
    parts = ["components", "systems"]
    if any(name.startswith(f"{PACKAGE}.demos") for name in contents.imports):
        parts.append("demos")
    unwanted = shutil.ignore_patterns("__pycache__", "components", "systems", "demos", "template")
    home = folder / PACKAGE
    shutil.copytree(import_module(PACKAGE).__path__[0], home, ignore=unwanted)
    for part in parts:
        source = import_module(f"{PACKAGE}.{part}").__path__[0]
        shutil.copytree(source, home / part, ignore=unwanted)
    for tool in (home / "tools").iterdir():
        if tool.name not in TESTERS_TOOLS:
            _delete(tool)
    wanted = {"demos", contents.demo, *contents.words}
    art = (it for it in home.glob("demos/**/assets") if it.parent.name in wanted)
    return [(it, it.relative_to(folder)) for it in art]


def _unused(contents: GameContents) -> list[str]:
    texts = [data for name, data in contents.files.items() if name.endswith((".toml", ".json"))]
    evidence = b" ".join([" ".join((*contents.words, *contents.files)).encode(), *texts])
    unused = _NEVER_USED.split()
    for sign, modules in _USED_FOR.items():
        unused += [] if re.search(sign, evidence) else modules.split()
    if contents.requirements() or any(it.startswith(("urllib", "http")) for it in contents.imports):
        unused = [it for it in unused if it in ("pyb2d3", "aiortc", "Cython")]  # Who knows what.
    imported = [f"{name}." for name in contents.imports]
    return [it for it in unused if not any(name.startswith(f"{it}.") for name in imported)]


def _program(name: str) -> Path:
    if sys.platform == "darwin":
        return Path(f"{name}.app", "Contents", "MacOS", name)
    return Path(name + (".exe" if sys.platform == "win32" else ""))


def _try(program: Path, scratch: Path) -> None:
    """Lets it play for five seconds of game time, with no window and no files of the player's."""
    (empty := scratch / "trial").mkdir()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "HYPERVIEW_"))}
    own = {"HEADLESS": "1", "KERNEL": "compiled", "PLAYER_FOLDER": str(empty)}
    try:
        done = subprocess.run(
            [program],
            cwd=empty,
            env=kept | {f"HYPERVIEW_{name}": value for name, value in own.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TRIAL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise HyperViewError(f"the packed game did not end in {TRIAL_SECONDS} s") from None
    if done.returncode:
        print(done.stderr.decode(errors="replace"), file=sys.stderr)
        raise HyperViewError("the packed game fails, as above; if it lacks a file, use --include")


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
