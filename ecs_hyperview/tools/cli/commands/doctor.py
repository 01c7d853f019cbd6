"""Print the versions, kernel, renderer and audio in use, for a bug report."""

import argparse
import ctypes
import importlib
import os
import platform
import re
import sys
from collections.abc import Callable
from importlib import metadata

from ecs_hyperview.backends import backend
from ecs_hyperview.backends.desktop.speaker import driver_name
from ecs_hyperview.graphics.opengl.table import NoContextError
from ecs_hyperview.kernel import loader, sources
from ecs_hyperview.systems.rigid import box2d_problem

PACKAGE = "ecs_hyperview"


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def main(args: argparse.Namespace) -> int:
    probes: dict[str, Callable[[], str]] = {
        PACKAGE: lambda: f"{_version(PACKAGE)}, in {sources.KERNEL.parent}",
        "Python": lambda: f"{platform.python_version()}, at {sys.executable}",
        "System": platform.platform,
        "Libraries": _libraries,
        "Variables": _variables,
        "Kernel": _kernel,
        "Box2D": lambda: box2d_problem() or "loads",
        "Renderer": _renderer,
        "Audio": driver_name,
    }
    for name, probe in probes.items():
        try:
            found = probe()
        except Exception as error:  # What is broken is what the report is for.
            found = f"failed: {type(error).__name__}: {' '.join(str(error).split())}"
        print(f"{name + ':':<15}{found}", flush=True)
    return 0


def _version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"


def _libraries() -> str:
    needed = [line for line in metadata.requires(PACKAGE) or () if "extra ==" not in line]
    names = sorted({re.split(r"[^\w.-]", line)[0] for line in needed})
    return ", ".join(f"{name} {_version(name)}" for name in names)


def _kernel() -> str:
    for unit in sources.units():
        importlib.import_module(f"{PACKAGE}.kernel.{unit}")
    builds = sorted(set(loader.loaded.values()))
    groups = [
        f"{build} ({', '.join(sorted(u for u, its in loader.loaded.items() if its == build))})"
        for build in builds
    ]
    return "; ".join(groups) + (f". {loader.fix()}" if loader.UNCOMPILED in builds else "")


def _variables() -> str:
    ours = sorted(f"{k}={v}" for k, v in os.environ.items() if k.startswith("HYPERVIEW_"))
    return ", ".join(ours) or "none"


def _renderer() -> str:
    try:
        with backend().opengl() as gl:
            version, device = (
                ctypes.string_at(gl.glGetString(name)).decode(errors="replace")
                for name in (gl.GL_VERSION, gl.GL_RENDERER)
            )
    except NoContextError as error:
        return f"Pillow, for screenshots alone, because {error}"
    return f"OpenGL {version}, on {device}"
