"""Writes a game's page and all that it loads."""

import functools
import html
import json
import re
import tomllib
import zipfile
from collections.abc import Sequence
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path
from string import Template

from packaging.requirements import Requirement

from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.export.contents import PACKAGE, GameContents, find_contents
from ecs_hyperview.tools.export.web import bundles, refusals, toolchain, wheels
from ecs_hyperview.tools.export.web.cache import digest, making
from ecs_hyperview.tools.export.web.extensions import extensions

PAGE = Path(__file__).parents[3] / "backends" / "web" / "page"
PORT = 8000
FOR_TOOLS = ("babel", "tomlkit")
"""The framework's dependencies that no running game needs."""
_PYODIDE_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs")
_OURS = re.compile(r"[a-z]+-[0-9a-f]{20}\.bin")


def export(game: str, out: Path, wheel_folder: Path | None, include: Sequence[str] = ()) -> None:
    """Writes the folder `out`, and a zip beside it. An earlier export there is replaced."""
    archive = Path(f"{out.resolve()}.zip")
    _check_output(out, archive)
    if wheel_folder is not None and not wheel_folder.is_dir():
        raise HyperViewError(f"--wheels needs a folder, and {str(wheel_folder)!r} is none")
    contents = find_contents(game, include, skip=[out, archive])
    if contents.name in ("game", "main"):  # Saves go by the name, on a host that many games share.
        contents.name = Path(game).resolve().parent.name or contents.name
    own = contents.requirements()
    found = _wheels(contents, own, wheel_folder)
    ours = {Requirement(it).name.lower() for it in framework_requirements()}
    has_libraries = any(Requirement(it).name.lower() not in ours for it in own)
    packed = {
        "python": bundles.python(),
        "stdlib": bundles.stdlib(contents, has_libraries),
        "libraries": bundles.libraries(found.values(), contents, has_libraries),
        "engine": bundles.engine(extensions(), contents),
        "game": bundles.pack(contents.files),
    }
    files = _page(contents, packed)
    _write(out, archive, files)
    print(contents.listing())
    print("Libraries:", ", ".join(" ".join(it.name.split("-")[:2]) for it in found.values()))
    print(
        f"Wrote {out.resolve()} and {archive}: {archive.stat().st_size / 1e6:.1f} MB to download."
    )


def framework_requirements() -> list[str]:
    """A checkout's own list comes first, since an editable install's copy grows stale."""
    project = Path(__file__).resolve().parents[4] / "pyproject.toml"
    if project.with_name("buildtools").is_dir() and project.is_file():
        listed = tomllib.loads(project.read_text("utf-8"))["project"]["dependencies"]
    else:
        listed = metadata.requires(PACKAGE) or []
    needed = (it for it in map(Requirement, listed) if it.name.lower() not in FOR_TOOLS)
    return [str(it) for it in needed if wheels.applies(it)]


def serve(folder: Path) -> None:
    """Until Ctrl+C. The port stays the same if it can, since a page's saves belong to it."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=str(folder))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", PORT), handler)
    except OSError:
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    with server:
        print(f"Play it at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
        server.serve_forever()


def _wheels(contents: GameContents, own: list[str], folder: Path | None) -> dict[str, Path]:
    """Those that the game needs. Raises with all the reasons why it cannot run."""
    problems = list(refusals.refused_files(contents))
    wanted = framework_requirements()
    if refusals.uses_rigid_bodies(contents):
        if folder and wheels.wheel_in(folder, Requirement("pyb2d3")):
            wanted.append("pyb2d3")
        else:
            problems.append("RigidBody needs a WebAssembly wheel of pyb2d3, in --wheels FOLDER")
    if problems:
        raise HyperViewError(f"{contents.name} cannot run in a browser: {'; '.join(problems)}")
    return wheels.resolve([*wanted, *own], folder)


def _page(contents: GameContents, packed: dict[str, bytes]) -> dict[str, bytes]:
    # A name changes with the content, so that no cache gives a player half of an old version.
    names = {kind: f"{kind}-{digest(data)}.bin" for kind, data in packed.items()}
    files = {names[kind]: data for kind, data in packed.items()}
    files |= {path.name: path.read_bytes() for path in PAGE.iterdir()}
    files |= {name: (toolchain.pyodide() / name).read_bytes() for name in _PYODIDE_SCRIPTS}
    lock = json.loads((toolchain.pyodide() / "pyodide-lock.json").read_bytes())
    settings = {
        "name": contents.name,
        "script": contents.script,
        "files": {kind: (names[kind], len(data)) for kind, data in packed.items()},
        "lock": {"info": lock["info"], "packages": {}},
    }
    page = Template(files["index.html"].decode()).substitute(
        title=html.escape(contents.name), settings=json.dumps(settings).replace("<", "\\u003c")
    )
    return files | {"index.html": page.encode()}


def _check_output(out: Path, archive: Path) -> None:
    """Nothing is written over but an earlier export."""
    is_free = not out.exists() or (out.is_dir() and not any(out.iterdir()))
    if not is_free and not (out.is_dir() and any(map(_OURS.fullmatch, _names(out)))):
        raise HyperViewError(f"{str(out)!r} holds something else; give --out a new folder")
    if archive.exists():
        names = zipfile.Path(archive).iterdir() if zipfile.is_zipfile(archive) else ()
        if not any(_OURS.fullmatch(it.name) for it in names):
            raise HyperViewError(f"{str(archive)!r} is not an earlier export; give another --out")


def _names(folder: Path) -> list[str]:
    return [path.name for path in folder.iterdir()]


def _write(out: Path, archive: Path, files: dict[str, bytes]) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (out / name).write_bytes(data)
        for name in set(filter(_OURS.fullmatch, _names(out))) - files.keys():
            (out / name).unlink()
        with making(archive) as draft, zipfile.ZipFile(draft, "w") as zipped:
            for name, data in files.items():
                how = zipfile.ZIP_STORED if name.endswith(".bin") else zipfile.ZIP_DEFLATED
                zipped.writestr(name, data, how)
    except OSError as error:
        raise HyperViewError(f"could not write {str(out)!r}: {error.strerror}") from None
