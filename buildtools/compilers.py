"""Turns C into an extension, with the system's compiler or with the `ziglang` package's."""

import os
import platform
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from .layout import BuildError

Compiler: TypeAlias = Callable[[Path, Path, bool], None]
"""Takes the C file, the extension to write, and whether to optimize."""

# A fused multiply-add rounds once where Python rounds twice, and the two must agree bit for bit.
_EXACT = ["-ffp-contract=off", "-fno-fast-math", "-fno-math-errno", "-fwrapv"]
_FLAGS = [*_EXACT, "-shared", "-fno-strict-aliasing", "-DNDEBUG", "-g0", "-w"]
_ZIG = ("x86_64", "amd64", "i686", "x86", "aarch64", "arm64", "armv7l")


def has_headers() -> bool:
    return any((Path(folder) / "Python.h").is_file() for folder in _includes())


def missing_packages() -> list[str]:
    """What pip must fetch to give this machine a compiler. zig is large, so it is a last resort."""
    # Asking for a package that has no wheel for this machine would fail the whole install.
    offered = sys.platform in ("linux", "darwin", "win32") and platform.machine().lower() in _ZIG
    return ["ziglang>=0.13"] if offered and has_headers() and not system_works() else []


def choose() -> Compiler:
    """The system's compiler if it works, else zig."""
    if not has_headers():
        raise BuildError("Python.h is missing; on Debian and Ubuntu, install python3-dev")
    if system_works():
        return system
    if find_spec("ziglang"):
        return zig
    raise BuildError(
        f"no C compiler works; install one, or: {sys.executable} -m pip install ziglang"
    )


@cache
def system_works() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        try:
            system(source, Path(folder, "probe.so"), False)
        except BuildError:
            return False
    return True


def system(source: Path, target: Path, optimize: bool) -> None:
    if sys.platform == "win32":
        _msvc(source, target, optimize)
    else:
        command = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
        _run([*shlex.split(command), *_arguments(source, target, optimize)])


def zig(source: Path, target: Path, optimize: bool) -> None:
    # Left alone, zig builds for this very processor, and traps in code that is not optimized.
    command = [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline", "-fno-sanitize=undefined"]
    _run([*command, *_arguments(source, target, optimize)])


def _arguments(source: Path, target: Path, optimize: bool) -> list[str]:
    arguments = [*_FLAGS, "-O2" if optimize else "-O0", *(f"-I{path}" for path in _includes())]
    arguments += [str(source), "-o", str(target)]
    if sys.platform == "win32":
        library = f"python{sys.version_info.major}{sys.version_info.minor}"
        return [*arguments, "-DMS_WIN64", f"-L{_libraries()}", f"-l{library}"]
    arguments += ["-fPIC", *shlex.split(os.environ.get("ARCHFLAGS", ""))]
    if sys.platform == "darwin":
        return [*arguments, "-undefined", "dynamic_lookup"]
    return [*arguments, "-lm"]


def _msvc(source: Path, target: Path, optimize: bool) -> None:
    """setuptools knows how to find Visual Studio."""
    from setuptools import Distribution, Extension
    from setuptools.errors import BaseError, CCompilerError

    flags = ["/fp:precise", "/O2" if optimize else "/Od"]
    extension = Extension(source.stem, [str(source)], extra_compile_args=flags)
    command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    command.build_lib = command.build_temp = str(source.parent / "msvc")
    try:
        command.ensure_finalized()
        command.run()
    except (BaseError, CCompilerError, OSError) as error:
        raise BuildError(str(error)) from error
    os.replace(command.get_ext_fullpath(source.stem), target)


def _includes() -> list[str]:
    return sorted({sysconfig.get_path("include"), sysconfig.get_path("platinclude")})


def _libraries() -> Path:
    return Path(sys.base_prefix, "libs")


def _run(command: list[str]) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BuildError(f"could not run {command[0]}: {error}") from error
    if done.returncode:
        raise BuildError(f"{shlex.join(command)} failed:\n{done.stdout}{done.stderr}")
