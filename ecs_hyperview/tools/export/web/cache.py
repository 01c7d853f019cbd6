"""Where the web export keeps what it has fetched or built, so that nothing is made twice."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from tqdm import tqdm

from ecs_hyperview.errors import HyperViewError

VARIABLE = "HYPERVIEW_WEB_CACHE"
TIMEOUT_SECONDS = 60


def cached(*names: str) -> Path:
    """A place in the cache, which may be empty yet."""
    root = os.environ.get(VARIABLE) or platformdirs.user_cache_path("hyperview", False) / "web"
    return Path(root, *names).absolute()


def digest(*parts: str | bytes) -> str:
    """A short name for content."""
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return total.hexdigest()[:20]


@contextmanager
def making(target: Path) -> Iterator[Path]:
    """Gives a path to make a file or folder at, which becomes `target` only once it is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        yield (draft := Path(scratch, target.name))
        try:
            draft.replace(target)
        except OSError:
            if not target.is_dir():  # Or else another thread or export has made the same.
                raise


def download(url: str, sha256: str, target: Path) -> Path:
    """Fetches a file unless it is there, and keeps it only if it has this hash."""
    if target.exists():
        return target
    with making(target) as draft:
        try:
            with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as reply:
                size = int(reply.headers.get("Content-Length", 0))
                with (
                    tqdm.wrapattr(reply, "read", size, desc=target.name) as source,
                    draft.open("wb") as file,
                ):
                    shutil.copyfileobj(source, file)
        except OSError as error:
            raise HyperViewError(f"could not fetch {url}: {error}") from None
        check(draft, sha256)
    return target


def source_package(name: str, version: str, sha256: str) -> Path:
    """The unpacked source of a package on PyPI."""
    if not (folder := cached("sources", f"{name}-{digest(sha256)}")).exists():
        print(f"Fetching the source of {name}", file=sys.stderr)
        with making(folder) as draft:
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", f"--no-binary={name}"]
            run(*pip, f"--dest={draft.parent}", f"{name}=={version}")
            unpack(next(draft.parent.glob("*.tar.gz")), sha256, draft)
    return folder


def unpack(archive: Path, sha256: str, folder: Path) -> None:
    """Checks a tar file, and makes `folder` of the one folder that it holds."""
    check(archive, sha256)
    with tarfile.open(archive) as files, tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        files.extractall(scratch, filter="data")
        next(Path(scratch).iterdir()).rename(folder)


def check(file: Path, sha256: str) -> None:
    if (found := hashlib.sha256(file.read_bytes()).hexdigest()) != sha256:
        raise HyperViewError(f"{file.name} has the hash {found}, but should have {sha256}")


def run(*command: str | Path, cwd: Path | None = None, path: Path | None = None) -> str:
    """Runs a tool, with `path` first on its PATH, and returns what it printed."""
    variables = dict(os.environ)
    if path is not None:
        variables["PATH"] = os.pathsep.join([str(path), variables.get("PATH", "")])
    done = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise HyperViewError(f"{Path(command[0]).name} failed: {done.stderr[-3000:]}")
    return done.stdout
