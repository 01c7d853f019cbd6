"""Makes a virtual environment inside the checkout, with nothing but Python to start from."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OLDEST_PYTHON = (3, 11)


def prepare(folder: str, *requirements: str) -> str:
    """Installs the requirements in `folder` unless they are there already. Returns its Python."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"ecs_hyperview needs Python 3.11 or later; this is {sys.version.split()[0]}")
    home = ROOT / folder
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted = repr((str(ROOT), requirements, (ROOT / "pyproject.toml").read_bytes()))
    stamp = home / f"installed-{hashlib.sha256(wanted.encode()).hexdigest()[:16]}"
    if stamp.exists() and python.exists():
        return str(python)
    print(f"Setting up {home}; this takes a minute, once.", file=sys.stderr, flush=True)
    pip = [str(python), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    usable = python.exists() and not subprocess.call([*pip, "--version"], stdout=subprocess.DEVNULL)
    if not usable and subprocess.call([sys.executable, "-m", "venv", str(home)]):
        sys.exit(f"could not make {home}; on Debian or Ubuntu, install python3-venv first")
    if subprocess.call([*pip, "install", *requirements], cwd=ROOT):
        sys.exit(f"could not install into {home}; pip's message above says why")
    stamp.touch()
    return str(python)


def project(extra: str = "") -> str:
    """The Python of `.venv`, with this checkout and one of its extras installed.

    HYPERVIEW_VENV names another folder, to keep a second Python beside the first.
    """
    folder = os.environ.get("HYPERVIEW_VENV", ".venv")
    python = prepare(folder, "--editable", f".[{extra}]" if extra else ".")
    build_kernel(python)
    return python


def build_kernel(python: str) -> None:
    """Compiles what is stale. If that fails, it says why, and the kernel runs uncompiled."""
    if os.environ.get("HYPERVIEW_KERNEL") != "uncompiled":
        subprocess.call([python, str(ROOT / "scripts" / "build_kernel.py"), "--install"])


def run(*command: str, cwd: Path | None = None) -> int:
    """Runs a command, and returns its exit status."""
    try:
        return subprocess.call(command, cwd=cwd)
    except KeyboardInterrupt:
        return 130
